"""Turns hassil's blocks of sentences into commands."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, unknown
from confusekit.formats.home_assistant.binding import NEVER, Fill, with_body
from confusekit.formats.home_assistant.conditions import (
    DEVICE_KEYS,
    Requirement,
    context_of,
    read_conditions,
)
from confusekit.formats.home_assistant.definitions import LISTS, RULES, Definitions, built_in_files
from confusekit.formats.home_assistant.home import Home
from confusekit.formats.home_assistant.keywords import Keywords
from confusekit.formats.home_assistant.kinds import KindBinder, finds_devices_by_place
from confusekit.formats.home_assistant.names import NameBinder
from confusekit.formats.home_assistant.scope import Scope
from confusekit.formats.speech_to_phrase.meaning import Meanings
from confusekit.grammar.context import Context
from confusekit.grammar.model import Command, Grammar, SlotValues, SuppliedValue
from confusekit.grammar.tree import Expression, Opaque

MAX_VARIANTS = 256
# Of the readings of one text Home Assistant prefers a custom sentence to a built-in one, then one
# with a name, then the longest name, then fixed words.
BUILT_IN, CUSTOM = 0, 40
_NAMED, _SHORTER_NAME, _FIXED_WORDS = 20, -2, 1
# Assumed: in most homes, switching things is asked for far more often than any other intent.
_OFTEN_ASKED = {"HassTurnOn": 5, "HassTurnOff": 5}
# Sentences that are only there for Speech-to-Phrase to transcribe stand under this name.
NO_INTENT = "SpeechToPhrase"
_ONLY_RESPONDS = "HassRespond"
_NO_VALUE, _NO_KEYWORD = "no value fits their context", "they lack the required keywords"
_BLOCK_KEYS = (
    *("sentences", "slots", "response", "requires_context", "excludes_context", RULES, LISTS),
    *("name_domains", "inferred_domain", "speech_to_phrase", "required_keywords"),
    *("example", "metadata", "settings"),
)


def blocks_of(root: Node) -> Iterator[tuple[str, Node]]:
    """The intent and block of each entry of a classic file."""
    if "intents" in root.mapping():
        for intent, node in root.require("intents").mapping().items():
            for block in node.require("data").items():
                yield intent, block


class BlockReader:
    """Collects the commands of blocks that share rules and lists."""

    def __init__(
        self,
        definitions: Definitions,
        code: str,
        language: str,
        supplied: Mapping[str, tuple[SuppliedValue, ...]],
        empty_lists: Collection[str] = (),
    ) -> None:
        """`code` is the language as the files name it, and `language` the one to pronounce.

        `empty_lists` are known to have no values, as in a home without floors.
        """
        self._code = code
        self._built_in = built_in_files(code or language)
        self._meanings: Meanings | None = None
        self._commands: list[Command] = []
        # Templates without a sentence, such as those for vacuums in a home without one, and why.
        self._left_out: list[tuple[Position, str]] = []
        self._definitions, self._language = definitions, language
        self.scope = Scope(definitions, language, supplied)
        self._supplied = supplied
        self._emptied = Fill(dict.fromkeys(empty_lists, NEVER))
        self._home = Home(supplied)
        self._names = NameBinder(self._home, self.scope.binder)
        self._kinds = KindBinder(self._home, self.scope.binder)
        self._asks_for_domain = False
        self._ignored: dict[str, Position] = {}

    def note_unknown_keys(self, node: Node, known: Collection[str]) -> None:
        """Home Assistant passes over them, though the author may have meant something."""
        for key, value in node.mapping().items():
            if key not in known:
                cause = unknown("key", key, known).partition("; expected")[0]
                self._ignored.setdefault(cause, value.key_position or value.position)

    def add(
        self, intent: str, block: Node, priority: int, combination: Mapping[str, Node] | None = None
    ) -> None:
        self.note_unknown_keys(block, _BLOCK_KEYS)
        fields = block.mapping()
        requirements, fixed = read_conditions(fields, combination or {})
        listed = fields["required_keywords"].items() if "required_keywords" in fields else ()
        keywords = Keywords([word.text() for word in listed], self._language) if listed else None
        if intent == _ONLY_RESPONDS and "response" in fields:
            fixed["response"] = (fields["response"].text(),)
        scope = self.scope.within(block)
        for sentence in block.require("sentences").items():
            if sentence.value == "":
                continue
            template = Command(
                intent,
                scope.parse(sentence),
                sentence.position,
                context=Context(priority=priority),
                prefers_fixed_words=True,
                weight=_OFTEN_ASKED.get(intent, 1),
            )
            if intent == NO_INTENT:
                self.add_without_intent(template.body, template.position, requirements, scope)
            else:
                self._add_template(template, requirements, fixed, scope, keywords)

    def add_commands(self, commands: Iterable[Command]) -> None:
        self._commands += commands

    def add_without_intent(
        self,
        template: Expression,
        position: Position,
        requirements: list[Requirement],
        scope: Scope,
    ) -> None:
        """A template of Speech-to-Phrase, whose wordings the built-in intents tell apart."""
        self._meanings = self._meanings or Meanings(self._code or self._language, self.scope)
        for body, meaning in self._meanings.split(template, requirements, position):
            fixed = {slot: (value,) for slot, value in meaning.slots}
            command = Command(meaning.intent, body, position, prefers_fixed_words=True)
            self._add_template(command, requirements, fixed, scope)

    def _add_template(
        self,
        template: Command,
        requirements: list[Requirement],
        fixed: Mapping[str, tuple[str, ...]],
        scope: Scope,
        keywords: Keywords | None = None,
    ) -> None:
        count, fits = len(self._commands), False
        own = template.context
        if own.priority == BUILT_IN and scope.has_fixed_words(template.body):
            # German "Licht ein" switches on, though "ein" is also a number.
            own = Context(own.cases, BUILT_IN + _FIXED_WORDS)
        for body, slots, implied in _variants(template, fixed, scope):
            asked = (*requirements, *implied)
            self._asks_for_domain |= any(wanted.key == "domain" for wanted in asked)
            # What the values themselves settle must not keep commands from competing.
            settled = scope.context_keys(body)
            context = context_of((r for r in asked if r.key not in settled), template.position)
            wanted = tuple(r for r in asked if r.key in settled)
            variant = replace(template, body=body, fixed_slots=slots, context=context & own)
            for command in self._in_home(variant, wanted, scope) if context.cases else ():
                if (bound := scope.bind(command.body, wanted)) is not NEVER:
                    fits = True
                    if (said := keywords.required_in(bound) if keywords else bound) is not NEVER:
                        self._commands.append(with_body(command, said))
        if len(self._commands) == count:
            self._left_out.append((template.position, _NO_KEYWORD if fits else _NO_VALUE))

    def _in_home(
        self, command: Command, wanted: tuple[Requirement, ...], scope: Scope
    ) -> Iterator[Command]:
        """Versions of the command with what the home's devices decide: names, places, priority."""
        body = (
            scope.binder.bind(command.body, self._emptied.of)
            if self._emptied.lists
            else command.body
        )
        for name, part in scope.binder.split(body, ["name"]):
            version = with_body(command, part)
            if not self._home.devices:
                yield _raised(version, _NAMED) if name else version
            elif not name:
                yield from self._kinds.bind(version, lambda found: scope.bind(found, wanted))
            else:
                in_place = finds_devices_by_place(command.intent)
                for bound, depth, share in self._names.bind(part, wanted, in_place):
                    version = replace(command, body=bound, weight=command.weight * share)
                    yield _raised(version, max(_NAMED + _SHORTER_NAME * depth, 2))

    def grammar(self, format_name: str, notes: tuple[str, ...]) -> Grammar:
        if self._left_out and not self._commands:
            position, why = self._left_out[0]
            raise InputError(f"all templates are left out, because {why}", position)
        return Grammar(
            tuple(self._commands),
            self._language,
            format_name,
            notes=(*notes, *self._notes()),
            built_in_files=self._built_in,
        )

    def _notes(self) -> list[str]:
        notes = [
            f"took {', '.join(names)} from {source}"
            for source, names in self._definitions.borrowed.items()
        ]
        notes += [
            f"{at}: ignored, as in Home Assistant: {why}" for why, at in self._ignored.items()
        ]
        for why in (_NO_VALUE, _NO_KEYWORD):
            if own := [
                at for at, y in self._left_out if y == why and at.file not in self._built_in
            ]:
                notes.append(f"templates left out because {why}: {len(own)}, such as {own[0]}")
        loose = sum("domain" not in value.context for value in self._supplied.get("name", ()))
        if loose and self._asks_for_domain:
            notes.append(f"supplied names without a domain, which fit every template: {loose}")
        notes += self._meanings.notes() if self._meanings else ()
        return notes


def _raised(command: Command, steps: int) -> Command:
    context = Context(command.context.cases, command.context.priority + steps)
    return replace(command, context=context)


def _variants(
    template: Command, fixed: Mapping[str, tuple[str, ...]], scope: Scope
) -> list[tuple[Expression, SlotValues, tuple[Requirement, ...]]]:
    """The template split by which fixed slots count, with what they ask of a named device.

    A spoken value replaces a fixed one, and a device's own domain adds nothing to its name.
    """
    variants: list[tuple[Expression, SlotValues, tuple[Requirement, ...]]]
    variants = [(template.body, (), ())]
    for slot, values in sorted(fixed.items()):
        spoken = _fills(slot)
        split = []
        for body, slots, implied in variants:
            split.append((scope.binder.using(body, spoken), slots, implied))
            body = scope.binder.without(body, spoken)
            if slot in DEVICE_KEYS:
                named = scope.binder.using(body, _is_device)
                split.append((named, slots, (*implied, Requirement(slot, values))))
                body = scope.binder.without(body, _is_device)
            split.append((body, (*slots, (slot, ", ".join(values))), implied))
        variants = [variant for variant in split if variant[0] is not NEVER]
        if len(variants) > MAX_VARIANTS:
            cause = f"optional lists replace fixed slots in over {MAX_VARIANTS} ways, the limit"
            raise InputError(cause, template.position)
    return variants


@cache
def _fills(slot: str) -> Callable[[Opaque], bool]:
    return lambda reference: reference.slot == slot


def _is_device(reference: Opaque) -> bool:
    return reference.slot == "name"
