"""The rules and lists that one block of sentences sees."""

from collections.abc import Mapping

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node
from confusekit.formats.home_assistant.binding import Binder, one_of
from confusekit.formats.home_assistant.conditions import DEVICE_KEYS, Requirement
from confusekit.formats.home_assistant.definitions import (
    HOME_LISTS,
    LISTS,
    RULES,
    Definitions,
)
from confusekit.formats.home_assistant.lists import (
    DESCRIPTIVE_KEYS,
    INLINE_RANGE,
    Group,
    Range,
    grouped,
    listed_values,
)
from confusekit.grammar.model import SuppliedValue
from confusekit.grammar.templates import Templates
from confusekit.grammar.tree import Expression, Opaque, Rule, Slot, Value, spaced


class Scope(Templates):
    """Parses templates, then binds their lists to the values that fit a block's context."""

    def __init__(
        self,
        definitions: Definitions,
        language: str,
        supplied: Mapping[str, tuple[SuppliedValue, ...]],
        outer: "Scope | None" = None,
        local: Definitions | None = None,
    ) -> None:
        self._local = (local or Definitions(())).own
        self._visible_rules = definitions.own[RULES] | self._local[RULES]
        super().__init__(self._visible_rules, lambda name, slot, at: Opaque(slot, at, name))
        self._shared, self._language, self._supplied = definitions, language, supplied
        self._outer = outer
        self.binder: Binder = outer.binder if outer else Binder()
        self._ranges: dict[Range, tuple[Value, ...]] = outer._ranges if outer else {}
        self._lists: dict[str, list[Group] | None] = {}
        self._numeric: set[str] = set()
        self._being_read: set[str] = set()
        self._filled: dict[tuple[str, str, tuple[int, ...]], Expression] = {}

    def within(self, block: Node) -> "Scope":
        local = Definitions([block])
        if not any(local.own.values()):
            return self
        return Scope(self._shared, self._language, self._supplied, self, local)

    def rule(self, name: str, position: Position) -> Rule:
        if name not in self._visible_rules:
            if spare := self._shared.find(RULES, name):
                self._visible_rules[name] = spare
            elif name in HOME_LISTS:
                # Built-in rules of these names once wrapped the lists; sentences still use them.
                self._visible_rules[name] = Node(f"{{{name}}}", position)
                self._shared.borrowed.setdefault("the home's lists", {})[f"<{name}>"] = None
        return super().rule(name, position)

    def context_keys(self, body: Expression) -> set[str]:
        """The keys of the context that the values of the template's lists decide."""
        keys: set[str] = set()
        for reference in self.binder.references(body):
            groups = self._owner(reference)._groups(reference) or ()
            keys.update(key for group in groups for key in group.context)
            if groups and reference.slot == "name":
                keys.update(DEVICE_KEYS)
        return keys

    def has_fixed_words(self, body: Expression) -> bool:
        """Whether it has no wildcard, and can be said without a number."""
        references = self.binder.references(body)
        if None in (self._owner(found)._groups(found) for found in references):
            return False
        has_number = any(map(self._is_number, references))
        return not (has_number and self.binder.is_needed(body, self._is_number))

    def _is_number(self, reference: Opaque) -> bool:
        owner = self._owner(reference)
        return bool(owner._groups(reference)) and reference.missing_list in owner._numeric

    def bind(self, body: Expression, requirements: tuple[Requirement, ...]) -> Expression:
        return self.binder.bind(body, lambda found: self._owner(found)._fill(found, requirements))

    def _owner(self, reference: Opaque) -> "Scope":
        is_local = reference.missing_list in self._local[LISTS]
        return self._outer if self._outer and not is_local else self

    def _fill(self, reference: Opaque, requirements: tuple[Requirement, ...]) -> Expression:
        name, slot, groups = (
            reference.missing_list or "",
            reference.slot or "",
            self._groups(reference),
        )
        if groups is None:
            return Opaque(slot, reference.position)
        if not groups:
            return reference
        fitting = tuple(
            number
            for number, group in enumerate(groups)
            if all(requirement.allows(group.context) for requirement in requirements)
        )
        if (name, slot, fitting) not in self._filled:
            slots = [Slot(slot, groups[number].values) for number in fitting]
            # A number is a word of its own, even where "50%" or "5min" is written as one.
            filled = spaced(slots) if name in self._numeric else one_of([*slots])
            self._filled[name, slot, fitting] = filled
        return self._filled[name, slot, fitting]

    def _groups(self, reference: Opaque) -> list[Group] | None:
        """A list's values: none where it is missing, and `None` for a wildcard."""
        name = reference.missing_list or ""
        if name not in self._lists:
            if name in self._being_read:
                raise InputError(f"the list {name!r} contains itself", reference.position)
            self._being_read.add(name)
            self._lists[name] = self._read_list(name, reference.position)
        return self._lists[name]

    def _read_list(self, name: str, position: Position) -> list[Group] | None:
        if inline := INLINE_RANGE.fullmatch(name):
            first, last, step = map(int, inline.groups("1"))
            return self._numbers(name, [Range(first, last, step)], position)
        if self._supplied.get(name):
            return grouped(self._supplied[name], DESCRIPTIVE_KEYS)
        node = self._local[LISTS].get(name) or self._shared.find(LISTS, name)
        if node is None or node.value == "":
            return []
        fields = node.value if isinstance(node.value, dict) else {"values": node}
        if "values" in fields:
            values = listed_values(fields["values"], lambda way: self.bind(self.parse(way), ()))
            return grouped(values, ())
        if "range" in fields:
            return self._numbers(name, [Range.from_node(fields["range"])], node.position)
        if "multi_range" in fields:
            ranges = list(map(Range.from_node, fields["multi_range"].items()))
            return self._numbers(name, ranges, node.position)
        if "wildcard" in fields and fields["wildcard"].is_true():
            return None
        raise node.error(f"the list {name!r} needs values, range or wildcard: true")

    def _numbers(self, name: str, ranges: list[Range], position: Position) -> list[Group]:
        self._numeric.add(name)
        for numbers in ranges:
            if numbers not in self._ranges:
                self._ranges[numbers] = numbers.values(self._language, position)
        parts = [self._ranges[numbers] for numbers in ranges]
        return [Group({}, parts[0] if len(parts) == 1 else sum(parts, ()))]
