"""Time `nearest`, `distance_matrix` and `distance` beside the edit-distance libraries."""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np
import panphon.distance
import weighted_levenshtein
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from timing import Row, dictionary_words, print_rows, python, seconds, speedup

import confusekit
from confusekit.kernels import thread_count
from confusekit.lexicon import dictionary
from confusekit.phonetics.package_data import package_folder

ALL_WORDS_JOB = """
import confusekit
from confusekit.lexicon import dictionary
confusekit.nearest(dictionary.words())
"""


def rows() -> Iterator[Row]:
    whole = python("-c", ALL_WORDS_JOB, repeats=2)
    yield (
        f"`nearest`, all {len(dictionary_words()):,} words of CMUdict, new process",
        str(whole),
        "",
        "",
    )
    many = dictionary_words(40_000)
    for workers in sorted({1, thread_count(None)}):
        yield _against_rapidfuzz("nearest", many, workers)
        yield _against_rapidfuzz("distance_matrix", dictionary_words(10_000), workers)
    yield from _with_lexicon(many)
    words = dictionary_words(30_000, seed=1)
    yield _against_rapidfuzz("nearest", words[:10_000], 1, k=10)
    for measure in ("plain", "articulatory", "perceptual", "hmm"):
        yield _against_rapidfuzz("nearest", words[:10_000], 1, measure=measure)
    phrases = [" ".join(words[start::10_000]) for start in range(10_000)]
    yield _against_rapidfuzz("nearest", phrases, 1)
    yield _against_rapidfuzz("distance_matrix", phrases, 1)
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


@cache
def _rapidfuzz_seconds(call: str, phrases: tuple[str, ...], workers: int) -> float:
    """Where we return a matrix, the peer's cells have the size of ours; else its quickest size."""
    strings, cell = _letters(list(phrases)), np.int32 if call == "distance_matrix" else np.uint8
    job = partial(cdist, scorer=Levenshtein.distance, dtype=cell, workers=workers)
    return seconds(lambda: job(strings, strings), repeats=3 if len(strings) < 20_000 else 2)


def _against_rapidfuzz(call: str, phrases: list[str], workers: int, **options: object) -> Row:
    """Ours includes the look-up and every variant; the peer gets its strings ready made."""
    own = seconds(lambda: getattr(confusekit, call)(phrases, workers=workers, **options))
    peer = _rapidfuzz_seconds(call, tuple(phrases), workers)
    kind = "three-word phrases" if " " in phrases[0] else "words"
    settings = "".join(f", {key}={value}" for key, value in options.items())
    work = f"`{call}`, {len(phrases):,} {kind}{settings}, workers={workers}"
    return work, f"{own:.2f} s", f"RapidFuzz {peer:.2f} s", speedup(own, peer)


def _with_lexicon(words: list[str]) -> Iterator[Row]:
    """CMUdict's own file, given as a user's lexicon. The first call has to read it."""
    lexicon = package_folder("cmudict") / "data" / "cmudict.dict"
    peer = _rapidfuzz_seconds("nearest", tuple(words), 1)
    for call, repeats in ("first call", 1), ("later calls", 3):
        own = seconds(lambda: confusekit.nearest(words, lexicon=lexicon, workers=1), repeats)
        work = f"`nearest`, {len(words):,} words, a lexicon of 135,000, {call}, workers=1"
        yield work, f"{own:.2f} s", f"RapidFuzz {peer:.2f} s", speedup(own, peer)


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
    for name, peer in peers.items():
        yield (
            "`distance` in a loop, a pair",
            f"{own:.1f} µs",
            f"{name} {peer:.1f} µs",
            speedup(own, peer),
        )
    unseen = dictionary_words(10_000, seed=2)
    first = (
        1e6 * seconds(lambda: list(map(confusekit.distance, unseen, unseen[1:])), 1) / len(unseen)
    )
    yield "`distance`, with a word that it meets for the first time", f"{first:.0f} µs", "", ""


if __name__ == "__main__":
    print_rows(rows())
