"""Alexa's interaction models."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from confusekit.errors import Position
from confusekit.files.nodes import Node, read_nodes, unknown
from confusekit.formats.language_choice import one_language
from confusekit.grammar.context import ALWAYS, Condition, Context
from confusekit.grammar.model import Command, Grammar, ReadOptions, merge
from confusekit.grammar.ranges import number_values
from confusekit.grammar.slots import SlotLists
from confusekit.grammar.tree import Choice, Expression, Opaque, Slot, Text, Value, any_of, spaced

_BUILT_IN = "AMAZON."
_NUMBER, _WILDCARDS = "AMAZON.NUMBER", ("AMAZON.SearchQuery", "AMAZON.LITERAL")
_LARGEST_NUMBER = 100
_LOCALE = re.compile(r"(?<![A-Za-z])[a-z]{2}[-_][A-Z]{2}(?![A-Za-z])|^[a-z]{2}[-_][a-z]{2}$")
_FOLDER = re.compile(r"[a-z]{2}[-_][A-Z]{2}")
_SLOT = re.compile(r"\{([^{}]*)\}")


def claims(path: Path, text: str) -> bool:
    # The skill builder's first exports had nothing around their intents.
    return '"languageModel"' in text or all(
        key in text for key in ('"intents"', '"samples"', f'"{_BUILT_IN}')
    )


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    locales = ((_locale(path), path) for path in paths)
    code, chosen, notes = one_language(locales, options.language, paths[0])
    language = options.language_or(code, Position(str(chosen[0])))
    if not code and not options.language:
        notes = (f"the file name has no locale, so {language} is assumed; see --language",)
    grammar = merge([_Model(read_nodes(path), language, options).grammar() for path in chosen])
    return replace(grammar, notes=(*notes, *grammar.notes))


def _locale(path: Path) -> str:
    found = _LOCALE.search(path.stem) or _FOLDER.fullmatch(path.resolve().parent.name)
    return found[0] if found else ""


class _Model:
    def __init__(self, root: Node, language: str, options: ReadOptions) -> None:
        if "invocation" in root.mapping():
            raise root.error("this is a Jovo model; give the Alexa model that `jovo build` writes")
        outer = root.mapping().get("interactionModel", root)
        self.model = outer if "intents" in outer.mapping() else outer.require("languageModel")
        self.language = language
        self.lists = SlotLists(options.slots(language))
        self.supplied = {name for name, values in self.lists.values.items() if values}
        self.types = {kind.require("name").text(): kind for kind in _entries(self.model, "types")}
        self.notes: dict[str, None] = {}

    def grammar(self) -> Grammar:
        commands: list[Command] = []
        silent = []
        for intent in self.model.require("intents").items():
            found = list(self.commands(intent))
            commands += found
            if not found:
                silent.append(intent.require("name").text())
        if silent:
            self.notes[f"intents without samples are left out: {', '.join(silent)}"] = None
        return Grammar(tuple(commands), self.language, "Alexa", notes=tuple(self.notes))

    def commands(self, intent: Node) -> Iterator[Command]:
        name = intent.require("name").text()
        slots = {slot.require("name").text(): slot for slot in _entries(intent, "slots")}
        # "Stop" and "help" work in the middle of a dialog too.
        usual = ALWAYS if name.startswith(_BUILT_IN) else _dialog("none")
        replies = ((node, _dialog(f"{name}.{slot}")) for slot, node in slots.items())
        for owner, context in ((intent, usual), *replies):
            for sample in _entries(owner, "samples"):
                if sample.text().strip():
                    yield Command(name, self.sample(sample, slots), sample.position, (), context)

    def sample(self, sample: Node, slots: dict[str, Node]) -> Expression:
        parts: list[Expression] = []
        for number, piece in enumerate(_SLOT.split(sample.text())):
            if number % 2:
                name = piece.rpartition("|")[2].strip()  # Old models write {an example|Slot}.
                if name not in slots:
                    raise sample.error(unknown("slot", name, slots))
                parts.append(self.slot(name, slots[name].require("type"), sample.position))
            elif "{" in piece or "}" in piece:
                raise sample.error(f"unbalanced braces in {sample.text()!r}")
            elif piece.strip():
                parts.append(Text(piece, sample.position))
        return spaced(parts)

    def slot(self, name: str, type_node: Node, position: Position) -> Expression:
        kind = type_node.text()
        for key in (name, kind):
            if key in self.supplied:
                return self.lists.resolve(key, name, position)
        if kind in _WILDCARDS:
            return Opaque(name, position)
        if kind not in self.lists.values:
            self.lists.values[kind] = self.values(kind, type_node)
        known = self.lists.resolve(kind, name, position)
        if isinstance(known, Slot) and kind.startswith(_BUILT_IN) and kind != _NUMBER:
            # The model's values only extend Amazon's own.
            return Choice((known, Opaque(name, position, kind)))
        return known

    def values(self, kind: str, type_node: Node) -> tuple[Value, ...]:
        if kind == _NUMBER:
            self.notes[f"{kind} is read as 0 to {_LARGEST_NUMBER}; --slots can change it"] = None
            return number_values(0, _LARGEST_NUMBER, 1, self.language, type_node.position)
        if kind in self.types:
            return tuple(map(_value, _entries(self.types[kind], "values")))
        if not kind.startswith(_BUILT_IN):
            raise type_node.error(unknown("slot type", kind, self.types))
        return ()


def _value(entry: Node) -> Value:
    name = entry.require("name")
    ways = [name.require("value"), *_entries(name, "synonyms")]
    identifier = entry.mapping().get("id")
    spoken = [Text(way.text(), way.position) for way in ways if way.text().strip()]
    if not spoken:
        raise name.error("this value is empty")
    return Value((identifier and identifier.text()) or spoken[0].text.strip(), any_of(spoken))


def _entries(node: Node, key: str) -> list[Node]:
    return node.mapping()[key].items() if key in node.mapping() else []


def _dialog(state: str) -> Context:
    return Context.any_of([Condition("dialog", state)])
