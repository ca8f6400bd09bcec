"""The lint's result as workflow commands, which GitHub Actions shows as annotations."""

import os
from pathlib import Path

from confusekit.files.project import project_root
from confusekit.lint.results import CheckResult
from confusekit.report.lint import closing_lines
from confusekit.report.terminal import printable


def render_github(result: CheckResult) -> str:
    lines = []
    # GitHub shows only the first few annotations of a step, so errors go first.
    for problem in sorted(result.problems, key=lambda problem: problem.severity != "error"):
        file, line, column = problem.position
        name = repository_path(file).as_posix()
        properties = {"file": name, "line": max(line, 1), "col": column, "title": problem.rule}
        listed = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items())
        # The log shows the message alone, so it repeats the place.
        message = _data(f"{problem.position}: {problem.message}")
        lines.append(f"::{problem.severity} {listed}::{message}")
    lines += [line.plain for line in closing_lines(result)]
    return "".join(f"{line}\n" for line in lines)


def repository_path(file: str) -> Path:
    """From the root of the current project, as code hosts expect; absolute if outside it."""
    path, root = Path(os.path.realpath(file)), project_root(Path())
    return path.relative_to(root) if path.is_relative_to(root) else path


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
