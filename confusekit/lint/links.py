"""A pull request can turn a file or folder that the CI command names into a link."""

import os
from pathlib import Path

from confusekit.errors import Position
from confusekit.files.project import require_inside
from confusekit.formats.loading import Paths, as_paths


def refuse_links_out(paths: Paths | None) -> None:
    """A path must stay in each repository that it passes through, even if it enters another."""
    for path in as_paths(paths):
        for folder in Path(os.path.abspath(path)).parents:  # noqa: PTH100 (keep links)
            if os.path.exists(folder / ".git"):  # noqa: PTH110 (false for too long a name)
                require_inside(path, folder.resolve(), Position(str(path)))
