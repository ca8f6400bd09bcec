"""Rewrites parsed templates, in which each `{list}` is still an `Opaque` that names it."""

from collections.abc import Callable
from dataclasses import replace

from confusekit.grammar.tree import (
    Choice,
    Expression,
    Opaque,
    Permutation,
    Rule,
    Sequence,
    any_of,
    nodes_under,
)

NEVER = Choice(())


class Binder:
    """Parts without lists stay shared, and so does a rule whose lists get the same values."""

    def __init__(self) -> None:
        self._references: dict[Rule, list[Opaque]] = {}
        self._rules: dict[tuple[Expression, ...], Expression] = {}
        self._narrowed: dict[tuple[Rule, Callable[[Opaque], bool]], Expression] = {}

    def references(self, node: Expression) -> list[Opaque]:
        match node:
            case Opaque():
                return [node]
            case Sequence() | Choice() | Permutation():
                return [found for item in node.items for found in self.references(item)]
            case Rule():
                if node not in self._references:
                    under = nodes_under([node])
                    self._references[node] = [part for part in under if isinstance(part, Opaque)]
                return self._references[node]
        return []

    def bind(self, node: Expression, fill: Callable[[Opaque], Expression]) -> Expression:
        """Put `fill` of each list in its place. What needs a list that is `NEVER` goes."""
        match node:
            case Opaque():
                return fill(node)
            case Sequence() | Choice() | Permutation():
                return _rebuilt(node, tuple(self.bind(item, fill) for item in node.items))
            case Rule() if self.references(node):
                key = (node, *map(fill, self.references(node)))
                if key not in self._rules:
                    rule = self._rules[key] = Rule(node.name, node.position)
                    rule.body = self.bind(node.body, fill)
                    if rule.body is NEVER:
                        self._rules[key] = NEVER
                return self._rules[key]
        return node

    def without(self, node: Expression, wanted: Callable[[Opaque], bool]) -> Expression:
        """The sentences that use none of the wanted lists."""
        return self.bind(node, lambda reference: NEVER if wanted(reference) else reference)

    def using(self, node: Expression, wanted: Callable[[Opaque], bool]) -> Expression:
        """The other sentences."""
        if not any(map(wanted, self.references(node))):
            return NEVER
        if self.without(node, wanted) is NEVER:
            return node
        if isinstance(node, Rule):
            if (node, wanted) not in self._narrowed:
                rule = self._narrowed[node, wanted] = Rule(node.name, node.position)
                rule.body = self.using(node.body, wanted)
            return self._narrowed[node, wanted]
        if isinstance(node, Choice):
            return _rebuilt(node, tuple(self.using(item, wanted) for item in node.items))
        assert isinstance(node, Sequence | Permutation)
        before = [self.without(item, wanted) for item in node.items]
        ways = (
            _rebuilt(node, (*before[:first], self.using(item, wanted), *node.items[first + 1 :]))
            for first, item in enumerate(node.items)
        )
        return one_of([*ways])


def one_of(items: list[Expression] | tuple[Expression, ...]) -> Expression:
    possible = [item for item in items if item is not NEVER]
    return any_of(possible) if possible else NEVER


def _rebuilt(node: Sequence | Choice | Permutation, items: tuple[Expression, ...]) -> Expression:
    if items == node.items:
        return node
    if isinstance(node, Choice):
        return one_of(items)
    return NEVER if NEVER in items else replace(node, items=items)
