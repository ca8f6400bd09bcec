"""The rows of a log, from the transcripts of Kaldi and sclite or from two files of plain lines."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.text import read_text
from confusekit.logs.rows import Row, numbered_lines

_TIME = r"\d*\.?\d+"
_TRN_LINE = re.compile(r"(?P<words>.*)\((?P<id>[^()\s]+)(?: -?\d+)?\)")
_KALDI_LINE = re.compile(r"(?P<id>\S+)(?P<words>.*)")
_CTM_LINE = re.compile(rf"(\S+)\s+(\S+)\s+({_TIME})\s+({_TIME})\s+(\S+)(?:\s.*)?")
_STM_LINE = re.compile(rf"(\S+)\s+(\S+)\s+\S+\s+({_TIME})\s+({_TIME})(?:\s+<[^<>]*>)?(.*)")
_PER_UTT_LINE = re.compile(r"(\S+)\s+(ref|hyp|op|#csid)(?:\s(.*))?")
_UNSCORED = "ignore_time_segment_in_scoring"

# Line and text by utterance id.
_Transcript = dict[str, tuple[int, str]]
_Lines = list[tuple[int, str]]


def is_per_utt(path: Path) -> bool:
    """Whether the file is Kaldi's `per_utt`, which holds both sides."""
    found = (_PER_UTT_LINE.fullmatch(text) for _, text in numbered_lines(read_text(path)[:200_000]))
    return [match and match[2] for match in islice(found, 2)] == ["ref", "hyp"]


def per_utt_rows(path: Path) -> Iterator[Row]:
    sides: dict[str, _Lines] = defaultdict(list)
    for line, match in _matches(_PER_UTT_LINE, _lines(path), path, "id ref|hyp|op|#csid words"):
        sides[match[2]].append((line, f"{match[1]} {match[3] or ''}"))
    said, heard = (_by_id(_KALDI_LINE, sides[side], path) for side in ("ref", "hyp"))
    return _joined(said, heard, path, path)


def transcript_rows(references: Path, hypotheses: Path) -> Iterator[Row]:
    if references.suffix.lower() == ".stm":
        return _segment_rows(references, hypotheses)
    paths = references, hypotheses
    lines = [_lines(path) for path in paths]
    if not any(map(_is_ctm, paths)) and not _have_ids(*lines):
        return _parallel_rows(references, hypotheses)
    said, heard = map(_transcript, paths, lines)
    if _is_ctm(hypotheses) and said.keys() & heard.keys():
        # An utterance in which nothing was heard has no line.
        heard = dict.fromkeys(said, (0, "")) | heard
    return _joined(said, heard, references, hypotheses)


def read_transcript(path: Path) -> _Transcript:
    """Line and text by utterance id."""
    return _transcript(path, _lines(path))


def _lines(path: Path) -> _Lines:
    return [(n, text) for n, text in numbered_lines(read_text(path)) if not text.startswith(";;")]


def _is_ctm(path: Path) -> bool:
    return path.suffix.lower() == ".ctm" or path.name == "ctm"


def _is_trn(lines: _Lines) -> bool:
    return 2 * sum(bool(_TRN_LINE.fullmatch(text)) for _, text in lines) > len(lines)


def _have_ids(said: _Lines, heard: _Lines) -> bool:
    """An id is no word. Bare numbers count as ids only where both files have the same ones."""
    if _is_trn(said) or _is_trn(heard):
        return True
    firsts, others = ([text.split()[0] for _, text in lines] for lines in (said, heard))
    if all(map(str.isdecimal, firsts)):
        has_words = any(len(text.split()) > 1 for _, text in said)
        is_unique = len(set(firsts)) == len(firsts)
        return (
            has_words
            and is_unique
            and set(others) <= set(firsts)
            and (len(set(others)) == len(others))
        )
    return all(re.search(r"[\d_]|\w[-/.]\w", first) for first in firsts)


def _parallel_rows(references: Path, hypotheses: Path) -> Iterator[Row]:
    """Line against line. An empty line of the hypotheses is a rejection."""
    said, heard = (
        read_text(path).removesuffix("\n").split("\n") for path in (references, hypotheses)
    )
    for path, own, other in ((references, said, heard), (hypotheses, heard, said)):
        if any(map(str.strip, own[len(other) :])):
            raise InputError(
                f"the other file ends at line {len(other)}; without utterance ids, both files "
                "need one line for each utterance",
                Position(str(path), len(other) + 1),
            )
    pairs = enumerate(zip_longest(said, heard, fillvalue=""), 1)
    return (Row(line, a, b) for line, (a, b) in pairs if a.strip() or b.strip())


def _transcript(path: Path, lines: _Lines) -> _Transcript:
    if not _is_ctm(path):
        return _by_id(_TRN_LINE if _is_trn(lines) else _KALDI_LINE, lines, path)
    words: dict[str, _Lines] = defaultdict(list)
    for name, _, _, line, word in _timed_words(path):
        words[name].append((line, word))
    return {name: (own[0][0], " ".join(word for _, word in own)) for name, own in words.items()}


def _timed_words(path: Path) -> list[tuple[str, str, float, int, str]]:
    """Recording, channel, middle time, line and word, in the order spoken."""
    matches = _matches(_CTM_LINE, _lines(path), path, "id channel start duration word")
    return sorted((m[1], m[2], float(m[3]) + float(m[4]) / 2, line, m[5]) for line, m in matches)


def _segment_rows(references: Path, hypotheses: Path) -> Iterator[Row]:
    """As in sclite, a word belongs to the first segment that ends after its middle."""
    segments = defaultdict(list)
    shape = "id channel speaker start end words"
    for line, match in _matches(_STM_LINE, _lines(references), references, shape):
        _refuse_alternatives(match[5], Position(str(references), line))
        segments[match[1], match[2]].append((float(match[4]), line, match[5]))
    heard = defaultdict(list)
    for name, channel, time, line, word in _timed_words(hypotheses):
        if not (own := segments.get((name, channel))):
            cause = f"{name!r} with channel {channel!r} is not in {references}"
            raise InputError(cause, Position(str(hypotheses), line))
        heard[min((s for s in own if s[0] >= time), default=max(own))[1]].append(word)
    for own in segments.values():
        for _, line, words in own:
            if _UNSCORED not in words.lower():
                yield Row(line, words, " ".join(heard[line]))


def _matches(
    pattern: re.Pattern[str], lines: _Lines, path: Path, shape: str
) -> Iterator[tuple[int, re.Match[str]]]:
    for line, text in lines:
        if not (match := pattern.fullmatch(text)):
            raise InputError(f"expected `{shape}`", Position(str(path), line))
        yield line, match


def _by_id(pattern: re.Pattern[str], lines: _Lines, path: Path) -> _Transcript:
    found: _Transcript = {}
    for line, match in _matches(pattern, lines, path, "words (id)"):
        name, position = match["id"], Position(str(path), line)
        _refuse_alternatives(match["words"], position)
        if name in found:
            cause = f"the utterance id {name!r} is given twice, first on line {found[name][0]}"
            raise InputError(cause, position)
        found[name] = line, match["words"]
    return found


def _refuse_alternatives(words: str, position: Position) -> None:
    if "{" in words and "/" in words:
        cause = "alternatives ({ a / b }) are not read; keep the one that was said"
        raise InputError(cause, position)


def _joined(
    said: _Transcript, heard: _Transcript, references: Path, hypotheses: Path
) -> Iterator[Row]:
    for path, own, other_path, other in (
        (references, said, hypotheses, heard),
        (hypotheses, heard, references, said),
    ):
        for name, (line, _) in own.items():
            if name not in other:
                cause = f"the utterance id {name!r} is not in {other_path}"
                raise InputError(cause, Position(str(path), line))
    return (Row(line, text, heard[name][1]) for name, (line, text) in said.items())
