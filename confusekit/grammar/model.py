"""A grammar: its commands, and what they mean."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from confusekit.errors import InputError, Position
from confusekit.grammar.context import ALWAYS, Context
from confusekit.grammar.tree import Expression, Text, nodes_under
from confusekit.lexicon.languages import resolve_language

DEFAULT_LANGUAGE = "en-us"

SlotValues = tuple[tuple[str, str], ...]


class Interpretation(NamedTuple):
    """An intent with its slot values, sorted by slot."""

    intent: str
    slots: SlotValues = ()

    @classmethod
    def from_outputs(cls, intent: str, outputs: Iterable[tuple[str, str]]) -> "Interpretation":
        """A slot that is filled several times holds its values in the order spoken."""
        slots: dict[str, str] = {}
        for slot, value in outputs:
            slots[slot] = f"{slots[slot]} {value}" if slot in slots else value
        return cls(intent, tuple(sorted(slots.items())))

    def __str__(self) -> str:
        values = ", ".join(f"{slot}={value}" for slot, value in self.slots)
        if not values:
            return self.intent
        if "(" in self.intent:
            # A script names its slots as variables.
            names = "|".join(re.escape(slot) for slot, _ in self.slots)
            variable = re.compile(rf"(?<![\w.])({names})(?![\w.(])")
            if len(set(variable.findall(self.intent))) == len(self.slots):
                return variable.sub(lambda found: dict(self.slots)[found[1]], self.intent)
        return f"{self.intent} with {values}" if "(" in self.intent else f"{self.intent}({values})"


@dataclass(frozen=True, eq=False)
class Command:
    """One template of an intent."""

    intent: str
    body: Expression
    position: Position
    fixed_slots: SlotValues = ()
    context: Context = ALWAYS
    # Where the format chains: whether another command may come after, or before, this one.
    leads_chain: bool = False
    ends_chain: bool = False
    # A command of higher priority overrides this one only if the two have the same key.
    override_key: str = ""
    # The engine is documented to try commands without a wildcard before this one's wildcard.
    prefers_fixed_words: bool = False
    # How likely it is to be said, beside a template of weight 1.
    weight: float = 1.0


class InlinePronunciation(NamedTuple):
    word: str
    ipa: str
    position: Position


@dataclass(frozen=True, eq=False, repr=False)
class Grammar:
    """Commands from one or more files. `load_grammar` and `grammar_from_dict` make one."""

    commands: tuple[Command, ...]
    language: str
    format: str
    # Which rule decided what a sentence means, in words for the report.
    meaning: str = "an intent with its slot values"
    is_phrase_list: bool = False
    lexicons: tuple[Path, ...] = ()
    pronunciations: tuple[InlinePronunciation, ...] = ()
    # What the reader left out or assumed; the report shows each.
    notes: tuple[str, ...] = ()
    # Nothing but the words says what is meant, so one text cannot have two meanings.
    text_is_meaning: bool = False
    # Sentences that the files give as examples of what people say.
    examples: tuple[str, ...] = ()
    # Files that come with the engine, which the user cannot edit, each with a short name to show.
    built_in_files: Mapping[str, str] = field(default_factory=dict)
    # Files that a program owns, such as a registry, each with how the user changes what it holds.
    managed_files: Mapping[str, str] = field(default_factory=dict)
    # Groups of alternatives that were read as one meaning, though the files do not say so.
    assumed_synonyms: tuple[tuple[Text, ...], ...] = ()
    # The sentences train a model, which also accepts wordings that are not among them.
    is_training_data: bool = False

    @cached_property
    def nodes(self) -> list[Expression]:
        """Each once, in reading order."""
        return nodes_under(command.body for command in self.commands)

    def __repr__(self) -> str:
        return f"<Grammar: {len(self.commands):,} templates, {self.format}, {self.language}>"


class SuppliedValue(NamedTuple):
    """A value from `--slots`. It is valid wherever its `context` does not say otherwise."""

    value: str
    spoken: Expression
    context: Mapping[str, str]


@dataclass(frozen=True)
class ReadOptions:
    """What the user adds to the files."""

    language: str | None
    # The values of `--slots` for a language, in which number ranges are spelled.
    slots: Callable[[str], Mapping[str, tuple[SuppliedValue, ...]]]
    # `--context key=value`. The loader keeps the commands that can be active there.
    context: tuple[tuple[str, str], ...]
    # `--column role=heading`, for tables.
    columns: tuple[tuple[str, str], ...] = ()

    def language_or(self, declared: str | None, position: Position | None = None) -> str:
        """The user's language, else the one that the file declares, else the default."""
        return resolve_language(
            self.language or declared or DEFAULT_LANGUAGE, None if self.language else position
        )


def merge(grammars: list[Grammar]) -> Grammar:
    """One grammar in which the commands of all compete."""
    first = grammars[0]
    for other in grammars:
        if other.language != first.language and other.commands and first.commands:
            raise InputError(
                f"this file is in {other.language}, but {first.commands[0].position.file} is in "
                f"{first.language}; analyse one language at a time",
                Position(other.commands[0].position.file),
            )
    return Grammar(
        tuple(command for grammar in grammars for command in grammar.commands),
        first.language,
        ", ".join(dict.fromkeys(grammar.format for grammar in grammars)),
        "; ".join(dict.fromkeys(grammar.meaning for grammar in grammars)),
        all(grammar.is_phrase_list for grammar in grammars),
        tuple(dict.fromkeys(path for grammar in grammars for path in grammar.lexicons)),
        tuple(entry for grammar in grammars for entry in grammar.pronunciations),
        tuple(dict.fromkeys(note for grammar in grammars for note in grammar.notes)),
        all(grammar.text_is_meaning for grammar in grammars),
        tuple(example for grammar in grammars for example in grammar.examples),
        {file: name for grammar in grammars for file, name in grammar.built_in_files.items()},
        {file: how for grammar in grammars for file, how in grammar.managed_files.items()},
        tuple(group for grammar in grammars for group in grammar.assumed_synonyms),
        any(grammar.is_training_data for grammar in grammars),
    )
