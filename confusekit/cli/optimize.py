from pathlib import Path
from typing import Any

import click

from confusekit.cli import options


@click.command("optimize")
@click.argument("paths", nargs=-1, required=True, type=options.PATH)
@click.option("--pick", "-k", type=int, metavar="K", help="Keep the K most distinct entries.")
@click.option(
    "--pin",
    multiple=True,
    metavar="WORDING|NAME",
    help="Keep this wording, or this name's first; also NAME=WORDING. Repeatable.",
)
@click.option("--syllables", type=float, metavar="MEAN", help="The most for an average wording.")
@click.option(
    "--grammar",
    "-g",
    type=options.PATH,
    multiple=True,
    help="The grammar that the choice must live in.",
)
@click.option(
    "--replace",
    multiple=True,
    metavar="NAME",
    help="An intent, value or slot of that grammar that the choice replaces.",
)
@options.pronunciation_options
@options.grammar_options
@options.measure_options
@options.output_options("text", "json")
def command(
    paths: tuple[Path, ...], output_format: str, output: Path | None, **settings: Any
) -> None:
    """Choose the wordings that are least likely to be confused.

    PATHS hold a grammar whose intents list several wordings, a YAML mapping from names to
    candidates, or with --pick a list of words. They are never changed.
    """
    from confusekit.report.as_json import render_json
    from confusekit.report.optimization import render_optimization
    from confusekit.rewording.optimizing import optimize

    result = optimize(paths, **settings)
    options.emit(
        render_json(result) if output_format == "json" else render_optimization(result), output
    )
