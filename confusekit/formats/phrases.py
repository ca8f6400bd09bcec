"""Phrase lists: a text file with one phrase a line, each its own interpretation."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from confusekit.errors import InputError, Position
from confusekit.formats.passages import Passage, lines_of
from confusekit.formats.table_layout import has_own_headings
from confusekit.grammar.model import Command, Grammar, ReadOptions
from confusekit.grammar.tree import Text
from confusekit.lexicon.words import split_words

# A phrase, its intent if it has one, and where it stands.
Entry: TypeAlias = tuple[str, str | None, Position]

# Prose has a space after a comma, and a number has digits around it.
_SEPARATED = re.compile(r"[^(\[]*?(?:\D[,;|]\S|[,;|][^\d\s]).*")
_ITEM = re.compile(r"[^\s,;](?:[^,;]|(?<=\d),(?=\d))*")
_NUMBER = re.compile(r"\d+[.)]\s+")
_LABELLED = re.compile(r"(.+?)(: | = | [-=]> | → )(.+)")
_ALTERNATIVES = re.compile(r"[(\[][^()[\]|]*\|")


def claims(path: Path, text: str) -> bool:
    return not is_table(text)


def is_table(text: str) -> bool:
    """Spreadsheets also save as `.txt`: with tabs, another separator on each line, or a header."""
    lines = [line for line in text[:65536].splitlines() if line.strip(" ") and line[:2] != "# "]
    # A line that is only tabs here has cells in another script.
    with_tabs = sum("\t" in line.strip() or not line.strip() for line in lines)
    first = re.split("[,;|]", lines[0]) if lines else []
    is_separated = len(lines) > 1 and all(map(_SEPARATED.fullmatch, lines))
    return 2 * with_tabs > len(lines) or is_separated or has_own_headings(first)


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    phrases: list[Passage] = []
    notes = []
    for path in paths:
        lines = [line for line in lines_of(path) if not f"{line.text} ".startswith("# ")]
        if len(lines) == 1 and len(listed := list(_ITEM.finditer(lines[0].text))) > 2:
            notes.append(f"{path} holds one line, which was read as a list of phrases")
            lines = [lines[0].part(*item.span()).stripped() for item in listed]
        numbers = [number for line in lines if (number := _NUMBER.match(line.text))]
        if len(numbers) == len(lines) > 1:
            notes.append(f"the numbers before the lines of {path} are not spoken")
            lines = [line.part(number.end()) for line, number in zip(lines, numbers, strict=True)]
        _refuse_labels(lines)
        if template := next((line for line in lines if _ALTERNATIVES.search(line.text)), None):
            notes.append(
                f"{template.position}: a phrase list has no templates, so all the words in "
                "brackets are spoken; put templates under `intents:` in a .yaml file"
            )
        phrases += lines
    grammar = phrase_list(((line.text, None, line.position) for line in phrases), options)
    return replace(grammar, notes=tuple(notes))


def _refuse_labels(lines: list[Passage]) -> None:
    """In `take: pick that`, only one side is spoken. A side that never changes is a wake word."""
    parts = [found.groups() for line in lines if (found := _LABELLED.fullmatch(line.text))]
    if len(parts) == len(lines) > 1 and all(len({p[i] for p in parts}) > 1 for i in (0, 2)):
        raise lines[0].error(
            f"each line has two sides, around {parts[0][1].strip()!r}; put a comma there and the "
            "header phrase,intent or intent,phrase above, or remove the sign if both are spoken"
        )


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
