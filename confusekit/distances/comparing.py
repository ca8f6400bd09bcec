"""One pair of phrases under every measure."""

from dataclasses import dataclass
from typing import Unpack

from confusekit.distances.edits import AlignedPhones
from confusekit.distances.options import ScoringOptions, scorers_for
from confusekit.distances.scorer import Scorer
from confusekit.lexicon.words import split_words
from confusekit.measures.costs import EditMeasure, Risk
from confusekit.tabular import Tabular


@dataclass(frozen=True)
class PronouncedWord:
    word: str
    pronunciations: tuple[str, ...]
    source: str
    guessed: bool


@dataclass(frozen=True)
class Measured:
    """`a_heard_as_b` and `b_heard_as_a` are the two directions; `distance` is their mean."""

    measure: str
    description: str
    distance: float
    a_heard_as_b: float
    b_heard_as_a: float
    risk: Risk
    # The costs are those of `a` heard as `b`. A measure that aligns states has none.
    alignment: tuple[AlignedPhones, ...]


@dataclass(frozen=True, repr=False)
class Comparison(Tabular):
    """Two phrases with their pronunciations, and their distance under each measure."""

    a: str
    b: str
    language: str
    homophones: bool
    words: tuple[PronouncedWord, ...]
    measures: tuple[Measured, ...]
    pronunciation_sources: tuple[str, ...]

    def to_rows(self) -> list[dict[str, object]]:
        """A row for each measure."""
        columns = "measure", "distance", "a_heard_as_b", "b_heard_as_a", "risk"
        return [{name: getattr(one, name) for name in columns} for one in self.measures]

    def _headline(self) -> str:
        first = self.measures[0]
        return f"{self.a!r} and {self.b!r}, {first.risk} risk, distance {first.distance:.2f}"


def compare(a: str, b: str, **options: Unpack[ScoringOptions]) -> Comparison:
    """Explain a pair under `measure`, or without one under all."""
    scorers = scorers_for(options)
    first = scorers[0]
    homophones = first.are_homophones(a, b)
    words = [word for text in (a, b) for word in split_words(text, first.pronouncer.language)]
    entries = first.pronouncer.shown_entries(list(dict.fromkeys(words)))
    return Comparison(
        a,
        b,
        first.pronouncer.language,
        homophones,
        tuple(
            PronouncedWord(e.word, tuple(map(" ".join, e.pronunciations)), e.source, e.guessed)
            for e in entries
        ),
        tuple(_measured(scorer, a, b) for scorer in scorers),
        first.pronouncer.sources(),
    )


def _measured(scorer: Scorer, a: str, b: str) -> Measured:
    measure = scorer.measure
    return Measured(
        measure.name,
        measure.description,
        scorer.distance(a, b),
        scorer.distance(a, b, directed=True),
        scorer.distance(b, a, directed=True),
        scorer.risk(a, b),
        tuple(scorer.align(a, b)) if isinstance(measure, EditMeasure) else (),
    )
