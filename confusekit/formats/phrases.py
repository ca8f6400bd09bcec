"""Phrase lists: a text file with one phrase a line, each its own interpretation."""

from collections.abc import Iterable
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.text import read_text
from confusekit.grammar.model import Command, Grammar, ReadOptions
from confusekit.grammar.tree import Text
from confusekit.lexicon.words import split_words


def claims(path: Path, text: str) -> bool:
    return True


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    rows = (
        (line, None, Position(str(path), number))
        for path in paths
        for number, line in enumerate(read_text(path).split("\n"), 1)
        if line.strip() and not (line.lstrip() + " ").startswith("# ")
    )
    return phrase_list(rows, options)


def phrase_list(rows: Iterable[tuple[str, str | None, Position]], options: ReadOptions) -> Grammar:
    """From phrase, intent and position. A phrase without an intent means itself."""
    own_intents: dict[tuple[str, ...], str] = {}
    commands = []
    for phrase, intent, position in rows:
        text, words = " ".join(phrase.split()), split_words(phrase)
        if not words:
            raise InputError(f"{text!r} has nothing to pronounce", position)
        meaning = intent or own_intents.setdefault(words, text)
        commands.append(Command(meaning, Text(text, position), position))
    return Grammar(
        tuple(commands),
        options.language_or(None),
        "phrase list",
        meaning="the phrase itself" if own_intents else "the intent beside the phrase",
        is_phrase_list=True,
    )
