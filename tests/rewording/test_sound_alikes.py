import json
from itertools import product

import pytest

from confusekit.distances.options import make_scorer
from confusekit.rewording.sound_alikes import sound_alikes

GERMAN = """\
licht\tl ɪ ç t
nicht\tn ɪ ç t
lichter\tl ɪ ç t ɐ
an\ta n
dann\td a n
tanne\tt a n ə
rad\tʁ aː t
rat\tʁ aː t
tat\tt aː t
hallo\th a l oː
halle\th a l ə
anna\ta n a
los\tl oː s
"""


@pytest.fixture
def german(write):
    return {"language": "de", "lexicon": write("de.dict", GERMAN)}


@pytest.mark.parametrize("phrase", ["lichtern", "hallo anna", "radlos", "alles an"])
def test_the_closest_words_and_phrase_are_those_of_trying_all(phrase, german):
    scorer = make_scorer(**german)
    words = scorer.pronouncer.vocabulary()
    alone = {word: scorer.distance(phrase, word) for word in words}
    best_pair = min(
        distance
        for a, b in product(words, words)
        if (distance := scorer.distance(phrase, (a, b))) < min(alone[a], alone[b])
        and f"{a} {b}" != phrase
    )
    result = sound_alikes(phrase, top=5, **german)
    del alone["rat"]  # It is listed with "rad".
    assert [entry.distance for entry in result.words] == sorted(alone.values())[:5]
    assert result.phrases[0].distance == best_pair


def test_spellings_of_one_sound_share_a_line(german):
    entries = sound_alikes("tat", top=1, **german).words
    assert [(e.text, e.spellings) for e in entries] == [("rad", ("rat",))]


@pytest.mark.parametrize("measure", ["fused", "perceptual", "hmm"])
def test_homophones_come_first(measure):
    result = sound_alikes("night", top=3, measure=measure)
    assert (result.words[0].text, result.words[0].risk) == ("knight", "high")


def test_english_phrases_cross_word_boundaries_and_favour_common_words():
    common, rare = (sound_alikes("ice cream", top=30, rare=rare) for rare in (False, True))
    assert "i scream" in [entry.text for entry in common.phrases]
    assert "ice cream" not in [entry.text for entry in common.phrases]
    assert rare.words[-1].distance < common.words[-1].distance


def test_the_command(german, run):
    arguments = "suggest", "--sound-alikes", "licht an", "-l", "de"
    refused = run(*arguments)
    assert refused.exit_code == 2
    assert "no dictionary for de; give one with --lexicon" in refused.stderr
    assert "nicht an" in run(*arguments, "--lexicon", "de.dict").stdout
    data = json.loads(run(*arguments, "--lexicon", "de.dict", "--format", "json").stdout)
    assert {"licht", "lichter"} <= {entry["text"] for entry in data["words"][:3]}
    assert run("suggest", "--sound-alikes", "?!").exit_code == 2


def test_the_result_says_what_it_was_computed_from(german, run):
    assert sound_alikes("licht", **german).basis.language == "de"
    options = "--language", "de", "--lexicon", german["lexicon"], "--format", "json"
    shown = run("suggest", "--sound-alikes", "licht", *options).stdout
    assert json.loads(shown)["basis"]["language"] == "de"
