"""A word's pronunciations, and how those of parts and of alternatives combine."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice
from typing import NamedTuple, TypeVar

from confusekit.phonetics.alphabets import OWN
from confusekit.phonetics.inventory import canonical
from confusekit.phonetics.ipa import Pronunciation

# For words that are put together from parts; a lexicon's own variants are all kept.
MAX_VARIANTS = 6
_JOIN = " + "
T = TypeVar("T")


class Entry(NamedTuple):
    """A word's pronunciations, the usual one first. `guessed` means that G2P had a part."""

    word: str
    pronunciations: tuple[Pronunciation, ...]
    source: str
    guessed: bool


def source_names(sources: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name for text in sources for name in text.split(_JOIN) if name))


def merged(word: str, entries: Sequence[Entry], limit: int | None = None) -> Entry:
    """Alternatives as one entry, with the usual pronunciation of each ahead of the variants."""
    firsts = [phones for entry in entries for phones in entry.pronunciations[:1]]
    variants = dict.fromkeys(chain(firsts, *(entry.pronunciations for entry in entries)))
    return _made_from(entries, word, tuple(variants)[:limit])


def one_varied(parts: Sequence[Sequence[T]]) -> Iterator[list[T]]:
    """The first way of every part, and then the same with one part varied at a time."""
    usual = [ways[0] for ways in parts]
    varied = (
        [*usual[:index], ways[rank], *usual[index + 1 :]]
        for rank in range(1, max(map(len, parts), default=0))
        for index, ways in enumerate(parts)
        if rank < len(ways)
    )
    return islice(chain([usual], varied), MAX_VARIANTS)


def joined(parts: Sequence[Entry], language: str) -> Entry:
    """The parts said in a row: all as usual, then with one part varied at a time."""
    if len(parts) == 1:
        return parts[0]
    picks = one_varied([part.pronunciations for part in parts])
    variants = dict.fromkeys(_rejoined(tuple(chain(*pick)), language) for pick in picks)
    return _made_from(parts, "", tuple(variants))


def with_english_s(stem: Entry) -> Entry:
    """The possessive or the plural."""

    def ending(last: str) -> Pronunciation:
        if last[-1] in "szʃʒ":
            return ("ɪ", "z")
        return ("s",) if last in "ptkfθ" else ("z",)

    return stem._replace(pronunciations=tuple(p + ending(p[-1]) for p in stem.pronunciations))


def share_of(phrase: Entry, usual: Sequence[Pronunciation], index: int, language: str) -> Entry:
    """One word's part of a phrase, found by aligning its phones with the words' usual ones."""
    phones = phrase.pronunciations[0]
    blocks = difflib.SequenceMatcher(None, tuple(chain(*usual)), phones).get_opcodes()
    ends = [0]
    for end in accumulate(map(len, usual[:-1])):
        _, start, stop, new_start, new_stop = next(block for block in blocks if block[2] > end)
        ends.append(new_start + round((end - start) * (new_stop - new_start) / (stop - start)))
    ends.append(len(phones))
    share = _rejoined(phones[ends[index] : ends[index + 1]], language)
    return phrase._replace(pronunciations=(share,) if share else ())


def _rejoined(phones: Pronunciation, language: str) -> Pronunciation:
    """Phones that now stand together may fold into one, unless they are a model's own."""
    is_own = any(phone[0] == OWN for phone in phones)
    return phones if is_own else canonical(" ".join(phones), language)


def _made_from(entries: Sequence[Entry], word: str, variants: tuple[Pronunciation, ...]) -> Entry:
    source = _JOIN.join(source_names(entry.source for entry in entries))
    return Entry(word, variants, source, any(entry.guessed for entry in entries))
