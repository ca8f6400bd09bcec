"""Splits `.talon` and `.talon-list` files into header lines, commands, tags and list entries."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from confusekit.errors import InputError, Position
from confusekit.files.text import read_text
from confusekit.formats.spoken_rule import Group, Reference, parse_rule, parts_of
from confusekit.grammar.tree import Text
from confusekit.lexicon.words import split_words

_DASH = re.compile(r"\s*-+\s*")
_HEADER_LINE = re.compile(r"(and\s+)?(not\s+)?([\w.]+)\s*:\s*(\S.*)")
# Settings, and what keys, pedals and noises trigger: nothing here is spoken.
_UNSPOKEN = re.compile(r"(tag|settings|action|app|key|gamepad|deck|parrot|face|noise)\(.*?\)\s*:")
STRING = r'''"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*\''''


class HeaderLine(NamedTuple):
    key: str
    value: str
    negated: bool
    # Starts with `and`, which ties it to the line above.
    joined: bool
    position: Position


class Declaration(NamedTuple):
    """A command's rule and action, or a list entry's spoken form and value."""

    spoken: str
    meaning: str
    position: Position


@dataclass(eq=False)
class TalonFile:
    """A header and what holds under it: a file, or one thing that Python gives a context."""

    position: Position
    header: list[HeaderLine] = field(default_factory=list)
    list_name: str | None = None
    declarations: list[Declaration] = field(default_factory=list)
    # The list has entries beside these, which Python works out while Talon runs.
    is_open: bool = False
    tags: list[str] = field(default_factory=list)
    # The apps that the header identifies.
    apps: list[str] = field(default_factory=list)


def full_name(name: str) -> str:
    """In a user's files, `self` is another name for `user`."""
    name = name.strip()
    return f"user.{name[5:]}" if name.startswith("self.") else name


def variable_of(reference: Reference) -> str:
    """Its name in the action."""
    return reference.name.rpartition(".")[2]


def is_spoken(text: str) -> bool:
    return text[:1].isalpha() or bool(split_words(text))


def read_rule(rule: str, place: Callable[[int], Position]) -> Group:
    parsed = parse_rule(rule, place, "*+^${}")
    for part in parts_of(parsed):
        if isinstance(part, Text) and not is_spoken(part.text):
            raise InputError(f"unexpected {part.text!r} in the spoken form", part.position)
    return parsed


def read_header(lines: list[tuple[str, Position]]) -> list[HeaderLine]:
    return [_header_line(*line) for line in _content(lines)]


def unquote(text: str) -> str:
    if not text.startswith(('"', "'")) or not re.fullmatch(STRING, text):
        return text
    quote = 3 if text[:3] in ('"""', "'''") else 1
    return re.sub(r"\\(.)", lambda m: m[1] if m[1] in "\"'" else m[0], text[quote:-quote])


def read_file(path: Path) -> TalonFile:
    name = str(path)
    file = TalonFile(Position(name, 1))
    lines = [
        (line, Position(name, number, len(line) - len(line.lstrip()) + 1))
        for number, line in enumerate(read_text(path).split("\n"), 1)
    ]
    dash = _dash_index([line for line, _ in lines])
    header = read_header(lines[: max(dash, 0)])
    file.header = [line for line in header if line.key != "list"]
    if path.suffix.lower() != ".talon-list":
        _read_commands(file, lines[dash + 1 :])
        return file
    file.list_name = next((full_name(line.value) for line in header if line.key == "list"), None)
    if file.list_name is None:
        cause = "a list file starts with `list: user.name`, then a line that holds only `-`"
        raise InputError(cause, file.position)
    file.declarations = [_entry(*line) for line in _content(lines[dash + 1 :])]
    return file


def _dash_index(lines: list[str]) -> int:
    """Where the header ends, or -1. A dash in a string of several lines ends nothing."""
    for index, line in enumerate(lines):
        if _DASH.fullmatch(line):
            return index
        if _opened_string(line):
            break
    return -1


def _content(lines: list[tuple[str, Position]]) -> Iterator[tuple[str, Position]]:
    return ((line.strip(), position) for line, position in lines if _has_content(line))


def _has_content(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")


def _header_line(line: str, position: Position) -> HeaderLine:
    match = _HEADER_LINE.fullmatch(line)
    if not match:
        raise InputError("above the `-`, a line reads `[and] [not] key: value`", position)
    return HeaderLine(full_name(match[3]), match[4], bool(match[2]), bool(match[1]), position)


def _entry(line: str, position: Position) -> Declaration:
    spoken, _, value = (part.strip() for part in line.partition(":"))
    if (unquoted := unquote(spoken)) != spoken:
        position = position._replace(column=position.column + 1)
    return Declaration(unquoted, unquote(value or spoken), position)


def _read_commands(file: TalonFile, lines: list[tuple[str, Position]]) -> None:
    for text, position in _blocks(lines):
        if unspoken := _UNSPOKEN.match(text):
            if unspoken[1] == "tag":
                file.tags += map(full_name, text[unspoken.end() :].split()[:1])
            elif unspoken[1] == "app":
                file.apps += text[unspoken.end() :].split()[:1]
        elif ":" in text.partition("\n")[0]:
            rule, _, action = text.partition(":")
            file.declarations.append(Declaration(rule, action, position))
        else:
            cause = "expected `spoken form: action`; indent the lines of an action"
            raise InputError(cause, position)


def _blocks(lines: list[tuple[str, Position]]) -> list[tuple[str, Position]]:
    """Each line together with the lines that are indented under it."""
    blocks: list[tuple[list[str], Position]] = []
    quote, opened_at = "", None
    for line, position in lines:
        if quote:
            blocks[-1][0].append(line)
            quote = _opened_string(line.partition(quote)[2]) if quote in line else quote
        elif _has_content(line):
            if not blocks or position.column <= blocks[-1][1].column:
                blocks.append(([], position))
            blocks[-1][0].append(line.lstrip())
            quote, opened_at = _opened_string(line), position
    if quote:
        raise InputError(f"the string that starts with {quote} is not closed", opened_at)
    return [("\n".join(block), position) for block, position in blocks]


def _opened_string(line: str) -> str:
    """The triple quote that the line leaves open, if any."""
    if ('"""' in line or "'''" in line) and _has_content(line):
        for match in re.finditer(rf"""(?<!\w)(?:{STRING}|["'#].*)""", line):
            if match[0] in ('""', "''") and line.startswith(match[0][0], match.end()):
                return match[0][0] * 3
    return ""
