"""A confusion, which each stage after the search passes on."""

from typing import NamedTuple

from confusekit.automata.pair_search import PathGroup
from confusekit.grammar.competition import Parse
from confusekit.lexicon.words import Words
from confusekit.results import Kind


class Parsed(NamedTuple):
    words: Words
    parse: Parse

    @property
    def intent(self) -> str:
        return self.parse.outcome.intent


class Confusion(NamedTuple):
    """Two rivals: `a` is said and `b` is heard. It stands for all that differ in the same words.

    In a chain, with or without a wildcard, `b` has two commands.
    `heard` is `b`'s words, with its wildcards filled.
    """

    kind: Kind
    a: Parsed
    b: tuple[Parsed, ...]
    heard: Words
    spans: tuple[str, str]
    distance: float
    # The search's paths, which know each further intent in which the words set values apart.
    paths: PathGroup | None = None
    # Of one text: whether the spans are the words that fill a slot in two ways.
    parting: bool = False
    # P(b | a) and P(a), and the expected errors for one utterance, over all that it stands for.
    rate: float = 0
    said: float = 0
    errors: float = 0

    @property
    def intents(self) -> tuple[str, str]:
        a, b = self.a.parse.outcome.intent, self.b[0].parse.outcome.intent
        if len(self.b) > 1:
            b = f"{b} + {self.b[1].intent}"
        return (a, b) if a <= b else (b, a)

    @property
    def differing_values(self) -> frozenset[tuple[str, str]]:
        others = frozenset(
            self.b[0].parse.interpretation.slots + self.b[-1].parse.interpretation.slots
        )
        return others.symmetric_difference(self.a.parse.interpretation.slots)

    @property
    def words(self) -> tuple[str, str]:
        """The spans, whichever is said."""
        a, b = self.spans
        return (a, b) if a <= b else (b, a)

    @property
    def is_reversible(self) -> bool:
        """Not a chain, and not through a wildcard."""
        return len(self.b) == 1 and self.b[0].words == self.heard

    @property
    def is_settled(self) -> bool:
        """Whether the words are the same, and the engine is documented to choose `a`."""
        a, b = self.a.parse.outcome, self.b[-1].parse.outcome
        if self.kind == "wildcard":
            return b.prefers_fixed_words and a.priority >= b.priority
        return self.kind == "chain" and self.spans[0] == self.spans[1]

    def reversed(self) -> "Confusion":
        return self._replace(a=self.b[0], b=(self.a,), heard=self.a.words, spans=self.spans[::-1])
