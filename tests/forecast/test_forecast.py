import json
import random
from itertools import product

import pytest

import confusekit
from confusekit import CompiledGrammar, InputError, analyze, grammar_from_dict
from confusekit.confusions.spans import shared_ends
from confusekit.forecast.hearing import hear
from confusekit.forecast.prior import Prior
from confusekit.forecast.rates import odds_between

WORDS = ["on", "off", "pick", "pit", "light", "night", "two", "eight", "fan", "van"]
HOME = {
    "slots": {"n": {"range": [1, 60]}, "state": ["on", "off"]},
    "intents": {
        "switch": ["lights {state}"],
        "timer": ["timer for {n} minutes"],
        "gold": ["gold"],
        "hold": ["hold"],
    },
}


def pairs(report):
    return [set(finding.spans) for finding in report.findings]


def random_grammar(rng):
    def template():
        forms = ["{}", "{}", "[{}]", "({}|{})", "{{s}}"]
        parts = (rng.choice(forms).format(*rng.sample(WORDS, 2)) for _ in range(rng.randint(0, 2)))
        return " ".join([rng.choice(WORDS), *parts])

    intents = {f"i{n}": [template(), template()] for n in range(3)}
    return CompiledGrammar(
        grammar_from_dict({"slots": {"s": rng.sample(WORDS, 3)}, "intents": intents})
    )


def test_the_rivals_of_one_word_are_those_of_brute_force():
    compared = 0
    for seed in range(40):
        compiled = random_grammar(random.Random(seed))
        sentences = compiled.sentences
        hearing = hear(compiled, sentences)
        rows = range(len(hearing.rows))
        found = {hearing.pair(row, compiled.acceptor.words): hearing.odds[row] for row in rows}
        for said, heard in product(sentences, repeat=2):
            meanings = [{p.interpretation for p in compiled.parses(s)} for s in (said, heard)]
            if said != heard and meanings[0] & meanings[1]:
                assert (said, heard) not in found, seed
            elif len(said) == len(heard) == sum(shared_ends(said, heard)) + 1:
                at = shared_ends(said, heard)[0]
                distance = confusekit.distance(said[at], heard[at])
                if distance < 4.4:
                    odds = odds_between(compiled, said, heard, distance)
                    assert found[said, heard] == pytest.approx(odds, rel=0.01), seed
                    compared += 1
        assert {heard for _, heard in found} <= set(sentences), seed
    assert compared > 500


def test_a_small_grammar_is_summed_exactly():
    report = analyze(grammar_from_dict({"intents": {"a": ["gold"], "b": ["hold"]}}))
    (finding,) = report.findings
    assert report.forecast.complete
    assert 0.01 < finding.rate < 0.3
    assert finding.errors_per_1000 == pytest.approx(1000 * finding.rate)
    assert report.forecast.errors_per_1000 == pytest.approx(finding.errors_per_1000)
    assert [command.rate for command in report.forecast.commands] == pytest.approx(
        [finding.rate] * 2
    )


def test_rivals_share_one_unit_of_probability():
    compiled = CompiledGrammar.from_phrases(["to", "two", "too", "umbrella"])
    hearing, words = hear(compiled, [("to",)]), compiled.acceptor.words
    rates = {hearing.pair(row, words)[1]: rate for row, rate in enumerate(hearing.rates)}
    assert rates["two",] == pytest.approx(rates["too",]) == pytest.approx(1 / 3, abs=0.01)


def test_usage_outranks_a_closer_pair_but_does_not_hide_it():
    colours = "(orange|purple|yellow|silver|crimson|magenta|turquoise|chocolate)"
    row = " ".join([colours] * 8)
    intents = {"a": [f"{row} right"], "b": [f"({row} remove|{'orange ' * 8}write)"]}
    grammar = grammar_from_dict({"intents": intents | {"on": ["lights on"], "off": ["lights off"]}})
    report = analyze(grammar)
    assert {"right", "write"} in pairs(report)
    assert report.sentence_pairs[0].distance == 0
    assert pairs(analyze(grammar, sort="distance"))[0] == {"right", "write"}
    assert pairs(analyze(grammar, usage={"lights on": 50}))[0] == {"on", "off"}


def test_the_prior_prefers_round_numbers_and_common_words_but_not_short_meanings():
    intents = {"t": ["(start|commence) {n}"], "long": ["please open the big red garage door"]}
    compiled = CompiledGrammar(grammar_from_dict({"slots": HOME["slots"], "intents": intents}))
    said = compiled.part(Prior).of_intent("t")
    assert said["start", "thirty"].share > 3 * said["start", "thirty", "one"].share
    assert said["start", "ten"].share > 2 * said["commence", "ten"].share
    assert sum(likelihood.share for likelihood in said.values()) == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("weights", "first"), [((50, 1), {"pick", "pit"}), ((1, 50), {"gold", "hold"})]
)
def test_weights_order_the_findings(weights, first):
    text = "#JSGF V1.0;\ngrammar g;\npublic <a> = /{}/ (pick | pit) | /{}/ (gold | hold);"
    assert pairs(CompiledGrammar.from_text(text.format(*weights)).analyze())[0] == first


def test_usage_gives_order_and_direction_and_counts_what_is_outside(write, run):
    usage = write("said.txt", "Lights off!\n" * 30 + "timer for 15 minutes\nmake tea\nmake tea\n")
    report = analyze(grammar_from_dict(HOME), usage=usage)
    assert (report.findings[0].a.text, report.findings[0].b.text) == ("lights off", "lights on")
    assert report.forecast.usage == confusekit.results.UsageSummary(33, 2, ("make tea",))
    assert {"gold", "hold"} in pairs(report)
    with pytest.raises(InputError, match="no sentence of this grammar"):
        analyze(grammar_from_dict(HOME), usage=["make tea"])


def test_a_talon_phrase_counts_for_each_command_in_it(write):
    path = write("a.talon", "gold: key(a)\nhold: key(b)\npick: key(c)\npit: key(d)\n")
    assert analyze(path, usage=["pit pit pit"] * 9).findings[0].spans == ("pit", "pick")
    assert analyze(path, usage=["pit hold hold"] * 9).findings[0].spans == ("hold", "gold")


def test_filters(write, run):
    write("g/a.yaml", json.dumps(HOME))
    write("g/b.yaml", "intents: {x: [right], y: [write]}")

    def first(*arguments):
        result = run("analyze", "g", "--format", "json", *arguments)
        return [
            set(f["spans"]) for f in json.loads(result.stdout)["findings"] if f["risk"] != "low"
        ]

    assert first("--intent", "gol*") == [{"gold", "hold"}]
    assert first("--slot", "state") == [{"on", "off"}]
    assert first("--kind", "homophones") == first("--file", "g/b.yaml") == [{"right", "write"}]
    assert {"fifteen", "fifty"} in first() and len(first("--no-numbers")) == 3
    for option in ("--intent", "--slot", "--kind", "--file"):
        assert run("analyze", "g", option, "nowhere").exit_code == 2


def test_a_sampled_forecast_is_the_same_on_every_run():
    data = {"slots": HOME["slots"], "intents": {"t": ["{n:a} hours {n:b} minutes {n:c} seconds"]}}
    first, second = (analyze(grammar_from_dict(data), top=3, seed=seed) for seed in (0, 1))
    assert not first.forecast.complete
    assert (first.forecast, first.findings) == (second.forecast, second.findings)


def test_a_familys_errors_are_counted_once_however_many_findings_are_asked_for():
    compiled = CompiledGrammar(grammar_from_dict(HOME))
    few, many = compiled.analyze(top=2), compiled.analyze(top=200)
    errors = [[f.errors_per_1000 for f in report.findings[:2]] for report in (few, many)]
    assert errors[0] == pytest.approx(errors[1])
    assert sum(f.errors_per_1000 for f in many.findings) <= 1.01 * many.forecast.errors_per_1000
