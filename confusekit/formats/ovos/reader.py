"""A skill's `.intent`, `.entity` and `.voc` files."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count, pairwise
from pathlib import Path

from confusekit.errors import Position
from confusekit.files.project import files_under, is_folder, project_root, require_inside
from confusekit.formats.bots.bot import Bot
from confusekit.formats.bots.system_types import system_values
from confusekit.formats.brackets import Notation
from confusekit.formats.language_choice import one_language, spoken_language
from confusekit.formats.ovos.adapt import AdaptIntent, adapt_intents
from confusekit.formats.passages import Passage, lines_of
from confusekit.formats.registry import FolderClaim
from confusekit.grammar.context import Context
from confusekit.grammar.model import Command, Grammar, ReadOptions, merge
from confusekit.grammar.tree import (
    Expression,
    Opaque,
    Permutation,
    Slot,
    Value,
    any_of,
    spaced,
)

_SUFFIXES = (".intent", ".entity", ".voc")
_RESOURCE_FOLDERS = ("locale", "vocab")
# A slot, any one word, or a number.
_NOTATION = Notation("|", optional="[", reference=r"\{+[^{}]*\}*|:0|#+")
_LOCALE = re.compile(r"[a-z]{2,3}([-_][a-z0-9]{2,4})?", re.IGNORECASE)
_SIDE_FILES = re.compile(r"^(tests?|translations)/|(^|/)(skill|settingsmeta)\.(json|ya?ml)$")
# A sure match of an .intent file comes before Adapt, where more required keywords win.
_INTENT_FILE_PRIORITY = 1000
_RARELY = 0.1
_COMMENT = re.compile(r"//|#(?![#\s]*$)")


def claims(path: Path, text: str) -> bool:
    return path.suffix.lower() in _SUFFIXES


def claim_folder(folder: Path, files: list[Path]) -> FolderClaim:
    """A skill's tests, settings and translations are no grammars."""
    resources = [path for path in files if claims(path, "")]
    skills = {_place(path)[1] for path in {p.parent: p for p in resources}.values()}
    side_files = {
        path
        for skill in skills
        for path in files
        if skill in path.parents and _SIDE_FILES.search(path.relative_to(skill).as_posix())
    }
    return FolderClaim([path for path in resources if path not in side_files], side_files)


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    places = {folder: _place(path) for folder, path in {p.parent: p for p in paths}.items()}
    locales = ((places[path.parent][0], path) for path in paths)
    code, chosen, notes = one_language(locales, options.language, paths[0])
    language = options.language_or(code, Position(str(chosen[0])))
    skills: dict[Path, list[Path]] = {}
    for path in chosen:
        skills.setdefault(places[path.parent][1], []).append(path)
    grammars, yielding = [], count(-1, -1)
    for folder, files in skills.items():
        bot = Bot("OpenVoiceOS", language, options)
        bot.notes += notes
        # Every skill listens at once, and several may use one name.
        prefix = f"{folder.resolve().name}:" if len(skills) > 1 else ""
        _Skill(bot, files, prefix, yielding).read(folder)
        grammars.append(bot.grammar())
    return merge(grammars)


def _place(path: Path) -> tuple[str, Path]:
    """The locale of a file such as `SKILL/locale/en-us/intents/stop.intent`, and its skill."""
    folders = path.resolve().parts[-2:-6:-1]
    for depth, (name, holder) in enumerate(pairwise(folders)):
        if holder in _RESOURCE_FOLDERS and _LOCALE.fullmatch(name):
            skill = Path(os.path.normpath(path / ("../" * (depth + 3))))
            return name, skill if skill.resolve().is_relative_to(
                project_root(path)
            ) else path.parent
    name = path.resolve().parent.name
    return name if spoken_language(name) else "", path.parent


class _Skill:
    def __init__(self, bot: Bot, files: list[Path], prefix: str, yielding: Iterator[int]) -> None:
        self.bot, self.files, self.prefix = bot, files, prefix
        self.keywords: dict[str, Expression] = {}
        # Priorities that yield to all others, and to each other.
        self.yielding = yielding

    def named(self, suffix: str, files: list[Path]) -> dict[str, list[Passage]]:
        """The lines of each file with the suffix, comments aside."""
        found: dict[str, list[Passage]] = {}
        for path in (path for path in files if path.suffix.lower() == suffix):
            require_inside(path, project_root(path), Position(str(path)))
            lines = (line for line in lines_of(path) if not _COMMENT.match(line.text))
            found.setdefault(path.stem.lower(), []).extend(lines)
        return found

    def read(self, folder: Path) -> None:
        bot, files = self.bot, self.files
        # An intent that is named alone still has the entities beside it.
        beside = [p for p in _files_in(files[0].parent) if p.parent == files[0].parent]
        for name, lines in self.named(".entity", list(dict.fromkeys(files + beside))).items():
            values = {value.value: value for line in lines for value in self.values(line)}
            bot.types[name] = tuple(values.values())
        for name, lines in self.named(".intent", files).items():
            for line in lines:
                self.add(name, self.parse(line), line.position, _INTENT_FILE_PRIORITY)
        vocabularies = self.named(".voc", files)
        self.keywords = {name: any_of(map(self.parse, v)) for name, v in vocabularies.items() if v}
        intents = list(_adapt_intents_in(folder)) if vocabularies else []
        used = {name.lower() for i in intents for name in chain(i.optional, *i.required)}
        for intent in intents:
            self.add_adapt_intent(intent)
        # The skill's code looks for each of the others by itself, so two may well share a word.
        for name in (name for name in self.keywords if name not in used):
            priority = next(self.yielding)
            for line in vocabularies[name]:
                self.add(f"{name}.voc", self.parse(line), line.position, priority, _RARELY)

    def add(
        self, name: str, body: Expression, position: Position, priority: int, weight: float = 1
    ) -> None:
        context = Context(priority=priority)
        command = Command(self.prefix + name, body, position, context=context, weight=weight)
        self.bot.commands.append(replace(command, prefers_fixed_words=True))

    def add_adapt_intent(self, intent: AdaptIntent) -> None:
        """The required keywords in any order, alone or with one optional keyword at either end."""
        if not any(name.lower() in self.keywords for name in chain(*intent.required)):
            self.bot.leave_out("Adapt intents that require no .voc file", intent.name)
            return
        groups = tuple(self.keyword(names, intent.position) for names in intent.required)
        body = Permutation(groups, intent.position)
        self.add(intent.name, body, intent.position, len(groups))
        for name in (name for name in intent.optional if name.lower() in self.keywords):
            extra = Slot("with", (Value(name, self.keywords[name.lower()]),))
            either = any_of([spaced([extra, body]), spaced([body, extra])])
            # Optional keywords overlap by design, so a text that two of these share is no fault.
            self.add(intent.name, either, intent.position, next(self.yielding), _RARELY)

    def keyword(self, names: list[str], position: Position) -> Expression:
        ways = [self.keywords.get(n.lower()) or self.bot.slot(n, n, position) for n in names]
        return Slot(f"one of {names[0]}", tuple(map(Value, names, ways))) if ways[1:] else ways[0]

    def values(self, line: Passage) -> tuple[Value, ...]:
        if line.text[0] == "#":
            return system_values("number", self.bot.language, line.position)
        return (Value(line.text.lower(), self.parse(line)),)

    def parse(self, line: Passage) -> Expression:
        return _NOTATION.parse(line, lambda reference: spaced([self.resolve(reference)]))

    def resolve(self, reference: Passage) -> Expression:
        text, position = reference.text, reference.position
        if text[0] != "{":
            return (
                self.bot.slot("number", "number", position)
                if text[0] == "#"
                else Opaque(None, position)
            )
        if text[-1] != "}":
            raise reference.error(f"'{{' is not closed in {text!r}")
        name = text.strip("{} ")
        if self.bot.types.get(name.lower()) or self.bot.is_supplied(name):
            return self.bot.slot(name, name.lower(), position)
        return Opaque(name, position)


def _adapt_intents_in(skill: Path) -> Iterator[AdaptIntent]:
    for path in _files_in(skill):
        if path.suffix == ".py" and not _SIDE_FILES.search(path.relative_to(skill).as_posix()):
            require_inside(path, project_root(skill), Position(str(path)))
            yield from adapt_intents(path)


def _files_in(folder: Path) -> list[Path]:
    return files_under(folder) if is_folder(folder) else []
