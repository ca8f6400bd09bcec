"""What the user can set in a simulation."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeAlias, TypedDict

from confusekit.errors import InputError
from confusekit.logs.reading import LogSource

Name: TypeAlias = str | os.PathLike[str]
RecogniserChoice: TypeAlias = str | Callable[[str], str | None]

MAX_TRIALS = 1_000_000


class SimulationOptions(TypedDict, total=False):
    """The keywords of `simulate`, which `CompiledGrammar.simulate` explains."""

    recogniser: RecogniserChoice
    trials: int | None
    voices: Name | Iterable[Name]
    noise: Name | Iterable[Name]
    snr: float | None
    audio: Name | None
    names: str | None
    usage: LogSource | None
    top: int
    seed: int
    timeout: float
    resume: bool


@dataclass(frozen=True)
class Settings:
    """The same with their defaults, checked."""

    recogniser: RecogniserChoice = "pocketsphinx"
    trials: int | None = None
    voices: Name | Iterable[Name] = ()
    noise: Name | Iterable[Name] = ()
    snr: float | None = None
    audio: Name | None = None
    names: str | None = None
    usage: LogSource | None = None
    top: int = 20
    seed: int = 0
    timeout: float = 60
    resume: bool = True

    def __post_init__(self) -> None:
        if self.trials is not None and not 1 <= self.trials <= MAX_TRIALS:
            raise InputError(f"trials must be from 1 to {MAX_TRIALS:,}, not {self.trials}")
        if self.snr is not None and not -30 <= self.snr <= 100:
            raise InputError(f"snr must be from -30 to 100 dB, not {self.snr}")
        for name, least in {"top": 1, "seed": 0, "timeout": 0.01}.items():
            if not getattr(self, name) >= least:
                raise InputError(f"{name} must be {least} or more, not {getattr(self, name)}")
        if self.audio is not None and self.voices:
            raise InputError("give either voices or recordings, not both")

    @property
    def voice_names(self) -> list[Name]:
        return _several(self.voices)

    @property
    def noise_names(self) -> list[Name]:
        """Recordings bring their own noise."""
        return _several(self.noise) or ["quiet" if self.audio and self.snr is None else "room"]


def _several(names: Name | Iterable[Name]) -> list[Name]:
    return [names] if isinstance(names, str | os.PathLike) else list(dict.fromkeys(names))
