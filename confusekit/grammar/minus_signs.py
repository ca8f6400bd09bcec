"""Tells a minus sign from a hyphen: in "Vol-" it is spoken if the grammar also has "Vol+"."""

import re
from dataclasses import replace
from functools import cache

from confusekit.grammar.model import Grammar
from confusekit.grammar.rewriting import Rewrite, rewritten
from confusekit.grammar.tree import Choice, Expression, Sequence, Slot, Tag, Text, Value, children
from confusekit.lexicon.words import split_words

_LAST_HYPHEN = re.compile(r"-(?!\S)")


def with_minus_signs(grammar: Grammar) -> Grammar:
    """Such hyphens become "−", which is always spoken."""
    nodes = grammar.nodes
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

    @cache
    def values(old: tuple[Value, ...], rewrite: Rewrite) -> tuple[Value, ...]:
        return tuple(replace(value, spoken=rewrite(value.spoken)) for value in old)

    def change(node: Expression, rewrite: Rewrite) -> Expression | None:
        if isinstance(node, Slot):
            return replace(node, values=values(node.values, rewrite))
        if isinstance(node, Text) and node in signed:
            return replace(node, text=_LAST_HYPHEN.sub("−", node.text))
        return None

    return rewritten(grammar, change)


def _key(text: Text) -> str:
    return text.text.strip().lower()


def _only_text(node: Expression) -> Text | None:
    if isinstance(node, Sequence):
        items = (item for item in node.items if not isinstance(item, Tag))
        said = [item for item in items if not isinstance(item, Text) or _key(item)]
        return _only_text(said[0]) if len(said) == 1 else None
    return node if isinstance(node, Text) else None
