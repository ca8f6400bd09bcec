"""A sentence with the nodes of the tree that say it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from confusekit.compiled_grammar import Compilation
from confusekit.errors import Position
from confusekit.grammar import tree
from confusekit.grammar.competition import Parse
from confusekit.grammar.matching import Matcher, Parser
from confusekit.grammar.model import Command, Interpretation, SlotValues
from confusekit.grammar.tree import Expression
from confusekit.lexicon.languages import writes_spaces
from confusekit.lexicon.words import Words, fold

Path = tuple[Expression, ...]
TextKey = tuple[Position | None, str]


class Step(NamedTuple):
    """A text, a wildcard, a tag, or an optional part that is left out. `path` leads to it."""

    node: tree.Text | tree.Opaque | tree.Tag | tree.Choice
    path: Path

    @property
    def branch(self) -> Path:
        """The path up to the innermost alternative. Steps of one branch are said together."""
        path = (*self.path, self.node)
        forks = (n for n, node in enumerate(self.path) if not isinstance(node, tree.Sequence))
        return path[: max(forks, default=-1) + 2]


class Leaf(NamedTuple):
    """The text of step `number`, which has a part in the words from `start` up to `end`."""

    number: int
    node: tree.Text
    start: int
    end: int
    # Whether it holds those words whole, unlike the parts of "light[s]".
    is_whole: bool


@dataclass(frozen=True, eq=False)
class Derivation:
    command: Command
    steps: tuple[Step, ...]
    language: str

    @cached_property
    def words(self) -> Words:
        return tuple("".join(self._said).split())

    @cached_property
    def meaning(self) -> Interpretation:
        outputs = [output for step in self.steps for output in _outputs(step)]
        return Interpretation.from_outputs(
            self.command.intent, [*outputs, *self.command.fixed_slots]
        )

    @cached_property
    def leaves(self) -> list[Leaf]:
        found, before, sentence = [], "", "".join(self._said)
        for number, (step, said) in enumerate(zip(self.steps, self._said, strict=True)):
            if isinstance(step.node, tree.Text) and said.strip():
                start = len(f"{before}{said[: said.index(said.strip()) + 1]}".split()) - 1
                words = tuple(said.split())
                is_whole = tuple(sentence.split()[start : start + len(words)]) == words
                found.append(Leaf(number, step.node, start, start + len(words), is_whole))
            before += said
        return found

    def outputs_of(self, leaf: Leaf) -> SlotValues:
        """The slot values that the leaf is said for; none if it only says the intent."""
        path = self.steps[leaf.number].path
        # Outwards, until an alternative has a tag.
        for depth in reversed(range(len(path))):
            if isinstance(path[depth], tree.Choice | tree.Slot):
                steps = self.steps[slice(*self.extent(leaf.number, depth))]
                tags = [step for step in steps if isinstance(step.node, tree.Tag)]
                if own := [tag for tag in tags if len(tag.branch) == depth + 2]:
                    return tuple(output for tag in own for output in _outputs(tag))
        return ()

    def spliced(self, start: int, end: int, steps: list[Step]) -> "Derivation":
        return Derivation(
            self.command, (*self.steps[:start], *steps, *self.steps[end:]), self.language
        )

    def extent(self, number: int, depth: int) -> tuple[int, int]:
        """The steps around step `number` that lie under the node at `depth` of its path."""
        prefix = self.steps[number].path[: depth + 1]
        start, end = number, number + 1
        while start and self.steps[start - 1].path[: depth + 1] == prefix:
            start -= 1
        while end < len(self.steps) and self.steps[end].path[: depth + 1] == prefix:
            end += 1
        return start, end

    @cached_property
    def _said(self) -> list[str]:
        gap = "" if writes_spaces(self.language) else " "

        def said(node: Expression) -> str:
            if isinstance(node, tree.Text):
                return fold(node.text, self.language) + gap
            return f" {node.word} " if isinstance(node, tree.Opaque) else ""

        return [said(node) for node, _ in self.steps]


def _outputs(step: Step) -> SlotValues:
    match step.node:
        case tree.Tag(slot, value):
            return ((slot, value),)
        case tree.Opaque(slot=str(slot)):
            return ((slot, step.node.word),)
    return ()


def text_key(text: tree.Text) -> TextKey:
    """A reader may make several nodes of one text in a file."""
    return text.position, text.text


def is_silent(node: Expression) -> bool:
    return isinstance(node, tree.Text) and not node.text.strip()


def value_tag(slot: tree.Slot, value: tree.Value, path: Path) -> Step:
    return Step(tree.Tag(slot.name, value.value), (*path, slot))


class _Parsed(NamedTuple):
    node: Expression
    parts: tuple[Any, ...]


class _TreeParser(Parser):
    """Keeps the nodes, where the matcher keeps only pieces of text."""

    def parse(self, node: Expression, start: int) -> Any:
        found = super().parse(node, start)
        return {key: (_Parsed(node, parts),) for key, parts in found.items()}


def derive(
    matcher: Matcher, command: Command, words: Words, meaning: Interpretation
) -> Derivation | None:
    """How the command says the words with this meaning."""
    parser = _TreeParser(matcher, matcher.separator.join(words), meaning)
    for (end, outputs), (parsed,) in parser.parse(command.body, 0).items():
        found = Interpretation.from_outputs(command.intent, outputs + command.fixed_slots)
        if end == len(parser.sentence) and found == meaning:
            derivation = Derivation(command, tuple(_steps(parsed, ())), matcher.language)
            return derivation if derivation.words == words else None
    return None


def derivation_of(compiled: Compilation, parsed: tuple[Words, Parse]) -> Derivation | None:
    words, parse = parsed
    command = compiled.match(words, parse).command
    return derive(compiled.matcher, command, words, parse.interpretation)


def _steps(parsed: _Parsed, path: Path) -> Iterator[Step]:
    node, parts = parsed.node, [part for part in parsed.parts if isinstance(part, _Parsed)]
    if isinstance(node, tree.Text | tree.Opaque | tree.Tag):
        yield Step(node, path)
    elif isinstance(node, tree.Choice) and is_silent(parts[0].node):
        yield Step(node, path)
        yield from _steps(parts[0], (*path, node))
    else:
        for part in parts:
            yield from _steps(part, (*path, node))
        if isinstance(node, tree.Slot):
            value = next(value for value in node.values if value.spoken is parts[0].node)
            yield value_tag(node, value, path)
