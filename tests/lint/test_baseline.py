import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from confusekit.errors import InputError
from confusekit.formats.loading import load_grammar
from confusekit.lint.baseline import DEFAULT_NAME, read_baseline, write_baseline
from confusekit.lint.checking import check
from confusekit.lint.known import Known
from confusekit.lint.results import Identity

LIGHTS = "intents:\n  light_on: [light on]\n  light_off: [light off]\n"
EVERY_KIND = LIGHTS + '  call: ["flurbish {contact}"]\n  a: [cancel]\n  b: [cancel]\n'
VERSION_1 = Path(__file__).parent / "fixtures" / "baseline-1.json"


def new_words(result):
    return sorted({identity.words for p in result.problems for identity in p.identities})


def test_the_file_is_sorted_with_one_entry_a_line(write, run):
    path = write("g.yaml", EVERY_KIND)
    result = run("check", path, "--baseline", "known.json", "--update-baseline")
    assert result.exit_code == 0
    assert result.stdout.endswith("Wrote known.json: 4 added, 0 removed.\nNo problems (4 known).\n")
    assert Path("known.json").read_text() == VERSION_1.with_name("baseline-2.json").read_text()
    assert run("check", path, "--baseline", "known.json").exit_code == 0
    assert run("check", path).exit_code == 1


def test_a_version_1_file_opens(write):
    result = check(write("g.yaml", EVERY_KIND), baseline=VERSION_1)
    assert (result.problems, result.grammars[0].known) == ((), 4)


def test_moving_and_splitting_fails_nothing(write):
    check(write("g/all.yaml", LIGHTS).parent, baseline="g/known.json", update_baseline=True)
    write("g/all.yaml", "# Moved.\n\nintents:\n  light_off: ['[the] light off']\n")
    write("g/more.yaml", "intents:\n  light_on: ['[the] light on']\n")
    assert check("g", baseline="g/known.json").problems == ()


def test_a_chain_stays_known_when_its_example_changes(write):
    commands = "sun: key(a)\nrise: key(b)\ndial: key(c)\nsun {user.phase}: sky(phase)\n"
    write("a.talon", commands)
    check("a.talon", slots={"user.phase": ["rise"]}, update_baseline=True)
    assert len(read_baseline(Path(DEFAULT_NAME))["default"].identities) == 1
    assert check("a.talon", slots={"user.phase": ["dial"]}).problems == ()


def test_names_are_known_in_either_unicode_form(write):
    check(write("g.yaml", "intents: {küche: [pick], b: [pit]}"), update_baseline=True)
    assert check(write("g.yaml", "intents: {ku\u0308che: [pick], b: [pit]}")).problems == ()


def test_known_words_fail_between_further_intents(write):
    check(write("g.yaml", LIGHTS), update_baseline=True)
    result = check(write("g.yaml", LIGHTS + "  up: [heating on]\n  down: [heating off]\n"))
    (problem,) = result.problems
    assert problem.identities == (Identity("confusion", ("off", "on"), ("down", "up")),)
    assert problem.position.line == 5
    assert '"heating off" (down) sounds like "heating on" (up)' in problem.message


def test_known_words_before_a_new_ending_fail_at_a_new_line(write):
    grammar = "intents:\n  a: [turn on light]\n  b: [turn off light]\n"
    check(write("g.yaml", grammar), update_baseline=True)
    more = "  c: [navigate, turn on the heating]\n  d: [weather, turn off the heating]\n"
    (problem,) = check(write("g.yaml", grammar + more)).problems
    assert problem.position.line in (4, 5) and problem.position.column > 10


def test_a_new_member_of_a_known_family_fails(write):
    grammar = "slots: {{n: {{{}}}}}\nintents: {{timer: ['timer {{n}}']}}\n".format
    check(write("g.yaml", grammar("15: fifteen, 50: fifty")), update_baseline=True)
    result = check(write("g.yaml", grammar("15: fifteen, 50: fifty, 19: nineteen, 90: ninety")))
    assert ("nineteen", "ninety") in new_words(result)
    assert ("fifteen", "fifty") not in new_words(result)


@pytest.mark.parametrize("known", ["cancel that", "(stop|halt|end) [the] (a|b|c|d) [one] [now]"])
def test_a_new_shared_text_fails_between_intents_that_share_others(write, known):
    grammar = "intents:\n  a: ['{0}', nevermind]\n  b: ['{0}'{1}]\n".format
    check(write("g.yaml", grammar(known, "")), update_baseline=True)
    assert check("g.yaml").problems == ()
    (problem,) = check(write("g.yaml", grammar(known, ", nevermind"))).problems
    assert (problem.rule, problem.finding.a.text) == ("same-text", "nevermind")
    assert check(write("g.yaml", grammar(known.replace("[now]", ""), ""))).passed


@pytest.mark.parametrize("version", [1, 2])
def test_a_change_that_alters_no_spoken_word_fails_nothing(write, version):
    known = write("known.json", VERSION_1.read_text())
    if version == 2:
        check(write("g.yaml", EVERY_KIND), baseline=known, update_baseline=True)
    renamed = EVERY_KIND.replace("light_on", "brighten").replace("  a:", "  undo:")
    assert check(write("g.yaml", renamed), baseline=known).problems == ()
    more = renamed + "  up: [heating on]\n  down: [heating off]\n"
    assert not check(write("g.yaml", more), baseline=known).passed


def test_an_edited_action_fails_nothing(write):
    talon = "tab close: user.close_the_tab_in_front()\ntab clone: user.{}()\n".format
    check(write("a.talon", talon("duplicate_the_tab_in_front")), update_baseline=True)
    assert check(write("a.talon", talon("other"))).problems == ()


@pytest.mark.parametrize("line", [2, 4])
def test_the_new_side_is_blamed(write, line):
    lines = ["intents:", "  gold: [gold]", "  agent: [agent]"]
    check(write("g.yaml", "\n".join(lines)), update_baseline=True)
    lines.insert(line - 1, "  hold: [hold]")
    (problem,) = check(write("g.yaml", "\n".join(lines))).problems
    assert problem.position.line == line


def test_a_new_command_that_only_lacks_a_word_is_blamed(write):
    old = "intents:\n  search: [search a page]\n"
    check(write("g.yaml", old), update_baseline=True)
    (problem,) = check(write("g.yaml", old + "  find: [search page]\n")).problems
    assert (problem.position.line, problem.related.line) == (3, 2)


@pytest.mark.parametrize("last", [9, 900])
def test_a_pair_that_differs_in_two_places_fails_at_any_size(write, last):
    grammar = f"slots: {{n: {{range: [1, {last}]}}}}\nintents:\n  page: ['page {{n}}']\n"
    grammar += "  stop: [stop the fan, stop the alarm]\n  top: [top the fan{}]\n"
    check(write("g.yaml", grammar.replace("{}", "")), update_baseline=True)
    for addition in (", top the alarms", "]\n  new: [top the alarms"):
        (problem,) = check(write("g.yaml", grammar.replace("{}", addition))).problems
        assert '"top the alarms"' in problem.message


def test_each_name_with_two_values_is_known_apart(write):
    grammar = "slots: {{name: {{{}}}}}\nintents: {{start: ['start {{name}}']}}\n".format
    lamps = "a: kitchen lamp, b: kitchen lamp"
    check(write("g.yaml", grammar(lamps)), update_baseline=True)
    result = check(write("g.yaml", grammar(lamps + ", c: kitchen radio, d: kitchen radio")))
    assert new_words(result) == [("kitchen radio", "kitchen radio")]


def test_an_entry_that_matches_nothing_warns_until_the_update(write):
    check(write("g.yaml", LIGHTS), update_baseline=True)
    path = write("g.yaml", LIGHTS.replace("light off", "darkness"))
    result = check(path)
    assert result.passed
    assert [(p.rule, p.position[:2]) for p in result.problems] == [
        ("unused-entry", (DEFAULT_NAME, 5))
    ]
    assert check(path, update_baseline=True).baseline_update.removed == 1
    assert check(path).problems == ()


def test_updating_one_grammar_keeps_the_others(write):
    write("a.txt", "pick\npit\n")
    write("b.txt", "gold\nhold\n")
    write("confusekit.toml", 'grammars.a.paths = "a.txt"\ngrammars.b.paths = "b.txt"\n')
    check(only=["a"], update_baseline=True)
    assert [problem.grammar for problem in check().problems] == ["b"]
    check("b.txt", update_baseline=True)
    assert check().problems == ()


def test_checking_another_file_does_not_replace_the_configured_baseline(write):
    write("a.txt", "pick\npit\n")
    write("confusekit.toml", 'paths = "a.txt"\n')
    check(update_baseline=True)
    other = write("b.txt", "navigation\nweather\n")
    assert check(other).problems == ()
    with pytest.raises(InputError, match="other paths"):
        check(other, update_baseline=True)
    assert check().problems == ()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"confusekit_baseline": 3, "other": 1}', "known.json:1: has format version 3"),
        ('{"name": "my package"}', "known.json:1: not a baseline"),
        ('{"confusekit_baseline": 1,\n<<<<<<< HEAD\n', "known.json:2: not valid JSON"),
        ('{"confusekit_baseline": 1, "grammars": {"a": [\n{"word": []}]}}', ":2: unknown key"),
    ],
)
def test_a_file_that_is_no_baseline_is_refused_and_kept(write, run, content, message):
    arguments = "check", write("g.yaml", LIGHTS), "--baseline", write("known.json", content)
    for result in (run(*arguments), run(*arguments, "--update-baseline")):
        assert result.exit_code == 2 and message in result.stderr
    assert Path("known.json").read_text() == content


def test_a_missing_baseline_is_an_error(write):
    with pytest.raises(InputError, match="no such baseline"):
        check(write("g.yaml", LIGHTS), baseline="known.json")


def test_an_interrupted_update_leaves_the_old_file(write, monkeypatch):
    check(write("g.yaml", LIGHTS), update_baseline=True)
    before = Path(DEFAULT_NAME).read_bytes()

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        check(write("g.yaml", LIGHTS + "  a: [pick]\n  b: [pit]\n"), update_baseline=True)
    assert Path(DEFAULT_NAME).read_bytes() == before
    assert sorted(path.name for path in Path().iterdir()) == [DEFAULT_NAME, "g.yaml"]


@pytest.mark.parametrize("name", ["known.json", "known.yaml", "known"])
def test_any_text_survives_the_file(tmp_path, name):
    rng = random.Random(0)
    signs = "a\"'\\\n\t\x00\x7f\x85\u2028\ufeff{}[]#:,&*ü😀 "

    def pair():
        return tuple(sorted("".join(rng.choices(signs, k=rng.randrange(6))) for _ in range(2)))

    known = {"x": {Identity("confusion", pair(), pair()) for _ in range(200)}, "empty": set()}
    stored = {key: Known(dict.fromkeys(identities)) for key, identities in known.items()}
    write_baseline(tmp_path / name, stored)
    found = read_baseline(tmp_path / name)
    assert {key: set(each.identities) for key, each in found.items()} == known
    assert json.loads((tmp_path / name).read_bytes())["confusekit_baseline"] == 2


@pytest.mark.parametrize("name", ["bank.yaml", "smart-home.yaml"])
def test_shuffling_or_removing_commands_fails_nothing(write, repository, name):
    grammar = load_grammar(repository / "grammars" / name)
    assert check(grammar, update_baseline=True).baseline_update.added > 10
    commands = list(grammar.commands)
    random.Random(0).shuffle(commands)
    assert check(replace(grammar, commands=tuple(commands))).problems == ()
    assert check(replace(grammar, commands=tuple(commands[3:]))).passed
