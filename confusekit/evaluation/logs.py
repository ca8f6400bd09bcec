"""Reads recognition logs: tables, JSON Lines, and Kaldi or sclite transcripts."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from confusekit.errors import InputError, Position
from confusekit.files.tables import read_rows
from confusekit.files.text import read_text
from confusekit.lexicon.words import fold

MAX_UTTERANCE_LENGTH = 100_000
# Each field with its names, the preferred first. `text` and `pred_text` are NeMo's.
FIELDS = {
    "said": "said reference ref truth ground_truth expected spoken transcript transcription text",
    "heard": "heard hypothesis hyp recognised recognized prediction pred_text asr",
    "count": "count counts frequency",
    "interpretation": "interpretation said_interpretation intent said_intent",
    "heard_interpretation": "heard_interpretation heard_intent",
}
_TITLE_ROWS = 20
_TAG = re.compile(r"<[^<>\s]+>|\[[^][]+\]|\+\+\w+\+\+")
_COUNT = re.compile(r"\d{1,12}(?:[.,]00?)?|\d{1,3}(?:[ '\u00a0\u202f]\d{3}){1,3}")
_SCIENTIFIC = re.compile(r"\d(?:\.\d+)?[eE]\+?0?\d")
_TOTALS = ("total", "grand total", "sum")
_SCLITE_LINE = re.compile(r"(.*)\(([^()\s]+)(?: -?\d+)?\)\s*")

# The cells of a row, in the order of FIELDS.
_Row = tuple[int, list[str]]


class Trial(NamedTuple):
    """Folded words with single spaces, and their meanings, which are empty where not logged."""

    said: str
    heard: str
    interpretation: str
    heard_interpretation: str


@dataclass(frozen=True)
class Log:
    file: str
    trials: Counter[Trial]
    # Marks such as <unk> and [noise], which are not words.
    tags: frozenset[str]


def read_log(path: Path, hypotheses: Path | None = None) -> Log:
    """With `hypotheses`, `path` holds the reference transcripts."""
    if hypotheses is not None:
        rows = _transcript_rows(path, hypotheses)
    elif path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
        rows = _json_rows(path)
    else:
        rows = _table_rows(path)
    trials: Counter[Trial] = Counter()
    tags: set[str] = set()

    @lru_cache(1 << 16)
    def spoken(text: str) -> str:
        if found := _TAG.findall(text):
            tags.update(found)
            text = _TAG.sub(" ", text)
        return " ".join(fold(text).split())

    total = 0
    for line, (said, heard, count, meaning, heard_meaning) in rows:
        if len(said) + len(heard) > MAX_UTTERANCE_LENGTH:
            cause = f"the utterance is over the limit of {MAX_UTTERANCE_LENGTH:,} characters"
            raise InputError(cause, Position(str(path), line))
        times = 1 if count == "1" else _count(count, Position(str(path), line))
        is_total = times == total > 1 and not heard and spoken(said) in _TOTALS
        if times and not is_total:
            trials[Trial(spoken(said), spoken(heard), meaning, heard_meaning)] += times
            total += times
    if not any(trial.said for trial in trials):
        raise InputError("the log holds nothing that was said", Position(str(path)))
    return Log(str(path), trials, frozenset(tags))


def _count(cell: str, position: Position) -> int:
    if _SCIENTIFIC.fullmatch(cell) and float(cell).is_integer():
        return int(float(cell))
    if not _COUNT.fullmatch(cell):
        raise InputError(
            f"the count must be a whole number in plain digits, not {cell!r}", position
        )
    return int(re.sub(r"[.,].*|\D", "", cell))


@lru_cache(64)
def _locate(names: tuple[str, ...]) -> tuple[int | None, ...] | None:
    """Where each field stands among the names; nothing unless said and heard do."""
    keys = _keys(names)
    places = tuple(
        next((keys.index(alias) for alias in aliases.split() if alias in keys), None)
        for aliases in FIELDS.values()
    )
    return None if None in places[:2] else places


def _keys(names: Iterable[str]) -> list[str]:
    return [re.sub(r"[-\s]+", "_", name.strip().lower()) for name in names]


def _pick(cells: list[str], places: tuple[int | None, ...]) -> list[str]:
    picked = [cells[i] if i is not None and i < len(cells) else "" for i in places]
    if places[2] is None:
        picked[2] = "1"
    return picked


def _table_rows(path: Path) -> Iterator[_Row]:
    rows = read_rows(path)
    found = ((line, cells, _locate(tuple(cells))) for line, cells in islice(rows, _TITLE_ROWS))
    line, header, places = next((row for row in found if row[2]), (1, [], None))
    if places is None:
        raise InputError(
            "expected a header with the columns 'said' and 'heard'; JSON Lines need the suffix "
            ".jsonl, and Kaldi or sclite transcripts two files, reference then hypothesis",
            Position(str(path), line),
        )
    keys = _keys(header)
    if repeated := [keys[i] for i in places if i is not None and keys.count(keys[i]) > 1]:
        raise InputError(f"two columns are named {repeated[0]!r}", Position(str(path), line))
    for line, cells in rows:
        if any(cells[len(header) :]):
            cause = "this row has more cells than the header; quote text that holds the separator"
            raise InputError(cause, Position(str(path), line))
        if cells != header:  # Logs that were joined repeat it.
            yield line, _pick(cells, places)


def _json_rows(path: Path) -> Iterator[_Row]:
    decoder = json.JSONDecoder(parse_int=str, parse_float=str)
    for line, text in _lines(path):
        try:
            record = decoder.decode(text)
        except (json.JSONDecodeError, RecursionError):
            record = None
        places = _locate(tuple(record)) if isinstance(record, dict) else None
        if record is None or places is None:
            cause = 'expected one JSON object a line, such as {"said": "on", "heard": "off"}'
            raise InputError(cause, Position(str(path), line))
        cells = ["" if cell is None else cell for cell in _pick(list(record.values()), places)]
        if not all(isinstance(cell, str) for cell in cells[:3]):
            cause = "said and heard must be text, and count a number"
            raise InputError(cause, Position(str(path), line))
        texts = [c if isinstance(c, str) else json.dumps(c, sort_keys=True) for c in cells]
        # An escape can hold half a character, which cannot be printed.
        yield line, [t.encode(errors="replace").decode() for t in texts] if "\\u" in text else texts


def _transcript_rows(references: Path, hypotheses: Path) -> Iterator[_Row]:
    said, heard = _transcripts(references), _transcripts(hypotheses)
    for path, own, other_path, other in (
        (references, said, hypotheses, heard),
        (hypotheses, heard, references, said),
    ):
        for name, (line, _) in own.items():
            if name not in other:
                cause = f"the utterance id {name!r} is not in {other_path}"
                raise InputError(cause, Position(str(path), line))
    return ((line, [text, heard[name][1], "1", "", ""]) for name, (line, text) in said.items())


def _transcripts(path: Path) -> dict[str, tuple[int, str]]:
    """Line and text by utterance id: `id words` for Kaldi, `words (id)` for sclite."""
    lines = [(line, text) for line, text in _lines(path) if not text.startswith(";;")]
    is_sclite = 2 * sum(bool(_SCLITE_LINE.fullmatch(text)) for _, text in lines) > len(lines)
    found: dict[str, tuple[int, str]] = {}
    for line, text in lines:
        if not is_sclite:
            name = text.split(maxsplit=1)[0]
            words = text[len(name) :]
        elif match := _SCLITE_LINE.fullmatch(text):
            words, name = match.groups()
        else:
            raise InputError("expected an id in parentheses at the end", Position(str(path), line))
        if "{" in words and "/" in words:
            cause = "alternatives ({ a / b }) are not read; keep the one that was said"
            raise InputError(cause, Position(str(path), line))
        if name in found:
            cause = f"the utterance id {name!r} is given twice, first on line {found[name][0]}"
            raise InputError(cause, Position(str(path), line))
        found[name] = line, words
    return found


def _lines(path: Path) -> Iterable[tuple[int, str]]:
    numbered = enumerate(map(str.strip, read_text(path).split("\n")), 1)
    return ((line, text) for line, text in numbered if text)
