"""Reads a recognition log, from files or from memory, and compares its sides as spoken."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from confusekit.errors import InputError, Position
from confusekit.grammar.model import DEFAULT_LANGUAGE
from confusekit.lexicon.languages import resolve_language
from confusekit.lexicon.words import Words, split_words
from confusekit.logs import transcripts
from confusekit.logs.rows import (
    IN_MEMORY,
    JSON_SUFFIXES,
    Columns,
    Row,
    count_of,
    json_rows,
    memory_rows,
    table_rows,
)
from confusekit.logs.spelling import spoken_pair

# A path, or rows: (said, heard[, count]), dicts, a data frame, or counts by (said, heard).
LogSource: TypeAlias = str | os.PathLike[str] | Iterable[Any]
Spelling: TypeAlias = Callable[[Words], Words]

MAX_UTTERANCE_LENGTH = 100_000
_TAG = re.compile(r"<[^<>\s]+>|\[[^][]+\]|\+\+\w+\+\+")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_TOTALS = ("total", "grand total", "sum")


class Trial(NamedTuple):
    """Words as spoken with single spaces, and their meanings, which are empty where not logged."""

    said: str
    heard: str
    interpretation: str
    heard_interpretation: str


@dataclass(frozen=True)
class Log:
    file: str
    language: str
    trials: Counter[Trial]
    # Marks such as <unk> and [noise], which are not words.
    tags: frozenset[str]

    def pairs(self) -> Counter[tuple[Words, Words]]:
        """How often each text that was said was heard as each text."""
        pairs: Counter[tuple[Words, Words]] = Counter()
        for trial, times in self.trials.items():
            pairs[tuple(trial.said.split()), tuple(trial.heard.split())] += times
        return pairs


def read_log(
    source: LogSource,
    hypotheses: LogSource | None = None,
    *,
    language: str = DEFAULT_LANGUAGE,
    columns: Mapping[str, str] | None = None,
    spelling: Spelling | None = None,
) -> Log:
    """The trials of a log. With `hypotheses`, `source` holds only what was said.

    `columns` names the column of a field, as in `{"said": "sentence"}`. With `spelling`, a
    `GrammarSpelling`, texts are written in a grammar's words. Bad input raises `InputError`.
    """
    language = resolve_language(language)
    file = str(source) if isinstance(source, str | os.PathLike) else IN_MEMORY
    tags: set[str] = set()

    @lru_cache(1 << 16)
    def words(text: str) -> Words:
        tags.update(_TAG.findall(text))
        return spoken_words(text, language)

    @lru_cache(1 << 16)
    def compared(said_text: str, heard_text: str) -> tuple[str, str]:
        said, heard = spoken_pair(words(said_text), words(heard_text), language)
        if spelling:
            own = spelling(words(said_text))
            said, heard = own, own if said == heard else spelling(words(heard_text))
        return " ".join(said), " ".join(heard)

    trials: Counter[Trial] = Counter()
    for row, times in counted(_rows(source, hypotheses, Columns(columns)), file):
        trials[Trial(*compared(row.said, row.heard), *row[4:])] += times
    if not any(trial.said for trial in trials):
        raise InputError("the log holds nothing that was said", Position(file))
    return Log(file, language, trials, frozenset(tags))


def spoken_words(transcript: str, language: str) -> Words:
    """Without marks such as <unk> and [noise], or a terminal's colours."""
    return split_words(_TAG.sub(" ", _COLOUR.sub("", transcript)), language)


def counted(rows: Iterable[Row], file: str) -> Iterator[tuple[Row, int]]:
    """Each row that happened, and how often. A spreadsheet's row of totals is left out."""
    total = 0
    for row in rows:
        if len(row.said) + len(row.heard) > MAX_UTTERANCE_LENGTH:
            cause = f"the utterance is over the limit of {MAX_UTTERANCE_LENGTH:,} characters"
            raise InputError(cause, Position(file, row.line))
        times = count_of(row, file)
        is_total = times == total > 1 and not row.heard
        if times and not (is_total and " ".join(split_words(row.said)) in _TOTALS):
            total += times
            yield row, times


def _rows(source: LogSource, hypotheses: LogSource | None, columns: Columns) -> Iterator[Row]:
    if not isinstance(source, str | os.PathLike):
        if hypotheses is None:
            return memory_rows(source, columns)
        said, heard = list(source), [] if isinstance(hypotheses, os.PathLike) else list(hypotheses)
        if isinstance(hypotheses, str) or len(said) != len(heard):
            raise InputError("give two files, or two lists of texts of the same length")
        return memory_rows(zip(said, heard, strict=True), columns)
    path = Path(source)
    if isinstance(hypotheses, str | os.PathLike):
        return transcripts.transcript_rows(path, Path(hypotheses))
    if hypotheses is not None:
        raise InputError("give two files, or two lists of texts of the same length")
    if path.suffix.lower() in JSON_SUFFIXES:
        return json_rows(path, columns)
    if path.suffix.lower() in (".ctm", ".stm", ".trn"):
        cause = "this file holds one side; give two files, reference then hypothesis"
        raise InputError(cause, Position(str(path)))
    # A pipe can be read only once.
    if path.is_file() and transcripts.is_per_utt(path):
        return transcripts.per_utt_rows(path)
    return table_rows(path, columns)
