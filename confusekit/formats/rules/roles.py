"""Tells a tag that is a value, `(yes | yeah) {Y} | no {N}`, from a role, `(bob | rob) {name}`."""

import re

from confusekit.formats.rules import scripts
from confusekit.formats.rules.document import LITERAL, Reference
from confusekit.formats.rules.filler import Filler
from confusekit.formats.rules.flow import Flow
from confusekit.grammar.tree import Choice, Expression, Rule, Sequence, Tag, Text, children
from confusekit.lexicon.words import split_words

# A slot and a value that a tag gives it.
_Setting = tuple[str, str]


class Roles:
    def __init__(self, roots: list[Rule], flow: Flow, filler: Filler) -> None:
        self._flow, self._filler = flow, filler
        # Tags with no other in their place. They tell nothing apart, so the words must.
        self.tags: set[Expression] = set()
        # A literal tag whose value is the words before it. If it has rivals, it is a value too.
        self.labels: set[Expression] = set()
        # Choices of which a tag repeats one alternative, as in `(yes | yeah) {yes}`.
        self.synonyms: set[Expression] = set()
        self._settings: dict[Expression, frozenset[_Setting]] = {}
        self._wordings: dict[Expression, frozenset[tuple[str, ...]]] = {}
        if not flow.assignments:
            return
        # Settings in whose place another alternative has another tag; those that all repeat.
        self._rivalled: set[_Setting] = set()
        self._repeated: set[_Setting] = set()
        for alternatives in (tuple(roots), *(n.items for n in flow.nodes if isinstance(n, Choice))):
            self._compare(alternatives)
        self._texts = {split_words(node.text) for node in flow.nodes if isinstance(node, Text)}
        for node in flow.nodes:
            if isinstance(node, Sequence):
                for index, item in enumerate(node.items):
                    if isinstance(item, Tag) and item in flow.assignments:
                        self._judge(item, node.items[:index], node.items[index + 1 :])

    def is_open_choice(self, node: Expression) -> bool:
        """Whether the part offers different words, and has no tag to say what they mean."""
        return node not in self._flow.tagged and self._filler.about(node).offers_choice

    def is_named_after(self, tag: Tag, node: Expression) -> bool:
        """As in `<city> {city}`."""
        return isinstance(node, Reference) and split_words(node.name) in self._values(tag)

    def _judge(
        self, tag: Tag, before: tuple[Expression, ...], after: tuple[Expression, ...]
    ) -> None:
        assignments, values = self._flow.assignments[tag], self._values(tag)
        if any(assignment.reads for assignment in assignments):
            return
        spoken = [item for item in (*before, *after) if not isinstance(item, Tag)]
        choices = [
            item
            for item in spoken
            if self.is_open_choice(item) or (before and item is before[-1] and self._varies(item))
        ]
        named = [choice for choice in choices if self._names(values, choice)]
        self.synonyms.update(named)
        fixed = {w for item in spoken if isinstance(item, Text) for w in split_words(item.text)}
        repeats_words = any(fixed.issuperset(value) for value in values)
        settings = self._settings_under(tag)
        if choices:
            has_values = choices != named
        else:  # As in `bob {name} | rob {name}`.
            has_values = settings <= self._repeated and self._texts.isdisjoint(values)
        if is_role := has_values and self._rivalled.isdisjoint(settings):
            self.tags.add(tag)
        is_literal = tag.slot == LITERAL or not scripts.is_script(tag.value)
        if is_literal and before and before[-1] in choices and before[-1] not in named:
            # Beside rivals, `call (bob | rob) {name}` is a role; `(bob | robert) {B}` is a value.
            rest = (item for item in spoken if item is not before[-1])
            is_part = any(self._filler.about(item).first_words for item in rest)
            if not repeats_words and (is_role or is_part):
                self.labels.add(tag)

    def _varies(self, node: Expression) -> bool:
        """Right before a tag, even `(go | no)` and `(light | lights)` may be its values."""
        is_required = node not in self._flow.tagged and node not in self._flow.skippable
        return is_required and len(self._wordings_under(node)) > 1

    def _values(self, tag: Tag) -> set[tuple[str, ...]]:
        return {
            split_words(re.sub("[_.]", " ", a.value)) for a in self._flow.assignments.get(tag, ())
        }

    def _names(self, values: set[tuple[str, ...]], choice: Expression) -> bool:
        """A value is one of the alternatives, or its initial."""
        return any(
            not values.isdisjoint((words, self._filler.content(" ".join(words)), (words[0][0],)))
            for words in self._wordings_under(choice)
        )

    def _wordings_under(self, node: Expression) -> frozenset[tuple[str, ...]]:
        if isinstance(node, Text):
            return frozenset(filter(None, [split_words(node.text)]))
        if node not in self._wordings:
            self._wordings[node] = frozenset()  # A rule that recurs adds nothing to itself.
            self._wordings[node] = frozenset().union(*map(self._wordings_under, children(node)))
        return self._wordings[node]

    def _compare(self, alternatives: tuple[Expression, ...]) -> None:
        each = [self._settings_under(alternative) for alternative in alternatives]
        if tagged := [set(settings) for settings in each if settings]:
            common = set.intersection(*tagged)
            self._rivalled |= set.union(*tagged) - common
            self._repeated |= common if tagged[1:] else set()

    def _settings_under(self, node: Expression) -> frozenset[_Setting]:
        if node not in self._flow.tagged:
            return frozenset()
        if node not in self._settings:
            own = frozenset((a.slot, a.value) for a in self._flow.assignments.get(node, ()))
            self._settings[node] = own
            self._settings[node] = own.union(*map(self._settings_under, children(node)))
        return self._settings[node]
