"""Phrase lists as tables: columns of phrases, and optionally one of intents."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files import spreadsheets
from confusekit.files.tables import read_rows
from confusekit.files.text import read_text
from confusekit.formats import table_layout
from confusekit.formats.phrases import Entry, is_table, phrase_list
from confusekit.formats.table_layout import MAX_TITLE_ROWS, Layout, Row, filled
from confusekit.grammar.model import Grammar, ReadOptions


def claims(path: Path, text: str) -> bool:
    return path.suffix.lower() != ".txt" or is_table(text)


def resembles(path: Path, text: str) -> bool:
    if path.suffix.lower() in spreadsheets.SUFFIXES:
        try:
            sheets = spreadsheets.read_sheets(path).values()
        except InputError:
            return False
        top = [cells for rows in sheets for _, cells in rows[: MAX_TITLE_ROWS + 1]]
    else:
        top = [
            re.split(r"[\t,;|]", line) for line in text[:4096].splitlines()[: MAX_TITLE_ROWS + 1]
        ]
    return any(map(table_layout.has_own_headings, top))


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    entries: list[Entry] = []
    notes = []
    managed: dict[str, str] = {}
    for path in paths:
        is_workbook = path.suffix.lower() in spreadsheets.SUFFIXES
        tables = _sheets(path) if is_workbook else {str(path): list(read_rows(path))}
        lines = [] if is_workbook else read_text(path).split("\n")
        headed = {file for file, rows in tables.items() if _has_header(rows, file, options)}
        for file, rows in tables.items():
            if headed and file not in headed:
                notes.append(f"{file}: not read, as this sheet has no heading for phrases")
            elif rows:
                layout = _layout(rows, file, options)
                entries += _entries(rows, layout, file, lines)
                notes += _described(rows, layout, file)
        managed |= dict.fromkeys(
            tables if is_workbook else (), "change the cell in the spreadsheet"
        )
    return replace(phrase_list(entries, options), notes=tuple(notes), managed_files=managed)


def _sheets(path: Path) -> dict[str, list[Row]]:
    """Where there are several, a sheet is named like a file in a folder."""
    sheets = spreadsheets.read_sheets(path)
    return {str(path / name if len(sheets) > 1 else path): rows for name, rows in sheets.items()}


def _has_header(rows: list[Row], file: str, options: ReadOptions) -> bool:
    if not options.columns:
        return table_layout.from_header(rows, file) is not None
    top = {cell.casefold() for _, cells in rows[: MAX_TITLE_ROWS + 1] for cell in cells}
    return any(name.casefold() in top for _, name in options.columns if not name.isdecimal())


def _layout(rows: list[Row], file: str, options: ReadOptions) -> Layout:
    if options.columns:
        return table_layout.from_names(rows, options.columns, file)
    return table_layout.from_header(rows, file) or table_layout.from_content(rows, file)


def _entries(rows: list[Row], layout: Layout, file: str, lines: list[str]) -> Iterator[Entry]:
    width = max(len(cells) for _, cells in rows)
    headed = filled(rows[layout.header][1])[-1] + 1 if layout.header >= 0 else width
    for line, given in rows[layout.header + 1 :]:
        cells = given + [""] * (width - len(given))
        if any(cells[max(headed, layout.phrases[-1] + 1) :]):
            advice = "head each column" + (
                ", and put a phrase with a comma in quotes" * bool(lines)
            )
            raise InputError(
                f"this row has more cells than the header; {advice}", Position(file, line)
            )
        said = [
            (column, part.strip())
            for column in (*layout.phrases, *layout.synonyms)
            for part in re.split(r"[\n,;|]" if column in layout.synonyms else "\n", cells[column])
            if part.strip()
        ]
        if not said:
            raise InputError("this row has no phrase", Position(file, line))
        intent = "" if layout.intent is None else cells[layout.intent]
        for column, phrase in said:
            # In a spreadsheet the column is the cell's.
            place = _place(lines, line, [*cells[:column], phrase]) if lines else (line, column + 1)
            yield phrase, intent or (said[0][1] if said[1:] else None), Position(file, *place)


def _place(lines: list[str], line: int, texts: list[str]) -> tuple[int, int]:
    """The line and column of the last text, in a row that starts on `line`."""
    row = "\n".join(lines[line - 1 : line + 50]) if '"' in lines[line - 1] else lines[line - 1]
    start = end = 0
    for text in texts:
        start = max(row.find(text, end), end)
        end = start + len(text)
    return line + row.count("\n", 0, start), start - row.rfind("\n", 0, start)


def _described(rows: list[Row], layout: Layout, file: str) -> list[str]:
    """Which columns were read, unless there is only one."""
    headings = rows[layout.header][1] if layout.header >= 0 else []
    used = sorted(
        {column for _, cells in rows[max(layout.header, 0) :] for column in filled(cells)}
    )
    spoken = [*layout.phrases, *layout.synonyms]

    def named(columns: list[int]) -> str:
        names = (
            repr(h) if (h := "".join(headings[c : c + 1])) else f"column {c + 1}" for c in columns
        )
        return ", ".join(names)

    parts = [f"phrases from {named(spoken)}"]
    parts += [] if layout.intent is None else [f"intents from {named([layout.intent])}"]
    if unread := [column for column in used if column not in (*spoken, layout.intent)]:
        parts.append(f"not read: {named(unread)}")
    if layout.header > 0:
        parts.append(f"the header is on line {rows[layout.header][0]}")
    is_plain = (
        not parts[1:] and not used[1:] and (not headings or "phrase" in named(spoken).lower())
    )
    return [] if is_plain else [f"{file}: {'; '.join(parts)}"]
