"""A skill's `.intent`, `.entity` and `.voc` files."""

import re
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
    optional,
    spaced,
)

_SUFFIXES = (".intent", ".entity", ".voc")
_RESOURCE_FOLDERS = ("locale", "vocab")
# A slot, any one word, or a number.
_NOTATION = Notation("|", optional="[", reference=r"\{+[^{}]*\}*|:0|#+")
_SIDE_FILES = re.compile(r"^(tests?|translations)/|(^|/)(skill|settingsmeta)\.(json|ya?ml)$")
_COMMENT = re.compile(r"//|#(?![#\s]*$)")


def claims(path: Path, text: str) -> bool:
    return path.suffix.lower() in _SUFFIXES


def claim_folder(folder: Path, files: list[Path]) -> FolderClaim:
    """A skill's tests, settings and translations are no grammars."""
    resources = [path for path in files if claims(path, "")]
    skills = {_skill_folder(path) for path in {p.parent: p for p in resources}.values()}
    side_files = {
        path
        for skill in skills
        for path in files
        if skill in path.parents and _SIDE_FILES.search(path.relative_to(skill).as_posix())
    }
    return FolderClaim([path for path in resources if path not in side_files], side_files)


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    code, chosen, notes = one_language(((_locale(p), p) for p in paths), options.language, paths[0])
    language = options.language_or(code, Position(str(chosen[0])))
    skills: dict[Path, list[Path]] = {}
    for path in chosen:
        skills.setdefault(_skill_folder(path), []).append(path)
    grammars = []
    for folder, files in skills.items():
        bot = Bot("OpenVoiceOS", language, options)
        bot.notes += notes
        # Every skill listens at once, and several may use one name.
        _Skill(bot, files, f"{folder.resolve().name}:" if len(skills) > 1 else "").read(folder)
        grammars.append(bot.grammar())
    return merge(grammars)


def _locale(path: Path) -> str:
    folders = path.resolve().parts[-2:-5:-1]
    return next((name for name in folders if spoken_language(name)), "")


def _skill_folder(path: Path) -> Path:
    holders = [above for above in path.parents if above.name in _RESOURCE_FOLDERS]
    with_locale = [above for above in holders if not _locale(above / "file")]
    return (with_locale or holders or [path])[0].parent


class _Skill:
    def __init__(self, bot: Bot, files: list[Path], prefix: str) -> None:
        self.bot, self.files, self.prefix = bot, files, prefix
        self.keywords: dict[str, Expression] = {}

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
            bot.commands += (
                Command(
                    self.prefix + name, self.parse(line), line.position, prefers_fixed_words=True
                )
                for line in lines
            )
        vocabularies = self.named(".voc", files)
        self.keywords = {name: any_of(map(self.parse, v)) for name, v in vocabularies.items() if v}
        unused = dict.fromkeys(self.keywords)
        for path in _files_in(folder) if vocabularies else ():
            if path.suffix == ".py" and not _SIDE_FILES.search(path.relative_to(folder).as_posix()):
                require_inside(path, project_root(folder), Position(str(path)))
                for intent in adapt_intents(path):
                    self.add_adapt_intent(intent)
                    for name in sum(intent.required, intent.optional):
                        unused.pop(name.lower(), None)
        # A skill's code asks for each of these in turn, so two may well share a word.
        for rank, name in enumerate(unused, 1):
            bot.commands += (
                Command(
                    f"{self.prefix}{name}.voc",
                    self.parse(line),
                    line.position,
                    (),
                    Context(priority=-rank),
                )
                for line in vocabularies[name]
            )

    def add_adapt_intent(self, intent: AdaptIntent) -> None:
        """The required keywords in any order. Where all of two intents fit, Adapt prefers more."""
        groups = [self.keyword(names, intent.position) for names in intent.required]
        extras = [name for name in intent.optional if name.lower() in self.keywords]
        body: Expression = Permutation(tuple(groups), intent.position)
        if extras:
            extra = Slot("with", tuple(Value(name, self.keywords[name.lower()]) for name in extras))
            body = any_of([spaced([optional(extra), body]), spaced([body, extra])])
        if groups:
            context = Context(priority=len(groups))
            self.bot.commands.append(
                Command(
                    self.prefix + intent.name,
                    body,
                    intent.position,
                    context=context,
                    prefers_fixed_words=True,
                )
            )

    def keyword(self, names: list[str], position: Position) -> Expression:
        ways = [self.keywords.get(n.lower()) or self.bot.slot(n, n, position) for n in names]
        if len(names) == 1:
            return ways[0]
        return Slot("keyword", tuple(map(Value, names, ways)))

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


def _files_in(folder: Path) -> list[Path]:
    return files_under(folder) if is_folder(folder) else []
