from pathlib import Path

import pytest
import yaml

from confusekit.errors import InputError
from confusekit.formats.home_assistant import definitions
from confusekit.formats.loading import load_grammar
from confusekit.grammar.matching import match_sentence

ENGLISH = """language: en
wildcards: [todo_item]
data:
  - "(what's|what is) the time"
  - "turn (on|off) [the] lights"
  - "turn [the] lights (on|off)"
  - "set [a] timer for {minutes} minutes"
  - "[please] (feed|wash) [the] cat"
  - sentences: ["(open|close) [the] {name}"]
    domains: [cover]
  - sentences: ["add {todo_item} to {name}"]
    domains: [todo]
"""
FRENCH = """language: fr
transformations:
  le:
    - {match: "PATTERN", outputs: ["l'{value}"]}
    - outputs: ["la {value}", "{value}"]
transformed_lists:
  le_name: {source: name, transformations: [le]}
data:
  - {sentences: ["allume {le_name}"], domains: [light]}
"""
HOME = {"name": {"gate": {"domain": "cover"}, "chores": {"domain": "todo"}}}


def meanings(grammar, sentence):
    return sorted(str(match.interpretation) for match in match_sentence(grammar, sentence))


@pytest.fixture
def english(write):
    write("s/shared_lists.yaml", "minutes: {multi_range: [{from: 2, to: 3}, {from: 9, to: 9}]}")
    return write("s/sentences/en.yaml", ENGLISH)


def test_home_assistants_intents_decide_the_meaning(english):
    grammar = load_grammar(english, slots=HOME)
    assert meanings(grammar, "what's the time") == ["HassGetCurrentTime"]
    assert meanings(grammar, "what is the time") == ["HassGetCurrentTime"]
    assert meanings(grammar, "turn on lights") == ["HassTurnOn(area=here, domain=light)"]
    assert meanings(grammar, "turn the lights off") == ["HassTurnOff(area=here, domain=light)"]
    assert meanings(grammar, "set timer for nine minutes") == ["HassStartTimer(minutes=9)"]
    assert meanings(grammar, "close the gate") == ["HassTurnOff(name=gate)"]
    assert meanings(grammar, "close chores") == []
    assert meanings(grammar, "add tea to chores") == ["HassListAddItem(name=chores, todo_item=tea)"]
    assert meanings(grammar, "please feed the cat") == ["feed cat"]
    assert meanings(grammar, "wash cat") == ["wash cat"]
    assert f"do not understand: 1, such as {english}:8" in grammar.notes[0]


def test_without_built_in_sentences_the_required_words_decide(english, monkeypatch):
    monkeypatch.setattr(definitions, "package_folder", Path)
    grammar = load_grammar("s")
    assert meanings(grammar, "turn on the lights") == meanings(grammar, "turn lights on")
    assert meanings(grammar, "turn lights on") != meanings(grammar, "turn lights off")
    assert "lacks" in grammar.notes[0]


def test_transformed_lists_fill_the_slot_of_their_source(write):
    path = write("fr.yaml", FRENCH.replace("PATTERN", "^[aeiou]"))
    home = {"name": {"Applique": {"domain": "light"}, "lampe": {"domain": "light"}}}
    grammar = load_grammar(path, slots=home)
    assert meanings(grammar, "allume l'applique") == ["HassTurnOn(name=Applique)"]
    assert meanings(grammar, "allume la lampe") == ["HassTurnOn(name=lampe)"]
    assert meanings(grammar, "allume la applique") == []
    assert "HassTurnOn(name=radio)" in meanings(load_grammar(path), "allume la radio")


@pytest.mark.parametrize("pattern", ["(a+)+$", "a*a*a*a*b", "[a"])
def test_slow_or_broken_patterns_are_refused(write, pattern):
    with pytest.raises(InputError, match=r"fr\.yaml:4: .*pattern"):
        load_grammar(write("fr.yaml", FRENCH.replace("PATTERN", pattern)), slots=HOME)


def test_a_file_taken_out_of_the_intents_tree_is_explained(write):
    path = write("a.yaml", "language: en\ndata:\n  - sentences: [hi]\n    response: default")
    with pytest.raises(InputError, match=r"a\.yaml:4: .*sentences/LANGUAGE/INTENT/"):
        load_grammar(path)


def test_old_mac_line_ends_do_not_hide_the_format(write):
    assert load_grammar(write("a.yaml", ENGLISH.replace("\n", "\r"))).format == "Speech-to-Phrase"


def test_too_many_wordings_are_refused(write):
    with pytest.raises(InputError, match=r"a\.yaml:2: .*limit of 2,000 wordings"):
        load_grammar(write("a.yaml", f"language: en\ndata: ['x ({'(a|b) ' * 30}|y)']"))


@pytest.mark.parametrize("language", ["en", "de"])
def test_the_projects_own_test_sentences_have_one_meaning(data, language):
    root = data / "grammars" / "speech_to_phrase"
    fixtures, tests = (
        yaml.safe_load((root / "tests" / part / f"{language}.yaml").read_bytes())
        for part in ("fixtures", "sentences")
    )
    home = {
        "name": fixtures["fixtures"]["entities"],
        "area": [area["name"] for area in fixtures["fixtures"]["areas"]],
    }
    grammar = load_grammar(root, language=language, slots=home)
    sentences = [text for text in tests["sentences"] if not any(map(str.isdigit, text))]
    assert len(sentences) > 20
    assert [text for text in sentences if len(set(meanings(grammar, text))) != 1] == []
