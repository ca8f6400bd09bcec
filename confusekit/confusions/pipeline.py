"""The stages in a row: candidates, verified and scored, until there are enough."""

from collections.abc import Callable, Iterator
from itertools import chain, compress
from math import inf, isinf
from operator import attrgetter
from typing import NamedTuple

from confusekit.automata.pair_search import PairSearch, Roots
from confusekit.compiled_grammar import Compilation, Progress
from confusekit.confusions.candidates import (
    Candidate,
    Coverage,
    Level,
    by_level,
    composed,
    is_listable,
    listed,
)
from confusekit.confusions.group import Grouping
from confusekit.confusions.model import Confusion
from confusekit.confusions.score import score
from confusekit.confusions.verify import verify
from confusekit.lexicon.entries import MAX_VARIANTS
from confusekit.limits import Bounds

# For a measure that the search cannot use, the default proposes this many times the causes.
_PROPOSED_FACTOR, _LEAST_PROPOSED = 3, 100
# Pairs of low risk only fill a list up, and may all fold into a few families.
_LOW_RISK_CANDIDATES = 2000
# A ranking has its forecast to fall back on, and so gets this share of the lint's work.
_RANKING_WORK = 0.15


class Searched(NamedTuple):
    confusions: list[Confusion]
    exact: bool
    bounds: Bounds


def closest(
    compiled: Compilation, top: int, keep: Callable[[Confusion], bool], progress: Progress
) -> Searched:
    """All confusions up to the distance at which `top` causes are kept."""
    coverage, grouping = Coverage(), Grouping(compiled)
    is_exact = compiled.scorer.measure.additive or is_listable(compiled)
    scorer = compiled.scorer if is_exact else compiled.scorer.additive
    wanted = top if is_exact else max(_PROPOSED_FACTOR * top, _LEAST_PROPOSED)
    work = int(compiled.limits.work * _RANKING_WORK)
    found: list[Confusion] = []
    spare = _LOW_RISK_CANDIDATES + 2 * top
    for distance, level in _levels(
        compiled, compiled.search, compiled.search.roots, work, coverage, progress
    ):
        verified = list(verify(compiled, level, coverage))
        kept = list(filter(keep, verified))
        found += kept
        grouping.add(kept)
        spare -= len(verified) * (distance > scorer.measure.thresholds.medium)
        if grouping.count >= wanted or spare < 0:
            coverage.stop(distance)
            break
    return _searched(compiled, found, is_exact, coverage)


def within(
    compiled: Compilation,
    search: PairSearch,
    progress: Progress,
    wanted: Callable[[Candidate], bool] = lambda candidate: True,
) -> Searched:
    """All confusions up to the limit of each pair of roots. Equal sounds count at any distance."""
    limits = {r.against: r.limit for r in sorted(search.roots, key=attrgetter("limit"))}
    coverage, roots = Coverage(complete_to=limits.get("command", inf)), search.roots
    is_exact = compiled.scorer.measure.additive or is_listable(compiled)
    medium = compiled.scorer.additive.measure.thresholds.medium
    if not compiled.scorer.measure.additive:
        # A measure that divides by length may find far more pairs close than the default does.
        own = {"command": limits.get("command", 0) if is_exact else inf}
        roots = [some._replace(limit=own.get(some.against, medium)) for some in roots]
    found: list[Confusion] = []
    grouping, work = Grouping(compiled), compiled.limits.work
    for distance, level in _levels(compiled, search, roots, work, coverage, progress):
        found += (verified := list(verify(compiled, filter(wanted, level), coverage)))
        if not is_exact:
            grouping.add(verified)
            if distance > medium and grouping.count >= _LEAST_PROPOSED:
                break
    result = _searched(compiled, found, is_exact, coverage)
    limit = max(limits.values(), default=0)
    is_near = (
        c.distance <= limit or c.kind not in ("sounds-alike", "chain") for c in result.confusions
    )
    return result._replace(confusions=list(compress(result.confusions, is_near)))


def _levels(
    compiled: Compilation,
    search: PairSearch,
    roots: list[Roots],
    work: int,
    coverage: Coverage,
    progress: Progress,
) -> Iterator[Level]:
    if compiled.scorer.measure.additive or not is_listable(compiled):
        return composed(compiled, search, roots, work, coverage, progress)
    # Only single commands can be listed. The others have distances of another scale, and go first.
    others = [some for some in roots if some.against != "command"]
    levels = composed(compiled, search, others, work, coverage, progress)
    first = [candidate for _, level in levels for candidate in level]
    limit = max((some.limit for some in roots if some.against == "command"), default=-1)
    return chain([(-1.0, first)], by_level(listed(compiled, limit, coverage)) if limit >= 0 else ())


def _searched(
    compiled: Compilation, found: list[Confusion], is_exact: bool, coverage: Coverage
) -> Searched:
    unfolder, reached = compiled.acceptor.unfolder, coverage.complete_to
    is_capped = not compiled.scorer.pronouncer.capped.isdisjoint(compiled.vocabulary)
    bounds = Bounds(
        max(reached, 0) if is_exact and not isinf(reached) else None,
        unfolder.repeats if unfolder.cut_repeats else None,
        unfolder.recursion if unfolder.cut_recursion else None,
        coverage.budget_exhausted,
        pronunciations=MAX_VARIANTS if is_capped else None,
        **{cap: getattr(compiled.limits, cap) for cap in coverage.caps},
    )
    is_exact &= not (bounds.cut_short or (reached < 0 and coverage.budget_exhausted))
    return Searched(list(score(compiled, found)), is_exact, bounds)
