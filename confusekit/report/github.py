"""The lint's result as workflow commands, which GitHub Actions shows as annotations."""

import os
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.project import project_root
from confusekit.lint.results import CheckResult
from confusekit.report.lint import closing_lines
from confusekit.report.terminal import printable

BAD_INPUT = "bad-input"
# Of each severity, for one step.
_ANNOTATIONS_SHOWN = 10


def render_github(result: CheckResult) -> str:
    lines = [
        _annotation(problem.severity, problem.rule, problem.message, problem.position)
        for problem in result.problems
    ]
    if max(result.errors, result.warnings) > _ANNOTATIONS_SHOWN:
        message = (
            f"GitHub shows the worst {_ANNOTATIONS_SHOWN} errors and {_ANNOTATIONS_SHOWN} "
            f"warnings; the log has all {len(result.problems):,} problems"
        )
        lines.append(_annotation("notice", "confusekit", message, None))
    lines += [line.plain for line in closing_lines(result)]
    return "".join(f"{line}\n" for line in lines)


def render_github_error(error: InputError) -> str:
    return _annotation("error", BAD_INPUT, error.cause, error.position) + "\n"


def repository_path(file: str) -> Path:
    """From the root of the current project, as code hosts expect; absolute if outside it."""
    path, root = Path(os.path.realpath(file)), project_root(Path())
    return path.relative_to(root) if path.is_relative_to(root) else path


def _annotation(level: str, title: str, message: str, position: Position | None) -> str:
    properties: dict[str, object] = {"title": title}
    if position:
        name = repository_path(position.file).as_posix()
        place = {"file": name, "line": max(position.line, 1), "col": position.column}
        # The log shows the message alone, so it repeats the place.
        properties, message = place | properties, f"{position}: {message}"
    listed = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items())
    return f"::{level} {listed}::{_data(message)}"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
