"""Japanese: kanji through pykakasi, and kana, mora by mora, through jaconv."""

import re
from functools import cache
from typing import Any

import jaconv

from confusekit.lexicon.entries import one_varied
from confusekit.lexicon.numbers import spell_digits
from confusekit.lexicon.scripts.counters import (
    COUNTER,
    COUNTERS,
    IN_KANA,
    NUMERALS,
    counted,
    in_kana,
)
from confusekit.lexicon.scripts.readers import ScriptReader

_KANJI = "\u3005\u3007\u3400-\u9fff"
_KANA = "\u3041-\u3096\u309d\u309e\u30a1-\u30fa\u30fc-\u30fe\uff66-\uff9f"
_KANJI_NUMBER = f"[{''.join(NUMERALS)}]+"
# Kana are taken for a number only at the start, where a range of numbers puts them.
_COUNTED = re.compile(rf"(\d+|(?<![{_KANJI}]){_KANJI_NUMBER}|^{IN_KANA})({COUNTER})")
# Where pykakasi's commonest reading is not the one of a command.
_IN_COMMANDS = {
    "開け": ["あけ", "ひらけ"],
    "人": ["ひと"],
    "何": ["なに", "なん"],
    "方": ["ほう", "かた"],
}
_PARTICLES = {"は": "わ", "へ": "え"}
# Keeps a vowel from being read as the length of the one before it.
_BREAK = " "
# Julius's phone names, where they are not the IPA.
_IPA = {
    "sh": "ɕ",
    "ch": "tɕ",
    "j": "dʑ",
    "y": "j",
    "r": "ɾ",
    "f": "ɸ",
    "hy": "ç",
    "ry": "ɾʲ",
    "u": "ɯ",
    "u:": "ɯː",
    "N": "ɴ",
    "q": "ʔ",
    "ny": "ɲ",
    **{f"{letter}y": f"{letter}ʲ" for letter in "kgbpmdtz"},
}


def _read(text: str) -> list[str]:
    return list(filter(None, map(_phones, _spellings(text))))


def _respell(text: str) -> str:
    return next(iter(_spellings(text)), text).replace(_BREAK, "")


def _spellings(text: str) -> list[str]:
    """The ways to say the text, in kana."""
    ways: list[list[str]] = []
    pieces = _COUNTED.split(jaconv.h2z(text))
    for index in range(0, len(pieces), 3):
        ways += _in_kana(re.sub("^後", "ご", pieces[index]) if index else pieces[index])
        if counting := pieces[index + 1 : index + 3]:
            number, counter = counting
            said = spell_digits(str(int(number)), "ja")[0] if number.isdecimal() else number
            ways.append([counted(in_kana(said), counter) + _BREAK])
    return list(map("".join, one_varied(ways))) if all(ways) else []


def _in_kana(text: str) -> list[list[str]]:
    """The readings of each piece of the text; none for a kanji that has no known reading."""
    if not re.search(f"[{_KANJI}]", text):
        pieces = [(run, run) for run in re.findall("[ぁ-ゞー]+|[^ぁ-ゞ]+", text)]
    else:
        pieces = [(piece["orig"], piece["hira"]) for piece in _kanji_reader().convert(text)]
    if "".join(written for written, _ in pieces) != text:
        return [[]]
    ways: list[list[str]] = []
    for index, (written, reading) in enumerate(pieces):
        if re.fullmatch("[ぁ-ゞー]+", written):
            ways += _with_particles(written, follows_word=index > 0)
        elif written in _IN_COMMANDS:
            ways.append(_IN_COMMANDS[written])
        elif written[-1] in _PARTICLES:
            ways.append([reading[:-1] + _PARTICLES[written[-1]]])
        elif index == 0 and written in (*COUNTERS, "時に"):
            # A template can cut a counter off its number.
            ways.append(
                [COUNTERS[written.rstrip("に")].reading + "に" * (written == "時に"), reading]
            )
        else:
            ways.append([_BREAK + reading] if reading else [])
    return ways


def _with_particles(kana: str, follows_word: bool) -> list[list[str]]:
    """は and へ are particles at the end, likely ones after a word, and possible ones elsewhere."""
    if re.fullmatch(IN_KANA, kana):
        return [[kana]]
    ways = []
    for found in re.finditer("[はへ]|[^はへ]+", kana):
        letter, start = found[0], found.start()
        if letter not in _PARTICLES or (start == 0 and not follows_word and len(kana) > 1):
            ways.append([letter])
        elif found.end() == len(kana) and kana != "はは":
            ways.append([_BREAK + _PARTICLES[letter]])
        elif start == 0:
            ways.append([_BREAK + _PARTICLES[letter] + _BREAK, letter])
        else:
            ways.append([letter, _BREAK + _PARTICLES[letter]])
    return ways


def _phones(kana: str) -> str:
    """Nothing if a letter is left unread."""
    kana = jaconv.kata2hira(kana).replace("ゔ", "う゛").replace("を", _BREAK + "を")
    kana = re.sub("(.)[ゝゞ]", r"\1\1", kana).translate(str.maketrans("ゕゖ", "かか"))
    names = " ".join(jaconv.hiragana2julius(run).replace("e i", "e:") for run in kana.split())
    names = re.sub(r"(?<=[aiueo]):? ?:", ":", names)
    if not re.fullmatch("[a-zN: ]+", names):
        return ""
    phones = " ".join(_IPA.get(name, name) for name in names.split() if name != ":")
    # A small っ holds the consonant after it.
    return re.sub(r"ʔ (?![aiɯeo])(\S+)", r"\1ː", phones)


@cache
def _kanji_reader() -> Any:
    import pykakasi

    return pykakasi.kakasi()


_STRETCH = re.compile(rf"(?:(?<![\d.,])\d+(?={COUNTER})|[{_KANJI}{_KANA}])+")
READER = ScriptReader("pykakasi", _STRETCH, _read, _respell)
