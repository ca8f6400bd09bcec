import pytest

from confusekit import InputError
from confusekit.evaluation.logs import read_log

EXPECTED = {("lights on", "lights off"): 2, ("café", "café"): 1, ("stop", ""): 1}


def pairs(*paths):
    return {trial[:2]: times for trial, times in read_log(*paths).trials.items()}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "said,heard\nlights on,lights off\ncafé,café\nstop,\nlights on,lights off\n"),
        ("a.tsv", "heard\tsaid\tcount\nlights off\tlights on\t2\ncafé\tcafé\t1\n\tstop\t1\n"),
        (
            "a.csv",
            "\ufeffCalls in May;;\r\n\r\nReference;Hypothesis;Count\r\n"
            "Lights  on.;LIGHTS OFF;2,0\r\n"
            "cafe\u0301;Café;1.0E+00\r\nstop;<unk>;1\r\ngo;go;0\r\nTotal;;4\r\n",
        ),
        (
            "a.txt",
            "said\theard\tcount\nlights on\tlights off\t2\ncafé\tcafé\t1\nstop\t\t1".encode(
                "utf-16"
            ),
        ),
        (
            "a.jsonl",
            '{"said": "lights on", "heard": "lights off", "count": 2}\n\n'
            '{"text": "caf\\u00e9", "pred_text": "café", "duration": 0.4}\n'
            '{"heard": null, "said": "stop"}\n',
        ),
    ],
)
def test_each_form_gives_the_same_trials(write, name, content):
    assert pairs(write(name, content)) == EXPECTED


@pytest.mark.parametrize(
    ("said", "heard"),
    [
        (
            "u1 LIGHTS ON\nu2 café\nu3 stop\nu4\tlights on\n",
            "u4 lights off\nu3\nu2 café [noise]\nu1 lights off\n",
        ),
        (
            ";; a comment\nlights on (a_1)\ncafé (a_2)\nstop (b_1)\nlights on (b_2)\n",
            "lights off (b_2 -3021)\n (b_1 0)\ncafé (a_2 -99)\nlights off (a_1 -5)\n",
        ),
    ],
)
def test_kaldi_and_sclite_transcripts_are_joined_by_id(write, said, heard):
    assert pairs(write("ref", said), write("hyp", heard)) == EXPECTED


def test_a_command_named_total_is_kept(write):
    path = write("a.csv", "said,heard,count\nsum,sum,9\ntotal,,2\n")
    assert pairs(path) == {("sum", "sum"): 9, ("total", ""): 2}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "on,off\n", "a.csv:1: expected a header"),
        ("a.csv", "said,heard\n", "nothing that was said"),
        ("a.csv", "said,heard,said\na,b,c\n", "two columns are named 'said'"),
        ("a.csv", "said,heard\non,on\nyes, please,yes\n", "a.csv:3: this row has more cells"),
        ("a.csv", "said,heard,count\non,off,-1\n", "a.csv:2: the count"),
        ("a.csv", "said,heard,count\non,off,1.200\n", "a.csv:2: the count"),
        ("a.tsv", "said\theard\n" + "on " * 40_000 + "\ton\n", "a.tsv:2: .* over the limit"),
        ("a.jsonl", '{"said": "a", "heard": "b"}\n{"said": "a"\n', "a.jsonl:2: expected one JSON"),
        ("a.jsonl", '{"said": "on", "heard": ["off"]}\n', "a.jsonl:1: said and heard must be text"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_log_gets_line_and_cause(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read_log(write(name, content))


@pytest.mark.parametrize(
    ("heard", "message"),
    [
        ("u1 on\n", "ref:2: the utterance id 'u2' is not in hyp"),
        ("u1 on\nu2 on\nu1 off\n", "hyp:3: .* twice, first on line 1"),
    ],
)
def test_transcripts_that_do_not_match(write, heard, message):
    with pytest.raises(InputError, match=message):
        read_log(write("ref", "u1 on\nu2 off\n"), write("hyp", heard))
