"""The intents repository: `sentences/LANGUAGE/INTENT/`, `rules/`, `lists/` and `intents.yaml`."""

# Each of a tree's thousands of files is placed, and pathlib takes several times as long.
# ruff: noqa: PTH100, PTH110, PTH112, PTH118, PTH206

import os
import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from confusekit.errors import Position
from confusekit.files.nodes import Node, read_nodes
from confusekit.files.project import project_root, require_inside
from confusekit.formats.language_choice import spoken_language

TOP_LEVEL_DATA = re.compile(r"^data\s*:", re.MULTILINE)
_PARTS = ("sentences", "rules", "lists", "tests", "responses")
_SHARED_PARTS = ("intents.yaml", "rules", "lists")
_YAML = (".yaml", ".yml")
_MAX_NESTING = 4


class Place(NamedTuple):
    """Where a file stands in a tree. Older trees have classic files, outside intent folders."""

    root: str
    part: str
    language: str = ""
    intent: str = ""


def place_of(path: Path) -> Place | None:
    if path.suffix.lower() not in _YAML:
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
        return any(Path(place.root).glob("sentences/*/*"))
    return (
        bool(place.language or place.part == "lists")
        and os.path.isdir(os.path.join(place.root, "sentences", place.language))
        and any(os.path.exists(os.path.join(place.root, name)) for name in _SHARED_PARTS)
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
        paths += self._root.glob(f"sentences/{language}/_common.yaml")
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
        return self._read(path).mapping() if path.is_file() else {}

    def _read(self, path: Path) -> Node:
        require_inside(path, self._project, Position(str(path)))
        return read_nodes(path)


def custom_folder(path: Path) -> Path | None:
    """The `custom_sentences/LANGUAGE` folder that holds the file, at any depth."""
    folders = (path.parent, *(path.parent / "/".join([".."] * up) for up in range(1, _MAX_NESTING)))
    for folder in folders:
        *_, above, name = ["", *os.path.abspath(folder).split(os.sep)]
        if above == "custom_sentences" and spoken_language(name):
            return Path(os.path.normpath(folder))
    return None


def language_of(path: Path, root: Node) -> str:
    """Home Assistant goes by the folder, whatever the file says."""
    if folder := custom_folder(path):
        return os.path.basename(os.path.abspath(folder))  # noqa: PTH119
    return root.require("language").text() if "language" in root.mapping() else ""


def yaml_files(folder: Path, pattern: str = "[!.]*") -> list[Path]:
    return sorted(path for path in folder.glob(pattern) if path.suffix.lower() in _YAML)
