"""A Home Assistant config folder: its language, its home, and the files that hold sentences."""

import re
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node
from confusekit.files.project import files_under, is_file, project_root, require_inside
from confusekit.files.text import read_keywords
from confusekit.formats.home_assistant.configuration import Configuration, has_sentences
from confusekit.formats.home_assistant.definitions import built_in_file
from confusekit.formats.home_assistant.layout import CUSTOM_SENTENCES, is_private, is_yaml
from confusekit.formats.home_assistant.registries import ENTITIES, Storage
from confusekit.formats.language_choice import canonical, one_language
from confusekit.grammar.model import SuppliedValue
from confusekit.grammar.tree import Text

MAIN_FILE = "configuration.yaml"
# Other programs, Zigbee2MQTT for one, have a file of that name too.
_MAIN_KEY = re.compile(
    r"^((default_config|automation|conversation|intent_script|script)\b[^:\n]*| +packages *):",
    re.MULTILINE,
)
# These hold other people's files, or no configuration.
_FOREIGN = (CUSTOM_SENTENCES, "custom_components", "deps", "esphome", "node_modules", "www")
_SENSITIVE = re.compile(r"secret|known_devices|ip_bans", re.IGNORECASE)


def is_main_file(text: str) -> bool:
    return bool(_MAIN_KEY.search(text.replace("\r", "\n")))


def is_config_folder(folder: Path) -> bool:
    if Storage(folder).has(ENTITIES):
        return True
    main = folder / MAIN_FILE
    if not is_file(main) or is_private(main):
        return False
    require_inside(main, project_root(folder), Position(str(main)))
    return is_main_file(read_keywords(main))


class ConfigFolder:
    def __init__(self, folder: Path, language: str | None, configuration: Configuration) -> None:
        """Adds the folder's intents and triggers to `configuration`."""
        self._folder, self._configuration = folder, configuration
        self._storage = Storage(folder)
        self.notes: list[str] = []
        self._files = [p for p in files_under(folder) if is_yaml(p) and not is_private(p)]
        if folder / MAIN_FILE in self._files:
            configuration.add(folder / MAIN_FILE, folder)
        self._add_loose_files()
        self.code = (
            language
            or self._storage.spoken_language()
            or self._setting("language").text()
            or self._storage.home_language()
        )
        self.sentence_files = self._sentence_files()

    def lists(self) -> dict[str, tuple[SuppliedValue, ...]]:
        customized = (
            {
                entity_id: Text(name.text(), name.position)
                for entity_id, node in self._setting("customize").mapping().items()
                if (name := self._resolve(node).mapping().get("friendly_name")) and not name.tag
            }
            if self._storage.has(ENTITIES)
            else {}
        )
        lists = self._storage.lists(customized)
        if "name" in lists:
            names, areas, floors = (len(lists[key]) for key in ("name", "area", "floor"))
            self.notes.insert(
                0, f"the home has {names:,} exposed entities, {areas} areas and {floors} floors"
            )
        return lists

    def managed_files(self) -> dict[str, str]:
        return self._storage.managed_files()

    def _setting(self, key: str) -> Node:
        """An entry under `homeassistant:`. One that is kept secret counts as not given."""
        main = self._folder / MAIN_FILE
        node = nothing = Node("", Position(str(main)))
        if main in self._files:
            node = self._configuration.files.load(main)
            for name in ("homeassistant", key):
                node = self._resolve(node.mapping().get(name, nothing))
        return node

    def _resolve(self, node: Node) -> Node:
        found = self._configuration.files.resolve(node, required=False)
        return Node("", node.position) if found.tag else found

    def _add_loose_files(self) -> None:
        configuration, root = self._configuration, project_root(self._folder)
        loose = []
        for path in self._files:
            top = path.relative_to(self._folder).parts[0]
            is_skipped = top in _FOREIGN or _SENSITIVE.search(path.name)
            if is_skipped or path.resolve() in configuration.files.reached:
                continue
            require_inside(path, root, Position(str(path)))
            if has_sentences(read_keywords(path)):
                count = configuration.count()
                try:
                    configuration.add(path, self._folder, is_idle=True)
                except InputError as error:
                    self.notes.append(f"not in use, and not read: {error}")
                loose += [str(path)] if configuration.count() > count else []
        if loose:
            self.notes.append(
                f"read too, though Home Assistant does not load them yet: {', '.join(loose)}"
            )

    def _sentence_files(self) -> list[Path]:
        """The built-in sentences, then the custom ones of the same language."""
        custom = [
            (parts[1], path)
            for path in self._files
            if (parts := path.relative_to(self._folder).parts)[0] == CUSTOM_SENTENCES and parts[2:]
        ]
        if not self.code:
            self.code = one_language(custom, None, self._folder)[0] or "en"
            self.notes.append(f"the folder names no language; read {self.code}, see --language")
        built_in = built_in_file(self.code)
        variant = canonical(built_in.stem if built_in else self.code)
        if others := sorted({code for code, _ in custom if canonical(code) != variant}):
            self.notes.append(
                f"read {variant}; --language picks the {CUSTOM_SENTENCES} in {', '.join(others)}"
            )
        own = [path for code, path in custom if canonical(code) == variant]
        for path in own:
            require_inside(path, project_root(self._folder), Position(str(path)))
        return [built_in, *own] if built_in else own
