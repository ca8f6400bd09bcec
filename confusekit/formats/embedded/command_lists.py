"""What the command lists of small recognisers share: word pieces, pinyin, one list at a time."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from confusekit.formats.bots.bot import apart
from confusekit.formats.language_choice import one_language
from confusekit.grammar.model import Grammar, ReadOptions

CHINESE = "zh-CN"
WORD_START = "▁"
INITIAL = re.compile(r"[zcs]h|[bpmfdtnlgkhjqxrzcsyw]")
_SYLLABLE = re.compile(
    rf"({INITIAL.pattern})?([iuv]?(a[io]|ei|ou|[aeo]ng|[ae]n|[aeo])|ing?|[uv][in]?|iu?|er)[1-5]?"
)


def from_pieces(text: str) -> str:
    """`▁HE Y ▁MA X` as `HEY MAX`. Other text stays as it is."""
    return "".join(text.split()).replace(WORD_START, " ").strip() if WORD_START in text else text


def is_chinese(text: str) -> bool:
    """Whether the text is pinyin, with or without tones, or has Chinese characters."""
    toneless = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower()))
    return bool(re.search("[\u4e00-\u9fff]", text)) or all(
        map(_SYLLABLE.fullmatch, toneless.split())
    )


def one_at_a_time(lists: Mapping[Path, tuple[str, Grammar]], options: ReadOptions) -> Grammar:
    """Of lists with their languages, those of one language. A recogniser loads only one of them."""
    codes = ((code, path) for path, (code, _) in lists.items())
    _, chosen, notes = one_language(codes, options.language, next(iter(lists)))
    grammar = apart({path: lists[path][1] for path in chosen}, "list")
    return replace(grammar, notes=(*notes, *grammar.notes))
