"""Alexa's older models: IntentSchema.json, SampleUtterances.txt and a file for each slot type."""

import re
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.nodes import read_nodes
from confusekit.files.project import files_under, is_folder, referenced_file
from confusekit.files.text import read_keywords
from confusekit.formats.bots.alexa import in_one_locale
from confusekit.formats.bots.amazon import AmazonBot
from confusekit.formats.bots.bot import apart, entries
from confusekit.formats.passages import lines_of
from confusekit.formats.registry import FolderClaim
from confusekit.grammar.context import ALWAYS
from confusekit.grammar.model import Grammar, ReadOptions

_SCHEMA = re.compile(r'\s*{\s*"intents"\s*:\s*\[.*"intent"\s*:\s*"', re.DOTALL)
_OTHER_KEYS = re.compile(r'"(samples|examples|patterns|text|utterances|responses)"\s*:')
_TYPE = re.compile(r'"type"\s*:\s*"([^"]+)"')


def claims(path: Path, text: str) -> bool:
    if path.suffix.lower() == ".json":
        return bool(_SCHEMA.match(text)) and not _OTHER_KEYS.search(text)
    if re.match(r"sample[-_ ]?utterances", path.name, re.IGNORECASE):
        return True
    lines = [line.split() for line in text.splitlines() if line.strip()]
    if lines and all(words[1:] and words[0][1:].endswith("Intent") for words in lines):
        return True
    return "utterance" in path.name.lower() and bool(_schemas(_beside(path)))


def claim_folder(folder: Path, files: list[Path]) -> FolderClaim:
    """Only the files of slot types, which would else pass for phrase lists."""
    homes = {path.parent for path in files if "utterance" in path.name.lower()}
    side_files: list[Path] = []
    for schema in _schemas([path for path in files if path.parent in homes]):
        kinds = _TYPE.findall(read_keywords(schema))
        side_files += _type_files(kinds, [p for p in files if schema.parent in p.parents]).values()
    return FolderClaim(side_files=side_files)


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    skills: dict[Path, list[Path]] = {}
    for path in paths:
        skills.setdefault(path.parent, []).append(path)
    # A schema alone stands for the utterances beside or below it.
    samples = list(
        {p.resolve(): p for own in skills.values() for p in _utterance_files(own)}.values()
    )
    language, chosen, notes = in_one_locale(samples, options)
    grammars = {}
    for folder in dict.fromkeys(path.parent for path in chosen):
        bot = AmazonBot("Alexa", language, options)
        bot.notes += notes
        own = [path for path in chosen if path.parent == folder]
        named = [p for p in paths if p.suffix.lower() == ".json" and p.parent in own[0].parents]
        _read_skill(bot, own, _schemas(_beside(own[0])) or named)
        grammars[folder] = bot.grammar()
    return apart(grammars, "skill")


def _beside(path: Path) -> list[Path]:
    return [other for other in _below(path) if other.parent == path.parent]


def _below(path: Path) -> list[Path]:
    return files_under(path.parent) if is_folder(path.parent) else []


def _inside(path: Path) -> Path:
    return referenced_file(path.name, Position(str(path)))


def _schemas(files: list[Path]) -> list[Path]:
    named = (path for path in files if re.search(r"(intent|schema).*\.json$", path.name, re.I))
    return [path for path in named if claims(path, read_keywords(_inside(path)))]


def _utterance_files(named: list[Path]) -> list[Path]:
    found = [path for path in named if path.suffix.lower() != ".json"] or [
        _inside(path)
        for path in _below(named[0])
        if "utterance" in path.name.lower() and path.suffix.lower() in ("", ".txt")
    ]
    if not found:
        cause = "an Alexa intent schema has no sentences; put SampleUtterances.txt beside it"
        raise InputError(cause, Position(str(named[0]), 1))
    return found


def _type_files(kinds: list[str], files: list[Path]) -> dict[str, Path]:
    by_name = {path.name.lower().removesuffix(".txt"): path for path in files}
    return {kind: by_name[kind.lower()] for kind in kinds if kind.lower() in by_name}


def _read_skill(bot: AmazonBot, samples: list[Path], schemas: list[Path]) -> None:
    slots = {
        intent.require("intent").text(): {
            slot.require("name").text(): slot.require("type").text()
            for slot in entries(intent, "slots")
        }
        for schema in schemas
        for intent in read_nodes(schema).require("intents").items()
    }
    kinds = [kind for of_intent in slots.values() for kind in of_intent.values()]
    for kind, path in _type_files(kinds, _below((schemas or samples)[0])).items():
        bot.define(kind, ((line.text.lower(), [line]) for line in lines_of(_inside(path))))
    for path in samples:
        if not (lines := lines_of(path)):
            raise InputError("this file holds no sample utterances", Position(str(path), 1))
        for line in lines:
            intent, *words = line.text.split(maxsplit=1)
            if not words:
                raise line.error(f"expected an intent's name and then a sample, not {intent!r}")
            bot.add_sample(intent, line.part(len(intent)).stripped(), slots.get(intent), ALWAYS)
    for intent in slots:
        bot.add_built_in(intent, intent)
    bot.note_silent({intent: intent for intent in slots})
