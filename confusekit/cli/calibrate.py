"""`confusekit calibrate`."""

from pathlib import Path
from typing import Any

import click

from confusekit.cli.evaluate import column_option, unit_option
from confusekit.cli.options import PATH, emit, measure_options, progress_bar, pronunciation_options
from confusekit.evaluation.calibration import calibrate
from confusekit.measures.calibration_file import require_replaceable
from confusekit.report.as_json import render_json
from confusekit.report.calibration import render_calibration


@click.command("calibrate")
@click.argument("log", type=PATH)
@click.argument("hypotheses", type=PATH, required=False)
@click.option(
    "--output",
    "-o",
    type=PATH,
    default="confusekit-calibration.yaml",
    show_default=True,
    help="The calibration file to write.",
)
@click.option("--format", "output_format", type=click.Choice(["text", "json"]), default="text")
@unit_option
@column_option
@pronunciation_options
@measure_options
def command(output: Path, output_format: str, **options: Any) -> None:
    """Fit the measures and thresholds to your recogniser's log.

    LOG and HYPOTHESES are read as by `evaluate`.
    """
    require_replaceable(output)
    with progress_bar() as progress:
        result = calibrate(progress=progress, **options)
    result.save(output)
    emit(
        render_json(result) if output_format == "json" else render_calibration(result, output), None
    )
