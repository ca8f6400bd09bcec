"""Rewrites parsed templates, in which each `{list}` is still an `Opaque` that names it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from confusekit.grammar.model import Command
from confusekit.grammar.tree import (
    Choice,
    Expression,
    Opaque,
    Permutation,
    Rule,
    Sequence,
    Slot,
    Tag,
    Text,
    children,
)

NEVER = Choice(())
_BOUND = (Text, Slot, Tag)


class Fill(NamedTuple):
    """What some lists, by their `written` names, stand for at the same time."""

    lists: Mapping[str, Expression]
    weight: float = 1.0

    def of(self, reference: Opaque) -> Expression:
        return self.lists.get(written(reference), reference)


def written(reference: Opaque) -> str:
    """As between the braces: `area`, or `colors:color`."""
    name, slot = reference.missing_list or "", reference.slot
    return name if name == slot else f"{name}:{slot}"


@cache
def is_list(name: str) -> Callable[[Opaque], bool]:
    return lambda reference: written(reference) == name


class Binder:
    """Parts without lists stay shared, and so does a rule whose lists get the same values."""

    def __init__(self) -> None:
        self._references: dict[Expression, list[Opaque]] = {}
        self._rules: dict[tuple[Expression, ...], Expression] = {}
        self._narrowed: dict[tuple[Rule, Callable[[Opaque], bool]], Expression] = {}

    def references(self, node: Expression) -> list[Opaque]:
        if type(node) in _BOUND:
            return []
        if node not in self._references:
            if isinstance(node, Rule):
                found = _references_under(node)
            elif isinstance(node, Opaque):
                found = [node]
            else:
                unbound = [item for item in children(node) if type(item) not in _BOUND]
                found = [each for item in unbound for each in self.references(item)]
            self._references[node] = found
        return self._references[node]

    def bind(self, node: Expression, fill: Callable[[Opaque], Expression]) -> Expression:
        """Put `fill` of each list in its place. What needs a list that is `NEVER` goes."""
        match node:
            case Opaque():
                return fill(node)
            case Sequence() | Choice() | Permutation() if self.references(node):
                items = [x if type(x) in _BOUND else self.bind(x, fill) for x in node.items]
                return _rebuilt(node, tuple(items))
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

    def is_needed(self, node: Expression, wanted: Callable[[Opaque], bool]) -> bool:
        """Whether every sentence uses one of the wanted lists."""
        match node:
            case Opaque():
                return wanted(node)
            case Choice():
                return all(self.is_needed(item, wanted) for item in node.items)
            case Sequence() | Permutation():
                return any(self.is_needed(item, wanted) for item in node.items)
            case Rule() if any(map(wanted, self.references(node))):
                return self.without(node, wanted) is NEVER
        return False

    def using(self, node: Expression, wanted: Callable[[Opaque], bool]) -> Expression:
        """The other sentences."""
        if not any(map(wanted, self.references(node))):
            return NEVER
        if self.is_needed(node, wanted):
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

    def split(self, node: Expression, names: Iterable[str]) -> Iterator[tuple[str, Expression]]:
        """The sentences by the first of these lists that they use, then under "" the rest."""
        for name in names:
            if (part := self.using(node, is_list(name))) is not NEVER:
                yield name, part
                node = NEVER if part is node else self.without(node, is_list(name))
        if node is not NEVER:
            yield "", node

    def bind_together(self, node: Expression, fills: list[Fill]) -> Expression:
        """One of the fills. Only the stretch from their first list to their last is repeated."""
        if len(fills) == 1:
            return self.bind(node, fills[0].of)
        names = {name for fill in fills for name in fill.lists}
        if isinstance(node, Rule):
            return self.bind_together(node.body, fills)
        if isinstance(node, Choice):
            return _rebuilt(node, tuple(self.bind_together(item, fills) for item in node.items))
        if isinstance(node, Sequence | Permutation):
            holders = [
                at
                for at, item in enumerate(node.items)
                if not names.isdisjoint(map(written, self.references(item)))
            ]
            if not holders:
                return node
            first, end = holders[0], holders[-1] + 1
            if len(holders) == 1 or isinstance(node, Sequence):
                stretch = (
                    self._each(Sequence(node.items[first:end]), fills)
                    if holders[1:]
                    else self.bind_together(node.items[first], fills)
                )
                return _rebuilt(node, (*node.items[:first], stretch, *node.items[end:]))
        return self._each(node, fills) if self.references(node) else node

    def _each(self, node: Expression, fills: list[Fill]) -> Expression:
        return one_of([self.bind(node, fill.of) for fill in fills], [fill.weight for fill in fills])


def _references_under(rule: Rule) -> list[Opaque]:
    """Rules may recur. Slots are bound already, and can be large."""
    seen: dict[Expression, None] = {}
    stack: list[Expression] = [rule]
    while stack:
        if (node := stack.pop()) not in seen and not isinstance(node, Slot):
            seen[node] = None
            stack += children(node)[::-1]
    return [node for node in seen if isinstance(node, Opaque)]


def with_body(command: Command, body: Expression) -> Command:
    """Most steps leave a template as it is, and a copy takes longer than they do."""
    return command if body is command.body else replace(command, body=body)


def one_of(items: Iterable[Expression], weights: Iterable[float] | None = None) -> Expression:
    items = tuple(items)
    possible = tuple(item for item in items if item is not NEVER)
    if len(possible) < 2:
        return possible[0] if possible else NEVER
    kept = (w for item, w in zip(items, weights or (), strict=False) if item is not NEVER)
    return Choice(possible, tuple(kept) or None)


def _rebuilt(node: Sequence | Choice | Permutation, items: tuple[Expression, ...]) -> Expression:
    if items == node.items:
        return node
    if isinstance(node, Choice):
        return one_of(items, node.weights)
    if NEVER in items:
        return NEVER
    return Sequence(items) if isinstance(node, Sequence) else replace(node, items=items)
