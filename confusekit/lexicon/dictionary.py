"""CMUdict, the dictionary of US English."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import repeat

from confusekit.phonetics.alphabets import CMU_PHONES
from confusekit.phonetics.ipa import STRESS, Pronunciation
from confusekit.phonetics.package_data import package_text

LANGUAGE = "en-us"

# Between the variants of a word.
OR = "|"
PHONES = {
    name + digit: STRESS * (digit in ("1", "2")) + phone
    for name, phone in CMU_PHONES.items()
    for digit in ("", "0", "1", "2")
}
# CMUdict has these only as words, names or numerals.
_ALSO_SPELLED = "ii iii iv vi ix xi led ups dab ar os pa ev la au er io"
_RARE = {"for": "F R ER0", "hour": "AW1 R", "hours": "AW1 R Z", "our": "AW1 R"}
_phone = PHONES.__getitem__


def look_up(word: str) -> tuple[Pronunciation, ...]:
    variants = _lines()[word].split(OR) if word in _lines() else ()
    return tuple(dict.fromkeys([tuple(map(_phone, text.split())) for text in variants]))


def transcriptions(words: Sequence[str]) -> list[str]:
    """Each word's line of ARPAbet, or "" for one that is not there."""
    return list(map(_lines().get, words, repeat("")))


def words() -> list[str]:
    return [word for word in _lines() if word[-1] != "."]


@cache
def _lines() -> dict[str, str]:
    """Each word's phones as text, since most jobs need few of the 126,000."""
    text = package_text("cmudict", "data/cmudict.dict")
    cells = iter(re.split(r" ([^#\n]*).*\n", text + "\n" * (text[-1] != "\n")))
    lines = dict(zip(cells, cells, strict=False))
    for bracket in re.finditer(r"\(\d\)", text):
        start = text.rfind("\n", 0, bracket.start()) + 1
        word, variant = text[start : bracket.start()], lines.pop(text[start : bracket.end()])
        if not _is_rare(word, variant.strip(), lines[word].strip()):
            lines[word] += f" {OR} {variant}"
    for word in lines.keys() & _ALSO_SPELLED.split():
        lines[word] += f" {OR} " + " ".join(lines[letter + "."] for letter in word)
    return lines


def _is_rare(word: str, variant: str, earlier: str) -> bool:
    """Whether the variant has a phone more or less than people mostly say.

    Two phrases that share the word could each take another variant, and the spare phone would make
    up for one of the next word: "last one" would be close to "las' two".
    """
    usual = earlier.split(f" {OR} ")
    if variant.startswith("HH W "):
        return variant[3:] in usual
    is_clipped = usual[0] in (f"{variant} T", f"{variant} D") and not variant[-1].isdigit()
    return is_clipped or _RARE.get(word) == variant
