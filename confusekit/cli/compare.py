from pathlib import Path
from typing import Any

import click

from confusekit.cli import options


@click.command("compare")
@click.argument("a")
@click.argument("b")
@options.pronunciation_options
@options.measure_options
@options.output_options("text", "json")
def command(a: str, b: str, output_format: str, output: Path | None, **settings: Any) -> None:
    """Explain how alike two phrases sound, under every measure."""
    from confusekit.distances.comparing import compare
    from confusekit.report.as_json import render_json
    from confusekit.report.comparison import render_comparison

    render = render_json if output_format == "json" else render_comparison
    options.emit(render(compare(a, b, **settings)), output)
