"""Phonetic alphabets as IPA, and which of them a file is written in."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Literal

from confusekit.phonetics.inventory import readings
from confusekit.phonetics.ipa import STRESS, Pronunciation, UnknownPhone

Alphabet = Literal[
    "IPA",
    "ARPAbet",
    "German ARPAbet",
    "SAMPA",
    "X-SAMPA",
    "UPS",
    "Sphinx French",
    "Sphinx Italian",
    "Sphinx Russian",
    "Sphinx Spanish",
    # A model's own names, which say nothing of their sounds.
    "own names",
]
# Starts a phone that is one of an acoustic model's own, and not IPA.
OWN = "="


def _table(pairs: str) -> dict[str, str]:
    items = pairs.split()
    return dict(zip(items[::2], items[1::2], strict=True))


# CMUdict's 39 phonemes, in the inventory of US English.
CMU_PHONES = _table(
    "AA ɑ AE æ AH ə AO ɔ AW aʊ AY aɪ EH ɛ ER ɚ EY eɪ IH ɪ IY i OW oʊ OY ɔɪ UH ʊ UW u B b CH tʃ D d "
    "DH ð F f G ɡ HH h JH dʒ K k L l M m N n NG ŋ P p R ɹ S s SH ʃ T t TH θ V v W w Y j Z z ZH ʒ"
)
_ARPABET = CMU_PHONES | _table(
    "AX ə AXR ɚ IX ɨ UX ʉ OH ɒ EA ɛə IA ɪə UA ʊə DX ɾ NX n EL l̩ EM m̩ EN n̩ ENG ŋ̩ Q ʔ WH ʍ H h HV h "
    "BD b DD d GD ɡ KD k PD p TD t TS ts"
)
# The phone set of CMU Sphinx's German models.
_GERMAN_ARPABET = _ARPABET | _table(
    "AH a AAH aː AAAH aː AO o OO ɔ OOH oː OOOH ɔː OH ø OHH øː OE œ OI ɔʏ EE e EEH eː EHH ɛː ER ɜ "
    "ERH ɜː EX ɐ IIH iː UH u UU ʊ UUH uː UE y YY ʏ YYH yː VV ʌ CC ç X x PF pf RR ʁ HHH ɥ"
)
_SPHINX: dict[str, Alphabet] = {
    "es": "Sphinx Spanish",
    "fr": "Sphinx French",
    "it": "Sphinx Italian",
    "ru": "Sphinx Russian",
}
# Sets in which each phone has a name. UPS is the English part of Microsoft's Universal Phone Set.
_NAMED: dict[Alphabet, dict[str, str]] = {
    "UPS": _ARPABET
    | _table("AI aɪ AU aʊ EI eɪ OI ɔɪ I i O oʊ U u Q ɒ J j AOX ɔə EHX ɛə IYX iə OWX oə UWX uə")
    | _table("S1 ˈ S2 ˈ . . ER ɜ rho ˞"),
    "Sphinx French": {letter * 2: letter for letter in "abdfgiklmnpstvwz"}
    | _table("ai ɛ an ɑ̃ au o ch ʃ ee ə ei e eu ø gn ɲ in ɛ̃ jj ʒ oe œ on ɔ̃ oo ɔ ou u rr ʁ un œ̃")
    | _table("uu y uy ɥ yy j"),
    "Sphinx Italian": {name: name for name in (*"abdefgijklmnoprstuvwz", "dz", "ts")}
    | {f"{vowel}1": STRESS + vowel for vowel in "aeiou"}
    | _table("EE ˈɛ OO ˈɔ JJ ɲ LL ʎ SS ʃ dZZ dʒ tSS tʃ nf n ng n"),
    "Sphinx Russian": {letter: letter for letter in "bdfgjklmnprstvz"}
    | {f"{letter}j": f"{letter}ʲ" for letter in "bdfgklmnprstvz"}
    | {f"{vowel}{stress}": STRESS * stress + vowel for vowel in "aeiou" for stress in (0, 1)}
    | _table("y0 ɨ y1 ˈɨ c ts ch tʃʲ h x hj xʲ sch ɕ sh ʃ zh ʒ"),
    "Sphinx Spanish": {letter: letter for letter in "abdefgiklmnopstu"}
    | _table("ch tʃ gn ɲ j x ll ʎ r ɾ rr r x ks y ʝ z θ"),
}
# Sphinx's TIDIGITS model names each phone after its word, as in II_three.
_TIDIGITS = _table("E_seven EH I_six IH II_three IY II_zero IY OO_two UW")
_XSAMPA = _table(
    r"""
    A ɑ B β C ç D ð E ɛ F ɱ G ɣ H ɥ I ɪ J ɲ K ɬ L ʎ M ɯ N ŋ O ɔ P ʋ Q ɒ R ʁ S ʃ T θ U ʊ V ʌ W ʍ X χ
    Y ʏ Z ʒ @ ə { æ } ʉ 1 ɨ 2 ø 3 ɜ 4 ɾ 5 ɫ 6 ɐ 7 ɤ 8 ɵ 9 œ & ɶ ? ʔ " ˈ % ˌ ' ʲ : ː :\ ː $ . ` ˞
    d` ɖ l` ɭ n` ɳ r` ɽ s` ʂ t` ʈ z` ʐ r\` ɻ h\ ɦ j\ ʝ l\ ɺ p\ ɸ r\ ɹ s\ ɕ v\ ʋ x\ ɧ z\ ʑ B\ ʙ G\ ɢ
    H\ ʜ I\ ᵻ J\ ɟ K\ ɮ L\ ʟ M\ ɰ N\ ɴ O\ ʘ R\ ʀ U\ ᵿ X\ ħ @\ ɘ 3\ ɞ ?\ ʕ <\ ʢ >\ ʡ !\ ǃ |\ ǀ |\|\ ǁ
    =\ ǂ -\ ‿ b_< ɓ d_< ɗ g_< ɠ J\_< ʄ G\_< ʛ _h ʰ _j ʲ _w ʷ _G ˠ _?\ ˤ _> ʼ _n ⁿ _l ˡ
    """
) | {
    sign: chr(int(code, 16))
    for sign, code in _table(
        "~ 303 _~ 303 = 329 _= 329 _^ 32f ^ 32f _0 325 _v 32c _t 324 _k 330 _d 32a _a 33a _m 33b "
        '_+ 31f _- 320 _" 308 _r 31d _o 31e _e 334 _} 31a _X 306 _ 361'
    ).items()
}
_SAMPA = _XSAMPA | {"'": "ˈ", ",": "ˌ"}
_XSAMPA_SIGN = re.compile("|".join(map(re.escape, sorted(_SAMPA, key=len, reverse=True))) + "|.")
_ARPABET_TOKEN = re.compile(r"([A-Z]+|[a-z]+)([012]?)(?:_[BIES]|_[a-z]{2}\w*)?")
# Kaldi marks a phone's place in its word.
_WORD_POSITION = re.compile(r"_[BIES]$")
_NO_SAMPA_PHONE = re.compile(r"(?=.*[aeiou])[a-z]{3,}|[aeiouy][mn]|s?ch|[sz]h|ng|gn|[a-z]+[0-5]")
_BARE_ASPIRATE = re.compile(r"^([ptkbdg])h$")
_SILENCE = re.compile(
    r"(?i:sil|sp|spn|nsn|nspc|lau|pau|noise|oov|unk|garbage|breath|cough|laugh(?:ter)?|<\w+>|\+\w+\+)(_[BIES])?|#\d+|_"
)


def is_silence(token: str) -> bool:
    """Whether a recogniser's phone stands for a pause or a noise."""
    return _SILENCE.fullmatch(token) is not None


def without_position(name: str) -> str:
    return _WORD_POSITION.sub("", name)


def alphabet_of_model(names: Collection[str], language: str) -> Alphabet:
    """The alphabet of phones that are one name each.

    Nearly any name can be read as X-SAMPA, so "neuf", "an" or "sh" mark a set as a model's own.
    """
    speech = {without_position(name) for name in names if not is_silence(name)}
    alphabet = recognise_alphabet(speech, language)
    is_own = alphabet.endswith("SAMPA") and any(map(_NO_SAMPA_PHONE.fullmatch, speech))
    # A few accented letters among capitals and signs are no IPA either.
    is_own |= alphabet == "IPA" and any(re.search("[A-Z@]", name) for name in speech)
    return "own names" if is_own else alphabet


def recognise_alphabet(tokens: Collection[str], language: str = "en-us") -> Alphabet:
    """The alphabet of a set of phones, or of pronunciations written without spaces."""
    tokens = {token for token in tokens if not is_silence(token)}
    if sphinx := _SPHINX.get(language.partition("-")[0]):
        bare = {_WORD_POSITION.sub("", token) for token in tokens}
        own = {name for name in bare & _NAMED[sphinx].keys() if name[1:]} - {"rr", "ts", "dz"}
        if len(own) > len(bare - _NAMED[sphinx].keys()):
            return sphinx
    names = [_arpabet_name(token)[0] for token in tokens]
    known = [name for name in names if name in _GERMAN_ARPABET]
    # Single letters, and a few pairs, are phones in the other alphabets too.
    text = "".join(_WORD_POSITION.sub("", token) for token in tokens)
    is_uniform = text.isascii() and (text.isupper() or text.islower())
    shared = ("TS", "PF", "OI") if is_uniform else ("TS", "PF", "OI", "OY", "AW", "OW")
    evidence = sum(len(name) > 1 and name not in shared for name in known)
    if evidence >= max(len(names) - len(known), 1):
        german_only = sum(name not in _ARPABET for name in known)
        has_stress = any(_arpabet_name(token)[1] for token in tokens)
        is_german = german_only > 3 or (language == "de" and not has_stress)
        return "German ARPAbet" if is_german else "ARPAbet"
    if not all(token.isascii() for token in tokens):
        return "IPA"
    # The apostrophe is a stress mark in SAMPA, and palatalises the sound before it in X-SAMPA.
    marks_stress = any(re.search(r"(^|[-.])'", token) for token in tokens)
    cannot_palatalise = language.startswith(("en", "de")) and "'" in "".join(tokens)
    return "SAMPA" if marks_stress or cannot_palatalise else "X-SAMPA"


@lru_cache(maxsize=1 << 12)
def to_ipa(token: str, alphabet: Alphabet) -> str:
    """One phone, or a pronunciation without spaces. Silence is the empty string."""
    if is_silence(token):
        return ""
    if alphabet in _NAMED:
        if (name := _WORD_POSITION.sub("", token)) not in _NAMED[alphabet]:
            raise UnknownPhone(token, alphabet)
        return _NAMED[alphabet][name]
    if alphabet.endswith("ARPAbet"):
        name, stress = _arpabet_name(token)
        ipa = (_ARPABET if alphabet == "ARPAbet" else _GERMAN_ARPABET).get(name)
        if ipa is None:
            raise UnknownPhone(token, alphabet)
        return STRESS * (stress in ("1", "2")) + ipa
    token = _BARE_ASPIRATE.sub(
        r"\1ʰ" if alphabet == "IPA" else r"\1_h", _WORD_POSITION.sub("", token)
    )
    if alphabet == "IPA":
        return token
    table = _SAMPA if alphabet == "SAMPA" else _XSAMPA
    signs = _XSAMPA_SIGN.findall(token)
    for sign in signs:
        if sign not in table and not re.fullmatch(r"[-a-z.#|/]", sign):
            raise UnknownPhone(sign, alphabet, token)
    return "".join(table.get(sign, sign) for sign in signs)


def read_phones(text: str, alphabet: Alphabet, language: str) -> list[Pronunciation]:
    """A transcription in the inventory of the language: one reading, more if it is ambiguous."""
    return readings(as_ipa([text], alphabet)[0], language)


def as_ipa(texts: Sequence[str], alphabet: Alphabet) -> list[str]:
    """Transcriptions respelled in the IPA, each distinct token once."""
    tokens = " \n ".join([" ".join(text.split()) for text in texts]).split(" ")
    table = {
        token: to_ipa(token, alphabet) if token.strip() else token
        for token in dict.fromkeys(tokens)
    }
    return " ".join(map(table.__getitem__, tokens)).replace(" ˞", "˞").split(" \n ")[: len(texts)]


def map_phone_names(names: Collection[str], language: str) -> dict[str, Pronunciation]:
    """The phones that each of an acoustic model's phone names stands for.

    Most names are one phone; "EN" is two. Silence, noise and unknown names are left out.
    """
    alphabet = recognise_alphabet(names, language)
    mapped = {}
    for name in names:
        try:
            if phones := read_phones(name, alphabet, language)[0]:
                mapped[name] = phones
        except UnknownPhone:
            continue
    return mapped


def _arpabet_name(token: str) -> tuple[str, str]:
    """The name in capitals and the stress digit; empty strings for a token of another form."""
    match = _ARPABET_TOKEN.fullmatch(_TIDIGITS.get(token, token))
    return (match[1].upper(), match[2]) if match else ("", "")
