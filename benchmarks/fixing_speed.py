"""Time `suggest`, `fix` and `optimize`, and set the optimiser's choices beside simpler searches.

`fix` is also timed on Talon if CONFUSEKIT_TALON names a checkout of talonhub/community.
"""

import gzip
import os
import random
import statistics
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extractOne
from timing import ROOT, Row, confusekit, print_rows, seconds, speedup

from confusekit import CompiledGrammar, sample_sentences
from confusekit.distances.options import make_scorer
from confusekit.rewording.choosing import Costs, Group, choose
from confusekit.rewording.optimizing import most_distinct, optimize
from confusekit.rewording.rates import confusion_rates
from confusekit.rewording.sound_alikes import COMMON_WORDS, sound_alikes
from confusekit.rewording.suggesting import suggest

BANK = ROOT / "grammars" / "bank.yaml"
HOME_SLOTS = ROOT / "grammars" / "home-slots.yaml"
RESTARTS = 20
# What one might add to a home: near its sentences and far from them, short and long.
PHRASES = (
    *("movie time", "good night", "feed the cat", "i am leaving", "start the dishwasher"),
    *("turn on the reading light", "make the kitchen a bit warmer", "water the garden"),
    *("who is at the front door", "dim the bedroom lights a little", "lock everything"),
)


def rows() -> list[Row]:
    words = gzip.decompress(COMMON_WORDS.read_bytes()).decode().split()[:2000]
    random.Random(0).shuffle(words)
    commands = {f"command {n}": words[10 * n : 10 * n + 10] for n in range(200)}
    tens = [Group(start, start + 10, 1) for start in range(0, 2000, 10)]
    scorer = make_scorer()
    rates = confusion_rates(scorer.matrix(words, dtype=np.float32), scorer.measure.thresholds)
    np.fill_diagonal(rates, 0)
    return [
        repeated_suggest(),
        *fix_beside_analyze(),
        _timed("`optimize`, 200 commands with 10 candidates each", lambda: optimize(commands)),
        _quality("the same: sum of rates", rates, tens),
        _timed("`most_distinct`, 26 of 2,000 words", lambda: most_distinct(words, 26)),
        _quality("the same: sum of rates", rates, [Group(0, 2000, 26)]),
        _timed("`suggest`, 10 phrases against bank.yaml", lambda: suggest(BANK, words[:10])),
        _timed("`sound_alikes` of “hey jarvis”", lambda: sound_alikes("hey jarvis")),
    ]


def repeated_suggest() -> Row:
    """RapidFuzz goes through a million sentences: a sample of 10,000, a hundred times."""
    home = CompiledGrammar("home-assistant:en", slots=HOME_SLOTS, workers=1)
    sentences = [text for text, _ in sample_sentences(home.grammar, 10_000)] * 100
    home.suggest(["warm up"])
    # Each phrase is new when it is timed, so that nothing is remembered.
    own = statistics.median(seconds(partial(home.suggest, [p]), 1) for p in PHRASES)
    find = partial(extractOne, choices=sentences, scorer=Levenshtein.distance)
    peer = statistics.median(seconds(partial(find, p), 1) for p in PHRASES)
    work = "`CompiledGrammar.suggest`, one phrase against Home Assistant English (median)"
    return (
        work,
        f"{own * 1000:.0f} ms",
        f"RapidFuzz on a million {peer * 1000:.0f} ms",
        speedup(own, peer),
    )


def fix_beside_analyze() -> Iterator[Row]:
    jobs = {"Home Assistant English": ("home-assistant:en", "--slots", HOME_SLOTS)}
    if talon := os.environ.get("CONFUSEKIT_TALON"):
        jobs["talonhub/community"] = (talon,)
    for name, arguments in jobs.items():
        own, peer = (confusekit(command, *arguments, repeats=1) for command in ("fix", "analyze"))
        ratio = f"{own.seconds / peer.seconds:.1f} times as long"
        yield f"`fix`, {name}", str(own), f"`analyze` {peer.seconds:.2f} s", ratio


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
