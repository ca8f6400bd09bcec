"""A zip file as a folder: `agent.zip/intents/stop.json` names a file inside it."""

import io
import os
import stat
from functools import lru_cache
from pathlib import Path, PurePosixPath

from confusekit.errors import InputError, Position

MAX_UNPACKED_BYTES = 512 * 2**20
MAX_MEMBERS = 100_000


class Archive:
    """The files of a zip, by their paths inside it. Nothing is unpacked to disk."""

    def __init__(self, path: Path, data: bytes) -> None:
        import zipfile

        self.path, position = path, Position(str(path))
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except (OSError, ValueError, NotImplementedError, zipfile.BadZipFile) as error:
            raise InputError(f"cannot be read as a zip: {error}", position) from None
        entries = self._zip.infolist()
        if len(entries) > MAX_MEMBERS or sum(e.file_size for e in entries) > MAX_UNPACKED_BYTES:
            limits = f"{MAX_UNPACKED_BYTES >> 20} MB or {MAX_MEMBERS:,} files"
            raise InputError(f"unpacks to more than the limit of {limits}", position)
        self.files: dict[PurePosixPath, zipfile.ZipInfo] = {}
        for entry in entries:
            written = entry.filename.replace("\\", "/")
            name = PurePosixPath(written)
            if name.is_absolute() or ".." in name.parts:
                raise InputError(f"{entry.filename!r} leads outside the zip", position)
            if stat.S_ISLNK(entry.external_attr >> 16):
                raise InputError(f"{entry.filename!r} is a link; unpack the zip first", position)
            if name in self.files:
                raise InputError(f"holds {entry.filename!r} twice", position)
            if name.parts and not written.endswith("/"):
                self.files[name] = entry
        self.folders = {PurePosixPath(), *(above for name in self.files for above in name.parents)}

    def read(self, name: PurePosixPath) -> bytes:
        position = Position(str(self.path / name))
        if name not in self.files:
            raise InputError("cannot be read: the zip holds no such file", position)
        try:
            with self._zip.open(self.files[name]) as file:
                return file.read(self.files[name].file_size)
        # Each method of compression has errors of its own.
        except Exception as error:
            cause = "it needs a password" if self.files[name].flag_bits & 1 else error
            raise InputError(f"cannot be unpacked: {cause}", position) from None


def in_archive(path: Path) -> tuple[Archive, PurePosixPath] | None:
    """The zip that is, or holds, `path`, and the path inside it."""
    if ".zip" not in str(path).lower():
        return None
    path = Path(os.path.normpath(path))
    for outer in (path, *path.parents):
        if outer.suffix.lower() == ".zip" and os.path.isfile(outer):  # noqa: PTH113
            status = outer.stat()
            version = status.st_ino, status.st_size, status.st_mtime_ns
            return _opened(outer, version), PurePosixPath(*path.relative_to(outer).parts)
    return None


@lru_cache(maxsize=4)
def _opened(path: Path, version: tuple[int, ...]) -> Archive:
    position = Position(str(path))
    if path.stat().st_size > MAX_UNPACKED_BYTES:
        raise InputError(f"is over the limit of {MAX_UNPACKED_BYTES >> 20} MB", position)
    try:
        return Archive(path, path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", position) from None
