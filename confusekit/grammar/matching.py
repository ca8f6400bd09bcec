"""Parses a sentence against the tree, to find what it means and where its words are written."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from confusekit.errors import Position
from confusekit.grammar import tree
from confusekit.grammar.model import Command, Grammar, Interpretation, SlotValues
from confusekit.grammar.tree import SPACE, Expression
from confusekit.lexicon.languages import writes_spaces
from confusekit.lexicon.words import fold, split_words

_INDEXED_FROM = 16


class Piece(NamedTuple):
    """Text as typed, its place in a file, and the characters of the sentence that it covers."""

    text: str
    position: Position | None
    start: int
    end: int
    # A piece without text marks the characters that give a slot this value.
    value: tuple[str, str] | None = None


class Match(NamedTuple):
    command: Command
    interpretation: Interpretation
    pieces: tuple[Piece, ...]

    @property
    def text(self) -> str:
        return " ".join("".join(piece.text for piece in self.pieces).split())


# For each end and the slot values on the way to it, one way to get there.
_Parses: TypeAlias = dict[tuple[int, SlotValues], tuple[Piece, ...]]


def match_sentence(grammar: Grammar, sentence: str) -> list[Match]:
    """Each meaning of a sentence. Repeats are unbounded here, and wildcards take any words."""
    return list(
        Matcher(grammar.language).matches(grammar.commands, split_words(sentence, grammar.language))
    )


class Matcher:
    def __init__(self, language: str) -> None:
        self.language = language
        self.separator = " " if writes_spaces(language) else ""
        self._indexes: dict[int, dict[str, list[int]]] = {}

    def matches(
        self,
        commands: Iterable[Command],
        words: tuple[str, ...],
        wanted: Interpretation | None = None,
    ) -> Iterator[Match]:
        """With `wanted`, only that meaning, and opaque words stand only for themselves."""
        parser = Parser(self, self.separator.join(words), wanted)
        for command in commands:
            for (end, outputs), pieces in parser.parse(command.body, 0).items():
                meaning = Interpretation.from_outputs(command.intent, outputs + command.fixed_slots)
                if end == len(parser.sentence) and wanted in (None, meaning):
                    yield Match(command, meaning, pieces)

    def likely_items(self, node: tree.Choice | tree.Slot, upcoming: str) -> Iterable[int]:
        """The alternatives that can start with the next three characters."""
        items = node.items if isinstance(node, tree.Choice) else node.values
        if len(items) < _INDEXED_FROM:
            return range(len(items))
        if id(items) not in self._indexes:
            index = self._indexes[id(items)] = {}
            for number, item in enumerate(tree.children(node)):
                for opening in _openings(item, self.language):
                    index.setdefault(opening, []).append(number)
        index = self._indexes[id(items)]
        return sorted({number for size in range(4) for number in index.get(upcoming[:size], ())})


@lru_cache(2**16)
def _parts(text: str, language: str) -> list[tuple[int, str]]:
    return list(enumerate(fold(text, language).split(" ")))


def _openings(node: Expression, language: str) -> set[str]:
    if isinstance(node, tree.Choice):
        return {opening for item in node.items for opening in _openings(item, language)}
    return {
        "".join(split_words(node.text, language)[:1])[:3] if isinstance(node, tree.Text) else ""
    }


class Parser:
    def __init__(self, matcher: Matcher, sentence: str, wanted: Interpretation | None) -> None:
        self.matcher, self.sentence = matcher, sentence
        self.wanted = None if wanted is None else dict(wanted.slots)
        self.most_rounds = len(sentence) + 1
        self.finished: dict[tuple[Expression, int], _Parses] = {}
        self.growing: dict[tuple[Expression, int], _Parses] = {}
        self.left_recursive: set[tuple[Expression, int]] = set()

    def parse(self, node: Expression, start: int) -> _Parses:
        match node:
            case tree.Text():
                end = self.advance(node.text, start)
                return (
                    {} if end < 0 else {(end, ()): (Piece(node.text, node.position, start, end),)}
                )
            case tree.Sequence():
                return self.follow({(start, ()): ()}, *node.items)
            case tree.Tag():
                return self.labelled({(start, ()): ()}, node.slot, node.value, start)
            case tree.Choice() | tree.Slot():
                return self.alternatives(node, start)
            case tree.Permutation():
                return self.permutation(node, start)
            case tree.Repeat():
                return self.repeat(node, start)
            case tree.Opaque():
                return self.opaque(node, start)
            case tree.Rule():
                return self.rule(node, start)

    def advance(self, text: str, at: int) -> int:
        """Where the text ends in the sentence, or -1."""
        for number, part in _parts(text, self.matcher.language):
            if number and self.matcher.separator and 0 < at < len(self.sentence):
                if self.sentence[at] == " ":
                    at += 1
                elif self.sentence[at - 1] != " ":
                    return -1
            if not self.sentence.startswith(part, at):
                return -1
            at += len(part)
        return at

    def follow(self, parses: _Parses, *nodes: Expression) -> _Parses:
        for node in nodes:
            if not parses:
                break
            extended: _Parses = {}
            for (middle, outputs), pieces in parses.items():
                for (end, more_outputs), more_pieces in self.parse(node, middle).items():
                    extended.setdefault((end, outputs + more_outputs), pieces + more_pieces)
            parses = extended
        return parses

    def labelled(self, parses: _Parses, slot: str, value: str, start: int) -> _Parses:
        if self.wanted is not None and (slot not in self.wanted or value not in self.wanted[slot]):
            return {}
        mark = slot, value
        return {
            (end, (*outputs, mark)): (*pieces, Piece("", None, start, end, mark))
            for (end, outputs), pieces in parses.items()
        }

    def alternatives(self, node: tree.Choice | tree.Slot, start: int) -> _Parses:
        parses: _Parses = {}
        for number in self.matcher.likely_items(node, self.sentence[start : start + 4].lstrip()):
            if isinstance(node, tree.Choice):
                parses = self.parse(node.items[number], start) | parses
            else:
                value = node.values[number]
                parses = (
                    self.labelled(self.parse(value.spoken, start), node.name, value.value, start)
                    | parses
                )
        return parses

    def permutation(self, node: tree.Permutation, start: int) -> _Parses:
        by_said: dict[frozenset[int], _Parses] = {frozenset(): {(start, ()): ()}}
        for _ in node.items:
            longer: dict[frozenset[int], _Parses] = {}
            for said, parses in by_said.items():
                for number, item in enumerate(node.items):
                    if number not in said and (found := self.follow(parses, SPACE, item, SPACE)):
                        longer.setdefault(said | {number}, {}).update(found)
            by_said = longer
        return next(iter(by_said.values()), {})

    def repeat(self, node: tree.Repeat, start: int) -> _Parses:
        latest = self.parse(SPACE, start) or {(start, ()): ()}
        for _ in range(node.minimum):
            if not (latest := self.follow(latest, SPACE, node.item, SPACE)):
                break
        parses = dict(latest)
        extra = self.most_rounds if node.maximum is None else node.maximum - node.minimum
        for _ in range(min(extra, self.most_rounds)):
            latest = self.follow(latest, SPACE, node.item, SPACE)
            latest = {key: pieces for key, pieces in latest.items() if key not in parses}
            parses |= latest
        return parses

    def opaque(self, node: tree.Opaque, start: int) -> _Parses:
        first = self.advance(" ", start)
        if self.wanted is not None:
            ends = [first + len(node.word)] if self.sentence.startswith(node.word, first) else []
        else:
            ends = list(range(first + 1, len(self.sentence) + 1))
        parses: _Parses = {}
        for end in ends:
            after, said = self.advance(" ", end), self.sentence[first:end]
            if first >= 0 and after >= 0 and not said.endswith(" "):
                shown = (
                    said if self.wanted is None else f"{{{node.missing_list or node.slot or '*'}}}"
                )
                found: _Parses = {(after, ()): (Piece(f" {shown} ", node.position, first, end),)}
                parses |= self.labelled(found, node.slot, said, first) if node.slot else found
        return parses

    def rule(self, node: tree.Rule, start: int) -> _Parses:
        """A left-recursive rule is parsed again with its earlier results, until none is new."""
        key = node, start
        if key in self.finished:
            return self.finished[key]
        if key in self.growing:
            self.left_recursive.add(key)
            return self.growing[key]
        known: _Parses = {}
        for _ in range(self.most_rounds):
            self.growing[key] = known
            known = self.parse(node.body, start) | known
            if key not in self.left_recursive or len(known) == len(self.growing[key]):
                break
        del self.growing[key]
        self.left_recursive.discard(key)
        if not self.left_recursive:
            self.finished[key] = known
        return known
