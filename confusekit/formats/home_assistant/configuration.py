"""Finds the sentences in Home Assistant's YAML: `conversation:` intents and sentence triggers."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from confusekit.errors import Position
from confusekit.files.nodes import Node
from confusekit.files.project import is_file, project_root, require_inside
from confusekit.formats.home_assistant.includes import Includes
from confusekit.formats.home_assistant.layout import is_private

_CONFIGURED = re.compile(
    r"^conversation: *(!include|(#.*)?\n( *(#.*)?\n)* +intents: *(!include.*|#.*)?$)", re.MULTILINE
)
_HAS_TRIGGER = re.compile(
    r"""\b(trigger|platform)["']?\s*:\s*["']?[Cc]onversation["']?([\s,}]|$)"""
)
_EXPRESSION = re.compile(r"\{[{%][^{}]*")
_QUOTED = re.compile(r"""(['"])([^'"]*)\1""")
_TRIGGER_KEYS = ("triggers", "trigger")
# A mapping with one of these is an automation or a script.
_STARTS = (*_TRIGGER_KEYS, "use_blueprint", "sequence")


class Trigger(NamedTuple):
    sentence: Node
    # The automation that runs, and the trigger's `id`, by which its actions tell triggers apart.
    automation: str
    id: str
    # Heard only while the automation waits for it, as the answer to a question is.
    is_awaited: bool
    # In a blueprint that no automation uses, or a file that nothing includes.
    is_idle: bool
    # What the automation looks for in the sentence, as in `{{ 'on' in trigger.sentence }}`.
    tested: tuple[str, ...]


class _Within(NamedTuple):
    """What the nodes above a node say about it."""

    automation: str = ""
    # The automation as written, or its blueprint.
    source: Node | None = None
    # A blueprint's inputs.
    inputs: Mapping[str, Node] | None = None
    is_awaited: bool = False
    # A file that is included here holds sentences or triggers, and must be there.
    needs_files: bool = True


class Configuration:
    def __init__(self) -> None:
        self.files = Includes()
        self.intents: list[tuple[str, Node]] = []
        self.triggers: list[Trigger] = []
        self.missing_blueprints: dict[str, None] = {}
        self._folder, self._is_idle = Path(), False
        self._seen: dict[tuple[int, int], object] = {}
        self._taken: set[Position] = set()
        self._names: set[str] = set()

    def count(self) -> int:
        return len(self.intents) + len(self.triggers)

    def add(self, path: Path, folder: Path, is_idle: bool = False) -> None:
        """A configuration, a package, automations or a blueprint. `folder` has `blueprints/`."""
        if path.resolve() in self.files.reached:
            return
        self._folder, self._is_idle = folder, is_idle
        root = self.files.load(path)
        fields = _fields(root)
        if "blueprint" in fields:
            self._walk(root, _Within(inputs=_defaults(fields["blueprint"])))
        elif not fields or any(key in fields for key in (*_TRIGGER_KEYS, "use_blueprint")):
            self._walk(root, _Within())
        else:
            self._package(root)

    def _package(self, root: Node) -> None:
        if self._is_repeat(root, None):
            return
        for key, node in _fields(root).items():
            # A label may follow the integration's name, as in "automation manual".
            match key.partition(" ")[0]:
                case "homeassistant":
                    if packages := _fields(self.files.resolve(node)).get("packages"):
                        for package in _fields(self.files.resolve(packages, skim=True)).values():
                            self._package(self.files.resolve(package, skim=True))
                case "conversation":
                    if intents := _fields(self.files.resolve(node)).get("intents"):
                        for intent, sentences in self.files.resolve(intents).mapping().items():
                            listed = Node([*self._texts(sentences, _Within())], sentences.position)
                            self.intents.append(
                                (intent, Node({"sentences": listed}, listed.position))
                            )
                case "automation":
                    self._walk(node, _Within())
                case name if name in ("script", "template") or not node.tag:
                    self._walk(node, _Within(needs_files=False))

    def _walk(self, node: Node, within: _Within) -> None:
        if (isinstance(node.value, str) and not node.tag) or self._is_repeat(node, within.inputs):
            return
        if node.tag and isinstance(node.value, str):
            if (found := self._resolve(node, within, skim=True)) is not node:
                self._walk(found, within)
            return
        if isinstance(node.value, list):
            for item in node.value:
                self._walk(item, within)
            return
        fields = node.mapping()
        if "enabled" in fields and _is_false(self._resolve(fields["enabled"], within)):
            return
        kinds = (fields[key].value for key in ("trigger", "platform") if key in fields)
        if any(isinstance(kind, str) and kind.lower() == "conversation" for kind in kinds):
            if "command" in fields or within.automation:
                self._trigger(node, within)
            return
        if not within.automation and not fields.keys().isdisjoint(_STARTS):
            within = within._replace(automation=self._name(node), source=node)
        if "use_blueprint" in fields and within.inputs is None:
            self._blueprint(fields["use_blueprint"], within)
            return
        for key, item in fields.items():
            if key != "blueprint":
                is_awaited = within.is_awaited or key == "wait_for_trigger"
                self._walk(
                    item, within._replace(is_awaited=is_awaited, needs_files=key in _TRIGGER_KEYS)
                )

    def _is_repeat(self, node: Node, inputs: object) -> bool:
        """Files may include one another, and many automations the same one."""
        key = id(node), id(inputs)
        is_known = key in self._seen
        self._seen[key] = node, inputs  # Keeps their ids from being reused.
        return is_known

    def _resolve(self, node: Node, within: _Within, skim: bool = False) -> Node:
        if node.tag == "!input":
            node = (within.inputs or {}).get(node.text(), Node("", node.position))
        return self.files.resolve(node, skim, within.needs_files)

    def _name(self, automation: Node) -> str:
        fields = automation.mapping()
        named = (
            fields.get("alias"),
            _fields(fields.get("blueprint")).get("name"),
            fields.get("id"),
        )
        given = (n.value.strip() for n in named if n and isinstance(n.value, str) and not n.tag)
        name = base = next(filter(None, given), Path(automation.position.file).stem)
        count = 1
        while name in self._names:
            count += 1
            name = f"{base} {count}"
        self._names.add(name)
        return name

    def _blueprint(self, use: Node, within: _Within) -> None:
        use = self.files.resolve(use)
        name = use.require("path").text()
        paths = (
            self._folder / "blueprints" / kind / name
            for kind in ("automation", "script", "template")
        )
        path = next((path for path in paths if is_file(path) and not is_private(path)), None)
        if path is None:
            self.missing_blueprints[name] = None
            self._walk(use, within)
            return
        require_inside(path, project_root(self._folder), use.position)
        root = self.files.load(path, skim=True)
        given = self.files.resolve(use.mapping().get("input", Node("", use.position)))
        inputs = _defaults(_fields(root).get("blueprint")) | given.mapping()
        self._walk(root, within._replace(inputs=inputs, source=root))
        # Triggers may also be an input of a blueprint that has no sentences of its own.
        self._walk(given, within._replace(needs_files=False))

    def _trigger(self, node: Node, within: _Within) -> None:
        label = node.mapping().get("id")
        named = self._resolve(label, within).text() if label else ""
        automation = within.automation or self._name(node)
        tested = tuple(sorted(set(_tested_words(within.source or node))))
        for sentence in self._texts(node.require("command"), within._replace(needs_files=True)):
            # A backup repeats the sentences in use; so does each user of a blueprint's default.
            if sentence.position in self._taken or (self._is_idle and self._is_copy(sentence)):
                continue
            self._taken.add(sentence.position)
            self.triggers.append(
                Trigger(sentence, automation, named, within.is_awaited, self._is_idle, tested)
            )

    def _is_copy(self, sentence: Node) -> bool:
        return any(
            known.sentence.value == sentence.value
            and known.sentence.position.file != sentence.position.file
            for known in self.triggers
        )

    def _texts(self, node: Node, within: _Within) -> Iterator[Node]:
        for item in self._resolve(node, within).items():
            for text in self._resolve(item, within).items():
                if text.text().strip():
                    yield text


def has_sentences(text: str) -> bool:
    """Whether YAML has `conversation:` intents or a sentence trigger."""
    text = text.replace("\r", "\n")
    return bool(_CONFIGURED.search(text) or _HAS_TRIGGER.search(text))


def _fields(node: Node | None) -> dict[str, Node]:
    return node.value if node and isinstance(node.value, dict) else {}


def _tested_words(node: Node) -> Iterator[str]:
    if not isinstance(node.value, str):
        for item in node.value if isinstance(node.value, list) else node.value.values():
            yield from _tested_words(item)
    elif "trigger.sentence" in node.value:
        for expression in _EXPRESSION.findall(node.value):
            if "trigger.sentence" in expression:
                yield from (words for _, words in _QUOTED.findall(expression))


def _is_false(node: Node) -> bool:
    return isinstance(node.value, str) and node.value.lower() in ("false", "no", "off")


def _defaults(section: Node | None) -> dict[str, Node]:
    """The default of each input of a blueprint, whose inputs may stand in sections."""
    defaults: dict[str, Node] = {}
    for name, node in _fields(_fields(section).get("input")).items():
        defaults |= _defaults(node)
        if "default" in _fields(node):
            defaults[name] = node.require("default")
    return defaults
