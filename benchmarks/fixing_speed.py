"""Time `optimize` and `suggest`, and set the optimiser's choices beside simpler searches."""

import gzip
import random
from collections.abc import Callable, Sequence

import numpy as np
from timing import ROOT, Row, print_rows, seconds

from confusekit.distances.options import make_scorer
from confusekit.rewording.choosing import Costs, Group, choose
from confusekit.rewording.optimizing import most_distinct, optimize
from confusekit.rewording.rates import confusion_rates
from confusekit.rewording.sound_alikes import COMMON_WORDS, sound_alikes
from confusekit.rewording.suggesting import suggest

BANK = ROOT / "grammars" / "bank.yaml"
RESTARTS = 20


def rows() -> list[Row]:
    words = gzip.decompress(COMMON_WORDS.read_bytes()).decode().split()[:2000]
    random.Random(0).shuffle(words)
    commands = {f"command {n}": words[10 * n : 10 * n + 10] for n in range(200)}
    tens = [Group(start, start + 10, 1) for start in range(0, 2000, 10)]
    scorer = make_scorer()
    rates = confusion_rates(scorer.matrix(words, dtype=np.float32), scorer.measure.thresholds)
    np.fill_diagonal(rates, 0)
    return [
        _timed("`optimize`, 200 commands with 10 candidates each", lambda: optimize(commands)),
        _quality("the same: sum of rates", rates, tens),
        _timed("`most_distinct`, 26 of 2,000 words", lambda: most_distinct(words, 26)),
        _quality("the same: sum of rates", rates, [Group(0, 2000, 26)]),
        _timed("`suggest`, 10 phrases against bank.yaml", lambda: suggest(BANK, words[:10])),
        _timed("`sound_alikes` of “hey jarvis”", lambda: sound_alikes("hey jarvis")),
    ]


def _timed(work: str, job: Callable[[], object]) -> Row:
    return work, f"{seconds(job):.2f} s", "", ""


def _quality(work: str, rates: Costs, groups: Sequence[Group]) -> Row:
    def total(items: list[int]) -> float:
        return float(rates[np.ix_(items, items)].sum(dtype=np.float64)) / 2

    own = total(choose(rates, groups).items)
    peer = min(total(_descend(rates, groups, seed)) for seed in range(RESTARTS))
    return (
        work,
        f"{own:.4f}",
        f"best of {RESTARTS} hill climbs {peer:.4f}",
        "",
    )


def _descend(rates: Costs, groups: Sequence[Group], seed: int) -> list[int]:
    """From a random choice, replace one item at a time while that helps."""
    generator = random.Random(seed)
    places = [group for group in groups for _ in range(group.quota)]
    items = [n for a, b, quota in groups for n in generator.sample(range(a, b), quota)]
    improved = True
    while improved:
        improved = False
        for place, (start, stop, _) in enumerate(places):
            others = items[:place] + items[place + 1 :]
            added = rates[others, start:stop].sum(axis=0, dtype=np.float64)
            added[[item - start for item in others if start <= item < stop]] = np.inf
            if added.min() < added[items[place] - start] - 1e-12:
                items[place], improved = start + int(added.argmin()), True
    return items


if __name__ == "__main__":
    print_rows(rows())
