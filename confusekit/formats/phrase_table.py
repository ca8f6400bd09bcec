"""Phrase lists as CSV or TSV: a column of phrases, and optionally one of intents."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

from confusekit.errors import InputError, Position
from confusekit.files.tables import read_rows
from confusekit.formats.phrases import phrase_list
from confusekit.grammar.model import Grammar, ReadOptions

# The likeliest first: "command" is the intent beside "phrase", and the phrase beside "action".
_SURE_HEADINGS = ("phrase", "utterance", "spoken form", "voice command")
# These may as well be something to say.
_LIKELY_HEADINGS = (
    "sentence",
    "text",
    "transcript",
    "example",
    "word",
    "keyword",
    "command",
    "name",
)
_INTENT_HEADINGS = ("intent", "intent name", "meaning", "label", "action", "category", "command")
MAX_TITLE_ROWS = 5
_HEADER_ADVICE = "name the columns in a header row: phrase, intent"
_IDENTIFIER = re.compile(r"(?=.*?(\w[_.]\w|[a-z][A-Z]))\S+")

_Row: TypeAlias = tuple[int, list[str]]


class _Layout(NamedTuple):
    first_row: int
    width: int
    phrase: int
    intent: int | None
    # What the header made the reader pass over, where that may come as a surprise.
    note: str = ""


def claims(path: Path, text: str) -> bool:
    return True


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    phrases, notes = [], []
    for path in paths:
        file, rows = str(path), list(read_rows(path))
        layout = _from_header(rows, file) or _from_content(rows, file)
        notes += [f"{file}: {layout.note}"] if layout.note else []
        phrases += [
            _entry(cells, layout, Position(file, line)) for line, cells in rows[layout.first_row :]
        ]
    return replace(phrase_list(phrases, options), notes=tuple(notes))


def _entry(
    cells: list[str], layout: _Layout, position: Position
) -> tuple[str, str | None, Position]:
    if any(cells[layout.width :]):
        cause = "this row has more cells than the header; put a phrase with a comma in quotes"
        raise InputError(cause, position)
    cells = cells + [""] * layout.width
    if not cells[layout.phrase]:
        raise InputError("this row has no phrase", position)
    return cells[layout.phrase], None if layout.intent is None else cells[layout.intent], position


def _filled(cells: list[str]) -> list[int]:
    return [column for column, cell in enumerate(cells) if cell]


def _column(names: list[str], headings: tuple[str, ...], taken: int | None = None) -> int | None:
    found = (names.index(heading) for heading in headings if heading in names)
    return next((column for column in found if column != taken), None)


def _from_header(rows: list[_Row], file: str) -> _Layout | None:
    """Title rows have one cell, so the header is the first wider row or one above it."""
    top = rows[: MAX_TITLE_ROWS + 1]
    last = next((i for i, (_, cells) in enumerate(top) if len(_filled(cells)) > 1), len(top) - 1)
    for index in range(last, -1, -1):
        line, cells = top[index]
        if columns := _named_columns(cells, index, Position(file, line)):
            phrase, intent = columns
            note = f"the lines above the header on line {line} are not phrases" if index else ""
            if intent is None and (
                len(_filled(cells)) > 1 or "phrase" not in cells[phrase].lower()
            ):
                note = f"the phrases are those under the heading {cells[phrase]!r} on line {line}"
            return _Layout(index + 1, _filled(cells)[-1] + 1, phrase, intent, note)
    return None


def _named_columns(
    cells: list[str], index: int, position: Position
) -> tuple[int, int | None] | None:
    """The columns of phrases and intents, if this row is a header."""
    names = [re.sub(r"[\W_]+", " ", cell.lower()).strip().removesuffix("s") for cell in cells]
    filled = _filled(cells)
    phrase = _column(names, _SURE_HEADINGS + _LIKELY_HEADINGS)
    intent = _column(names, _INTENT_HEADINGS, phrase)
    if phrase is None:
        if "intent" not in names or (index and len(filled) == 1):
            return None
        if len(filled) != 2:
            raise InputError(f"no column holds phrases; {_HEADER_ADVICE}", position)
        return next(column for column in filled if column != intent), intent
    if intent is None and names[phrase] in _LIKELY_HEADINGS:
        is_entry = len(filled) == 2 and any(map(_IDENTIFIER.fullmatch, cells))
        if is_entry or (index and len(filled) == 1):
            return None
    return phrase, intent


def _from_content(rows: list[_Row], file: str) -> _Layout:
    columns = sorted({column for _, cells in rows for column in _filled(cells)})
    if len(columns) < 2:
        return _Layout(0, max(columns, default=0) + 1, max(columns, default=0), None)
    widest = max(rows, key=lambda row: len(_filled(row[1])))
    if len(columns) > 2:
        cause = f"it is not clear what these {len(columns)} columns hold; {_HEADER_ADVICE}"
        raise InputError(cause, Position(file, widest[0]))
    for line, cells in rows:
        if len(_filled(cells)) == 1:
            cause = f"this row has one cell, but line {widest[0]} has two; {_HEADER_ADVICE}"
            raise InputError(cause, Position(file, line))
    first, second = ([cells[column] for _, cells in rows] for column in columns)
    if all(cell.isdigit() for cell in first):
        cause = f"the first column may hold phrases or row numbers; {_HEADER_ADVICE}"
        raise InputError(cause, Position(file, rows[0][0]))
    phrase, intent = columns[::-1] if _intent_signs(first) > _intent_signs(second) else columns
    return _Layout(0, columns[-1] + 1, phrase, intent)


def _intent_signs(cells: list[str]) -> tuple[bool, bool]:
    """Intents are often written like `lights_on`, and are single words that repeat."""
    identifiers = sum(bool(_IDENTIFIER.fullmatch(cell)) for cell in cells)
    repeat = len(set(cells)) < len(cells) and not any(" " in cell for cell in cells)
    return identifiers > len(cells) / 2, repeat
