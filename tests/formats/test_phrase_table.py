import contextlib
import random

import pytest

from confusekit.errors import InputError
from confusekit.formats.loading import load_grammar


def entries(path):
    return [(command.body.text, command.intent) for command in load_grammar(path).commands]


@pytest.mark.parametrize(
    "content",
    [
        "phrase,intent\nlights on,on\nbright,on\nstop,halt\n",
        "\ufeffPhrases;Intent\r\nlights on;on\r\n;\r\nbright;on\r\nstop;halt",
        "sep=;\ntext;label\nlights on;on\nbright;on\nstop;halt\n",
        "Phrases,,\nMay 2026,,\n\nid,Action,Command\n1,on,lights on\n2,on,bright\n3,halt,stop\n",
        "Satz,intent\nlights on,on\nbright,on\nstop,halt\n",
        "lights on\ton\nbright\ton\nstop\thalt\n",
        "on,lights on\non,bright\nhalt,stop\n",
        ",lights on,on,\n,bright,on,\n,stop,halt,\n",
        "phrase\tintent\nlights on\ton\nbright\ton\nstop\thalt\n".encode("utf-16"),
    ],
)
def test_layouts_of_one_table_agree(write, content):
    assert entries(write("t.csv", content)) == [
        ("lights on", "on"),
        ("bright", "on"),
        ("stop", "halt"),
    ]


@pytest.mark.parametrize("top", ["", "phrase\n", "Command\n", "My list\n\nPhrase\n"])
def test_one_column_keeps_phrases_that_look_like_headings(write, top):
    path = write("t.csv", f'{top}"yes, please"\ntext\nname\n')
    assert entries(path) == [("yes, please", "yes, please"), ("text", "text"), ("name", "name")]


def test_a_first_row_that_looks_like_a_heading_is_kept(write):
    path = write("t.csv", "text,send_text\ncall,make_call\n")
    assert entries(path) == [("text", "send_text"), ("call", "make_call")]


def test_an_empty_intent_means_the_phrase_and_lines_are_kept(write):
    commands = load_grammar(write("t.tsv", "phrase\tintent\n\nyes\tok\nno\n")).commands
    assert [(c.intent, c.position.line) for c in commands] == [("ok", 3), ("no", 4)]


def test_columns_that_are_passed_over_are_noted(write):
    grammar = load_grammar(write("t.csv", "command,remarks\nstop,urgent\n"))
    assert grammar.notes == ("t.csv: phrases from 'command'; not read: 'remarks'",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b,c\nd,e,f\n", "1: it is not clear what these 3 columns hold"),
        ("My list\nyes,ok\nno,not ok\n", "1: this row has one cell, but line 2 has two"),
        ("1,yes\n2,no\n", "1: the first column may hold phrases or row numbers"),
        ("phrase\nyes, please\n", "2: this row has more cells than the header"),
        ("phrase,intent\n,ok\n", "2: this row has no phrase"),
        ("id,intent,note\n1,a,b\n", "1: no column holds phrases"),
        ('phrase,intent\n"yes,ok\n', "2: not valid CSV"),
    ],
)
def test_an_ambiguous_table_is_refused(write, content, message):
    with pytest.raises(InputError, match=rf"t\.csv:{message}"):
        load_grammar(write("t.csv", content))


def test_random_tables_are_read_or_refused(write):
    generator, read = random.Random(1), 0
    pieces = ["phrase", "intent", "text", "go", "a_b", "1", *',,,;\t"\n\n\n #']
    for _ in range(500):
        path = write("t.csv", "".join(generator.choices(pieces, k=generator.randrange(12))))
        with contextlib.suppress(InputError):
            read += bool(load_grammar(path).commands)
    assert 50 < read < 500
