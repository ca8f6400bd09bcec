"""Mono audio at the one rate that recognisers get."""

import io
import wave
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from confusekit.simulation.extra import require

RATE = 16_000
Samples: TypeAlias = NDArray[np.float32]

_FRAME = RATE // 100


def resampled(samples: NDArray[Any], rate: int) -> Samples:
    return np.asarray(require("soxr").resample(samples.astype(np.float32), rate, RATE), np.float32)


def read_audio(path: Path, seconds: int = 60) -> Samples:
    from confusekit.acoustic.audio import read_samples  # It takes a second to import.

    return resampled(*read_samples(path, seconds))


def trimmed(samples: Samples) -> Samples:
    """Without the silence at either end."""
    powers = _powers(samples)
    loud = np.flatnonzero(powers >= powers.max() * 1e-4)
    return samples[max(loud[0] - 2, 0) * _FRAME : (loud[-1] + 3) * _FRAME]


def speech_level(samples: Samples) -> float:
    """The root mean square while the voice sounds, which pauses do not lower."""
    powers = _powers(samples)
    return float(np.sqrt(powers[powers >= powers.max() * 1e-3].mean())) or 1.0


def _powers(samples: Samples) -> Samples:
    frames = np.pad(samples, (0, _FRAME - len(samples) % _FRAME)).reshape(-1, _FRAME)
    return np.asarray((frames**2).mean(axis=1), np.float32)


def to_pcm(samples: Samples) -> bytes:
    return (samples * 32767).clip(-32768, 32767).astype("<i2").tobytes()


def from_pcm(pcm: bytes) -> Samples:
    return np.frombuffer(pcm, "<i2").astype(np.float32) / np.float32(32767)


def to_wav(pcm: bytes) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(pcm)
    return buffer.getvalue()
