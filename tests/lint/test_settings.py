import contextlib
import random
import re

import pytest

from confusekit.errors import InputError
from confusekit.lint.checking import check
from confusekit.lint.settings import read_settings
from confusekit.lint.toml_nodes import toml_nodes

SETTINGS = '''\
paths = ["g.txt"]  # the "grammar" [sic]
threshold = 1.5
accept = [
  { words = ["on", 'off'], reason = """A "reason"
over = [two] lines""" },
  { intents = "x", reason = 'y' },
]
[rules]
chain = "off"
[grammars."a.b"]
language = "de"
[[grammars . "a.b" . accept]]
words = ["a", "b"]
reason = "c"
[[grammars."a.b".accept]]
words = ["d", "e"]
reason = "f"
'''


def accepting(words, more=""):
    return f'paths = "g.yaml"\n[[accept]]\nwords = {words}\nreason = "Fixed."\n{more}'


@pytest.mark.parametrize(
    ("name", "head"),
    [
        ("confusekit.toml", ""),
        ("confusekit.toml", "\ufeff[tool.confusekit]\r\n"),
        ("pyproject.toml", "[project]\nname = 'x'\n[tool.ruff]\nfix = true\n[tool.confusekit]\n"),
    ],
)
def test_settings_are_found_from_a_subfolder(git, write, run, monkeypatch, name, head):
    write("voice/de/g.txt", "zwei\ndrei\n")
    write(name, head + "paths = ['voice\\de']\nlanguage = 'de'\n")
    monkeypatch.chdir("voice")
    result = run("check")
    assert result.exit_code == 1 and "de/g.txt:2:1: error sounds-alike" in result.stdout


def test_grammars_are_checked_apart_with_their_own_settings(write):
    write("a.txt", "gold\nwrite\nright\n")
    write("b.txt", "hold\npick\npit\n")
    write(
        "confusekit.toml",
        "rules.homophones = 'warning'\n[grammars.a]\npaths = 'a.txt'\n"
        "[grammars.b]\npaths = 'b.txt'\nthreshold = 0\n",
    )
    assert [(p.grammar, p.rule, p.severity) for p in check().problems] == [
        ("a", "homophones", "warning")
    ]
    assert check("b.txt").passed
    assert check(only=["b"], threshold=2).errors == 1
    with pytest.raises(InputError, match="unknown grammar 'c'"):
        check(only=["c"])


def test_slots_and_lexicon_come_from_the_settings(write):
    write("g.yaml", "intents: {call: ['call {name}']}")
    write("names.yaml", "name: [alexander, zorblax]")
    write("names.dict", "zorblax AE2 L AH0 G Z AE1 N D ER0\n")
    write("confusekit.toml", "paths = 'g.yaml'\nslots = 'names.yaml'\nlexicon = 'names.dict'\n")
    assert [problem.rule for problem in check().problems] == ["homophones"]


def test_the_settings_in_the_docs_work(write, repository):
    write("voice/en/g.txt", "light on\nlight off\n")
    write("voice/de/g.txt", "zwei\ndrei\n")
    write("voice/home.yaml", "")
    page, failing = (repository / "docs" / "lint.md").read_text(), []
    for settings in re.findall(r"```toml\n(.*?)```", page, re.S):
        write("confusekit.toml", settings)
        failing.append({problem.grammar for problem in check().problems})
    assert failing == [set(), {"english", "german"}]


def test_no_paths_is_a_usage_error(write, run):
    write("pyproject.toml", "not even TOML")
    result = run("check")
    assert result.exit_code == 2 and "set `paths`" in result.stderr


@pytest.mark.parametrize(
    "words", ['["on", "off"]', '["OFF", "On"]', '["the light on", "the light off"]']
)
def test_an_accepted_pair_passes(write, run, words):
    write("g.yaml", "intents: {a: [light on], b: [light off]}")
    write("confusekit.toml", accepting(words))
    assert run("check").stdout == "No problems (1 accepted).\n"


def test_accepting_one_member_leaves_the_rest_of_its_family(write):
    values = "15: fifteen, 50: fifty, 19: nineteen, 90: ninety"
    write("g.yaml", f"slots: {{n: {{{values}}}}}\nintents: {{timer: ['timer {{n}}']}}")
    write("confusekit.toml", accepting('["fifteen", "fifty"]'))
    (problem,) = check().problems
    assert problem.finding.spans == ("nineteen", "ninety")
    assert "fifteen" not in problem.message


def test_intents_narrow_an_accepted_pair(write):
    write("g.yaml", "intents: {a: [light on], b: [light off], c: [heating on], d: [heating off]}")
    write("confusekit.toml", accepting('["on", "off"]', 'intents = ["b", "a"]'))
    assert [problem.finding.intents for problem in check().problems] == [("c", "d")]


def test_an_overlap_is_accepted_by_its_intents_or_its_text(write):
    write("g.yaml", "intents: {a: [cancel], b: [cancel], c: [navigate], d: [navigate]}")
    write(
        "confusekit.toml", accepting('"cancel"', '[[accept]]\nintents = ["c", "d"]\nreason = "x"')
    )
    assert check().problems == ()


def test_an_accepted_pair_that_matches_nothing_warns(write):
    write("g.yaml", "intents: {a: [navigate], b: [weather]}")
    write("confusekit.toml", accepting('["on", "off"]'))
    (problem,) = check().problems
    assert (problem.rule, problem.severity) == ("unused-entry", "warning")
    assert problem.position[:2] == ("confusekit.toml", 2)
    assert check(write("other.txt", "weather\n")).problems == ()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("threshold", "treshold", ":2: unknown key 'treshold'; did you mean 'threshold'?"),
        ("1.5", "'high'", ":2: expected a number"),
        ("1.5", "-1", ":2: the threshold must be"),
        ("1.5", "1,5", ":2: not valid TOML"),
        ("g.txt", "h.txt", ":1: there is no file or folder h.txt"),
        ("g.txt", "../g.txt", ":1: ../g.txt leads outside the project"),
        ("intents =", "intent =", ":6: unknown key 'intent'"),
        (", reason = 'y'", "", ":6: 'reason' is missing"),
        ("chain", "chains", ":9: unknown rule 'chains'"),
        ('= "off"', '= "warn"', ":9: unknown severity 'warn'; did you mean 'warning'?"),
        ("[rules]", "[rule]", ":8: unknown key 'rule'"),
        ('"de"', '"klingonese"', ":11: "),
        ('"d", "e"', '"d", "e", "f"', ":16: expected a pair"),
        ('"f"', '" "', ":17: give a reason"),
    ],
)
def test_a_mistake_is_named_with_its_line(write, run, old, new, message):
    write("g.txt", "weather\n")
    write("confusekit.toml", SETTINGS.replace(old, new))
    result = run("check")
    assert result.exit_code == 2 and f"confusekit.toml{message}" in result.stderr


@pytest.mark.parametrize("text", ["a = " + "[" * 5000, "a" + ".a" * 5000 + "=1", "#" * 2**21])
def test_oversized_settings_are_refused(text):
    with pytest.raises(InputError, match="over the limit"):
        toml_nodes(text, "confusekit.toml")


def test_damaged_settings_are_read_or_refused(write):
    write("g.txt", "weather\n")
    rng = random.Random(0)
    pieces = [*"[]{}=,.\"'#\n\\ 1", '"""', "[[", "]]", "a.b", "1979-05-27 07:32:00", "[]", "{}"]
    read = 0
    for _ in range(500):
        at = rng.randrange(len(SETTINGS))
        text = SETTINGS[:at] + rng.choice(["", *pieces]) + SETTINGS[at + rng.randrange(4) :]
        with contextlib.suppress(InputError):
            read += bool(read_settings(write("confusekit.toml", text)))
    assert 15 < read < 350
