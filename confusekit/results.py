"""What `analyze` returns. The JSON report has the same shape."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from confusekit.distances.edits import AlignedPhones
from confusekit.errors import Position
from confusekit.grammar.model import Interpretation
from confusekit.measures.costs import Risk, Thresholds

Kind: TypeAlias = Literal["same-text", "homophones", "sounds-alike", "chain"]


@dataclass(frozen=True)
class Meaning:
    intent: str
    slots: dict[str, str]

    def __str__(self) -> str:
        return str(Interpretation(self.intent, tuple(self.slots.items())))


@dataclass(frozen=True)
class Sentence:
    """`file`, `line` and `column` are where the differing words are written."""

    text: str
    intent: str
    slots: dict[str, str]
    file: str
    line: int
    column: int
    template: Position

    @property
    def meaning(self) -> Meaning:
        return Meaning(self.intent, self.slots)

    @property
    def position(self) -> Position:
        return Position(self.file, self.line, self.column)


@dataclass(frozen=True)
class SentencePair:
    a: Sentence
    b: Sentence
    distance: float
    risk: Risk


@dataclass(frozen=True)
class Finding:
    """One cause of confusion, with its closest and shortest example. A chain is side `b`."""

    kind: Kind
    # Names the cause whatever its lines, example and distance.
    cause: str
    spans: tuple[str, str]
    distance: float
    risk: Risk
    a: Sentence
    b: Sentence
    # The phones of the differing words.
    alignment: tuple[AlignedPhones, ...]
    intents: tuple[str, ...]
    intent_pairs: tuple[tuple[str, str], ...]
    slots: tuple[str, ...]
    # Other spans of this cause: numbers that differ in the same way, or other texts.
    family: tuple[tuple[str, str], ...]
    guessed: tuple[str, ...]


@dataclass(frozen=True)
class Phrase:
    text: str


@dataclass(frozen=True)
class PhrasePair:
    a: Phrase
    b: Phrase
    distance: float


@dataclass(frozen=True)
class InterpretationPair:
    """`distance` is that of the closest sentences; `mean` is over all, or over a sample."""

    a: Meaning
    b: Meaning
    distance: float
    mean: float
    closest: PhrasePair


@dataclass(frozen=True)
class HeatCell:
    """The closest sentences of two competing interpretations, given by index with `a < b`."""

    a: int
    b: int
    risk: Risk
    closest: tuple[PhrasePair, ...]


@dataclass(frozen=True)
class HeatMap:
    """The interpretations of the worst findings, close ones side by side, each with a sentence."""

    interpretations: tuple[Meaning, ...]
    examples: tuple[str, ...]
    cells: tuple[HeatCell, ...]


@dataclass(frozen=True)
class InnerCoherence:
    interpretation: Meaning
    mean: float
    max: float
    closest: PhrasePair
    farthest: PhrasePair


@dataclass(frozen=True)
class Outer:
    """Between interpretations; higher is better. `None` where there is no pair."""

    mean: float | None
    min: float | None


@dataclass(frozen=True)
class OuterVocabulary(Outer):
    shared_words: int


@dataclass(frozen=True)
class Inner:
    """Within interpretations; lower is better. `None` where there is no pair."""

    mean: float | None
    max: float | None


@dataclass(frozen=True)
class Coherence:
    outer_grammar: Outer
    inner_grammar: Inner
    outer_vocabulary: OuterVocabulary
    inner_vocabulary: Inner
    sentences: int
    sampled: bool


@dataclass(frozen=True)
class Bounds:
    """How far the search is complete. `None` means that nothing was left out."""

    distance: float | None
    repeats: int | None
    recursion: int | None
    budget_exhausted: bool


@dataclass(frozen=True)
class GuessedWord:
    word: str
    phones: str
    position: Position


@dataclass(frozen=True)
class OpaqueSlot:
    """A list without values, or with `wildcard` a slot that takes any words."""

    name: str
    wildcard: bool
    position: Position


@dataclass(frozen=True)
class GrammarSummary:
    format: str
    meaning: str
    files: tuple[str, ...]
    templates: int
    intents: int
    words: int
    sentences: int
    opaque_sentences: int
    opaque_slots: tuple[OpaqueSlot, ...]
    guessed_words: tuple[GuessedWord, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Report:
    version: str
    language: str
    measure: str
    measure_description: str
    thresholds: Thresholds
    pronunciation_sources: tuple[str, ...]
    exact: bool
    bounds: Bounds
    grammar: GrammarSummary
    coherence: Coherence
    findings: tuple[Finding, ...]
    sentence_pairs: tuple[SentencePair, ...]
    word_pairs: tuple[PhrasePair, ...]
    interpretation_pairs: tuple[InterpretationPair, ...]
    heat_map: HeatMap
    inner_sentence_pairs: tuple[PhrasePair, ...]
    inner_word_pairs: tuple[PhrasePair, ...]
    least_coherent: tuple[InnerCoherence, ...]
    clusters: tuple[tuple[str, ...], ...]
