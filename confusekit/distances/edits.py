"""Distances under an edit measure: in lanes where the job is large, else on lattices."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import chain, count
from mmap import PAGESIZE
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from confusekit.distances.lane_kernels import Floats
from confusekit.distances.lane_matrix import fill_matrix
from confusekit.distances.lane_search import search_edits
from confusekit.distances.lattices import (
    SOUND,
    WORD,
    lattice,
    lattice_cost,
    lattice_matrix,
    lattice_path,
)
from confusekit.distances.shortlists import DIGITS, empty_shortlists, entries
from confusekit.distances.sounds import (
    IMPOSSIBLE,
    Alphabet,
    Ints,
    Strings,
    lengths_of,
    offsets,
    spans,
)
from confusekit.kernels import thread_count
from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.lexicon.words import Words
from confusekit.measures.costs import EditMeasure

# A phrase with more pronunciations stays a lattice.
MAX_SPELLED_OUT = 64
# Below this many pairs of words the lanes do not repay their compilation.
_SMALL_JOB = 300_000
# A cell on a lattice costs about as much as this many in lanes.
_LANE_GAIN = 12


class AlignedPhones(NamedTuple):
    """One column of an alignment. A side is `None` at a gap; words count from 0."""

    a: str | None
    b: str | None
    cost: float
    a_word: int | None
    b_word: int | None


class _SpelledOut(NamedTuple):
    """The pronunciations of the phrases `plain`, and the phrases that stay lattices."""

    strings: Strings
    plain: Ints
    rest: Ints


class EditDistances:
    """From what is said to what is heard."""

    def __init__(self, pronouncer: Pronouncer, measure: EditMeasure, workers: int | None) -> None:
        self.measure, self.workers = measure, workers
        self.alphabet = Alphabet(pronouncer, measure)
        self._word = lru_cache(2**16)(self.alphabet.encode_word)
        self.lattice = lru_cache(2**14)(self._make_lattice)

    def distance(self, said: Ints, heard: Ints) -> float:
        """Between two results of `lattice`."""
        substitution, gap = self.alphabet.table()
        return lattice_cost(said, heard, substitution, gap) / self.measure.scale

    def align(self, said: Words, heard: Words) -> list[AlignedPhones]:
        left, right = self.lattice(said), self.lattice(heard)
        columns = [
            AlignedPhones(
                None if a is None else self.alphabet.phone(a[SOUND]),
                None if b is None else self.alphabet.phone(b[SOUND]),
                int(cost) / self.measure.scale if cost < IMPOSSIBLE else np.inf,
                None if a is None else a[WORD],
                None if b is None else b[WORD],
            )
            for a, b, cost in lattice_path(left, right, self.alphabet.table())
        ]
        return _with_gaps_paired(columns)

    def is_small(self, said: Sequence[Words], heard: Sequence[Words]) -> bool:
        return sum(map(len, said)) * sum(map(len, heard)) <= _SMALL_JOB

    def matrix(
        self, said: Sequence[Words], heard: Sequence[Words], dtype: DTypeLike
    ) -> NDArray[Any]:
        if self.is_small(said, heard):
            return self._on_lattices(said, heard).astype(dtype)
        out = np.empty((len(said), len(heard)), dtype)
        with ThreadPoolExecutor(1) as pool:
            if thread_count(self.workers) > 1:
                # The system clears a page when it is first written, which can happen meanwhile.
                pool.submit(out.ravel()[:: PAGESIZE // out.itemsize].fill, 0)
            rows, columns = self._spell_both(said, heard)
        pairs = len(rows.strings.starts) * len(columns.strings.starts)
        if not 0 < pairs <= _LANE_GAIN * len(rows.plain) * len(columns.plain):
            return self._on_lattices(said, heard).astype(dtype)
        targets, narrow = columns.strings, out
        if len(columns.rest):
            narrow = np.empty((len(said), len(columns.plain)), dtype)
            targets = targets._replace(owners=np.searchsorted(columns.plain, targets.owners))
        fill_matrix(
            rows.strings, targets, self.alphabet.table(), self.measure, narrow, self.workers
        )
        if len(columns.rest):
            out[:, columns.plain] = narrow
            out[:, columns.rest] = self._on_lattices(said, [heard[c] for c in columns.rest])
        if len(rows.rest):
            out[rows.rest] = self._on_lattices([said[r] for r in rows.rest], heard)
        return out

    def nearest(
        self, said: Sequence[Words], heard: Sequence[Words], k: int, limit: float
    ) -> tuple[Ints, Floats] | None:
        """The `k` nearest within `limit` by the mean of both directions, then -1 and infinity.

        `None` if lanes do not suit.
        """
        if self.is_small(said, heard):
            return None
        rows, columns = self._spell_both(said, heard)
        if len(rows.rest) * 2 >= len(said) or len(columns.rest) * 2 >= len(heard):
            return None
        lists = empty_shortlists(len(said), k, limit)
        costs = self.alphabet.table()
        search_edits(rows.strings, columns.strings, costs, self.measure, lists, self.workers)
        owners, distances = entries(lists)
        for row_numbers, column_numbers in (
            (rows.plain, columns.rest),
            (rows.rest, np.arange(len(heard))),
        ):
            parts = -(-len(row_numbers) * len(column_numbers) // 2_000_000)
            for part in np.array_split(row_numbers, parts) if parts else ():
                some, rivals = [said[r] for r in part], [heard[c] for c in column_numbers]
                more = self._on_lattices(some, rivals)
                if not self.measure.symmetric:
                    more = (more + self._on_lattices(rivals, some).T) / 2
                more = more.round(DIGITS)
                more[(more > limit) | ((part[:, None] == column_numbers) & (said is heard))] = (
                    np.inf
                )
                more = np.hstack([distances[part], more])
                whose = np.hstack([owners[part], np.tile(column_numbers, (len(part), 1))])
                order = np.lexsort((whose, more))[:, :k]
                distances[part] = np.take_along_axis(more, order, 1)
                owners[part] = np.take_along_axis(whose, order, 1)
        return np.where(np.isinf(distances), -1, owners), distances

    def _make_lattice(self, words: Words) -> Ints:
        return lattice([self._word(word) for word in words], self.measure.divides_by_length)

    def _on_lattices(self, said: Sequence[Words], heard: Sequence[Words]) -> Floats:
        lefts = list(map(self.lattice, said))
        rights = (
            None if said is heard and self.measure.symmetric else list(map(self.lattice, heard))
        )
        return (
            lattice_matrix(lefts, rights, self.alphabet.table(), self.workers) / self.measure.scale
        )

    def _spell_both(
        self, said: Sequence[Words], heard: Sequence[Words]
    ) -> tuple[_SpelledOut, _SpelledOut]:
        rows = self._spell_out(said)
        return rows, rows if said is heard else self._spell_out(heard)

    def _spell_out(self, phrases: Sequence[Words]) -> _SpelledOut:
        words = list(chain.from_iterable(phrases))
        numbers = dict(zip(dict.fromkeys(words), count()))
        variants = self.alphabet.encode(list(numbers))
        word_numbers = np.fromiter(map(numbers.__getitem__, words), np.int64, len(words))
        variant_counts = np.bincount(variants.owners)
        counts, first_variants = variant_counts[word_numbers], offsets(variant_counts)[word_numbers]
        first_sounds = variants.sounds[variants.starts[first_variants]]
        opaque = self.alphabet.table().gap[first_sounds] == IMPOSSIBLE
        sizes = lengths_of(phrases)
        firsts = offsets(sizes)
        totals = np.multiply.reduceat(np.where(opaque, np.inf, counts), firsts)
        plain = np.flatnonzero(totals <= MAX_SPELLED_OUT)

        # A pronunciation's number within its phrase, digit by digit, picks each word's variant.
        totals = totals[plain].astype(np.int64)
        owners = np.repeat(plain, totals)
        digits, string_sizes = spans(0 * totals, totals), sizes[owners]
        places, pieces = offsets(string_sizes), np.empty(string_sizes.sum(), np.int64)
        for index in reversed(range(string_sizes.max(initial=0))):
            has = np.flatnonzero(string_sizes > index)
            word = firsts[owners[has]] + index
            digits[has], choice = np.divmod(digits[has], counts[word])
            pieces[places[has] + index] = first_variants[word] + choice
        sounds = variants.sounds[spans(variants.starts[pieces], variants.lengths[pieces])]
        lengths = np.add.reduceat(variants.lengths[pieces], places)
        strings = Strings(sounds, offsets(lengths), lengths, owners)
        return _SpelledOut(
            strings, plain, np.setdiff1d(np.arange(len(phrases)), plain, assume_unique=True)
        )


def _with_gaps_paired(columns: list[AlignedPhones]) -> list[AlignedPhones]:
    """A phone dropped beside one added reads as one replaced, at the cost of both."""
    paired: list[AlignedPhones] = []
    for column in columns:
        last = paired[-1] if paired else column
        dropped, added = (last, column) if last.b is None else (column, last)
        if dropped.b is None and added.a is None:
            cost = dropped.cost + added.cost
            paired[-1] = AlignedPhones(dropped.a, added.b, cost, dropped.a_word, added.b_word)
        else:
            paired.append(column)
    return paired
