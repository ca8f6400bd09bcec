"""Whether Kim and Un's threshold helps: on spoken digits, and on B, D, E, G, P, T, V.

The letters are synthetic speech. Takes differ in speed, pitch and noise.
"""

import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from accuracy_data import parser

from confusekit.evaluation.recordings import RecordingsReport, analyze_recordings
from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.simulation.audio import to_wav
from confusekit.simulation.noise import load_noise
from confusekit.simulation.speaking import Speaker, Trial
from confusekit.simulation.voices.choosing import choose_voices

VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "espeak+m3", "espeak+f2")
TAKES = 15
SIGNAL_TO_NOISE_DB = (30, 15)


def _row(name: str, report: RecordingsReport) -> tuple[str, str, str]:
    return (
        f"recordings, error rate on {report.trials} trials of {name}",
        f"{report.thresholds.held_out_error_rate:.1%} with TH, "
        f"{report.powers.held_out_error_rate:.1%} with p (both held out)",
        f"neither {report.error_rate:.1%}",
    )


def _reports(data: Path) -> Iterator[tuple[str, RecordingsReport]]:
    yield "spoken digits", analyze_recordings(data / "audio" / "fsdd")
    for decibels in SIGNAL_TO_NOISE_DB:
        with tempfile.TemporaryDirectory() as folder:
            _synthesise(Path(folder), decibels)
            yield f"synthetic letters at {decibels} dB", analyze_recordings(folder)


def _synthesise(folder: Path, decibels: float) -> None:
    voices = choose_voices(VOICES, "en-us", [])
    speaker = Speaker(voices, [load_noise("quiet", decibels)], Pronouncer("en-us"), seed=0)
    for letter, (number, voice), take in product("bdegptv", enumerate(voices), range(TAKES)):
        pcm = speaker.pcm(Trial((letter,), voice.name, 0, take))
        (folder / f"{letter}_voice{'abcd'[number]}_{take}.wav").write_bytes(to_wav(pcm))


if __name__ == "__main__":
    for name, report in _reports(parser(__doc__).parse_args().data):
        print(*_row(name, report), sep=" | ")
        for sweep in (report.thresholds, report.powers):
            points = zip(sweep.values, sweep.error_rates, strict=True)
            print(
                "   ", *(f"{value:g}: {rate:.1%}" for value, rate in points), "chosen", sweep.chosen
            )
        print("    closest:", *(f"{pair.a}/{pair.b}" for pair in report.closest_pairs[:4]))
