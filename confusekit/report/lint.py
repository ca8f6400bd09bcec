"""The lint's result as text: one problem a line, as compilers print them."""

from collections import Counter
from collections.abc import Iterable

from rich.console import Group, RenderableType
from rich.text import Text

from confusekit.figures import counted
from confusekit.lint.results import CheckResult, Problem
from confusekit.report.terminal import literal

_SHOWN = 20
_STYLES = {"error": "bold red", "warning": "yellow"}


def _problem_lines(result: CheckResult, problems: Iterable[Problem]) -> list[Text]:
    lines = []
    for problem in problems:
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


def _rest_lines(problems: Iterable[Problem]) -> list[Text]:
    rules = Counter(problem.rule for problem in problems)
    by_rule = ", ".join(f"{count:,} {rule}" for rule, count in rules.most_common())
    rest = f"… and {rules.total():,} more ({by_rule}); --all shows them."
    return [Text(rest)] if rules else []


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


def render_check(result: CheckResult, styled: bool = False, whole: bool = False) -> RenderableType:
    """The worst problems and a count of the rest, unless `whole`.

    Plain text is a string, so that no width wraps a problem onto a second line.
    """
    shown = result.problems if whole else result.problems[:_SHOWN]
    rest = result.problems[len(shown) :]
    lines = [*_problem_lines(result, shown), *_rest_lines(rest), *closing_lines(result)]
    if styled and any(problem.finding for problem in result.problems):
        lines.append(Text("`confusekit fix` proposes edits.", "dim"))
    return Group(*lines) if styled else "".join(f"{line.plain}\n" for line in lines)
