import sys
from pathlib import Path
from typing import Any

import click

from confusekit.cli import options


@click.command("fix")
@click.argument("paths", nargs=-1, required=True, type=options.PATH)
@click.option("--write", is_flag=True, help="Change the files, instead of printing a diff.")
@click.option(
    "--pin",
    multiple=True,
    metavar="WORDING|NAME",
    help="Keep these words, or this intent or value, as they are. Repeatable.",
)
@click.option(
    "--max-length",
    type=float,
    metavar="FACTOR",
    help="How much the wordings may grow, in syllables. Default: 1.3.",
)
@click.option(
    "--threshold", type=float, help="Mend pairs up to this distance. Default: the lint's."
)
@click.option("--config", type=options.PATH, help="The lint's settings. Default: the nearest.")
@options.pronunciation_options
@options.grammar_options
@options.measure_options
@click.option("--format", "output_format", type=click.Choice(["diff", "json"]), default="diff")
def command(paths: tuple[Path, ...], output_format: str, **settings: Any) -> None:
    """Reword what `check` reports. Prints a diff for `git apply`.

    Pairs that the settings accept are left alone. What cannot be edited gets instructions.
    """
    from confusekit.report.as_json import render_json
    from confusekit.report.fixes import render_fix
    from confusekit.report.terminal import printable, render_plain
    from confusekit.rewording.fixing import fix

    with options.progress_bar() as progress:
        result = fix(paths, progress=progress, **settings)
    if output_format == "json":
        options.emit(render_json(result), None)
    elif settings["write"] or not result.can_edit:
        options.emit(render_fix(result), None)
    else:
        # A patch must keep each byte, but a terminal must not obey those of a file.
        if sys.stdout.isatty():
            click.echo("\n".join(map(printable, result.diff.splitlines())))
        else:
            click.echo(result.diff.encode(errors="surrogateescape"), nl=False)
        click.echo(render_plain(render_fix(result)), err=True, nl=False)
