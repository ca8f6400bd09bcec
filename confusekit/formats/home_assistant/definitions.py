"""The rules and lists that Home Assistant's templates share, and where missing ones come from."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, read_nodes
from confusekit.files.project import project_root, require_inside
from confusekit.formats.home_assistant.layout import custom_folder, language_of, yaml_files
from confusekit.formats.language_choice import base_language, canonical
from confusekit.phonetics.package_data import package_folder

RULES, LISTS = "expansion_rules", "lists"
# Home Assistant fills these lists from the home.
HOME_LISTS = ("name", "area", "floor")
_PACKAGE = "home_assistant_intents"
# The settings name Chinese by its script, and the sentences by its region.
_REGIONS = {"zh": "zh-cn", "zh-hans": "zh-cn", "zh-hant": "zh-tw"}


class Definitions:
    """Rules and lists by name. `spares` are only read if a template needs what is missing.

    If `adds_to_spares`, a list goes on from the spares' list of that name, as a custom one does.
    """

    def __init__(
        self,
        roots: Iterable[Node],
        spares: Iterable[tuple[str, Node]] = (),
        adds_to_spares: bool = False,
    ) -> None:
        self.own: dict[str, dict[str, Node]] = {RULES: {}, LISTS: {}}
        for root in {root.position.file: root for root in roots}.values():
            for kind, known in self.own.items():
                for name, node in _section(root, kind).items():
                    known[name] = _merged(known[name], node) if name in known else node
        # For each source, the rules and lists that were taken from it.
        self.borrowed: dict[str, dict[str, None]] = {}
        self._adds_to_spares = adds_to_spares
        self._unread = iter(spares)
        self._spares: list[tuple[str, Node]] = []

    def find(self, kind: str, name: str) -> Node | None:
        found = self.own[kind].get(name)
        takes_all = kind == LISTS and self._adds_to_spares
        if (found and not takes_all) or (kind == LISTS and name in HOME_LISTS):
            return found
        for source, root in self._each_spare():
            if node := _section(root, kind).get(name):
                shown = f"<{name}>" if kind == RULES else f"{{{name}}}"
                self.borrowed.setdefault(source, {})[shown] = None
                found = _merged(node, found) if found else node
                if not takes_all:
                    break
        return found

    def _each_spare(self) -> Iterator[tuple[str, Node]]:
        yield from self._spares
        for spare in self._unread:
            self._spares.append(spare)
            yield spare


def spare_definitions(paths: list[Path], language: str) -> Iterator[tuple[str, Node]]:
    """As in Home Assistant: the other files of the folder, then the built-in sentences."""
    built_in = built_in_file(language)
    folders = {custom_folder(path) or path.parent: path for path in paths if path != built_in}
    for folder, path in folders.items():
        for other in yaml_files(folder, deep=bool(custom_folder(path))):
            if other not in paths:
                try:
                    require_inside(other, project_root(path), Position(str(other)))
                    root = read_nodes(other)
                    declared = language_of(other, root)
                except InputError:
                    continue  # The user did not name this file; a missing rule is still reported.
                if base_language(declared) == base_language(language):
                    yield str(other), root
    if built_in and built_in not in paths:
        yield "the installed home-assistant-intents", read_nodes(built_in)


def built_in_file(language: str) -> Path | None:
    """The sentences that Home Assistant ships, if it has the language."""
    files = {path.stem.lower(): path for path in package_folder(_PACKAGE).glob("data/*.json")}
    code = canonical(language)
    return files.get(_REGIONS.get(code, code)) or files.get(base_language(code))


def is_built_in(path: Path) -> bool:
    return path.parent.parent.name == _PACKAGE and path == built_in_file(path.stem)


def built_in_files(language: str) -> dict[str, str]:
    """That file with the short name under which reports show it."""
    file = built_in_file(language)
    return {str(file): f"home-assistant:{file.stem}"} if file else {}


def _section(root: Node, key: str) -> dict[str, Node]:
    return root.mapping()[key].mapping() if key in root.mapping() else {}


def _merged(old: Node, new: Node) -> Node:
    """As hassil merges files: values are added to a list, and text is replaced."""
    if isinstance(old.value, list) and isinstance(new.value, list):
        return Node(old.value + new.value, old.position)
    if isinstance(old.value, dict) and isinstance(new.value, dict):
        both = {
            key: _merged(old.value[key], new.value[key]) for key in old.value.keys() & new.value
        }
        return Node(old.value | new.value | both, old.position)
    return new
