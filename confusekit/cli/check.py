import os
import sys
from pathlib import Path
from typing import Any

import click

from confusekit.cli import options
from confusekit.errors import InputError
from confusekit.files.git import has_staged_changes
from confusekit.files.outputs import is_expendable


@click.command("check")
@click.argument("paths", nargs=-1, type=options.PATH)
@click.option("--baseline", type=options.PATH, help="Known problems, which do not fail.")
@click.option("--update-baseline", is_flag=True, help="Record the present problems as known.")
@click.option("--since", metavar="GIT_REF", help="Only what is new since this commit or branch.")
@click.option("--threshold", type=float, help="The greatest distance that fails.")
@click.option("--rule", multiple=True, metavar="NAME=LEVEL", help="error, warning or off.")
@click.option("--config", type=options.PATH, help="Default: confusekit.toml or pyproject.toml.")
@click.option("--only", multiple=True, metavar="NAME", help="This grammar of the settings.")
@click.option("--all", "show_all", is_flag=True, help="Show every problem, not only the worst 20.")
@options.pronunciation_options
@options.grammar_options
@options.measure_options
@options.output_options("text", "json", "sarif", "github")
def command(
    paths: tuple[Path, ...],
    rule: tuple[str, ...],
    since: str | None,
    show_all: bool,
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
    try:
        with options.progress_bar() as progress:
            result = check(paths, rules=rules, since=_base(since), progress=progress, **settings)
    except InputError as error:
        _report_bad_input(error, output_format, output)
        raise
    renderers = {"json": render_json, "sarif": render_sarif, "github": render_github}
    if output_format in renderers:
        options.emit(renderers[output_format](result), output)
    else:
        styled = not output and sys.stdout.isatty()
        options.emit(render_check(result, styled, whole=show_all), output)
    sys.exit(0 if result.passed else 1)


def _base(since: str | None) -> str | None:
    """Under pre-commit, HEAD stands for the state before whatever pre-commit is checking."""
    if since != "HEAD" or not os.environ.get("PRE_COMMIT"):
        return since
    if pushed_onto := os.environ.get("PRE_COMMIT_FROM_REF"):
        return pushed_onto
    if has_staged_changes():
        return since
    click.echo("note: nothing is staged, so the whole grammar counts as new", err=True)
    return None


def _report_bad_input(error: InputError, output_format: str, output: Path | None) -> None:
    """For the program that reads the result; people get the message on standard error."""
    from confusekit.report.as_json import render_json
    from confusekit.report.github import render_github_error
    from confusekit.report.sarif import render_sarif_error

    if output_format == "json":
        cause = {"message": error.cause, "position": error.position}
        text = render_json({"passed": False, "error": cause})
    elif output_format == "sarif":
        text = render_sarif_error(error)
    elif output_format == "github":
        text = render_github_error(error)
    else:
        return
    # The run did not get to all of its inputs, and the output might be one of the rest.
    options.emit(text, output if output and is_expendable(output) else None)
