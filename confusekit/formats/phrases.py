"""Phrase lists: a text file with one phrase a line, each its own interpretation."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from confusekit.errors import InputError, Position
from confusekit.files.text import read_text
from confusekit.formats.table_layout import has_own_headings
from confusekit.grammar.model import Command, Grammar, ReadOptions
from confusekit.grammar.tree import Text
from confusekit.lexicon.words import split_words

# A phrase, its intent if it has one, and where it stands.
Entry: TypeAlias = tuple[str, str | None, Position]


def claims(path: Path, text: str) -> bool:
    return not is_table(text)


def is_table(text: str) -> bool:
    """Spreadsheets also save as `.txt`: most lines then have a tab, or the first is a header."""
    lines = [line for line in text[:65536].splitlines() if line.strip(" ") and line[:2] != "# "]
    # A line that is only tabs here has cells in another script.
    with_tabs = sum("\t" in line.strip() or not line.strip() for line in lines)
    first = re.split("[,;|]", lines[0]) if lines else []
    return 2 * with_tabs > len(lines) or has_own_headings(first)


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    rows = (
        (line, None, Position(str(path), number, len(line) - len(line.lstrip()) + 1))
        for path in paths
        for number, line in enumerate(read_text(path).split("\n"), 1)
        if line.strip() and not (line.lstrip() + " ").startswith("# ")
    )
    return phrase_list(rows, options)


def phrase_list(rows: Iterable[Entry], options: ReadOptions) -> Grammar:
    """From phrase, intent and position. A phrase without an intent means itself."""
    own_intents: dict[tuple[tuple[str, ...], bool], str] = {}
    commands, language = [], options.language_or(None)
    for phrase, intent, position in rows:
        text, words = " ".join(phrase.split()), split_words(phrase, language)
        if not words:
            raise InputError(f"{text!r} has nothing to pronounce", position)
        # The hyphen of "Vol-" is in no word, but may be a minus sign.
        meaning = intent or own_intents.setdefault((words, text[-1] == "-"), text)
        commands.append(Command(meaning, Text(text, position), position))
    return Grammar(
        tuple(commands),
        language,
        "phrase list",
        meaning="the phrase itself" if own_intents else "the intent beside the phrase",
        is_phrase_list=True,
    )
