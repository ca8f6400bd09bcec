from pathlib import Path
from typing import Any

import click

from confusekit.cli import options


@click.command("analyze")
@click.argument("paths", nargs=-1, required=True, type=options.PATH)
@click.option(
    "--top",
    type=click.IntRange(1),
    help="Entries in each list. Default: 20, the first 5 in full; in HTML, 300.",
)
@click.option(
    "--verbose", "-v", is_flag=True, help="Add phones, distances, far pairs, coherence and sources."
)
@click.option(
    "--sort",
    type=click.Choice(["expected", "distance"]),
    help="Most expected errors first (default), or closest first.",
)
@click.option("--usage", type=options.PATH, help="What people say: sentences, or a log.")
@click.option("--log", type=options.PATH, help="What a recogniser heard: says what happened.")
@click.option(
    "--file", "files", multiple=True, metavar="PATH", help="Only findings in this file or folder."
)
@click.option(
    "--intent", "intents", multiple=True, metavar="NAME", help="Only findings with this intent."
)
@click.option(
    "--slot", "slot_names", multiple=True, metavar="NAME", help="Only findings in this slot."
)
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    metavar="KIND",
    help="Only same-text, homophones, sounds-alike, chain or wildcard.",
)
@click.option(
    "--numbers/--no-numbers", default=True, help="Whether to include the numbers of slots."
)
@click.option("--seed", type=int, default=0, help="For the sample that gives the means.")
@options.pronunciation_options
@options.grammar_options
@options.measure_options
@options.output_options("text", "json", "html")
def command(
    paths: tuple[Path, ...],
    top: int | None,
    verbose: bool,
    output_format: str,
    output: Path | None,
    **settings: Any,
) -> None:
    """Rank the confusions in grammar files or folders."""
    from confusekit.analysis import DEFAULT_TOP
    from confusekit.library import analyze
    from confusekit.report.analysis import render_report
    from confusekit.report.as_json import render_json

    entries = top or (300 if output_format == "html" else DEFAULT_TOP)
    with options.progress_bar() as progress:
        report = analyze(paths, top=entries, progress=progress, **settings)
    if output_format == "html":
        from confusekit.report.html import render_html

        options.emit(render_html(report), output)
    elif output_format == "json":
        options.emit(render_json(report), output)
    else:
        options.emit(render_report(report, verbose, full=top), output)
