"""Whether Kim and Un's threshold helps: on spoken digits, and on B, D, E, G, P, T, V.

The letters are synthetic speech and need flite. Takes differ in speed, pitch and noise.
"""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
import soundfile
from accuracy_data import parser

from confusekit.evaluation.recordings import RecordingsReport, analyze_recordings

VOICES = {"awb": 130, "kal16": 100, "rms": 105, "slt": 175}  # Mean pitch in Hz.
TAKES = 15
SIGNAL_TO_NOISE_DB = (30, 15)


def rows(data: Path | None = None) -> list[tuple[str, str, str, str]]:
    return [_row(*each) for each in _reports(data or Path(os.environ["CONFUSEKIT_DATA"]))]


def _row(name: str, report: RecordingsReport) -> tuple[str, str, str, str]:
    return (
        f"recordings, error rate on {report.trials} trials of {name}",
        f"{report.thresholds.held_out_error_rate:.1%} with TH, "
        f"{report.powers.held_out_error_rate:.1%} with p (both held out)",
        f"neither {report.error_rate:.1%}",
        "no target",
    )


def _reports(data: Path) -> Iterator[tuple[str, RecordingsReport]]:
    yield "spoken digits", analyze_recordings(data / "audio" / "fsdd")
    for decibels in SIGNAL_TO_NOISE_DB:
        with tempfile.TemporaryDirectory() as folder:
            _synthesise(Path(folder), decibels)
            yield f"synthetic letters at {decibels} dB", analyze_recordings(folder)


def _synthesise(folder: Path, decibels: float) -> None:
    generator = np.random.default_rng(0)
    for letter, (voice, pitch), take in product("BDEGPTV", VOICES.items(), range(TAKES)):
        path = folder / f"{letter}_{voice}_{take}.wav"
        stretch, shift = generator.uniform(0.85, 1.2, 2)
        settings = ["--setf", f"duration_stretch={stretch}"]
        settings += ["--setf", f"int_f0_target_mean={pitch * shift}"]
        subprocess.run(["flite", "-voice", voice, *settings, "-t", letter, "-o", path], check=True)
        speech, rate = soundfile.read(path)
        level = speech[np.abs(speech) > 0.02 * np.abs(speech).max()].std()
        samples = np.pad(speech, rate // 4)
        noise = generator.normal(0, level * 10 ** (-decibels / 20), len(samples))
        soundfile.write(path, (samples + noise) / 2, rate)


if __name__ == "__main__":
    for name, report in _reports(parser(__doc__).parse_args().data):
        print(*_row(name, report), sep=" | ")
        for sweep in (report.thresholds, report.powers):
            points = zip(sweep.values, sweep.error_rates, strict=True)
            print(
                "   ", *(f"{value:g}: {rate:.1%}" for value, rate in points), "chosen", sweep.chosen
            )
        print("    closest:", *(f"{pair.a}/{pair.b}" for pair in report.closest_pairs[:4]))
