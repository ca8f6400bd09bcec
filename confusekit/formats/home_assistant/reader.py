"""Home Assistant's sentences: classic hassil files, and the tree of its intents repository."""

import re
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, read_nodes
from confusekit.formats.home_assistant import layout
from confusekit.formats.home_assistant.blocks import CONVERSATION, BlockReader, blocks_of
from confusekit.formats.home_assistant.definitions import (
    Definitions,
    built_in_file,
    spare_definitions,
)
from confusekit.formats.language_choice import one_language
from confusekit.grammar.model import Grammar, ReadOptions

_KEYS = (
    *("language", "intents", "lists", "expansion_rules"),
    *("skip_words", "settings", "responses"),
)
_INTENT_BLOCKS = re.compile(r"""\bdata["']?\s*:(\s|#.*\n)*[-\[]""")
_SENTENCES = re.compile(r"""\bsentences["']?\s*:""")
_SHARED = re.compile(r"^(lists|expansion_rules|responses|skip_words)\s*:", re.MULTILINE)
_INTENTS = re.compile(r"^intents\s*:(?! *\{ *\})", re.MULTILINE)
_CONFIGURED = re.compile(r"^conversation: *\n( *(#.*)?\n)* +intents: *(#.*)?$", re.MULTILINE)
# Older releases of home-assistant-intents have files with responses and no sentences.
_PACKAGED = re.compile(r'\{\s*"language": "[\w-]+",\s*("intents": \{\},\s*)?"responses":')


def claims(path: Path, text: str) -> bool:
    if layout.place_of(path):
        return True
    text = text.replace("\r", "\n")
    if _CONFIGURED.search(text) or _PACKAGED.match(text):
        return True
    if layout.TOP_LEVEL_DATA.search(text):
        return False
    if "intents" in text and _INTENT_BLOCKS.search(text) and _SENTENCES.search(text):
        return True
    # Files of a folder share their lists and rules, so some hold nothing else.
    return bool(_SHARED.search(text) and not _INTENTS.search(text))


def named_source(name: str) -> list[Path]:
    """`home-assistant:en` stands for the sentences that Home Assistant ships."""
    if not (file := built_in_file(name)):
        position = Position(f"home-assistant:{name}")
        raise InputError(f"Home Assistant has no sentences in {name!r}", position)
    return [file]


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    found: list[tuple[str, tuple[Path, layout.Place | None, Node | None]]] = []
    for path in paths:
        place = layout.place_of(path)
        if place is None:
            root = read_nodes(path)
            found.append((layout.language_of(path, root), (path, None, root)))
        elif place.part == "sentences":
            found.append((place.language, (path, place, None)))
    if not found:
        cause = "this holds no sentences; give the folder sentences/, or a part of it"
        raise InputError(cause, Position(str(paths[0])))
    code, chosen, notes = one_language(found, options.language, paths[0])
    files = [(path, place, root or read_nodes(path)) for path, place, root in chosen]
    first_root = files[0][2]
    position = first_root.mapping().get("language", first_root).position
    language = options.language_or(code, position)

    samples = {place.root: (path, place) for path, place, _ in files if place}
    trees = {folder: layout.Tree(*sample) for folder, sample in samples.items()}
    shared = [root for tree in trees.values() for root in tree.shared_files()]
    definitions = Definitions(
        shared + [root for _, _, root in files],
        () if trees else spare_definitions([path for path, _, _ in files], code or language),
    )
    reader = BlockReader(definitions, code, language, options.slots(language))
    for path, place, root in files:
        if place and place.intent:
            combination = trees[place.root].combination(place.intent, path.stem)
            for block in _full_blocks(root):
                reader.add(place.intent, block, combination)
        else:
            if CONVERSATION not in root.mapping():
                reader.note_unknown_keys(root, _KEYS)
            for intent, block in blocks_of(root):
                reader.add(intent, block)
    return reader.grammar("Home Assistant", notes)


def _full_blocks(root: Node) -> list[Node]:
    """Beside other blocks, those for Speech-to-Phrase only repeat some of their sentences."""
    blocks = root.require("data").items()
    flags = (block.mapping().get("speech_to_phrase") for block in blocks)
    full = [
        block for block, flag in zip(blocks, flags, strict=True) if not (flag and flag.is_true())
    ]
    return full or blocks
