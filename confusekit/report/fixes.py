"""What `fix` changed and what it left, on a terminal."""

from rich.console import Group, RenderableType
from rich.text import Text

from confusekit.remedy import Remedy
from confusekit.report.suggestions import provenance_lines
from confusekit.report.terminal import literal
from confusekit.rewording.fixing import Fix


def render_fix(result: Fix) -> RenderableType:
    lines = [Text(_headline(result), "bold")]
    made = "Changed" if result.written else "In the diff"
    for title, remedies in ((made, result.remedies), ("To do by hand", result.by_hand)):
        if remedies:
            lines += [Text(), Text(title, "bold"), *map(_remedy_line, remedies)]
    if result.remedies:
        lines += [Text(), Text(_next_step(result))]
    return Group(*lines, Text(), *provenance_lines(result.basis))


def _headline(result: Fix) -> str:
    (before, after), (old, new) = result.pairs, result.syllables
    pairs = f"{before:,} {'pair sounds' if before == 1 else 'pairs sound'} alike"
    if not before:
        return "Nothing to fix."
    numbers = f", {result.number_pairs:,} of them between numbers" if result.number_pairs else ""
    if not result.remedies:
        reason = "No safe edit was found" if result.can_edit else "These files cannot be edited"
        return f"{pairs}{numbers}. {reason}."
    length = f"The wordings are {new / max(old, 1):.2f} times as long."
    return f"{pairs}. The edits leave {after:,}{numbers}. {length}"


def _next_step(result: Fix) -> str:
    if result.written:
        return "Read the new wordings. A program that acts on the words themselves needs them too."
    return "Read the new wordings, keep any old one with --pin, and apply the rest with --write."


def _remedy_line(remedy: Remedy) -> Text:
    place = literal(f"{remedy.position}  " if remedy.position else "", "cyan")
    return Text.assemble("  ", place, literal(remedy.text))
