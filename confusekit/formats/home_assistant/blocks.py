"""Turns hassil's blocks of sentences into commands."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, unknown
from confusekit.formats.home_assistant.binding import NEVER
from confusekit.formats.home_assistant.conditions import (
    DEVICE_KEYS,
    Requirement,
    context_of,
    read_conditions,
)
from confusekit.formats.home_assistant.definitions import LISTS, RULES, Definitions, built_in_files
from confusekit.formats.home_assistant.scope import Scope
from confusekit.formats.speech_to_phrase.meaning import Meanings
from confusekit.grammar.model import Command, Grammar, SlotValues, SuppliedValue
from confusekit.grammar.tree import Expression, Opaque

MAX_VARIANTS = 256
CONVERSATION = "conversation"
# Sentences that are only there for Speech-to-Phrase to transcribe stand under this name.
NO_INTENT = "SpeechToPhrase"
_BLOCK_KEYS = (
    *("sentences", "slots", "response", "requires_context", "excludes_context", RULES, LISTS),
    *("name_domains", "inferred_domain", "speech_to_phrase", "required_keywords"),
    *("example", "metadata", "settings"),
)


def blocks_of(root: Node) -> Iterator[tuple[str, Node]]:
    """The intent and block of each entry of a classic file, or of `configuration.yaml`."""
    if CONVERSATION in root.mapping():
        for intent, sentences in root.require(CONVERSATION).require("intents").mapping().items():
            yield intent, Node({"sentences": sentences}, sentences.position)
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
    ) -> None:
        """`code` is the language as the files name it, and `language` the one to pronounce."""
        self._code = code
        self._meanings: Meanings | None = None
        self._commands: list[Command] = []
        # Templates that no value fits, such as those for vacuums in a home without one.
        self._unfilled: list[Position] = []
        self._definitions, self._language = definitions, language
        self.scope = Scope(definitions, language, supplied)
        self._supplied = supplied
        self._asks_for_domain = self._has_keywords = False
        self._ignored: dict[str, Position] = {}

    def note_unknown_keys(self, node: Node, known: Collection[str]) -> None:
        """Home Assistant passes over them, though the author may have meant something."""
        for key, value in node.mapping().items():
            if key not in known:
                cause = unknown("key", key, known).partition("; expected")[0]
                self._ignored.setdefault(cause, value.key_position or value.position)

    def add(self, intent: str, block: Node, combination: Mapping[str, Node] | None = None) -> None:
        self.note_unknown_keys(block, _BLOCK_KEYS)
        fields = block.mapping()
        requirements, fixed = read_conditions(fields, combination or {})
        self._has_keywords |= "required_keywords" in fields
        scope = self.scope.within(block)
        for sentence in block.require("sentences").items():
            if sentence.value == "":
                continue
            template = Command(intent, scope.parse(sentence), sentence.position)
            if intent == NO_INTENT:
                self.add_without_intent(template.body, template.position, requirements, scope)
            else:
                self._add_template(template, requirements, fixed, scope)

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
            self._add_template(Command(meaning.intent, body, position), requirements, fixed, scope)

    def _add_template(
        self,
        template: Command,
        requirements: list[Requirement],
        fixed: Mapping[str, tuple[str, ...]],
        scope: Scope,
    ) -> None:
        count = len(self._commands)
        for body, slots, implied in _variants(template, fixed, scope):
            asked = (*requirements, *implied)
            self._asks_for_domain |= any(wanted.key == "domain" for wanted in asked)
            # What the values themselves settle must not keep commands from competing.
            settled = scope.context_keys(body)
            context = context_of((r for r in asked if r.key not in settled), template.position)
            body = scope.bind(body, tuple(r for r in asked if r.key in settled))
            if body is not NEVER and context.cases:
                self._commands.append(
                    replace(template, body=body, fixed_slots=slots, context=context)
                )
        if len(self._commands) == count:
            self._unfilled.append(template.position)

    def grammar(self, format_name: str, notes: tuple[str, ...]) -> Grammar:
        if self._unfilled and not self._commands:
            raise InputError("no value fits the context of any template", self._unfilled[0])
        return Grammar(
            tuple(self._commands),
            self._language,
            format_name,
            notes=(*notes, *self._notes()),
            built_in_files=built_in_files(self._code or self._language),
        )

    def _notes(self) -> list[str]:
        notes = [
            f"took {', '.join(names)} from {source}"
            for source, names in self._definitions.borrowed.items()
        ]
        notes += [
            f"{at}: ignored, as in Home Assistant: {why}" for why, at in self._ignored.items()
        ]
        if self._unfilled:
            notes.append(
                f"templates left out because no value fits their context: {len(self._unfilled)}, "
                f"such as {self._unfilled[0]}"
            )
        loose = sum("domain" not in value.context for value in self._supplied.get("name", ()))
        if loose and self._asks_for_domain:
            notes.append(f"supplied names without a domain, which fit every template: {loose}")
        notes += self._meanings.notes() if self._meanings else ()
        if self._has_keywords:
            notes.append("required_keywords is not applied: every sentence of a template counts")
        return notes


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


def _fills(slot: str) -> Callable[[Opaque], bool]:
    return lambda reference: reference.slot == slot


def _is_device(reference: Opaque) -> bool:
    return reference.slot == "name"
