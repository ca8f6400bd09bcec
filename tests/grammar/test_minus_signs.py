import pytest

import confusekit


def homophones(path):
    return [problem for problem in confusekit.check(path).problems if problem.rule == "homophones"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.yaml", 'intents: {step: ["bass (+|-)"], other: [bass minus]}'),
        ("g.yaml", 'slots: {s: ["+", "-"]}\nintents: {step: ["bass {s}"], other: [bass minus]}'),
        ("g.yaml", "intents: {a: [bass + now], b: [bass - now], c: [bass minus now]}"),
        ("g.txt", "Bass\nBass+\nBass-\nbass minus\n"),
        ("g.jsgf", '#JSGF V1.0;\ngrammar g;\npublic <a> = bass ("+" | "-") | bass minus;'),
    ],
)
def test_a_hyphen_against_a_plus_is_spoken(write, name, text):
    assert len(homophones(write(name, text))) == 1


def test_a_hyphen_that_joins_is_silent(write):
    text = 'intents: {a: ["e[-]mail"], b: ["bass (+|up)"], c: [e minus mail]}'
    assert not homophones(write("g.yaml", text))


def test_a_phrase_with_a_minus_has_its_own_meaning():
    grammar = confusekit.grammar_from_phrases(["Bass", "Bass+", "Bass-"])
    assert [command.intent for command in grammar.commands] == ["Bass", "Bass+", "Bass-"]
