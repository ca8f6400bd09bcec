import random
import sys

import pytest

from confusekit import process_copies
from confusekit.lexicon import dictionary, guessing
from confusekit.lexicon.espeak_notation import to_plain_ipa
from confusekit.lexicon.guessing import guess
from confusekit.lexicon.languages import LANGUAGES
from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.phonetics.alphabets import CMU_PHONES
from confusekit.phonetics.features import feature_vector
from confusekit.phonetics.inventory import canonical


def unstressed(variants):
    return {" ".join(phones).replace("ˈ", "") for phones in variants}


@pytest.mark.parametrize(
    "word", ["butter", "roses", "fire", "church", "button", "little", "worry", "hero", "more"]
)
def test_g2p_and_the_dictionary_agree(word):
    assert unstressed(guess(word, "en-us")) & unstressed(dictionary.look_up(word))


@pytest.mark.parametrize(("listed", "made_up"), [("water", "wauter"), ("roses", "rozes")])
def test_homophones_from_two_sources(said, listed, made_up):
    assert not dictionary.look_up(made_up)
    assert set(said(listed)) & set(said(made_up))


def test_english_guesses_use_only_cmudict_phonemes():
    words = random.Random(0).sample(dictionary.words(), 1000)
    used = {
        phone
        for word in words
        for text in unstressed(guess(word, "en-us"))
        for phone in text.split()
    }
    assert used <= set(CMU_PHONES.values())


@pytest.mark.parametrize(
    ("language", "word", "phones"),
    [
        ("de", "zwei", "ts v aɪ"),
        ("de", "kurz", "k ʊ ɐ ts"),
        ("de", "wurde", "v ʊ ɐ d ə"),
        ("de", "Frankfurt", "f ʁ a ŋ k f ʊ ɐ t"),
        ("de", "Staat", "ʃ t aː t"),
        ("de", "Stadt", "ʃ t a t"),
        ("de", "einhundertsieben", "aɪ n h ʊ n d ɐ t z iː b ə n"),
        ("de", "neunundneunzig", "n ɔʏ n ʊ n t n ɔʏ n ts ɪ ç"),
        ("de", "bike", "b aɪ k"),
        ("fr", "football", "f ʊ t b ɔː l"),
        ("fr", "y", "i"),
        ("fr", "l'", "l"),
        ("ru", "в", "v"),
        ("ru", "дверь", "d vʲ e rʲ"),
        ("zh", "是", "ʂ ɨ ˥˩"),
    ],
)
def test_guesses(said, language, word, phones):
    assert said(word, language)[0] == phones


def test_the_unwritten_vowel_of_older_versions():
    assert canonical(to_plain_ipa("k_ˈ??_ts", "de"), "de") == ("k", "ˈʊ", "ɐ", "ts")


@pytest.mark.parametrize(
    ("language", "words"), [("zh", "妈麻马骂"), ("vi", ["ma", "má", "mà", "mả", "mã", "mạ"])]
)
def test_tones_tell_words_apart(said, language, words):
    assert len({said(word, language)[0] for word in words}) == len(words)


def test_words_never_slip():
    words = ["in", "the", "a", "comma", "1.5", "point", "in"]
    together = Pronouncer("en-gb").entries(words)
    assert together == [Pronouncer("en-gb").entries([word])[0] for word in words]
    assert [entry.word for entry in together] == words


def test_every_language_gives_phones_that_have_features():
    words = [*map(str, range(21)), "70", "1000", "mama", "taxi", "chaque", "nyanza", "llyn", "x"]
    for language in LANGUAGES:
        phones = {phone for word in words for variant in guess(word, language) for phone in variant}
        assert len(phones) > 5, language
        assert all(1 in feature_vector(phone) for phone in phones), language


def test_many_words_are_guessed_as_each_is_alone(monkeypatch):
    words = ["lampe", "fenster", "küche", "einundzwanzig", "rollladen"]
    alone = {word: guessing.guess(word, "de") for word in words}
    guessing._remembered.cache_clear()
    monkeypatch.setattr(guessing, "_MANY_WORDS", 2)
    monkeypatch.setattr(process_copies, "_is_allowed", sys.platform == "linux")
    assert guessing.guess_many(words, "de") == alone
    monkeypatch.setattr(guessing.espeak, "transcribe", None)  # They are not guessed again.
    assert guessing.guess_many(words, "de") == alone
