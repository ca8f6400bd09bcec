"""What each language's inventory keeps apart, and which spellings it takes for one sound."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from confusekit.phonetics.ipa import VOWELS

# Stands, with a space on each side, between pronunciations that are rewritten as one text.
BETWEEN = "\0"
Rewrites = tuple[tuple[re.Pattern[str], str], ...]


@dataclass(frozen=True, eq=False)
class Accent:
    # Runs of segments that are read together, each with the phones that it becomes.
    folds: dict[str, str]
    # Diacritics that tell no words apart.
    ignored: str = ""
    # Replacements in the text as it was written, and then in its folded phones, each of which has
    # a space on both sides.
    before: Rewrites = ()
    after: Rewrites = ()
    # Spellings that stand for either of two sounds, each with the one that it is not folded to.
    ambiguous: tuple[tuple[str, str], ...] = ()


def _folds(table: str) -> dict[str, str]:
    """`a,b>c+d` folds a and b to the phones c and d; a lone `ab` is one phone."""
    folds = {}
    for rule in unicodedata.normalize("NFD", table).replace("c\u0327", "ç").split():
        spellings, arrow, phones = rule.partition(">")
        for spelling in spellings.split(","):
            folds[spelling] = phones.replace("+", " ") if arrow else spelling
    return folds


def _rewrites(*rules: tuple[str, str]) -> Rewrites:
    return tuple((re.compile(pattern), replacement) for pattern, replacement in rules)


_DETAIL = "".join(map(chr, range(0x300, 0x361))).replace("\u0329", "") + "ʰʲʷˠˤˀʼⁿˡ˞"
_SYLLABIC_CONSONANTS = "n̩>ə+n m̩>ə+m l̩,ɫ̩>ə+l ŋ̩>ə+n "
_VOWEL = "ˈ?[iyuɪʏʊeøoəɛœɜɔæɐaɑɒɚ]"
_CONSONANT = f"[^ ˈ{BETWEEN}{''.join(sorted(VOWELS))}]"

_ANY = Accent(
    _folds("tʃ dʒ ts dz tɕ dʑ ʈʂ,tʂ>ʈʂ ɖʐ,dʐ>ɖʐ aɪ aʊ ɔɪ eɪ oʊ əʊ"),
    # espeak-ng doubles some long consonants and marks the length of others.
    after=_rewrites((rf"(?<= )({_CONSONANT}[^ ː]*) \1(?= )", r"\1ː")),
)

_ENGLISH = _SYLLABIC_CONSONANTS + (
    "tʃ dʒ aɪ,aj,ai,ɑɪ,ʌɪ>aɪ aʊ,aw,au,ɑʊ,æʊ,ʌʉ,aʉ>aʊ ɔɪ,ɔj,oɪ,oj,ɔi>ɔɪ eɪ,ej,ei,ɛɪ,eː>eɪ "
    "oʊ,ɔʊ,ow,ou,əʊ,əw,o,oː>oʊ ʌ,ɐ,ɘ,ɵ,ɤ>ə ɨ,ʏ>ɪ ʉ,ɯ,yː>u y>j a>æ aː,ɶ>ɑ e>ɛ ɹ̩,r̩>ɚ ɾ̃>n ɔː>ɔ "
    "r,ɻ,ʁ,ʀ>ɹ ɫ,ʎ,ɬ,ɭ>l ɲ,ɳ>n ɱ>m c,q,x,χ>k ɟ,ɣ>ɡ ç,ɦ>h ʍ>w ɾ,ʈ>t ɖ>d β,ʋ>v "
)
_ENGLISH_BEFORE = _rewrites(
    # Some sources write a diphthong as two phones.
    ("([eoa])(?<![^ ˈ'ˌ].) (?:(?<=e )(?=ɪ)|(?<=o )(?=ʊ)|(?<=a )(?=[ɪʊ]))", r"\1"),
    # The Montreal Forced Aligner writes /j/ and /w/ as a quality of the consonant before them.
    ("([cɟçɲʲ](?:(?<=c)ʰ)?) (?=[ʉʊəɚ])", r"\1 j "),
    ("ʷ(?! ?w)", " w"),
    ("ɲ(?= [cɟ])", "ŋ"),
)
# A glottal stop is a /t/, but before a word it is no phone.
_ENGLISH_AFTER = _rewrites((f" (?<![^{BETWEEN}] )ʔ ", " "), ("ʔ", "t"))
_AMERICAN = Accent(
    _folds(_ENGLISH + "ɒ>ɔ ɜ,ø,œ,ɞ>ɚ oːɹ,oɹ,or,oːr>ɔ+ɹ"),
    _DETAIL + "ː",
    _ENGLISH_BEFORE + _rewrites(("[əɚɝʌɜ](?:(?<=ɜ)ː)?([ˈˌ.]?)[ɹr]", r"ɚ\1")),
    _ENGLISH_AFTER,
    ambiguous=(("ɒ", "ɑ"), ("ɾ", "d"), ("ɨ", "ə"), ("ᵻ", "ə"), ("ə ɹ", "ɚ")),
)
_BRITISH = Accent(
    _folds(_ENGLISH + "ɪə,iə>ɪə ɛə,eə,ɛː>ɛə ʊə ɒː>ɔ ø,œ,ɞ>ɜ"),
    _DETAIL + "ː",
    _ENGLISH_BEFORE,
    _ENGLISH_AFTER + _rewrites(("(?<=[ ˈ])([ɪɛʊ]) ə(?= )", r"\1ə"), ("(?<= )i ə(?= )", "ɪə")),
)
_GERMAN = Accent(
    _folds(
        _SYLLABIC_CONSONANTS + "tʃ dʒ ts pf aɪ,ai,ae,ɑɪ>aɪ aʊ,au,ao,ɑʊ>aʊ ɔʏ,ɔø,ɔɪ,ɔy,oɪ,ɔi>ɔʏ "
        # Tense vowels are short only where unstressed, and the sources disagree on that.
        "i,iː>iː y,yː>yː u,uː>uː e,eː,eɪ>eː ø,øː,œː,ɜː>øː o,oː,oʊ,əʊ>oː ɛː aː,ɑː>aː ɑ,ʌ>a ɒ>ɔ "
        "ɔː>ɔ æ>ɛ ɜ,ɚ>ɐ r,ɾ,ʀ,ɹ>ʁ χ>x ɳ>ŋ ɫ>l ʔ> ã,ɑ̃,ãː,ɑ̃ː>ã õ,ɔ̃,õː,ɔ̃ː>õ ɛ̃,ẽ,ɛ̃ː,ẽː>ɛ̃ œ̃,œ̃ː>œ̃"
    ),
    _DETAIL + "ː",
    _rewrites(
        # A short i before a vowel is a glide, as in "Nation".
        ("(?<![aɔeɛɑ'ˈ])[iɪ]\u032f?(?=[-. ]?[ˈ'ˌ]?[aɑeɛoɔuʊøœ])", "j"),
        ("(?<![^ ˈ'ˌ])(a(?= [ɪʊ])|ɔ(?= [ʏɪ])) ", r"\1"),
    ),
    _rewrites(
        # An r that closes a syllable is a vowel.
        (f"(?<= )ə (?:ʁ )+(?!{_VOWEL})", "ɐ "),
        (rf"({_VOWEL}\S*) (?:ʁ )+(?!{_VOWEL})", r"\1 ɐ "),
        (rf"(?<=[bdfɡklmnpstvzçŋʃʁx] )ɐ ʁ (?={_VOWEL})", "ə ʁ "),
        ("(?<= )t ([sʃ])(?= )", r"t\1"),
        ("(?<= )p f(?= )", "pf"),
        # Where two parts of a word meet in one consonant, it is said once.
        (r"(?<= )([ptkfsʃmnl]) (?=\1)", ""),
    ),
)


def has_contrastive_stress(language: str) -> bool:
    """Whether the place of the stress alone tells words apart, as in papa and papá."""
    return language.partition("-")[0] in ("an", "bg", "ca", "el", "es", "grc", "it", "pap", "pt")


@cache
def accent_of(language: str) -> Accent:
    if language == "en-us":
        return _AMERICAN
    return {"en": _BRITISH, "de": _GERMAN}.get(language.partition("-")[0], _ANY)
