import pytest

from confusekit import InputError, evaluate
from confusekit.logs.reading import read_log

EXPECTED = {("lights on", "lights off"): 2, ("café", "café"): 1, ("stop", ""): 1}


def pairs(*paths, **options):
    return {trial[:2]: times for trial, times in read_log(*paths, **options).trials.items()}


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


SAID = "u1 lights on\nu2 café\nu3 stop\nu4 lights on\n"
CTM = "u1 1 .4 .2 off 0.6\nu1 1 0.1 0.3 lights\nu2 1 0 1 café\nu4 1 2 1 lights\nu4 1 3 1 off\n"


@pytest.mark.parametrize(
    "files",
    [
        {"r": "lights on\ncafé\nstop\nlights on\n", "h": "lights off\ncafé\n\nlights off\n\n"},
        {"r": SAID, "h.ctm": CTM},
        {"r": SAID.replace("u", ""), "h": "4 lights off\n3\n2 café\n1 lights off\n"},
        {
            "r.stm": "u1 1 a 0 1 <o,f0> lights on\nu2 1 a 0 1 café\n"
            "u4 1 a 0 1.5 stop\nu4 1 a 1.5 3 lights on\n",
            "h.ctm": CTM,
        },
        {
            "per_utt": "a ref  lights  on\na hyp  lights  off\na op C S\na #csid 1 1 0 0\n"
            "b ref café\nb hyp café\nc ref stop\nc hyp ***\nd ref lights on\nd hyp lights off\n"
        },
        {
            "a.csv": "file,transcription,sentence,count\n"
            "a,lights off,lights on,2\nb,café,café,1\nc,,stop,1\n"
        },
        {"a.json": '[["lights on", "lights off", 2],\n["café", "café"], ["stop", null]]'},
    ],
)
def test_other_tools_logs(write, files):
    assert pairs(*(write(name, text) for name, text in files.items())) == EXPECTED


def test_plain_lines_keep_their_first_word(write):
    said, heard = write("r", "shut gate\nring bell\n"), write("h", "shut grate\nring bell\n")
    assert pairs(said, heard) == {("shut gate", "shut grate"): 1, ("ring bell", "ring bell"): 1}
    with pytest.raises(InputError, match="r:2: the other file ends at line 1"):
        read_log(said, write("h", "shut grate\n"))


@pytest.mark.parametrize(
    "rows",
    [
        [("Lights on", "lights off", 2), ["café", "café"], ("stop", None)],
        EXPECTED,
        [{"ref": a, "hyp": b or float("nan"), "count": float(n)} for (a, b), n in EXPECTED.items()],
    ],
)
def test_rows_in_memory(rows):
    assert pairs(rows) == EXPECTED
    evaluation = evaluate(rows, measure="plain")
    assert repr(evaluation) == "<Evaluation: 4 utterances, 75.0% misheard>"
    assert [row["measure"] for row in evaluation.to_rows()] == ["plain"]


def test_two_lists_in_memory():
    assert pairs(["on", "on"], ["off", "on"]) == {("on", "off"): 1, ("on", "on"): 1}
    with pytest.raises(InputError, match="same length"):
        read_log(["on", "on"], ["off"])
    with pytest.raises(InputError, match="<rows>:1: expected a row"):
        read_log(["on", "off"])


def test_columns_can_be_named(write, run):
    path = write("a.csv", "text,gold,Engine B\nx,on,off\ny,off,off\n")
    named = "--column", "said=gold", "--column", "heard=engine b"
    assert '"sentence_error_rate": 0.5' in run("evaluate", path, "--format", "json", *named).stdout
    result = run("evaluate", path, "--column", "said=silver")
    assert result.exit_code == 2 and "'silver'" in result.stderr


@pytest.mark.parametrize(
    ("said", "heard", "language", "is_right"),
    [
        ("wait fifteen seconds", "Wait 15 seconds.", "en", True),
        ("wait fifteen seconds", "Wait 50 seconds.", "en", False),
        ("room 214", "room two one four", "en", True),
        ("room two one four", "Room 214", "en", True),
        ("dim to twenty five percent", "Dim to 25%", "en", True),
        ("twenty five", "twenty-five", "en", True),
        ("wake me at seven thirty", "Wake me at 7:30", "en", True),
        ("wifi off", "Wi-Fi off", "en", True),
        ("wi-fi off", "wifi off", "en", True),
        ("now here", "nowhere", "en", False),
        ("eine minute", "1 Minute", "de", True),
        ("播放音乐", "播放 音乐", "zh-CN", True),
        ("等 十五 分钟", "等15分钟。", "zh-CN", True),
        ("播放音乐", "暂停 音乐", "zh-CN", False),
    ],
)
def test_sides_are_compared_as_spoken(said, heard, language, is_right):
    [(a, b)] = pairs([(said, heard)], language=language)
    assert (a == b) == is_right
