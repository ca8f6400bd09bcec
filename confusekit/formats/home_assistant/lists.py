"""hassil's lists: values with their contexts, number ranges and wildcards."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from confusekit.errors import Position
from confusekit.files.nodes import Node, unknown
from confusekit.grammar.model import SuppliedValue
from confusekit.grammar.ranges import number_value, number_values
from confusekit.grammar.tree import Expression, Value

INLINE_RANGE = re.compile(r"(\d{1,18})\.\.(\d{1,18})(?:,(\d{1,18}))?")
# These tell supplied values apart without ever restricting a template.
DESCRIPTIVE_KEYS = ("id", "entity_id", "area", "floor")
_FRACTIONS = {"halves": (5,), "tenths": range(1, 10)}
# What YAML makes of these words without quotes.
_BOOLEANS = {
    spell(word): meaning
    for word, meaning in {"on": "true", "yes": "true", "off": "false", "no": "false"}.items()
    for spell in (str.lower, str.title, str.upper)
}
_NUMBER = re.compile(r"[-+]?(0|[1-9]\d{0,17})(\.\d{1,9})?")


class Group(NamedTuple):
    """The values of a list that fit the same templates."""

    context: Mapping[str, str]
    values: tuple[Value, ...]


class Range(NamedTuple):
    first: float
    last: float
    step: float = 1
    fractions: str = ""
    multiplier: float = 1

    @classmethod
    def from_node(cls, node: Node) -> "Range":
        fields = node.mapping()
        fractions = fields["fractions"].text() if "fractions" in fields else ""
        if fractions and fractions not in _FRACTIONS:
            raise fields["fractions"].error(unknown("kind of fractions", fractions, _FRACTIONS))
        step, multiplier = (
            fields[k].number() if k in fields else 1 for k in ("step", "multiplier")
        )
        first, last = node.require("from").number(), node.require("to").number()
        return cls(first, last, step, fractions, multiplier)

    def values(self, language: str, position: Position) -> tuple[Value, ...]:
        whole = number_values(self.first, self.last, self.step, language, position)
        parts = [
            number_value(float(Decimal(value.value) + Decimal(tenths) / 10), language)
            for value in whole
            for tenths in _FRACTIONS.get(self.fractions, ())
        ]
        factor = Decimal(str(self.multiplier))
        return tuple(
            Value(_number_text(Decimal(value.value) * factor), value.spoken)
            for value in (*whole, *parts)
        )


def value_text(node: Node) -> str:
    """One spelling for what a slot receives, so that `50.0` here equals `50` there."""
    if isinstance(node.value, list):
        return ", ".join(map(value_text, node.value))
    if isinstance(node.value, dict):
        return ", ".join(f"{key}: {value_text(node.value[key])}" for key in sorted(node.value))
    text = node.value.strip()
    if _NUMBER.fullmatch(text):
        return _number_text(Decimal(text))
    if text.lower() in ("true", "false"):
        return text.lower()
    return text if node.quoted else _BOOLEANS.get(text, text)


def _number_text(number: Decimal) -> str:
    return format(number.normalize() + 0, "f")


def listed_values(values: Node, parse: Callable[[Node], Expression]) -> list[SuppliedValue]:
    found = []
    for item in values.items():
        if isinstance(item.value, dict):
            fields = item.mapping(("in", "out", "context", "metadata"))
            spoken = item.require("in")
            context = fields["context"].mapping() if "context" in fields else {}
            texts = {key: value_text(node) for key, node in context.items()}
            found.append(
                SuppliedValue(
                    value_text(fields.get("out", _as_typed(spoken))), parse(spoken), texts
                )
            )
        elif item.text():
            found.append(SuppliedValue(value_text(_as_typed(item)), parse(item), {}))
    return found


def _as_typed(spoken: Node) -> Node:
    return replace(spoken, quoted=True)


def grouped(values: Iterable[SuppliedValue], ignored: Collection[str]) -> list[Group]:
    """Disjoint groups by context, the `ignored` keys aside, which templates share."""
    members: dict[tuple[tuple[str, str], ...], list[Value]] = {}
    for value, spoken, context in values:
        relevant = tuple(sorted(entry for entry in context.items() if entry[0] not in ignored))
        members.setdefault(relevant, []).append(Value(value, spoken))
    return [Group(dict(context), tuple(found)) for context, found in members.items()]
