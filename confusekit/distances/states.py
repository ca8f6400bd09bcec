"""Distances under a measure that warps sequences of states."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice, product, zip_longest
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from confusekit.distances.edits import AlignedPhones
from confusekit.distances.lane_kernels import Floats
from confusekit.distances.lane_search import search_warps
from confusekit.distances.lanes import Layout
from confusekit.distances.shortlists import empty_shortlists, entries
from confusekit.distances.sounds import CostTable, Ints, Strings, lengths_of, offsets
from confusekit.distances.warp import warp_matrix
from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.lexicon.words import Words, is_opaque
from confusekit.measures.costs import Phones, WarpMeasure
from confusekit.phonetics.alphabets import OWN
from confusekit.phonetics.ipa import STRESS

# States depend on their neighbours, so each pronunciation of a phrase is warped by itself.
MAX_PRONUNCIATIONS = 16
# Up to this many pairs, a search does not repay its compilation.
_SMALL_JOB = 1_000_000
# The phones of each word that is spoken.
Utterance = tuple[Phones, ...]


class StateDistances:
    """From what is said to what is heard."""

    def __init__(self, pronouncer: Pronouncer, measure: WarpMeasure, workers: int | None) -> None:
        self.pronouncer, self.measure, self.workers = pronouncer.for_model, measure, workers

    def distance(self, said: Words, heard: Words) -> float:
        return float(self.matrix([said], [heard], np.float64)[0, 0])

    def align(self, said: Words, heard: Words) -> list[AlignedPhones]:
        """In the model's own phones, with the fewest edits. An edit costs 1."""
        from rapidfuzz.distance import Levenshtein

        sides = [
            [_placed(words, way) for way in self._utterances([words])[0] or [()]]
            for words in (said, heard)
        ]
        a, b = min(product(*sides), key=lambda pair: Levenshtein.distance(pair[0][0], pair[1][0]))
        return [
            AlignedPhones(
                None if i is None else a[0][i],
                None if j is None else b[0][j],
                float(block.tag != "equal"),
                None if i is None else a[1][i],
                None if j is None else b[1][j],
            )
            for block in Levenshtein.opcodes(a[0], b[0])
            for i, j in zip_longest(
                range(block.src_start, block.src_end), range(block.dest_start, block.dest_end)
            )
        ]

    def matrix(
        self, said: Sequence[Words], heard: Sequence[Words], dtype: DTypeLike
    ) -> NDArray[Any]:
        phrases = said if said is heard else [*said, *heard]
        utterances = self._utterances(phrases)
        counts = lengths_of(utterances)
        first_heard = len(phrases) - len(heard)
        rows, columns = np.flatnonzero(counts[: len(said)]), np.flatnonzero(counts[first_heard:])
        out = np.full((len(said), len(heard)), np.inf, dtype)
        if len(rows) and len(columns):
            sequences, local = self.measure.costs(list(chain.from_iterable(utterances)))
            queries, targets = (
                sequences[: counts[: len(said)].sum()],
                sequences[counts[:first_heard].sum() :],
            )
            costs = warp_matrix(queries, targets, local, self.workers)
            costs = np.minimum.reduceat(costs, offsets(counts[rows]), axis=0)
            out[np.ix_(rows, columns)] = np.minimum.reduceat(
                costs, offsets(counts[first_heard + columns]), axis=1
            )
        # An opaque word has no states; phrases are comparable if they have equally many.
        kind = np.array([sum(map(is_opaque, words)) for words in phrases])
        out[np.ix_(counts[: len(said)] == 0, counts[first_heard:] == 0)] = 0
        if kind.any():
            out[kind[: len(said), None] != kind[first_heard:]] = np.inf
        return out

    def nearest(
        self, said: Sequence[Words], heard: Sequence[Words], k: int, limit: float
    ) -> tuple[Ints, Floats] | None:
        """As `EditDistances.nearest`."""
        phrases = said if said is heard else [*said, *heard]
        if len(said) * len(heard) <= _SMALL_JOB or any(map(is_opaque, chain(*phrases))):
            return None
        utterances = self._utterances(phrases)
        sequences, local = self.measure.costs(list(chain.from_iterable(utterances)))
        lengths = lengths_of(sequences)
        owners = np.repeat(np.arange(len(phrases)), lengths_of(utterances))
        queries = targets = Strings(np.concatenate(sequences), offsets(lengths), lengths, owners)
        if said is not heard:
            queries = targets.take(owners < len(said))
            targets = targets._replace(owners=owners - len(said)).take(owners >= len(said))
        costs = CostTable(local.astype(np.float32), np.zeros(len(local), np.int64))
        lists = empty_shortlists(len(said), k, limit)
        # The filler takes a query's last states for free, which matters only if that is the longer.
        search_warps(Layout(queries, targets, costs, is_mixed=said is heard), lists, self.workers)
        return entries(lists)

    def _utterances(self, phrases: Sequence[Words]) -> list[list[Utterance]]:
        words = [word for word in dict.fromkeys(chain(*phrases)) if not is_opaque(word)]
        found = self.pronouncer.entries(words)
        ways = {word: entry.pronunciations for word, entry in zip(words, found, strict=True)}
        utterances = []
        for phrase in phrases:
            variants = [ways[word] for word in phrase if word in ways]
            if (count := math.prod(map(len, variants))) > MAX_PRONUNCIATIONS:
                self.pronouncer.capped.update(word for word in phrase if ways.get(word, ())[1:])
            every = product(*variants) if count == 1 else _most_usual_first(variants)
            utterances.append(list(islice(every, MAX_PRONUNCIATIONS)) if variants else [])
        return utterances


def _most_usual_first(variants: Sequence[Sequence[Phones]]) -> Iterator[Utterance]:
    """First those in which the fewest words depart from their first pronunciation."""
    varying = [index for index, ways in enumerate(variants) if len(ways) > 1]
    for size in range(len(varying) + 1):
        for chosen in combinations(varying, size):
            yield from product(
                *(ways[1:] if i in chosen else ways[:1] for i, ways in enumerate(variants))
            )


def _placed(words: Words, utterance: Sequence[Phones]) -> tuple[list[str], list[int]]:
    """The phones as they are shown, and the number of each one's word."""
    spoken = iter(utterance)
    placed = [
        (phone.removeprefix(OWN).removeprefix(STRESS), number)
        for number, word in enumerate(words)
        for phone in ((word,) if is_opaque(word) else next(spoken))
    ]
    return [phone for phone, _ in placed], [number for _, number in placed]
