"""Amazon Lex: V1's JSON, and the folders of a V2 export."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, read_nodes
from confusekit.files.project import files_under, project_root, require_inside
from confusekit.formats.bots.amazon import AmazonBot
from confusekit.formats.bots.bot import InputContexts, apart, dialog, entries, field
from confusekit.formats.language_choice import one_language
from confusekit.formats.registry import FolderClaim
from confusekit.grammar.model import Grammar, ReadOptions

_V1_KEYS = ('"sampleUtterances"', '"enumerationValues"', '"parentIntentSignature"')


class _Definitions(NamedTuple):
    """One bot in one locale. Each intent comes with its slots."""

    intents: list[tuple[Node, list[Node]]]
    types: list[Node]


def claims(path: Path, text: str) -> bool:
    return path.name == "BotLocale.json" or _is_v1(text)


def _is_v1(text: str) -> bool:
    if '"intentName"' in text and '"intentVersion"' in text and '"childDirected"' in text:
        return True
    return '"name"' in text and any(key in text for key in _V1_KEYS) and "AWS::" not in text


def claim_folder(folder: Path, files: list[Path]) -> FolderClaim:
    locales = [path for path in files if path.name == "BotLocale.json"]
    folders = {path.parent for path in locales}
    bots = {above for path in folders for above in path.parents[1:3]}
    return FolderClaim(
        locales,
        [
            path
            for path in (files if locales else ())
            if not folders.isdisjoint(path.parents)
            or (path.parent in bots and path.name in ("Bot.json", "Manifest.json"))
        ],
    )


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    locales = [path for path in paths if path.name == "BotLocale.json"]
    bots = [(read_nodes(path).require("identifier").text(), path) for path in locales]
    v1_bots = _v1_bots([path for path in paths if path not in locales])
    bots += [(locale, path) for path, (locale, _) in v1_bots.items()]
    code, chosen, notes = one_language(bots, options.language, paths[0])
    language = options.language_or(code, Position(str(chosen[0])))
    grammars = {}
    for path in chosen:
        bot = AmazonBot("Amazon Lex", language, options)
        bot.notes += notes
        _read_bot(bot, v1_bots[path][1] if path in v1_bots else _v2_bot(path))
        grammars[path if path in v1_bots else path.parent] = bot.grammar()
    return apart(grammars, "bot")


def _v1_bots(paths: list[Path]) -> dict[Path, tuple[str, _Definitions]]:
    """Each export with its locale. Files of single intents and slot types make one more bot."""
    bots = {}
    loose, locale, first = _Definitions([], []), "", None
    for path in paths:
        root = read_nodes(path)
        root = root.mapping().get("resource", root)
        intents = [node for node in entries(root, "intents") if "name" in node.mapping()]
        if intents:
            found = _Definitions(_with_slots(intents), entries(root, "slotTypes"))
            bots[path] = field(root, "locale").text(), found
            continue
        if "identifier" in root.mapping():
            raise InputError(
                "this is one file of a Lex V2 export; give the export's folder or zip",
                root.position,
            )
        first = first or path
        if "intents" in root.mapping():
            locale = field(root, "locale").text()
        elif "enumerationValues" in root.mapping():
            loose.types.append(root)
        else:
            loose.intents.extend(_with_slots([root]))
            loose.types.extend(entries(root, "slotTypes"))
    return bots | ({first: (locale, loose)} if first else {})


def _with_slots(intents: Iterable[Node]) -> list[tuple[Node, list[Node]]]:
    return [(intent, entries(intent, "slots")) for intent in intents]


def _v2_bot(locale: Path) -> _Definitions:
    root = project_root(locale)
    named: dict[str, dict[Path, Node]] = {"Intent.json": {}, "Slot.json": {}, "SlotType.json": {}}
    for path in files_under(locale.parent):
        if path.name in named:
            require_inside(path, root, Position(str(path)))
            named[path.name][path.parent] = read_nodes(path)
    intents = [
        (intent, [slot for at, slot in named["Slot.json"].items() if at.parent.parent == folder])
        for folder, intent in named["Intent.json"].items()
    ]
    return _Definitions(intents, list(named["SlotType.json"].values()))


def _read_bot(bot: AmazonBot, definitions: _Definitions) -> None:
    for kind in definitions.types:
        values = [
            [(entry.mapping().get("sampleValue") or entry), *entries(entry, "synonyms")]
            for entry in entries(kind, "enumerationValues") + entries(kind, "slotTypeValues")
        ]
        said = [[bot.passage(_inner(way, "value")) for way in ways] for ways in values]
        bot.define(kind.require("name").text(), ((ways[0].text.strip(), ways) for ways in said))
    intents = [intent for intent, _ in definitions.intents]
    contexts = InputContexts(
        [_names(intent, "inputContexts") for intent in intents],
        [_names(intent, "outputContexts") for intent in intents],
    )
    signatures = {}
    for intent, slots in definitions.intents:
        name = intent.require("name").text()
        signatures[name] = field(intent, "parentIntentSignature").text()
        kinds = {
            slot.require("name").text(): field(slot, "slotType").text()
            or field(slot, "slotTypeName").text()
            or slot.require("name").text()
            for slot in slots
        }
        # Lex does not document that an intent with contexts outranks one without.
        active = replace(contexts.needing(_names(intent, "inputContexts")), priority=0)
        for sample in entries(intent, "sampleUtterances"):
            words = bot.passage(_inner(sample, "utterance"))
            bot.add_sample(name, words, kinds, active & dialog())
        bot.add_built_in(name, signatures[name])
        for slot in slots:
            _read_prompt(bot, name, slot, kinds)
    bot.note_silent(signatures)


def _read_prompt(bot: AmazonBot, intent: str, slot: Node, kinds: dict[str, str]) -> None:
    name = slot.require("name")
    turn = dialog(f"{intent}.{name.text()}")
    value = bot.slot(name.text(), kinds[name.text()], name.position)
    bot.add_answer(intent, value, name.position, turn)
    for sample in entries(slot.mapping().get("valueElicitationSetting", slot), "sampleUtterances"):
        bot.add_sample(intent, bot.passage(_inner(sample, "utterance")), kinds, turn)


def _inner(node: Node, key: str) -> Node:
    """V2 wraps in a mapping what V1 writes as text."""
    return node.require(key) if isinstance(node.value, dict) else node


def _names(intent: Node, key: str) -> set[str]:
    return {context.require("name").text() for context in entries(intent, key)}
