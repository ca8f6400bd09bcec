"""Keeps the files that a grammar leads to inside the grammar's project.

A lint prints what it reads, so a grammar from a stranger must not name or link to other files.
"""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.archives import in_archive
from confusekit.files.text import memory_content


def is_file(path: Path) -> bool:
    """Like `Path.is_file`, for a file inside a zip too. A zip itself is a folder."""
    if member := in_archive(path):
        return member[1] in member[0].files
    # Unlike pathlib, this is also false for a name that is too long.
    return os.path.isfile(path) or memory_content(path) is not None  # noqa: PTH113


def is_folder(path: Path) -> bool:
    """Like `Path.is_dir`, for a zip and the folders inside it too."""
    if member := in_archive(path):
        return member[1] in member[0].folders
    return os.path.isdir(path) and memory_content(path) is None  # noqa: PTH112


def project_root(path: Path) -> Path:
    """The zip or git work tree around `path`; else the current folder; else one above `path`'s."""
    if (member := in_archive(path)) and member[1].parts:
        return member[0].path.resolve()
    path = Path(os.path.abspath(path))  # noqa: PTH100 (links must not be followed yet)
    folder = path if path.is_dir() and not path.is_symlink() else path.parent
    for ancestor in (folder, *folder.parents):
        if (ancestor / ".git").exists():
            return ancestor.resolve()
    return Path.cwd() if folder.is_relative_to(Path.cwd()) else folder.parent.resolve()


def real_paths(paths: Iterable[Path]) -> dict[Path, Path]:
    """Each with its links followed. A folder is looked up once, however many files it holds."""
    real_folder = cache(lambda folder: Path(os.path.realpath(folder)))
    return {
        path: Path(os.path.realpath(path))
        if path.name == ".." or os.path.islink(path)  # noqa: PTH114 (false for too long a name)
        else real_folder(path.parent) / path.name
        for path in paths
    }


def require_inside(path: Path, root: Path, position: Position, real: Path | None = None) -> None:
    """`real` is the path with its links followed, if that is known."""
    target = real or Path(os.path.realpath(path))
    if not target.is_relative_to(root) or ".git" in map(str.lower, target.parts[len(root.parts) :]):
        raise InputError(
            f"{path} leads outside the project ({root}); move the file into the project", position
        )


def referenced_file(reference: str | Path, position: Position) -> Path:
    """The existing file that the text at `position` names, relative to that text's file."""
    referrer = Path(position.file)
    if "://" in str(reference):
        raise InputError(f"{reference} is not a local file; nothing is fetched", position)
    path = Path(os.path.normpath(referrer.parent / str(reference).replace("\\", "/")))
    require_inside(path, project_root(referrer), position)
    if not is_file(path):
        raise InputError(f"there is no file {path}", position)
    return path


def files_under(folder: Path) -> list[Path]:
    """Every file below the folder in sorted order, hidden ones aside.

    Links to folders are followed once. Callers pass the files they use to `require_inside`.
    """
    if member := in_archive(folder):
        archive, top = member
        inside = (name.relative_to(top) for name in archive.files if top in name.parents)
        return sorted(
            folder / name
            for name in inside
            if not any(part.startswith(".") or part == "__MACOSX" for part in name.parts)
        )
    found: list[Path] = []
    root = project_root(folder)
    visited = {folder.resolve()}
    for parent, folders, names in os.walk(folder, followlinks=True):
        unseen = []
        for name in sorted(folders):
            path = Path(parent, name)
            if not name.startswith(".") and (real := path.resolve()) not in visited:
                require_inside(path, root, Position(str(path)), real)
                visited.add(real)
                unseen.append(name)
        folders[:] = unseen
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(found)
