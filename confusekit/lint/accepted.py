"""Pairs that the settings accept, each with its reason."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from confusekit.confusions.spans import span_texts
from confusekit.errors import Position
from confusekit.files.nodes import Node
from confusekit.lexicon.words import split_words
from confusekit.lint.results import canonical
from confusekit.lint.rule import Violation


@dataclass(frozen=True)
class Accepted:
    """Without `words`, whatever confuses the intents; without `intents`, the words anywhere."""

    words: tuple[str, ...]
    intents: tuple[str, ...]
    reason: str
    position: Position

    @cached_property
    def spellings(self) -> set[tuple[str, ...]]:
        """The words as typed, and with what they share trimmed: a user may give sentences."""
        if not self.words:
            return set()
        a, b = sorted(map(split_words, self.words))
        return {spelling((" ".join(a), " ".join(b))), spelling(span_texts(a, b))}


@lru_cache(2**12)
def spelling(spans: tuple[str, str]) -> tuple[str, ...]:
    return tuple(sorted(" ".join(split_words(span)) for span in spans))


def match_accepted(
    entries: tuple[Accepted, ...], violations: Iterable[Violation]
) -> list[tuple[Accepted, Violation]]:
    by_words: dict[tuple[str, ...], list[Accepted]] = {}
    for entry in entries:
        for words in entry.spellings or [()]:
            by_words.setdefault(words, []).append(entry)
    return [
        (entry, violation)
        for violation in (violations if entries else ())
        if violation.confusion or violation.identity.kind == "untagged"
        for words in (
            spelling(violation.confusion.spans)
            if violation.confusion
            else violation.identity.words,
            (),
        )
        for entry in by_words.get(words, ())
        if entry.intents in ((), violation.identity.intents)
    ]


def read_accepted(node: Node) -> Accepted:
    entries = node.mapping(["words", "intents", "reason"])
    if "words" not in entries and "intents" not in entries:
        raise node.error('an accepted pair needs words or intents, such as words = ["on", "off"]')
    reason = node.require("reason")
    if not reason.text().strip():
        raise reason.error("give a reason for accepting the pair")
    words, intents = (_pair(entries[key]) if key in entries else () for key in ("words", "intents"))
    return Accepted(words, intents, reason.text(), node.position)


def _pair(node: Node) -> tuple[str, ...]:
    """One text stands for itself twice."""
    texts = canonical(item.text() for item in node.items())
    if len(texts) not in (1, 2):
        raise node.error(f"expected a pair, not {len(texts)} entries; accept each pair apart")
    return texts[0], texts[-1]
