"""Alexa's interaction models."""

import re
from dataclasses import replace
from pathlib import Path

from confusekit.errors import Position
from confusekit.files.nodes import Node, read_nodes, unknown
from confusekit.formats.bots.amazon import BUILT_IN, AmazonBot
from confusekit.formats.bots.bot import dialog, entries, field
from confusekit.formats.language_choice import one_language
from confusekit.formats.passages import Passage
from confusekit.grammar.context import ALWAYS
from confusekit.grammar.model import Grammar, ReadOptions, merge

_LOCALE = re.compile(r"(?<![A-Za-z])[a-z]{2}[-_][A-Z]{2}(?![A-Za-z])|^[a-z]{2}[-_][a-z]{2}$")
_FOLDER = re.compile(r"[a-z]{2}[-_][A-Z]{2}")


def claims(path: Path, text: str) -> bool:
    # The skill builder's first exports had nothing around their intents.
    return '"languageModel"' in text or all(
        key in text for key in ('"intents"', '"samples"', f'"{BUILT_IN}')
    )


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    language, chosen, notes = in_one_locale(paths, options)
    grammar = merge([_read_model(read_nodes(path), language, options) for path in chosen])
    return replace(grammar, notes=(*notes, *grammar.notes))


def in_one_locale(
    paths: list[Path], options: ReadOptions
) -> tuple[str, list[Path], tuple[str, ...]]:
    """The language to read, its files, and notes."""
    locales = ((_locale(path), path) for path in paths)
    code, chosen, notes = one_language(locales, options.language, paths[0])
    language = options.language_or(code, Position(str(chosen[0])))
    if not code and not options.language:
        notes = (f"the file name has no locale, so {language} is assumed; see --language",)
    return language, chosen, notes


def _locale(path: Path) -> str:
    found = _LOCALE.search(path.stem) or _FOLDER.fullmatch(path.resolve().parent.name)
    return found[0] if found else ""


def _read_model(root: Node, language: str, options: ReadOptions) -> Grammar:
    if "invocation" in root.mapping():
        raise root.error("this is a Jovo model; give the Alexa model that `jovo build` writes")
    outer = root.mapping().get("interactionModel", root)
    model = outer if "intents" in outer.mapping() else outer.require("languageModel")
    bot = AmazonBot("Alexa", language, options)
    for kind in entries(model, "types"):
        bot.define(kind.require("name").text(), (_value(bot, v) for v in entries(kind, "values")))
    intents = [(node.require("name").text(), node) for node in model.require("intents").items()]
    for name, intent in intents:
        slots = {slot.require("name").text(): slot for slot in entries(intent, "slots")}
        kinds = {slot: _type_of(bot, node) for slot, node in slots.items()}
        # "Stop" and "help" work in the middle of a dialog too.
        usual = ALWAYS if name.startswith(BUILT_IN) else dialog()
        replies = ((node, dialog(f"{name}.{slot}")) for slot, node in slots.items())
        for owner, context in ((intent, usual), *replies):
            for sample in entries(owner, "samples"):
                bot.add_sample(name, bot.passage(sample), kinds, context)
    for name, _ in intents:
        bot.add_built_in(name, name)
    bot.note_silent({name: name for name, _ in intents})
    return bot.grammar()


def _type_of(bot: AmazonBot, slot: Node) -> str:
    node = slot.require("type")
    kind = node.text()
    is_known = kind in bot.types or kind.startswith(BUILT_IN)
    if not is_known and not bot.is_supplied(kind, slot.require("name").text()):
        raise node.error(unknown("slot type", kind, bot.types))
    return kind


def _value(bot: AmazonBot, entry: Node) -> tuple[str, list[Passage]]:
    name = entry.require("name")
    ways = [
        way for way in (name.require("value"), *entries(name, "synonyms")) if way.text().strip()
    ]
    if not ways:
        raise name.error("this value is empty")
    return field(entry, "id").text() or ways[0].text().strip(), list(map(bot.passage, ways))
