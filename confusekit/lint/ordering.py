"""Puts a grammar in an order that depends only on what it says.

Among equally close examples the search takes the first, so moved lines would change its results.
"""

import hashlib
from dataclasses import replace
from operator import itemgetter

from confusekit.grammar import tree
from confusekit.grammar.model import Command, Grammar

# A node with its alternatives sorted, and a digest of it that leaves positions out.
_Sorted = tuple[tree.Expression, str]


def in_canonical_order(grammar: Grammar) -> Grammar:
    sorter = _Sorter()
    keyed = sorted(map(sorter.command, grammar.commands), key=itemgetter(1))
    return replace(grammar, commands=tuple(command for command, _ in keyed))


class _Sorter:
    """Shared nodes and lists of values stay shared."""

    def __init__(self) -> None:
        self._nodes: dict[tree.Expression, _Sorted] = {}
        self._lists: dict[int, tuple[tuple[tree.Value, ...], str]] = {}

    def command(self, command: Command) -> tuple[Command, str]:
        with tree.nesting_limit(command.position):
            body, digest = self._node(command.body)
        context = sorted(map(sorted, command.context.cases)), command.context.priority
        chaining = command.leads_chain, command.ends_chain
        key = repr((command.intent, command.fixed_slots, digest, context, chaining))
        return replace(command, body=body), key

    def _node(self, node: tree.Expression) -> _Sorted:
        if node not in self._nodes:
            copy, content = self._rebuilt(node)
            self._nodes[node] = copy, _digest(type(node).__name__, content)
        return self._nodes[node]

    def _rebuilt(self, node: tree.Expression) -> tuple[tree.Expression, object]:
        match node:
            case tree.Sequence() | tree.Choice() | tree.Permutation():
                parts = list(map(self._node, node.items))
                if not isinstance(node, tree.Sequence):
                    parts.sort(key=itemgetter(1))
                items, digests = tuple(item for item, _ in parts), [digest for _, digest in parts]
                is_choice = isinstance(node, tree.Choice)
                return tree.Choice(items) if is_choice else replace(node, items=items), digests
            case tree.Repeat():
                item, digest = self._node(node.item)
                return replace(node, item=item), (digest, node.minimum, node.maximum)
            case tree.Slot():
                values, digest = self._values(node.values)
                return replace(node, values=values), (node.name, digest)
            case tree.Rule():
                copy = replace(node)
                self._nodes[node] = copy, node.name  # What its own body sees, if it recurs.
                copy.body, digest = self._node(node.body)
                return copy, digest
            case tree.Tag():
                return node, (node.slot, node.value)
            case tree.Opaque():
                return node, (node.slot, node.missing_list)
        return node, node.text

    def _values(self, values: tuple[tree.Value, ...]) -> tuple[tuple[tree.Value, ...], str]:
        if id(values) not in self._lists:
            parts = sorted(((v.value, *self._node(v.spoken)) for v in values), key=itemgetter(0, 2))
            copies = tuple(tree.Value(value, spoken) for value, spoken, _ in parts)
            self._lists[id(values)] = copies, _digest(*map(itemgetter(0, 2), parts))
        return self._lists[id(values)]


def _digest(*content: object) -> str:
    return hashlib.blake2b(ascii(content).encode(), digest_size=8).hexdigest()
