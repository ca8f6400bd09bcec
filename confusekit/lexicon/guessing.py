"""Pronunciations by rule (G2P), with the variants that espeak-ng alone would miss."""

import os
import re
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cache, lru_cache, partial
from itertools import chain, repeat, takewhile
from typing import TypeAlias

from confusekit.aside import Aside
from confusekit.lexicon import espeak
from confusekit.lexicon.espeak_notation import to_plain_ipa
from confusekit.phonetics.accents import has_contrastive_stress
from confusekit.phonetics.features import is_vowel
from confusekit.phonetics.inventory import canonical, canonical_texts
from confusekit.phonetics.ipa import STRESS, Pronunciation, UnknownPhone

# espeak-ng cuts off a word of about 160 bytes, so a longer one is read in pieces.
_MAX_BYTES = 144
_PIECE = re.compile(r".{1,36}", re.DOTALL)
_ROMAN_NUMERAL = re.compile(r"[ivx]{2,5}")
# Unstressed vowels on which dictionaries disagree with espeak-ng. Each rule makes one variant.
_REDUCTIONS = {
    "en": (
        (re.compile(r"ᵻ|(?<=\S )ɪ(?= (?![ŋkʃvɹ]|dʒ)\S)"), "ə"),
        (re.compile(r"(?:(?<=^[bd] )|(?<=ɹ ))[ᵻɪ](?= .*ˈ)"), "i"),
    ),
    "de": (
        (re.compile(r"(?<= )(?<!ts )(?:ɛ|eː?)(?= [^ɾr])"), "ə"),
        (re.compile(r"(?<= )[aɑ](?= [^ ɾrŋx] [ˈˌ]?[aɑeɛəɜiɪoɔuʊyø]|$)"), "aː"),
    ),
}
# Read as one word, "hundertsieben" gets the sound of a z, and "neunundneunzig" that of a d.
_GERMAN_NUMBER_JOINT = re.compile(
    "(?:(?<=hundert)|(?<=tausend))(?=ein|zw|drei|vier|fünf|sech|sieb|acht|neun|zehn|elf)"
    r"|(?<=[nirfst])(?=und\w{3,5}[zß]ig)|(?<=[nirfst]und)(?=\w{3,5}[zß]ig)"
)
# Letters of scripts that no voice reads, with nothing in common in their code points.
_FOREIGN_LETTERS = "\ua500\u1681"
# Greek, Cyrillic, Hebrew and Arabic, whose words the English voices spell letter by letter.
_SPELLED_IN_ENGLISH = re.compile("[\u0370-\u06ff]{2}")
# These voices read a Latin word letter by letter, or as pinyin. Shorter words are mostly initials.
_BORROWED = re.compile("[a-z]{4,}")
_BORROWING = ("cmn", "cmn-latn-pinyin", "ja")
# espeak-ng drops vowels and tones of Thai, and most vowels of Hebrew.
LOSES_SOUNDS = re.compile("[\u0e01-\u0e4e\u05d0-\u05ea]")
_MANY_WORDS = 2000
_MOST_REMEMBERED = 100_000
_Guesses: TypeAlias = dict[str, tuple[Pronunciation, ...]]


@lru_cache(maxsize=1 << 16)
def guess(word: str, language: str) -> tuple[Pronunciation, ...]:
    """Nothing if espeak-ng has no sound for the word, or cannot read one of its letters."""
    return _guess_all([word], language)[word]


def guess_many(words: Sequence[str], language: str) -> _Guesses:
    """Quicker than one by one. None of the new words if one has an unknown phone: ask `guess`."""
    known = _remembered(language)
    if len(known) > _MOST_REMEMBERED:
        known.clear()
    with suppress(UnknownPhone):
        known |= _guess_on_two_cores([w for w in dict.fromkeys(words) if w not in known], language)
    return {word: found for word in words if (found := known.get(word))}


@cache
def _remembered(language: str) -> _Guesses:
    """`fix` and `--since` read much the same words again, with a new pronouncer."""
    return {}


def _guess_on_two_cores(words: list[str], language: str) -> _Guesses:
    if len(words) < _MANY_WORDS:
        return _guess_all(words, language)
    # espeak-ng reads one word at a time in a process.
    with closing(Aside(partial(_guess_all, words[1::2], language), os.cpu_count() or 1)) as aside:
        answer = aside.ask(dict)
        return _guess_all(words[::2], language) | answer()


def _guess_all(words: Sequence[str], language: str) -> _Guesses:
    readings = [_readings(word, language) for word in words]
    texts = iter(canonical_texts(list(chain.from_iterable(readings)), language))
    return {
        word: _in_a_sentence(word, [tuple(next(texts).split()) for _ in own], language)
        if own
        else ()
        for word, own in zip(words, readings, strict=True)
    }


def _readings(word: str, language: str) -> list[str]:
    if LOSES_SOUNDS.search(word) or (language[:2] == "en" and _SPELLED_IN_ENGLISH.search(word)):
        return []
    if language in _BORROWING and _BORROWED.fullmatch(word):
        return [_transcribe(word, "en-gb")]
    is_number = language == "de" and ("und" in word or "tausend" in word)
    text = _transcribe(_GERMAN_NUMBER_JOINT.sub(" ", word) if is_number else word, language)
    is_suspect = not word.isascii() and any(map(_is_unreadable, word, repeat(language)))
    return [] if is_suspect and _names_a_letter(text, language) else _reduced_vowels(text, language)


def _in_a_sentence(
    word: str, variants: list[Pronunciation], language: str
) -> tuple[Pronunciation, ...]:
    """espeak-ng reads a word as if it were said alone."""
    if len(word) == 1 or word.endswith("'"):
        variants.insert(0, _before_a_word(word, language))
    elif _ROMAN_NUMERAL.fullmatch(word):
        variants = [_without_roman(phones, language) for phones in variants]
    elif has_contrastive_stress(language) and _is_clitic(word, variants[0], language):
        variants = list(map(_unstressed, variants))
    return tuple(dict.fromkeys(filter(None, variants)))


def as_written(text: str, language: str) -> Pronunciation:
    """espeak-ng's one reading; for a letter, its name."""
    return canonical(_transcribe(text, language), language)


def _transcribe(word: str, language: str) -> str:
    pieces = [word] if len(word.encode()) <= _MAX_BYTES else _PIECE.findall(word)
    return to_plain_ipa(" ".join(map(espeak.transcribe, pieces, repeat(language))), language)


def _reduced_vowels(text: str, language: str) -> list[str]:
    if not (rules := _REDUCTIONS.get(language.partition("-")[0])):
        return [text]
    return list(dict.fromkeys([text, *(pattern.sub(vowel, text) for pattern, vowel in rules)]))


def _before_a_word(word: str, language: str) -> Pronunciation:
    """On their own, Russian "в" and French "y" and "l'" are read as names of letters."""
    if not word[0].isalpha() or language.startswith(("en", "de")):
        return ()
    carrier = "a" if word[-1] == "'" else "мама" if "а" <= word <= "я" else "mama"
    tail = _unstressed(as_written(carrier, language))
    phones = as_written(word + " " * (word[-1] != "'") + carrier, language)
    return phones[: -len(tail)] if tail and _unstressed(phones)[-len(tail) :] == tail else ()


def _is_clitic(word: str, phones: Pronunciation, language: str) -> bool:
    """On its own every word is stressed. In a sentence Spanish "él" is, and "el" is not."""
    if sum(map(is_vowel, phones)) != 1:
        return False
    in_sentence = _before_a_word(word, language)
    return bool(in_sentence) and in_sentence == _unstressed(in_sentence)


def _without_roman(phones: Pronunciation, language: str) -> Pronunciation:
    """Some voices say "roman six" for "vi"."""
    prefix = _shared_start(("iii", "xx"), language)
    return phones[len(prefix) :] if _unstressed(phones[: len(prefix)]) == prefix else phones


def _names_a_letter(text: str, language: str) -> bool:
    """Whether the word for "letter" occurs, which is what espeak-ng says for one it lacks."""
    marker = _shared_start(tuple(_FOREIGN_LETTERS), language)
    return len(marker) > 2 and "".join(marker) in "".join(_unstressed(canonical(text, language)))


@lru_cache(maxsize=1 << 12)
def _is_unreadable(letter: str, language: str) -> bool:
    return letter.isalpha() and _names_a_letter(_transcribe(letter, language), language)


@cache
def _shared_start(words: tuple[str, ...], language: str) -> Pronunciation:
    first, second = (_unstressed(as_written(word, language)) for word in words)
    return tuple(
        a for a, _ in takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    )


def _unstressed(phones: Pronunciation) -> Pronunciation:
    return tuple(phone.lstrip(STRESS) for phone in phones)
