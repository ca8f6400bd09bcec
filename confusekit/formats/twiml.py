"""Twilio's TwiML: the `hints` of each `<Gather>` are what the caller is expected to say there."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from confusekit.errors import InputError, Position
from confusekit.files.xml import XmlFile, root_name
from confusekit.formats.language_choice import one_language
from confusekit.formats.unknown_commands import kept_apart
from confusekit.grammar.context import Condition, Context
from confusekit.grammar.model import Command, Grammar, ReadOptions
from confusekit.grammar.slots import SlotLists
from confusekit.grammar.tree import Expression, Text, spaced
from confusekit.lexicon.words import split_words

# Deepgram's models take a boost after a hint: `billing:2`.
_HINT = re.compile(r"\s*([^,]*?)(?:(?<=\D):-?[\d.]+)?\s*(?:,|$)")
# A class token such as $MONTH, or a variable of a TwiML Bin.
_PART = re.compile(r"\$([A-Z][A-Z_]+)|\{\{\s*([^{}]*?)\s*\}\}|(?:(?!\$[A-Z][A-Z_]|\{\{).)+|.", re.S)


def claims(path: Path, text: str) -> bool:
    return root_name(text) == "Response" and bool(re.search(r"<Gather\b[^<]*\shints\s*=", text))


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    gathers = []
    for file in map(XmlFile, paths):
        found = [gather for gather in file.root.iter("Gather") if gather.get("hints", "").strip()]
        for number, gather in enumerate(found, 1):
            state = f"{file.path}#{number}" if found[1:] else str(file.path)
            gathers.append((gather.get("language", "en-US"), (file, gather, state)))
    if not gathers:
        raise InputError("no <Gather> has hints, so no words are known", Position(str(paths[0]), 1))
    code, chosen, notes = one_language(gathers, options.language, paths[0])
    language = options.language_or(code, chosen[0][0].position(chosen[0][1]))
    lists = SlotLists(options.slots(language))
    commands = tuple(
        replace(command, context=command.context & Context.any_of([Condition("state", state)]))
        for file, gather, state in chosen
        for command in _hints(file, gather, lists)
    )
    note = "hints only steer Twilio's recogniser, which can also hear other words"
    return Grammar(commands, language, "TwiML", "the hint itself", notes=(*notes, note))


def _hints(file: XmlFile, gather: Any, lists: SlotLists) -> Iterator[Command]:
    for hint in _HINT.finditer(gather.get("hints")):
        position = file.position_in_attribute(gather, "hints", hint[1], hint.start(1))
        parts: list[Expression] = []
        for part in _PART.finditer(hint[1]):
            place = position._replace(column=position.column + part.start())
            if name := part[1] or part[2]:
                parts.append(lists.resolve(name, name.lower(), place))
            elif split_words(part[0]):
                parts.append(Text(part[0], place))
        if parts:
            yield kept_apart(Command(" ".join(hint[1].lower().split()), spaced(parts), position))
