import dataclasses
import re
from pathlib import Path

import pytest

from confusekit import SearchLimits, distance
from confusekit.errors import InputError
from confusekit.formats.loading import grammar_from_dict
from confusekit.lint.baseline import DEFAULT_NAME
from confusekit.lint.checking import check
from confusekit.lint.rules import RULES

NATO = """alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november
oscar papa quebec romeo sierra tango uniform victor whiskey x-ray yankee zulu"""


def places(result):
    return [(p.rule, p.severity, *p.position[1:]) for p in result.problems]


@pytest.mark.parametrize(
    ("a", "b", "language"),
    [
        ("fifteen", "fifty", "en-us"),
        ("phones hide", "phone side", "en-us"),
        ("pick", "pit", "en-us"),
        ("gold", "hold", "en-us"),
        ("turn lights off", "turn lights on", "en-us"),
        ("Licht an", "Lichtern", "de"),
        ("abbrechen", "Abrechnung", "de"),
        ("zwei", "drei", "de"),
        ("dessus", "dessous", "fr"),
        ("sesenta", "setenta", "es"),
    ],
)
def test_the_default_fails_on_reported_confusions(write, run, a, b, language):
    result = run("check", write("phrases.txt", f"{a}\n{b}\n"), "--language", language)
    assert result.exit_code == 1
    assert a in result.stdout and b in result.stdout


@pytest.mark.parametrize("alphabet", [NATO, NATO.replace("alfa", "alpha").replace("tt", "t")])
def test_the_default_passes_the_nato_alphabet(write, alphabet):
    result = check(write("nato.txt", "\n".join(alphabet.split())))
    assert result.passed
    assert {problem.rule for problem in result.problems} <= {"guessed-pronunciation"}


def test_each_rule_points_at_its_words(write):
    grammar = """\
slots:
  minutes: {range: [15, 50, 35]}
intents:
  stop: [cancel]
  undo: [cancel]
  write: [write it]
  right: [right it]
  pick: [pick]
  pit: [pit]
  timer: ["timer {minutes}"]
  lamp: [flurbish]
  call: ["telephone {contact}"]
"""
    result = check(write("g.yaml", grammar))
    assert sorted(
        ((p.rule, p.severity, p.position.line) for p in result.problems), key=lambda p: p[2]
    ) == [
        ("same-text", "error", 5),
        ("homophones", "error", 7),
        ("sounds-alike", "error", 9),
        ("numbers-alike", "error", 10),
        ("guessed-pronunciation", "warning", 11),
        ("slot-without-values", "warning", 12),
    ]
    assert result.problems[0].position == ("g.yaml", 5, 10)
    assert result.problems[0].related == ("g.yaml", 4, 10)
    assert (result.passed, result.errors, result.warnings) == (False, 4, 2)
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.passed = True


def test_a_command_that_sounds_like_two_in_a_row(write):
    path = write("a.talon", "-\nsun: key(a)\nrise: key(b)\nsunrise: key(c)\n")
    (problem,) = check(path).problems
    assert (problem.rule, problem.position.line) == ("chain", 4)
    assert '"sun rise"' in problem.message


def test_a_chain_fails_if_it_is_very_close_or_likely_or_the_threshold_is_given(write):
    commands = "window", "manager", "window manager", "mouse", "cursor", "house curse"
    commands += "mouse that", "bat"
    path = write("a.talon", "".join(f"{c}: key(f{n + 1})\n" for n, c in enumerate(commands)))

    def chains(**options):
        problems = check(path, **options).problems
        return {p.finding.a.text: p.severity for p in problems if p.rule == "chain"}

    assert chains() == {"window manager": "warning", "mouse that": "error"}
    assert chains(threshold=distance("house curse", "mouse cursor"))["house curse"] == "error"
    assert check(path, rules={"chain": "off"}).warnings == 0


def test_synonyms_and_other_states_do_not_fail():
    intents = {"take": ["pick", "pit"], "gold": ["gold"], "hold": ["hold"]}
    states = {"first": ["take", "gold"], "second": ["hold"]}
    assert check(grammar_from_dict({"intents": intents, "states": states})).problems == ()
    assert not check(grammar_from_dict({"intents": intents})).passed


def test_warnings_pass_and_severities_can_change(write, run):
    path = write("g.txt", "flurbish\nnavigation\n")
    assert run("check", path).exit_code == 0
    assert run("check", path, "--rule", "guessed-pronunciation=error").exit_code == 1
    assert run("check", path, "--rule", "guessed-pronunciation=off").stdout == "No problems.\n"
    mistyped = run("check", path, "--rule", "homophone=off")
    assert mistyped.exit_code == 2 and "did you mean 'homophones'" in mistyped.stderr


def test_the_threshold_is_inclusive_and_homophones_fail_below_any(write):
    path = write("g.txt", "gold\nhold\nwrite\nright\n")
    limit = distance("gold", "hold")
    assert check(path, threshold=limit).errors == 2
    assert [p.rule for p in check(path, threshold=limit - 0.02).problems] == ["homophones"]
    assert [p.rule for p in check(path, threshold=0, measure="perceptual").problems] == [
        "homophones"
    ]
    for wrong in (-1, float("nan"), float("inf")):
        with pytest.raises(InputError, match="threshold"):
            check(path, threshold=wrong)


def test_a_language_without_a_dictionary_gets_a_note(write):
    path = write("g.txt", "Küche\nWohnzimmer\nGarage\nTerrasse\nKeller\nDachboden\nBadewanne\n")
    result = check(path, language="de", threshold=0)
    assert result.problems == ()
    assert "from their spelling" in result.grammars[0].notes[0]
    strict = check(path, language="de", threshold=0, rules={"guessed-pronunciation": "error"})
    assert [len(problem.identities) for problem in strict.problems] == [7]


def test_a_search_that_runs_out_fails_even_with_a_baseline(write, monkeypatch):
    path = write("g.txt", "\n".join(a + b for a in "bcfhmprs" for b in ("at", "ad", "ill")))
    check(path, update_baseline=True)
    before = Path(DEFAULT_NAME).read_text()
    limits = SearchLimits(work=3000)
    for update in (False, True):
        result = check(path, update_baseline=update, limits=limits)
        assert places(result) == [("incomplete-search", "error", 1, 1)]
    assert Path(DEFAULT_NAME).read_text() == before
    silenced = check(path, rules={"incomplete-search": "off"}, limits=limits)
    assert silenced.passed and "confusions may be missing" in silenced.grammars[0].notes[-1]


def test_each_rule_has_its_entry_in_the_docs(repository):
    page = (repository / "docs" / "rules.md").read_text()
    assert [line[3:] for line in page.splitlines() if line.startswith("## ")] == list(RULES)
    for name, rule in RULES.items():
        assert f"| [`{name}`](#{name}) | {rule.severity} |" in page


def test_each_example_in_the_docs_breaks_its_rule(write, repository):
    page = (repository / "docs" / "rules.md").read_text()
    examples = re.findall(r"^## (\S+)\n[^#]*?```(yaml|talon)\n(.*?)```", page, re.M | re.S)
    assert len(examples) == 8
    for rule, suffix, grammar in examples:
        assert {p.rule for p in check(write(f"g.{suffix}", grammar)).problems} == {rule}
