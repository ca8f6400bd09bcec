"""A calibration for the terminal."""

from pathlib import Path

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from confusekit.evaluation.calibration import Calibration
from confusekit.measures.calibration_file import PARAMETERS
from confusekit.report.terminal import literal


def render_calibration(calibration: Calibration, path: Path) -> RenderableType:
    gains = Table("measure", "default", "fitted", "gain", "", box=None, pad_edge=False)
    for fit in calibration.fits:
        parameter = calibration.file.measures[fit.measure].parameter
        fitted = "fitted costs" if parameter is None else f"{PARAMETERS[fit.measure]} {parameter:g}"
        gains.add_row(
            fit.measure,
            f"{fit.default_score:.3f}",
            f"{fit.fitted_score:.3f}",
            f"{fit.fitted_score - fit.default_score:+.3f} ± {fit.margin:.3f}",
            Text(fitted, "green") if fit.has_gain else "no gain: the default is kept",
        )
    limits = Table("measure", "high risk", "medium risk", "lint", box=None, pad_edge=False)
    for name, measure in calibration.file.measures.items():
        limits.add_row(name, *(f"{limit:.2f}" for limit in measure.thresholds))
    heading = f"{calibration.errors:,} errors among {calibration.entries:,} {calibration.unit}"
    return Group(
        literal(f"{calibration.log}: {heading}", "bold"),
        Text("\nMean reciprocal rank of what was heard, on errors left out of the fit", "bold"),
        gains if calibration.fits else Text("This measure has no costs to fit."),
        Text("\nThresholds", "bold"),
        limits,
        Text(),
        *(literal(note, "yellow") for note in calibration.notes),
        literal(f"Written to {path}; give it to other commands with --calibration."),
    )
