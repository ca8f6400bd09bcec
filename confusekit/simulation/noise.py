"""What happens to speech between the mouth and the recogniser."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from confusekit.errors import InputError, Position
from confusekit.simulation.audio import RATE, Samples, read_audio, resampled, speech_level
from confusekit.simulation.voices.espeak import EspeakVoice
from confusekit.simulation.voices.voice import speak

# Trials spread this far around the stated signal-to-noise ratio, in dB.
SNR_SPREAD = 5
_SECONDS, _MOST_SECONDS = 20, 600
_TALKERS = ("m1", "f2", "m3", "f4")
_REVERBERATION_SECONDS, _DIRECT_TO_REVERBERANT_DB = 0.35, 14
# Transforms are quick at multiples of this.
_BLOCK = 4096
_TELEPHONE_BAND = 300, 3400


@dataclass(frozen=True, eq=False)
class Noise:
    name: str
    # The background, with a power of 1.
    background: Samples
    snr: float
    echoes: bool = False
    is_narrow: bool = False

    def __str__(self) -> str:
        return f"{self.name} at {self.snr:g} dB"

    def added_to(self, speech: Samples, generator: np.random.Generator) -> Samples:
        mixed: NDArray[Any] = np.pad(speech, generator.integers(RATE // 5, RATE // 3, size=2))
        size = (len(mixed) // _BLOCK + 2) * _BLOCK
        if self.echoes:
            room = np.fft.rfft(_impulse_response(generator), size)
            mixed = np.fft.irfft(np.fft.rfft(mixed, size) * room)[: len(mixed)]
        start = generator.integers(len(self.background))
        background = self.background.take(start + np.arange(len(mixed)), mode="wrap")
        snr = self.snr + generator.uniform(-SNR_SPREAD, SNR_SPREAD)
        mixed = mixed / speech_level(speech) + background * 10 ** (-snr / 20)
        if self.is_narrow:
            mixed = np.fft.irfft(np.fft.rfft(mixed, size) * _telephone_gains(size))[: len(mixed)]
        # No band is digitally silent, which would upset a front end that takes logarithms.
        mixed = mixed + generator.standard_normal(len(mixed), np.float32) * 10 ** (-55 / 20)
        return np.asarray(0.5 * mixed / np.abs(mixed).max(), np.float32)


def load_noise(name: str | os.PathLike[str], snr: float | None = None) -> Noise:
    """A condition by name, or the user's recording of a background."""
    if name in _CONDITIONS:
        background, usual_snr, echoes, is_narrow = _CONDITIONS[str(name)]
        return Noise(str(name), background(), usual_snr if snr is None else snr, echoes, is_narrow)
    if not Path(name).exists():
        raise InputError(f"the noise must be {', '.join(_CONDITIONS)} or a file, not {str(name)!r}")
    samples = read_audio(Path(name), _MOST_SECONDS)
    if samples.std() < 1e-7:
        raise InputError("is silent", Position(str(name)))
    return Noise(Path(name).name, _unit(samples), 15 if snr is None else snr)


def _unit(samples: NDArray[Any]) -> Samples:
    return np.asarray((samples - samples.mean()) / samples.std(), np.float32)


@cache
def _pink() -> Samples:
    size = _SECONDS * RATE
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    spectrum = np.fft.rfft(np.random.default_rng(0).normal(size=size))
    return _unit(np.fft.irfft(spectrum * (hertz > 50) / np.sqrt(hertz + 1)))


@cache
def _babble() -> Samples:
    """Twelve talkers played backwards, so that they say no word of any grammar."""
    generator, total = np.random.default_rng(0), np.zeros(_SECONDS * RATE, np.float32)
    for talker in _TALKERS:
        numbers = " ".join(map(str, generator.integers(100, 9999, size=6)))
        speech = speak(EspeakVoice("en-us", talker), numbers)[::-1]
        for rate in (14_500, 16_000, 17_500):
            stream = np.resize(resampled(speech, rate), len(total))
            total += np.roll(stream, generator.integers(len(total)))
    return _unit(total)


def _telephone_gains(size: int) -> NDArray[np.float64]:
    """Butterworth slopes of the fourth order."""
    (low, high), hertz = _TELEPHONE_BAND, np.fft.rfftfreq(size, 1 / RATE).clip(1)
    return np.asarray(((1 + (low / hertz) ** 8) * (1 + (hertz / high) ** 8)) ** -0.5)


def _impulse_response(generator: np.random.Generator) -> Samples:
    """The direct sound, then noise that dies away by 60 dB."""
    times = np.arange(int(_REVERBERATION_SECONDS * RATE)) / RATE
    tail = generator.normal(size=len(times)) * 10 ** (-3 * times / _REVERBERATION_SECONDS)
    tail[: RATE // 200] = 0
    tail *= 10 ** (-_DIRECT_TO_REVERBERANT_DB / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return tail.astype(np.float32)


# The background, its usual signal-to-noise ratio, and whether it echoes or its band is narrow.
_CONDITIONS: dict[str, tuple[Callable[[], Samples], float, bool, bool]] = {
    "quiet": (_pink, 45, False, False),
    "room": (_pink, 15, True, False),
    "babble": (_babble, 15, False, False),
    "telephone": (_pink, 18, False, True),
}
