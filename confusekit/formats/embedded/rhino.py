"""Picovoice Rhino's contexts, as the YAML that its console exports."""

import re
from pathlib import Path

from confusekit.files.nodes import read_nodes, unknown
from confusekit.formats.bots.bot import Bot, apart, field
from confusekit.formats.brackets import Notation
from confusekit.formats.passages import Passage
from confusekit.grammar.model import Command, Grammar, ReadOptions
from confusekit.grammar.tree import SPACE, Expression, Opaque, Rule, any_of, spaced

_NOTATION = Notation(",", optional="(", reference=r"[$@][\w.:-]*", padding=SPACE)
_KEYS = [
    re.compile(rf"""^{key}["']?\s*:""", re.M) for key in ("[\"']?context", r"\s+[\"']?expressions")
]


def claims(path: Path, text: str) -> bool:
    return all(key.search(text) for key in _KEYS)


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    return apart({path: _Context(path, options).grammar() for path in paths}, "context")


class _Context:
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.root = read_nodes(path).require("context")
        self.root.mapping(("expressions", "slots", "macros"))
        self.bot = bot = Bot("Picovoice Rhino", options.language_or(None), options)
        if not options.language:
            bot.note(f"a context names no language, so {bot.language} is assumed; see --language")
        for name, values in field(self.root, "slots").mapping().items():
            bot.define(name, ((value.text(), [bot.passage(value)]) for value in values.items()))
        macros = field(self.root, "macros").mapping()
        self.macros = {name: Rule(name, node.position) for name, node in macros.items()}
        for name, node in macros.items():
            self.macros[name].body = any_of(self.parse(bot.passage(way)) for way in node.items())

    def grammar(self) -> Grammar:
        for intent, expressions in self.root.require("expressions").mapping().items():
            if not expressions.items():
                self.bot.leave_out("intents without expressions", intent)
            for text in map(self.bot.passage, expressions.items()):
                if text.text.strip():
                    self.bot.commands.append(Command(intent, self.parse(text), text.position))
        return self.bot.grammar(is_closed=True)

    def parse(self, text: Passage) -> Expression:
        return _NOTATION.parse(text, lambda reference: spaced([self.resolve(reference)]))

    def resolve(self, reference: Passage) -> Expression:
        kind, _, name = reference.text[1:].partition(":")
        if reference.text[0] == "@":
            if kind not in self.macros:
                raise reference.error(unknown("macro", kind, self.macros))
            return self.macros[kind]
        if not name:
            raise reference.error(f"a slot is written $type:name, not {reference.text}")
        slot = self.bot.slot(name, kind, reference.position)
        if isinstance(slot, Opaque) and kind not in self.bot.types and not kind.startswith("pv."):
            raise reference.error(unknown("slot type", kind, self.bot.types))
        return slot
