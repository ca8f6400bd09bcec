"""`confusekit simulate`."""

from pathlib import Path
from typing import Any

import click

from confusekit.cli import options


@click.command("simulate")
@click.argument("paths", nargs=-1, required=True, type=options.PATH)
@click.option(
    "--recogniser",
    "--recognizer",
    "recogniser",
    default="pocketsphinx",
    show_default=True,
    help="pocketsphinx, a Wyoming server (tcp://HOST:PORT), or a command that prints the text "
    "of {wav}.",
)
@click.option("--trials", type=int, help="Default: 40 a sentence, and 1,000 at most.")
@click.option(
    "--voice",
    "voices",
    multiple=True,
    help="A Piper voice by name, file or folder, or espeak; repeatable.",
)
@click.option(
    "--noise", multiple=True, help="quiet, room (default), babble, telephone or a file; repeatable."
)
@click.option("--snr", type=float, help="The speech's level above the noise, in dB.")
@click.option(
    "--audio", type=options.PATH, help="Recordings in place of voices: a folder, or a list."
)
@click.option("--names", help="How the recordings are named, as in '{command}_{speaker}_{take}'.")
@click.option("--usage", type=options.PATH, help="What people say: sentences, or a log.")
@click.option("--top", type=int, default=20, show_default=True, help="Findings to list.")
@click.option("--seed", type=int, default=0, help="Another seed gives fresh trials.")
@click.option(
    "--timeout", type=float, default=60, show_default=True, help="Seconds for one transcript."
)
@click.option("--resume/--no-resume", default=True, help="Whether to use an earlier run's trials.")
@click.option("--format", "output_format", type=click.Choice(["text", "json"]), default="text")
@click.option("--output", "-o", type=options.PATH, help="Write the log (said,heard,count) here.")
@options.pronunciation_options
@options.grammar_options
@click.option("--calibration", type=options.PATH, help="A file from `confusekit calibrate`.")
@click.option("--workers", type=int, help="Utterances at a time. Default: all cores, up to 4.")
def command(
    paths: tuple[Path, ...], output_format: str, output: Path | None, **settings: Any
) -> None:
    """Try the grammar on a real recogniser, with synthetic speech in noise."""
    from confusekit.library import simulate
    from confusekit.report.as_json import render_json
    from confusekit.report.simulation import render_simulation
    from confusekit.simulation.results import require_log_or_nothing

    if output:
        require_log_or_nothing(output)
    try:
        with options.progress_bar() as progress:
            result = simulate(paths, progress=progress, **settings)
    except KeyboardInterrupt:
        click.echo("Interrupted. The same command resumes from the trials so far.", err=True)
        raise
    if output:
        result.save_log(output)
    options.emit(
        render_json(result) if output_format == "json" else render_simulation(result), None
    )
