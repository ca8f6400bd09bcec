"""Templates in Home Assistant's syntax: `(a|b)`, `[optional]`, `(a;b)`, `<rule>` and `{slot}`."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import pairwise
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
        cursor = _Cursor(text, start)
        items: list[Expression] = []
        for part in _parts(text, _bracketed_spans(text, position)):
            if not _SYNTAX.search(part):
                items.append(Text(part, cursor.past_text(part)))
            elif parsed := _parsed(part):
                items.append(self._convert(parsed, cursor))
            else:
                raise InputError(f"cannot parse the template {text!r}", position)
        return _in_order(items)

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
        return _in_order(self._items(parsed, cursor))

    def _items(self, group: Any, cursor: _Cursor) -> tuple[Expression, ...]:
        return tuple(self._convert(item, cursor) for item in group.items)


def _parts(template: str, spans: list[tuple[int, int]]) -> list[str]:
    """Its outer brackets and the words between them, where it is a plain sequence of those."""
    cuts = [0, *(cut for span in spans for cut in span), len(template)]
    parts = [template[start:end] for start, end in pairwise(cuts)]
    return [template] if any(map(_SYNTAX.search, parts[::2])) else [*filter(None, parts)]


# Parsing is half the time of reading, and parts such as `[<the>]` come again and again.
@lru_cache(2**12)
def _parsed(part: str) -> Any:
    from hassil.parse_expression import parse_sentence
    from hassil.parser import ParseError

    try:
        return parse_sentence(part).expression
    except (ParseError, AssertionError):
        return None


def _in_order(items: Iterable[Expression]) -> Expression:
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
    return joined[0] if len(joined) == 1 else Sequence(tuple(joined))


def _bracketed_spans(text: str, position: Position) -> list[tuple[int, int]]:
    """The outermost ones. hassil's own errors name no cause, and it accepts some stray brackets."""
    if len(text) > MAX_TEMPLATE_LENGTH:
        cause = f"the template is over the limit of {MAX_TEMPLATE_LENGTH:,} characters"
        raise InputError(cause, position)
    opened: list[re.Match[str]] = []
    spans = []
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
            opener = opened.pop()
            if sign in "}>" and not text[opener.end() : match.start()].strip():
                raise InputError(f"a name is missing before {sign!r} in {text!r}", position)
            if not opened:
                spans.append((opener.start(), match.end()))
    if opened:
        cause = f"unbalanced template: {opened[-1].group()!r} is not closed in {text!r}"
        raise InputError(cause, position)
    return spans
