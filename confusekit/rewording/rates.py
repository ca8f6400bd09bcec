"""How often each two wordings would be confused: the costs that the optimiser adds up."""

from collections.abc import Iterator
from itertools import combinations
from math import log

import numpy as np

from confusekit.distances.scorer import Scorer
from confusekit.distances.sounds import lengths_of, offsets
from confusekit.evaluation.metrics import THRESHOLD_RATES
from confusekit.grammar.competition import Competition, Parse
from confusekit.grammar.model import Command
from confusekit.grammar.tree import NOTHING
from confusekit.lexicon.words import Words
from confusekit.measures.costs import Thresholds
from confusekit.rewording.candidates import Candidate
from confusekit.rewording.choosing import Costs

# Between equal sounds a recogniser can only guess.
_GUESSING = 0.5
_STEEPEST = 20
_BLOCK_CELLS = 16_000_000


def confusion_rates(distances: Costs, thresholds: Thresholds) -> Costs:
    """How often one of a pair is taken for the other.

    The rate falls as a power of `distance + high`, through the rates at which the measure's high
    and medium thresholds were measured.
    """
    # A calibration may put the high threshold at 0, or both at one distance.
    high = max(thresholds.high, thresholds.medium / 100, 1e-6)
    fall = log(THRESHOLD_RATES.high / THRESHOLD_RATES.medium)
    stretch = log(max(thresholds.medium / high, 1) / 2 + 0.5)
    rates = distances + np.float32(high)
    rates /= 2 * high
    rates **= -fall / max(stretch, fall / _STEEPEST)
    rates *= THRESHOLD_RATES.high
    rates[distances == 0] = _GUESSING
    np.minimum(rates, _GUESSING, out=rates)
    return rates


def rival_rates(scorer: Scorer, candidates: list[Candidate], text_is_meaning: bool) -> Costs:
    """Between the closest sentences of each two candidates; 0 where they are no rivals."""
    rates = np.empty((len(candidates), len(candidates)), np.float32)
    for rows, columns in _blocks(candidates):
        block = _closest(scorer, candidates[rows], candidates[columns])
        if not scorer.measure.symmetric:
            # Such a measure puts even homophones apart.
            block[_closest(scorer.additive, candidates[rows], candidates[columns]) == 0] = 0
        block = confusion_rates(block, scorer.measure.thresholds)
        rates[rows, columns], rates[columns, rows] = block, block.T
    needs = [candidate.need for candidate in candidates]
    competition = Competition(need.context for need in needs)
    contexts = {context: number for number, context in enumerate(competition.contexts)}
    meanings = {meaning: n for n, meaning in enumerate(dict.fromkeys(n.meaning for n in needs))}
    where, what, lists = np.array(
        [(contexts[n.context], meanings[n.meaning], n.list_number) for n in needs]
    ).T
    for row in range(len(candidates)):
        apart = ~competition.table[where[row], where]
        rates[row, apart | (what == what[row]) | (lists != lists[row])] = 0

    def parse(candidate: Candidate) -> Parse:
        meaning, context = candidate.need[:2]
        command = Command(
            meaning.intent,
            NOTHING,
            candidate.position,
            context=context,
            override_key=candidate.override_key,
        )
        return Parse(meaning, competition.outcome_of(command))

    for a, b in _sharing_a_sentence(candidates):
        parses = parse(candidates[a]), parse(candidates[b])
        if text_is_meaning or not any(competition.rivals_within(parses, 2)):
            rates[a, b] = rates[b, a] = 0
    return rates


def _sharing_a_sentence(candidates: list[Candidate]) -> Iterator[tuple[int, int]]:
    users: dict[Words, list[int]] = {}
    for number, candidate in enumerate(candidates):
        for words in candidate.sentences:
            users.setdefault(words, []).append(number)
    return (pair for numbers in users.values() for pair in combinations(numbers, 2))


def _blocks(candidates: list[Candidate]) -> Iterator[tuple[slice, slice]]:
    """Strips that cover the upper triangle."""
    total = sum(len(candidate.sentences) for candidate in candidates)
    step = max(1, _BLOCK_CELLS * len(candidates) // total**2)
    for start in range(0, len(candidates), step):
        yield slice(start, start + step), slice(start, None)


def _closest(scorer: Scorer, rows: list[Candidate], columns: list[Candidate]) -> Costs:
    said, heard = ([words for c in side for words in c.sentences] for side in (rows, columns))
    block: Costs = scorer.matrix(said, None if said == heard else heard, dtype=np.float32)
    for axis, side in enumerate((rows, columns)):
        if block.shape[axis] > len(side):
            starts = offsets(lengths_of([candidate.sentences for candidate in side]))
            block = np.minimum.reduceat(block, starts, axis)
    return block
