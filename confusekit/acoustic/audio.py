"""Kim and Un's front end: a recording to the critical-band log energies of its speech."""

import io
import math
import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.ndimage import median_filter
from scipy.signal import resample_poly

from confusekit.errors import InputError, Position
from confusekit.files.text import read_bytes

BANDS = 17
LOWEST_HZ, HIGHEST_HZ = 130, 4300
MAX_SECONDS = 60
MIN_RATE, MAX_RATE = 6_000, 384_000
# Every recording is resampled, so that zero crossings mean the same in all.
_RATE, _STEP, _WINDOW, _FFT = 10_000, 100, 250, 256
# In frames; and zero crossings in one step.
_MIN_FRAMES, _SHORTEST_SOUND, _LONGEST_CLOSURE, _FRICATIVE_CROSSINGS = 8, 5, 15, 25.0
# libsndfile reads what is left of a truncated file, and says so only in its log.
_SHORT_DATA = re.compile(r"^ *(?:data|SSND) : (\d+) \(should be (\d+)\)", re.MULTILINE)
# A program that writes to a pipe cannot go back, and declares about 2 or 4 GB.
_UNKNOWN_SIZE = 0x7F000000


class Speech(NamedTuple):
    """The frames between a recording's end points, and the rate that it was recorded at."""

    frames: NDArray[np.float32]
    rate: int


def require_soundfile() -> Any:
    try:
        import soundfile
    except ImportError:
        raise InputError(
            "reading recordings needs the audio extra; add it with: pip install soundfile"
        ) from None
    return soundfile


def read_speech(path: Path) -> Speech:
    samples, rate = read_samples(path)
    common = math.gcd(rate, _RATE)
    samples = resample_poly(samples - samples.mean(), _RATE // common, rate // common)
    frames = sliding_window_view(np.pad(samples, _WINDOW // 2), _WINDOW)[::_STEP]
    frames = frames - frames.mean(axis=1, keepdims=True)
    speech = frames[end_points(frames)]
    if len(speech) < _MIN_FRAMES:
        raise InputError("is silent: no speech was found in it", Position(str(path)))
    return Speech(speech.astype(np.float32), rate)


def read_samples(path: Path, seconds: int = MAX_SECONDS) -> tuple[NDArray[np.float64], int]:
    """The loudest channel: a mean could cancel, or add a dead channel's noise."""
    soundfile, where = require_soundfile(), Position(str(path))
    try:
        with soundfile.SoundFile(io.BytesIO(read_bytes(path))) as file:
            rate = file.samplerate
            if not MIN_RATE <= rate <= MAX_RATE:
                raise InputError(f"has a rate of {rate} Hz, not {MIN_RATE} to {MAX_RATE}", where)
            if file.frames > seconds * rate or file.frames * file.channels > 10**8:
                raise InputError(f"is over the limit of {seconds} s for one take", where)
            sizes = _SHORT_DATA.search(file.extra_info)
            if sizes and int(sizes[2]) + 1 < int(sizes[1]) < _UNKNOWN_SIZE:
                raise InputError("is truncated", where)
            channels = file.read(file.frames, always_2d=True)
    except soundfile.LibsndfileError as error:
        cause = f"is broken, or is not WAV or FLAC ({error.error_string.rstrip('.')})"
        raise InputError(cause, where) from None
    if not len(channels):
        raise InputError("is silent: it holds no samples", where)
    if not (np.abs(channels) < 1e10).all():
        raise InputError("is broken: a sample is not a number", where)
    return channels[:, channels.var(axis=0).argmax()], rate


def end_points(frames: NDArray[Any]) -> slice:
    """From energy and zero crossings, after Rabiner and Sambur; empty where all is silent.

    They take the first 100 ms for background. Here it is the quietest level, if that lasts; a
    trimmed take has none.
    """
    decibels = 10 * np.log10(np.mean(frames**2, axis=1) + 1e-12)
    # The longer median keeps a click from counting as speech.
    level, sustained = median_filter(decibels, 5), median_filter(decibels, 9)
    floor, peak = np.quantile(level, 0.03), sustained.max()
    if peak < (-65 if peak - floor > 3 else -40):
        return slice(0)
    crossings = np.diff(np.signbit(frames), axis=1).sum(axis=1) * _STEP / _WINDOW
    edge, hiss = peak - 30, _FRICATIVE_CROSSINGS
    background = level < floor + 3
    if np.count_nonzero(background) >= 20 and peak - floor > 6:
        edge = max(edge, np.median(level[background]) + 3)
        hiss = max(hiss, crossings[background].mean() + 3 * crossings[background].std())

    loud = np.flatnonzero(sustained >= min(max(peak - 20, edge + 6), peak))
    # A weak fricative has little energy, but crosses zero more often than the background.
    hissing = median_filter((crossings > hiss) & (level > peak - 35), 5)
    heard = np.flatnonzero((level > edge) | hissing | (sustained == peak))
    # A word may end in a lone burst, but one before it is a smack of the lips.
    runs = np.split(heard, np.flatnonzero(np.diff(heard) > _SHORTEST_SOUND) + 1)
    heard = np.concatenate([r for r in runs if len(r) >= _SHORTEST_SOUND or r[-1] >= loud[0]])
    pauses = np.flatnonzero(np.diff(heard) > _LONGEST_CLOSURE)
    firsts, lasts = heard[np.r_[0, pauses + 1]], heard[np.r_[pauses, -1]]
    return slice(
        firsts[firsts <= loud[0]].max(initial=0),
        lasts[lasts >= loud[-1]].min(initial=len(level)) + 1,
    )


def band_energies(speech: Speech, highest_hz: float) -> NDArray[np.float32]:
    """Log energies in bels by frame and band, less each frame's mean, which is its level."""
    spectra = np.abs(np.fft.rfft(speech.frames * np.hamming(_WINDOW), _FFT)) ** 2
    energies = np.einsum("fk,bk->fb", spectra, _filters(highest_hz))
    # The floor keeps digital silence from looking unlike a quiet room.
    logs = np.log10(energies + energies.max() * 1e-6 + 1e-30)
    normalised: NDArray[np.float32] = (logs - logs.mean(axis=1, keepdims=True)).astype(np.float32)
    return normalised


@cache
def _filters(highest_hz: float) -> NDArray[np.float64]:
    """Triangles evenly spaced on the Bark scale, with a pre-emphasis of 6 dB an octave."""
    hertz = np.fft.rfftfreq(_FFT, 1 / _RATE)
    centres, width = np.linspace(_bark(LOWEST_HZ), _bark(highest_hz), BANDS + 2, retstep=True)
    triangles = np.maximum(1 - np.abs(_bark(hertz) - centres[1:-1, None]) / width, 0)
    filters: NDArray[np.float64] = triangles * hertz**2
    return filters


def _bark(hertz: Any) -> Any:
    """Traunmüller's formula."""
    return 26.81 * hertz / (1960 + hertz) - 0.53
