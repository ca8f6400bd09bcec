"""Finds which columns of a table hold phrases, and which holds intents."""

import re
from typing import NamedTuple, TypeAlias

from confusekit.errors import InputError, Position
from confusekit.files.nodes import unknown

_PHRASE_HEADINGS = (
    "phrase",
    "utterance",
    "spoken form",
    "voice command",
    "sample utterance",
    "training phrase",
)
# These may as well be something to say, or describe it.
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
_SYNONYM_HEADINGS = (
    "synonym",
    "alias",
    "aliase",
    "alternative",
    "alternate",
    "variant",
    "variation",
)
# The likeliest first: "command" is the intent beside "phrase", and the phrase beside "action".
_INTENT_HEADINGS = ("intent", "intent name", "meaning", "label", "action", "command")
ROLES = ("phrase", "synonyms", "intent")
MAX_TITLE_ROWS = 5
_ADVICE = "head the columns 'phrase' and 'intent', or give --column phrase=NAME_OR_NUMBER"
_IDENTIFIER = re.compile(r"(?=.*?(\w[_.]\w|[a-z][A-Z]))\S+")

Row: TypeAlias = tuple[int, list[str]]


class Layout(NamedTuple):
    # The index of the header among the rows; -1 if there is none.
    header: int
    phrases: list[int]
    intent: int | None = None
    # Columns whose cells may each list several phrases.
    synonyms: tuple[int, ...] = ()


def filled(cells: list[str]) -> list[int]:
    return [column for column, cell in enumerate(cells) if cell]


def has_own_headings(cells: list[str]) -> bool:
    """Whether the row is the header that only a table of commands has."""
    return {"phrase", "intent"} <= set(map(_heading, cells))


def from_header(rows: list[Row], file: str) -> Layout | None:
    """Title rows have one cell, so the header is the first wider row or one above it."""
    top = rows[: MAX_TITLE_ROWS + 1]
    last = next((i for i, (_, cells) in enumerate(top) if len(filled(cells)) > 1), len(top) - 1)
    layouts = (_under_header(rows, index, file) for index in range(last, -1, -1))
    return next(filter(None, layouts), None)


def from_names(rows: list[Row], named: tuple[tuple[str, str], ...], file: str) -> Layout:
    """The user's columns, each by its heading or its number."""
    start = Position(file, rows[0][0])
    for role, _ in named:
        if role not in ROLES:
            raise InputError(unknown("column role", role, ROLES))
    headings = {name.casefold() for _, name in named if not name.isdecimal()}
    top = [[cell.casefold() for cell in cells] for _, cells in rows[: MAX_TITLE_ROWS + 1]]
    header = max(range(len(top)), key=lambda index: len(headings.intersection(top[index])))
    for name in sorted(headings.difference(top[header])):
        raise InputError(unknown("column", name, list(filter(None, top[header]))), start)
    known = (*_PHRASE_HEADINGS, *_INTENT_HEADINGS)
    if not headings:
        header = next((i for i, row in enumerate(top) if set(map(_heading, row)) & {*known}), -1)
    width = max(len(cells) for _, cells in rows)
    columns: dict[str, list[int]] = {role: [] for role in ROLES}
    for role, name in named:
        if not name.isdecimal():
            columns[role] += [i for i, cell in enumerate(top[header]) if cell == name.casefold()]
        elif len(name) < 9 and 0 < int(name) <= width:
            columns[role].append(int(name) - 1)
        else:
            raise InputError(f"there is no column {name}; they count from 1 to {width}", start)
    if not columns["phrase"] or columns["intent"][1:]:
        raise InputError("--column needs a phrase column, and at most one intent column", start)
    intent = next(iter(columns["intent"]), None)
    return Layout(header, columns["phrase"], intent, tuple(columns["synonyms"]))


def from_content(rows: list[Row], file: str) -> Layout:
    columns = sorted({column for _, cells in rows for column in filled(cells)})
    if len(columns) < 2:
        return Layout(-1, columns)
    widest = max(rows, key=lambda row: len(filled(row[1])))
    if len(columns) > 2:
        cause = f"it is not clear what these {len(columns)} columns hold; {_ADVICE}"
        raise InputError(cause, Position(file, widest[0]))
    for line, cells in rows:
        if len(filled(cells)) == 1:
            cause = f"this row has one cell, but line {widest[0]} has two; {_ADVICE}"
            raise InputError(cause, Position(file, line))
    first, second = (_cells(rows, column) for column in columns)
    if all(cell.isdigit() for cell in first):
        cause = f"the first column may hold phrases or row numbers; {_ADVICE}"
        raise InputError(cause, Position(file, rows[0][0]))
    signs = _intent_signs(first), _intent_signs(second)
    if signs[0] > signs[1]:
        return Layout(-1, [columns[1]], columns[0])
    if signs[0] < signs[1] or (_has_spaces(first) and not _has_spaces(second)):
        return Layout(-1, [columns[0]], columns[1])
    raise InputError(f"either column may hold the phrases; {_ADVICE}", Position(file, rows[0][0]))


def _heading(cell: str) -> str:
    """`Phrases`, `phrase_2` and `Phrase(s)` are all `phrase`."""
    words = re.sub(r"[\W_]+", " ", cell.lower().replace("(s)", "")).strip()
    return re.sub(r"(?<=\D) ?\d+$", "", words).removesuffix("s")


def _under_header(rows: list[Row], index: int, file: str) -> Layout | None:
    (line, cells), below = rows[index], rows[index + 1 :]
    names, position = list(map(_heading, cells)), Position(file, line)
    is_title = bool(index) and len(filled(cells)) == 1

    def headed(headings: tuple[str, ...]) -> list[int]:
        return [column for h in headings for column, name in enumerate(names) if name == h]

    sure, likely = sorted(headed(_PHRASE_HEADINGS)), headed(_LIKELY_HEADINGS)
    synonyms = tuple(
        column
        for column, name in enumerate(names)
        if any(word.removesuffix("s") in _SYNONYM_HEADINGS for word in name.split())
    )
    if not sure and not likely:
        if "intent" not in names or is_title:
            return None
        others = [c for c in filled(cells) if names[c] != "intent" and c not in synonyms]
        if len(others) != 1:
            raise InputError(f"no column holds phrases; {_ADVICE}", position)
        return Layout(index, others, names.index("intent"), synonyms)
    # A column of names such as `lights_on` is not spoken.
    named = [c for c in likely if any(_intent_signs(_cells(below, c))[:2])]
    phrases = sure or [column for column in likely if column not in named] or likely[:1]
    identifiers = [column for column in named if _intent_signs(_cells(below, column))[0]]
    intents = [c for c in (*headed(_INTENT_HEADINGS), *identifiers) if c not in phrases]
    if not sure and len({names[column] for column in phrases}) > 1:
        either = " or ".join(repr(cells[column]) for column in sorted(phrases))
        raise InputError(f"the phrases may be under {either}; {_ADVICE}", position)
    is_entry = len(filled(cells)) == 2 and any(map(_IDENTIFIER.fullmatch, cells))
    if not sure and not intents and not phrases[1:] and (is_title or is_entry):
        return None
    return Layout(index, phrases, next(iter(intents), None), synonyms)


def _cells(rows: list[Row], column: int) -> list[str]:
    return [cell for _, cells in rows for cell in cells[column : column + 1] if cell]


def _has_spaces(cells: list[str]) -> bool:
    return any(" " in cell for cell in cells)


def _intent_signs(cells: list[str]) -> tuple[bool, bool, bool]:
    """Intents are written like `lights_on`, or repeat; phrases do neither."""
    identifiers = sum(bool(_IDENTIFIER.fullmatch(cell)) for cell in cells)
    repeat = len(set(cells)) < len(cells)
    return identifiers > len(cells) / 2, repeat and not _has_spaces(cells), repeat
