"""What the tags of linked rules assign, and which parts of the rules they cover."""

from collections import ChainMap, defaultdict, deque
from collections.abc import Callable, MutableMapping

from confusekit.formats.rules import scripts
from confusekit.formats.rules.document import LITERAL, Reference
from confusekit.formats.rules.scripts import LATEST, Assignment
from confusekit.grammar.tree import (
    NOTHING,
    Choice,
    Expression,
    Repeat,
    Rule,
    Sequence,
    Tag,
    Text,
    children,
    nodes_under,
)

# For each name, the references that a script may mean by it.
_Matched = MutableMapping[str, tuple[Reference, ...]]


class Flow:
    def __init__(self, roots: list[Rule]) -> None:
        self.assignments: dict[Expression, list[Assignment]] = {}
        # For a reference that a script reads: the slot to which each property goes.
        self.destinations: dict[Expression, dict[str, str]] = {}
        # The slots that a part overwrites by a script in its own rule.
        self.overwritten: dict[Expression, frozenset[str]] = {}
        self.nodes = nodes_under(roots)
        self._parents: dict[Expression, list[Expression]] = defaultdict(list)
        for node in self.nodes:
            for child in children(node):
                self._parents[child].append(node)
            if type(node) is Rule:
                self._follow(node.body, {})
        # The parts that hold a tag, and those that can be passed without a word.
        self.tagged = self._grow(
            lambda node, found: node in self.assignments or not found.isdisjoint(children(node))
        )
        self.skippable = self.passable(lambda leaf: leaf is NOTHING or isinstance(leaf, Tag))

    def _follow(self, node: Expression, matched: _Matched) -> _Matched:
        """Read one rule's tags in the order spoken. Returns what is newly matched."""
        if isinstance(node, Reference):
            return dict.fromkeys((node.name, node.variable or LATEST, LATEST), (node,))
        if isinstance(node, Tag):
            self._read(node, matched)
        if isinstance(node, Tag | Text):
            return {}
        parts = children(node)
        new: dict[str, tuple[Reference, ...]] = {}
        if isinstance(node, Sequence):
            so_far = ChainMap(new, matched)
            for part in parts:
                new.update(self._follow(part, so_far))
        elif parts:
            ways: dict[str, list[Reference]] = defaultdict(list)
            for part in parts:
                for name, references in self._follow(part, matched).items():
                    ways[name] += references
            new = {name: tuple(references) for name, references in ways.items()}
            if isinstance(node, Choice) and NOTHING in parts:
                new = {name: matched.get(name, ()) + found for name, found in new.items()}
        if slots := [self.overwritten[part] for part in parts if part in self.overwritten]:
            self.overwritten[node] = frozenset().union(*slots)
        return new

    def _read(self, tag: Tag, matched: _Matched) -> None:
        is_literal = tag.slot == LITERAL
        found = (
            scripts.literal(tag.value) if is_literal else scripts.assignments(tag.value, matched)
        )
        if found:
            self.assignments[tag] = found
            self.overwritten[tag] = frozenset(item.slot for item in found if item.overwrites)
        for assignment in found:
            for name, taken in assignment.reads:
                for reference in matched[name]:
                    self.destinations.setdefault(reference, {}).setdefault(taken, assignment.slot)

    def passable(self, lets_through: Callable[[Expression], bool]) -> set[Expression]:
        """The parts that can be said through such leaves alone."""

        def test(node: Expression, found: set[Expression]) -> bool:
            match node:
                case Choice():
                    return not found.isdisjoint(node.items)
                case Repeat(minimum=0):
                    return True
                case Sequence() | Repeat() | Rule():
                    return found.issuperset(children(node))
            return lets_through(node)

        return self._grow(test)

    def _grow(self, test: Callable[[Expression, set[Expression]], bool]) -> set[Expression]:
        """The smallest set that holds each node that passes the test. Rules may recur."""
        found: set[Expression] = set()
        queue, queued = deque(reversed(self.nodes)), set(self.nodes)
        while queue:
            node = queue.popleft()
            queued.remove(node)
            if test(node, found):
                found.add(node)
                for parent in self._parents[node]:
                    if parent not in queued and parent not in found:
                        queued.add(parent)
                        queue.append(parent)
        return found
