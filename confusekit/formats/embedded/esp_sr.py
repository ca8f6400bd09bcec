"""ESP-SR's MultiNet command files: `1,turn on the fan,TkN nN jc FaN` or `1 da kai kong tiao`."""

import re
from dataclasses import replace
from pathlib import Path

from confusekit.errors import Position
from confusekit.formats.embedded.tokens import CHINESE, WORD_START, from_pieces, is_chinese
from confusekit.formats.language_choice import one_language
from confusekit.formats.passages import lines_of
from confusekit.formats.phrases import phrase_list
from confusekit.grammar.model import Grammar, ReadOptions

_NAME = re.compile(r"commands_(en|cn)", re.IGNORECASE)
_ROW = re.compile(
    r'"?(?P<id>\d+)"?[,;\s]+"?(?P<words>[^,;"]+)"?(?:[,;]\s*(?P<phonemes>[^,;]*))?[,;]*'
)
_REGENERATE = "change the command, then write its phonemes or pieces again with multinet_g2p.py"


def claims(path: Path, text: str) -> bool:
    lines = [line.strip() for line in text.splitlines() if line.strip()[:1] not in ("", "#")]
    numbered = [bool(re.match(r"\d+([,\s]|$)", line)) for line in lines]
    if _NAME.search(path.name):
        return any(numbered)
    return "command" in path.name.lower() and bool(lines) and all(numbered)


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    files, managed = [], {}
    for path in paths:
        rows: list[tuple[str, str | None, Position]] = []
        for line in lines_of(path):
            if line.text[0] == "#":
                continue
            if not (row := _ROW.fullmatch(line.text)):
                raise line.error("expected an id, a command and perhaps its phonemes: 1,turn on")
            words = line.part(*row.span("words"))
            if row["phonemes"] or WORD_START in words.text:
                managed[str(path)] = _REGENERATE
            rows.append((from_pieces(words.text), f"command {int(row['id'])}", words.position))
        files.append((_language(path, [row[0] for row in rows]), (path, rows)))
    code, chosen, notes = one_language(files, options.language, paths[0])
    options = replace(options, language=options.language or code)
    if any(str(path) in managed for path, _ in chosen):
        notes += ("commands are pronounced from their words, not from a column of phonemes",)
    return replace(
        phrase_list((row for _, rows in chosen for row in rows), options),
        format="ESP-SR",
        meaning="the command's id",
        notes=notes,
        managed_files=managed,
    )


def _language(path: Path, commands: list[str]) -> str:
    if named := _NAME.search(path.name):
        return CHINESE if named[1].lower() == "cn" else "en"
    return CHINESE if all(map(is_chinese, commands)) else "en"
