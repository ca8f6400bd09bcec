import pytest

from confusekit.distances.options import make_scorer
from confusekit.rewording.syllables import count_syllables
from confusekit.rewording.thesaurus import thesaurus_for


def others(sentence, language="en-us", vocabulary=""):
    words = tuple(sentence.split())
    found = thesaurus_for(language).rewrites(words, (), vocabulary.split())
    return [" ".join(rewrite.applied(words)) for rewrite in found]


@pytest.mark.parametrize(
    ("language", "sentence", "expected"),
    [
        ("en-us", "please turn the fan off", "please deactivate the fan"),
        ("en-gb", "delete", "erase"),
        ("de", "datei löschen", "datei entfernen"),
        ("fr-fr", "supprime le message", "efface le message"),
        ("es", "borra el mensaje", "elimina el mensaje"),
        ("nl", "zet de radio uit", "schakel de radio uit"),
    ],
)
def test_a_command_keeps_its_object(language, sentence, expected):
    assert expected in others(sentence, language)


def test_the_grammar_chooses_the_sense():
    assert "go right" in others("right", vocabulary="left up down")
    assert "correct" not in others("right", vocabulary="left up down")
    assert "correct" in others("right", vocabulary="wrong yes no")
    music = " ".join(["song", "album", *(f"band{n}" for n in range(30))])
    assert "soda" in others("pop") and others("pop", vocabulary=music) == []


def test_what_would_not_read_well_is_not_offered():
    assert not any("activate" in other for other in others("is the light on"))
    assert "show a image" not in others("show a photo")
    assert "go rear" not in others("go back", vocabulary="kitchen light door")
    assert "delete" not in others("get rid of")


def test_a_language_without_a_table_has_no_wordings():
    assert others("stop", "pl") == []


def test_syllables():
    pronouncer = make_scorer().pronouncer
    assert count_syllables(pronouncer, ["turn", "off", "the", "television", "{name}"]) == 7
    assert count_syllables(make_scorer(language="de").pronouncer, ["einschalten"]) == 3
