"""The lint's result as text: one problem a line, as compilers print them."""

from rich.console import Group, RenderableType
from rich.text import Text

from confusekit.lint.results import CheckResult
from confusekit.report.analysis import counted
from confusekit.report.terminal import literal

_STYLES = {"error": "bold red", "warning": "yellow"}


def problem_lines(result: CheckResult) -> list[Text]:
    lines = []
    for problem in result.problems:
        file, line, column = problem.position
        label = f" [{problem.grammar}]" if len(result.grammars) > 1 else ""
        lines.append(
            Text.assemble(
                literal(f"{file}:{max(line, 1)}:{column}: ", "cyan"),
                (f"{problem.severity} {problem.rule}: ", _STYLES[problem.severity]),
                literal(problem.message + label),
            )
        )
    return lines


def notes(result: CheckResult) -> list[str]:
    return [
        f"{grammar.name}: {note}" if len(result.grammars) > 1 else note
        for grammar in result.grammars
        for note in grammar.notes
    ]


def closing_lines(result: CheckResult) -> list[Text]:
    lines = [literal(f"note: {note}", "dim") for note in notes(result)]
    if update := result.baseline_update:
        changes = f"{update.added:,} added, {update.removed:,} removed"
        lines.append(literal(f"Wrote {update.file}: {changes}."))
    counts = (result.errors, "error"), (result.warnings, "warning")
    found = ", ".join(counted(*count) for count in counts if count[0]) or "No problems"
    hidden = {
        "known": sum(grammar.known for grammar in result.grammars),
        "accepted": sum(grammar.accepted for grammar in result.grammars),
    }
    aside = ", ".join(f"{count:,} {label}" for label, count in hidden.items() if count)
    return [*lines, Text(f"{found} ({aside})." if aside else f"{found}.", "bold")]


def render_check(result: CheckResult, styled: bool = False) -> RenderableType:
    """Plain text is a string, so that no width wraps a problem onto a second line."""
    lines = [*problem_lines(result), *closing_lines(result)]
    return Group(*lines) if styled else "".join(f"{line.plain}\n" for line in lines)
