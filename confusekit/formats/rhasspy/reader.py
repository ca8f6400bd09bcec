"""Rhasspy's profiles: `sentences.ini`, `intents/*.ini` and the files in `slots/`."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.nodes import read_nodes, unknown
from confusekit.files.project import is_file, referenced_file
from confusekit.files.text import read_text
from confusekit.formats.language_choice import one_language, spoken_language
from confusekit.formats.rhasspy.meaning import Builder
from confusekit.formats.rhasspy.syntax import Part, parse_line
from confusekit.grammar.model import Command, Grammar, ReadOptions, merge
from confusekit.grammar.slots import SlotLists
from confusekit.grammar.tree import Value

_HEADER = re.compile(r"\[([^][]+)\]\s*(?:[#;].*)?")
_AS_HEADER = re.compile(r"\[([^]]+)\]")
_RULE = re.compile(r"([^][(){}<>|=\s]+)\s*=")
_COMMENT = ("#", ";")
_LOOKS_LIKE_COMMENT = re.compile(r"(^|\s)[#;](\s|$)|^#")
# Rhasspy reads the first. Profiles that are passed around often use the others.
_SLOT_FILES = ("slots/{}", "slots/{}.txt", "slots/{}.ini", "{}.ini")


def claims(path: Path, text: str) -> bool:
    """Other INI files have only settings, or lines that continue one."""
    lines = [line for line in text.splitlines() if line.strip()[:1] not in ("", *_COMMENT)]
    if path.name.lower() == "sentences.ini":
        return True
    if not lines or not _HEADER.fullmatch(lines[0].strip()):
        return False
    is_sentence = (line[0] not in "[ \t" and "=" not in line for line in lines)
    return path.parent.name == "intents" or any(is_sentence)


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    folders: dict[Path, list[Path]] = {}
    for path in paths:
        is_below = path.absolute().parent.name == "intents"
        folder = Path(os.path.normpath(path.parent / "..")) if is_below else path.parent
        folders.setdefault(folder, []).append(path)
    declared = ((_language(folder, files[0]), folder) for folder, files in folders.items())
    code, chosen, notes = one_language(declared, options.language, paths[0])
    language = options.language_or(code, Position(str(chosen[0])))
    if not code and not options.language:
        notes = (f"the profile names no language, so {language} is assumed; see --language",)
    grammar = merge([_Profile(f, folders[f], language, options).grammar() for f in chosen])
    return replace(grammar, notes=(*notes, *grammar.notes))


def _language(folder: Path, ini: Path) -> str:
    settings = _profile_file(folder, "profile.json", Position(str(ini)))
    if settings and "language" in (fields := read_nodes(settings).mapping()):
        return fields["language"].text()
    place = folder.resolve()
    is_code = place.parent.name == "profiles" and re.fullmatch(r"[a-z]{2}([-_]\w\w)?", place.name)
    return place.name if is_code or spoken_language(place.name) else ""


def _profile_file(folder: Path, name: str, position: Position) -> Path | None:
    if not is_file(folder / name):
        return None
    return referenced_file(os.path.relpath(folder / name, Path(position.file).parent), position)


def _lines(path: Path, comments: tuple[str, ...] = ()) -> Iterator[tuple[str, Position]]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if (text := line.strip()) and not text.startswith(comments):
            # A space for the backslash keeps the columns.
            yield text.replace("\\[", " ["), Position(str(path), number, line.index(text) + 1)


class _Profile:
    def __init__(
        self, folder: Path, paths: list[Path], language: str, options: ReadOptions
    ) -> None:
        self.folder, self.paths, self.language = folder, paths, language
        self.supplied = SlotLists(options.slots(language)).values
        self.sentences: list[tuple[str, Part, Position]] = []
        self.rules: dict[str, Part] = {}
        self.intent_at: dict[tuple[str, int], str] = {}
        self.slots: dict[str, Part | None] = {}
        self.programs: list[str] = []
        self.false_comments: list[Position] = []
        self.notes: list[str] = []
        for path in paths:
            self.read_ini(path)

    def grammar(self) -> Grammar:
        builder = Builder(self.lookup, self.language)
        commands = tuple(
            Command(intent, builder.spoken(part), position, prefers_fixed_words=True)
            for intent, part, position in self.sentences
        )
        if programs := ", ".join(self.programs):
            self.notes.append(f"slot programs are not run: {programs}; --slots can give values")
        if self.false_comments:
            self.notes.append(
                "Rhasspy takes what looks like a comment for words to say, on "
                f"{len(self.false_comments)} of the lines, first at {self.false_comments[0]}; "
                "a comment needs a line of its own in sentences.ini"
            )
        meaning = "an intent with the values of its tags"
        return Grammar(commands, self.language, "Rhasspy", meaning, notes=tuple(self.notes))

    def read_ini(self, path: Path) -> None:
        intent = ""
        for text, position in _joined_lines(path):
            if header := _AS_HEADER.match(text):
                intent = header[1].strip()
                if not _HEADER.fullmatch(text):
                    self.notes.append(
                        f"{position}: Rhasspy starts the intent {header[0]} here and drops the "
                        "rest of the line; start a sentence with \\["
                    )
                continue
            if not intent:
                raise InputError("expected an [Intent] line above the first sentence", position)
            self.intent_at[position[:2]] = intent
            if rule := _RULE.match(text):
                start = position._replace(column=position.column + rule.end())
                body = self.parse(text[rule.end() :], start)
                self.rules[rule[1]] = self.rules[f"{intent}.{rule[1]}"] = body
            else:
                self.sentences.append((intent, self.parse(text, position), position))

    def parse(self, text: str, position: Position) -> Part:
        if _LOOKS_LIKE_COMMENT.search(text):
            self.false_comments.append(position)
        return parse_line(text, position)

    def lookup(self, part: Part) -> Part | tuple[Value, ...] | None:
        name = part.text
        if part.kind == "rule":
            own = f"{self.intent_at.get(part.position[:2])}.{name}"
            if found := self.rules.get(own) or self.rules.get(name):
                return found
            raise InputError(unknown("rule", name, self.rules), part.position)
        if values := self.supplied.get(name):
            return values
        if name not in self.slots:
            self.slots[name] = self.read_slot(name, part.position)
        return self.slots[name]

    def read_slot(self, name: str, position: Position) -> Part | None:
        for pattern in _SLOT_FILES:
            path = _profile_file(self.folder, pattern.format(name), position)
            if path and path not in self.paths:
                lines = tuple(self.parse(*line) for line in _lines(path))
                return Part("choice", "", Position(str(path), 1), lines) if lines else None
        program = self.folder / "slot_programs" / name.partition(",")[0]
        if name.startswith("rhasspy/") or os.path.lexists(program):
            self.programs.append(f"${name}")
        return None


def _joined_lines(path: Path) -> list[tuple[str, Position]]:
    """As in any INI file, a line that is indented under a rule continues it."""
    lines: list[tuple[str, Position]] = []
    for text, position in _lines(path, _COMMENT):
        if lines and _RULE.match(lines[-1][0]) and position.column > lines[-1][1].column:
            lines[-1] = f"{lines[-1][0]} {text}", lines[-1][1]
        else:
            lines.append((text, position))
    return lines
