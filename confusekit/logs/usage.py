"""Reads how often each sentence is said."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.tables import read_rows
from confusekit.files.text import read_text
from confusekit.lexicon.languages import resolve_language
from confusekit.lexicon.words import Words
from confusekit.logs import transcripts
from confusekit.logs.reading import LogSource, Spelling, counted, spoken_words
from confusekit.logs.rows import (
    IN_MEMORY,
    JSON_SUFFIXES,
    Columns,
    Row,
    is_count,
    json_rows,
    memory_rows,
    numbered_lines,
    table_rows,
)
from confusekit.logs.spelling import as_spoken

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
_UNIQ_LINE = re.compile(r" *(\d+)[ \t](.*)")
_TALON_LOG_LINE = re.compile(r"\d{4}-\d\d-\d\d [\d:.]+ +(?:IO|INFO|DEBUG|WARNING|ERROR) ")
# Talon's Basic Action Recorder writes this before a command, and its actions as JSON below it.
_RECORDED = "Command: "


def read_usage(
    source: LogSource, language: str, spelling: Spelling | None = None
) -> Counter[Words]:
    """How often each sentence was said, in words as spoken or in those that `spelling` gives.

    `source` holds sentences, with or without counts, or is a log, in a file or in memory; or it is
    Talon's `recordings` folder or a record of its Basic Action Recorder. Raises `InputError`.
    """
    language, columns = resolve_language(language), Columns(sides=1)
    if isinstance(source, str | os.PathLike):
        file, rows = str(source), _file_rows(Path(source), columns)
    else:
        file, rows = IN_MEMORY, memory_rows(source, columns)
    texts: Counter[str] = Counter()
    for row, times in counted(rows, file):
        texts[row.said] += times
    usage: Counter[Words] = Counter()
    for text, times in texts.items():
        if words := spoken_words(text, language):
            usage[spelling(words) if spelling else as_spoken(words, language)] += times
    if not usage:
        raise InputError("the usage holds no sentence", Position(file))
    return usage


def talon_phrase(recording: Path) -> str:
    """Talon names a recording by its phrase, a hyphen and a random id."""
    return recording.stem.rpartition("-")[0]


def _file_rows(path: Path, columns: Columns) -> Iterable[Row]:
    if path.is_dir():
        return [Row(0, talon_phrase(file)) for file in sorted(path.rglob("*.flac"))]
    if path.suffix.lower() in JSON_SUFFIXES:
        return json_rows(path, columns)
    if path.suffix.lower() in _TABLE_SUFFIXES:
        return _table_rows(path, columns)
    text = read_text(path)
    lines = [(n, line) for n, line in numbered_lines(text) if not line.startswith("# ")]
    if not lines:
        return []
    if _TALON_LOG_LINE.match(lines[0][1]):
        raise InputError(
            "Talon's log does not list what was said; turn on Save Recordings in Talon's menu, "
            "and name its `recordings` folder",
            Position(str(path), lines[0][0]),
        )
    if commands := [(n, line) for n, line in lines if line.startswith(_RECORDED)]:
        rows = (Row(n, line.removeprefix(_RECORDED)) for n, line in commands)
        return [row for row in rows if not row.said.startswith("noise_")]
    # `sort | uniq -c` indents its counts.
    counts = [_UNIQ_LINE.fullmatch(line) for _, line in lines]
    if all(counts) and re.search(r"(?m)^ +\d", text):
        return [Row(n, m[2], times=m[1]) for (n, _), m in zip(lines, counts, strict=True) if m]
    if path.is_file() and transcripts.is_per_utt(path):
        return transcripts.per_utt_rows(path)
    header = re.split("[\t,;|]", lines[0][1])
    is_counted = all(re.search(r"\t|[,;|] ?\d+$", line) for _, line in lines)
    if path.is_file() and (is_counted or (len(header) > 1 and columns.locate(header))):
        return _table_rows(path, columns)
    return [Row(*line) for line in lines]


def _table_rows(path: Path, columns: Columns) -> Iterable[Row]:
    """With a header; or without one, sentences alone or beside their counts."""
    rows = [(line, [cell for cell in cells if cell]) for line, cells in read_rows(path)]
    has_header = any(
        columns.locate(cells) and not any(map(is_count, cells)) and (len(cells) > 1 or not number)
        for number, (_, cells) in enumerate(islice(rows, 5))
    )
    if not has_header:
        if all(len(cells) == 1 for _, cells in rows):
            return [Row(line, cells[0]) for line, cells in rows]
        for count in (1, 0):
            if 2 * sum(len(cells) == 2 and is_count(cells[count]) for _, cells in rows) > len(rows):
                if odd := [line for line, cells in rows if len(cells) != 2]:
                    cause = "expected a sentence and its count, as in the other rows"
                    raise InputError(cause, Position(str(path), odd[0]))
                return [Row(line, cells[1 - count], times=cells[count]) for line, cells in rows]
    return table_rows(path, columns)
