"""Time `nearest`, `distance_matrix` and `distance` beside the edit-distance libraries."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import panphon.distance
import weighted_levenshtein
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from timing import Row, dictionary_words, print_rows, python, seconds, speedup, verdict

import confusekit
from confusekit.kernels import thread_count
from confusekit.lexicon import dictionary

ALL_WORDS_JOB = """
import confusekit
from confusekit.lexicon import dictionary
confusekit.nearest(dictionary.words())
"""


def rows() -> Iterator[Row]:
    whole = python("-c", ALL_WORDS_JOB, repeats=2)
    work = f"`nearest`, all {len(dictionary_words()):,} words of CMUdict, new process"
    yield work, str(whole), "", verdict(whole.megabytes < 500, "500 MB")
    for workers in sorted({1, thread_count(None)}):
        yield _against_rapidfuzz("nearest", dictionary_words(40_000), workers, 4)
        yield _against_rapidfuzz("distance_matrix", dictionary_words(10_000), workers, 2)
    words = dictionary_words(30_000, seed=1)
    phrases = [" ".join(words[start::10_000]) for start in range(10_000)]
    yield _against_rapidfuzz("nearest", phrases, 1)
    yield _against_rapidfuzz("distance_matrix", phrases, 1)
    yield _against_rapidfuzz("nearest", words[:10_000], 1, k=10)
    for measure in ("plain", "articulatory", "perceptual"):
        yield _against_rapidfuzz("nearest", words[:10_000], 1, measure=measure)
    yield from _single_pairs(words[:2000])


def _phones(phrases: list[str]) -> list[list[str]]:
    """Each phrase's first pronunciation, without stress."""
    return [
        [phone.lstrip("ˈ") for word in phrase.split() for phone in dictionary.look_up(word)[0]]
        for phrase in phrases
    ]


def _letters(phrases: list[str]) -> list[str]:
    """One ASCII letter a phone, which is the form that the peers are quickest on."""
    letters: dict[str, str] = {}
    return [
        "".join(letters.setdefault(phone, chr(48 + len(letters))) for phone in phones)
        for phones in _phones(phrases)
    ]


def _against_rapidfuzz(
    call: str, phrases: list[str], workers: int, target: float | None = None, **options: object
) -> Row:
    """Ours includes the look-up and every variant; the peer gets its strings ready made."""
    strings = _letters(phrases)
    own = seconds(lambda: getattr(confusekit, call)(phrases, workers=workers, **options))
    # Where we return a matrix, the peer's cells have the size of ours; else its quickest size.
    cell = np.int32 if call == "distance_matrix" else np.uint8
    job = partial(cdist, scorer=Levenshtein.distance, dtype=cell, workers=workers)
    peer = seconds(lambda: job(strings, strings))
    kind = "three-word phrases" if " " in phrases[0] else "words"
    settings = "".join(f", {key}={value}" for key, value in options.items())
    work = f"`{call}`, {len(phrases):,} {kind}{settings}, workers={workers}"
    return work, f"{own:.2f} s", f"RapidFuzz {peer:.2f} s", speedup(own, peer, target)


def _single_pairs(words: list[str]) -> Iterator[Row]:
    def each(distance: object, forms: list[str], others: int = 20) -> float:
        pairs = [(a, b) for a in forms for b in forms[:others]]
        return 1e6 * seconds(lambda: [distance(a, b) for a, b in pairs]) / len(pairs)

    own = each(confusekit.distance, words)
    costs = np.random.default_rng(0).random((128, 128))
    peers = {
        "weighted-levenshtein": each(
            partial(weighted_levenshtein.lev, substitute_costs=costs), _letters(words)
        ),
        "panphon": each(
            panphon.distance.Distance().weighted_feature_edit_distance,
            ["".join(phones) for phones in _phones(words[:50])],
        ),
    }
    all_pairs = 1e6 * seconds(lambda: confusekit.distance_matrix(words, workers=1))
    for work, time in ("`distance` in a loop", own), ("`distance_matrix`", all_pairs / 2000**2):
        for name, peer in peers.items():
            yield f"{work}, a pair", f"{time:.2g} µs", f"{name} {peer:,.1f} µs", speedup(time, peer)


if __name__ == "__main__":
    print_rows(rows())
