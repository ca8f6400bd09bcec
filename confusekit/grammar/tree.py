"""The syntax tree that every format is read into.

Nodes compare by identity, so that walks can remember what they found for a shared node.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeAlias

from confusekit.errors import Position, TooLarge
from confusekit.lexicon.words import opaque_word

# An open repeat is followed this many times, and a recursive rule nests this deep.
OPEN_REPEATS = 3
RECURSION_DEPTH = 3
# A repeat with a higher maximum counts as open.
CLOSED_REPEATS = 32


@dataclass(frozen=True, eq=False, slots=True)
class Text:
    """Spoken text as typed. Only its own spaces end a word: "light" then "s" is one word."""

    text: str
    position: Position | None = None


@dataclass(frozen=True, eq=False, slots=True)
class Sequence:
    items: "tuple[Expression, ...]"


@dataclass(frozen=True, eq=False, slots=True)
class Choice:
    """One of the items; without items it cannot be said. Weights only steer sampling."""

    items: "tuple[Expression, ...]"
    weights: tuple[float, ...] | None = None


@dataclass(frozen=True, eq=False, slots=True)
class Permutation:
    """All the items in any order, with spaces around each."""

    items: "tuple[Expression, ...]"
    position: Position


@dataclass(frozen=True, eq=False, slots=True)
class Repeat:
    """The item several times, with spaces around each. A maximum of `None` is open."""

    item: "Expression"
    minimum: int
    maximum: int | None
    position: Position


@dataclass(frozen=True, eq=False, slots=True)
class Tag:
    """Says nothing, and gives a slot a value."""

    slot: str
    value: str


@dataclass(frozen=True, eq=False, slots=True)
class Value:
    """One value of a slot, and the ways to say it."""

    value: str
    spoken: "Expression"
    # How likely it is to be asked for, beside the slot's other values.
    weight: float = 1.0


@dataclass(frozen=True, eq=False, slots=True)
class Slot:
    """One of the values, which the slot then has.

    Readers reuse one tuple of values for each list: the search compiles it once for each name.
    """

    name: str
    values: tuple[Value, ...]


@dataclass(frozen=True, eq=False, slots=True)
class Opaque:
    """Words that are not known: a wildcard, or the list `missing_list`, which has no values.

    Each aligns with any other, and a wildcard with any words. `slot` receives the words.
    """

    slot: str | None
    position: Position
    missing_list: str | None = None

    @property
    def word(self) -> str:
        return opaque_word(self.missing_list or "*")


@dataclass(eq=False, slots=True)
class Rule:
    """A named expression. References share the node; the body is set last, so it may recur."""

    name: str
    position: Position
    body: "Expression" = field(default=Choice(()), repr=False)


Expression: TypeAlias = Text | Sequence | Choice | Permutation | Repeat | Tag | Slot | Opaque | Rule
_WITH_ITEMS = (Sequence, Choice, Permutation)

NOTHING = Text("")
SPACE = Text(" ")


def most_repeats(node: Repeat, open_repeats: int = OPEN_REPEATS) -> int:
    if node.maximum is not None and node.maximum <= max(CLOSED_REPEATS, node.minimum):
        return node.maximum
    return max(open_repeats, node.minimum + 1)


def optional(item: Expression) -> Choice:
    return Choice((item, NOTHING))


def any_of(items: Iterable[Expression]) -> Expression:
    choices = tuple(items)
    return choices[0] if len(choices) == 1 else Choice(choices)


def spaced(items: Iterable[Expression]) -> Sequence:
    """The items in order, each as whole words."""
    parts: list[Expression] = [SPACE]
    for item in items:
        parts += item, SPACE
    return Sequence(tuple(parts))


def children(node: Expression) -> tuple[Expression, ...]:
    # Every walk calls this, and `match` takes several times as long.
    if isinstance(node, _WITH_ITEMS):
        return node.items
    if isinstance(node, Slot):
        return tuple([value.spoken for value in node.values])
    if isinstance(node, Repeat):
        return (node.item,)
    return (node.body,) if isinstance(node, Rule) else ()


def nodes_under(roots: Iterable[Expression]) -> list[Expression]:
    """Each node once, in reading order."""
    seen: dict[Expression, None] = {}
    seen_lists: set[int] = set()
    stack = list(roots)[::-1]
    while stack:
        node = stack.pop()
        if node in seen:
            continue
        seen[node] = None
        if isinstance(node, Text):
            continue
        if isinstance(node, Slot):
            if id(node.values) in seen_lists:
                continue
            seen_lists.add(id(node.values))
        stack += children(node)[::-1]
    return list(seen)


def above_opaque(nodes: list[Expression], *, wildcards: bool) -> set[Expression]:
    """Of a tree's nodes: the wildcards, or else the slots without values, and what leads to one."""
    stack: list[object] = [
        node for node in nodes if isinstance(node, Opaque) and wildcards == (not node.missing_list)
    ]
    parents: dict[object, list[object]] = {}
    nodes = [node for node in nodes if not isinstance(node, Text)] if stack else []
    for node in nodes:
        above: object = node
        if isinstance(node, Slot):
            # Slots share their list of values, which is followed once.
            above = id(node.values)
            parents.setdefault(above, []).append(node)
            if len(parents[above]) > 1:
                continue
        for child in children(node):
            if not isinstance(child, Text):
                parents.setdefault(child, []).append(above)
    found = set(stack)
    while stack:
        stack += (new := set(parents.get(stack.pop(), ())) - found)
        found |= new
    return {node for node in nodes if node in found}


@contextmanager
def nesting_limit(position: Position) -> Iterator[None]:
    """Walks of the tree recurse, so Python's stack is the limit on nesting."""
    try:
        yield
    except RecursionError:
        cause = "rules nest or sentences run past the limit (about 100 rules deep, 300 words)"
        raise TooLarge(cause, position) from None
