"""Finds the words that a voice would say otherwise than the grammar's lexicons do."""

import re
from functools import lru_cache

from confusekit.lexicon import espeak
from confusekit.lexicon.guessing import as_written
from confusekit.lexicon.pronouncer import Pronouncer, Unpronounceable
from confusekit.lexicon.scripts.readers import respelled, script_reader
from confusekit.lexicon.words import Words
from confusekit.logs.spelling import as_spoken
from confusekit.phonetics.ipa import STRESS, Pronunciation, is_nucleus
from confusekit.simulation.voices.voice import Cue


class Prompter:
    """Both kinds of voice read by espeak-ng's rules, which know nothing of the lexicons."""

    def __init__(self, pronouncer: Pronouncer) -> None:
        self._pronouncer = pronouncer
        self._without_lexicons = Pronouncer(pronouncer.language)
        self._cue = lru_cache(None)(self._find_cue)

    def cues(self, words: Words) -> list[Cue]:
        return list(map(self._cue, words))

    def _find_cue(self, word: str) -> Cue:
        language = self._pronouncer.language
        text = " ".join(as_spoken((word,), language))
        known = self._pronouncer.entries([word])[0].pronunciations
        if script_reader(language):
            return self._script_cue(word, text, known[0])
        read = as_written(text, language)
        is_right = any(_sound_alike(read, phones, language) for phones in known)
        return Cue(text, () if is_right else known[0])

    def _script_cue(self, word: str, text: str, phones: Pronunciation) -> Cue:
        """These languages' phones are not in espeak-ng's terms, so spellings are compared."""
        language = self._pronouncer.language
        plain = respelled(word, language)
        try:
            is_right = phones in self._without_lexicons.entries([word])[0].pronunciations
        except Unpronounceable:
            is_right = False
        if language != "cmn":
            return Cue(" ".join(as_spoken((plain,), language)), () if is_right else phones)
        # A Mandarin voice reads no pinyin, and may take the wrong reading of a character.
        is_right &= _letters(text, language) == _letters(
            respelled(text, language), "cmn-latn-pinyin"
        )
        return Cue(text, () if is_right else phones)


def _letters(text: str, language: str) -> str:
    """The consonants and vowels as espeak-ng says them; its tones vary with their neighbours."""
    return re.sub(r"[\s\d_ˈˌɜ]", "", espeak.transcribe(text, language))


def _sound_alike(a: Pronunciation, b: Pronunciation, language: str) -> bool:
    """Stress aside; and in English, the quality of unstressed vowels."""
    if not language.startswith("en"):
        return "".join(a).replace(STRESS, "") == "".join(b).replace(STRESS, "")
    return len(a) == len(b) and all(map(_english_phones_alike, a, b))


def _english_phones_alike(a: str, b: str) -> bool:
    if STRESS not in a + b and is_nucleus(a) and is_nucleus(b):
        return True
    return a.lstrip(STRESS) == b.lstrip(STRESS) or {a, b} == {STRESS + "ɔ", STRESS + "ɑ"}
