"""The audio of each trial."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.lexicon.words import Words
from confusekit.simulation.audio import RATE, read_audio, resampled, to_pcm
from confusekit.simulation.extra import digest
from confusekit.simulation.noise import Noise, load_noise
from confusekit.simulation.voices.cues import Prompter
from confusekit.simulation.voices.voice import Voice, speak

# Played faster or slower, a voice also sounds like a smaller or a larger person.
_SPEEDS_IN_PERCENT = (92, 94, 96, 98, 100, 102, 104, 106, 108)
# The noise of a control trial, which shows what the speech alone is heard as.
CLEAN = -1


class Trial(NamedTuple):
    said: Words
    # A voice's name, or the path of a recording.
    voice: str
    # The number of a noise, or `CLEAN`.
    noise: int = CLEAN
    repetition: int = 0


class Speaker:
    """A trial sounds the same in whatever grammar, order or thread it comes up."""

    def __init__(
        self, voices: Sequence[Voice], noises: Sequence[Noise], pronouncer: Pronouncer, seed: int
    ) -> None:
        self.voices, self.noises, self._seed = {v.name: v for v in voices}, noises, seed
        self._prompter, self._quiet = Prompter(pronouncer), load_noise("quiet")
        self.prompts = lru_cache(None)(self._find_prompts)
        self.identity = digest(
            seed,
            [voice.identity for voice in voices],
            [(str(noise), zlib.crc32(noise.background.tobytes())) for noise in noises],
        )

    def pcm(self, trial: Trial) -> bytes:
        voice = self.voices.get(trial.voice)
        name = voice.name if voice else Path(trial.voice).name
        key = digest(self._seed, trial.said, name, trial.repetition)
        generator = np.random.default_rng(int(key, 16))
        if voice:
            speech = speak(voice, self.prompts(trial.said)[voice.name])
            if trial.noise != CLEAN:
                speech = resampled(speech, RATE * int(generator.choice(_SPEEDS_IN_PERCENT)) // 100)
        else:
            speech = read_audio(Path(trial.voice))
        noise = self._quiet if trial.noise == CLEAN else self.noises[trial.noise]
        return to_pcm(noise.added_to(speech, generator))

    def unsayable(self, words: Iterable[str]) -> set[str]:
        return {word for word in words if not self.prompts((word,))}

    def key(self, trial: Trial) -> str:
        """Changes with the trial's sound."""
        if trial.voice in self.voices:
            return digest(trial, self.prompts(trial.said)[trial.voice])
        file = Path(trial.voice)
        return digest(trial, file.resolve(), file.stat().st_mtime_ns)

    def _find_prompts(self, words: Words) -> Mapping[str, str]:
        """The prompt of each voice that can say the words rightly."""
        cues = self._prompter.cues(words)
        return {name: text for name, voice in self.voices.items() if (text := voice.prompt(cues))}
