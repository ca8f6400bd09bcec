"""Speech-to-Phrase's sentences, which have templates and lists but no intents."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, read_nodes
from confusekit.files.project import is_file, referenced_file
from confusekit.formats.home_assistant.blocks import BlockReader
from confusekit.formats.home_assistant.conditions import Requirement
from confusekit.formats.home_assistant.definitions import LISTS, Definitions
from confusekit.formats.home_assistant.layout import TOP_LEVEL_DATA, place_of
from confusekit.formats.home_assistant.lists import value_text
from confusekit.formats.language_choice import one_language
from confusekit.formats.speech_to_phrase.transformations import TransformedLists
from confusekit.grammar.model import Grammar, ReadOptions, merge

_SHARED_LISTS = "shared_lists.yaml"
_KEYS = (
    *("language", "data", "lists", "expansion_rules", "wildcards"),
    *("transformations", "transformed_lists"),
)


def claims(path: Path, text: str) -> bool:
    if place_of(path):
        return False
    text = text.replace("\r", "\n")
    has_keys = re.search(r"^(language|lists)\s*:", text, re.MULTILINE)
    return path.name == _SHARED_LISTS or bool(has_keys and TOP_LEVEL_DATA.search(text))


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    roots = [read_nodes(path) for path in paths if path.name != _SHARED_LISTS]
    if not roots:
        raise InputError("this holds no sentences; give sentences/", Position(str(paths[0])))
    declared = ((root.require("language").text(), root) for root in roots)
    code, chosen, notes = one_language(declared, options.language, paths[0])
    language = options.language_or(code, chosen[0].require("language").position)
    grammar = merge([_read_file(root, code, language, options) for root in chosen])
    return replace(grammar, notes=(*notes, *grammar.notes))


def _read_file(root: Node, code: str, language: str, options: ReadOptions) -> Grammar:
    sections = dict.fromkeys(_KEYS, Node("", root.position)) | root.mapping(_KEYS)
    wildcard = Node({"wildcard": Node("true", root.position)}, root.position)
    wildcards = {name.text(): wildcard for name in sections["wildcards"].items()}
    lists = _shared_lists(root.position) | wildcards | sections[LISTS].mapping()
    definitions = Definitions([Node(sections | {LISTS: Node(lists, root.position)}, root.position)])
    transformed = TransformedLists(sections, options.slots(language))
    rules = definitions.own["expansion_rules"]
    rules |= {name: transformed.rewrite(body) for name, body in rules.items()}

    reader = BlockReader(definitions, code, language, transformed.values)
    for entry in sections["data"].items():
        block = entry.value if isinstance(entry.value, dict) else {"sentences": entry}
        requirements = _requirements(block)
        for sentence in Node(block, entry.position).require("sentences").items():
            template = reader.scope.parse(transformed.rewrite(sentence))
            reader.add_without_intent(template, sentence.position, requirements, reader.scope)
    return replace(
        reader.grammar("Speech-to-Phrase", ()),
        meaning="what Home Assistant's own intents make of a sentence, else its required words",
    )


def _shared_lists(position: Position) -> dict[str, Node]:
    for name in (_SHARED_LISTS, f"../{_SHARED_LISTS}"):
        if is_file(Path(position.file).parent / name):
            return read_nodes(referenced_file(name, position)).mapping()
    return {}


def _requirements(block: Mapping[str, Node]) -> list[Requirement]:
    """The domains of `{name}`, and features such as `light_supports_color`."""
    requirements = []
    for key, node in block.items():
        if key == "domains" and node.items():
            requirements.append(Requirement("domain", tuple(map(value_text, node.items()))))
        elif "_supports_" in key:
            requirements.append(Requirement(key, (str(node.is_true()).lower(),)))
        elif key not in ("sentences", "domains"):
            raise InputError(
                f"Speech-to-Phrase has no key {key!r}; a file of Home Assistant's intents belongs "
                "in sentences/LANGUAGE/INTENT/, with rules/ and lists/ beside sentences/",
                node.key_position,
            )
    return requirements
