"""Every cap on a search, and the record of those that were reached."""

from dataclasses import dataclass

from confusekit.errors import InputError
from confusekit.grammar.tree import OPEN_REPEATS, RECURSION_DEPTH


@dataclass(frozen=True)
class SearchLimits:
    """How far a search goes. A result's `bounds` name each limit that was reached.

    Attributes:
        repeats: How often an open repeat is followed.
        recursion: How deep a recursive rule nests.
        work: Steps for each distance tried. A step takes a few nanoseconds.
        links: Pairs of word runs held for each distance tried, at about 100 bytes each.
        examples: Examples of one cause that are tried before it is given up.
        meanings: Meanings of one text that are kept for each template.
        compared_meanings: Meanings of one text that are all compared with each other.
    """

    repeats: int = OPEN_REPEATS
    recursion: int = RECURSION_DEPTH
    work: int = 4_000_000_000
    links: int = 16_000_000
    examples: int = 1000
    meanings: int = 500
    compared_meanings: int = 60

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value < 1:
                raise InputError(f"the limit on {name} must be at least 1, not {value}")


@dataclass(frozen=True)
class Bounds:
    """How far a search is complete. `None` means that nothing was left out."""

    distance: float | None
    repeats: int | None
    recursion: int | None
    budget_exhausted: bool
    examples: int | None = None
    meanings: int | None = None
    compared_meanings: int | None = None
    pronunciations: int | None = None

    @property
    def cut_short(self) -> bool:
        """Whether a cap may have hidden a pair that is within `distance`."""
        return any((self.examples, self.meanings, self.compared_meanings, self.pronunciations))

    def in_words(self) -> list[str]:
        """Each limit that was reached, but for the work."""
        texts = {
            "repeats": "open repeats were followed {} times",
            "recursion": "recursion was followed {} deep",
            "examples": "a cause was given up after {} examples that were no confusion",
            "meanings": "only {} meanings of one text were kept",
            "compared_meanings": "only {} meanings of one text were all compared with each other",
            "pronunciations": "only {} pronunciations of a word were kept",
        }
        return [
            text.format(limit) for name, text in texts.items() if (limit := getattr(self, name))
        ]
