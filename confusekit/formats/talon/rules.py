"""Parses the spoken side of a Talon command: `^go [to] (up | down) <number>+ {user.letter}$`."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from confusekit.errors import InputError, Position
from confusekit.files.nodes import MAX_DEPTH
from confusekit.formats.talon.files import full_name
from confusekit.grammar.tree import NOTHING, Choice, Expression, Repeat, Tag, Text, any_of, spaced
from confusekit.lexicon.words import split_words

_REFERENCE = r"<\s*[\w.]+\s*>|\{\s*[\w.]+\s*\}"
_SIGNS = r"][(){}<>|*+^$"
_TOKEN = re.compile(rf"{_REFERENCE}|[^{_SIGNS}\s][^{_SIGNS}]*|\S")
_CLOSER = {"(": ")", "[": "]"}


class Reference(NamedTuple):
    name: str
    is_capture: bool

    @classmethod
    def from_text(cls, text: str) -> "Reference":
        return cls(full_name(text[1:-1]), text[0] == "<")

    @property
    def variable(self) -> str:
        """Its name in the action."""
        return self.name.rpartition(".")[2]


class Anchors(NamedTuple):
    start: bool
    end: bool


def references(rule: str) -> list[Reference]:
    return [Reference.from_text(text) for text in re.findall(_REFERENCE, rule)]


def parse_rule(
    rule: str,
    position: Position,
    resolve: Callable[[Reference, Position], Expression],
    defaults: Mapping[str, Tag],
) -> dict[Anchors, Expression]:
    """The rule's alternatives by their anchors. A variable that is left out takes its default."""
    parser = _Parser(rule, position, resolve, defaults)
    by_anchors: dict[Anchors, list[Expression]] = {}
    for anchors, item in parser.alternatives("", 0):
        by_anchors.setdefault(anchors, []).append(item)
    return {anchors: any_of(items) for anchors, items in by_anchors.items()}


class _Parser:
    def __init__(
        self,
        rule: str,
        position: Position,
        resolve: Callable[[Reference, Position], Expression],
        defaults: Mapping[str, Tag],
    ) -> None:
        self.resolve, self.defaults = resolve, defaults
        found = [(match[0].strip(), match.start()) for match in _TOKEN.finditer(rule)]
        self.tokens = [
            (text, Position(position.file, position.line, position.column + offset))
            for text, offset in [*found, ("", len(rule))]
        ]
        self.index = 0

    def take(self, *wanted: str) -> str:
        text = self.tokens[self.index][0]
        if text not in wanted:
            return ""
        self.index += 1
        return text

    def alternatives(self, closer: str, depth: int) -> list[tuple[Anchors, Expression]]:
        found = [self.sequence(depth)]
        while self.take("|"):
            found.append(self.sequence(depth))
        text, position = self.tokens[self.index]
        if text != closer:
            cause = f"unexpected {text!r}" if text else f"{closer!r} is missing"
            raise InputError(f"{cause} in the spoken form", position)
        self.index += 1
        return found

    def sequence(self, depth: int) -> tuple[Anchors, Expression]:
        start = self.take("^")
        items = []
        while self.tokens[self.index][0] not in ("", "|", ")", "]", "$"):
            items.append(self.item(depth))
        if not items:
            raise InputError("words are missing in the spoken form", self.tokens[self.index][1])
        return Anchors(bool(start), bool(self.take("$"))), spaced(items)

    def item(self, depth: int) -> Expression:
        text, position = self.tokens[self.index]
        self.index += 1
        item: Expression
        if text in _CLOSER:
            item = self.group(text, position, depth + 1)
        elif re.fullmatch(_REFERENCE, text):
            item = self.resolve(Reference.from_text(text), position)
        elif text[0] in _SIGNS or not split_words(text):
            raise InputError(f"unexpected {text!r} in the spoken form", position)
        elif len(text.split()) > 1 and self.tokens[self.index][0] in ("*", "+"):
            # Only the last word repeats: it is the next item.
            last = text.split()[-1]
            self.index -= 1
            column = position.column + len(text) - len(last)
            self.tokens[self.index] = last, position._replace(column=column)
            return Text(text.removesuffix(last), position)
        else:
            item = Text(text, position)
        sign = self.take("*", "+")
        return Repeat(item, int(sign == "+"), None, position) if sign else item

    def group(self, opener: str, position: Position, depth: int) -> Expression:
        if depth > MAX_DEPTH:
            raise InputError(f"nesting is over the limit of {MAX_DEPTH} levels", position)
        first = self.index
        items = [item for _, item in self.alternatives(_CLOSER[opener], depth)]
        if opener == "(":
            return any_of(items)
        inside = references(" ".join(text for text, _ in self.tokens[first : self.index]))
        default = self.defaults.get(inside[0].variable) if len(inside) == 1 else None
        return Choice((*items, default or NOTHING))
