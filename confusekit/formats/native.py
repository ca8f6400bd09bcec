"""confusekit's own YAML grammar."""

import difflib
import re
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, read_nodes, unknown
from confusekit.files.project import referenced_file
from confusekit.grammar.context import ALWAYS, Condition, Context
from confusekit.grammar.model import Command, Grammar, InlinePronunciation, ReadOptions, merge
from confusekit.grammar.slots import SlotLists, plain_values, read_values
from confusekit.grammar.templates import Templates
from confusekit.grammar.tree import Expression
from confusekit.lexicon.words import split_words

KEYS = ("language", "lexicons", "pronunciations", "rules", "slots", "intents", "states")
_INTENTS_KEY = re.compile(r"""(^|[{,]\s*)["']?intents["']?\s*:""", re.MULTILINE)
# A word list may have the key too.
_JSON_INTENTS = re.compile(r"""intents["']?\s*:\s*(\[\s*)?\{""")


def claims(path: Path, text: str) -> bool:
    return bool((_JSON_INTENTS if path.suffix.lower() == ".json" else _INTENTS_KEY).search(text))


def resembles(path: Path, text: str) -> bool:
    """A slip in the one key that marks the format."""
    if path.suffix.lower() == ".json":
        return bool(re.match(r'\s*{\s*"intents"\s*:\s*{', text, re.IGNORECASE))
    keys = re.findall(r"""(?m)^["']?(\w+)["']?\s*(?::\s*(?:#.*|{.*)?)?$""", text)
    is_indented = re.match(r"(\s*(#.*\n|---))*\s*intents\s*:", text)
    return bool(
        is_indented or difflib.get_close_matches("intents", [k.lower() for k in keys], 1, 0.85)
    )


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    return merge([from_nodes(read_nodes(path), options) for path in paths])


def from_nodes(root: Node, options: ReadOptions) -> Grammar:
    absent = Node("", root.position)
    sections = dict.fromkeys(KEYS, absent) | root.mapping(KEYS)
    language = options.language_or(sections["language"].text(), sections["language"].position)
    templates = _templates(sections["rules"], sections["slots"], language, options)
    intents = sections["intents"].mapping()
    contexts = _contexts(sections["states"], intents)
    commands = []
    for intent, node in intents.items():
        sentences = [item for item in node.items() if item.value != ""]
        if not sentences:
            raise InputError(f"the intent {intent!r} has no sentences", node.key_position)
        for item in sentences:
            if not split_words(item.text()):
                raise item.error("nothing in this template can be said")
        commands += [
            Command(
                intent, templates.parse(item), item.position, context=contexts.get(intent, ALWAYS)
            )
            for item in sentences
        ]
    if not commands:
        raise sections["intents"].error("the grammar is empty: it has no intents")
    return Grammar(
        tuple(commands),
        language,
        "native",
        lexicons=tuple(map(_lexicon, sections["lexicons"].items())),
        pronunciations=tuple(
            InlinePronunciation(word, way.text(), way.position)
            for word, ways in sections["pronunciations"].mapping().items()
            for way in ways.items() or [ways]
        ),
    )


def _templates(rules: Node, slots: Node, language: str, options: ReadOptions) -> Templates:
    lists = SlotLists(options.slots(language))
    definitions = slots.mapping()
    being_read: set[str] = set()

    def resolve(list_name: str, slot: str, position: Position) -> Expression:
        node = definitions.get(list_name)
        if node and list_name not in lists.values:
            if list_name in being_read:
                raise InputError(f"the slot {list_name!r} contains itself", position)
            being_read.add(list_name)
            lists.values[list_name] = plain_values(read_values(node, templates, language))
        return lists.resolve(list_name, slot, position)

    templates = Templates(rules.mapping(), resolve)
    # A fault in a rule or slot that nothing uses yet is still a fault.
    for name, node in rules.mapping().items():
        templates.rule(name, node.position)
    for name, node in definitions.items():
        resolve(name, name, node.position)
    return templates


def _contexts(states: Node, intents: dict[str, Node]) -> dict[str, Context]:
    """An intent that no state lists is active in all."""
    conditions: dict[str, list[Condition]] = {}
    for state, members in states.mapping().items():
        for member in members.items():
            if member.text() not in intents:
                raise member.error(unknown("intent", member.text(), intents))
            conditions.setdefault(member.text(), []).append(Condition("state", state))
    return {intent: Context.any_of(found) for intent, found in conditions.items()}


def _lexicon(node: Node) -> Path:
    # A program that builds a grammar from a dict may name any file.
    if not node.position.line:
        return Path(node.text())
    return referenced_file(node.text(), node.position)
