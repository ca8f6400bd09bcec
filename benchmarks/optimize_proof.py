"""Count pocketsphinx's errors on vocabularies chosen by `optimize` and in other ways.

The candidates are model-written and the speech is synthetic. Needs `flite` on the PATH.
"""

import argparse
import io
import subprocess
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
from numpy.typing import NDArray
from pocketsphinx import Decoder
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.signal import resample_poly

from confusekit.files.nodes import read_nodes
from confusekit.measures.costs import Thresholds
from confusekit.rewording.choosing import Group, choose
from confusekit.rewording.optimizing import optimize
from confusekit.rewording.rates import confusion_rates

Signal = NDArray[np.float64]

FOLDER = Path(__file__).with_name("vocabularies")
# Each file, and how many of its entries to pick; without a number, one wording for each name.
TASKS = {"editor.yaml": None, "alphabet.yaml": None, "animals.txt": 20}
VOICES = ("slt", "rms", "awb", "kal16")
SAMPLE_RATE = 16_000
# Where a trial run on one random choice erred about one time in five.
SNR_DB = 18
# A take is a noise whose power falls with this power of the frequency, and a speed in percent.
TAKES = tuple(product((0.5, 1.0), (94, 98, 102, 106)))
# They go through the takes in turn, one each.
RANDOM_CHOICES = 16
# One letter apart counts as a high risk, and two as a medium one.
SPELLING_THRESHOLDS = Thresholds(1, 2, 2)
RESAMPLES = 4000


class Task(NamedTuple):
    path: Path
    pick: int | None
    # From each list of candidates, `quota` are chosen.
    lists: list[list[str]]
    quota: int


def read_task(name: str) -> Task:
    path, pick = FOLDER / name, TASKS[name]
    if pick:
        return Task(path, pick, [path.read_text().splitlines()[1:]], pick)
    nodes = read_nodes(path).mapping().values()
    return Task(path, None, [[item.text() for item in node.items()] for node in nodes], 1)


def optimized(task: Task) -> list[str]:
    return list(optimize(task.path, pick=task.pick).choice.values())


def by_levenshtein(task: Task) -> list[str]:
    """The optimiser's own search and curve, on the edit distance between spellings."""
    texts = [text for candidates in task.lists for text in candidates]
    distances = cdist(texts, texts, scorer=Levenshtein.distance).astype(np.float32)
    np.fill_diagonal(distances, np.inf)
    bounds = pairwise(accumulate(map(len, task.lists), initial=0))
    groups = [Group(start, stop, task.quota) for start, stop in bounds]
    return [texts[n] for n in choose(confusion_rates(distances, SPELLING_THRESHOLDS), groups).items]


def longest(task: Task) -> list[str]:
    ranked = (sorted(candidates, key=len, reverse=True) for candidates in task.lists)
    return [text for candidates in ranked for text in candidates[: task.quota]]


def at_random(task: Task, seed: int) -> list[str]:
    generator = np.random.default_rng(seed)
    return [str(text) for each in task.lists for text in generator.permutation(each)[: task.quota]]


@cache
def spoken(text: str, voice: str) -> Signal:
    """With a power of 1 while the voice sounds."""
    command = ["flite", "-voice", voice, "-t", text, "-o", "/dev/stdout"]
    wave = subprocess.run(command, capture_output=True, check=True).stdout
    samples, _ = soundfile.read(io.BytesIO(wave))
    powers = np.convolve(samples**2, np.full(320, 1 / 320), "same")
    return samples / np.sqrt(powers[powers > powers.max() / 1000].mean())


def recording(text: str, voice: str, take: int) -> bytes:
    """The same samples whichever vocabulary holds the text."""
    slope, speed = TAKES[take]
    speech = np.pad(resample_poly(spoken(text, voice), 100, speed), SAMPLE_RATE // 20)
    generator = np.random.default_rng([take, *f"{voice} {text}".encode()])
    hertz = np.fft.rfftfreq(len(speech), 1 / SAMPLE_RATE)
    spectrum = np.fft.rfft(generator.normal(size=len(speech))) / (hertz + 100) ** (slope / 2)
    noise = np.fft.irfft(spectrum, len(speech))
    mixed = speech + noise / noise.std() / 10 ** (SNR_DB / 20)
    return (mixed * 2000).clip(-32768, 32767).astype("<i2").tobytes()


def error_rates(decoder: Decoder, vocabulary: list[str], takes: Sequence[int]) -> Signal:
    """For each entry, the share of its recordings that give another entry or none."""
    rule = " | ".join(vocabulary)
    decoder.add_jsgf_string("choice", f"#JSGF V1.0; grammar choice; public <entry> = {rule};")
    decoder.activate_search("choice")

    def is_wrong(text: str, voice: str, take: int) -> bool:
        decoder.reinit_feat()  # Else the estimate of the noise carries over.
        decoder.start_utt()
        decoder.process_raw(recording(text, voice, take), full_utt=True)
        decoder.end_utt()
        return getattr(decoder.hyp(), "hypstr", None) != text

    trials = list(product(VOICES, takes))
    return np.array([np.mean([is_wrong(text, *trial) for trial in trials]) for text in vocabulary])


def measure(decoder: Decoder, task: Task) -> dict[str, Signal]:
    """For each way of choosing, `[vocabulary, entry]` error rates."""
    randoms = [
        error_rates(decoder, at_random(task, seed), [seed % len(TAKES)])
        for seed in range(RANDOM_CHOICES)
    ]
    found = {"random": np.array(randoms)}
    for name, way in {
        "longest": longest,
        "Levenshtein": by_levenshtein,
        "optimize": optimized,
    }.items():
        vocabulary = way(task)
        print(f"{task.path.stem}, {name}: {', '.join(vocabulary)}", flush=True)
        found[name] = error_rates(decoder, vocabulary, range(len(TAKES)))[None]
    return found


def resampled(rates: Signal, generator: np.random.Generator) -> Signal:
    """The mean, and then its bootstrap. An entry's trials are not independent, so stay together."""
    vocabularies = generator.integers(len(rates), size=(RESAMPLES, len(rates), 1))
    entries = generator.integers(rates.shape[1], size=(RESAMPLES, 1, rates.shape[1]))
    return np.concatenate([[rates.mean()], rates[vocabularies, entries].mean(axis=(1, 2))])


def with_interval(values: Signal, style: str) -> str:
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return f"{values[0]:{style}} ({low:{style}} to {high:{style}})"


def main(names: Sequence[str]) -> None:
    # Beams this wide keep the search's own errors out of the count.
    decoder = Decoder(
        lm=None, bestpath=False, beam=1e-90, pbeam=1e-90, wbeam=1e-70, loglevel="FATAL"
    )
    generator = np.random.default_rng(0)
    table = {}
    for task in map(read_task, names):
        rates = measure(decoder, task)
        table[task.path.stem] = {way: resampled(rates[way], generator) for way in rates}
        each = ", ".join(f"{rate:.1%}" for rate in rates["random"].mean(axis=1))
        print(f"{task.path.stem}, each random choice: {each}", flush=True)
    table["mean"] = {way: np.mean([row[way] for row in table.values()], axis=0) for way in rates}
    print(f"\nErrors at {SNR_DB} dB SNR, with 95% intervals")
    print("vocabulary", *rates, "optimize / random", "optimize / Levenshtein", sep=" | ")
    for name, row in table.items():
        ratios = (row["optimize"] / row[other].clip(1e-9) for other in ("random", "Levenshtein"))
        errors = (with_interval(values, ".1%") for values in row.values())
        print(name, *errors, *(with_interval(ratio, ".2f") for ratio in ratios), sep=" | ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=TASKS, action="append", help="Run just this file.")
    main(parser.parse_args().only or list(TASKS))
