"""What the bots' readers share: slot types, samples, dialog states and notes."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from confusekit.errors import Position
from confusekit.files.nodes import Node
from confusekit.formats.bots.system_types import ASSUMED_RANGES, WILDCARDS, system_values
from confusekit.formats.passages import Passage, Passages
from confusekit.grammar.context import ALWAYS, Condition, Context
from confusekit.grammar.model import Command, Grammar, ReadOptions, merge
from confusekit.grammar.slots import SlotLists
from confusekit.grammar.tree import (
    SPACE,
    Choice,
    Expression,
    Opaque,
    Sequence,
    Slot,
    Text,
    Value,
    any_of,
)
from confusekit.lexicon.words import split_words
from confusekit.listing import listed

_TRAINING_NOTE = (
    "the sentences are training examples, not a closed grammar: {} also accepts wordings "
    "that are not checked"
)


class Mention(NamedTuple):
    """Words of an example that are annotated as a slot's value."""

    words: Passage
    slot: str
    kind: str


def typed_words(part: Passage | Mention) -> Passage:
    return part.words if isinstance(part, Mention) else part


class Bot:
    """Collects the commands of one bot in one language."""

    def __init__(self, engine: str, language: str, options: ReadOptions) -> None:
        self.engine, self.language = engine, language
        self.passage = Passages().of
        self.types: dict[str, tuple[Value, ...]] = {}
        self.commands: list[Command] = []
        self.examples: list[str] = []
        self.notes: list[str] = []
        # For each reason, the names of what it leaves out.
        self.left_out: dict[str, dict[str, None]] = {}
        self.built_in_files: dict[str, str] = {}
        self._supplied = SlotLists(options.slots(language))
        self._annotations: dict[str, dict[tuple[str, ...], int]] = {}
        self._system: dict[str, tuple[Value, ...]] = {}

    def define(self, kind: str, entries: Iterable[tuple[str, Iterable[Passage]]]) -> None:
        """A slot type, from each value with the ways to say it."""
        ways: dict[str, dict[tuple[str, ...], Text]] = {}
        for value, synonyms in entries:
            for synonym in synonyms:
                if words := split_words(synonym.text):
                    ways.setdefault(value, {}).setdefault(words, synonym.stripped().spoken())
        self.types[kind] = tuple(Value(v, any_of(texts.values())) for v, texts in ways.items())

    def is_supplied(self, *names: str) -> bool:
        return any(self._supplied.values.get(name) for name in names)

    def slot(self, name: str, kind: str, position: Position) -> Expression:
        """The values of `--slots`, else the bot's and the engine's; else an open slot."""
        for key in (name, kind):
            if self.is_supplied(key):
                return self._supplied.resolve(key, name, position)
        if kind in WILDCARDS:
            return Opaque(name, position)
        if kind not in self._system:
            self._system[kind] = system_values(kind, self.language, position)
        values = self.types.get(kind) or self._system[kind]
        if values and values is self._system[kind] and kind in ASSUMED_RANGES:
            first, last = ASSUMED_RANGES[kind]
            self.note(f"{kind} is read as {first} to {last}; --slots can change it")
        return Slot(name, values) if values else Opaque(name, position, kind)

    def add_example(
        self, intent: str, parts: list[Passage | Mention], context: Context = ALWAYS
    ) -> None:
        """An annotated example. Any value of a slot's type may stand where the example has one.

        A priority in `context` ranks the example against those of other intents.
        """
        typed = list(map(typed_words, parts))
        sentence = "".join(words.text for words in typed).strip()
        if not split_words(sentence):
            if sentence:
                self.leave_out("examples without words", repr(sentence))
            return
        items: list[Expression] = []
        for part, words in zip(parts, typed, strict=True):
            if isinstance(part, Mention) and words.text.strip():
                items += [SPACE] * words.text[0].isspace()
                items.append(self.slot(part.slot, part.kind, words.position))
                items += [SPACE] * words.text[-1].isspace()
            elif words.text:
                items.append(words.spoken())
        self.examples.append(sentence)
        body, position = Sequence(tuple(items)), typed[0].position
        command = Command(intent, body, position, context=context, prefers_fixed_words=True)
        self.commands.append(command if context.priority else self._ranked(command, parts))

    def _ranked(self, command: Command, parts: list[Passage | Mention]) -> Command:
        """Let the fuller annotation win a text that fits two examples of one intent.

        Such a text comes from our filling in of values, and the engine reads it one way.
        """
        slots = tuple(part.slot for part in parts if isinstance(part, Mention))
        known = self._annotations.setdefault(command.intent, {})
        priority = len(slots) * 1000 - known.setdefault(slots, len(known)) if slots else 0
        context = replace(command.context, priority=priority)
        return replace(command, context=context, override_key=command.intent)

    def add_answer(self, intent: str, slot: Expression, at: Position, context: Context) -> None:
        """A value alone, in answer to the prompt for its slot. Open slots have none to compare."""
        if not isinstance(slot, Opaque):
            self.commands.append(Command(intent, slot, at, context=context))

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def leave_out(self, what: str, name: str) -> None:
        self.left_out.setdefault(what, {})[name] = None

    def grammar(self, *, is_closed: bool = False) -> Grammar:
        return Grammar(
            tuple(_open_twins_ranked(self.commands)),
            self.language,
            self.engine,
            notes=(
                *self.notes,
                *(f"{what} are left out: {listed([*n])}" for what, n in self.left_out.items()),
                *(() if is_closed else (_TRAINING_NOTE.format(self.engine),)),
            ),
            examples=tuple(self.examples),
            built_in_files=self.built_in_files,
            is_training_data=not is_closed,
        )


def _open_twins_ranked(commands: Iterable[Command]) -> Iterator[Command]:
    """Let the first stand for sentences of one intent that differ only in their open slots.

    The engine tells "at {time}" from "at {address}" by the values, which we do not have. The same
    holds across intents for sentences that are nothing but open slots.
    """
    priorities: dict[tuple[str | None, tuple[object, ...]], int] = {}
    for command in chain.from_iterable(map(_open_part_apart, commands)):
        shape = _shape(command.body)
        if None in shape:
            is_bare = set(shape) == {None}
            key = None if is_bare else command.intent, shape
            priority = priorities[key] = priorities.get(key, command.context.priority + 1) - 1
            command = replace(
                command,
                context=replace(command.context, priority=priority),
                override_key="" if is_bare else command.override_key,
            )
        yield command


def _open_part_apart(command: Command) -> list[Command]:
    """A slot alone, of a built-in type that the bot extends: its own values, and the open rest."""
    match _shape(command.body):
        case (Choice(items=(known, Opaque() as rest)),):
            return [replace(command, body=known), replace(command, body=rest)]
    return [command]


def _shape(node: Expression) -> tuple[object, ...]:
    """The words and lists of a sentence, with `None` for each open slot."""
    match node:
        case Text():
            return split_words(node.text)
        case Sequence():
            return tuple(part for item in node.items for part in _shape(item))
        case Slot():
            return (id(node.values),)
        case Opaque() if node.missing_list:
            return (None,)
    return (node,)


def entries(node: Node, key: str) -> list[Node]:
    return node.mapping()[key].items() if key in node.mapping() else []


def field(node: Node, *keys: str) -> Node:
    """The node under the keys, each inside the one before; an empty one where any is absent."""
    for key in keys:
        node = node.mapping().get(key) or Node("", node.position)
    return node


def dialog(state: str = "none") -> Context:
    """While the bot asks for the slot `Intent.slot`, or for none."""
    return Context.any_of([Condition("dialog", state)])


class InputContexts:
    """Contexts, as in Dialogflow ES and Lex. A state is the contexts that one intent sets."""

    def __init__(self, inputs: Collection[set[str]], outputs: Iterable[set[str]]) -> None:
        needed = set[str]().union(*inputs)
        # Code can set contexts too, so whatever an intent needs is a state.
        self._states = {frozenset(names & needed) for names in (*inputs, *outputs)}

    def needing(self, names: set[str]) -> Context:
        """Where an intent is active. It outranks those that need fewer contexts."""
        states = ("+".join(sorted(state)) for state in self._states if names <= state)
        where = Context.any_of(Condition("context", state) for state in states) if names else ALWAYS
        return replace(where, priority=len(names))


def apart(grammars: Mapping[Path, Grammar], key: str) -> Grammar:
    """Projects that never listen together: each gets a state of its own."""
    kept = []
    for path, grammar in grammars.items():
        own = Context.any_of([Condition(key, path.as_posix())]) if len(grammars) > 1 else ALWAYS
        narrowed = {
            context: context.narrowed(own) for context in {c.context for c in grammar.commands}
        }
        commands = tuple(replace(c, context=narrowed[c.context]) for c in grammar.commands)
        kept.append(replace(grammar, commands=commands))
    whole = merge(kept)
    if len(kept) > 1:
        note = (
            f"each {key} is checked by itself: {listed([path.as_posix() for path in grammars], 3)}"
        )
        whole = replace(whole, notes=(*whole.notes, note))
    return whole
