"""Reads the sheets of an Excel or OpenDocument workbook as rows of text."""

import io
import re
from pathlib import Path
from typing import Any

from confusekit.errors import InputError, Position
from confusekit.files.archives import Archive
from confusekit.files.text import read_bytes

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
MAX_CELLS = 10_000_000
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Za-z]+)(\d{1,9})["'][^>]*(?<!/)>""")


def read_sheets(path: Path) -> dict[str, list[tuple[int, list[str]]]]:
    """For each sheet that holds anything: the number and trimmed cells of each such row."""
    from python_calamine import CalamineWorkbook

    data, position = read_bytes(path), Position(str(path))
    if data.startswith(b"PK"):
        _require_small(Archive(path, data), position)
    try:
        has_merges = path.suffix.lower() != ".ods"  # The library cannot read those.
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            name: _rows(book.get_sheet_by_name(name, load_merged_cells=has_merges), has_merges)
            for name in book.sheet_names
        }
    except (KeyboardInterrupt, SystemExit):
        raise
    # A panic in the library's Rust code is no `Exception`.
    except BaseException as error:
        raise InputError(f"cannot be read as a spreadsheet: {error}", position) from None
    return {name: rows for name, rows in sheets.items() if rows}


def _require_small(archive: Archive, position: Position) -> None:
    """The library fills the whole rectangle up to the last cell, however few cells are used."""
    for name in archive.files:
        if cells := _FILLED_CELL.findall(archive.read(name)):
            letters = max((column.upper() for column, _ in cells), key=lambda c: (len(c), c))
            width = sum(26**place * (sign - 64) for place, sign in enumerate(reversed(letters)))
            if width * max(int(row) for _, row in cells) > MAX_CELLS:
                raise InputError(f"a sheet spans more than {MAX_CELLS:,} cells", position)


def _rows(sheet: Any, has_merges: bool) -> list[tuple[int, list[str]]]:
    rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    # An intent is often one cell, merged down beside its phrases.
    for (top, left), (bottom, _) in (has_merges and sheet.merged_cell_ranges) or ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return [(number, cells) for number, cells in enumerate(rows, 1) if any(cells)]


def _text(cell: object) -> str:
    is_whole = isinstance(cell, float) and cell.is_integer()
    return f"{cell:.0f}" if is_whole else str(cell).strip()
