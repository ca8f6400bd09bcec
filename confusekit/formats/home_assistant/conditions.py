"""What a block of sentences asks of its context, and the slots that it fixes."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, unknown
from confusekit.formats.home_assistant.lists import value_text
from confusekit.grammar.context import ALWAYS, Condition, Context

# A named device has these of its own.
DEVICE_KEYS = ("domain", "device_class")
# The area of the satellite that is spoken to.
HERE = "here"
MAX_CASES = 10_000


class Requirement(NamedTuple):
    """The context's `key` is one of the values or, if negated, none of them."""

    key: str
    values: tuple[str, ...]
    negated: bool = False

    def allows(self, context: Mapping[str, str]) -> bool:
        return self.key not in context or (context[self.key] in self.values) != self.negated


def context_of(requirements: Iterable[Requirement], position: Position) -> Context:
    context = ALWAYS
    for key, values, negated in requirements:
        conditions = frozenset(Condition(key, value, negated) for value in values)
        if not negated and len(context.cases) * len(conditions) > MAX_CASES:
            cause = f"the context has more than the limit of {MAX_CASES:,} combinations"
            raise InputError(cause, position)
        context &= Context(frozenset({conditions})) if negated else Context.any_of(conditions)
    return context


def read_conditions(
    block: Mapping[str, Node], combination: Mapping[str, Node]
) -> tuple[list[Requirement], dict[str, tuple[str, ...]]]:
    """The requirements and the fixed slots. `combination` is the entry in `intents.yaml`."""
    requirements: list[Requirement] = []
    fixed: dict[str, tuple[str, ...]] = {}
    if "context_area" in combination and combination["context_area"].is_true():
        fixed["area"] = (HERE,)
    for section, negated in (("requires_context", False), ("excludes_context", True)):
        for key, node in block[section].mapping().items() if section in block else ():
            fields = node.value if isinstance(node.value, dict) else {"value": node}
            values = _values(fields["value"]) if "value" in fields else ()
            if values:
                requirements.append(Requirement(key, values, negated))
            if slot := _slot_from_context(key, fields):
                fixed[slot] = values or (HERE,)
    if "name_domains" in block:
        requirements.append(Requirement("domain", _domains(block["name_domains"], combination)))
    if "inferred_domain" in block:
        fixed["domain"] = _values(block["inferred_domain"])
    if "slots" in block:
        fixed |= {slot: _values(node) for slot, node in block["slots"].mapping().items()}
    return requirements, {slot: values for slot, values in fixed.items() if values}


def _values(node: Node) -> tuple[str, ...]:
    items = node.value if isinstance(node.value, list) else [node]
    return tuple(sorted({value_text(item) for item in items} - {"", "null", "~"}))


def _slot_from_context(key: str, fields: Mapping[str, Node]) -> str | None:
    if "slot" not in fields or fields["slot"].text().lower() in ("", "false", "no", "off"):
        return None
    return key if fields["slot"].is_true() else fields["slot"].text()


def _domains(node: Node, combination: Mapping[str, Node]) -> tuple[str, ...]:
    """A list of domains, or the name of a group of them."""
    if isinstance(node.value, str):
        known = combination.get("name_domain_groups")
        groups = known.mapping() if known else {}
        if node.value not in groups:
            cause = unknown("group of domains", node.value, groups)
            raise node.error(f"{cause}; define it in intents.yaml, or write a list")
        node = groups[node.value]
    return _values(node)
