"""Repairs espeak-ng's IPA, in which signs of its own notation show through."""

import re
from functools import cache

from confusekit.phonetics.accents import has_contrastive_stress
from confusekit.phonetics.ipa import TONE_LETTERS, TONE_NUMBERS, VOWELS

_TONAL = ("yue", "hak", "vi", "th", "shn", "my", "chr")
_RETROFLEX = {"s": "ʂ", "z": "ʐ", "r": "ɽ", "t": "ʈ", "d": "ɖ", "n": "ɳ", "l": "ɭ", "i": "ɨ"}
_SIGNS = dict(zip('SZNXATDEIOUCJ?`^#"', "ʃʒŋχɑθðɛɪɔʊçɟʔʼʲ\u0325\u0308", strict=True))
# Those without a meaning in the IPA are dropped.
_SIGN = re.compile(rf"[{re.escape(''.join(_SIGNS))}+.\d-]")
_ARABIC_CONSONANT = f"[^_ ˈˌ({VOWELS}][^_ ]*_"
_BY_LANGUAGE = {
    # A word that espeak-ng does not list lacks its short vowels, which are not written. No
    # syllable starts with two consonants, so there must be one between these.
    "ar": [
        (f"^(_?{_ARABIC_CONSONANT})(?=[^_ ˈˌ({VOWELS}])", r"\1ə_"),
        (f"(?<=_)({_ARABIC_CONSONANT * 2})(?=[^_ ˈˌ({VOWELS}])", r"\1ə_"),
    ],
    # espeak-ng has no IPA for the vowel of "kurz".
    "de": [(r"\?\?", "ʊɐ"), ("^(_?(?:f_|ts_)?ɛ_)[ɾr](?=_+ˈ)", r"\1ɐ")],
    "en-us": [("iə_ɹ", "ɪ_ɹ"), ("([ɚʌə]|ɜː)_ɹ", "ɚ"), ("ɾ", "t")],
    "ru": [(r"_ɪ\^", "ʲ"), ("ɭ", "l"), ("y", "ɨ")],
    # The vowel of "huit" and "lui" is a glide.
    "fr": [("y_(?=ˈ?i)", "ɥ_")],
    "lv": [("`", "")],
    # Cantonese comes in a romanisation.
    "yue": [("aa", "aː"), ("nɡ", "ŋ"), ("oe", "œ"), ("eo", "ɵ"), ("yu", "y")],
    "vi": [("e-", "ɛ"), ("y", "ɨ")],
}
_LANGUAGE_FLAG = re.compile(r"\([-\w]+\)")
_DOUBLE_VOWEL = re.compile(f"([{VOWELS}])\\1")


def to_plain_ipa(text: str, language: str) -> str:
    """The phonemes with spaces between them."""
    base = language.partition("-")[0]
    for pattern, replacement in _repairs(language):
        text = pattern.sub(replacement, text)
    text = _LANGUAGE_FLAG.sub("_", text)
    if "ʲ" in text:
        # A palatal mark can be a phoneme of its own.
        text = re.sub("([_ˈˌ]*ʲ)+", "ʲ", re.sub("(?<![^ ])[_ˈˌ]*ʲ", "j", text))
    text = _DOUBLE_VOWEL.sub(lambda m: f"{m[1]}ː", text).replace("ːː", "ː")
    if has_contrastive_stress(language):
        text = text.replace("ˌ", "")
    if base in _TONAL:
        # espeak-ng writes tone 3 as it writes the vowel that it calls 3.
        text = re.sub(r"(?<=[^_ ˈˌ])ɜ|\d+", _tone, text)
    if "." in text:
        text = re.sub(r"([szrtdnl]|(?<!ː)i(?=\. ))\.", lambda m: _RETROFLEX[m[1]], text)
    return _SIGN.sub(lambda m: _SIGNS.get(m[0], ""), text).replace("_", " ")


@cache
def _repairs(language: str) -> list[tuple[re.Pattern[str], str]]:
    own = _BY_LANGUAGE.get(language) or _BY_LANGUAGE.get(language.partition("-")[0], [])
    return [(re.compile(old), new) for old, new in own]


def _tone(match: re.Match[str]) -> str:
    digits = [int(digit) for digit in match[0].replace("ɜ", "3")]
    if len(digits) > 1 and set(digits) <= {1, 2, 3, 4, 5}:
        return " " + "".join(TONE_LETTERS[digit - 1] for digit in digits)
    return " " + "".join(TONE_NUMBERS[digit] for digit in digits)
