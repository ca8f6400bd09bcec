"""What a piece of advice was computed from."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

from confusekit.compiled_grammar import Compilation
from confusekit.distances.scorer import Scorer
from confusekit.lexicon.words import Words, is_opaque
from confusekit.listing import listed
from confusekit.measures.costs import Thresholds

# Looking it up reads the disk.
_version = cache(version)


@dataclass(frozen=True)
class Provenance:
    version: str
    language: str
    measure: str
    measure_description: str
    thresholds: Thresholds
    pronunciation_sources: tuple[str, ...]
    guessed: tuple[str, ...]
    notes: tuple[str, ...]


def provenance_of(
    scorer: Scorer, phrases: Iterable[Words], notes: Iterable[str] = ()
) -> Provenance:
    words = sorted({word for phrase in phrases for word in phrase if not is_opaque(word)})
    entries = scorer.pronouncer.entries(words)
    return Provenance(
        _version("confusekit"),
        scorer.pronouncer.language,
        scorer.measure.name,
        scorer.measure.description,
        scorer.measure.thresholds,
        scorer.pronouncer.sources(),
        tuple(entry.word for entry in entries if entry.guessed),
        tuple(notes),
    )


def grammar_notes(compiled: Compilation) -> list[str]:
    """The reader's notes, after one on the commands that could not be compared."""
    summary = compiled.summary
    if not summary.unread_templates:
        return list(summary.notes)
    names = listed([slot.name for slot in summary.opaque_slots if not slot.wildcard], 3)
    unread = (
        f"{summary.unread_templates:,} of {summary.templates:,} templates use slots without values "
        f"({names}), so a rival among those values is missed; give them with --slots"
    )
    return [unread, *summary.notes]
