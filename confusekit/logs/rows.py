"""The rows of a log, from a table, from JSON or from memory."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from confusekit.errors import InputError, Position
from confusekit.files.tables import read_rows
from confusekit.files.text import read_text

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
# What a message calls rows that come from memory.
IN_MEMORY = "<rows>"
# These name what was said, unless another column does; NeMo has `text` and `pred_text`.
_EITHER_SIDE = "transcript transcription text"
# Each field with its names, the preferred first.
_NAMES = {
    "said": "said reference ref truth ground_truth expected spoken sentence target prompt "
    f"utterance {_EITHER_SIDE} phrase command",
    "heard": f"heard hypothesis hyp recognised recognized prediction pred_text asr {_EITHER_SIDE}",
    "count": "count counts frequency times",
    "interpretation": "interpretation said_interpretation intent said_intent",
    "heard_interpretation": "heard_interpretation heard_intent",
}
_TITLE_ROWS = 20
_COUNT = re.compile(r"\d{1,12}(?:[.,]00?)?|\d{1,3}(?:[ '\u00a0\u202f]\d{3}){1,3}")
_SCIENTIFIC = re.compile(r"\d(?:\.\d+)?[eE]\+?0?\d")

# Where each field stands among the cells of a row.
_Places = tuple[int | None, ...]


class Row(NamedTuple):
    line: int
    said: str
    heard: str = ""
    times: str = "1"
    interpretation: str = ""
    heard_interpretation: str = ""


class Columns:
    """Finds the fields of a log among the names of columns. Usage needs only one side."""

    def __init__(
        self,
        named: Mapping[str, str] | None = None,
        sides: int = 2,
        heard_names: str = _NAMES["heard"],
    ) -> None:
        self.named, self.sides = dict(named or {}), sides
        self._names = _NAMES | {"heard": heard_names}
        self._places: dict[tuple[str, ...], _Places | None] = {}
        if unknown := self.named.keys() - _NAMES.keys():
            raise InputError(f"a log has no field {min(unknown)!r}; expected {', '.join(_NAMES)}")

    def locate(self, names: Iterable[str]) -> _Places | None:
        names = tuple(names)
        if names not in self._places:
            self._places[names] = self._locate([_key(name) for name in names])
        return self._places[names]

    def _locate(self, keys: list[str]) -> _Places | None:
        if any(_key(name) not in keys for name in self.named.values()):
            return None
        found = {field: keys.index(_key(name)) for field, name in self.named.items()}
        for field, names in self._names.items():
            places = (keys.index(name) for name in names.split() if name in keys)
            if free := [place for place in places if place not in found.values()]:
                found.setdefault(field, free[0])
        if len(found.keys() & {"said", "heard"}) < self.sides:
            return None
        if "said" not in found:
            found["said"] = found.pop("heard")
        return tuple(map(found.get, _NAMES))

    def __str__(self) -> str:
        wanted = dict.fromkeys(("said", "heard")[: self.sides]) | self.named
        return " and ".join(
            repr(name or self._names[field].split()[0]) for field, name in wanted.items()
        )


def is_count(cell: str) -> bool:
    return bool(
        _COUNT.fullmatch(cell) or (_SCIENTIFIC.fullmatch(cell) and float(cell).is_integer())
    )


def count_of(row: Row, file: str) -> int:
    if row.times == "1":
        return 1
    if not is_count(row.times):
        cause = f"the count must be a whole number in plain digits, not {row.times!r}"
        raise InputError(cause, Position(file, row.line))
    if _SCIENTIFIC.fullmatch(row.times):
        return int(float(row.times))
    return int(re.sub(r"[.,].*|\D", "", row.times))


def numbered_lines(text: str) -> list[tuple[int, str]]:
    return [(n, line) for n, line in enumerate(map(str.strip, text.split("\n")), 1) if line]


def table_rows(path: Path, columns: Columns) -> Iterator[Row]:
    rows = read_rows(path)
    found = ((line, cells, columns.locate(cells)) for line, cells in islice(rows, _TITLE_ROWS))
    line, header, places = next((row for row in found if row[2]), (1, [], None))
    if places is None:
        raise InputError(
            f"expected a header with the columns {columns}; `evaluate` and `calibrate` take other "
            "names with --column said=NAME --column heard=NAME. JSON needs the suffix .jsonl, and "
            "transcripts two files, reference then hypothesis",
            Position(str(path), line),
        )
    keys = [_key(name) for name in header]
    if repeated := [keys[i] for i in places if i is not None and keys.count(keys[i]) > 1]:
        raise InputError(f"two columns are named {repeated[0]!r}", Position(str(path), line))
    for line, cells in rows:
        if any(cells[len(header) :]):
            cause = "this row has more cells than the header; quote text that holds the separator"
            raise InputError(cause, Position(str(path), line))
        # Logs that were joined repeat the header; a lone word may well be a command.
        if cells != header or len(header) == 1:
            yield Row(line, *_pick(cells, places))


def json_rows(path: Path, columns: Columns) -> Iterator[Row]:
    """One object a line, or one array of them."""
    decoder, text = json.JSONDecoder(parse_int=str, parse_float=str), read_text(path)
    is_array = text.lstrip().startswith("[")
    for line, piece in [(0, text)] if is_array else numbered_lines(text):
        try:
            records = decoder.decode(piece) if is_array else [decoder.decode(piece)]
        except (json.JSONDecodeError, RecursionError) as error:
            cause = 'expected one JSON object a line, such as {"said": "on", "heard": "off"}'
            position = Position(str(path), line or getattr(error, "lineno", 0))
            raise InputError(cause, position) from None
        for record in records:
            row = _record_row(record, columns, Position(str(path), line))
            if "\\u" in piece:  # An escape can hold half a character, which cannot be printed.
                row = Row(line, *(cell.encode(errors="replace").decode() for cell in row[1:]))
            yield row


def memory_rows(source: Any, columns: Columns) -> Iterator[Row]:
    """Tuples, dicts, a data frame, or a mapping from texts to their counts."""
    if hasattr(source, "columns"):
        source = source.to_dict("records")
    elif isinstance(source, Mapping):
        source = [(*key, n) if isinstance(key, tuple) else (key, n) for key, n in source.items()]
    if not isinstance(source, Iterable):
        raise InputError(f"expected a path or rows, not {type(source).__name__}")
    for line, record in enumerate(source, 1):
        yield _record_row(record, columns, Position(IN_MEMORY, line))


def _record_row(record: object, columns: Columns, position: Position) -> Row:
    cells: Sequence[object] = ()
    places = None
    if isinstance(record, Mapping):
        cells, places = list(record.values()), columns.locate(map(str, record))
    elif isinstance(record, str | tuple | list):
        cells = [record] if isinstance(record, str) else record
        is_counted = len(cells) == 2 and columns.sides == 1 and not isinstance(cells[1], str)
        names = ("said", "count") if is_counted else tuple(_NAMES)[: len(cells)]
        places = columns.locate(names)
    if places is None:
        raise InputError(f"expected a row with the fields {columns}", position)
    picked = _pick(cells, places)
    if any(isinstance(cell, list | tuple | dict | bool) for cell in picked[:3]):
        raise InputError("said and heard must be text, and count a number", position)
    return Row(position.line, *map(_text, picked))


def _text(cell: object) -> str:
    if cell is None or str(cell) == "<NA>" or cell != cell:  # A data frame's empty cell is NaN.
        return ""
    return json.dumps(cell, sort_keys=True) if isinstance(cell, list | dict) else str(cell)


def _key(name: str) -> str:
    return re.sub(r"[-\s]+", "_", name.strip().lower())


def _pick(cells: Sequence[Any], places: _Places) -> list[Any]:
    picked = [cells[i] if i is not None and i < len(cells) else "" for i in places]
    if places[2] is None:
        picked[2] = "1"
    return picked
