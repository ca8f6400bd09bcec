"""Japanese numbers in kana, and how a number and the counter after it change each other."""

import re
from typing import NamedTuple

NUMERALS = {
    pair[0]: pair[1:]
    for pair in [
        *["〇ぜろ", "一いち", "二に", "三さん", "四よん", "五ご", "六ろく", "七なな", "八はち"],
        *["九きゅう", "十じゅう", "百ひゃく", "千せん", "万まん", "億おく", "兆ちょう", "・てん"],
    ]
}
_JOINED = {
    "さんひゃく": "さんびゃく",
    "ろくひゃく": "ろっぴゃく",
    "はちひゃく": "はっぴゃく",
    "さんせん": "さんぜん",
    "はちせん": "はっせん",
}
# A number as `in_kana` gives it.
IN_KANA = f"(?:{'|'.join([*_JOINED.values(), *NUMERALS.values()])})+"


class _Counter(NamedTuple):
    reading: str
    # A number's ending, with what it and the counter become together.
    changes: dict[str, str]


def _counter(reading: str, changes: str = "", doubled: str = "", after: str = "") -> _Counter:
    """The numerals in `after` lose their last mora, and the counter is then said as `doubled`."""
    clipped = {NUMERALS[n]: NUMERALS[n][:-1] + "っ" + doubled for n in after}
    clipped |= {"ゃく": "ゃっ" + doubled} if "百" in after else {}
    return _Counter(reading, clipped | dict(pair.split(">") for pair in changes.split()))


_K, _S = "一六八十百", "一八十"
COUNTERS = {
    "時間": _counter("じかん", "よん>よじかん きゅう>くじかん"),
    "時": _counter("じ", "よん>よじ なな>しちじ きゅう>くじ ぜろ>れいじ"),
    "分間": _counter("ふんかん", "ん>んぷんかん", "ぷんかん", _K),
    "分": _counter("ふん", "ん>んぷん", "ぷん", _K),
    "秒": _counter("びょう"),
    "度": _counter("ど"),
    "番": _counter("ばん"),
    "台": _counter("だい"),
    "枚": _counter("まい"),
    "号": _counter("ごう"),
    "円": _counter("えん", "よん>よえん"),
    "年": _counter("ねん", "よん>よねん"),
    "月": _counter("がつ", "よん>しがつ なな>しちがつ きゅう>くがつ"),
    "日": _counter(
        "にち",
        "^いち>ついたち ^に>ふつか ^さん>みっか よん>よっか ^ご>いつか ^ろく>むいか "
        "^なな>なのか ^はち>ようか ^きゅう>ここのか ^じゅう>とおか ^にじゅう>はつか "
        "なな>しちにち きゅう>くにち",
    ),
    "人": _counter("にん", "^いち>ひとり ^に>ふたり よん>よにん"),
    "つ": _counter(
        "つ",
        "^いち>ひとつ ^に>ふたつ ^さん>みっつ ^よん>よっつ ^ご>いつつ ^ろく>むっつ "
        "^はち>やっつ ^きゅう>ここのつ",
    ),
    "個": _counter("こ", "", "こ", _K),
    "回": _counter("かい", "", "かい", _K),
    "階": _counter("かい", "さん>さんがい", "かい", _K),
    "件": _counter("けん", "", "けん", _K),
    "曲": _counter("きょく", "", "きょく", _K),
    "本": _counter("ほん", "さん>さんぼん", "ぽん", _K),
    "杯": _counter("はい", "さん>さんばい", "ぱい", _K),
    "歳": _counter("さい", "", "さい", _S),
    "週": _counter("しゅう", "", "しゅう", _S),
    "点": _counter("てん", "", "てん", _S),
}
COUNTER = "|".join(COUNTERS)


def in_kana(numerals: str) -> str:
    """A number written in kanji, such as 三百二."""
    kana = "".join(NUMERALS.get(sign, sign) for sign in numerals)
    return re.sub("|".join(_JOINED), lambda found: _JOINED[found[0]], kana)


def counted(number: str, counter: str) -> str:
    """A number in kana with its counter: じゅう and 分 are じゅっぷん."""
    reading, changes = COUNTERS[counter]
    for ending, together in changes.items():
        if found := re.search(f"{ending}$", number):
            return number[: found.start()] + together
    return number + reading
