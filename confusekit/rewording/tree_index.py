"""Where a grammar's texts are used, and short sentences that use them."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from itertools import islice, product
from math import inf

from confusekit.grammar import tree
from confusekit.grammar.model import Command, Grammar, Interpretation, SlotValues
from confusekit.grammar.tree import SPACE, Expression
from confusekit.lexicon.words import split_words
from confusekit.rewording.derivations import (
    Derivation,
    Path,
    Step,
    TextKey,
    is_silent,
    text_key,
    value_tag,
)

# Each way in which a part can fill slots: tags with their values, and slots with their lists.
Shapes = frozenset[frozenset[object]]
NO_MEANING: Shapes = frozenset({frozenset()})
_MOST_SHAPES = 64
# A sentence with known words says more about a wording than one with a wildcard.
_WILDCARD_LENGTH = 5


class TreeIndex:
    def __init__(self, grammar: Grammar, nodes: list[Expression]) -> None:
        self.grammar, self.nodes = grammar, nodes
        self._lengths: dict[Expression, float] = {}
        self._shapes: dict[Expression, Shapes] = {}
        self._uses: dict[TextKey, list[Derivation]] = {}
        self._vocabularies: dict[str, set[str]] = {}
        self._saying = cache(self._sentence_meaning)
        self._shortest = cache(self._shortest_item)

    @cached_property
    def by_intent(self) -> dict[str, list[Command]]:
        commands: dict[str, list[Command]] = {}
        for command in self.grammar.commands:
            commands.setdefault(command.intent, []).append(command)
        return commands

    @cached_property
    def texts(self) -> dict[str, list[tree.Text]]:
        """The texts that say something, by file."""
        texts: dict[str, list[tree.Text]] = {}
        for node in self.nodes:
            if isinstance(node, tree.Text) and node.position and node.text.strip():
                texts.setdefault(node.position.file, []).append(node)
        return texts

    def vocabulary(self, file: str) -> set[str]:
        if file not in self._vocabularies:
            texts = {text.text for text in self.texts.get(file, ())}
            self._vocabularies[file] = set(split_words(" ".join(texts), self.grammar.language))
        return self._vocabularies[file]

    def uses(self, text: tree.Text, most: int = 6) -> list[Derivation]:
        """A short sentence for each of the shortest templates that use the text."""
        key = text_key(text)
        if key not in self._uses:
            same_file = self.texts.get(text.position.file, []) if text.position else []
            twins = [t for t in same_file if t.text == text.text and text_key(t) == key] or [text]
            toward = self._toward(twins)
            users = {c.position: c for c in reversed(self.grammar.commands) if c.body in toward}
            shortest = sorted(users.values(), key=lambda c: (self.length(c.body), c.position))
            found = (self.sentence(command, {}, toward) for command in shortest)
            self._uses[key] = list(islice(filter(None, found), most))
        return self._uses[key]

    def synonyms(self, derivation: Derivation) -> Iterator[Derivation]:
        """A short sentence of the same meaning from each other template that is active with it."""
        own, meaning = derivation.command, derivation.meaning
        for command in self.by_intent[own.intent]:
            is_beside = command.context.cases >= own.context.cases
            if is_beside and command.position != own.position:
                yield from self._saying(command, meaning)

    def _sentence_meaning(self, command: Command, meaning: Interpretation) -> list[Derivation]:
        """The command's shortest sentence, if that has the meaning."""
        slots = dict(meaning.slots)
        if any(value not in slots.get(slot, "") for slot, value in command.fixed_slots):
            return []
        found = self.sentence(command, slots)
        return [found] if found and found.meaning == meaning else []

    def sentence(
        self,
        command: Command,
        slots: Mapping[str, str],
        toward: Mapping[Expression, Expression] | None = None,
    ) -> Derivation | None:
        """The command's shortest sentence, with these slot values where it can take them."""
        if self.length(command.body) == inf:
            return None
        steps = self.say(command.body, (), slots, dict(toward or {}))
        found = Derivation(command, tuple(steps), self.grammar.language)
        return found if found.words else None

    def say(
        self,
        node: Expression,
        path: Path,
        slots: Mapping[str, str],
        toward: dict[Expression, Expression],
    ) -> Iterator[Step]:
        """Takes the child that `toward` names, once; elsewhere the shortest."""
        wanted, inside = toward.pop(node, None), (*path, node)
        parts: list[Expression] = []
        match node:
            case tree.Text() | tree.Opaque() | tree.Tag():
                yield Step(node, path)
            case tree.Sequence():
                parts = list(node.items)
            case tree.Rule():
                parts = [node.body] if path.count(node) <= tree.RECURSION_DEPTH else []
            case tree.Permutation():
                parts = list(tree.spaced(node.items).items)
            case tree.Repeat():
                parts = [SPACE, *[node.item, SPACE] * max(node.minimum, wanted is not None)]
            case tree.Choice() if node.items:
                parts = [wanted or self._shortest(node, tuple(slots.items()))]
                if is_silent(parts[0]):
                    yield Step(node, path)
            case tree.Slot() if node.values:
                name = None if wanted else slots.get(node.name)
                fitting = (v for v in node.values if v.spoken is wanted or v.value == name)
                value = next(fitting, node.values[0])
                yield from self.say(value.spoken, inside, slots, toward)
                yield value_tag(node, value, path)
        for part in parts:
            yield from self.say(part, inside, slots, toward)

    def length(self, node: Expression) -> float:
        """In words, at the least."""
        if node not in self._lengths:
            self._lengths[node] = inf
            length: float
            match node:
                case tree.Text():
                    length = len(node.text.split())
                case tree.Opaque():
                    length = _WILDCARD_LENGTH
                case tree.Slot():
                    length = self.length(node.values[0].spoken) if node.values else inf
                case tree.Choice():
                    length = min(map(self.length, node.items), default=inf)
                case tree.Repeat():
                    length = node.minimum and node.minimum * self.length(node.item)
                case _:
                    length = sum(map(self.length, tree.children(node)))
            self._lengths[node] = length
        return self._lengths[node]

    def shapes(self, node: Expression) -> Shapes:
        """A part can say every meaning of another if it has all of that one's shapes."""
        if node not in self._shapes:
            # Recursion, or too many shapes: the node is like no other.
            self._shapes[node] = frozenset({frozenset({node})})
            if len(shapes := self._find_shapes(node)) <= _MOST_SHAPES:
                self._shapes[node] = shapes
        return self._shapes[node]

    def _find_shapes(self, node: Expression) -> Shapes:
        output: object
        match node:
            case tree.Tag():
                output = node.slot, node.value
            case tree.Slot():
                output = node.name, id(node.values)
            case tree.Opaque():
                output = node.slot, node.word
            case tree.Choice():
                return frozenset().union(*map(self.shapes, node.items))
            case tree.Repeat() if (item := self.shapes(node.item)) != NO_MEANING:
                output = None, (item, node.minimum, node.maximum)
            case _:
                shapes = NO_MEANING
                for child in tree.children(node):
                    pairs = product(shapes, self.shapes(child))
                    shapes = frozenset(a | b for a, b in pairs)
                    if len(shapes) > _MOST_SHAPES:
                        break
                return shapes
        return frozenset({frozenset({output})})

    def _shortest_item(self, choice: tree.Choice, slots: SlotValues) -> Expression:
        wanted = dict(slots)
        return min(choice.items, key=lambda item: self._cost(item, wanted))

    def _cost(self, node: Expression, slots: Mapping[str, str]) -> tuple[int, float]:
        """An alternative that fills the wanted slots and no others comes first."""

        def misfit(shape: frozenset[object]) -> int:
            outputs = [output for output in shape if isinstance(output, tuple)]
            fits = (
                name in slots and (not isinstance(value, str) or value == slots[name])
                for name, value in outputs
            )
            return len(outputs) - 2 * sum(fits)

        length = self.length(node)
        is_free = not slots or length == inf
        return 0 if is_free else min(map(misfit, self.shapes(node)), default=0), length

    def _toward(self, texts: list[tree.Text]) -> dict[Expression, Expression]:
        """For each node above the texts, the child through which one is nearest."""
        toward: dict[Expression, Expression] = {text: text for text in texts}
        queue: list[Expression] = list(texts)
        for node in queue:
            for parents in self._parents.get(node, ()):
                new = [parent for parent in parents if parent not in toward]
                toward |= dict.fromkeys(new, node)
                queue += new
        return toward

    @cached_property
    def _parents(self) -> dict[Expression, list[list[Expression]]]:
        """In groups, because all slots of one list are the parents of each of its values."""
        parents: dict[Expression, list[list[Expression]]] = {}
        slots: dict[int, list[Expression]] = {}
        for node in self.nodes:
            group = slots.setdefault(id(node.values), []) if isinstance(node, tree.Slot) else []
            group.append(node)
            for child in () if group[1:] else tree.children(node):
                parents.setdefault(child, []).append(group)
        return parents
