"""What a voice is, and the cache of what it said."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from confusekit.errors import InputError
from confusekit.files.text import write_whole
from confusekit.phonetics.ipa import Pronunciation
from confusekit.simulation.audio import Samples, from_pcm, to_pcm, trimmed
from confusekit.simulation.extra import cache_file

_CACHE_VERSION = 1


class Cue(NamedTuple):
    """A word for a voice to say, with its phones where the spelling would mislead the voice."""

    text: str
    phones: Pronunciation = ()


class Voice(Hashable, Protocol):
    name: str
    # Changes whenever the sound does.
    identity: str

    def prompt(self, cues: Sequence[Cue]) -> str | None:
        """What makes this voice say the words rightly; nothing if it cannot."""

    def synthesize(self, prompt: str) -> Samples:
        """The same samples each time. It may be called from several threads."""


@lru_cache(512)
def speak(voice: Voice, prompt: str) -> Samples:
    path = cache_file("speech", _CACHE_VERSION, voice.identity, prompt)
    with suppress(OSError, ValueError):
        return from_pcm(path.read_bytes())
    samples = trimmed(voice.synthesize(prompt))
    pcm = to_pcm(samples / (np.abs(samples).max(initial=0) or 1))
    with suppress(OSError, InputError):  # Without a cache it is only slower.
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, pcm)
    return from_pcm(pcm)
