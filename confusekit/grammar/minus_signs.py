"""Tells a minus sign from a hyphen: in "Vol-" it is spoken if the grammar also has "Vol+"."""

import re
from dataclasses import replace
from functools import cache

from confusekit.grammar.model import Grammar
from confusekit.grammar.tree import (
    Choice,
    Expression,
    Permutation,
    Repeat,
    Rule,
    Sequence,
    Slot,
    Tag,
    Text,
    Value,
    children,
    nodes_under,
)
from confusekit.lexicon.words import split_words

_LAST_HYPHEN = re.compile(r"-(?!\S)")


def with_minus_signs(grammar: Grammar) -> Grammar:
    """Such hyphens become "−", which is always spoken."""
    nodes = nodes_under(command.body for command in grammar.commands)
    with_plus = {_key(node) for node in nodes if isinstance(node, Text) and "+" in node.text}
    if not with_plus:
        return grammar
    signed = {
        node
        for node in nodes
        if isinstance(node, Text)
        and _LAST_HYPHEN.search(node.text)
        and _key(node) != "-"
        and _LAST_HYPHEN.sub("+", _key(node)) in with_plus
        and "-" not in split_words(node.text)
    }
    # Alone, a hyphen joins parts of a word, as in `wi[-]fi`, unless it stands against a plus.
    for node in nodes if "+" in with_plus else ():
        if isinstance(node, Choice | Slot):
            ways = {_key(text): text for way in children(node) if (text := _only_text(way))}
            if {"+", "-"} <= ways.keys():
                signed.add(ways["-"])
    if not signed:
        return grammar
    rewritten: dict[Expression, Expression] = {
        text: replace(text, text=_LAST_HYPHEN.sub("−", text.text)) for text in signed
    }

    @cache
    def values(old: tuple[Value, ...]) -> tuple[Value, ...]:
        return tuple(replace(value, spoken=rewrite(value.spoken)) for value in old)

    def rewrite(node: Expression) -> Expression:
        if node not in rewritten:
            match node:
                case Rule():
                    # Known before its body is, because the body may lead back to it.
                    rule = rewritten[node] = replace(node)
                    rule.body = rewrite(node.body)
                case Repeat():
                    rewritten[node] = replace(node, item=rewrite(node.item))
                case Sequence() | Choice() | Permutation():
                    rewritten[node] = replace(node, items=tuple(map(rewrite, node.items)))
                case Slot():
                    rewritten[node] = replace(node, values=values(node.values))
        return rewritten.get(node, node)

    commands = tuple(replace(command, body=rewrite(command.body)) for command in grammar.commands)
    return replace(grammar, commands=commands)


def _key(text: Text) -> str:
    return text.text.strip().lower()


def _only_text(node: Expression) -> Text | None:
    if isinstance(node, Sequence):
        items = (item for item in node.items if not isinstance(item, Tag))
        said = [item for item in items if not isinstance(item, Text) or _key(item)]
        return _only_text(said[0]) if len(said) == 1 else None
    return node if isinstance(node, Text) else None
