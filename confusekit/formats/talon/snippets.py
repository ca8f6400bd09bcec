"""The `.snippet` files of talonhub/community, which fill its three lists of snippets."""

import re
from collections.abc import Iterator
from pathlib import Path

from confusekit.errors import Position
from confusekit.files.text import read_text
from confusekit.formats.talon.files import Declaration, HeaderLine, TalonFile

_FIELD = re.compile(r"([\w.$]+)\s*:(.*)")
_EVERY_LANGUAGE = ""

# The values of each field, which `|` separates, with their places.
_Fields = dict[str, list[tuple[str, Position]]]


def read_snippets(paths: list[Path]) -> list[TalonFile]:
    """A version of each list for each language: its own snippets, and those for every language."""
    lists: dict[str, dict[str, list[Declaration]]] = {}
    for snippet in (snippet for path in paths for snippet in _snippets(path)):
        languages = [language for language, _ in snippet.get("language", ())]
        for name, entry in _entries(snippet):
            for language in languages or [_EVERY_LANGUAGE]:
                lists.setdefault(name, {}).setdefault(language, []).append(entry)
    files = []
    for name, by_language in lists.items():
        for language, entries in by_language.items():
            position = entries[0].position
            header = [HeaderLine("code.language", language, False, False, position)]
            general = by_language.get(_EVERY_LANGUAGE, []) if language else []
            files.append(TalonFile(position, header if language else [], name, general + entries))
    return files


def _entries(snippet: _Fields) -> Iterator[tuple[str, Declaration]]:
    name = next((text for text, _ in snippet.get("name", ())), "")
    takes_phrase = any(key.endswith(".insertionFormatter") for key in snippet)
    for key, phrases in snippet.items():
        for phrase, position in phrases:
            if key == "phrase":
                yield "user.snippet", Declaration(phrase, name, position)
            if key == "phrase" and takes_phrase:
                yield "user.snippet_with_phrase", Declaration(phrase, name, position)
            if key.endswith(".wrapperPhrase"):
                value = f"{name}.{key[1:].partition('.')[0]}"
                yield "user.snippet_wrapper", Declaration(phrase, value, position)


def _snippets(path: Path) -> Iterator[_Fields]:
    """`---` ends a snippet and `-` starts its body. Fields without a body hold for the rest."""
    defaults: _Fields = {}
    fields: _Fields = {}
    in_body = False
    for number, line in enumerate([*read_text(path).split("\n"), "---"], 1):
        if line.rstrip() == "---":
            if in_body:
                yield defaults | fields
            defaults, fields, in_body = defaults if in_body else defaults | fields, {}, False
        elif line.rstrip() == "-":
            in_body = True
        elif not in_body and (field := _FIELD.match(line)):
            fields[field[1]] = [
                (value[0].strip(), Position(str(path), number, field.start(2) + value.start() + 1))
                for value in re.finditer(r"[^|\s][^|]*", field[2])
            ]
