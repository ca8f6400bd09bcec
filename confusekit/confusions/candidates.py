"""Stage 1: candidates, closest first. Each is a set of pairs that differ in the same words."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from math import inf, isinf
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from confusekit.automata.pair_search import Against, Example, Found, PairSearch, PathGroup, Roots
from confusekit.compiled_grammar import Compilation, Progress
from confusekit.kernels import in_threads, started

# A measure that is no shortest path scores every pair of up to this many sentences.
MOST_LISTED = 2000
_MOST_LISTED_PAIRS = 1_000_000
# Once something is found, pairs of low risk only fill a list up, and share this part of a budget.
_LOW_RISK_SHARE = 0.01
_FIRST_BOUND = 0.8
_LEAST_STEP = 0.3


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
    """The closest first, for as long as levels are asked for; with finite limits, root by root."""
    all_roots = sorted(all_roots, key=lambda roots: -roots.limit)
    if not all_roots or isinf(limit := all_roots[0].limit):
        yield from _deepened(compiled, search, all_roots, work, coverage, progress)
        return
    _report(progress, limit)
    jobs = [partial(search.within, roots, limit, work) for roots in all_roots]
    far, workers = sum(roots.limit == limit for roots in all_roots), compiled.scorer.workers

    def levels(roots: Roots, found: Found | None) -> Iterator[Level]:
        if found:
            return by_level(found.groups(-1))
        return _deepened(compiled, search, [roots], work, coverage, progress, roots.limit)

    # The first takes the longest to search and to verify. Other work goes on beside each.
    with started(jobs[:far], workers) as results:
        for roots, result in zip(all_roots[1:far], results[1:], strict=True):
            yield from levels(roots, result())
        first = results[0]()
    with started(jobs[far:], workers) as results:
        yield from levels(all_roots[0], first)
        for roots, result in zip(all_roots[far:], results, strict=True):
            yield from levels(roots, result())


def _deepened(
    compiled: Compilation,
    search: PairSearch,
    open_roots: list[Roots],
    work: int,
    coverage: Coverage,
    progress: Progress,
    too_far: float = inf,
) -> Iterator[Level]:
    """Raises the bound in steps, or closes in on one that is known to be `too_far`."""
    medium, is_ranking = compiled.scorer.additive.measure.thresholds.medium, isinf(too_far)
    bound = _FIRST_BOUND if is_ranking else too_far
    done, spare = -1.0, work * _LOW_RISK_SHARE
    while open_roots:
        if bound >= too_far:
            # A ranking has enough to show without a closer approach to the budget.
            is_enough = is_ranking and coverage.has_found
            if is_enough or too_far == 0 or (done >= 0 and too_far - done < _LEAST_STEP):
                coverage.stop(done, budget_exhausted=not (coverage.has_found and done >= medium))
                return
            bound = (max(done, 0) + too_far) / 2 if too_far >= _LEAST_STEP else 0
        _report(progress, bound)
        is_filling = coverage.has_found and done >= medium and is_ranking
        allowed = int(spare) if is_filling else work
        compose = partial(search.within, bound=bound, work=allowed)
        found = list(filter(None, in_threads(compose, open_roots, compiled.scorer.workers)))
        if len(found) < len(open_roots):
            too_far = bound
            continue
        streams = (some.groups(done) for some in found)
        yield from by_level(heapq.merge(*streams, key=attrgetter("distance")))
        pairs = zip(open_roots, found, strict=True)
        open_roots = [roots for roots, some in pairs if not some.is_last and bound < roots.limit]
        spent = max(some.work for some in found)
        spare -= spent * is_filling
        growth = 1.4 if spent < work / 20 else 1.2
        done, bound = bound, bound * growth + 0.05 if bound else _FIRST_BOUND
        bound = medium if done < medium < bound else bound
        # The next round would take twice as long, only to fail.
        if is_ranking and 2 * spent > allowed and coverage.has_found:
            too_far = done


def _report(progress: Progress, bound: float) -> None:
    progress(f"searching to distance {bound:.1f}", 0.3 + 0.4 * bound / (bound + 1))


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
