"""The notation of Talon and Dragonfly: `^go [to] (up | down) <number>+ {user.letter}$`."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple, TypeAlias

from confusekit.errors import InputError, Position
from confusekit.files.nodes import MAX_DEPTH
from confusekit.grammar.tree import NOTHING, Choice, Expression, Repeat, Text, any_of, spaced

_REFERENCE = r"<\s*[\w.-]+\s*>|\{\s*[\w.]+\s*\}"
_CLOSER = {"(": ")", "[": "]"}


class Reference(NamedTuple):
    name: str
    # In angle brackets, not braces.
    is_capture: bool
    position: Position


class Repeated(NamedTuple):
    item: "Part"
    minimum: int
    position: Position


class Alternative(NamedTuple):
    items: "tuple[Part, ...]"
    starts: bool = False
    ends: bool = False


class Group(NamedTuple):
    alternatives: tuple[Alternative, ...]
    is_optional: bool = False


Part: TypeAlias = Text | Reference | Repeated | Group


def parse_rule(rule: str, place: Callable[[int], Position], operators: str = "") -> Group:
    """`place` finds an offset in its file. `operators` are those of `*+^${}` that are no text."""
    words = rule.strip()
    if words.replace(" ", "").isalpha():
        return Group((Alternative((Text(words, place(rule.index(words))),)),))
    return _Parser(rule, place, operators).group("", 0)


def parts_of(part: Part) -> list[Part]:
    """The part and everything in it, in spoken order."""
    parts = [part]
    if isinstance(part, Repeated):
        parts += parts_of(part.item)
    elif isinstance(part, Group):
        for alternative in part.alternatives:
            for item in alternative.items:
                parts += parts_of(item)
    return parts


def references(part: Part) -> list[Reference]:
    return [found for found in parts_of(part) if isinstance(found, Reference)]


def to_tree(
    part: Part,
    leaf: Callable[[Text | Reference], Expression],
    left_out: Callable[[Group], Expression | None] = lambda _: None,
) -> Expression:
    """`left_out` gives what stands in for an optional group that is not spoken."""
    if isinstance(part, Repeated):
        return Repeat(to_tree(part.item, leaf, left_out), part.minimum, None, part.position)
    if not isinstance(part, Group):
        return leaf(part)
    ways = [spaced(to_tree(item, leaf, left_out) for item in a.items) for a in part.alternatives]
    return Choice((*ways, left_out(part) or NOTHING)) if part.is_optional else any_of(ways)


@cache
def _token_pattern(signs: str) -> re.Pattern[str]:
    signs = re.escape(signs)
    return re.compile(rf"{_REFERENCE}|[^{signs}\s][^{signs}\n]*|\S")


class _Parser:
    def __init__(self, rule: str, place: Callable[[int], Position], operators: str) -> None:
        self.signs, self.place = "[]()<>|" + operators, place
        found = _token_pattern(self.signs).finditer(rule)
        self.tokens = [*((match[0].strip(), match.start()) for match in found), ("", len(rule))]
        self.index = 0

    @property
    def upcoming(self) -> str:
        return self.tokens[self.index][0]

    def take(self, *wanted: str) -> str:
        text = self.upcoming
        if text not in wanted or text not in self.signs:
            return ""
        self.index += 1
        return text

    def fault(self, cause: str) -> InputError:
        return InputError(f"{cause} in the spoken form", self.place(self.tokens[self.index][1]))

    def group(self, closer: str, depth: int) -> Group:
        if depth > MAX_DEPTH:
            raise self.fault(f"nesting is over the limit of {MAX_DEPTH} levels")
        found = [self.alternative(depth)]
        while self.take("|"):
            found.append(self.alternative(depth))
        if self.upcoming != closer:
            cause = f"unexpected {self.upcoming!r}" if self.upcoming else f"{closer!r} is missing"
            raise self.fault(cause)
        self.index += 1
        return Group(tuple(found), closer == "]")

    def alternative(self, depth: int) -> Alternative:
        starts = self.take("^")
        items = []
        while not (self.upcoming in ("", "|", ")", "]", "$") and self.upcoming in self.signs):
            items.append(self.item(depth))
        # Dragonfly, which has no anchors, takes an empty alternative.
        if not items and "^" in self.signs:
            raise self.fault("words are missing")
        return Alternative(tuple(items), bool(starts), bool(self.take("$")))

    def item(self, depth: int) -> Part:
        text, offset = self.tokens[self.index]
        is_reference, position = (
            text[0] in "<{" and re.fullmatch(_REFERENCE, text),
            self.place(offset),
        )
        if text[0] in self.signs and text not in _CLOSER and not is_reference:
            raise self.fault(f"unexpected {text!r}")
        self.index += 1
        item: Part
        if text in _CLOSER:
            item = self.group(_CLOSER[text], depth + 1)
        elif is_reference:
            item = Reference(text[1:-1].strip(), text[0] == "<", position)
        elif text.split()[1:] and self.upcoming in ("*", "+"):
            # Only the last word repeats: it is the next item.
            last = text.split()[-1]
            self.index -= 1
            self.tokens[self.index] = last, offset + len(text) - len(last)
            return Text(text.removesuffix(last), position)
        else:
            item = Text(text, position)
        sign = self.take("*", "+")
        return Repeated(item, int(sign == "+"), position) if sign else item
