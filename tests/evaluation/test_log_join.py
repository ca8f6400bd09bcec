import json

import pytest

from confusekit import CompiledGrammar, InputError, analyze
from confusekit.evaluation.rates import Tally

GRAMMAR = """
slots:
  minutes: {range: [1, 60]}
intents:
  on: ["[the] lamp on"]
  off: ["[the] lamp off"]
  wait: ["wait {minutes} minutes"]
  pick: [pick]
  pit: [pit]
  dance: [dance]
  weather: [weather report]
  gold: [gold]
  hold: [hold]
  twin: [dance]
"""
LOG = [
    ("lamp on", "Lamp on.", 40),
    ("the lamp on", "lamp off", 6),
    ("wait 15 minutes", "wait fifteen minutes", 20),
    ("wait fifteen minutes", "Wait 50 minutes", 2),
    ("pick", "pick", 200),
    ("weather report", "dance", 30),
    ("weather report", "whether or not", 2),
    ("order a pizza", "pit", 5),
]


@pytest.fixture
def grammar(write):
    return write("g.yaml", GRAMMAR)


def by_words(report):
    return {
        frozenset(spans): finding
        for finding in report.findings
        for spans in (finding.spans, *finding.family)
    }


def test_findings_say_whether_they_happened(grammar):
    report = analyze(grammar, log=LOG, top=12)
    found = by_words(report)
    observed = {
        pair: found[frozenset(pair.split("/"))].observed
        for pair in ("on/off", "fifteen/fifty", "pick/pit", "gold/hold", "weather report/dance")
    }
    assert {pair: (each.status, each.errors) for pair, each in observed.items()} == {
        "on/off": ("confirmed", 6),
        "fifteen/fifty": ("confirmed", 2),
        "pick/pit": ("not seen", 0),
        "gold/hold": ("not tried", 0),
        "weather report/dance": ("missed", 30),
    }
    assert observed["on/off"].examples == (("the lamp on", "lamp off", 6),)
    assert observed["on/off"].measured.value == pytest.approx(6 / 300)
    assert found[frozenset(["dance"])].observed is None
    assert (report.log.utterances, report.log.outside) == (300, 5)
    assert report.log.error_rate.value == pytest.approx(38 / 300)
    assert report.log.rejections == (("weather report", "whether or not", 2),)


def test_the_log_moves_the_ranking(grammar):
    compiled = CompiledGrammar(grammar)
    before, after = (by_words(compiled.analyze(top=30, log=log)) for log in (None, LOG))
    pick, gold, weather = map(
        frozenset, (["pick", "pit"], ["gold", "hold"], ["weather report", "dance"])
    )
    falls = (after[key].errors_per_1000 / before[key].errors_per_1000 for key in (pick, gold))
    assert next(falls) < next(falls) / 2
    assert after[weather].a.text == "weather report" and after[weather].rate > 0.7
    assert 50 < after[weather].errors_per_1000 < 110


def test_the_forecast_beside_a_log_is_for_the_logs_own_sentences():
    compiled = CompiledGrammar.from_phrases(["pick", "pit", "banana"])
    [alone] = compiled.analyze(top=1).findings
    [finding] = compiled.analyze(top=1, log=[("pick", "pick", 10), ("banana", "", 30)]).findings
    assert finding.observed.forecast == pytest.approx(alone.rate / 4, rel=0.1)


def test_a_wildcard_takes_what_no_fixed_words_do(write):
    grammar = write("g.talon", "stop music: key(a)\nsay <phrase>: insert(phrase)\n")
    log = [("stop music", "say top music"), ("say hello", "say yellow"), ("stop music", "music")]
    summary = analyze(grammar, log=log).log
    assert summary.error_rate.value == summary.rejection_rate.value == pytest.approx(1 / 3)


def test_a_log_of_another_grammar_is_refused(grammar):
    with pytest.raises(InputError, match=r"no sentence of this grammar.*order a pizza"):
        analyze(grammar, log=LOG[-1:])


def test_the_command(grammar, write, run):
    log = write("log.csv", "said,heard,count\n" + "".join(f"{a},{b},{n}\n" for a, b, n in LOG))
    report = json.loads(run("analyze", grammar, "--log", log, "--format", "json").stdout)
    assert report["log"]["utterances"] == 300
    assert "confirmed" in run("analyze", grammar, "--log", log).stdout


def test_intervals_are_wilsons():
    rate = Tally.of([(5, 0.5)]).share_of(Tally.of([(20, 0.5)]))
    assert rate == pytest.approx((0.25, 0.1119, 0.4687), abs=1e-4)
    assert Tally.of([]).share_of(Tally.of([(20, 1)])) == pytest.approx((0, 0, 0.1611), abs=1e-4)
