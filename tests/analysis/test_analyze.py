import json
import os
import subprocess
import sys
from functools import partial
from itertools import combinations
from statistics import mean

import pytest

import confusekit
from confusekit import analysis, distance, grammar_from_dict, process_copies
from confusekit.grammar import ranges

analyze = partial(confusekit.analyze, sort="distance")

LIGHTS = """\
slots:
  room: [kitchen, bedroom]
  state: {on: [on], off: [off, out]}
intents:
  switch: ["[please] turn [the] {room} light[s] {state}"]
"""


def spans(data, **options):
    return [finding.spans for finding in analyze(grammar_from_dict(data), **options).findings]


def test_a_cause_is_one_finding_with_its_shortest_example(write):
    report = analyze(write("g.yaml", LIGHTS))
    assert sorted(f.spans for f in report.findings) == [
        ("bedroom", "kitchen"),
        ("off", "on"),
        ("on", "out"),
    ]
    finding = next(f for f in report.findings if f.spans == ("off", "on"))
    assert finding.a.text in ("turn bedroom light off", "turn kitchen light off")
    assert (finding.a.slots["state"], finding.b.slots["state"]) == ("off", "on")
    assert (finding.intents, finding.slots) == (("switch",), ("state",))
    assert (finding.a.position, finding.a.template.line) == (("g.yaml", 3, 27), 5)
    assert finding.distance == distance("on", "off")


def test_a_finding_names_every_intent_that_it_affects():
    intents = {
        f"{thing}_{state}": [f"turn {state} the {thing}"]
        for thing in ("fan", "television")
        for state in ("on", "off")
    }
    finding = next(
        f
        for f in analyze(grammar_from_dict({"intents": intents})).findings
        if f.spans == ("off", "on")
    )
    assert finding.intent_pairs == (("fan_off", "fan_on"), ("television_off", "television_on"))


def test_synonyms_are_no_confusion():
    assert spans({"intents": {"take": ["pick", "pit"], "leave": ["exit"]}}, top=1) != [
        ("pick", "pit")
    ]
    assert spans({"intents": {"take": ["pick", "pit"]}}) == []


def test_only_what_is_active_together_competes():
    intents = {"a": ["gold"], "b": ["hold"], "anywhere": ["cold"]}
    found = spans({"intents": intents, "states": {"one": ["a"], "two": ["b"]}})
    assert sorted(found) == [("cold", "gold"), ("cold", "hold")]


def test_differences_far_apart_are_one_cause():
    data = {
        "slots": {"n": ["umbrella", "kilometre"]},
        "intents": {"a": ["cat {n} hat"], "b": ["bat {n} mat"]},
    }
    assert spans(data, top=1) == [("bat … mat", "cat … hat")]


def test_kinds_rank_same_text_then_homophones():
    intents = {
        "a": ["go right"],
        "b": ["go write"],
        "c": ["go ride"],
        "d": ["stop"],
        "e": ["stop [it]"],
    }
    findings = analyze(grammar_from_dict({"intents": intents}), top=3).findings
    assert [f.kind for f in findings] == ["same-text", "homophones", "sounds-alike"]
    assert findings[0].intents == ("d", "e")


def test_each_text_that_two_values_share_is_reported():
    slots = {"place": {"a": ["hall"], "b": ["hall"], "c": ["den"], "d": ["den"]}}
    assert spans({"slots": slots, "intents": {"go": ["go to {place}"]}}, top=2) == [
        ("den", "den"),
        ("hall", "hall"),
    ]


def test_numbers_fold_into_families():
    data = {"slots": {"n": {"range": [1, 99]}}, "intents": {"timer": ["{n} minutes"]}}
    families = [{f.spans, *f.family} for f in analyze(grammar_from_dict(data), top=12).findings]
    (teens,) = (family for family in families if ("fifteen", "fifty") in family)
    assert {("sixteen", "sixty"), ("thirteen", "thirty")} <= teens


def test_a_value_that_both_sides_share_is_not_part_of_the_cause():
    data = {
        "slots": {"room": ["kitchen", "bedroom"]},
        "intents": {"all": ["{room}s"], "off": ["{room} off"]},
    }
    (finding,) = (
        f
        for f in analyze(grammar_from_dict(data)).findings
        if f.spans == ("bedroom off", "bedrooms") or f.spans == ("kitchen off", "kitchens")
    )
    assert len(finding.family) == 1


def test_opaque_slots_are_reported_and_align_with_each_other():
    report = analyze(
        grammar_from_dict(
            {"intents": {"a": ["play {song}", "play"], "b": ["pay {song}", "lay {other}"]}}
        )
    )
    assert [(f.a.text, f.b.text) for f in report.findings if f.spans[1] == "play"] == [
        ("lay {other}", "play {song}"),
        ("pay {song}", "play {song}"),
    ]
    assert [slot.name for slot in report.grammar.opaque_slots] == ["other", "song"]
    assert (report.grammar.opaque_sentences, report.grammar.sentences) == (3, 4)


@pytest.mark.parametrize("measure", ["fused", "plain", "articulatory", "perceptual", "hmm"])
def test_a_phrase_list_has_every_pair_in_order(measure, write):
    phrases = ["Lights on", "lights off", "fan on", "fan off", "help"]
    report = analyze(write("list.txt", "\n".join(phrases)), measure=measure, top=50)
    expected = sorted(distance(a, b, measure=measure) for a, b in combinations(phrases, 2))
    assert [pair.distance for pair in report.sentence_pairs] == pytest.approx(expected)
    assert report.exact
    assert report.coherence.outer_grammar.mean == pytest.approx(mean(expected))
    assert report.coherence.outer_grammar.min == pytest.approx(expected[0])
    assert report.coherence.inner_grammar.mean is None
    assert {side.text for pair in report.sentence_pairs for side in (pair.a, pair.b)} == set(
        phrases
    )


def test_the_four_coherences():
    report = analyze(grammar_from_dict({"intents": {"a": ["go up", "rise"], "b": ["go down"]}}))
    outer = [distance("go down", other) for other in ("go up", "rise")]
    coherence = report.coherence
    assert (coherence.outer_grammar.mean, coherence.outer_grammar.min) == pytest.approx(
        (mean(outer), min(outer))
    )
    assert coherence.inner_grammar.mean == coherence.inner_grammar.max == distance("go up", "rise")
    between = [("go", "down"), ("up", "down"), ("rise", "down"), ("up", "go"), ("rise", "go")]
    within = [("go", "up"), ("go", "rise"), ("up", "rise"), ("go", "down")]
    assert coherence.outer_vocabulary.mean == pytest.approx(
        mean(distance(*pair) for pair in between)
    )
    assert coherence.inner_vocabulary.mean == pytest.approx(
        mean(distance(*pair) for pair in within)
    )
    assert coherence.outer_vocabulary.shared_words == 1
    assert [str(inner.interpretation) for inner in report.least_coherent] == ["a"]
    assert report.interpretation_pairs[0].mean == pytest.approx(mean(outer))
    assert all(pair.a != pair.b for pair in report.word_pairs)


def test_clusters_are_mutually_confusable(write):
    report = analyze(write("list.txt", "to\ntwo\ntoo\numbrella\nright\nwrite"))
    assert report.clusters == (("to", "too", "two"),)


@pytest.mark.parametrize("measure", ["plain", "hmm"])
def test_other_measures_rank_a_large_grammar_again(measure):
    data = {
        "slots": {"n": {"range": [1, 20]}},
        "intents": {
            "a": ["pick {n} and {n} [now] [please]"],
            "b": ["pit {n} and {n} [now] [please]"],
        },
    }
    report = analyze(grammar_from_dict(data), measure=measure, top=5)
    assert not report.exact
    assert [f.distance for f in report.findings] == sorted(
        distance(f.a.text, f.b.text, measure=measure) for f in report.findings
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("telekom", {"abbrechen", "abrechnung"}),
        ("bank", {"fifteen", "fifty"}),
        ("smart-home", {"off", "on"}),
        ("zahlen", {"sechzehn", "sechzig"}),
    ],
)
def test_the_examples_show_their_confusions(name, expected, repository):
    findings = analyze(repository / "grammars" / f"{name}.yaml").findings
    found = [" ".join(pair) for f in findings for pair in (f.spans, *f.family)]
    assert any(all(word in pair for word in expected) for pair in found)


def test_the_json_report(write, run):
    assert (
        run(
            "analyze", write("g.yaml", LIGHTS), "--format", "json", "--top", 2, "-o", "out.json"
        ).stdout
        == ""
    )
    report = json.loads(write("g.yaml", "").with_name("out.json").read_text())
    assert (report["schema_version"], report["measure"], report["exact"]) == (1, "fused", True)
    assert len(report["sentence_pairs"]) == len(report["findings"]) == 2
    assert report["sentence_pairs"][0]["a"].keys() >= {"text", "intent", "slots", "file", "line"}
    assert report["word_pairs"][0]["a"].keys() == {"text"}
    assert report["pronunciation_sources"][0].startswith("CMUdict ")


def test_compare_explains_a_pair_under_every_measure(run):
    measures = json.loads(run("compare", "fifteen", "fifty", "--format", "json").stdout)["measures"]
    assert {m["measure"] for m in measures} == {
        "fused",
        "plain",
        "articulatory",
        "perceptual",
        "hmm",
    }
    for measured in measures:
        assert measured["distance"] == pytest.approx(
            distance("fifteen", "fifty", measure=measured["measure"]), abs=1e-5
        )
    assert run("compare", "fifteen", "fifty").stdout.startswith(
        "f ɪ f t i [n]  fifteen\nf ɪ f t i [-]  fifty\n"
    )


def test_output_is_the_same_whatever_the_hash_seed_threads_and_locale(repository):
    def output(workers, **environment):
        command = [
            sys.executable,
            "-m",
            "confusekit",
            "analyze",
            "grammars/bank.yaml",
            "--format=json",
            workers,
        ]
        return subprocess.run(
            command, cwd=repository, env=os.environ | environment, capture_output=True, check=True
        ).stdout

    assert output("--workers=1", PYTHONHASHSEED="1") == output(
        "--workers=4", PYTHONHASHSEED="2", LC_ALL="C", PYTHONUTF8="0"
    )


def test_threads_and_a_copy_of_the_process_change_nothing(repository, monkeypatch):
    alone = confusekit.analyze(repository / "grammars/bank.yaml", workers=1)
    monkeypatch.setattr(analysis, "_FEW_EDGES", 0)
    monkeypatch.setattr(process_copies, "_is_allowed", sys.platform == "linux")
    assert confusekit.analyze(repository / "grammars/bank.yaml", workers=2) == alone


def families(data, **options):
    findings = analyze(grammar_from_dict(data), **options).findings
    return [{finding.spans, *finding.family} for finding in findings]


def test_a_cause_with_homophones_added_is_the_same_cause():
    data = {"intents": {"a": ["pick", "pick to"], "b": ["pit", "pit two"]}}
    assert {("pick", "pit"), ("pick to", "pit two")} <= families(data)[0]


def test_two_spellings_of_a_word_are_one_cause():
    data = {"intents": {"a": ["gray", "grey"], "b": ["pray"]}}
    assert families(data) == [{("gray", "pray"), ("grey", "pray")}]


def test_words_beside_numbers_are_one_family():
    data = {"slots": {"n": {"range": [1, 99]}}, "intents": {"timer": ["[a] {n} minutes"]}}
    (family,) = (f for f in families(data, top=10) if ("a two", "eighty") in f)
    assert ("a ten", "eighteen") in family
    assert ("fifteen", "fifty") not in family


def test_names_that_shadow_a_general_wording_are_one_cause():
    data = {
        "slots": {"name": ["radio", "stereo"]},
        "intents": {"mute": ["mute [the] (radio|stereo)", "mute [the] {name}"]},
    }
    assert families(data)[0] == {("radio", "radio"), ("stereo", "stereo")}


def test_a_text_with_very_many_meanings_is_one_finding():
    intents = {f"intent{number}": ["stop"] for number in range(600)}
    (finding,) = analyze(grammar_from_dict({"intents": intents})).findings
    assert len(finding.intents) == 600


def test_optional_slots_in_a_row_are_analysed_without_listing_their_readings():
    row = " ".join(f"[{{digit:place{number}}}]" for number in range(24))
    data = {"slots": {"digit": ["one", "two"]}, "intents": {"dial": [f"dial {row}"]}}
    assert analyze(grammar_from_dict(data), top=1).findings[0].kind == "same-text"


def test_limits_are_refused_with_the_line(write, run, monkeypatch):
    monkeypatch.setattr(ranges, "MAX_GRAMMAR_NUMBERS", 150)
    slots = "slots:\n  a: {range: [1, 99]}\n  b: {range: [1, 99]}\n  c: {range: [2, 99]}\n"
    many = run("analyze", write("g.yaml", slots + "intents: {x: ['{a}']}"))
    assert "g.yaml:4: the ranges together are over the limit" in many.stderr
    long = run("analyze", write("list.txt", "stop\n" + "go " * 301))
    assert "list.txt:2: a sentence is over the limit of 300 words" in long.stderr
    assert many.exit_code == long.exit_code == 2


@pytest.mark.parametrize(("command", "status"), [("analyze", 0), ("check", 1)])
def test_a_closed_pipe_leaves_the_exit_status_alone(command, status, write):
    reader, writer = os.pipe()
    os.close(reader)
    arguments = [sys.executable, "-m", "confusekit", command, write("list.txt", "gold\nhold")]
    done = subprocess.run(arguments, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (status, b"")


def test_words_that_sound_like_several_numbers_are_one_cause():
    data = {"slots": {"n": {"range": [30, 40]}}, "intents": {"up": ["louder (for the|{n})"]}}
    assert {("for the", "forty"), ("for the", "thirty")} <= families(data)[0]


def test_an_added_word_reaches_each_intent_whose_values_it_sets_apart():
    data = {"slots": {"s": ["light", "the light"]}, "intents": {"a": ["{s}"], "b": ["{s} window"]}}
    finding = analyze(grammar_from_dict(data), top=1).findings[0]
    assert finding.intent_pairs == (("a", "a"), ("b", "b"))


def test_intents_that_differ_by_a_number_are_not_part_of_a_slots_family():
    intents = {"timer": ["timer {n}"], "arm": ["code sixteen"], "wipe": ["code sixty"]}
    grammar = grammar_from_dict({"slots": {"n": {"range": [1, 99]}}, "intents": intents})
    assert ("arm", "wipe") in [finding.intents for finding in analyze(grammar, top=3).findings]
    problems = confusekit.check(grammar, rules={"numbers-alike": "off"}).problems
    assert [problem.finding.intents for problem in problems] == [("arm", "wipe")]


def test_a_sentence_between_two_hides_them_only_if_it_competes_with_both():
    intents = {"a": ["fifteen cats"], "between": ["fifty cats"], "b": ["fifty cat"]}
    assert ("fifteen cats", "fifty cat") not in spans({"intents": intents})
    states = {"one": ["a", "b"], "two": ["a", "between"]}
    assert ("fifteen cats", "fifty cat") in spans({"intents": intents, "states": states})


def test_the_lint_ranks_distant_causes_again_under_a_measure_that_divides():
    row = " ".join(f"{{word:place{number}}}" for number in range(12))
    data = {"slots": {"word": ["alfa", "bravo", "kilo"]}, "intents": {"spell": [row]}}
    assert confusekit.check(grammar_from_dict(data)).passed
    assert not confusekit.check(grammar_from_dict(data), measure="plain").passed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("endless.yaml", "endless.yaml:1: the rule 'r' never ends"),
        ("g.yaml --output ./g.yaml", "g.yaml: is an input of this command"),
        ("g.yaml --context stat=one", "did you mean 'state=one'"),
        ("g.yaml --measure plain --alpha 0.3", "the measure plain takes no alpha"),
        ("g.yaml --top 99999999999999999999", "top must be from 1"),
    ],
)
def test_slips_are_refused(arguments, message, write, run):
    write("endless.yaml", "rules: {r: 'x <r>'}\nintents: {a: ['(y|<r>)'], b: [x]}")
    grammar = write("g.yaml", text := "intents: {a: [gold], b: [hold]}\nstates: {one: [a]}")
    result = run("analyze", *arguments.split())
    assert (result.exit_code, grammar.read_text()) == (2, text)
    assert message in result.stderr


def test_a_report_in_the_grammars_folder_is_not_read_as_a_grammar(write, run):
    write("voice/g.yaml", LIGHTS)
    for _ in range(2):
        assert run("analyze", "voice", "--format", "json", "-o", "voice/out.json").exit_code == 0


def test_one_text_of_two_values_points_at_both_values(write):
    text = "slots:\n  s:\n    a: [hall]\n    b: [hall]\nintents:\n  go: ['go to the {s}']"
    (finding,) = analyze(write("g.yaml", text)).findings
    assert (finding.a.line, finding.b.line, finding.a.template.line) == (3, 4, 6)


def test_a_cause_of_several_words_reaches_each_intent():
    data = {"slots": {"s": ["i", "in hide"]}, "intents": {"a": ["{s}"], "b": ["{s} window"]}}
    finding = analyze(grammar_from_dict(data), top=1).findings[0]
    assert finding.intent_pairs == (("a", "a"), ("b", "b"))
