"""How the words of phrases or of a grammar are pronounced, and by which source."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from confusekit.automata.acceptor import compile_grammar
from confusekit.distances.options import make_pronouncer
from confusekit.errors import InputError
from confusekit.files.project import files_under
from confusekit.formats.loading import PathLike, Paths, Slots, load_grammar
from confusekit.formats.registry import SUFFIXES, source_format
from confusekit.grammar.model import Grammar
from confusekit.lexicon.entries import Entry
from confusekit.lexicon.words import split_words
from confusekit.tabular import Tabular


@dataclass(frozen=True, repr=False)
class Pronunciations(Tabular):
    """Each word with its pronunciations, the likeliest first. A row is one pronunciation."""

    language: str
    sources: tuple[str, ...]
    words: tuple[Entry, ...]

    def to_rows(self) -> list[dict[str, object]]:
        return [
            {"word": word, "phones": " ".join(phones), "source": source, "guessed": guessed}
            for word, pronunciations, source, guessed in self.words
            for phones in pronunciations
        ]

    def _headline(self) -> str:
        guessed = sum(entry.guessed for entry in self.words)
        return f"{len(self.words):,} words in {self.language}, {guessed:,} guessed"


def pronounce(
    subject: Grammar | PathLike | Iterable[PathLike],
    *,
    language: str | None = None,
    lexicon: Paths | None = None,
    slots: Slots = None,
    context: Iterable[str] = (),
    input_format: str | None = None,
    columns: Iterable[str] = (),
    guessed_only: bool = False,
) -> Pronunciations:
    """Pronounce each word of a grammar, of grammar files, or of words and phrases.

    A string is a path if it exists, ends as a grammar file does, or starts in an existing folder.
    A plain word stays a word beside a file of that name, or a folder without a grammar in it.

    Args:
        language, slots, context, input_format, columns: As for `load_grammar`.
        lexicon: Lexicon files, which come before the grammar's own.
        guessed_only: Keep only the words that no lexicon has.

    Raises:
        InputError: A file has a fault, or a word cannot be pronounced.
    """
    grammar = subject if isinstance(subject, Grammar) else None
    phrases: list[str] = []
    if not isinstance(subject, Grammar):
        items = [subject] if isinstance(subject, str | os.PathLike) else list(subject)
        if paths := [item for item in items if source_format(Path(item)) or _is_path(item)]:
            grammar = load_grammar(
                paths,
                language=language,
                slots=slots,
                context=context,
                input_format=input_format,
                columns=columns,
            )
        phrases = [str(item) for item in items if item not in paths]
    pronouncer = make_pronouncer(grammar, language, lexicon)
    words = [word for phrase in phrases for word in split_words(phrase, pronouncer.language)]
    if grammar is not None:
        words += compile_grammar(grammar).vocabulary()
    elif not words:
        raise InputError("there is no word to pronounce")
    entries = pronouncer.entries(list(dict.fromkeys(words)))
    shown = tuple(entry for entry in entries if entry.guessed or not guessed_only)
    return Pronunciations(pronouncer.language, pronouncer.sources(), shown)


def _is_path(item: PathLike) -> bool:
    if not isinstance(item, str):
        return True
    # os.path, unlike Path, answers no for a phrase that is too long to be a file name.
    if item.isalnum():
        return os.path.isdir(item) and any(map(_has_suffix, files_under(Path(item))))  # noqa: PTH112
    return _has_suffix(Path(item)) or any(map(os.path.exists, (item, os.path.dirname(item))))  # noqa: PTH120


def _has_suffix(path: Path) -> bool:
    return path.suffix.lower() in (*SUFFIXES, ".zip")
