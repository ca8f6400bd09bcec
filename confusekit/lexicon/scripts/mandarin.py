"""Mandarin: characters through pypinyin, and pinyin with tone marks, tone numbers or no tones."""

import re
import unicodedata
from functools import cache

from pypinyin import Style, lazy_pinyin
from pypinyin.contrib.tone_convert import to_finals, to_initials, to_normal
from pypinyin.pinyin_dict import pinyin_dict
from pypinyin.seg.simpleseg import seg

from confusekit.lexicon.entries import one_varied
from confusekit.lexicon.numbers import spell_digits
from confusekit.lexicon.scripts.readers import ScriptReader
from confusekit.phonetics.ipa import STRESS


def _table(text: str) -> dict[str, str]:
    return {key: value.replace("+", " ") for key, value in re.findall(r"(\S+):(\S+)", text)}


_INITIALS = _table(
    "b:p p:pʰ m:m f:f d:t t:tʰ n:n l:l g:k k:kʰ h:x j:tɕ q:tɕʰ x:ɕ zh:ʈʂ ch:ʈʂʰ sh:ʂ r:ʐ z:ts "
    "c:tsʰ s:s"
)
# The vowel that carries the tone is in brackets.
_FINALS = _table(
    "a:[a] o:w+[o] e:[ɤ] ê:[ɛ] er:[ɚ] ai:[aɪ] ei:[eɪ] ao:[aʊ] ou:[oʊ] an:[a]+n en:[ə]+n ang:[a]+ŋ "
    "eng:[ə]+ŋ ong:[ʊ]+ŋ i:[i] ia:j+[a] ie:j+[ɛ] iao:j+[aʊ] iou:j+[oʊ] ian:j+[ɛ]+n in:[i]+n "
    "iang:j+[a]+ŋ ing:[i]+ŋ iong:j+[ʊ]+ŋ u:[u] ua:w+[a] uo:w+[o] uai:w+[aɪ] uei:w+[eɪ] "
    "uan:w+[a]+n uen:w+[ə]+n uang:w+[a]+ŋ ueng:w+[ə]+ŋ v:[y] ve:ɥ+[ɛ] van:ɥ+[ɛ]+n vn:[y]+n"
)
# Interjections, which are not an initial and a final.
_WHOLE = _table("o:[o] yo:j+[o] m:[ə]+m n:[ə]+n ng:[ə]+ŋ hm:x+[ə]+m hng:x+[ə]+ŋ")
# "a" and "a1" are syllables, and also labels.
_LETTER_NAMES = _table("a:eɪ e:i o:oʊ")
_BEFORE_APICAL_I = ("zh", "ch", "sh", "r", "z", "c", "s")
_TONES = {"1": "˥˥", "2": "˧˥", "3": "˨˩˦", "4": "˥˩"}
_TONE_MARKS = dict(zip("\u0304\u0301\u030c\u0300", "1234", strict=True))
# Outside the phrases that it lists, pypinyin gives a character one reading. These have two that
# are common, the likelier in a command first.
_POLYPHONES = {
    character: readings.split()
    for characters, readings in _table(
        "调調:tiao2+diao4 长長:chang2+zhang3 重:chong2+zhong4 行:xing2+hang2 还還:hai2+huan2 "
        "乐樂:yue4+le4 为為:wei2+wei4 转轉:zhuan3+zhuan4 倒:dao4+dao3 干乾:gan1+gan4 "
        "数數:shu4+shu3 只:zhi3+zhi1 地:di4+de5 得:de5+de2 弹彈:tan2+dan4 觉覺:jiao4+jue2 "
        "曲:qu3+qu1 量:liang4+liang2 卷:juan3+juan4 差:cha4+cha1 藏:cang2+zang4 朝:chao2+zhao1"
    ).items()
    for character in characters
}
_HAN = "\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"


def _syllable_pattern() -> str:
    """Any syllable of pinyin. As its spelling rules have it, "fangan" is fan-gan."""
    readings = set(",".join(pinyin_dict.values()).split(","))
    plain = {to_normal(reading) for reading in readings} - {*_WHOLE, "ê"}
    ordered = sorted({*plain, "o", "yo", "lue", "nue"}, key=lambda text: (-len(text), text))
    marked = {"a": "aāáǎà", "e": "eēéěè", "i": "iīíǐì", "o": "oōóǒò", "u": "uūúǔù", "v": "vüǖǘǚǜ"}
    spellings = re.sub("[aeiouv]", lambda vowel: f"[{marked[vowel[0]]}]", "|".join(ordered))
    return f"(?>(?:{spellings})(?:[0-5]'?|'|(?!{_VOWEL_LETTER}))(?![0-9]))"


_VOWEL_LETTER = "[aāáǎàeēéěèiīíǐìoōóǒòuūúǔùüǖǘǚǜ]"
_SYLLABLE = _syllable_pattern()
_LATIN = "[a-z0-9à-ǜ]"


def _read(text: str) -> list[str]:
    ways = [" ".join(map(_phones, way)) for way in _syllables(text)]
    if label := re.fullmatch("([aeo])([0-5]?)", text):
        number = _read(spell_digits(label[2], "cmn")[0])[0] if label[2] else ""
        ways.append(f"{STRESS}{_LETTER_NAMES[label[1]]} {number}")
    return ways


def _respell(text: str) -> str:
    """espeak-ng takes a syllable without a number for English."""
    ways = _syllables(text)
    return " " + re.sub(r"(?<=[a-z])\b", "5", " ".join(ways[0])) + " " if ways else text


def _syllables(text: str) -> list[list[str]]:
    """The ways to say the text, in numbered pinyin."""
    if re.match(_LATIN, text):
        return [list(map(_numbered, re.findall(_SYLLABLE, text)))]
    syllables: list[list[str]] = []
    for phrase in seg(unicodedata.normalize("NFKC", text)):
        known = lazy_pinyin(phrase, Style.TONE3, errors="ignore", neutral_tone_with_five=True)
        if len(known) != len(phrase):
            return []
        syllables += [_POLYPHONES[phrase]] if phrase in _POLYPHONES else [[one] for one in known]
    return list(one_varied(syllables))


def _numbered(written: str) -> str:
    """A syllable as pypinyin numbers it: "lǜ" is "lv4"."""
    letters = unicodedata.normalize("NFD", written.rstrip("'")).replace("u\u0308", "v")
    tone = "".join(_TONE_MARKS.get(sign, sign * sign.isdigit()) for sign in letters)
    return re.sub("(?<=[ln])ue", "ve", re.sub("[^a-z]", "", letters)) + tone[-1:]


@cache
def _phones(syllable: str) -> str:
    plain = syllable.rstrip("012345")
    tone = syllable[len(plain) :]
    initial = "" if plain in _WHOLE else to_initials(plain)
    final = _WHOLE.get(plain) or _FINALS[to_finals(plain)]
    if final == "[i]" and initial in _BEFORE_APICAL_I:
        final = "[ɨ]"
    # The neutral tone has no pitch of its own, and no stress.
    stress = "" if tone in ("0", "5") else STRESS
    rhyme = final.replace("[", stress).replace("]", f" {_TONES.get(tone, '')}")
    return f"{_INITIALS.get(initial, '')} {rhyme}"


_PINYIN = rf"(?<!{_LATIN})(?:{_SYLLABLE})+(?!{_LATIN}|[.,]\d)"
READER = ScriptReader("pypinyin", re.compile(f"[{_HAN}]+|{_PINYIN}"), _read, _respell)
