"""Rewrites linked rules so that their slots hold what a sentence means.

Tags are the meaning. Where a sentence has none, or only tags that name a role, its words are,
filler aside.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from confusekit.errors import InputError
from confusekit.formats.rules.document import Reference, WeightedRepeat, sequence
from confusekit.formats.rules.filler import Filler
from confusekit.formats.rules.flow import Flow
from confusekit.formats.rules.roles import Roles
from confusekit.formats.rules.scripts import join_path, reads_own_words
from confusekit.grammar.tree import (
    NOTHING,
    Choice,
    Expression,
    Opaque,
    Repeat,
    Rule,
    Sequence,
    Slot,
    Tag,
    Text,
    Value,
    children,
    spaced,
)
from confusekit.lexicon.words import split_words

# Holds literal tags, a rule's whole value, and words.
MAIN_SLOT = "value"
MAX_RULE_COPIES = 10_000


class Words(Enum):
    """Which words are part of the meaning."""

    ALL = auto()
    CONTENT = auto()
    NONE = auto()


class Scope(NamedTuple):
    words: Words
    # How the scripts of the enclosing rules rename slots, innermost first.
    renames: tuple[tuple[tuple[str, str], ...], ...] = ()

    def counting(self, words: Words) -> "Scope":
        return Scope(words, self.renames)

    def slot(self, path: str = "") -> str:
        for destinations in self.renames:
            for taken, slot in destinations:
                if not taken or f"{path}.".startswith(f"{taken}."):
                    path = join_path(slot, path[len(taken) :].lstrip("."))
                    break
        return path or MAIN_SLOT


class Interpreter:
    def __init__(self, roots: list[Rule], language: str, fill: Callable[[Opaque, str], Expression]):
        """`fill` gives what a grammar that is not a local file says, as values of a slot."""
        self.flow, self._filler, self._fill = Flow(roots), Filler(language), fill
        self.roles = Roles(roots, self.flow, self._filler)
        self._avoids_tags = self.flow.passable(
            lambda leaf: leaf not in self.flow.assignments or leaf in self.roles.tags
        )
        # For the report: optional parts taken as filler, and choices that no tag tells apart.
        self.fillers: list[Expression] = []
        self.synonyms: list[tuple[Text, ...]] = []
        self.counted_words = False
        self._rules: dict[tuple[Rule, Scope], Rule] = {}
        self._originals: set[Rule] = set()
        self._unfinished: dict[Rule, Scope] = {}
        self._slots: dict[Expression, frozenset[str]] = {}
        # An untagged "Boston" means the same as the tag "Boston" on another alternative.
        self._spellings = {
            split_words(item.value): item.value
            for found in self.flow.assignments.values()
            for item in found
        }

    def interpret(self, rule: Rule, slot: str = "") -> Expression:
        """With `slot`, that takes the rule's property of the same name, or else its whole value."""
        own = slot.rpartition(".")[2]
        return self._rule(
            rule, Scope(Words.ALL, (((slot, slot), (own, slot), ("", slot)),) if slot else ())
        )

    def _convert(self, node: Expression, scope: Scope) -> Expression:
        match node:
            case Text():
                return self._text(node, scope)
            case Tag():
                return sequence(tag for tag, _ in self._tags(node, scope))
            case Sequence():
                return self._sequence(node, scope)
            case Choice():
                return self._choice(node, scope)
            case Repeat():
                if node not in self.flow.tagged and self._filler.about(node).has_number:
                    scope = scope.counting(Words.ALL)  # One tag cannot stand for every number.
                elif node.minimum == 0:
                    scope = self._optional(node, scope)
                return _weighted(replace(node, item=self._convert(node.item, scope)))
            case Reference():
                if destinations := self.flow.destinations.get(node):
                    renames = tuple(sorted(destinations.items(), reverse=True))
                    moves = any(taken != slot for taken, slot in renames)
                    scope = Scope(Words.ALL, (renames,) * moves + scope.renames)
                return self._convert(node.body, scope)
            case Rule():
                return self._rule(node, scope)
            case Opaque(slot=""):
                return self._fill(node, scope.slot())
        return node

    def _rule(self, rule: Rule, scope: Scope) -> Rule:
        """A rule is copied for each slot that it fills. Within itself it keeps its slot."""
        outer = self._unfinished.get(rule)
        scope = outer.counting(scope.words) if outer else scope
        if (rule, scope) not in self._rules:
            self._originals.add(rule)
            if len(self._rules) > 3 * len(self._originals) + MAX_RULE_COPIES:
                cause = f"scripts fill more slots than the limit of {MAX_RULE_COPIES:,}"
                raise InputError(cause, rule.position)
            copy = self._rules[rule, scope] = Rule(rule.name, rule.position)
            self._unfinished[rule] = scope
            copy.body = self._convert(rule.body, scope)
            self._slots[copy] = self._slots_of(copy.body)
            if not outer:
                del self._unfinished[rule]
        return self._rules[rule, scope]

    def _text(self, text: Text, scope: Scope) -> Expression:
        if scope.words is Words.NONE:
            return text
        is_all = scope.words is Words.ALL
        if not (words := split_words(text.text) if is_all else self._filler.content(text.text)):
            return text
        self.counted_words = True
        return Sequence((text, Tag(scope.slot(), self._spellings.get(words) or " ".join(words))))

    def _tags(self, tag: Tag, scope: Scope) -> list[tuple[Tag, str]]:
        found = self.flow.assignments.get(tag, ())
        return [(Tag(scope.slot(item.slot), item.value), item.slot) for item in found if item.value]

    def _sequence(self, node: Sequence, scope: Scope) -> Expression:
        flow = self.flow
        tags = [item for item in node.items if isinstance(item, Tag)]
        if any(reads_own_words(tag.value) for tag in tags):
            scope = scope.counting(Words.ALL)
        elif node not in self._avoids_tags:
            if scope.words is not Words.NONE:
                self.synonyms += self._assumed_synonyms(node)
            scope = scope.counting(Words.NONE)
        # Backwards, so that a value which a later script overwrites becomes only its default.
        parts: list[Expression] = []
        overwriter: dict[str, int] = {}
        for item, following in reversed(list(pairwise((*node.items, NOTHING)))):
            if item in self.roles.labels and item in self.roles.tags:
                parts.append(NOTHING)
            elif isinstance(following, Tag) and following in self.roles.labels:
                parts.append(self._convert(item, self._labelled(following, scope)))
            elif item in self.roles.synonyms:
                parts.append(self._convert(item, scope.counting(Words.NONE)))
            elif isinstance(item, Tag):
                kept = []
                for tag, path in self._tags(item, scope):
                    if path not in overwriter:
                        kept.append(tag)
                    else:
                        parts[overwriter[path]] = self._or_else(parts[overwriter[path]], tag)
                parts.append(sequence(kept))
            else:
                parts.append(self._convert(item, scope))
            overwriter |= dict.fromkeys(flow.overwritten.get(item, ()), len(parts) - 1)
        return sequence(reversed(parts))

    def _labelled(self, tag: Tag, scope: Scope) -> Scope:
        """The words before a role fill a slot of its name."""
        words = Words.ALL if tag in self.roles.tags else Words.CONTENT
        role = self.flow.assignments[tag][0].value
        return Scope(words, ((("", role),), *scope.renames))

    def _assumed_synonyms(self, node: Sequence) -> Iterator[tuple[Text, ...]]:
        """The choices that lose their meaning to a tag which is not plainly about them."""
        roles = self.roles
        spoken = [item for item in node.items if self._filler.about(item).first_words]
        for item, following in pairwise((*node.items, NOTHING)):
            if not roles.is_open_choice(item) or item in roles.synonyms:
                continue
            if following in roles.labels or self.flow.destinations.get(item):
                continue
            if spoken[1:] or (isinstance(following, Tag) and roles.is_named_after(following, item)):
                yield from self._filler.contrasts(item)

    def _or_else(self, node: Expression, default: Tag) -> Expression:
        """The part, with the default on each way through it that leaves the slot empty."""
        if default.slot not in self._slots_of(node):
            return sequence((node, default))
        if isinstance(node, Choice):
            return replace(node, items=tuple(self._or_else(item, default) for item in node.items))
        if isinstance(node, Sequence):
            items = list(node.items)
            last = max(i for i, item in enumerate(items) if default.slot in self._slots_of(item))
            items[last] = self._or_else(items[last], default)
            return sequence(items)
        if isinstance(node, Repeat) and node.minimum == 0:
            return Choice((replace(node, minimum=1), default))
        return node

    def _choice(self, node: Choice, scope: Scope) -> Expression:
        if any(item in self.flow.tagged and item not in self._avoids_tags for item in node.items):
            scope = scope.counting(Words.ALL)  # Beside tagged ones, an alternative is its words.
        elif scope.words is Words.NONE and self._filler.lists_numbers(node):
            scope = scope.counting(Words.ALL)  # The tag in "<number> {amount}" names a role.
        elif node in self.flow.skippable:
            scope = self._optional(node, scope)
        items = tuple(self._convert(item, scope) for item in node.items)
        return (None if node.weights else self._as_slot(items)) or Choice(items, node.weights)

    def _optional(self, node: Expression, scope: Scope) -> Scope:
        if scope.words is Words.NONE:
            return scope
        if node in self.flow.tagged or self._filler.about(node).matters:
            return scope.counting(Words.CONTENT)
        self.fillers.append(node)
        return scope.counting(Words.NONE)

    def _as_slot(self, items: tuple[Expression, ...]) -> Expression | None:
        """The alternatives as a list, if each gives one slot one fixed value."""
        values, names = [], set()
        for item in items:
            parts = item.items if isinstance(item, Sequence) else (item,)
            tags = [part for part in parts if isinstance(part, Tag)]
            spoken = sequence(part for part in parts if not isinstance(part, Tag))
            names |= {tag.slot for tag in tags}
            if not tags or len(names) > 1 or self._slots_of(spoken):
                return None
            values.append(Value(" ".join(tag.value for tag in tags), spoken))
        return spaced([Slot(names.pop(), tuple(values))]) if values else None

    def _slots_of(self, node: Expression) -> frozenset[str]:
        """The slots that a converted part can fill."""
        match node:
            case Text() | Opaque(slot=None):
                return frozenset()
            case Tag(slot=name) | Slot(name=name) | Opaque(slot=str(name)):
                return frozenset({name})
            case Rule():
                # A rule that is still being converted is taken to fill one.
                return self._slots.get(node, frozenset({MAIN_SLOT}))
        if node not in self._slots:
            self._slots[node] = frozenset().union(*map(self._slots_of, children(node)))
        return self._slots[node]


def without_meaning(rule: Rule, fill: Callable[[Opaque, str], Expression]) -> Expression:
    """The rule's words alone, for a grammar of which every sentence means the same."""
    copies: dict[Expression, Rule] = {}

    def copy(node: Expression) -> Expression:
        match node:
            case Tag():
                return NOTHING
            case Sequence() | Choice():
                return replace(node, items=tuple(map(copy, node.items)))
            case Repeat():
                return _weighted(replace(node, item=copy(node.item)))
            case Slot():
                return Choice(tuple(copy(value.spoken) for value in node.values))
            case Opaque(slot=""):
                return copy(fill(node, MAIN_SLOT))
            case Opaque():
                return replace(node, slot=None)
            case Rule():
                if node not in copies:
                    copies[node] = Rule(node.name, node.position)
                    copies[node].body = copy(node.body)
                return copies[node]
        return node

    return copy(rule)


def _weighted(repeat: Repeat) -> Expression:
    """The tree has weights on choices only: the fewest rounds, or more."""
    if not isinstance(repeat, WeightedRepeat):
        return repeat
    item, least, position = repeat.item, repeat.minimum, repeat.position
    fewest = Repeat(item, least, least, position) if least else NOTHING
    more = Repeat(item, least + 1, repeat.maximum, position)
    return Choice((fewest, more), (1 - repeat.chance, repeat.chance))
