import sys
from pathlib import Path
from typing import Any

import click

from confusekit.cli import options


@click.command("check")
@click.argument("paths", nargs=-1, type=options.PATH)
@click.option("--baseline", type=options.PATH, help="Known problems, which do not fail.")
@click.option("--update-baseline", is_flag=True, help="Record the present problems as known.")
@click.option("--since", metavar="GIT_REF", help="Only what is new since this commit or branch.")
@click.option("--threshold", type=float, help="The greatest distance that fails.")
@click.option("--rule", multiple=True, metavar="NAME=LEVEL", help="error, warning or off.")
@click.option("--config", type=options.PATH, help="Default: confusekit.toml or pyproject.toml.")
@click.option("--only", multiple=True, metavar="NAME", help="This grammar of the settings.")
@options.pronunciation_options
@options.grammar_options
@options.measure_options
@options.output_options("text", "json", "sarif", "github")
def command(
    paths: tuple[Path, ...],
    rule: tuple[str, ...],
    output_format: str,
    output: Path | None,
    **settings: Any,
) -> None:
    """Fail if a grammar has confusions. Without PATHS, check those of the settings."""
    from confusekit.lint.checking import check
    from confusekit.lint.links import refuse_links_out
    from confusekit.report.as_json import render_json
    from confusekit.report.github import render_github
    from confusekit.report.lint import render_check
    from confusekit.report.sarif import render_sarif

    refuse_links_out(output)
    rules = dict(text.partition("=")[::2] for text in rule)
    with options.progress_bar() as progress:
        result = check(paths, rules=rules, progress=progress, **settings)
    renderers = {"json": render_json, "sarif": render_sarif, "github": render_github}
    if output_format in renderers:
        options.emit(renderers[output_format](result), output)
    else:
        options.emit(render_check(result, styled=not output and sys.stdout.isatty()), output)
    sys.exit(0 if result.passed else 1)
