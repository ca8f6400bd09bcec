"""Reads a file whole and writes a file whole."""

import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import webencodings

from confusekit.errors import InputError, Position
from confusekit.files.archives import in_archive
from confusekit.files.outputs import refuse_reserved

MAX_FILE_BYTES = 512 * 2**20
_in_memory: ContextVar[Mapping[Path, bytes] | None] = ContextVar("in_memory", default=None)


@contextmanager
def held_in_memory(files: Mapping[Path, bytes]) -> Iterator[None]:
    """Reading one of the paths gives its bytes, whatever is on disk."""
    held = {path.resolve(): data for path, data in files.items()}
    token = _in_memory.set({**(_in_memory.get() or {}), **held})
    try:
        yield
    finally:
        _in_memory.reset(token)


def memory_content(path: Path) -> bytes | None:
    held = _in_memory.get()
    return held.get(Path(os.path.realpath(path))) if held else None


def read_bytes(path: Path) -> bytes:
    if (held := memory_content(path)) is not None:
        return held
    if ".zip" in str(path.parent).lower() and (member := in_archive(path)):
        refuse_reserved(member[0].path)
        return member[0].read(member[1])
    refuse_reserved(path)
    try:
        with path.open("rb") as file:
            # Only a file's size is known beforehand, not a pipe's.
            size = os.fstat(file.fileno()).st_size if path.is_file() else 0
            data = file.read(size or MAX_FILE_BYTES + 1) if size <= MAX_FILE_BYTES else b""
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", Position(str(path))) from None
    if max(size, len(data)) > MAX_FILE_BYTES:
        raise InputError(f"is over the limit of {MAX_FILE_BYTES >> 20} MB", Position(str(path)))
    return data


def read_keywords(path: Path) -> str:
    """The file's ASCII, which survives every encoding: enough to tell its format and encoding."""
    text = read_bytes(path).replace(b"\0", b"").decode("ascii", "ignore")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, encoding: str = "utf-8", errors: str = "strict") -> str:
    """The text with `\\n` line ends. A byte order mark overrides `encoding`."""
    data = read_bytes(path)
    try:
        text: str = webencodings.decode(data, encoding, errors)[0]
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}", Position(str(path), 1)) from None
    except UnicodeDecodeError as error:
        position = Position(str(path), data.count(b"\n", 0, error.start) + 1)
        raise InputError(f"this is not {encoding} text; save the file as UTF-8", position) from None
    if "\0" in text:
        position = Position(str(path), text.count("\n", 0, text.index("\0")) + 1)
        raise InputError("this is not text (NUL byte); save the file as UTF-8", position)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, so that an interruption leaves the old one."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A pipe or a device must not be replaced.
            return
        try:
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", Position(str(path))) from None
