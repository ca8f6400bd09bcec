"""What a simulation found."""

import csv
import io
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from confusekit.errors import InputError, Position
from confusekit.evaluation.rates import Rate
from confusekit.files.outputs import is_expendable, present_text
from confusekit.files.text import write_whole
from confusekit.simulation.trying import Mispronunciation


class RecogniserError(InputError):
    """The recogniser is dead, slow or babbling. The same call resumes from the trials so far."""


class LogRow(NamedTuple):
    said: str
    heard: str
    count: int  # type: ignore[assignment]


class VoiceResult(NamedTuple):
    name: str
    trials: int
    errors: int
    rejections: int


@dataclass(frozen=True)
class Simulation:
    """The result of `simulate`. Rates are shares of what people say, not of the trials."""

    recogniser: str
    language: str
    synthetic: bool
    voices: tuple[VoiceResult, ...]
    noise: tuple[str, ...]
    seed: int
    trials: int
    sentences: int
    # Heard as another meaning, and heard as nothing that the grammar allows there.
    error_rate: Rate
    rejection_rate: Rate
    mispronunciations: tuple[Mispronunciation, ...]
    notes: tuple[str, ...]
    log: tuple[LogRow, ...] = field(repr=False)

    def save_log(self, path: str | os.PathLike[str]) -> None:
        """Write `said,heard,count`. A file that holds anything else raises `InputError`."""
        require_log_or_nothing(Path(path))
        buffer = io.StringIO()
        rows = [(_as_text(said), _as_text(heard), count) for said, heard, count in self.log]
        csv.writer(buffer, lineterminator="\n").writerows([LogRow._fields, *rows])
        write_whole(Path(path), buffer.getvalue())


def require_log_or_nothing(path: Path) -> None:
    if not (is_expendable(path) or present_text(path).startswith(",".join(LogRow._fields) + "\n")):
        raise InputError("holds something other than a log; name another file", Position(str(path)))


def _as_text(cell: str) -> str:
    """A spreadsheet would run this as a formula; our reader drops the space."""
    return " " + cell if cell.startswith(tuple("=+-@")) else cell
