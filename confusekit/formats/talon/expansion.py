"""What a list or a capture lets a user say, once each has its definition."""

from confusekit.errors import Position
from confusekit.formats.spoken_rule import (
    Alternative,
    Group,
    Part,
    Reference,
    Repeated,
    references,
    to_tree,
)
from confusekit.formats.talon.captures import (
    BUILT_IN,
    Capture,
    Captures,
    takes_any_words,
    without_trailing_words,
)
from confusekit.formats.talon.files import full_name
from confusekit.formats.talon.lists import Binding, Entries, Name
from confusekit.grammar import tree
from confusekit.grammar.tree import Choice, Expression, Opaque, Slot, Tag, Text, any_of

# In words and list entries, with each capture written out wherever it is used.
MAX_CAPTURE_SIZE = 10_000
_SMALL_CAPTURE_SIZE = 300
# Within a capture, a count that is not spoken is 1.
_COUNT = "number_small"


class Expansion:
    """One use of a list or capture in a command. Without a slot, its value makes no difference.

    A capture that is a language of its own, such as a Cursorless target, is `is_abridged`: nothing
    in it repeats, and a large part of it is in full only where it is first used. If it
    `is_familiar` from other versions of the command, one example stands for it.
    """

    def __init__(
        self,
        reference: Reference,
        slot: str | None,
        binding: Binding,
        captures: Captures,
        is_familiar: bool,
    ) -> None:
        self._binding, self._is_wildcard = binding, captures.is_wildcard
        self._sizes: dict[Capture, int] = {}
        self._open: dict[tuple[Capture, str | None], tree.Rule] = {}
        self._recurring: set[tree.Rule] = set()
        self._used: set[Capture] = set()
        self.is_abridged = self._size(reference) > MAX_CAPTURE_SIZE
        self.tree = self._reference(reference, slot, is_example=self.is_abridged and is_familiar)

    def _definition(self, reference: Reference) -> Entries | Capture | None:
        """`None` for a wildcard."""
        if self._is_wildcard(reference):
            return None
        found = self._binding[Name(full_name(reference.name), reference.is_capture)]
        is_wildcard = isinstance(found, Capture) and takes_any_words(found.rule, self._is_wildcard)
        return None if is_wildcard else found

    def _size(self, part: Part) -> int:
        if isinstance(part, Repeated):
            return tree.OPEN_REPEATS * self._size(part.item)
        if isinstance(part, Group):
            return sum(self._size(item) for way in part.alternatives for item in way.items)
        found = None if isinstance(part, Text) else self._definition(part)
        if not isinstance(found, Capture):
            return len(found.values) + found.is_open if found else 1
        if found not in self._sizes:
            self._sizes[found] = 1
            self._sizes[found] = self._size(without_trailing_words(found.rule, self._is_wildcard))
        return self._sizes[found]

    def _reference(self, reference: Reference, slot: str | None, is_example: bool) -> Expression:
        found, position = self._definition(reference), reference.position
        if found is None:
            return Opaque(slot, position)
        if isinstance(found, Capture):
            if self.is_abridged and self._size(reference) > _SMALL_CAPTURE_SIZE:
                is_example |= found in self._used
                self._used |= set() if is_example else {found}
            return self._capture(found, slot, position, is_example)
        values = found.values[:1] if is_example else found.values
        known = Slot(slot, values) if slot else Choice(tuple(value.spoken for value in values))
        if not found.is_open or (is_example and values):
            return known
        unread = Opaque(slot, position, full_name(reference.name))
        return any_of([known, unread]) if values else unread

    def _capture(
        self, capture: Capture, slot: str | None, position: Position, is_example: bool
    ) -> Expression:
        is_built_in = capture.scope.position == BUILT_IN

        def leaf(part: Text | Reference) -> Expression:
            if isinstance(part, Reference):
                # What is not known of a capture that only wraps a list is shown where it is used.
                if is_built_in or references(capture.rule) == [part]:
                    part = part._replace(position=position)
                return self._reference(part, slot if capture.reads(part) else None, is_example)
            text = Text(part.text) if is_built_in else part
            word = capture.words.get(part)
            return tree.Sequence((text, Tag(slot, word))) if slot and word else text

        def left_out(group: Group) -> Expression | None:
            is_count = [reference.name for reference in references(group)] == [_COUNT]
            return Tag(slot, "1") if slot and is_count else None

        if (capture, slot) in self._open:
            self._recurring.add(node := self._open[capture, slot])
            return Choice(()) if self.is_abridged else node
        node = self._open[capture, slot] = tree.Rule(capture.name, position)
        rule: Part = without_trailing_words(capture.rule, self._is_wildcard)
        if self.is_abridged:
            rule = self._abridged(rule, is_example)
        node.body = to_tree(rule, leaf, left_out)
        del self._open[capture, slot]
        return node if node in self._recurring else node.body

    def _abridged(self, part: Part, is_example: bool) -> Part:
        """Without repeats. An example keeps only the smallest alternative, and nothing optional."""
        if isinstance(part, Repeated):
            once = Group((Alternative((part.item,)),), is_optional=not part.minimum)
            return self._abridged(once, is_example)
        if not isinstance(part, Group):
            return part
        if is_example and part.is_optional:
            return Group((), is_optional=True)
        # The simplest alternative comes first, so that it is the one in which a part is in full.
        ways = sorted(
            part.alternatives,
            key=lambda way: (not all(map(self._size, way.items)), self._size(Group((way,)))),
        )
        kept = ways[:1] if is_example else ways
        items = (tuple(self._abridged(item, is_example) for item in way.items) for way in kept)
        return Group(tuple(map(Alternative, items)), part.is_optional)
