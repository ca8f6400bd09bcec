"""One spelling for each word, however it was typed."""

import re
import unicodedata
from typing import TypeAlias

Words: TypeAlias = tuple[str, ...]

MAX_PHRASE_WORDS = 300

_APOSTROPHES = str.maketrans("’‘ʼ`´", "'''''", "\u00ad\u200b\u200e\u200f\u2060\ufeff")
_SPOKEN_SIGNS = "%&#@§‰％＆＃＠٪"
_JOINERS = "-‐‑_./·"
_DOTLESS_I = re.compile(r"(?i)(tr|az)(?![a-z])")
_PLAIN = re.compile(r"[a-z0-9 ]*")
_NOT_A_LETTER = re.compile(r"[^\w ]|_")


def fold(text: str, language: str = "") -> str:
    """Lower case and NFC, with a space for each sign that is not spoken.

    Signs inside a word ("wi-fi", "19,99") stay, so that a lexicon can name the word. Spaces at
    the ends stay too, because templates join fragments of words. The language matters
    only where the lower case of I is ı.
    """
    if "I" in text and _DOTLESS_I.match(language):
        text = unicodedata.normalize("NFC", text).replace("I", "ı")
    text = text.replace("İ", "i").lower()
    if _PLAIN.fullmatch(text):
        return text
    text = unicodedata.normalize("NFC", text).translate(_APOSTROPHES)
    return _NOT_A_LETTER.sub(_fold_sign, text)


def split_words(text: str, language: str = "") -> tuple[str, ...]:
    if text.isalpha() and text.isascii() and "I" not in text:
        return (text.lower(),)
    return tuple(fold(text, language).split())


def is_plain(word: str) -> bool:
    """Whether the word is only letters, their marks and apostrophes."""
    return word.isalpha() or all(map(is_letter, word))


def is_letter(sign: str) -> bool:
    return unicodedata.category(sign)[0] in "LM" or sign in "'\u200c\u200d"


def opaque_word(kind: str) -> str:
    """The word that stands for a wildcard or a slot without values. `fold` never makes one."""
    return "{" + "_".join(kind.split()) + "}"


WILDCARD = opaque_word("*")


def is_opaque(word: str) -> bool:
    return word[0] == "{"


def _fold_sign(match: re.Match[str]) -> str:
    sign, text, index = match.group(), match.string, match.start()
    before, after = text[max(index - 1, 0) : index], text[index + 1 : index + 2]
    category = unicodedata.category(sign)
    if category[0] in "MS" or sign in _SPOKEN_SIGNS or sign in "\u200c\u200d":
        return sign
    # In "volume -" the sign is a word. Between words it is a dash, and alone it joins fragments.
    if sign in "-*" and not after and before == " " and text[:index].strip():
        return sign
    if sign == "'":
        return sign if before.isalnum() or after.isalnum() else ""
    if sign in _JOINERS and before.isalnum() and after.isalnum():
        return "-" if category == "Pd" else sign
    if after.isdigit() and (
        before.isdigit() if sign in ",:" else sign in "-." and not before.strip()
    ):
        return sign
    return " "
