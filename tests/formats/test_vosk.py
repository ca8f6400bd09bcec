import pytest

from confusekit.errors import InputError
from confusekit.formats.loading import load_grammar


def intents(path):
    return [command.intent for command in load_grammar(path).commands]


def test_each_phrase_is_a_meaning_with_its_line(write):
    grammar = load_grammar(write("g.json", '[\n "lights on",\n "lights off",\n "[unk]"\n]'))
    found = [(command.intent, command.position.line) for command in grammar.commands]
    assert found == [("lights on", 2), ("lights off", 3)]
    assert (grammar.format, grammar.is_phrase_list) == ("Vosk", True)


def test_the_unknown_word_is_not_speech(write):
    assert intents(write("g.json", '["call [unk]", "hang up", ""]')) == ["call", "hang up"]


def test_one_string_is_a_list_of_words(write):
    path = write("g.json", '["oh one two", "[unk]"]')
    assert intents(path) == ["oh", "one", "two"]
    assert "list of words" in load_grammar(path).notes[0]


def test_the_server_configuration_is_read(write):
    path = write("g.json", '{"config": {"sample_rate": 16000, "phrase_list": ["yes", "no"]}}')
    assert intents(path) == ["yes", "no"]


def test_a_nested_array_is_refused_with_its_line(write):
    with pytest.raises(InputError, match=r"g\.json:2: expected a phrase"):
        load_grammar(write("g.json", '["yes",\n ["no"]]'))
