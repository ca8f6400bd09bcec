import pytest

from confusekit import InputError, grammar_from_dict, match_sentence
from confusekit.logs.spelling import GrammarSpelling
from confusekit.logs.usage import read_usage

EXPECTED = {("wait", "ten", "seconds"): 2, ("stop",): 1}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("u.txt", "# May\nWait, 10 seconds.\n\nstop\nwait ten seconds\n"),
        ("u.txt", "      2 wait 10 seconds\n      1 stop\n"),
        ("u.txt", "wait 10 seconds\t2\nstop\t1\n"),
        ("u.txt", "sentence,count\nwait 10 seconds,2\nstop,1\n"),
        ("u.csv", "2;wait 10 seconds\n1;stop\n"),
        ("u.csv", "sentence\nwait 10 seconds\nstop\nwait ten seconds\n"),
        ("u.csv", "said,heard,count\nwait 10 seconds,stop,2\nstop,,1\n"),
        ("u.csv", "time,heard\n1,wait 10 seconds\n2,stop\n3,wait ten seconds\n4,\n"),
        ("u.jsonl", '{"text": "wait 10 seconds", "count": 2}\n{"phrase": "stop"}\n'),
        (
            "record.txt",
            'START\nCommand: stop\n{"name": "key", "arguments": ["escape"]}\nT3\n'
            "Command: noise_pop_start\nCommand: wait ten seconds\nCommand: wait ten seconds\n",
        ),
    ],
)
def test_files(write, name, content):
    assert read_usage(write(name, content), "en") == EXPECTED


@pytest.mark.parametrize(
    "rows",
    [
        ["wait 10 seconds", "stop", "Wait ten seconds"],
        {"wait 10 seconds": 2, "stop": 1},
        [("wait 10 seconds", 2), "stop"],
        [("wait 10 seconds", "stop", 2), ("stop", "stop")],
    ],
)
def test_memory(rows):
    assert read_usage(rows, "en") == EXPECTED


def test_talon_recordings(write):
    for name in ("wait ten seconds-a1B2c3D4", "2026-05/wait ten seconds-zz11yy22", "stop-00aa11bb"):
        write(f"recordings/{name}.flac", b"")
    assert read_usage("recordings", "en") == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("u.csv", "go,1\nstop,n/a\nwait,2\n", "u.csv:2: the count"),
        ("u.txt", "\n", "no sentence"),
        ("u.csv", "a,b,c\nstop,x,y\n", "u.csv:1: expected a header"),
        ("talon.log", "2026-05-01 09:00:00.120    IO Talon Version: 0.4\n", "recordings"),
    ],
)
def test_bad_usage(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read_usage(write(name, content), "en")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wait 15", "wait fifteen"),
        ("sensor one", "sensor 1"),
        ("wait 1", "wait one"),
        ("wifi off", "wi-fi off"),
        ("bed room", "bedroom"),
        ("eat 2 pies", "eat two pies"),
    ],
)
def test_usage_is_written_in_the_grammars_words(text, expected):
    sentences = ["wait fifteen", "wait one", "sensor 1", "wi-fi off", "bedroom"]
    grammar = grammar_from_dict({"intents": {"any": sentences}})
    spelling = GrammarSpelling(
        "en-us", " ".join(sentences).split(), lambda words: match_sentence(grammar, " ".join(words))
    )
    assert read_usage([text], "en", spelling) == {tuple(expected.split()): 1}
