"""One finding, and one alignment, on a terminal."""

from collections.abc import Sequence
from itertools import accumulate

from rich.cells import cell_len
from rich.text import Text

from confusekit.distances.edits import AlignedPhones
from confusekit.listing import listed
from confusekit.report.terminal import literal, printable
from confusekit.results import Finding, Sentence

RISK_STYLES = {"high": "bold red", "medium": "yellow", "low": "dim"}
_LIST_WIDTH = 100
_KIND_NOTES = {
    "same-text": "one text with two meanings",
    "homophones": "homophones",
    "wildcard": "a wildcard takes these words",
    "chain": "sounds like two commands in a row",
}


def aligned_phones(alignment: Sequence[AlignedPhones]) -> tuple[Text, Text]:
    """Two rows of equal width. Differing phones stand in brackets, and a gap is a dash."""
    rows = Text(), Text()
    for column in alignment:
        phones = [printable(phone or "-") for phone in (column.a, column.b)]
        width = max(map(cell_len, phones))
        for row, phone in zip(rows, phones, strict=True):
            padded = phone + " " * (width - cell_len(phone))
            if column.a == column.b:
                row.append(f"{padded} ")
            else:
                row.append(f"[{padded}]", "bold red").append(" ")
    return rows


def headline(finding: Finding) -> str:
    a, b = (f'"{span}"' if span else "nothing" for span in finding.spans)
    if a == b and finding.kind == "chain":
        return f"{a}: also two commands in a row"
    words = a if a == b else f"{a} / {b}"
    return f"{words}: {_KIND_NOTES[finding.kind]}" if finding.kind in _KIND_NOTES else words


def some_of(names: Sequence[str], shown: int = 4) -> str:
    """As many as fit on a line, and the number of the rest."""
    widths = accumulate(len(name) + 2 for name in names[:shown])
    return listed(names, max(1, sum(width <= _LIST_WIDTH for width in widths)))


def finding_lines(number: int, finding: Finding, mark_guesses: bool) -> list[Text]:
    risk = Text(f"{finding.risk} {finding.distance:.2f}", RISK_STYLES[finding.risk])
    lines = [Text.assemble(f"{number:>2}. ", risk, "  ", literal(headline(finding), "bold"))]
    sides = finding.a, finding.b
    if finding.alignment:
        for phones, side in zip(aligned_phones(finding.alignment), sides, strict=True):
            lines.append(Text.assemble("    ", phones, " ", literal(side.text)))
    elif finding.a.text.lower() != finding.spans[0]:
        lines.append(literal(f"    {finding.a.text}"))
    lines += [
        Text.assemble("    ", _place(side), "  ", literal(str(side.meaning))) for side in sides
    ]
    others = [name for name in finding.intents if name not in (finding.a.intent, finding.b.intent)]
    notes = {
        "likewise": [
            a if a == b else f"{a or 'nothing'} / {b or 'nothing'}" for a, b in finding.family
        ],
        "also affects": others,
        "guessed pronunciation": finding.guessed if mark_guesses else (),
    }
    lines += [
        literal(f"    {label}: {some_of(names)}", "dim") for label, names in notes.items() if names
    ]
    return lines


def _place(side: Sentence) -> Text:
    return literal(str(side.position), "cyan")
