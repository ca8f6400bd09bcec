"""Files with edits that are not written yet."""

import codecs
import difflib
import os
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import webencodings

from confusekit.errors import InputError, Position
from confusekit.files.outputs import require_writable
from confusekit.files.project import project_root
from confusekit.files.text import read_bytes, write_whole
from confusekit.remedy import Edit

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_DECLARED = re.compile(rb"""\s*(?:<\?xml[^>]*encoding\s*=\s*["']|#(?:JSGF|ABNF) +\S+ +)([\w-]+)""")
_LINE_END = re.compile(r"\r\n|\r|\n")


class Draft:
    """One file. `text` has `\\n` line ends; `data` keeps the file's own, and its encoding."""

    def __init__(self, file: str, data: bytes) -> None:
        self.file, self.original = file, data
        declared = _DECLARED.match(data)
        fallback = (declared and webencodings.lookup(declared[1].decode())) or webencodings.UTF8
        self._typed, encoding = webencodings.decode(data, fallback, "surrogateescape")
        self._codec = encoding.codec_info
        self._mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
        self._index()
        # The line of the original that each line was.
        self._origins = list(range(1, len(self._starts) + 1))

    @property
    def data(self) -> bytes:
        return self._mark + bytes(self._codec.encode(self._typed, "surrogateescape")[0])

    def can_hold(self, text: str) -> bool:
        return bool(self._codec.decode(self._codec.encode(text, "replace")[0])[0] == text)

    def offset(self, position: Position) -> int:
        return self._starts[min(position.line, len(self._starts)) - 1] + position.column - 1

    def line_around(self, offset: int) -> tuple[int, int]:
        """Without the line end."""
        end = self.text.find("\n", offset)
        return self.text.rfind("\n", 0, offset) + 1, len(self.text) if end < 0 else end

    def edit(self, start: int, end: int, new: str) -> Edit:
        line = bisect_right(self._starts, start)
        position = Position(self.file, line, start - self._starts[line - 1] + 1)
        return Edit(position, self.text[start:end], new)

    def in_original(self, position: Position) -> Position:
        """The same place before earlier edits removed lines."""
        return position._replace(line=self._origins[position.line - 1])

    def with_edits(self, edits: Iterable[Edit]) -> "Draft":
        """A copy with the edits, which must not overlap or add lines."""
        typed_starts = [0, *(match.end() for match in _LINE_END.finditer(self._typed))]
        edited = Draft(self.file, self.original)
        edited._typed, edited._origins = self._typed, list(self._origins)
        for edit in sorted(edits, key=lambda edit: edit.position, reverse=True):
            _, line, column = edit.position
            *removed, last = edit.old.split("\n")
            start = typed_starts[line - 1] + column - 1
            end = (typed_starts[line - 1 + len(removed)] if removed else start) + len(last)
            edited._typed = edited._typed[:start] + edit.new + edited._typed[end:]
            first = line - (column == 1 and not last)
            del edited._origins[first : first + len(removed)]
        edited._index()
        return edited

    def _index(self) -> None:
        self.text = _LINE_END.sub("\n", self._typed)
        self._starts = [0, *(match.end() for match in re.finditer("\n", self.text))]


def overlap(one: Edit, other: Edit) -> bool:
    """Edits that touch count too: each may take the separator that the other counts on."""
    first, second = sorted((one, other), key=lambda edit: edit.position)
    file, line, column = first.position
    *removed, last = first.old.split("\n")
    if removed and not last:
        return second.position < Position(file, line + len(removed), 1)
    end = Position(file, line + len(removed), (1 if removed else column) + len(last))
    return second.position <= end


def unified_diff(contents: Mapping[str, tuple[bytes, bytes]]) -> bytes:
    """From each file's old and new bytes, a patch for `git apply` or `patch -p1`."""
    return b"".join(line for file in sorted(contents) for line in _diff(file, *contents[file]))


def write_all(contents: Mapping[str, tuple[bytes, bytes]]) -> None:
    """Write every file's new bytes or, after any failure, leave every file as it was."""
    for file, (old, _) in contents.items():
        require_writable(Path(file))
        if read_bytes(Path(file)) != old:
            raise InputError("has changed since it was read; nothing was written", Position(file))
    written = []
    try:
        for file, (_, new) in contents.items():
            write_whole(Path(file), new)
            written.append(file)
    except BaseException:
        for file in written:
            write_whole(Path(file), contents[file][0])
        raise


def _diff(file: str, old: bytes, new: bytes) -> Iterator[bytes]:
    path = Path(file).resolve()
    # git refuses a path that leaves the folder in which it runs.
    base = Path.cwd() if path.is_relative_to(Path.cwd()) else project_root(path).resolve()
    name = os.fsencode(path.relative_to(base).as_posix())
    name += b"\t" * (b" " in name)
    before, after = (re.findall(rb"[^\n]*\n|[^\n]+", data) for data in (old, new))
    for line in difflib.diff_bytes(difflib.unified_diff, before, after, b"a/" + name, b"b/" + name):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
