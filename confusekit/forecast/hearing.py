"""What each of some sentences may be heard as, and how often."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusekit.automata import rivals as rv
from confusekit.automata.network import ENDED_WORD, NONE, SOUND, Int32s
from confusekit.compiled_grammar import Compilation
from confusekit.distances.sounds import IMPOSSIBLE, Ints, lengths_of, offsets
from confusekit.forecast.rates import Mishearing, rates_of
from confusekit.kernels import in_threads
from confusekit.lexicon.words import Words, is_opaque

Doubles = NDArray[np.float64]

# Farther rivals are too rare to sum. Pairs of words are many, and so are followed less far.
_BOUNDS = 4.5, 3.2
_NEAR, _MANY_WORDS = (3.2, 1.6), 8000
_SENTENCES_A_JOB = 100
# Where there would be more rivals than this, the farthest are left out.
_MOST_RIVALS, _PILOT_SENTENCES = 1_000_000, 40


class Hearing(NamedTuple):
    """A row for each rival; see `automata.rivals`. Endings are numbers of outcomes."""

    sentences: Sequence[Words]
    rows: Int32s
    # The words that are replaced, by number.
    replaced: Ints
    # Each rival's odds against the right answer, and how surely it is active.
    odds: Doubles
    presence: Doubles
    # For each sentence, the odds of all its rivals. They and it share one unit of probability.
    rivalry: Doubles

    @property
    def rates(self) -> Doubles:
        """P(heard | said), wherever the sentence is said."""
        return self.odds * self.presence / (1 + self.rivalry[self.rows[:, rv.SENTENCE]])

    def rate_where_active(self, row: int, odds: float) -> float:
        """The same where the rival is active too, with its odds known better."""
        others = self.rivalry[self.rows[row, rv.SENTENCE]] - self.odds[row] * self.presence[row]
        return float(odds / (1 + others + odds))

    def pair(self, row: int, words: Sequence[str]) -> tuple[Words, Words]:
        sentence, start, length, *heard = self.rows[row, : rv.SECOND + 1].tolist()
        said, new = self.sentences[sentence], tuple(words[n] for n in heard if n != NONE)
        return said, said[:start] + new + said[start + length :]


def hear(compiled: Compilation, sentences: Sequence[Words]) -> Hearing:
    """The sentences must be the grammar's own."""
    search, competition = compiled.search, compiled.competition
    numbers = {word: number for number, word in enumerate(compiled.acceptor.words)}
    words = np.fromiter(map(numbers.__getitem__, chain.from_iterable(sentences)), np.int64)
    starts = np.append(offsets(lengths_of(sentences)), len(words))
    costs = _word_costs(compiled, np.unique(words))

    def find(first: int, count: int = _SENTENCES_A_JOB) -> Int32s:
        some = rv.Sentences(words, starts[first : first + count + 1])
        arrays = search.network, search.hashes, competition.presence
        rows = rv.find_rivals(*arrays, compiled.acceptor.root, costs, some)
        rows[:, rv.SENTENCE] += first
        return rows

    if len(sentences) * len(numbers) > _MOST_RIVALS * 4:
        tried = range(0, len(sentences), len(sentences) // _PILOT_SENTENCES + 1)
        pilot = np.sort(np.concatenate([find(first, 1)[:, rv.COST] for first in tried]))
        if beyond := pilot[_MOST_RIVALS * len(tried) // len(sentences) :][:1].tolist():
            reach = beyond[0] / rv.COST_SCALE
            costs = costs._replace(bounds=(reach, min(reach, costs.bounds[1])))
    jobs = range(0, len(sentences), _SENTENCES_A_JOB)
    found = in_threads(find, jobs, compiled.scorer.workers)
    rows = np.concatenate([np.empty((0, 8), np.int32), *found])
    rows[:, rv.OWN_ENDING : rv.ENDING + 1] -= len(search.tokens)
    is_own = (rows[:, rv.LENGTH] == 0) & (rows[:, rv.FIRST] == NONE)
    # The kernel knows nothing of overrides.
    is_settled = [
        not _has_rival_meanings(compiled, sentences[n]) for n in rows[is_own, rv.SENTENCE]
    ]
    rows = np.delete(rows, np.flatnonzero(is_own)[is_settled], axis=0)

    places = (starts[rows[:, rv.SENTENCE]] + rows[:, rv.START])[:, None] + np.arange(2)
    replaced = np.where(
        np.arange(2) < rows[:, rv.LENGTH, None], words.take(places, mode="clip"), NONE
    )
    odds = compiled.part(rates_of).curve.odds(mishearings(rows, sentences))
    contexts = np.array([outcome.context for outcome in compiled.acceptor.outcomes])
    presence = competition.presence[
        contexts[rows[:, rv.OWN_ENDING]], contexts[rows[:, rv.ENDING]]
    ].astype(np.float64)
    rivalry = np.bincount(rows[:, rv.SENTENCE], odds * presence, len(sentences)).astype(np.float64)
    return Hearing(sentences, rows, replaced, odds, presence, rivalry)


def mishearings(rows: Int32s, sentences: Sequence[Words]) -> Mishearing:
    start, said = rows[:, rv.START], rows[:, rv.LENGTH]
    heard = (rows[:, rv.FIRST] != NONE).astype(np.int8) + (rows[:, rv.SECOND] != NONE)
    shared = lengths_of(sentences)[rows[:, rv.SENTENCE]] - said
    at_edge = (start == 0) | (start == shared)
    return Mishearing(rows[:, rv.COST] / rv.COST_SCALE, said, heard, shared, at_edge)


def _has_rival_meanings(compiled: Compilation, words: Words) -> bool:
    most = compiled.limits.compared_meanings
    rivals = compiled.competition.rivals_within(compiled.parses(words), most)
    return not compiled.grammar.text_is_meaning and any(rivals)


def _word_costs(compiled: Compilation, said: Ints) -> rv.WordCosts:
    words, scorer = compiled.acceptor.words, compiled.scorer.additive
    opaque = np.fromiter(map(is_opaque, words), np.bool_)
    known, phrases = said[~opaque[said]], [(word,) for word in compiled.vocabulary]
    replacing = np.full((len(known) + 1, len(words)), np.inf, np.float32)
    replacing[:-1, ~opaque] = scorer.matrix([(words[n],) for n in known], phrases, dtype=np.float32)
    rows = np.full(len(words), len(known))
    rows[known] = np.arange(len(known))
    sounds, owners = compiled.search.network.sounds.T[[SOUND, ENDED_WORD]]
    ends = np.flatnonzero(owners != NONE)
    sums = np.add.reduceat(compiled.search.costs.gap[sounds], np.append(0, ends[:-1] + 1))
    gaps = np.minimum.reduceat(sums, np.searchsorted(owners[ends], np.arange(len(words))))
    gaps = np.where(gaps < IMPOSSIBLE, gaps / scorer.edits.measure.scale, 1e6).astype(np.float32)
    return rv.WordCosts(rows, replacing, gaps, _NEAR if len(words) > _MANY_WORDS else _BOUNDS)
