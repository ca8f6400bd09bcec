"""Korean: Hangul by the sound changes of the Standard Pronunciation Rules (표준 발음법)."""

import re

from confusekit.lexicon.scripts.readers import ScriptReader

# In the order of Unicode's syllables. A capital is a tense consonant, c is ㅈ, and - is nothing.
_ONSETS = "k K n t T l m p P s S - c C cʰ kʰ tʰ pʰ h"
# ㅐ and ㅔ have merged for most speakers, and so have ㅙ, ㅚ and ㅞ.
_VOWELS = "a e ja je ʌ e jʌ je o wa we we jo u wʌ we wi ju ɯ ɰi i"
_CODAS = "- k K kS n nc nh t l lk lm lp lS ltʰ lpʰ lh m p pS s S ŋ c cʰ kʰ tʰ pʰ h"
_FIRST_SYLLABLE = 0xAC00
# In order, on text in which a full stop ends each syllable.
_CHANGES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # 같이, 굳이, 닫히다
        (r"tʰ\.i|t\.hi", ".cʰi"),
        (r"t\.i", ".ci"),
        # ㅎ aspirates a stop on either side of it, and is otherwise lost at the end of a syllable.
        (r"h\.([ktc])(?!ʰ)", r".\1ʰ"),
        (r"h\.s", ".S"),
        (r"(?<=[nl])h\.|h\.(?=[aeiouʌɯjwɰ])", "."),
        (r"(?:(?<=n)(c)|([kp])[ʰS]?)\.h", r".\1\2ʰ"),
        (r"K\.h", ".kʰ"),
        (r"(?<!l)[tsSc]ʰ?\.h", ".tʰ"),
        # Before a vowel, the last consonant opens the next syllable.
        (r"([^aeiouʌɯŋ.ʰ]ʰ?)\.(?=[aeiouʌɯjwɰ])", r".\1"),
        # A syllable ends in one of seven consonants. A stop there, said or not (!), makes the
        # next consonant tense.
        (r"lk\.k(?!ʰ)", "l.K"),
        (r"(?:(n)c|l(m)|(l)(?:p|S|tʰ))\.", r"\1\2\3!."),
        (r"(?:lk|kS|kʰ|K)\.", "k."),
        (r"(?:lpʰ|pS|pʰ)\.", "p."),
        (r"[tsSch]ʰ?\.", "t."),
        *((rf"(?<=[ktp!]\.){plain}(?!ʰ)", plain.upper()) for plain in "ktpsc"),
        ("!", ""),
        # 신라, 칼날, 종로, 국물
        (r"n\.l|l\.n", "l.l"),
        (r"(?<=[mŋkpt]\.)l", "n"),
        *((rf"{stop}(?=\.[nm])", nasal) for stop, nasal in ("kŋ", "tn", "pm")),
        # 희망, 가져
        (r"(?<=[^.])ɰ|(?<=[cC])j|(?<=cʰ)j", ""),
        (r"(?<!l\.)l(?!\.)", "ɾ"),
    )
]
_IPA = str.maketrans(
    {"c": "tɕ", "C": "tɕ\u0348", ".": ""} | {tense: tense.lower() + "\u0348" for tense in "KTPS"}
)


def _read(text: str) -> list[str]:
    letters = "".join(map(_letters, text))
    for pattern, replacement in _CHANGES:
        letters = pattern.sub(replacement, letters)
    return [" ".join(re.findall("[^.]ʰ?", letters)).translate(_IPA)]


def _letters(syllable: str) -> str:
    rest, coda = divmod(ord(syllable) - _FIRST_SYLLABLE, 28)
    onset, vowel = divmod(rest, 21)
    letters = _ONSETS.split()[onset] + _VOWELS.split()[vowel] + _CODAS.split()[coda]
    return letters.replace("-", "") + "."


READER = ScriptReader("confusekit", re.compile("[가-힣]+"), _read)
