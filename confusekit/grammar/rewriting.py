"""Copies a grammar with some of its nodes changed. Shared nodes stay shared."""

from collections.abc import Callable
from dataclasses import replace

from confusekit.grammar.model import Grammar
from confusekit.grammar.tree import Choice, Expression, Permutation, Repeat, Rule, Sequence

Rewrite = Callable[[Expression], Expression]


def rewritten(
    grammar: Grammar, change: Callable[[Expression, Rewrite], Expression | None]
) -> Grammar:
    """`change` gives a node's replacement, or `None` to go on to its parts.

    The values of a slot are left to `change`.
    """
    known: dict[Expression, Expression] = {}

    def rewrite(node: Expression) -> Expression:
        if node in known:
            return known[node]
        new = change(node, rewrite)
        if new is None:
            match node:
                case Rule():
                    # Known before its body is, because the body may lead back to it.
                    new = known[node] = replace(node)
                    new.body = rewrite(node.body)
                case Repeat():
                    new = replace(node, item=rewrite(node.item))
                case Sequence() | Choice() | Permutation():
                    new = replace(node, items=tuple(map(rewrite, node.items)))
        return known.setdefault(node, new or node)

    commands = tuple(replace(command, body=rewrite(command.body)) for command in grammar.commands)
    return replace(grammar, commands=commands)
