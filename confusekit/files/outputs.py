"""Keeps a run from writing its result over a file that it reads.

The output is reserved before the work. Every reader then passes its file to `refuse_reserved`, so
the run ends while it still gathers its input, however it came by the name.
"""

import errno
import os
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from confusekit.errors import InputError, Position

# How our reports start: JSON, SARIF, HTML, then the text of `analyze` and of `check`.
_REPORT = re.compile(
    r'{\s*"schema_version": \d+,\n'
    r'|{\s*"\$schema": "[^"]*sarif[^"]*",(?s:.*?)"name": "confusekit"'
    r"|\s*<!doctype html>(?s:.*?)confusekit"
    r"|.+: .*\d sentences?, .*\d words? \([\w-]+\)\n"
    r"|.+:\d+:\d+: (error|warning) [\w-]+: "
    r"|::(error|warning) .*title=[\w-]+::"
    r"|(note: .*\n)*No problems( \(\d.*\))?\.\n\Z"
)
_REPORT_START = 4096

# Shared by all threads, since any of them may read.
_reserved: list[Path] = []


class _OutputIsInput(Exception):
    """No `InputError` yet, which a reader that tries a file might catch."""


def is_report(text: str) -> bool:
    """Whether confusekit wrote this as a report, which is no input and can be made again."""
    return bool(_REPORT.match(text[:_REPORT_START]))


def present_text(output: Path) -> str:
    """What writing to `output` would replace; looking at it does not make it an input."""
    try:
        return output.read_text("utf-8", "replace") if output.is_file() else ""
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", Position(str(output))) from None


def is_expendable(output: Path) -> bool:
    """Whether nothing is lost by writing there: it holds nothing, or an earlier report."""
    return not (text := present_text(output)) or is_report(text)


def require_writable(output: Path) -> None:
    try:
        if output.is_dir():
            raise OSError(errno.EISDIR, "it is a folder")
        if output.exists() and not os.access(output, os.W_OK):
            raise OSError(errno.EACCES, "it is read-only")
        if output.is_file() or not output.exists():
            folder = Path(os.path.realpath(output)).parent
            if not folder.is_dir():
                raise OSError(errno.ENOENT, "there is no such folder")
            tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", Position(str(output))) from None


@contextmanager
def reserved(output: Path, named: Iterable[Path] = ()) -> Iterator[None]:
    """Raise `InputError` if `output` cannot be written, is among `named`, or is read inside."""
    require_writable(output)
    refusal = InputError("is an input of this command; name another file", Position(str(output)))
    if any(_is_same_file(output, path) for path in named):
        raise refusal
    if is_expendable(output):
        yield
        return
    _reserved.append(output)
    try:
        yield
    except _OutputIsInput:
        raise refusal from None
    finally:
        _reserved.remove(output)


def refuse_reserved(path: Path) -> None:
    """To be called with each of the user's files before it is read."""
    if any(_is_same_file(output, path) for output in _reserved):
        raise _OutputIsInput(path)


def _is_same_file(a: Path, b: Path) -> bool:
    """Through links and, where the file system ignores it, letter case. A device is no file."""
    try:
        return a.samefile(b) and a.is_file()
    except (OSError, ValueError):
        return os.path.realpath(a) == os.path.realpath(b)
