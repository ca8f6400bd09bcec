"""What a simulation found."""

import csv
import io
import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from confusekit.errors import InputError, Position
from confusekit.files.outputs import is_expendable, present_text
from confusekit.files.text import write_whole
from confusekit.observations import LogRow, Rate
from confusekit.results import Finding
from confusekit.tabular import Tabular


class RecogniserError(InputError):
    """The recogniser is dead, slow or babbling. The same call resumes from the trials so far."""


class VoiceResult(NamedTuple):
    name: str
    trials: int
    errors: int
    rejections: int


class Mispronunciation(NamedTuple):
    """Even without noise this voice is heard as `heard`, and the other voices never are."""

    said: str
    voice: str
    heard: str


@dataclass(frozen=True, repr=False)
class Simulation(Tabular):
    """The result of `simulate`. Rates are shares of what people say, not of the trials."""

    recogniser: str
    language: str
    synthetic: bool
    voices: tuple[VoiceResult, ...]
    noise: tuple[str, ...]
    seed: int
    trials: int
    sentences: int
    # Heard as another meaning, and what the forecast gives for that.
    error_rate: Rate
    forecast_error_rate: float
    # Heard as nothing that the grammar allows there; the commonest first.
    rejection_rate: Rate
    rejections: tuple[LogRow, ...]
    # Worst first, by the forecast and the trials together. `observed` has the two apart.
    findings: tuple[Finding, ...]
    # The worst that the forecast missed, whether in `findings` or not.
    missed: tuple[Finding, ...]
    # Their trials count nowhere.
    mispronunciations: tuple[Mispronunciation, ...]
    notes: tuple[str, ...]
    log: tuple[LogRow, ...]

    def save_log(self, path: str | os.PathLike[str]) -> None:
        """Write `said,heard,count`. A file that holds anything else raises `InputError`."""
        require_log_or_nothing(Path(path))
        buffer = io.StringIO()
        rows = [(_as_text(said), _as_text(heard), count) for said, heard, count in self.log]
        csv.writer(buffer, lineterminator="\n").writerows([LogRow._fields, *rows])
        write_whole(Path(path), buffer.getvalue())

    def to_rows(self) -> list[dict[str, object]]:
        """A flat row for each finding."""
        return [finding.to_row() for finding in self.findings]

    def _headline(self) -> str:
        speech = "synthetic" if self.synthetic else "recorded"
        return f"{self.error_rate.value:.1%} errors in {self.trials:,} trials of {speech} speech"


def require_log_or_nothing(path: Path) -> None:
    if not (is_expendable(path) or present_text(path).startswith(",".join(LogRow._fields) + "\n")):
        raise InputError("holds something other than a log; name another file", Position(str(path)))


def _as_text(cell: str) -> str:
    """A spreadsheet would run this as a formula; our reader drops the space."""
    return " " + cell if cell.startswith(tuple("=+-@")) else cell
