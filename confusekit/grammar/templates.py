"""Templates in Home Assistant's syntax: `(a|b)`, `[optional]`, `(a;b)`, `<rule>` and `{slot}`."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from confusekit.errors import InputError, Position
from confusekit.files.nodes import MAX_DEPTH, Node, unknown
from confusekit.grammar.tree import Choice, Expression, Permutation, Rule, Sequence, Text

MAX_TEMPLATE_LENGTH = 100_000

# From a list's name, the name of the slot that it fills and the place, to what may be said there.
SlotResolver = Callable[[str, str, Position], Expression]

_SYNTAX = re.compile(r"[][(){}<>|;\\]")
_BRACKET = re.compile(r"\\.|[][(){}<>]")
_CLOSER = {"(": ")", "[": "]", "{": "}", "<": ">"}


class _Cursor:
    """Finds hassil's parts in the template again, in order: it keeps no places for them."""

    def __init__(self, template: str, start: Position) -> None:
        self.start, self._template, self._at = start, template, 0

    def past_text(self, text: str) -> Position:
        words = text.strip()
        found = self._template.find(words, self._at)
        if found < 0:  # Written with an escape.
            return self._position(self._at)
        self._at = found + len(words)
        return self._position(max(found - text.find(words), 0))

    def past_reference(self, brackets: str) -> Position:
        found = max(self._template.find(brackets[0], self._at), self._at)
        self._at = max(self._template.find(brackets[1], found), found)
        return self._position(found)

    def _position(self, offset: int) -> Position:
        return Position(self.start.file, self.start.line, self.start.column + offset)


class Templates:
    """Parses templates that share rules and lists. A rule is parsed when it is first used."""

    def __init__(self, rules: Mapping[str, Node], resolve_slot: SlotResolver) -> None:
        self._definitions = rules
        self._resolve_slot = resolve_slot
        self._rules: dict[str, Rule] = {}

    def parse(self, node: Node) -> Expression:
        text, position = node.text(), node.position
        start = position._replace(column=position.column + node.quoted)
        if not _SYNTAX.search(text):
            return Text(text, start)
        _check_brackets(text, position)
        from hassil.parse_expression import parse_sentence
        from hassil.parser import ParseError

        try:
            parsed = parse_sentence(text).expression
        except (ParseError, AssertionError):
            raise InputError(f"cannot parse the template {text!r}", position) from None
        return self._convert(parsed, _Cursor(text, start))

    def rule(self, name: str, position: Position) -> Rule:
        if name not in self._rules:
            if name not in self._definitions:
                raise InputError(unknown("rule", name, self._definitions), position)
            definition = self._definitions[name]
            self._rules[name] = Rule(name, definition.position)
            self._rules[name].body = self.parse(definition)
        return self._rules[name]

    def _convert(self, parsed: Any, cursor: _Cursor) -> Expression:
        match type(parsed).__name__:
            case "TextChunk":
                return Text(parsed.original_text, cursor.past_text(parsed.original_text))
            case "RuleReference":
                return self.rule(parsed.rule_name.strip(), cursor.past_reference("<>"))
            case "ListReference":
                names = parsed.list_name.strip(), parsed.slot_name.strip()
                return self._resolve_slot(*names, cursor.past_reference("{}"))
            case "Alternative":
                return Choice(self._items(parsed, cursor))
            case "Permutation":
                return Permutation(self._items(parsed, cursor), cursor.start)
        items = _join_texts(self._items(parsed, cursor))
        return items[0] if len(items) == 1 else Sequence(items)

    def _items(self, group: Any, cursor: _Cursor) -> tuple[Expression, ...]:
        return tuple(self._convert(item, cursor) for item in group.items)


def _join_texts(items: tuple[Expression, ...]) -> tuple[Expression, ...]:
    joined: list[Expression] = []
    for item in items:
        if joined and isinstance(item, Text) and isinstance(joined[-1], Text):
            before = joined[-1].text
            position = joined[-1].position
            if position and item.position and not before.strip():
                position = item.position._replace(column=max(item.position.column - len(before), 1))
            joined[-1] = Text(before + item.text, position)
        else:
            joined.append(item)
    return tuple(joined)


def _check_brackets(text: str, position: Position) -> None:
    """hassil's own errors name no cause, and it accepts some stray brackets."""
    if len(text) > MAX_TEMPLATE_LENGTH:
        cause = f"the template is over the limit of {MAX_TEMPLATE_LENGTH:,} characters"
        raise InputError(cause, position)
    opened: list[re.Match[str]] = []
    for match in _BRACKET.finditer(text):
        sign = match.group()
        if sign in _CLOSER:
            opened.append(match)
            if len(opened) > MAX_DEPTH:
                raise InputError(f"nesting is over the limit of {MAX_DEPTH} levels", position)
        elif len(sign) == 1:
            if not opened:
                raise InputError(
                    f"unbalanced template: {sign!r} closes nothing in {text!r}", position
                )
            if _CLOSER[opened[-1].group()] != sign:
                break
            if not text[opened.pop().end() : match.start()].strip() and sign in "}>":
                raise InputError(f"a name is missing before {sign!r} in {text!r}", position)
    if opened:
        cause = f"unbalanced template: {opened[-1].group()!r} is not closed in {text!r}"
        raise InputError(cause, position)
