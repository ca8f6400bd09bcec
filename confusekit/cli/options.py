"""Options and output that commands share."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click
from rich.console import Console, RenderableType

from confusekit.files.text import write_whole
from confusekit.report.terminal import render_plain

Command = TypeVar("Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


# The names of these options are the keywords of the library calls.
pronunciation_options = _together(
    click.option("--language", "-l", help="An espeak-ng language. Default: the file's, or en-us."),
    click.option("--lexicon", type=PATH, multiple=True, help="A lexicon to use first; repeatable."),
)
measure_options = _together(
    click.option(
        "--measure", "-m", help="fused (default), plain, articulatory, perceptual or hmm."
    ),
    click.option("--calibration", type=PATH, help="A file from `confusekit calibrate`."),
    click.option("--alpha", type=float, help="articulatory, perceptual: weight of similarity."),
    click.option("--features", type=PATH, help="articulatory: a table of phones' features."),
    click.option("--matrix", type=PATH, help="perceptual: a phone confusion matrix."),
    click.option("--model", type=PATH, help="hmm: an HTK, Sphinx, Kaldi or compiled model."),
    click.option("--divergence", help="hmm: kl or bhattacharyya."),
    click.option("--dtw-threshold", type=float, help="hmm: TH in max(cost - TH, 0)."),
    click.option("--dtw-power", type=float, help="hmm: raise local costs to this power."),
    click.option("--workers", type=int, help="Cores to use. Default: all."),
)
grammar_options = _together(
    click.option("--input-format", metavar="NAME", help="Read the files in this format."),
    click.option(
        "--column", "columns", multiple=True, metavar="ROLE=HEADING", help="A column of a table."
    ),
    click.option("--slots", type=PATH, help="YAML with values for the slots left open."),
    click.option(
        "--context", multiple=True, metavar="KEY=VALUE", help="Only what is active there."
    ),
)


def output_options(*formats: str) -> Callable[[Command], Command]:
    """`--format`, passed as `output_format`, and `--output`."""
    return _together(
        click.option("--format", "output_format", type=click.Choice(formats), default=formats[0]),
        click.option("--output", "-o", type=PATH, help="Write to this file."),
    )


def emit(result: RenderableType, output: Path | None) -> None:
    """Write a result. A string is written as it is; anything else goes through rich."""
    if output:
        write_whole(output, result if isinstance(result, str) else render_plain(result))
    elif not isinstance(result, str) and (console := Console()).is_terminal:
        console.print(result)
    else:
        try:
            click.echo(result if isinstance(result, str) else render_plain(result), nl=False)
        except BrokenPipeError:
            # The reader, such as `head`, has enough. The exit status stays that of the result.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Yields a callback for the current step and the share done; a terminal shows a bar."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda step, share: None
        return
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task("reading", total=1)
        yield lambda step, share: bar.update(task, description=step, completed=share)
