"""Follows the `!include` tags of Home Assistant's configuration, and never into its secrets."""

import os
import re
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, read_nodes
from confusekit.files.project import is_file, project_root, require_inside
from confusekit.files.text import read_keywords
from confusekit.formats.home_assistant.layout import is_private, yaml_files

_FOLDER_TAGS = {f"!include_dir_{form}" for form in ("list", "merge_list", "named", "merge_named")}
_LEADS_TO_SENTENCES = re.compile(r"[Cc]onversation|!include|use_blueprint")


class Includes:
    """Reads each file once. To `skim` is to take a file that leads to no sentence as empty."""

    def __init__(self) -> None:
        self.reached: set[Path] = set()
        self._roots: dict[Path, Node] = {}

    def load(self, path: Path, skim: bool = False) -> Node:
        real = path.resolve()
        self.reached.add(real)
        if real not in self._roots:
            if skim and not _LEADS_TO_SENTENCES.search(read_keywords(path)):
                return Node("", Position(str(path), 1))
            self._roots[real] = read_nodes(path, last_key_wins=True)
        return self._roots[real]

    def resolve(self, node: Node, skim: bool = False, required: bool = True) -> Node:
        """What the node includes. Unless it is `required`, a file that is not there is empty."""
        seen: set[Path] = set()
        while node.tag == "!include":
            path = _target(node)
            if path.resolve() in seen:
                raise node.error(f"{path} includes itself")
            seen.add(path.resolve())
            if is_private(path) or not is_file(path):
                if not required:
                    return Node("", node.position)
                why = "may hold secrets, and is never opened" if is_private(path) else "is missing"
                raise node.error(f"the included file {path} {why}")
            node = self.load(path, skim)
        return self._folder(node, skim) if node.tag in _FOLDER_TAGS else node

    def _folder(self, node: Node, skim: bool) -> Node:
        root = project_root(Path(node.position.file))
        files = []
        for path in yaml_files(_target(node), deep=True):
            if path.suffix == ".yaml":
                require_inside(path, root, node.position)
                files.append((path, self.load(path, skim)))
        if node.tag.endswith("_list"):
            # Lists of automations and of triggers may nest, so merging them changes nothing.
            return Node([content for _, content in files], node.position)
        if node.tag == "!include_dir_named":
            return Node({path.stem: content for path, content in files}, node.position)
        mappings = (content.value for _, content in files if isinstance(content.value, dict))
        return Node({key: item for found in mappings for key, item in found.items()}, node.position)


def _target(node: Node) -> Path:
    if not node.text().strip():
        raise InputError(f"{node.tag} needs a path", node.position)
    referrer = Path(node.position.file)
    # Home Assistant sees its config folder under one of these names, wherever it is now.
    if absolute := re.match(r"/(config|homeassistant)/", node.text()):
        folders = (referrer.parent, *referrer.parent.parents)
        top = next((f for f in folders if is_file(f / "configuration.yaml")), referrer.parent)
        path = top / node.text()[absolute.end() :]
    else:
        path = referrer.parent / node.text().strip()
    path = Path(os.path.normpath(path))
    require_inside(path, project_root(referrer), node.position)
    return path
