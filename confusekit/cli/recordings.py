"""`confusekit recordings`"""

from pathlib import Path
from typing import Any

import click

from confusekit.cli.options import PATH, emit, output_options, progress_bar


@click.command("recordings")
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--names", metavar="PATTERN", help="Such as '{speaker}/{command}_{take}'.")
@click.option("--dtw-threshold", type=float, help="TH in max(distance - TH, 0). Default: 0.")
@click.option("--dtw-power", type=float, help="Raise frame distances to this power. Default: 1.")
@click.option("--top", type=int, default=10, show_default=True, help="Closest pairs to show.")
@click.option("--workers", type=int, help="Threads. Default: all cores.")
@output_options("text", "json")
def command(folder: Path, output_format: str, output: Path | None, **options: Any) -> None:
    """See which commands your own recordings confuse.

    DIR holds a few WAV or FLAC takes of each command, named like stop_1.wav or stop/1.wav.
    """
    from confusekit.evaluation.recordings import analyze_recordings
    from confusekit.report.as_json import render_json
    from confusekit.report.recordings import render_recordings

    with progress_bar() as progress:
        report = analyze_recordings(folder, progress=progress, **options)
    emit(render_json(report) if output_format == "json" else render_recordings(report), output)
