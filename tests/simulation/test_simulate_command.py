import json
import sys
from pathlib import Path

import pytest

from confusekit import CompiledGrammar, analyze, calibrate

VOICES = "--voice", "espeak+m3", "--voice", "espeak+f2"
WORDS = "write it down\nright it down\ncancel everything\n"


def test_a_report_and_a_log_that_serves_the_other_commands(write, run):
    grammar = write("g.txt", WORDS)
    result = run("simulate", grammar, *VOICES, "--trials", 12, "--output", "log.csv")
    assert result.exit_code == 0
    assert all(text in result.stdout for text in ("synthetic", "confirmed", "g.txt:1", "g.txt:2"))
    assert Path("log.csv").read_text().startswith("said,heard,count\n")
    report = analyze(grammar, log="log.csv", usage="log.csv")
    assert report.findings[0].observed.status == "confirmed"
    assert calibrate("log.csv", measure="plain").errors == report.findings[0].observed.errors
    data = json.loads(run("simulate", grammar, *VOICES, "--trials", 12, "--format", "json").stdout)
    assert data["synthetic"] and data["findings"][0]["observed"]["status"] == "confirmed"


def test_rates_follow_the_usage_and_not_the_trials(grammar, tones):
    def recognise(path):
        return "wait fifteen" if (text := tones.text(path)) == "dance" else text

    usage = {"lamp on": 4500, "lamp off": 4500, "dance": 1000}
    compiled = CompiledGrammar(grammar)
    result = compiled.simulate(recogniser=recognise, voices="espeak+m3", usage=usage, top=2)
    assert result.error_rate.value == pytest.approx(0.1, abs=0.005)
    assert {row.said: row.count for row in result.log}["dance"] < 0.09 * result.trials
    assert [finding.a.text for finding in result.missed] == ["dance"]
    assert result.findings[0].observed.measured.value == pytest.approx(result.error_rate.value)
    assert result.to_rows()[0]["status"] == "missed"


def test_wildcards_are_left_out_with_a_note(write, tones):
    grammar = write("g.talon", "dance: key(a)\nlamp on: key(b)\nsay <phrase>: insert(phrase)\n")
    result = CompiledGrammar(grammar).simulate(recogniser=tones.text, voices="espeak+m3", trials=6)
    assert result.sentences == 2 and any("wildcard" in note for note in result.notes)


def test_the_output_replaces_nothing_but_a_log(write, run):
    other = write("notes.txt", "mine")
    result = run("simulate", write("g.txt", WORDS), *VOICES, "--output", other)
    assert result.exit_code == 2 and other.read_text() == "mine"


def test_a_missing_extra_says_how_to_install_it(write, run, monkeypatch):
    monkeypatch.setitem(sys.modules, "pocketsphinx", None)
    result = run("simulate", write("g.txt", WORDS), *VOICES)
    assert result.exit_code == 2 and "[simulate]" in result.stderr
