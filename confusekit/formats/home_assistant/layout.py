"""The intents repository: `sentences/LANGUAGE/INTENT/`, `rules/`, `lists/` and `intents.yaml`."""

# Each of a tree's thousands of files is placed, and pathlib takes several times as long.
# ruff: noqa: PTH100, PTH118, PTH206

import os
import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from confusekit.errors import Position
from confusekit.files.archives import in_archive
from confusekit.files.nodes import Node, read_nodes
from confusekit.files.project import files_under, is_file, is_folder, project_root, require_inside
from confusekit.formats.language_choice import spoken_language

TOP_LEVEL_DATA = re.compile(r"^data\s*:", re.MULTILINE)
CUSTOM_SENTENCES = "custom_sentences"
_PRIVATE = ("secrets.yaml", "secrets.yml", ".storage", ".cloud")
_PARTS = ("sentences", "rules", "lists", "tests", "responses")
_YAML = (".yaml", ".yml")
_MAX_NESTING = 4


class Place(NamedTuple):
    """Where a file stands in a tree. Older trees have classic files, outside intent folders."""

    root: str
    part: str
    language: str = ""
    intent: str = ""


def place_of(path: Path) -> Place | None:
    if not is_yaml(path):
        return None
    names = os.path.abspath(path).split(os.sep)
    for depth in range(min(4, len(names) - 1)):
        part, *below = names[-depth - 1 :]
        if part in _PARTS or (not depth and part == "intents.yaml"):
            root = os.path.normpath(os.path.join(path, *[".."] * (depth + 1)))
            place = Place(root, part, *below[:-1])
            if _is_in_tree(place):
                return place
    return None


def _is_in_tree(place: Place) -> bool:
    if place.part == "intents.yaml":
        return is_folder(Path(place.root, "sentences"))
    return (
        bool(place.language or place.part == "lists")
        and is_folder(Path(place.root, "sentences", place.language))
        and (
            is_file(Path(place.root, "intents.yaml"))
            or any(is_folder(Path(place.root, name)) for name in ("rules", "lists"))
        )
    )


class Tree:
    """What the sentences of one language take from the folders above them."""

    def __init__(self, sentence_file: Path, place: Place) -> None:
        self._root, self._language = Path(place.root), place.language
        around = project_root(sentence_file)
        self._project = around if (around / ".git").exists() else project_root(self._root)

    def shared_files(self) -> list[Node]:
        language = self._language
        folders = ("lists", f"lists/{language}", f"rules/{language}")
        paths = [path for name in folders for path in yaml_files(self._root / name)]
        paths += filter(is_file, [self._root / "sentences" / language / "_common.yaml"])
        return list(map(self._read, paths))

    def combination(self, intent: str, name: str) -> dict[str, Node]:
        """What `intents.yaml` says about the slot combination that a file is named after."""
        entries = self._catalogue
        for key in (intent, "slot_combinations", name):
            entries = entries[key].mapping() if key in entries else {}
        return entries

    @cached_property
    def _catalogue(self) -> dict[str, Node]:
        path = self._root / "intents.yaml"
        return self._read(path).mapping() if is_file(path) else {}

    def _read(self, path: Path) -> Node:
        require_inside(path, self._project, Position(str(path)))
        return read_nodes(path)


def custom_folder(path: Path) -> Path | None:
    """The `custom_sentences/LANGUAGE` folder that holds the file, at any depth."""
    folders = (path.parent, *(path.parent / "/".join([".."] * up) for up in range(1, _MAX_NESTING)))
    for folder in folders:
        *_, above, name = ["", *os.path.abspath(folder).split(os.sep)]
        if above == CUSTOM_SENTENCES and spoken_language(name):
            return Path(os.path.normpath(folder))
    return None


def language_of(path: Path, root: Node) -> str:
    """Home Assistant goes by the folder, whatever the file says."""
    if folder := custom_folder(path):
        return os.path.basename(os.path.abspath(folder))  # noqa: PTH119
    return root.require("language").text() if "language" in root.mapping() else ""


def is_yaml(path: Path) -> bool:
    return path.suffix.lower() in _YAML


def is_private(path: Path) -> bool:
    """Whether a file, or the one that it links to, is where passwords and tokens are kept."""
    return any(part.lower() in _PRIVATE for part in (*path.parts[-2:], *path.resolve().parts[-2:]))


def yaml_files(folder: Path, deep: bool = False) -> list[Path]:
    if not is_folder(folder):
        return []
    files = files_under(folder) if deep or in_archive(folder) else sorted(folder.glob("[!.]*"))
    return [p for p in files if (deep or p.parent == folder) and is_yaml(p) and not is_private(p)]
