"""sherpa-onnx's keyword files: tokens, then `:boost`, `#threshold` and `@label`."""

import re
from dataclasses import replace
from pathlib import Path

from confusekit.errors import Position
from confusekit.files.text import read_text
from confusekit.formats.embedded.command_lists import (
    CHINESE,
    INITIAL,
    WORD_START,
    from_pieces,
    is_chinese,
    one_at_a_time,
)
from confusekit.formats.passages import lines_of
from confusekit.formats.phrases import phrase_list
from confusekit.grammar.model import Grammar, InlinePronunciation, ReadOptions
from confusekit.phonetics.alphabets import CMU_PHONES, to_ipa

_EXTRA = re.compile(r"\s+(?:[:#]-?[\d.]+|@(\S+))(?!\S)")
_SPLIT_SYLLABLE = re.compile(rf"(?<!\S)({INITIAL.pattern})\s+(?=\S)")
_REGENERATE = "change the raw keyword, then run `sherpa-onnx-cli text2token` again"


def claims(path: Path, text: str) -> bool:
    if path.suffix.lower() not in ("", ".txt"):
        return False
    is_named = bool(re.search("keyword|hotword|kws|wake", path.name, re.IGNORECASE))
    # Tokens are short, which spares a second reading of most files.
    if not is_named and re.search(r"(?<![@\S])[a-z]{7}", text[:2000]):
        return False
    lines = read_text(path, errors="replace").split("\n")
    words = [line.strip() for line in lines if line.strip() and not _is_comment(line.strip())]
    tokenised = [_spoken(bare) != bare for bare in (_EXTRA.sub("", line) for line in words)]
    if is_named:
        return any(tokenised) or any(map(_EXTRA.search, words))
    return bool(words) and all(
        line[0] == WORD_START or (is_split and _EXTRA.search(line))
        for line, is_split in zip(words, tokenised, strict=True)
    )


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    return one_at_a_time({path: _read_file(path, options) for path in paths}, options)


def _read_file(path: Path, options: ReadOptions) -> tuple[str, Grammar]:
    rows: list[tuple[str, str | None, Position]] = []
    managed, pronunciations = {}, []
    for line in (line for line in lines_of(path) if not _is_comment(line.text)):
        tokens = _EXTRA.sub("", line.text)
        label = next(filter(None, _EXTRA.findall(line.text)), None)
        if stray := re.search(r"(?<!\S)[:#@]\S*", tokens):
            raise line.error(f"expected tokens, then :1.5, #0.25 or @label, not {stray[0]!r}")
        words = _spoken(tokens)
        if _is_phones(tokens):
            words = label or words
            ipa = " ".join(to_ipa(token, "ARPAbet") for token in tokens.split())
            pronunciations.append(InlinePronunciation(words, ipa, line.position))
        if words != tokens:
            managed[line.position.file] = _REGENERATE
        rows.append((words, label, line.position))
    # English words can look like pinyin too, but never carry a tone.
    has_chinese = any(is_chinese(words) and not words.isascii() for words, _, _ in rows)
    code = CHINESE if has_chinese else "en"
    return code, replace(
        phrase_list(rows, replace(options, language=options.language or code)),
        format="sherpa-onnx",
        meaning="the keyword's label, or else the keyword itself",
        pronunciations=tuple(pronunciations),
        managed_files=managed,
    )


def _is_comment(line: str) -> bool:
    return line.startswith(("#", "//"))


def _is_phones(tokens: str) -> bool:
    names = (token.rstrip("012") for token in tokens.split())
    return bool(re.search(r"[A-Z][012]", tokens)) and all(name in CMU_PHONES for name in names)


def _spoken(tokens: str) -> str:
    if _is_phones(tokens):
        return "_".join(tokens.split())
    syllables = _SPLIT_SYLLABLE.sub(r"\1", tokens)
    return syllables if is_chinese(syllables) and not tokens.isascii() else from_pieces(tokens)
