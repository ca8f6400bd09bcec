"""Turns the syntax tree into the word graph, from the end of a sentence to its start."""

from collections.abc import Iterable
from functools import cache
from itertools import combinations
from typing import TypeAlias

from confusekit.automata.graph import DEAD, RETURN, WordGraph
from confusekit.errors import InputError
from confusekit.grammar import tree
from confusekit.grammar.model import SlotValues
from confusekit.grammar.tree import Expression, most_repeats
from confusekit.lexicon.languages import writes_spaces
from confusekit.lexicon.words import fold

MAX_MINIMUM_REPEATS = 100
MAX_PERMUTED_ITEMS = 10
MAX_JOINED_FORMS = 200_000

# Templates split words, so the rest of a sentence is an unfinished word, the slot values that
# wait for a word to carry them, and the node after that word.
_Fragments: TypeAlias = tuple[str | tree.Slot | tuple[str, str], ...]
_Pending: TypeAlias = tuple[_Fragments, SlotValues]
_Tail: TypeAlias = dict[_Pending, int]
_NOTHING_PENDING: _Pending = ((), ())


class Unfolder:
    def __init__(self, graph: WordGraph, language: str, repeats: int, recursion: int) -> None:
        self.graph = graph
        self.language, self.joins_fragments = language, writes_spaces(language)
        self.repeats, self.recursion = repeats, recursion
        self.cut_repeats = self.cut_recursion = False
        self._inside_slot = False
        self._open_rules: list[tree.Rule] = []
        self._cuts: list[tree.Rule] = []
        self._slots: dict[tuple[str, int], tree.Slot] = {}
        self._value_roots: dict[_Pending, int] = {}
        self._rule_tails: dict[object, _Tail] = {}
        self._parts_from_last = cache(lambda text: fold(text, language).split(" ")[::-1])

    def sentences(self, body: Expression, then: int) -> int:
        """The node from which `body` leads to the node `then`."""
        return self._node_of(self._prepend(body, {_NOTHING_PENDING: then}))

    def _node_of(self, tail: _Tail) -> int:
        closed = self._close(tail).items()
        return self.graph.union(
            self.graph.with_outputs(node, outputs) for (_, outputs), node in closed
        )

    def _prepend(self, node: Expression, tail: _Tail) -> _Tail:
        if not tail:
            return tail
        self.graph.spend(1)
        # Most nodes are of these kinds, and `match` takes several times as long to tell them.
        if isinstance(node, tree.Text):
            return self._text(node.text, tail)
        if isinstance(node, tree.Sequence):
            for item in reversed(node.items):
                tail = self._prepend(item, tail)
            return tail
        if isinstance(node, tree.Choice):
            return self._merge([self._prepend(item, tail) for item in node.items])
        match node:
            case tree.Rule():
                return self._rule(node, tail)
            case tree.Slot():
                return self._slot(node, tail)
            case tree.Tag():
                return _with_output(tail, node.slot, node.value)
            case tree.Opaque():
                tail = self._close(tail)
                tail = _with_output(tail, node.slot, node.word) if node.slot else tail
                return self._close(self._glue(node.word, tail))
            case tree.Permutation():
                return self._permutation(node, self._close(tail))
            case tree.Repeat():
                return self._repeat(node, self._close(tail))

    def _text(self, text: str, tail: _Tail) -> _Tail:
        follows_space = False
        for part in self._parts_from_last(text):
            if follows_space:
                tail = self._close(tail)
            if part:
                tail = self._glue(part, tail)
            follows_space = True
        return tail

    def _glue(self, fragment: str | tree.Slot, tail: _Tail) -> _Tail:
        self.graph.spend(len(tail))
        glued: _Tail = {}
        for (rest, outputs), node in tail.items():
            if not rest:
                glued[(fragment,), outputs] = node
            elif isinstance(fragment, str) and isinstance(rest[0], str):
                glued[(fragment + rest[0], *rest[1:]), outputs] = node
            else:
                glued[(fragment, *rest), outputs] = node
        return glued if self.joins_fragments else self._close(glued)

    def _close(self, tail: _Tail) -> _Tail:
        """A space: each unfinished word becomes an edge."""
        if len(tail) == 1 and _NOTHING_PENDING in tail:
            return tail
        edges, waiting = [], {}
        forms: dict[tuple[int, tuple[tree.Slot, ...]], list[int]] = {}
        for pending, node in tail.items():
            fragments, outputs = pending
            if not fragments:
                waiting[pending] = node
            elif len(fragments) == 1 and isinstance(fragments[0], str):
                edges.append((self.graph.label(fragments[0], outputs), node))
            else:
                slots = tuple(part for part in fragments if isinstance(part, tree.Slot))
                forms.setdefault((node, slots), []).append(self._value_root(pending))
        # A slot is one edge with all its suffixes, or each would be a place of its own.
        for (node, _), roots in forms.items():
            if (root := self.graph.union(roots)) != DEAD:
                edges.append((-root, node))
        if edges:
            beside = waiting.get(_NOTHING_PENDING, DEAD)
            edges += self.graph.edges[beside]
            waiting[_NOTHING_PENDING] = self.graph.join(edges, self.graph.outcomes[beside])
        return waiting

    def _merge(self, tails: list[_Tail]) -> _Tail:
        if len(tails) == 1:
            return tails[0]
        merged: _Tail = {}
        clashes: dict[_Pending, list[int]] = {}
        for tail in tails:
            for pending, node in tail.items():
                if (first := merged.setdefault(pending, node)) != node:
                    clashes.setdefault(pending, [first]).append(node)
        if len(merged) > MAX_JOINED_FORMS * (5 if self._inside_slot else 1):
            raise InputError(f"one word has over {MAX_JOINED_FORMS:,} forms, which is the limit")
        for pending in filter(clashes.__contains__, merged) if clashes else ():
            merged[pending] = self.graph.union(clashes[pending])
        return merged

    def _slot(self, node: tree.Slot, tail: _Tail) -> _Tail:
        slot = self._slots.setdefault((node.name, id(node.values)), node)
        if self._inside_slot or self.graph.returns(self._value_root(((slot,), ()))):
            labelled = (
                (value, _with_output(tail, slot.name, value.value)) for value in slot.values
            )
            return self._merge([self._prepend(value.spoken, rest) for value, rest in labelled])
        return self._glue(slot, tail)

    def _value_root(self, pending: _Pending) -> int:
        """The graph of a slot's values, with whatever is joined to them as one word."""
        if pending not in self._value_roots:
            fragments, outputs = pending
            self._inside_slot = True
            tail: _Tail = {((), outputs): RETURN}
            for part in reversed(fragments):
                if isinstance(part, tuple):
                    tail = _with_output(tail, *part)
                else:
                    tail = (
                        self._glue(part, tail) if isinstance(part, str) else self._slot(part, tail)
                    )
            self._value_roots[pending] = self._node_of(tail)
            self._inside_slot = False
        return self._value_roots[pending]

    def _rule(self, rule: tree.Rule, tail: _Tail) -> _Tail:
        key = rule, self._inside_slot, *tail.items()
        if key in self._rule_tails:
            return self._rule_tails[key]
        entered = self._open_rules.count(rule)
        if entered >= self.recursion:
            self._cuts.append(rule)
            self.cut_recursion = True
            return {}
        cuts_before = len(self._cuts)
        self._open_rules.append(rule)
        result = self._prepend(rule.body, tail)
        self._open_rules.pop()
        # What was cut short depends on the depth at which it was reached.
        if len(self._cuts) == cuts_before:
            self._rule_tails[key] = result
        elif not result and set(self._cuts[cuts_before:]).isdisjoint(self._open_rules):
            cause = f"the rule {rule.name!r} never ends: each way through it recurs"
            raise InputError(cause, rule.position)
        return result

    def _permutation(self, node: tree.Permutation, tail: _Tail) -> _Tail:
        """One tail for each subset of the items, rather than for each order."""
        if len(node.items) > MAX_PERMUTED_ITEMS:
            cause = (
                f"{len(node.items)} items in any order are over the limit of {MAX_PERMUTED_ITEMS}"
            )
            raise InputError(cause, node.position)
        numbers = range(len(node.items))
        tails = {frozenset[int](): tail}
        for size in numbers:
            for subset in map(frozenset, combinations(numbers, size + 1)):
                starts = ((node.items[first], tails[subset - {first}]) for first in sorted(subset))
                tails[subset] = self._whole_words(starts)
        return tails[frozenset(numbers)]

    def _repeat(self, node: tree.Repeat, tail: _Tail) -> _Tail:
        if node.minimum > MAX_MINIMUM_REPEATS:
            cause = f"{node.minimum} required repeats are over the limit of {MAX_MINIMUM_REPEATS}"
            raise InputError(cause, node.position)
        most = most_repeats(node, self.repeats)
        self.cut_repeats |= most != node.maximum
        longer = tail
        for _ in range(most - node.minimum):
            longer = self._merge([tail, self._whole_words([(node.item, longer)])])
        for _ in range(node.minimum):
            longer = self._whole_words([(node.item, longer)])
        return longer

    def _whole_words(self, starts: Iterable[tuple[Expression, _Tail]]) -> _Tail:
        return self._close(self._merge([self._prepend(item, tail) for item, tail in starts]))


def _with_output(tail: _Tail, slot: str, value: str) -> _Tail:
    """Before a slot in the same word, the value stays a fragment, which keeps their order."""
    labelled: _Tail = {}
    for (fragments, outputs), node in tail.items():
        if len(fragments) > 1 or (fragments and not isinstance(fragments[0], str)):
            labelled[((slot, value), *fragments), outputs] = node
        else:
            labelled[fragments, ((slot, value), *outputs)] = node
    return labelled
