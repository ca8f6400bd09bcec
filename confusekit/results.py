"""What `analyze` returns. The JSON report has the same shape."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from confusekit.distances.edits import AlignedPhones
from confusekit.errors import Position
from confusekit.grammar.model import Interpretation
from confusekit.limits import Bounds
from confusekit.measures.costs import Risk, Thresholds
from confusekit.observations import LogSummary, Observation
from confusekit.remedy import Remedy
from confusekit.tabular import Tabular

Kind: TypeAlias = Literal["same-text", "homophones", "sounds-alike", "chain", "wildcard"]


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


@dataclass(frozen=True, repr=False)
class Finding:
    """One cause of confusion, with an example in which `a` is said and `b` is heard.

    A chain, or a command whose wildcard takes the words, is side `b`.
    """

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
    # P(b heard | a said), and the errors of the whole cause, either way, in 1,000 utterances.
    rate: float
    errors_per_1000: float
    # Where both sides are active, such as "app=firefox". Empty if everywhere.
    context: str
    remedies: tuple[Remedy, ...] = ()
    # What a log or a simulation shows of it. The two rates above then take that into account.
    observed: Observation | None = None
    # What is said and heard in each of `intents` that the example is not in.
    intent_examples: dict[str, tuple[str, str]] = field(default_factory=dict)

    def to_row(self) -> dict[str, object]:
        """The main fields, flat."""
        row: dict[str, object] = {"kind": self.kind, "risk": self.risk}
        for name, side, span in zip(("said", "heard"), (self.a, self.b), self.spans, strict=True):
            row |= {name: side.text, f"{name}_words": span, f"{name}_intent": side.intent}
            row |= {f"{name}_file": side.file, f"{name}_line": side.line}
        row |= {"rate": self.rate, "errors_per_1000": self.errors_per_1000}
        if self.observed:
            row |= {"status": self.observed.status, "observed_errors": self.observed.errors}
        remedy = self.remedies[0].text if self.remedies else ""
        return row | {"distance": self.distance, "context": self.context, "remedy": remedy}

    def __repr__(self) -> str:
        errors = f"{self.errors_per_1000:.2g} in 1,000"
        return f"<Finding {self.kind}: {self.a.text!r} heard as {self.b.text!r}, {errors}>"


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
    # The templates that hold a slot without values.
    unread_templates: int
    # A short name for each file that the user cannot edit, and how to edit one that a program owns.
    built_in_files: dict[str, str]
    managed_files: dict[str, str]


@dataclass(frozen=True)
class CommandRisk:
    """An intent's share of what is said, how often it is misheard, and the errors from that."""

    intent: str
    example: str
    share: float
    rate: float
    errors_per_1000: float


@dataclass(frozen=True)
class UsageSummary:
    """Utterances that were counted, and of those outside the grammar the commonest."""

    utterances: int
    outside: int
    outside_examples: tuple[str, ...]


@dataclass(frozen=True)
class Forecast:
    """The errors of meaning to expect in the whole grammar, under `condition`."""

    errors_per_1000: float
    condition: str
    # Where P(said) comes from: "usage", "examples" or "default".
    basis: str
    usage: UsageSummary | None
    # The sentences that it is summed over, and whether they are all that the grammar has.
    sentences: int
    complete: bool
    # The most errors first.
    commands: tuple[CommandRisk, ...]


@dataclass(frozen=True, repr=False)
class Report(Tabular):
    """The findings, worst first, and the figures behind them. Each list has `top` entries."""

    version: str
    language: str
    measure: str
    measure_description: str
    thresholds: Thresholds
    pronunciation_sources: tuple[str, ...]
    exact: bool
    bounds: Bounds
    grammar: GrammarSummary
    forecast: Forecast
    # The order of the findings: "expected" or "distance".
    sort: str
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
    log: LogSummary | None = None
    # What the findings were limited to, such as "intent timer". The forecast is of everything.
    filters: tuple[str, ...] = ()

    def to_rows(self) -> list[dict[str, object]]:
        """A flat row for each finding."""
        return [finding.to_row() for finding in self.findings]

    def _headline(self) -> str:
        errors = self.forecast.errors_per_1000
        return f"{len(self.findings):,} findings, {errors:.2g} expected errors in 1,000 commands"
