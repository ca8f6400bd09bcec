"""Puts users' text on a terminal as text."""

import io
import re
from collections.abc import Iterable

from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
# A CI runner obeys `::command::` at the start of a line, and `##[command]` anywhere.
_CI_COMMAND = re.compile(r"^(\s*:)(?=:)|(#)(?=#(?:vso)?\[)")


def printable(text: str) -> str:
    """The text on one line, with control characters and CI commands written as escapes."""
    text = _CONTROL.sub(lambda match: ascii(match.group())[1:-1], text)
    return _CI_COMMAND.sub(lambda match: match.group() + "\\", text)


def literal(text: str, style: str = "") -> Text:
    """Users' text for rich, which would read a bare string as markup."""
    return Text(printable(text), style=style)


def labelled(
    rows: Iterable[tuple[str, RenderableType]],
    style: str = "bold",
    gap: int = 2,
    least_width: int = 0,
) -> Table:
    """Labels in a column, beside texts that wrap clear of it."""
    labels = Column(style=style, no_wrap=True)
    table = Table.grid(labels, Column(overflow="fold"), padding=(0, gap, 0, 0))
    for label, content in rows:
        table.add_row(label.ljust(least_width), content)
    return table


def render_plain(result: RenderableType) -> str:
    """Text for a file or a pipe: no colour, and wide enough that lines stay whole."""
    buffer = io.StringIO()
    Console(file=buffer, width=400, color_system=None, force_terminal=False).print(result)
    # Wrapping may have moved users' text to the start of a line.
    return "".join(printable(line.rstrip()) + "\n" for line in buffer.getvalue().splitlines())
