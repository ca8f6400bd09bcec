import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from confusekit.automata.acceptor import compile_grammar
from confusekit.errors import InputError
from confusekit.formats.loading import load_grammar
from confusekit.lint.baseline import DEFAULT_NAME, read_baseline, write_baseline
from confusekit.lint.checking import check
from confusekit.lint.ordering import in_canonical_order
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
    assert Path("known.json").read_text() == VERSION_1.read_text()
    assert run("check", path, "--baseline", "known.json").exit_code == 0
    assert run("check", path).exit_code == 1


def test_a_version_1_file_opens(write):
    result = check(write("g.yaml", EVERY_KIND), baseline=VERSION_1)
    assert (result.problems, result.grammars[0].known) == ((), 4)


@pytest.mark.usefixtures("both_searches")
def test_moving_and_splitting_fails_nothing(write):
    check(write("g/all.yaml", LIGHTS).parent, baseline="g/known.json", update_baseline=True)
    write("g/all.yaml", "# Moved.\n\nintents:\n  light_off: ['[the] light off']\n")
    write("g/more.yaml", "intents:\n  light_on: ['[the] light on']\n")
    assert check("g", baseline="g/known.json").problems == ()


def test_the_search_sees_the_same_grammar_in_any_order(write):
    def automaton(seed):
        def shuffled(*items):
            return random.Random(seed).sample(items, len(items))

        rules = shuffled(
            f"<room> = {' | '.join(shuffled('hall', 'den', 'attic {loft}'))};",
            f"<rooms> = {' | '.join(shuffled('<room>', '<room> and <rooms>'))};",
            f"public <light> = light <rooms> ({' | '.join(shuffled('on', 'off', 'out'))});",
            "public <clean> = [please] clean <room>+;",
        )
        path = write("g.jsgf", "\n".join(["#JSGF V1.0;", "grammar g;", *rules]))
        graph = compile_grammar(in_canonical_order(load_grammar(path))).graph
        return graph.tokens, graph.edges

    assert all(automaton(seed) == automaton(0) for seed in range(1, 6))


def test_a_chain_stays_known_when_its_example_changes(write):
    commands = "sun: key(a)\nrise: key(b)\ndial: key(c)\nsun {user.phase}: sky(phase)\n"
    write("a.talon", commands)
    check("a.talon", slots={"user.phase": ["rise"]}, update_baseline=True)
    assert len(read_baseline(Path(DEFAULT_NAME))["default"]) == 1
    assert check("a.talon", slots={"user.phase": ["dial"]}).problems == ()


def test_names_are_known_in_either_unicode_form(write):
    check(write("g.yaml", "intents: {küche: [pick], b: [pit]}"), update_baseline=True)
    assert check(write("g.yaml", "intents: {ku\u0308che: [pick], b: [pit]}")).problems == ()


@pytest.mark.usefixtures("both_searches")
def test_known_words_fail_between_further_intents(write):
    check(write("g.yaml", LIGHTS), update_baseline=True)
    result = check(write("g.yaml", LIGHTS + "  up: [heating on]\n  down: [heating off]\n"))
    (problem,) = result.problems
    assert problem.identities == (Identity("confusion", ("off", "on"), ("down", "up")),)
    assert problem.position.line == 5
    assert '"heating off" (down) sounds like "heating on" (up)' in problem.message


@pytest.mark.usefixtures("both_searches")
def test_known_words_before_a_new_ending_fail_at_a_new_line(write):
    grammar = "intents:\n  a: [turn on light]\n  b: [turn off light]\n"
    check(write("g.yaml", grammar), update_baseline=True)
    more = "  c: [navigate, turn on the heating]\n  d: [weather, turn off the heating]\n"
    (problem,) = check(write("g.yaml", grammar + more)).problems
    assert problem.position.line in (4, 5) and problem.position.column > 10


@pytest.mark.usefixtures("both_searches")
def test_a_new_member_of_a_known_family_fails(write):
    grammar = "slots: {{n: {{{}}}}}\nintents: {{timer: ['timer {{n}}']}}\n".format
    check(write("g.yaml", grammar("15: fifteen, 50: fifty")), update_baseline=True)
    result = check(write("g.yaml", grammar("15: fifteen, 50: fifty, 19: nineteen, 90: ninety")))
    assert ("nineteen", "ninety") in new_words(result)
    assert ("fifteen", "fifty") not in new_words(result)


@pytest.mark.usefixtures("both_searches")
def test_an_overlap_of_intents_stays_known_when_its_example_changes(write):
    check(write("g.yaml", "intents: {a: [cancel that], b: [cancel that]}"), update_baseline=True)
    assert check(write("g.yaml", "intents: {a: [nevermind], b: [nevermind]}")).passed


@pytest.mark.usefixtures("both_searches")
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
        ('{"confusekit_baseline": 2, "other": 1}', "known.json:1: has format version 2"),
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
    write_baseline(tmp_path / name, known)
    assert {key: set(found) for key, found in read_baseline(tmp_path / name).items()} == known
    assert len(json.loads((tmp_path / name).read_bytes())["grammars"]["x"]) == len(known["x"])


@pytest.mark.parametrize("name", ["bank.yaml", "smart-home.yaml"])
def test_shuffling_or_removing_commands_fails_nothing(write, repository, name):
    grammar = load_grammar(repository / "grammars" / name)
    assert check(grammar, update_baseline=True).baseline_update.added > 10
    commands = list(grammar.commands)
    random.Random(0).shuffle(commands)
    assert check(replace(grammar, commands=tuple(commands))).problems == ()
    assert check(replace(grammar, commands=tuple(commands[3:]))).passed
