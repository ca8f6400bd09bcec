"""A written word with digits or signs in it, as the plain words that a person says."""

import re
import unicodedata

from confusekit.lexicon.languages import decimal_mark
from confusekit.lexicon.numbers import (
    MAX_SPELLED_DIGITS,
    decimal_word,
    spell_digits,
    spell_ordinal,
    spell_year,
)
from confusekit.lexicon.words import is_letter

# The ways to say one part of a word, the usual one first; each is words with spaces between.
Readings = tuple[str, ...]

_ORDINAL_ENDINGS = {
    "en": "st|nd|rd|th",
    "fr": "er|re|ère|ème|e",
    "nl": "ste|de|e",
    "sv": ":?[ae]",
    **dict.fromkeys(("es", "it", "pt"), "[ºª]"),
}
_SIGN_WORDS = {
    "en": {
        "%": ("percent",),
        "&": ("and",),
        "+": ("plus",),
        "=": ("equals",),
        "@": ("at",),
        "#": ("number", "hash", "pound"),
        "°": ("degrees", "degree"),
        "$": ("dollars", "dollar"),
        "€": ("euros", "euro"),
        "£": ("pounds", "pound"),
        "*": ("star", "times", "asterisk"),
        "^": ("caret",),
        "|": ("pipe",),
        "<": ("less than",),
        ">": ("greater than",),
    }
}
# The voices of these languages say nothing for "°".
_DEGREES = (
    "ar:درجة bg:градуса da:grader el:βαθμούς fi:astetta ga:céim he:מעלות hy:աստիճան "
    "is:gráður ko:도 ml:ഡിഗ്രി ms:darjah nb:grader ne:डिग्री ru:градусов sl:stopinj "
    "sv:grader th:องศา vi:độ"
)
_SIGN_WORDS |= {pair[:2]: {"°": (pair[3:],)} for pair in _DEGREES.split()}
_SIGN_WORDS["ar"] |= {"%": ("بالمئة",), "*": ("نجمة",)}
_SIGN_WORDS |= {"de": {"*": ("stern", "mal")}, "lb": {"*": ("stär",)}}
_SIGN_WORDS["ko"]["%"] = ("퍼센트", "프로")
_SIGN_WORDS["ja"] = {"°": ("ど",), "%": ("パーセント",), "+": ("プラス",)}
_SIGN_WORDS["cmn"] = {"°": ("度",), "%": ("百分之",), "+": ("加",)}
_HALF = {
    "en": ("one half", "a half", "half"),
    "de": ("ein halb", "halb"),
    "es": ("un medio", "medio", "media"),
    "fr": ("un demi", "demi"),
    "it": ("un mezzo", "mezzo", "mezza"),
    "nl": ("een half", "half"),
    "pt": ("um meio", "meio", "meia"),
}
_CENTS = {"$": "cents", "€": "cents", "£": "pence"}
_CLOCK_WORDS = {"de": "uhr", "nl": "uur", "fr": "heures"}
_JOINERS = "-_./·:,'"
_NUMBER = r"(?:^-)?(?:(?<!\w)\.)?\d+(?:[.,:]\d+)*"


def spoken_parts(word: str, language: str) -> list[Readings]:
    """The readings of each part: "pm2.5" is ("pm",) and ("two point five",)."""
    base = language.partition("-")[0]
    # Full-width and other compatibility forms are spoken as the plain ones.
    word = "".join(_plain_form(sign) for sign in word)
    word = re.sub(r"^([$€£¥])(\d[\d.,]*)$", r"\2\1", word)
    if base == "cmn":
        word = re.sub(r"^([\d.]+)%", r"%\1", word)
    if word in ("-", "−"):
        return [(_minus(language),)]
    if price := re.fullmatch(r"(\d{1,9})[.,](\d\d)([$€£])", word):
        return [_price(*price.groups(), language=language)]
    if (fraction := re.fullmatch(r"([1-9]\d?)[/⁄]([1-9]\d?)", word)) and (
        readings := _fraction(int(fraction[1]), int(fraction[2]), language)
    ):
        return [readings]
    if base == "en" and (decade := re.fullmatch(r"'?((?:19)?[2-9]0)'?s", word)):
        said = " ".join(spell_digits(pair, language)[0] for pair in re.findall("..", decade[1]))
        return [(said.removesuffix("y") + "ies",)]
    tokens = _tokens(word, _ORDINAL_ENDINGS.get(base, "(?!)"))
    parts = []
    for index, token in enumerate(tokens):
        ordinal = re.fullmatch(r"(\d+):?(\D+)", token)
        neighbours = tokens[index - 1 : index + 2 : 2] if index else []
        if ordinal and (readings := spell_ordinal(int(ordinal[1]), language)):
            parts.append(readings)
        elif ordinal:
            parts += [_number(ordinal[1], language), (ordinal[2],)]
        elif token[-1].isdecimal():
            parts.append(_number(token, language))
        elif token == "." and base == "en" and len(neighbours) == 2 and len(neighbours[1]) > 1:
            parts.append(("dot", ""))
        elif token == "−":
            parts.append((_minus(language),))
        elif token in "<>" and any(map(str.isalpha, word)):
            continue  # Around letters these are brackets.
        elif token.strip(_JOINERS):
            parts.append(_SIGN_WORDS.get(base, {}).get(token, (token,)))
    return [tuple(dict.fromkeys(readings)) for readings in parts]


def _plain_form(sign: str) -> str:
    if sign.isdecimal():
        return str(int(sign))
    is_variant = "\uff01" <= sign <= "\uff5e" or sign in "℃℉¼½¾⅓⅔"
    return unicodedata.normalize("NFKC", sign).lower() if is_variant else sign


def _tokens(word: str, ordinal_endings: str) -> list[str]:
    """Ordinals, numbers, runs of letters and single signs."""
    tokens: list[str] = []
    for token in re.findall(rf"(?s)\d{{1,9}}(?:{ordinal_endings})\b|{_NUMBER}|.", word):
        is_a_letter = len(token) == 1 and is_letter(token)
        if tokens and is_a_letter and (is_letter(tokens[-1][0]) or token in "\ufe0f\u200d"):
            tokens[-1] += token
        else:
            tokens.append(token)
    return tokens


def _number(token: str, language: str) -> Readings:
    mark = decimal_mark(language)
    if token[0] == "-":
        minus = _minus(language)
        return tuple(f"{minus} {reading}" for reading in _number(token[1:], language))
    if ":" in token:
        return _time(token.split(":"), language)
    if re.fullmatch(rf"[1-9]\d{{0,2}}(?:[^{mark}\d]\d{{3}}|([.,])\d{{3}}(?:\1\d{{3}})+)", token):
        return spell_digits(re.sub(r"\D", "", token), language)
    if grouped := re.fullmatch(r"([1-9]\d{0,2}(?:([.,])\d{3})+)(?!\2)[.,](\d+)", token):
        token = re.sub(r"\D", "", grouped[1]) + mark + grouped[3]
    groups = re.split("[.,]", token)
    if len(groups) == 1:
        return _whole(token, language)
    point = decimal_word(language)
    if len(groups) > 2:
        return (f" {point} ".join(_whole(group or "0", language)[0] for group in groups),)
    whole, decimals = groups
    if not point:
        return (f"{whole or 0}{mark}{decimals}",)
    first, rest = _whole(whole, language)[0] if whole else "", _whole(decimals, language)[0]
    readings = [f"{first} {point} {_one_by_one(decimals, language)}", f"{first} {point} {rest}"]
    # A price is said without the point.
    return (*readings, f"{first} {rest}") if whole and len(decimals) == 2 else tuple(readings)


def _whole(digits: str, language: str) -> Readings:
    one_by_one = _one_by_one(digits, language)
    is_english = language.startswith("en")
    if (len(digits) > 1 and digits[0] == "0") or len(digits) > MAX_SPELLED_DIGITS:
        return (one_by_one, one_by_one.replace("zero", "oh")) if is_english else (one_by_one,)
    readings = spell_digits(digits, language)
    if len(digits) < 3:
        return readings
    in_pairs: Readings = ()
    if is_english and len(digits) < 5 and not digits.endswith("00"):
        in_pairs = _time([digits[:-2], digits[-2:]], language)
    elif len(digits) == 4 and digits[1] != "0":
        in_pairs = spell_year(int(digits), language)
    readings = tuple(dict.fromkeys((readings[0], *in_pairs, *readings[1:])))
    return readings if digits.endswith("00") else (*readings[:3], one_by_one)


def _minus(language: str) -> str:
    minus = spell_digits("-1", language)[0].removesuffix(spell_digits("1", language)[0]).strip()
    return "minus" if minus == "-" else minus


def _price(units: str, cents: str, sign: str, *, language: str) -> Readings:
    base = language.partition("-")[0]
    whole, part = (spell_digits(str(int(digits)), language)[0] for digits in (units, cents))
    name = _SIGN_WORDS.get(base, {}).get(sign, (sign,))[-1 if int(units) == 1 else 0]
    if not int(cents):
        return (f"{whole} {name}",)
    in_full = [f"{whole} {name} and {part} {_CENTS[sign]}"] if base == "en" else []
    if in_full and not int(units):
        return (f"{part} {_CENTS[sign]}", *in_full)
    as_written = _number(units + decimal_mark(language) + cents, language)
    return (
        f"{whole} {name} {part}",
        *in_full,
        f"{whole} {part}",
        *(f"{number} {name}" for number in as_written),
    )


def _fraction(above: int, below: int, language: str) -> Readings:
    """Nothing if the language's word is not known. It may be a date too, so the numbers follow."""
    base = language.partition("-")[0]
    first, second = (spell_digits(str(number), language)[0] for number in (above, below))
    named = _HALF.get(base, ()) if (above, below) == (1, 2) else ()
    if base == "en" and above < below > 2:
        names = ("quarter",) * (below == 4) + spell_ordinal(below, language)
        counts = (first, "a") if above == 1 else (first,)
        named = tuple(f"{count} {name}{'s' * (above > 1)}" for count in counts for name in names)
    elif base == "de" and above < below > 2:
        named = (f"{'ein' if above == 1 else first} {spell_ordinal(below, language)[0]}l",)
    return (*named, f"{first} {second}") if named else ()


def _time(groups: list[str], language: str) -> Readings:
    base = language.partition("-")[0]
    hour, *rest = (_number(group.lstrip("0") or "0", language)[0] for group in groups)
    if len(groups) > 2 or len(groups[1]) != 2:
        return (" ".join([hour, *rest]),)
    minutes = "" if groups[1] == "00" else rest[0]
    if base == "en":
        oh = "oh " * (groups[1][0] == "0")
        return (f"{hour} {oh}{minutes}",) if minutes else (f"{hour} o'clock", hour)
    counted = "ein" if hour == "eins" else hour
    return (f"{counted} {_CLOCK_WORDS.get(base, '')} {minutes}", f"{hour} {minutes}")


def _one_by_one(digits: str, language: str) -> str:
    return " ".join(spell_digits(digit, language)[0] for digit in digits)
