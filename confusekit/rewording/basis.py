"""What a piece of advice rests on."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import version

from confusekit.distances.scorer import Scorer
from confusekit.lexicon.words import Words, is_opaque
from confusekit.measures.costs import Thresholds


@dataclass(frozen=True)
class Basis:
    version: str
    language: str
    measure: str
    measure_description: str
    thresholds: Thresholds
    pronunciation_sources: tuple[str, ...]
    guessed: tuple[str, ...]
    notes: tuple[str, ...]


def basis_of(scorer: Scorer, phrases: Iterable[Words], notes: Iterable[str] = ()) -> Basis:
    words = sorted({word for phrase in phrases for word in phrase if not is_opaque(word)})
    entries = scorer.pronouncer.entries(words)
    return Basis(
        version("confusekit"),
        scorer.pronouncer.language,
        scorer.measure.name,
        scorer.measure.description,
        scorer.measure.thresholds,
        scorer.pronouncer.sources(),
        tuple(entry.word for entry in entries if entry.guessed),
        tuple(notes),
    )
