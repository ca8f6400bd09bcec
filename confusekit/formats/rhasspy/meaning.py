"""Builds the tree from Rhasspy's parts. A tag's value is what its words put out."""

from collections.abc import Callable
from functools import cache
from itertools import product
from math import prod

from confusekit.errors import InputError
from confusekit.formats.rhasspy.syntax import RANGE, Part
from confusekit.grammar.ranges import number_values
from confusekit.grammar.tree import (
    Choice,
    Expression,
    Opaque,
    Rule,
    Sequence,
    Slot,
    Tag,
    Text,
    Value,
    any_of,
    spaced,
)

# A tagged sequence with more or longer values than this fills its slot piece by piece.
_MOST_JOINED_VALUES = 1000
_LONGEST_JOINED_VALUE = 1000

# What a rule or slot stands for: its definition, supplied values, or nothing that is known.
Lookup = Callable[[Part], Part | tuple[Value, ...] | None]


class Builder:
    def __init__(self, lookup: Lookup, language: str) -> None:
        self._lookup, self._language = cache(lookup), language
        self._rules: dict[Part, Rule | None] = {}
        # A rule is worked out once, however often it is used.
        self.spoken = cache(self._spoken)
        self._values = cache(self._list_values)
        self._tagged = cache(self._fill)

    def _target(self, part: Part) -> Part | tuple[Value, ...] | None:
        if part.kind == "wildcard":
            return None
        if part.kind == "range" and (limits := RANGE.fullmatch(part.text)):
            first, last, step = map(int, limits.groups("1"))
            return number_values(first, last, step, self._language, part.position)
        return self._lookup(part)

    def _spoken(self, part: Part) -> Expression:
        match part.kind:
            case "word":
                return Text(part.text, part.position)
            case "sequence":
                return spaced(map(self.spoken, part.items))
            case "choice" | "output":
                return any_of(map(self.spoken, part.items))
            case "tag":
                self.spoken(part.items[0])  # Refuses a rule that contains itself.
                return self._tagged(part.items[0], part.text)
        target = self._target(part)
        if target is None:
            return _opaque(part, None)
        if not isinstance(target, Part):
            return any_of(value.spoken for value in target)
        if target not in self._rules:
            self._rules[target] = None
            self._rules[target] = Rule(part.text, target.position, self.spoken(target))
        if (rule := self._rules[target]) is None:
            raise InputError(f"the {part.kind} {part.text!r} contains itself", part.position)
        return rule

    def _list_values(self, part: Part) -> tuple[Value, ...] | None:
        """Each output with the ways to say it, unless they are unknown or too many."""
        match part.kind:
            case "word" | "output":
                return (Value(part.text, self.spoken(part)),)
            case "tag":
                inner = self._values(part.items[0])
                return inner and tuple(
                    Value(
                        v.value,
                        Sequence((v.spoken, Tag(part.text, v.value))) if v.value else v.spoken,
                    )
                    for v in inner
                )
            case "sequence" | "choice":
                lists = [values for item in part.items if (values := self._values(item))]
                if len(lists) < len(part.items):
                    return None
                if part.kind == "choice":
                    return _merged([value for values in lists for value in values])
                return _joined(lists)
        target = self._target(part)
        return self._values(target) if isinstance(target, Part) else target

    def _fill(self, part: Part, slot: str) -> Expression:
        if values := self._values(part):
            silent = [value.spoken for value in values if not value.value]
            if not silent:
                return Slot(slot, values)
            return Choice((Slot(slot, tuple(value for value in values if value.value)), *silent))
        if part.kind == "tag":
            return self.spoken(part)
        if part.items:
            items = [self._tagged(item, slot) for item in part.items]
            return spaced(items) if part.kind == "sequence" else any_of(items)
        target = self._target(part)
        if isinstance(target, Part):
            return Rule(part.text, target.position, self._tagged(target, slot))
        return _opaque(part, slot)


def _opaque(part: Part, slot: str | None) -> Opaque:
    return Opaque(slot, part.position, None if part.kind == "wildcard" else part.text)


def _joined(lists: list[tuple[Value, ...]]) -> tuple[Value, ...] | None:
    if (
        prod(map(len, lists)) > _MOST_JOINED_VALUES
        or sum(max(len(v.value) for v in values) for values in lists) > _LONGEST_JOINED_VALUE
    ):
        return None
    return _merged(
        [
            Value(" ".join(v.value for v in row if v.value), spaced(v.spoken for v in row))
            for row in product(*lists)
        ]
    )


def _merged(values: list[Value]) -> tuple[Value, ...]:
    ways: dict[str, list[Expression]] = {}
    for value in values:
        ways.setdefault(value.value, []).append(value.spoken)
    return tuple(Value(output, any_of(spoken)) for output, spoken in ways.items())
