"""Finds a model's files, in a folder or in a zip."""

import os
from pathlib import Path

from confusekit.files.archives import in_archive
from confusekit.files.project import files_under


def files_matching(folder: Path, pattern: str) -> list[Path]:
    """The files that `folder.glob(pattern)` gives, sorted."""
    if not in_archive(folder):
        return sorted(filter(Path.is_file, folder.glob(pattern)))
    while pattern.startswith("../"):
        folder, pattern = Path(os.path.normpath(folder / "..")), pattern[3:]
    if not in_archive(folder):
        return []
    inside = (path.relative_to(folder) for path in files_under(folder))
    depth = len(Path(pattern).parts)
    return [folder / name for name in inside if len(name.parts) == depth and name.match(pattern)]
