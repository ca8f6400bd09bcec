"""The tokens in which small recognisers want their commands: word pieces and pinyin."""

import re
import unicodedata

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
