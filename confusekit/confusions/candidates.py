"""Stage 1: candidates, closest first. Each is a set of pairs that differ in the same words."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from math import inf, isinf
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from confusekit.automata.pair_search import Against, Example, PairSearch, PathGroup, Roots
from confusekit.compiled_grammar import Compilation, Progress
from confusekit.kernels import in_threads

# A measure that is no shortest path scores every pair of up to this many sentences.
MOST_LISTED = 2000
_MOST_LISTED_PAIRS = 1_000_000
# Once something is found, pairs of low risk only fill a list up, and share this part of a budget.
_LOW_RISK_SHARE = 0.01
_FIRST_BOUND = 0.8
_LEAST_STEP = 0.3
# Past this many edges, equal sounds are sought by themselves first, as they may be enough.
_LARGE_NETWORK = 20_000


class ListedPair(NamedTuple):
    """A candidate with one example."""

    distance: float
    example: Example
    against: Against = "command"
    intents: tuple[str, ...] = ()

    def examples(self) -> Iterator[Example]:
        yield self.example


Candidate: TypeAlias = PathGroup | ListedPair
# Candidates at one distance.
Level: TypeAlias = tuple[float, Iterable[Candidate]]


@dataclass
class Coverage:
    """What the stages of one search note about its completeness."""

    complete_to: float = inf
    budget_exhausted: bool = False
    has_found: bool = False
    # The names of the `SearchLimits` that were reached.
    caps: set[str] = field(default_factory=set)

    def stop(self, complete_to: float, budget_exhausted: bool = False) -> None:
        self.complete_to = min(self.complete_to, complete_to)
        self.budget_exhausted |= budget_exhausted


def by_level(candidates: Iterable[Candidate]) -> Iterator[Level]:
    return groupby(candidates, attrgetter("distance"))


def composed(
    compiled: Compilation,
    search: PairSearch,
    all_roots: Iterable[Roots],
    work: int,
    coverage: Coverage,
    progress: Progress,
) -> Iterator[Level]:
    """Deepens the bound for as long as levels are asked for. Finite limits are tried at once."""
    scorer, open_roots = compiled.scorer.additive, list(all_roots)
    limit, medium = max((r.limit for r in open_roots), default=0), scorer.measure.thresholds.medium
    is_large = len(search.network.edges) > _LARGE_NETWORK
    bound = (0 if is_large else _FIRST_BOUND) if isinf(limit) else limit
    done, too_far, spare = -1.0, inf, work * _LOW_RISK_SHARE
    while open_roots:
        progress(f"searching to distance {bound:.1f}", 0.3 + 0.4 * bound / (bound + 1))
        is_filling = coverage.has_found and done >= medium and isinf(limit)
        allowed = int(spare) if is_filling else work
        compose = partial(search.within, bound=bound, work=allowed)
        found = list(
            filter(None, in_threads(compose, open_roots, scorer.workers if is_large else 1))
        )
        if len(found) < len(open_roots):
            too_far = bound
        else:
            streams = (some.groups(done) for some in found)
            yield from by_level(heapq.merge(*streams, key=attrgetter("distance")))
            pairs = zip(open_roots, found, strict=True)
            open_roots = [
                roots for roots, some in pairs if not some.is_last and bound < roots.limit
            ]
            spent = max(some.work for some in found)
            spare -= spent * is_filling
            growth = 1.4 if spent < work / 20 else 1.2
            done, bound = bound, bound * growth + 0.05 if bound else _FIRST_BOUND
            bound = medium if done < medium < bound else bound
            # The next round would take twice as long, only to fail.
            if isinf(limit) and 2 * spent > allowed and coverage.has_found:
                too_far = done
        if bound >= too_far and open_roots:
            # A ranking has enough to show without a closer approach to the budget.
            is_enough = isinf(limit) and coverage.has_found
            if is_enough or too_far == 0 or (done >= 0 and too_far - done < _LEAST_STEP):
                coverage.stop(done, budget_exhausted=not (coverage.has_found and done >= medium))
                return
            bound = (max(done, 0) + too_far) / 2 if too_far >= _LEAST_STEP else 0


def is_listable(compiled: Compilation) -> bool:
    return compiled.grammar.is_phrase_list or compiled.acceptor.sentence_count() <= MOST_LISTED


def listed(compiled: Compilation, limit: float, coverage: Coverage) -> Iterator[Candidate]:
    """Every pair of single commands, under any measure. Homophones count as at distance 0."""
    scorer, sentences = compiled.scorer, compiled.sentences
    if len(sentences) < compiled.acceptor.sentence_count():
        yield from (ListedPair(0, Example(words, words, 0, words)) for words in sentences)
    for count, (first, second, distance) in enumerate(scorer.pairs_by_distance(sentences, limit)):
        if count > _MOST_LISTED_PAIRS:
            coverage.stop(distance - 1e-6, budget_exhausted=True)
            return
        a, b = sentences[first], sentences[second]
        if not scorer.measure.symmetric and scorer.are_homophones(a, b):
            distance = 0
        yield ListedPair(distance, Example(a, b, distance, a))
