"""Text from a file that knows the line and column of each of its characters."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node
from confusekit.files.text import read_text
from confusekit.grammar.tree import Text

_ESCAPE = re.compile(r"\\(?:u[dD][89abAB]..\\u....|u....|U.{8}|x..|.)", re.DOTALL)
_VISIBLE = re.compile(r"\S|\Z")


class Source:
    """The text of one file."""

    def __init__(self, path: Path) -> None:
        self.file, self.text = str(path), read_text(path)
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def position(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset)
        return Position(self.file, line, offset - self._line_starts[line - 1] + 1)

    def whole(self) -> "Passage":
        return Passage(self.text, self, range(len(self.text) + 1))

    def scalar(self, node: Node) -> "Passage":
        """A YAML or JSON scalar, which may be quoted, escaped, folded or a block."""
        text = node.text()
        at = self._line_starts[node.position.line - 1] + node.position.column - 1
        opener = self.text[at : at + 1]
        if opener in ("|", ">"):
            at = self._line_starts[node.position.line]
        elif opener in ("'", '"'):
            at += 1
        if self.text.startswith(text, at):
            return Passage(text, self, range(at, at + len(text) + 1))
        offsets = []
        for character in text:
            escape = _ESCAPE.match(self.text, at) if opener == '"' else None
            if not escape and not character.isspace() and (seen := _VISIBLE.search(self.text, at)):
                at = seen.start()
            offsets.append(min(at, len(self.text)))
            if escape:
                at = escape.end()
            elif not character.isspace() or self.text[at : at + 1].isspace():
                at += 1 + (character == opener == "'")
        return Passage(text, self, [*offsets, min(at, len(self.text))])


class Passage(NamedTuple):
    text: str
    source: Source
    # Where each character stands in the source, and where the last one ends.
    offsets: Sequence[int]

    @property
    def position(self) -> Position:
        return self.source.position(self.offsets[0])

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.position)

    def spoken(self) -> Text:
        return Text(self.text, self.position)

    def part(self, start: int, end: int | None = None) -> "Passage":
        end = len(self.text) if end is None else end
        return Passage(self.text[start:end], self.source, self.offsets[start : end + 1])

    def stripped(self) -> "Passage":
        start = len(self.text) - len(self.text.lstrip())
        return self.part(start, start + len(self.text.strip()))

    def lines(self) -> "list[Passage]":
        """The lines that are not blank, stripped."""
        return [self.part(*line.span()).stripped() for line in re.finditer(r"\S.*", self.text)]

    def split(self, pattern: re.Pattern[str]) -> "Iterator[tuple[Passage, re.Match[str] | None]]":
        """Each match with the text before it, and then the rest."""
        start = 0
        for match in pattern.finditer(self.text):
            yield self.part(start, match.start()), match
            start = match.end()
        yield self.part(start), None


class Passages:
    """Finds scalars in their files, and reads each file once."""

    def __init__(self) -> None:
        self._sources: dict[str, Source] = {}

    def of(self, node: Node) -> Passage:
        file = node.position.file
        if file not in self._sources:
            self._sources[file] = Source(Path(file))
        return self._sources[file].scalar(node)


def lines_of(path: Path) -> list[Passage]:
    return Source(path).whole().lines()
