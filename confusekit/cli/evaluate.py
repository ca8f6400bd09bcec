"""`confusekit evaluate`."""

from pathlib import Path
from typing import Any

import click

from confusekit.cli.options import (
    PATH,
    emit,
    measure_options,
    output_options,
    progress_bar,
    pronunciation_options,
)
from confusekit.evaluation.evaluation import evaluate
from confusekit.report.as_json import render_json
from confusekit.report.evaluation import render_evaluation

unit_option = click.option(
    "--unit",
    type=click.Choice(["phrases", "words"]),
    help="What is confused. Default: phrases for a closed command set, else words.",
)
column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=NAME",
    callback=lambda context, option, pairs: dict(pair.partition("=")[::2] for pair in pairs),
    help="The log's column for a field, as in said=sentence; repeatable.",
)


@click.command("evaluate")
@click.argument("log", type=PATH)
@click.argument("hypotheses", type=PATH, required=False)
@unit_option
@column_option
@pronunciation_options
@measure_options
@output_options("text", "json")
def command(output_format: str, output: Path | None, **options: Any) -> None:
    """Score each measure against the errors in a recognition log.

    LOG is a CSV, TSV or JSON Lines file of `said` and `heard`, with `count` and `interpretation`
    if you have them. With HYPOTHESES, both files are transcripts: plain lines, Kaldi or sclite.
    """
    with progress_bar() as progress:
        result = evaluate(progress=progress, **options)
    emit(render_json(result) if output_format == "json" else render_evaluation(result), output)
