"""Distances between phrases, whatever the measure."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from confusekit.distances.edits import AlignedPhones, EditDistances
from confusekit.distances.lane_kernels import Floats
from confusekit.distances.shortlists import DIGITS
from confusekit.distances.sounds import Ints
from confusekit.distances.states import StateDistances
from confusekit.errors import InputError
from confusekit.kernels import thread_count
from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.lexicon.words import MAX_PHRASE_WORDS, Words, split_words
from confusekit.measures.costs import EditMeasure, Measure, Risk
from confusekit.measures.options import MeasureOptions
from confusekit.measures.registry import load_measure

# Text, or its words if they are already split and folded.
Phrase: TypeAlias = str | Words

_BLOCK_CELLS = 8_000_000
_FIRST_SHORTLIST, _LONGEST_SHORTLIST = 16, 256
_ALL_PAIRS_AT_ONCE = 500
_PHRASES_KEPT = 2**16
_UNITS = 10.0**DIGITS


class Pair(NamedTuple):
    first: int
    second: int
    distance: float


class Scorer:
    """An unordered pair gets the mean of both directions; the closest pronunciations count."""

    def __init__(
        self, pronouncer: Pronouncer, measure: Measure, workers: int | None = None
    ) -> None:
        self.pronouncer, self.measure, self.workers = pronouncer, measure, thread_count(workers)
        self._directed = (
            EditDistances(pronouncer, measure, workers)
            if isinstance(measure, EditMeasure)
            else StateDistances(pronouncer, measure, workers)
        )
        self._pair: Callable[[Any, Any], float] = self._directed.distance
        self._prepared = lru_cache(_PHRASES_KEPT)(self._prepare)

    def _prepare(self, phrase: Phrase) -> object:
        """A phrase as `_pair` takes it."""
        words, directed = self._words(phrase), self._directed
        return directed.lattice(words) if isinstance(directed, EditDistances) else words

    @property
    def _ranks_homophones_apart(self) -> bool:
        """Whether homophones might not be the closest pairs by distance alone."""
        return not (self.measure.symmetric or self._keeps_own_phones)

    @property
    def _keeps_own_phones(self) -> bool:
        """Whether the measure's model tells apart phones that the others take for one."""
        is_warp = isinstance(self._directed, StateDistances)
        return is_warp and self.pronouncer.for_model is not self.pronouncer

    @cached_property
    def edits(self) -> EditDistances:
        """The measure's own edits, or for one without any, those of the default measure."""
        if isinstance(self._directed, EditDistances):
            return self._directed
        return self.additive.edits

    @cached_property
    def additive(self) -> "Scorer":
        """This scorer if its distances are shortest paths, else the default one."""
        if self.measure.additive:
            return self
        measure = load_measure(None, MeasureOptions(), self.pronouncer.language)
        return Scorer(self.pronouncer, measure, self.workers)

    def distance(self, a: Phrase, b: Phrase, directed: bool = False) -> float:
        measure_pair, said, heard = self._pair, self._prepared(a), self._prepared(b)
        there = measure_pair(said, heard)
        if not (directed or self.measure.symmetric):
            there = (there + measure_pair(heard, said)) / 2
        # `round` with digits would take a fifth of the call.
        return round(there * _UNITS) / _UNITS if there < math.inf else there

    def align(self, a: Phrase, b: Phrase) -> list[AlignedPhones]:
        aligner = self._directed if self._keeps_own_phones else self.edits
        return aligner.align(self._words(a), self._words(b))

    def are_homophones(self, a: Phrase, b: Phrase) -> bool:
        return (self if self._keeps_own_phones else self.additive).distance(a, b) == 0

    def risk(self, a: Phrase, b: Phrase) -> Risk:
        return (
            "high"
            if self.are_homophones(a, b)
            else self.measure.thresholds.risk(self.distance(a, b))
        )

    def matrix(
        self,
        phrases: Iterable[Phrase],
        others: Iterable[Phrase] | None = None,
        directed: bool = False,
        dtype: DTypeLike = np.float64,
    ) -> NDArray[Any]:
        said = self._all_words(phrases)
        heard = said if others is None else self._all_words(others)
        if not said or not heard:
            return np.zeros((len(said), len(heard)), dtype)
        out = self._directed.matrix(said, heard, dtype)
        if not (directed or self.measure.symmetric):
            out += (out if others is None else self._directed.matrix(heard, said, dtype)).T
            out /= 2
        return out.round(DIGITS, out) if out.dtype == np.float64 else out

    def nearest(
        self,
        phrases: Iterable[Phrase],
        k: int = 1,
        others: Iterable[Phrase] | None = None,
        limit: float = np.inf,
    ) -> tuple[Ints, Floats]:
        """Homophones first, then by distance, then by index. Past `limit` stand -1 and infinity."""
        said = self._all_words(phrases)
        heard = said if others is None else self._all_words(others)
        available = len(heard) - (others is None)
        if not 1 <= k <= available:
            raise InputError(f"k is {k}, but a phrase has {max(available, 0)} others to be near to")
        if not self._ranks_homophones_apart:
            return self._closest(said, heard, k, limit)
        found = self._searched(said, heard, k, limit)
        found = found and self._homophones_first(said, heard, *found, limit)
        return found or self._nearest_of_all(said, heard, k, limit, homophones_first=True)

    def _closest(
        self, said: list[Words], heard: list[Words], k: int, limit: float
    ) -> tuple[Ints, Floats]:
        found = self._searched(said, heard, k, limit)
        return found or self._nearest_of_all(said, heard, k, limit, homophones_first=False)

    def _searched(
        self, said: list[Words], heard: list[Words], k: int, limit: float
    ) -> tuple[Ints, Floats] | None:
        return self._directed.nearest(said, heard, k, limit) if k <= _LONGEST_SHORTLIST else None

    def _homophones_first(
        self, said: list[Words], heard: list[Words], indices: Ints, distances: Floats, limit: float
    ) -> tuple[Ints, Floats] | None:
        """`None` if one lies past `limit`, where it may have kept another from the list."""
        k = indices.shape[1]
        alike = self.additive._closest(said, heard, k, 0)[0]
        for row in np.flatnonzero(alike[:, 0] >= 0).tolist():
            near = dict(zip(indices[row].tolist(), distances[row].tolist(), strict=True))
            first = {
                other: near[other] if other in near else self.distance(said[row], heard[other])
                for other in alike[row].tolist()
                if other >= 0
            }
            if max(first.values()) > limit:
                return None
            merged = [*first.items(), *(item for item in near.items() if item[0] not in first)]
            merged += [(-1, np.inf)] * k
            indices[row], distances[row] = zip(*merged[:k], strict=True)
        return indices, distances

    def _nearest_of_all(
        self, said: list[Words], heard: list[Words], k: int, limit: float, homophones_first: bool
    ) -> tuple[Ints, Floats]:
        """Scores every pair, a block of rows at a time."""
        indices, distances = np.empty((len(said), k), np.int64), np.empty((len(said), k))
        step = max(1, _BLOCK_CELLS // len(heard))
        for start in range(0, len(said), step):
            rows = slice(start, start + step)
            some, rivals = said[rows], None if heard is said and len(said) <= step else heard
            scores = self.matrix(some, rivals)
            if heard is said:
                np.fill_diagonal(scores[:, start:], np.inf)
            if limit < np.inf:
                scores[scores > limit] = np.inf
            ranks = scores
            if homophones_first:
                alike = np.flatnonzero(self.additive.matrix(some, rivals, dtype=np.float32) == 0)
                ranks = scores.copy()
                ranks.flat[alike[scores.flat[alike] < np.inf]] = -1
            indices[rows] = smallest(ranks, k)
            distances[rows] = np.take_along_axis(scores, indices[rows], 1)
        return np.where(np.isinf(distances), -1, indices), distances

    def pairs_by_distance(self, phrases: Sequence[Words], limit: float = np.inf) -> Iterator[Pair]:
        """Unordered pairs within `limit`: homophones, then the closest. The work follows demand."""
        homophones: set[tuple[int, int]] = set()
        phrases = self._all_words(phrases)
        if self._ranks_homophones_apart:
            for first, second, _ in self.additive.pairs_by_distance(phrases, 0):
                homophones.add((first, second))
                yield Pair(first, second, self.distance(phrases[first], phrases[second]))
        done, reach = -1.0, np.inf
        if len(phrases) > _ALL_PAIRS_AT_ONCE:
            # In lanes, a short reach spares most of the work.
            reach = self.measure.thresholds.high / 2 + 0.01
        while done < limit and len(phrases) > 1:
            pairs = self._pairs_between(phrases, done, min(limit, reach))
            yield from (pair for pair in pairs if pair[:2] not in homophones)
            done, reach = reach, reach * 2 if reach < 2 * self.measure.thresholds.medium else np.inf

    def _pairs_between(self, phrases: list[Words], done: float, reach: float) -> Iterator[Pair]:
        """Past `done` and within `reach`. A phrase whose list was full asks for a longer one."""
        count = len(phrases)
        rows, k = np.arange(count), _FIRST_SHORTLIST if count > _ALL_PAIRS_AT_ONCE else count
        complete = np.empty((3, 0))
        while len(rows):
            asking = phrases if len(rows) == count else [phrases[row] for row in rows.tolist()]
            rivals = count - (asking is phrases)
            seconds, distances = self._closest(asking, phrases, min(k, rivals), reach)
            is_full = np.isfinite(distances[:, -1]) & (k < rivals)
            # Below the least of the last entries, no list has been cut short.
            cut = distances[is_full, -1].min(initial=np.inf) - 0.5 / _UNITS
            at = np.nonzero((rows[:, None] < seconds) & (distances > done))
            found = np.array([seconds[at], rows[at[0]], distances[at]])
            known = np.hstack([complete, found])
            due = known[:, (known[2] > done) & (known[2] <= cut)]
            second, first, distance = due[:, np.lexsort(due)].tolist()
            yield from map(Pair, map(int, first), map(int, second), distance)
            complete = np.hstack([complete, found[:, ~is_full[at[0]]]])
            rows, k, done = rows[is_full], k * 4, max(done, cut)

    def _words(self, phrase: Phrase) -> Words:
        words = split_words(phrase, self.pronouncer.language) if isinstance(phrase, str) else phrase
        if not words:
            raise InputError(f"{phrase!r} has nothing to pronounce")
        if len(words) > MAX_PHRASE_WORDS:
            raise InputError(
                f"a phrase of {len(words):,} words is over the limit of {MAX_PHRASE_WORDS}"
            )
        return words

    def _all_words(self, phrases: Iterable[Phrase]) -> list[Words]:
        if isinstance(phrases, str):
            raise TypeError("expected a list of phrases, not one string")
        given, language = list(phrases), self.pronouncer.language
        split = [split_words(one, language) if isinstance(one, str) else one for one in given]
        is_valid = all(split) and max(map(len, split), default=0) <= MAX_PHRASE_WORDS
        return split if is_valid else list(map(self._words, given))


def smallest(scores: Floats, k: int) -> Ints:
    """Each row's `k` least entries in order, ties going to the lower index."""
    if k == 1:
        return np.asarray(scores.argmin(axis=1, keepdims=True), np.int64)
    if k * 4 > scores.shape[1]:
        return np.argsort(scores, axis=1, kind="stable")[:, :k]
    last = np.partition(scores, k - 1, axis=1)[:, k - 1 : k]
    rows, columns = np.nonzero(scores <= last)
    order = np.lexsort((scores[rows, columns], rows))
    places: Ints = np.searchsorted(rows, np.arange(len(scores)))[:, None] + np.arange(k)
    return columns[order][places]
