"""Slot values: the YAML shape of native `slots` and of `--slots`."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from confusekit.errors import Position
from confusekit.files.nodes import QUOTE_ADVICE, Node, nodes_from_data, read_nodes
from confusekit.grammar.model import SuppliedValue
from confusekit.grammar.ranges import number_values
from confusekit.grammar.templates import Templates
from confusekit.grammar.tree import Expression, Opaque, Slot, Value, any_of

_ANY_WORDS = "*"
_VALUE_KEYS = ("value", "name", "out")
_SPOKEN_KEYS = ("say", "in", "spoken", "aliases", "synonyms")


def plain_values(values: Iterable[SuppliedValue]) -> tuple[Value, ...]:
    return tuple(Value(value.value, value.spoken) for value in values)


class SlotLists:
    """Lists by name. A list that is missing or empty is opaque."""

    def __init__(self, supplied: Mapping[str, tuple[SuppliedValue, ...]]) -> None:
        self.values = {name: plain_values(values) for name, values in supplied.items()}

    def resolve(self, list_name: str, slot: str, position: Position) -> Expression:
        values = self.values.get(list_name)
        if values and values[0].value == _ANY_WORDS and isinstance(values[0].spoken, Opaque):
            return Opaque(slot, position)
        return Slot(slot, values) if values else Opaque(slot, position, list_name)


def read_supplied(
    source: Path | Mapping[str, object], language: str
) -> dict[str, tuple[SuppliedValue, ...]]:
    """The values of `--slots`, with or without a `slots:` or `lists:` line above them."""
    root = read_nodes(source) if isinstance(source, Path) else nodes_from_data(source, "<slots>")
    entries = root.mapping()
    for wrapper in ("slots", "lists"):
        if wrapper in entries and isinstance(entries[wrapper].value, dict):
            entries = root.mapping((wrapper, "language"))[wrapper].mapping()
            break
    templates = Templates({}, SlotLists({}).resolve)
    return {name: read_values(node, templates, language) for name, node in entries.items()}


def read_values(node: Node, templates: Templates, language: str) -> tuple[SuppliedValue, ...]:
    """A list of values, a mapping from value to ways to say it, a `range` or a `wildcard`."""
    if not isinstance(node.value, dict):
        return tuple(_listed_value(item, templates) for item in node.items() if item.value != "")
    if list(node.value) == ["range"]:
        return tuple(
            SuppliedValue(v.value, v.spoken, {}) for v in _range(node.value["range"], language)
        )
    if list(node.value) == ["wildcard"] and isinstance(node.value["wildcard"].value, str):
        any_words = SuppliedValue(_ANY_WORDS, Opaque(None, node.position), {})
        return (any_words,) if node.value["wildcard"].is_true() else ()
    if list(node.value) == ["values"]:
        return read_values(node.value["values"], templates, language)
    return tuple(_named_value(name, ways, templates) for name, ways in node.value.items())


def _range(node: Node, language: str) -> tuple[Value, ...]:
    if isinstance(node.value, dict):
        step = node.mapping(("from", "to", "step")).get("step")
        limits = [node.require("from"), node.require("to"), *([step] if step else [])]
    else:
        limits = node.items()
    if len(limits) not in (2, 3):
        raise node.error("expected range: [first, last] or [first, last, step]")
    first, last, stride = [*(limit.number() for limit in limits), 1][:3]
    return number_values(first, last, stride, language, node.position)


def _listed_value(item: Node, templates: Templates) -> SuppliedValue:
    if not isinstance(item.value, dict):
        return SuppliedValue(item.text().strip(), templates.parse(item), {})
    named = next((item.value[key] for key in (*_VALUE_KEYS, "in") if key in item.value), None)
    if named and named.text():
        return _named_value(named.text(), item, templates)
    if len(item.value) != 1 or named or not next(iter(item.value.values())).value:
        raise item.error(f"expected a value, or a mapping with 'value'; {QUOTE_ADVICE}")
    return _named_value(*next(iter(item.value.items())), templates)


def _named_value(name: str, node: Node, templates: Templates) -> SuppliedValue:
    """`node` holds the ways to say the value, or a mapping of those and its context."""
    own_name = [Node(name, node.key_position or node.position)]
    context: dict[str, str] = {}
    if isinstance(node.value, dict):
        fields = node.value
        ways = [way for key in _SPOKEN_KEYS if key in fields for way in fields[key].items()]
        if "aliases" in fields or "synonyms" in fields:
            ways = own_name + ways
        rest = {key: fields[key] for key in fields if key not in (*_VALUE_KEYS, *_SPOKEN_KEYS)}
        nested = rest.pop("context").mapping() if "context" in rest else {}
        context = {key: field.text() for key, field in (rest | nested).items()}
    else:
        ways = node.items()
    return SuppliedValue(name, any_of(map(templates.parse, ways or own_name)), context)
