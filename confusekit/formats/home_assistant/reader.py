"""Home Assistant's sentences: a config folder, hassil files, or its intents repository."""

import re
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, read_nodes, unknown
from confusekit.files.project import is_folder
from confusekit.files.text import read_keywords
from confusekit.formats.home_assistant import layout
from confusekit.formats.home_assistant.blocks import BUILT_IN, CUSTOM, BlockReader, blocks_of
from confusekit.formats.home_assistant.config_folder import (
    MAIN_FILE,
    ConfigFolder,
    is_config_folder,
    is_main_file,
)
from confusekit.formats.home_assistant.configuration import Configuration, has_sentences
from confusekit.formats.home_assistant.definitions import (
    Definitions,
    built_in_file,
    is_built_in,
    spare_definitions,
)
from confusekit.formats.home_assistant.triggers import trigger_commands
from confusekit.formats.language_choice import one_language
from confusekit.formats.registry import FolderClaim
from confusekit.grammar.model import Grammar, ReadOptions

_KEYS = (
    *("language", "intents", "lists", "expansion_rules"),
    *("skip_words", "settings", "responses"),
)
_INTENT_BLOCKS = re.compile(r"""\bdata["']?\s*:(\s|#.*\n)*[-\[]""")
_SENTENCES = re.compile(r"""\bsentences["']?\s*:""")
_SHARED = re.compile(r"^(lists|expansion_rules|responses|skip_words)\s*:", re.MULTILINE)
_INTENTS = re.compile(r"^intents\s*:(?! *\{ *\})", re.MULTILINE)
# Older releases of home-assistant-intents have files with responses and no sentences.
_PACKAGED = re.compile(r'\{\s*"language": "[\w-]+",\s*("intents": \{\},\s*)?"responses":')


class _File(NamedTuple):
    path: Path
    place: layout.Place | None
    root: Node


def claims(path: Path, text: str) -> bool:
    if layout.place_of(path):
        return True
    text = text.replace("\r", "\n")
    if _is_configuration(path, text) or _PACKAGED.match(text):
        return True
    if layout.TOP_LEVEL_DATA.search(text):
        return False
    if "intents" in text and _INTENT_BLOCKS.search(text) and _SENTENCES.search(text):
        return True
    # Files of a folder share their lists and rules, so some hold nothing else.
    return bool(_SHARED.search(text) and not _INTENTS.search(text))


def resembles(path: Path, text: str) -> bool:
    return layout.is_yaml(path) and layout.custom_folder(path) is not None


def _is_configuration(path: Path, text: str) -> bool:
    """Whether it is `configuration.yaml`, or a package, automations or a blueprint that speak."""
    if has_sentences(text):
        return True
    return path.name == MAIN_FILE and is_main_file(text)


def claim_folder(folder: Path, files: list[Path]) -> FolderClaim:
    homes: list[Path] = []
    for found in sorted({folder, *(path.parent for path in files if path.name == MAIN_FILE)}):
        if not any(home in found.parents for home in homes) and is_config_folder(found):
            homes.append(found)
    inside = [path for path in files if any(home in path.parents for home in homes)]
    return FolderClaim(homes, inside)


def named_source(name: str) -> list[Path]:
    """`home-assistant:en` stands for the sentences that Home Assistant ships."""
    if not (file := built_in_file(name)):
        position = Position(f"home-assistant:{name}")
        raise InputError(f"Home Assistant has no sentences in {name!r}", position)
    return [file]


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    configuration = Configuration()
    folder = _config_folder(paths, options, configuration)
    sentence_paths = {path.resolve(): path for path in folder.sentence_files} if folder else {}
    for path in paths:
        if is_folder(path):
            continue
        if _holds_only_sentences(path):
            sentence_paths.setdefault(path.resolve(), path)
        else:
            configuration.add(path, path.parent)
    code, files, notes = _one_language([*sentence_paths.values()], options)
    if not files and not (folder or configuration.files.reached):
        cause = "this holds no sentences; give the folder sentences/, or a part of it"
        raise InputError(cause, Position(str(paths[0])))
    first = files[0].root if files else Node("", Position(str(paths[0])))
    position = first.mapping().get("language", first).position
    language = options.language_or(folder.code if folder else code, position)

    from_home = folder.lists() if folder else {}
    supplied = {**from_home, **options.slots(language)}
    samples = {place.root: (path, place) for path, place, _ in files if place}
    trees = {top: layout.Tree(*sample) for top, sample in samples.items()}
    definitions = _definitions(files, trees, code or language)
    empty = [name for name in from_home if not supplied[name]]
    reader = BlockReader(definitions, code, language, supplied, empty)
    for path, place, root in files:
        priority = BUILT_IN if place or is_built_in(path) else CUSTOM
        if place and place.intent:
            combination = trees[place.root].combination(place.intent, path.stem)
            for block in _full_blocks(root):
                reader.add(place.intent, block, priority, combination)
        else:
            _refuse_mistyped_intents(root)
            reader.note_unknown_keys(root, _KEYS)
            for intent, block in blocks_of(root):
                reader.add(intent, block, priority)
    for intent, block in configuration.intents:
        reader.add(intent, block, CUSTOM)
    reader.add_commands(trigger_commands(configuration.triggers, language))
    if missing := ", ".join(configuration.missing_blueprints):
        notes += (f"blueprints that are used but not there: {missing}",)
    grammar = reader.grammar("Home Assistant", (*(folder.notes if folder else ()), *notes))
    return replace(grammar, managed_files=folder.managed_files()) if folder else grammar


def _config_folder(
    paths: list[Path], options: ReadOptions, configuration: Configuration
) -> ConfigFolder | None:
    folders = [path for path in paths if is_folder(path)]
    if folders[1:]:
        cause = f"this is another home than {folders[0]}; give one config folder at a time"
        raise InputError(cause, Position(str(folders[1])))
    return ConfigFolder(folders[0], options.language, configuration) if folders else None


def _holds_only_sentences(path: Path) -> bool:
    if is_built_in(path) or layout.place_of(path) or layout.custom_folder(path):
        return True
    return not _is_configuration(path, read_keywords(path))


def _one_language(
    paths: list[Path], options: ReadOptions
) -> tuple[str, list[_File], tuple[str, ...]]:
    """The language to read, its files, and notes. A tree's other languages stay unopened."""
    found: list[tuple[str, tuple[Path, layout.Place | None, Node | None]]] = []
    for path in paths:
        place = layout.place_of(path)
        if place is None:
            root = read_nodes(path)
            found.append((layout.language_of(path, root), (path, None, root)))
        elif place.part == "sentences":
            found.append((place.language, (path, place, None)))
    if not found:
        return "", [], ()
    code, chosen, notes = one_language(found, options.language, paths[0])
    return (
        code,
        [_File(path, place, root or read_nodes(path)) for path, place, root in chosen],
        notes,
    )


def _definitions(files: list[_File], trees: dict[str, layout.Tree], code: str) -> Definitions:
    """Custom files come after the built-in ones, whose rules they replace and lists they extend."""
    roots = [root for tree in trees.values() for root in tree.shared_files()]
    roots += [file.root for file in sorted(files, key=lambda file: not is_built_in(file.path))]
    if trees:
        return Definitions(roots)
    paths = [file.path for file in files]
    is_custom = any(map(layout.custom_folder, paths))
    return Definitions(roots, spare_definitions(paths, code), adds_to_spares=is_custom)


def _refuse_mistyped_intents(root: Node) -> None:
    """Home Assistant would pass over all the file's sentences."""
    for key, node in root.mapping().items() if "intents" not in root.mapping() else ():
        if get_close_matches(key.lower(), ["intents"], cutoff=0.8):
            raise InputError(unknown("key", key, ["intents"]), node.key_position)


def _full_blocks(root: Node) -> list[Node]:
    """Beside other blocks, those for Speech-to-Phrase only repeat some of their sentences."""
    blocks = root.require("data").items()
    flags = (block.mapping().get("speech_to_phrase") for block in blocks)
    full = [
        block for block, flag in zip(blocks, flags, strict=True) if not (flag and flag.is_true())
    ]
    return full or blocks
