"""Strings that remember where they were typed, in Python, CSV and JSON files."""

import ast
import csv
import json
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from platform import python_version
from typing import Any, Self

from confusekit.errors import InputError, Position
from confusekit.files.text import read_text

# Many Dragonfly grammars are in Python 2. Each change leaves the strings of a rule in place.
_PYTHON_2 = (
    (r"(?m)(^[ \t]*|[:;][ \t]*)(print|exec)\b(?![ \t]*\()[ \t]*(>>)?", r"\1_ = 0, "),
    (r"(?m)^([ \t]*except [\w.]+|[ \t]*except \(.*\)), *(\w+ *:)", r"\1 as \2"),
    (r"(?m)^([ \t]*raise \w+), ", r"\1 or "),
    (r"\\(?=N|[Uu](?![0-9a-fA-F]{4}))", "/"),
    (r"\bur(?=[\"'])", " r"),
)
_OPENING = re.compile(r"""(?i)[rfu]{0,2}["']+|""")


class Source:
    def __init__(self, path: Path) -> None:
        self.path = path
        # A stray byte in a comment is no reason to refuse a file that Python 2 accepts.
        self.text = read_text(path, errors="replace")
        self._lines = self.text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]

    def parse(self) -> ast.Module:
        try:
            return _parsed(self.text)
        except (SyntaxError, RecursionError, MemoryError) as error:
            reason = getattr(error, "msg", "it nests too deeply")
            cause = f"not valid Python {python_version()}: {reason}"
            position = Position(str(self.path), getattr(error, "lineno", None) or 1)
        text = self.text
        for old, new in _PYTHON_2:
            text = re.sub(old, new, text)
        try:
            return _parsed(text)
        except (SyntaxError, RecursionError, MemoryError):
            raise InputError(cause, position) from None

    def typed(self, text: str, node: ast.expr | ast.stmt) -> "Typed":
        start = self._offset(node.lineno, node.col_offset)
        end = self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return Typed(text, self, start, end)

    def position(self, offset: int) -> Position:
        line = bisect_right(self._starts, offset)
        return Position(str(self.path), line, offset - self._starts[line - 1] + 1)

    def _offset(self, line: int, byte: int) -> int:
        text = self._lines[line - 1]
        column = byte if text.isascii() else len(text.encode()[:byte].decode(errors="ignore"))
        return self._starts[line - 1] + column


class Typed(str):
    """A string, and the stretch of a file that it was typed in or computed from."""

    __slots__ = ("end", "source", "start")
    source: Source
    start: int
    end: int

    def __new__(cls, text: str, source: Source, start: int, end: int) -> Self:
        typed = str.__new__(cls, text)
        typed.source, typed.start, typed.end = source, start, end
        return typed

    def position(self, offset: int = 0) -> Position:
        """Where the word at this offset is typed; where the stretch starts, if it is not."""
        written = self.source.text[self.start : self.end]
        opening = _OPENING.match(written)
        at = opening.end() if opening else 0
        if written.startswith(self, at):
            return self.source.position(self.start + at + offset)
        # Escapes, formatting and strings in several parts shift the words.
        for word in re.finditer(r"\w+|\S", self):
            found = written.find(word[0], at)
            if word.end() > offset:
                return self.source.position(self.start + max(found, 0))
            at = found + len(word[0]) if found >= 0 else at
        return self.source.position(self.start)

    def derive(self, result: Any) -> Any:
        """Gives this string's place to a string, or a list of strings, that was made from it."""
        if type(result) is str:
            return Typed(result, self.source, self.start, self.end)
        return type(result)(self._parts(result)) if isinstance(result, list | tuple) else result

    def _parts(self, parts: Iterable[Any]) -> Iterator[Any]:
        at = self.start
        for part in parts:
            if type(part) is str and (found := self.source.text.find(part, at, self.end)) >= 0:
                at = found + len(part)
                yield Typed(part, self.source, found, at)
            else:
                yield self.derive(part)


def place_of(text: str, otherwise: Position, offset: int = 0) -> Position:
    return text.position(offset) if isinstance(text, Typed) else otherwise


def csv_rows(lines: Iterable[str], **dialect: Any) -> list[list[str]]:
    read = list(lines)
    reader = csv.reader(read, **dialect)
    rows, first = [], 0
    for row in reader:
        line = read[first]
        rows.append(line.derive(row) if isinstance(line, Typed) else row)
        first = reader.line_num
    return rows


def json_value(text: str) -> Any:
    if not isinstance(text, Typed):
        return json.loads(text)
    # The strings of a JSON text come in the order in which a walk of its pairs meets them.
    strings = re.finditer(r'"(?:\\.|[^"\\])*"', text)

    def placed(value: Any) -> Any:
        if isinstance(value, tuple):
            return {placed(key): placed(item) for key, item in value}
        if isinstance(value, str):
            start, end = next(strings).span()
            return Typed(value, text.source, text.start + start, text.start + end)
        return list(map(placed, value)) if isinstance(value, list) else value

    try:
        return placed(json.loads(text, object_pairs_hook=tuple))
    except json.JSONDecodeError as error:
        position = text.source.position(text.start + error.pos)
        raise InputError(f"not valid JSON: {error.msg}", position) from None


def _parsed(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)
