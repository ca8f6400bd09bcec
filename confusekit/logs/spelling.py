"""Texts that are written differently and spoken alike: "15" and "fifteen", "wi-fi" and "wifi"."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, chain, islice, product

from confusekit.lexicon.languages import writes_spaces
from confusekit.lexicon.spoken import spoken_parts
from confusekit.lexicon.words import Words, is_opaque, is_plain

_MOST_READINGS = 12
_MOST_SPELLINGS = 24
_LONGEST_RESPELLED = 400
# Only the Latin words in Chinese or Thai text keep their spaces.
_IDLE_SPACE = re.compile(r"(?<![a-z]) | (?![a-z])")


@lru_cache(2**16)
def readings(word: str, language: str) -> tuple[str, ...]:
    """The ways to say a word in plain words, the usual one first."""
    if is_plain(word) or len(word) > _LONGEST_RESPELLED:
        return (word,)
    ways = islice(product(*spoken_parts(word, language)), _MOST_READINGS)
    spoken = [" ".join(" ".join(way).split()) for way in ways]
    if is_plain(joined := word.replace("-", "")):
        spoken.append(joined)
    return tuple(dict.fromkeys(filter(None, spoken))) or (word,)


def as_spoken(words: Words, language: str) -> Words:
    """The usual way to say the words."""
    return _split(" ".join(readings(word, language)[0] for word in words), language)


def spoken_pair(said: Words, heard: Words, language: str) -> tuple[Words, Words]:
    """Both as spoken. Of the ways to say a word, the one on the other side is taken."""
    spoken = " ".join(as_spoken(said, language))
    theirs = " ".join(_reading_in(spoken, word, language) for word in heard)
    for word in said:
        # One text that was said stays one entry, whichever way it was heard.
        usual, found = readings(word, language)[0], _reading_in(theirs, word, language)
        if found != usual and not _holds(spoken, found, language):
            space = " " * writes_spaces(language)
            theirs = f" {theirs} ".replace(space + found + space, space + usual + space, 1)
    return tuple(spoken.split()), _split(theirs, language)


def _reading_in(text: str, word: str, language: str) -> str:
    ways = readings(word, language)
    if len(ways) == 1:
        return ways[0]
    return max((way for way in ways if _holds(text, way, language)), key=len, default=ways[0])


def _holds(text: str, words: str, language: str) -> bool:
    return f" {words} " in f" {text} " if writes_spaces(language) else words in text


def _split(text: str, language: str) -> Words:
    return tuple((text if writes_spaces(language) else _IDLE_SPACE.sub("", text)).split())


class GrammarSpelling:
    """Writes a text in the words of a grammar, which may have "fifteen" where a log has "15"."""

    def __init__(
        self, language: str, vocabulary: Iterable[str], accepts: Callable[[Words], object]
    ) -> None:
        self.language, self._vocabulary, self._accepts = language, set(vocabulary), accepts
        # The grammar's words by their letters as spoken.
        self._words: dict[str, list[str]] = defaultdict(list)
        for word in sorted(self._vocabulary):
            if not is_opaque(word):
                for reading in readings(word, language):
                    self._words[reading.replace(" ", "")].append(word)
        self._longest = max(map(len, self._words), default=0)
        self._known: dict[Words, Words] = {}

    def __call__(self, words: Words) -> Words:
        """The first spelling that the grammar accepts; without one, the words as spoken."""
        if words not in self._known:
            spoken = as_spoken(words, self.language)
            own = [words] if self._vocabulary.issuperset(words) else []
            # A wildcard takes any spelling, so the grammar's own words are tried first.
            spellings = chain(own, islice(self._spellings(words), _MOST_SPELLINGS), [spoken, words])
            self._known[words] = next(filter(self._accepts, spellings), spoken) if words else ()
        return self._known[words]

    def _spellings(self, words: Words) -> Iterator[Words]:
        if sum(map(len, words)) > _LONGEST_RESPELLED:
            return
        ways = product(*(readings(word, self.language) for word in words))
        for way in islice(ways, _MOST_READINGS):
            parts = " ".join(way).split()
            letters = "".join(parts)
            ends = accumulate(map(len, parts)) if writes_spaces(self.language) else None
            yield from self._segmentations(letters, list(ends or range(1, len(letters) + 1)))

    def _segmentations(self, letters: str, ends: list[int]) -> list[Words]:
        """The ways to cut the letters, at some of the ends, into words of the grammar."""
        until: dict[int, list[Words]] = {0: [()]}
        for end in ends:
            longer = (
                (*head, word)
                for start in sorted(until, reverse=True)
                if end - start <= self._longest
                for word in self._words.get(letters[start:end], ())
                for head in until[start]
            )
            if found := list(islice(longer, _MOST_SPELLINGS)):
                until[end] = found
        return until.get(len(letters), [])
