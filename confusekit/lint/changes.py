"""Which commands differ between two versions of a grammar, wherever they are written."""

from confusekit.compiled_grammar import Compilation
from confusekit.grammar import tree
from confusekit.grammar.model import Command


def changed_intents(old: Compilation, new: Compilation) -> set[str] | None:
    """Those that may have gained a rival. `None` if any may, as a word is pronounced otherwise."""
    words = sorted(set(old.vocabulary) & set(new.vocabulary))
    before, after = (
        [entry.pronunciations for entry in side.scorer.pronouncer.entries(words)]
        for side in (old, new)
    )
    if before != after or old.limits != new.limits:
        return None
    numbering = _Numbering()
    earlier, later = (
        {numbering.command(c): c for c in side.grammar.commands} for side in (old, new)
    )
    gone = [command for key, command in earlier.items() if key not in later]
    added = [command for key, command in later.items() if key not in earlier]
    # A command that is gone may have overridden others.
    overriding: dict[str, int] = {}
    for command in gone:
        priority = command.context.priority
        overriding[command.override_key] = max(priority, overriding.get(command.override_key, 0))
    freed = [c for c in later.values() if c.context.priority < overriding.get(c.override_key, -1)]
    return {command.intent for command in (*gone, *added, *freed)}


class _Numbering:
    """Gives nodes that say the same, in any order of their alternatives, the same number."""

    def __init__(self) -> None:
        self._numbers: dict[object, int] = {}
        self._known: dict[int, int] = {}

    def command(self, command: Command) -> object:
        with tree.nesting_limit(command.position):
            body = self._node(command.body)
        flags = command.leads_chain, command.ends_chain, command.prefers_fixed_words
        return (
            command.intent,
            command.fixed_slots,
            body,
            command.context,
            command.override_key,
            flags,
        )

    def _number(self, *content: object) -> int:
        return self._numbers.setdefault(content, len(self._numbers))

    def _node(self, node: tree.Expression) -> int:
        if isinstance(node, tree.Text):
            return self._number(node.text)
        if id(node) not in self._known:
            if isinstance(node, tree.Rule):
                self._known[id(node)] = self._number("recurs", node.name)
            self._known[id(node)] = self._number(type(node), self._content(node))
        return self._known[id(node)]

    def _content(self, node: tree.Expression) -> object:
        match node:
            case tree.Choice() | tree.Permutation():
                return tuple(sorted(map(self._node, node.items)))
            case tree.Repeat():
                return self._node(node.item), node.minimum, node.maximum
            case tree.Slot():
                if id(node.values) not in self._known:
                    values = frozenset((v.value, self._node(v.spoken)) for v in node.values)
                    self._known[id(node.values)] = self._number(values)
                return node.name, self._known[id(node.values)]
            case tree.Tag():
                return node.slot, node.value
            case tree.Opaque():
                return node.slot, node.missing_list
        return tuple(map(self._node, tree.children(node)))
