from pathlib import Path
from typing import Any

import click

from confusekit.cli import options


@click.command("analyze")
@click.argument("paths", nargs=-1, required=True, type=options.PATH)
@click.option(
    "--top", type=click.IntRange(1), help="Entries in each list. Default: 20, or 300 in HTML."
)
@click.option("--seed", type=int, default=0, help="For the sample that gives the means.")
@options.pronunciation_options
@options.grammar_options
@options.measure_options
@options.output_options("text", "json", "html")
def command(
    paths: tuple[Path, ...],
    top: int | None,
    output_format: str,
    output: Path | None,
    **settings: Any,
) -> None:
    """Rank the confusions in grammar files or folders."""
    from confusekit.analysis import DEFAULT_TOP, analyze
    from confusekit.report.analysis import render_report
    from confusekit.report.as_json import render_json

    top = top or (300 if output_format == "html" else DEFAULT_TOP)
    with options.progress_bar() as progress:
        report = analyze(paths, top=top, progress=progress, **settings)
    if output_format == "html":
        from confusekit.report.html import render_html

        options.emit(render_html(report), output)
    else:
        options.emit(
            render_json(report) if output_format == "json" else render_report(report), output
        )
