"""Time state DTW against dtaidistance, and 1,000 words under the full en-us triphone model."""

import random
from collections.abc import Callable
from pathlib import Path

import numpy as np
from dtaidistance import dtw, dtw_ndim
from pocketsphinx import get_model_path
from timing import Row, print_rows, python, seconds, speedup

from confusekit.distances.options import make_scorer
from confusekit.distances.warp import frame_matrix, warp_matrix

EN_US = Path(get_model_path()) / "en-us"
FULL_MODEL_JOB = """
import sys, confusekit
confusekit.distance_matrix(sys.argv[2:], measure="hmm", model=sys.argv[1])
"""


def rows(count: int = 1000) -> list[Row]:
    lines = (EN_US / "cmudict-en-us.dict").read_text().splitlines()
    words = random.Random(0).sample(
        [w for line in lines if (w := line.split()[0]).isalpha()], count
    )
    return [_full_model(words), _states(words), _frames(count // 4)]


def _compare(work: str, own: Callable[[], object], peer: Callable[[], object]) -> Row:
    mine, theirs = seconds(own), seconds(peer)
    return work, f"{mine:.2f} s", f"dtaidistance {theirs:.2f} s", speedup(mine, theirs)


def _states(words: list[str]) -> Row:
    """dtaidistance has no table of costs: it gets numbers, and warps each pair only one way."""
    scorer = make_scorer(measure="hmm")
    entries = scorer.pronouncer.entries(words)
    sequences, local = scorer.measure.costs([entry.pronunciations[:1] for entry in entries])
    series = [sequence.astype(float) for sequence in sequences]
    return _compare(
        f"state DTW, all pairs of {len(words):,} words, one thread",
        lambda: warp_matrix(sequences, sequences, local, workers=1),
        lambda: dtw.distance_matrix_fast(series, parallel=False, compact=True),
    )


def _frames(count: int) -> Row:
    """dtaidistance warps each pair once and without constraints; confusekit, both ways and with."""
    generator = np.random.default_rng(0)
    series = [generator.normal(size=(length, 17)) for length in generator.integers(40, 80, count)]
    takes = [each.astype(np.float32) for each in series]
    return _compare(
        f"frame DTW, all pairs of {count} takes of 40 to 80 frames, one thread",
        lambda: frame_matrix(takes, takes, workers=1),
        lambda: dtw_ndim.distance_matrix_fast(series, parallel=False, compact=True),
    )


def _full_model(words: list[str]) -> Row:
    own = python("-c", FULL_MODEL_JOB, EN_US / "en-us", *words, repeats=2)
    work = f"`hmm` matrix of {len(words):,} words, en-us triphones, new process"
    return work, str(own), "", ""


if __name__ == "__main__":
    print_rows(rows())
