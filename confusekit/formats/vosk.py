"""Vosk grammars: a JSON array of phrases."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.nodes import read_nodes
from confusekit.formats.phrases import phrase_list
from confusekit.grammar.model import Grammar, ReadOptions

_UNKNOWN_WORD = re.compile(r"\[unk\]|<unk>", re.IGNORECASE)


def claims(path: Path, text: str) -> bool:
    return re.match(r'\s*\[\s*["\]]', text) is not None or '"phrase_list"' in text


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    rows, notes = [], []
    for path in paths:
        phrases = list(_phrases(path))
        # Vosk lets words follow in any order, so its own examples list them in one string.
        if len(phrases) == 1 and len(words := phrases[0][0].split()) > 1:
            phrases = [(word, phrases[0][1]) for word in words]
            notes.append(f"{path} holds one string, which was read as a list of words")
        rows += [(phrase, None, position) for phrase, position in phrases]
    return replace(phrase_list(rows, options), format="Vosk", notes=tuple(notes))


def _phrases(path: Path) -> Iterator[tuple[str, Position]]:
    node = read_nodes(path)
    if isinstance(node.value, dict):
        node = node.value.get("config", node).require("phrase_list")
    for item in node.items():
        if not isinstance(item.value, str):
            raise InputError("expected a phrase in double quotes", item.position)
        if phrase := _UNKNOWN_WORD.sub(" ", item.value).strip():
            yield phrase, item.position
