"""ESP-SR's MultiNet command files: `1,turn on the fan,TkN nN jc FaN` or `1 da kai kong tiao`."""

import re
from dataclasses import replace
from pathlib import Path

from confusekit.errors import Position
from confusekit.formats.embedded.command_lists import (
    CHINESE,
    WORD_START,
    from_pieces,
    is_chinese,
    one_at_a_time,
)
from confusekit.formats.passages import lines_of
from confusekit.formats.phrases import phrase_list
from confusekit.grammar.model import Grammar, ReadOptions

_NAME = re.compile(r"commands_(en|cn)", re.IGNORECASE)
_ROW = re.compile(
    r'"?(?P<id>\d{1,9})(?:\.0)?"?[,;\s]+"?(?P<words>[^,;"]+)"?(?:[,;]\s*(?P<phonemes>[^,;]*))?[,;]*'
)
_REGENERATE = "change the command, then write its phonemes or pieces again with multinet_g2p.py"


def claims(path: Path, text: str) -> bool:
    lines = [line.strip() for line in text.splitlines() if line.strip(' "')[:1] not in ("", "#")]
    numbered = [bool(re.match(r'"?\d+(\.0)?"?([,;\s]|$)', line)) for line in lines]
    if _NAME.search(path.name):
        return any(numbered)
    return "command" in path.name.lower() and bool(lines) and all(numbered)


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    return one_at_a_time({path: _read_file(path, options) for path in paths}, options)


def _read_file(path: Path, options: ReadOptions) -> tuple[str, Grammar]:
    rows: list[tuple[str, str | None, Position]] = []
    has_tokens = False
    for line in lines_of(path):
        if line.text.lstrip('"').startswith("#") or not line.text.strip(",;"):
            continue
        if not (row := _ROW.fullmatch(line.text)):
            raise line.error("expected an id, a command and perhaps its phonemes: 1,turn on")
        words = line.part(*row.span("words"))
        has_tokens |= bool(row["phonemes"]) or WORD_START in words.text
        rows.append((from_pieces(words.text), f"command {int(row['id'])}", words.position))
    code = _language(path, [row[0] for row in rows])
    grammar = phrase_list(rows, replace(options, language=options.language or code))
    if has_tokens:
        note = "commands are pronounced from their words, not from a column of phonemes"
        grammar = replace(grammar, notes=(note,), managed_files={str(path): _REGENERATE})
    return code, replace(grammar, format="ESP-SR", meaning="the command's id")


def _language(path: Path, commands: list[str]) -> str:
    if named := _NAME.search(path.name):
        return CHINESE if named[1].lower() == "cn" else "en"
    return CHINESE if all(map(is_chinese, commands)) else "en"
