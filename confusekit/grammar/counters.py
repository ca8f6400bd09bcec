"""Makes one word of a Japanese number and its counter, since each changes the other's sound."""

import re
from dataclasses import replace
from functools import cache
from itertools import dropwhile

from confusekit.grammar.model import Grammar
from confusekit.grammar.rewriting import Rewrite, rewritten
from confusekit.grammar.tree import (
    Choice,
    Expression,
    Rule,
    Sequence,
    Slot,
    Text,
    Value,
    children,
)
from confusekit.lexicon.languages import resolve_language
from confusekit.lexicon.scripts.counters import COUNTER, IN_KANA

_NUMBER = re.compile(rf"\s*(?:\d+|{IN_KANA})\s*")
_STARTS_WITH_COUNTER = re.compile(rf"\s*({COUNTER})")


def with_counters(grammar: Grammar) -> Grammar:
    """`{hour}時に` becomes `{hour}に`, where each number of the slot is said with 時."""
    if resolve_language(grammar.language) != "ja":
        return grammar
    return rewritten(grammar, _Joiner().change)


class _Joiner:
    def __init__(self) -> None:
        self._counted = cache(_counted)

    def change(self, node: Expression, rewrite: Rewrite) -> Sequence | None:
        if not isinstance(node, Sequence):
            return None
        items = list(map(rewrite, node.items))
        for index in reversed(range(len(items))):
            slot, rest = items[index], Sequence(tuple(items[index + 1 :]))
            is_number = isinstance(slot, Slot) and all(_is_number(v.spoken) for v in slot.values)
            if isinstance(slot, Slot) and is_number and (joined := self._join(slot, rest, ())):
                items[index:] = [joined]
        return Sequence(tuple(items))

    def _join(self, slot: Slot, node: Expression, rules: tuple[Rule, ...]) -> Expression | None:
        """The slot and then the node; `None` if the node starts with no counter."""
        match node:
            case Text() if found := _STARTS_WITH_COUNTER.match(node.text):
                start = node.position
                position = start and start._replace(column=start.column + found.end())
                counted = Slot(slot.name, self._counted(slot.values, found[1]))
                return Sequence((counted, Text(node.text[found.end() :], position)))
            case Rule() if node not in rules:
                return self._join(slot, node.body, (*rules, node))
            case Sequence() if items := list(dropwhile(_is_blank, node.items)):
                first = self._join(slot, items[0], rules)
                return first and Sequence((first, *items[1:]))
            case Choice() if any(ways := [self._join(slot, item, rules) for item in node.items]):
                pairs = zip(ways, node.items, strict=True)
                return replace(
                    node, items=tuple(way or Sequence((slot, item)) for way, item in pairs)
                )
        return None


def _counted(values: tuple[Value, ...], counter: str) -> tuple[Value, ...]:
    def said(node: Expression) -> Expression:
        if isinstance(node, Text):
            return replace(node, text=node.text.rstrip() + counter)
        return Choice(tuple(map(said, children(node))))

    return tuple(replace(value, spoken=said(value.spoken)) for value in values)


def _is_number(node: Expression) -> bool:
    if isinstance(node, Text):
        return bool(_NUMBER.fullmatch(node.text))
    return isinstance(node, Choice) and all(map(_is_number, node.items))


def _is_blank(node: Expression) -> bool:
    if isinstance(node, Text):
        return not node.text.strip()
    return (
        isinstance(node, Choice | Sequence) and bool(node.items) and all(map(_is_blank, node.items))
    )
