"""What a Dragonfly spec and its elements let a user say."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from confusekit.errors import Position
from confusekit.formats.dragonfly.objects import UNKNOWN, Made, script_of
from confusekit.formats.python.source import place_of
from confusekit.formats.python.values import Effect, Unknown, items_of
from confusekit.formats.spoken_rule import Group, Reference, parse_rule, references, to_tree
from confusekit.grammar import tree
from confusekit.grammar.model import SuppliedValue
from confusekit.grammar.ranges import number_values
from confusekit.grammar.slots import plain_values
from confusekit.grammar.tree import Choice, Expression, Opaque, Slot, Tag, Text, Value
from confusekit.lexicon.words import split_words

MOST_NUMBERS = 101
_NUMBERS = ("Integer", "IntegerRef", "ShortIntegerRef", "IntegerRefST", "Number", "NumberRef")


def read_spec(spec: str, position: Position) -> Group:
    """A `{weight=2}` says nothing."""
    blanked = re.sub(r"\{[^{}\s]+\}", lambda match: " " * len(match[0]), spec)
    return parse_rule(blanked, partial(place_of, spec, position))


class Elements:
    def __init__(
        self,
        effects: list[Effect],
        supplied: Mapping[str, tuple[SuppliedValue, ...]],
        language: str,
    ) -> None:
        self.cuts_a_range = False
        self._supplied = {name: plain_values(values) for name, values in supplied.items() if values}
        self._language = language
        self._values: dict[Any, tuple[Value, ...]] = {}
        self._open: list[Any] = []
        self._additions: dict[Unknown | None, list[Any]] = {}
        for effect in effects:
            if effect.key is None and effect.target.name in ("set", "append", "extend", "update"):
                added = effect.value.argument(0, "")
                added = [added] if effect.target.name == "append" else added
                self._additions.setdefault(effect.target.parent, []).append(added)

    def spec(
        self,
        spec: Group,
        extras: Mapping[str, Any],
        slot_of: Callable[[str], str | None] = str,
        defaults: Mapping[str, Any] | None = None,
    ) -> Expression:
        """An extra without a slot makes no difference to the meaning."""

        def leaf(part: Text | Reference) -> Expression:
            if isinstance(part, Text):
                return part if split_words(part.text) else Choice(())
            if part.name in self._supplied:
                return _one_of(self._supplied[part.name], slot_of(part.name))
            return self._element(extras.get(part.name), part, slot_of(part.name))

        def left_out(group: Group) -> Tag | None:
            inside = [reference.name for reference in references(group)]
            if len(inside) != 1 or not (slot := slot_of(inside[0])):
                return None
            default = (defaults or {}).get(inside[0], Made.of(extras.get(inside[0])).get("default"))
            return None if default in (None, "") else Tag(slot, _value_of(default, ""))

        return to_tree(spec, leaf, left_out)

    def _element(self, element: Any, used: Reference, slot: str | None) -> Expression:
        if any(element is outer for outer in self._open):
            return Choice(())
        self._open.append(element)
        try:
            return self._read(Made.of(element), used, slot)
        finally:
            self._open.pop()

    def _read(self, made: Made, used: Reference, slot: str | None) -> Expression:
        position = used.position
        unread = Opaque(slot, position, used.name)
        part = partial(self._element, used=used, slot=slot)
        match made.kind:
            case "Dictation":
                return Opaque(slot, position)
            case "Empty":
                return tree.NOTHING
            case "Impossible":
                return Choice(())
            case "RuleWrap" | "Modifier":
                return part(made.get("child"))
            case "RuleRef":
                return part(made.get("rule"))
            case "Rule" | "BasicRule":
                return part(made.get("element"))
            case "Optional":
                return tree.optional(part(made.get("child")))
            case "Sequence":
                return tree.spaced(map(part, items_of(made.get("children", ()))))
            case "Alternative":
                return Choice(tuple(map(part, items_of(made.get("children", ())))))
            case "Repetition":
                return _repeated(part(made.get("child")), made, 1, None, position)
            case "Digits" | "DigitsRef":
                digit = _one_of(number_values(0, 9, 1, self._language, position), slot)
                return _repeated(digit, made, 1, 12, position)
            case kind if kind in _NUMBERS:
                first, end = made.get("min", 0), made.get("max", 10**6)
                if not (isinstance(first, int) and isinstance(end, int) and first < end):
                    return unread
                first = max(first, min(end - 1, 0))  # Dragonfly has no word for a sign.
                self.cuts_a_range |= end - first > MOST_NUMBERS
                last = min(end, first + MOST_NUMBERS) - 1
                return _one_of(number_values(first, last, 1, self._language, position), slot)
        choices, is_open = self._choices(made)
        if (key := (made.value if made.kind else None)) not in self._values:
            self._values[key] = self._read_values(choices, made.extras(), position)
        known = [_one_of(self._values[key], slot)] if choices else []
        return tree.any_of([*known, unread] if is_open or not known else known)

    def _choices(self, made: Made) -> tuple[dict[str, Any], bool]:
        """The value of each spec, and whether there are others that are not known."""
        sources: list[Any] = []
        if made.kind in ("ListRef", "DictListRef"):
            listed = Made.of(made.get("list"))
            sources = [listed.get("entries", ())]
            if listed.kind:
                sources += [listed.value.entries, *self._additions.get(listed.value, ())]
        elif made.kind in ("Choice", "MappingRule", "MergeRule"):
            sources = [made.get("choices") or made.get("mapping")]
        elif made.kind:
            spec = made.get("spec") or made.get("text") or made.name
            sources = [{spec: made.get("value")}] if isinstance(spec, str) else []
        found: dict[Any, Any] = {}
        for source in sources:
            found |= source if isinstance(source, dict) else dict.fromkeys(items_of(source))
        known = {spec: value for spec, value in found.items() if isinstance(spec, str)}
        return known, len(known) < len(found)

    def _read_values(
        self, choices: dict[str, Any], extras: dict[str, Any], position: Position
    ) -> tuple[Value, ...]:
        ways: dict[str, list[Expression]] = {}
        for spec, value in choices.items():
            said = self.spec(read_spec(spec, position), extras)
            ways.setdefault(_value_of(value, spec), []).append(said)
        return tuple(Value(value, tree.any_of(said)) for value, said in ways.items())


def _value_of(value: Any, spec: str) -> str:
    text = str(value) if isinstance(value, str) else script_of(value)
    return str(spec) if value is None or UNKNOWN in text else text


def _one_of(values: tuple[Value, ...], slot: str | None) -> Expression:
    return Slot(slot, values) if slot else Choice(tuple(value.spoken for value in values))


def _repeated(
    item: Expression, made: Made, least: int, end: int | None, position: Position
) -> Expression:
    """Dragonfly's maximum is exclusive. A long run is searched as an open one."""
    least = given if isinstance(given := made.get("min"), int) else least
    most = given - 1 if isinstance(given := made.get("max", end or least + 1), int) else None
    is_short = most is not None and most <= max(tree.OPEN_REPEATS, least)
    return tree.Repeat(item, least, max(most or 0, least) if is_short else None, position)
