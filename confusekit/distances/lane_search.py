"""Each phrase's nearest others.

A query meets a block with costs that are rounded down to fit the lanes, and is passed by as soon
as no lane can enter a shortlist. Where the rounding lost something, the pairs that remain are
measured one by one. Within one list of phrases a pair meets once, and is offered to both.
"""

from typing import NamedTuple

import numpy as np

from confusekit.distances.lane_floors import MOST_SAVED, Floors, empty_floors, floor_of, load_floors
from confusekit.distances.lane_kernels import Cells, Queries, Workspace, extend, extend_warp
from confusekit.distances.lanes import Lanes, Layout, PerThread, aligned_rows, edit_lanes
from confusekit.distances.shortlists import Shortlists, offer
from confusekit.distances.sounds import CostTable, Ints, Strings
from confusekit.distances.string_costs import Phrases, edit_costs, mean_cost, phrases_of
from confusekit.distances.vectors import LANES, first_at_most, greatest, load, plus, store
from confusekit.kernels import in_threads, inlined, kernel
from confusekit.measures.costs import EditMeasure

_MOST_COST = 2**15 - 1
_PAIRS_REMEMBERED = 2**16
# Floors are worked out while they spare more than they cost, and otherwise now and then.
_FLOORS_A_DISTANCE, _MOST_CREDIT, _FLOOR_SAMPLE = 3, 8, 16
# How much of a pair's true cost the lanes give: all, less, or less in one direction only.
_EXACT, _ROUNDED, _DIRECTED = range(3)


class _Rules(NamedTuple):
    by_length: bool
    is_mutual: bool
    accuracy: int
    # A distance of 1, in the true costs and in the lanes.
    scale: int
    lane_scale: float
    least_gap: int


class _Scratch(NamedTuple):
    floors: Floors
    limits: Cells
    costs: Cells
    row: Cells
    # Pairs of phrases that were lately measured, by their remainder.
    measured: Ints


def search_edits(
    said: Strings,
    heard: Strings,
    costs: CostTable,
    measure: EditMeasure,
    lists: Shortlists,
    workers: int | None,
) -> None:
    """Offer the targets to the lists of the queries' owners, by the mean of both directions."""
    layout = Layout(said, heard, costs, is_mixed=not measure.divides_by_length)
    substitution, gap = layout.costs
    factor = min(MOST_SAVED / 2, _MOST_COST / layout.longest) / int(gap.max())
    factor = float(int(factor) or factor)
    scaled = np.minimum(substitution, substitution.T) * factor, gap * factor
    lanes = edit_lanes(layout, CostTable(*(part.astype(np.int64) for part in scaled)))
    rules = _Rules(
        by_length=measure.divides_by_length,
        is_mutual=layout.targets is layout.queries,
        accuracy=_DIRECTED if not measure.symmetric else _EXACT if factor >= 1 else _ROUNDED,
        scale=measure.scale,
        lane_scale=measure.scale * factor,
        least_gap=int(lanes.gap[:-1].min()),
    )
    _search(layout, lanes, rules, layout.costs, None, lists, workers)


def search_warps(layout: Layout, lists: Shortlists, workers: int | None) -> None:
    """The same where sounds are states, and the layout's substitutions are their local costs."""
    local = np.minimum(layout.costs.substitution, layout.costs.substitution.T).astype(np.float64)
    # The dearest states are capped, so that they do not take the precision from the others.
    cap = float(np.quantile(local[np.isfinite(local)], 0.9)) or 1.0
    factor = _MOST_COST / layout.longest / cap
    cells = (np.minimum(local, cap) * factor).astype(np.int16)
    lanes = Lanes(layout, cells, layout.costs.gap, np.int16)
    # Sums in single precision may fall a little short.
    rules = _Rules(False, layout.targets is layout.queries, _DIRECTED, 1, factor * 1.001, 0)
    _search(layout, lanes, rules, None, layout.costs.substitution, lists, workers)


def _search(
    layout: Layout,
    lanes: Lanes,
    rules: _Rules,
    edits: CostTable | None,
    local: Cells | None,
    lists: Shortlists,
    workers: int | None,
) -> None:
    queries, blocks = lanes.queries(layout.queries), layout.blocks
    phrases = phrases_of(layout.said), phrases_of(layout.heard)
    # Low tolls give the better floor where the block is the longer, as it is within one list.
    toll = lanes.gap // (4 if rules.is_mutual else 2)
    lengths, starts, counts = np.unique(queries.lengths, return_index=True, return_counts=True)
    groups, reach = np.column_stack([starts, starts + counts]), lists.limits.max()
    scratches = PerThread(
        lambda: _Scratch(
            empty_floors(len(toll), blocks.lengths[-1]),
            aligned_rows(np.int16, 1),
            aligned_rows(np.int16, 1),
            np.empty((blocks.lengths[-1], 2), layout.costs.substitution.dtype),
            np.full(_PAIRS_REMEMBERED, -1),
        )
    )

    def search(block: int) -> None:
        first, length, members = blocks.firsts[block], blocks.lengths[block], layout.members(block)
        # Likely queries come first, so that the limits are tight when the others are met.
        apart = abs(lengths - lengths.clip(members.lengths[0], length))
        divisors = np.maximum(lengths, length) if rules.by_length else 1
        near = np.flatnonzero(apart * rules.least_gap - 1 <= reach * rules.lane_scale * divisors)
        visits = groups[near[np.argsort(apart[near], kind="stable")]]
        if rules.is_mutual:
            own = groups.clip(first, first + blocks.sizes[block])
            visits = np.vstack([own, np.minimum(visits, first)])
        if len(visits := visits[visits[:, 0] < visits[:, 1]]):
            space, scratch = lanes.load(block), scratches.get()
            if edits is not None:
                load_floors(blocks.sounds_of(block), lanes.gap, toll, space.profile, scratch.floors)
            loaded = members, first, space, scratch
            _search_block(queries, visits, *loaded, rules, *phrases, edits, local, lists)

    in_threads(search, range(len(blocks.starts)), workers)


@inlined
def _in_lanes(limit: float, scale: float) -> int:
    return int(min((limit + 1e-9) * scale, _MOST_COST))


@kernel
def _search_block(
    queries: Queries,
    visits: Ints,
    members: Strings,
    first: int,
    space: Workspace,
    scratch: _Scratch,
    rules: _Rules,
    said: Phrases,
    heard: Phrases,
    edits: CostTable | None,
    local: Cells | None,
    lists: Shortlists,
) -> None:
    """A visit is a range of equally long queries. The lanes hold sorted targets from `first` on."""
    sounds, starts, lengths, owners, shared, gaps = queries
    profile, rows, totals = space
    (gains, _, prepaid), lane_limits, costs, row, measured = scratch
    distances, others, limits, locks = lists
    length, size, rivals = members.lengths[-1], len(members.lengths), members.owners
    for visit in range(len(visits)):
        count, known, credit = lengths[visits[visit, 0]], 0, _MOST_CREDIT
        divisor = max(count, length) if rules.by_length else 1
        scale, farthest = rules.lane_scale * divisor, 0
        least = max(count - length, members.lengths[0] - count) * rules.least_gap
        for lane in range(LANES):
            has_list = rules.is_mutual and lane < size
            lane_limits[0, lane] = _in_lanes(limits[rivals[lane]], scale) if has_list else -1
            farthest = max(farthest, lane_limits[0, lane])
        for q in range(visits[visit, 0], visits[visit, 1]):
            known, start, owner, kept = min(known, shared[q]), starts[q], owners[q], shared[q + 1]
            limit = _in_lanes(limits[owner], scale)
            if least > max(limit, farthest):
                continue
            if local is not None:
                slot, known = extend_warp(
                    profile,
                    rows,
                    totals,
                    length,
                    sounds,
                    start,
                    known,
                    count,
                    kept,
                    lane_limits,
                    limit,
                )
                if known < count:
                    continue
            if edits is not None:
                if credit > 0 or q % _FLOOR_SAMPLE == 0:
                    floor = plus(floor_of(gains, prepaid, sounds, start, count), gaps[q])
                    if first_at_most(floor, greatest(load(lane_limits, 0), limit), 0) == LANES:
                        credit = min(credit + _FLOORS_A_DISTANCE, _MOST_CREDIT)
                        continue
                    credit = max(credit - 1, 0)
                slot = extend(profile, rows, totals, length, sounds, start, known, count, kept)
                known = count
            store(costs, 0, plus(load(totals, slot), gaps[q]))
            lane = max(q - first, -1) if rules.is_mutual else -1
            while lane + 1 < size:
                lane = first_at_most(
                    load(costs, 0), greatest(load(lane_limits, 0), limit), lane + 1
                )
                if lane >= size or (rules.is_mutual and rivals[lane] == owner):
                    continue
                rival, cost = rivals[lane], costs[0, lane] / scale
                if rules.accuracy == _DIRECTED:
                    pair = owner * len(heard.firsts) + rival
                    if measured[pair % _PAIRS_REMEMBERED] == pair:
                        continue
                    measured[pair % _PAIRS_REMEMBERED] = pair
                    cost = mean_cost(said, owner, heard, rival, edits, local, rules.by_length, row)
                    cost /= rules.scale
                elif edits is not None and rules.accuracy == _ROUNDED:
                    a, b = (start, count), (members.starts[lane], members.lengths[lane])
                    true_cost, _ = edit_costs(sounds, a, members.sounds, b, edits, row)
                    cost = true_cost / (divisor * rules.scale)
                offer(distances, others, limits, locks, owner, rival, cost)
                limit = _in_lanes(limits[owner], scale)
                if rules.is_mutual:
                    offer(distances, others, limits, locks, rival, owner, cost)
                    lane_limits[0, lane] = _in_lanes(limits[rival], scale)
