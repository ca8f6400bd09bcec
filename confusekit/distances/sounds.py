"""Numbers the sounds of words, and holds a measure's costs for them as integers."""

import threading
from collections.abc import Sequence, Sized
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusekit.lexicon.pronouncer import END, OR, Pronouncer
from confusekit.lexicon.words import is_opaque
from confusekit.measures.costs import EditMeasure, Sound

Ints = NDArray[np.int64]

# The cost of aligning an opaque word with anything but another.
IMPOSSIBLE = 1 << 44
# A phone's four places: inside a word, first, last, and alone.
PLACES = 4
_FIRST, _LAST = 1, 2
STRESS = "ˈ"


class CostTable(NamedTuple):
    substitution: Ints
    gap: Ints


class Strings(NamedTuple):
    """Strings of sounds, end to end. Each pronounces the word or phrase `owners[i]`."""

    sounds: Ints
    starts: Ints
    lengths: Ints
    owners: Ints

    def take(self, chosen: Ints | NDArray[np.bool_]) -> "Strings":
        return Strings(self.sounds, self.starts[chosen], self.lengths[chosen], self.owners[chosen])


def spans(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `starts[i] : starts[i] + lengths[i]`, end to end."""
    return np.repeat(starts - offsets(lengths), lengths) + np.arange(lengths.sum())


def offsets(lengths: Ints) -> Ints:
    return np.cumsum(lengths) - lengths


def lengths_of(sequences: Sequence[Sized]) -> Ints:
    return np.fromiter(map(len, sequences), np.int64, len(sequences))


class Alphabet:
    """Grows with the phones that it meets; a sound keeps its number."""

    def __init__(self, pronouncer: Pronouncer, measure: EditMeasure) -> None:
        self.pronouncer, self.measure = pronouncer, measure
        self._numbers: dict[str, int] = {OR: -1, END: -2}
        self._phones: list[str] = []
        self._table = CostTable(np.zeros((0, 0), np.int64), np.zeros(0, np.int64))
        self._lock = threading.Lock()
        self._kept: tuple[list[str], Strings] | None = None

    def phone(self, sound: int) -> str:
        return self._phones[sound // PLACES].removeprefix(STRESS)

    def keep(self, words: list[str]) -> Strings:
        """`encode` for a grammar's vocabulary, which later stages ask for again."""
        self._kept = words, self.encode(words)
        return self._kept[1]

    def encode(self, words: Sequence[str]) -> Strings:
        """Every pronunciation of each word, in the order of the words."""
        if self._kept and words == self._kept[0]:
            return self._kept[1]
        phones = self.pronouncer.phone_stream(words)
        self._learn(phones)
        stream = np.fromiter(map(self._numbers.__getitem__, phones), np.int64, len(phones))
        stops = np.flatnonzero(stream < 0)
        sounds, lengths = stream[stream >= 0], np.diff(stops, prepend=-1) - 1
        starts = offsets(lengths)
        sounds[starts] += _FIRST
        sounds[starts + lengths - 1] += _LAST
        ends_word = (stream[stops] == self._numbers[END]).astype(np.int64)
        return Strings(sounds, starts, lengths, offsets(ends_word))

    def encode_word(self, word: str) -> list[list[int]]:
        """`encode` for one word, where arrays would cost more than they save."""
        encoded = []
        is_known = not is_opaque(word)
        for phones in self.pronouncer.entries([word])[0].pronunciations if is_known else [[word]]:
            self._learn(phones)
            sounds = [self._numbers[phone] for phone in phones]
            sounds[0] += _FIRST
            sounds[-1] += _LAST
            encoded.append(sounds)
        return encoded

    def table(self) -> CostTable:
        """The costs of all sounds encoded so far."""
        if len(self._table.gap) < len(self._phones) * PLACES:
            with self._lock:
                if len(self._table.gap) < len(self._phones) * PLACES:
                    self._table = self._costs()
        return self._table

    def _learn(self, phones: Sequence[str]) -> None:
        if new := set(phones).difference(self._numbers):
            with self._lock:
                for phone in sorted(new.difference(self._numbers)):
                    self._phones.append(phone)
                    self._numbers[phone] = (len(self._phones) - 1) * PLACES

    def _costs(self) -> CostTable:
        count = len(self._phones) * PLACES
        spoken = [n for n in range(count) if not is_opaque(self._phones[n // PLACES])]
        table = CostTable(np.full((count, count), IMPOSSIBLE), np.full(count, IMPOSSIBLE))
        opaque = np.setdiff1d(np.arange(count), spoken)
        table.substitution[np.ix_(opaque, opaque)] = 0
        if spoken:
            sounds = [
                Sound(
                    self.phone(n),
                    self._phones[n // PLACES][0] == STRESS,
                    bool(n & _FIRST),
                    bool(n & _LAST),
                )
                for n in spoken
            ]
            costs = self.measure.costs(sounds)
            table.substitution[np.ix_(spoken, spoken)] = np.rint(
                costs.substitution * self.measure.scale
            )
            table.gap[spoken] = np.rint(costs.gap * self.measure.scale)
        return table
