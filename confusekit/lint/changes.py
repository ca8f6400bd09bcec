"""Which commands differ between two versions of a grammar, wherever they are written."""

from typing import NamedTuple

from confusekit.compiled_grammar import Compilation
from confusekit.grammar import tree
from confusekit.grammar.model import Command
from confusekit.limits import SearchLimits


class _Command(NamedTuple):
    intent: str
    override_key: str
    priority: int
    hash_of_the_rest: int


class Outline(NamedTuple):
    """What is compared of a version. Its hashes hold only within a process and its copies."""

    commands: set[_Command]
    pronunciation_hashes: dict[str, int]
    limits: SearchLimits

    @classmethod
    def of(cls, compiled: Compilation) -> "Outline":
        return cls(
            set(map(_Hasher().command, compiled.grammar.commands)),
            {entry.word: hash(entry.pronunciations) for entry in compiled.entries},
            compiled.limits,
        )


def changed_intents(old: Outline, new: Outline) -> set[str] | None:
    """Those that may have gained a rival. `None` if any may, as a word is pronounced otherwise."""
    before, after = old.pronunciation_hashes, new.pronunciation_hashes
    if old.limits != new.limits or any(before[w] != after[w] for w in before.keys() & after.keys()):
        return None
    gone, added = old.commands - new.commands, new.commands - old.commands
    # A command that is gone may have overridden others.
    overriding: dict[str, int] = {}
    for command in gone:
        key = command.override_key
        overriding[key] = max(command.priority, overriding.get(key, 0))
    freed = [c for c in new.commands if c.priority < overriding.get(c.override_key, -1)]
    return {command.intent for command in (*gone, *added, *freed)}


class _Hasher:
    """Gives nodes that say the same, in any order of their alternatives, the same hash."""

    def __init__(self) -> None:
        self._known: dict[int, int] = {}

    def command(self, command: Command) -> _Command:
        with tree.nesting_limit(command.position):
            body = self._node(command.body)
        flags = command.leads_chain, command.ends_chain, command.prefers_fixed_words
        rest = hash((body, command.fixed_slots, command.context.cases, flags))
        return _Command(command.intent, command.override_key, command.context.priority, rest)

    def _node(self, node: tree.Expression) -> int:
        if isinstance(node, tree.Text):
            return hash(node.text)
        if id(node) not in self._known:
            if isinstance(node, tree.Rule):
                self._known[id(node)] = hash(("recurs", node.name))
            self._known[id(node)] = hash((type(node), self._content(node)))
        return self._known[id(node)]

    def _content(self, node: tree.Expression) -> object:
        match node:
            case tree.Sequence():
                return tuple(map(self._node, node.items))
            case tree.Choice() | tree.Permutation():
                return tuple(sorted(map(self._node, node.items)))
            case tree.Repeat():
                return self._node(node.item), node.minimum, node.maximum
            case tree.Slot():
                if id(node.values) not in self._known:
                    values = frozenset((v.value, self._node(v.spoken)) for v in node.values)
                    self._known[id(node.values)] = hash(values)
                return node.name, self._known[id(node.values)]
            case tree.Tag():
                return node.slot, node.value
            case tree.Opaque():
                return node.slot, node.missing_list
            case tree.Rule():
                return self._node(node.body)
        return None
