"""The text of `analyze` and `check`."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from confusekit import analyze
from confusekit.errors import Position
from confusekit.remedy import Edit, Remedy
from confusekit.report.analysis import render_report
from confusekit.report.terminal import literal, printable, render_plain


@pytest.fixture
def report(write):
    """One finding, with figures that do not depend on the fitted costs."""
    report = analyze(
        write("g.yaml", "intents:\n  take: [pick it]\n  hole: [pit it]\n"), sort="distance"
    )
    fixed = {"rate": 1 / 12.3, "errors_per_1000": 9.2, "distance": 0.5, "risk": "high"}
    commands = (replace(report.forecast.commands[0], intent="take", example="pick it", rate=0.1),)
    return replace(
        report,
        findings=(replace(report.findings[0], remedies=(), **fixed),),
        forecast=replace(report.forecast, errors_per_1000=23.4, commands=commands),
    )


def text(report, verbose=False, **changes):
    findings = tuple(replace(finding, **changes) for finding in report.findings)
    return render_plain(render_report(replace(report, findings=findings), verbose))


def test_the_verdict_comes_first_and_then_what_to_do(report):
    position = Position("g.yaml", 3, 10)
    edits = (Edit(position, "pit", "hole"),)
    remedy = Remedy("reword", 'Say "hole" for "pit".', "pit", "hole", position, edits, 9.2, 0.31)
    assert text(report, remedies=(remedy,), context="app=firefox").splitlines() == [
        "g.yaml: 2 intents, 2 sentences, 3 words (en-us)",
        "",
        "Expect about 23 errors in 1,000 commands, in a noisy room.",
        "Most at risk:",
        '    take, as in "pick it": misheard about 1 time in 10',
        "",
        ' 1. "pick" / "pit": 9 errors in 1,000 commands',
        '    "pick it" is heard as "pit it" about 1 time in 12',
        "    said   g.yaml:2  take",
        "    heard  g.yaml:3  hole",
        "    when   app=firefox",
        '    fix    Say "hole" for "pit". (g.yaml:3; errors go from 9 to 0.3)',
        "",
        "`confusekit fix` proposes edits to your files for the closest pairs.",
        "For more: --top N, --sort distance, --verbose (phones, sources), --format html.",
    ]


def test_verbose_adds_the_phones_of_the_differing_words_and_the_method(report):
    shown = text(report, verbose=True)
    assert "    risk    high, distance 0.50\n    phones  p ɪ [k]  pick\n" in shown
    assert "            p ɪ [t]  pit\n" in shown
    for detail in ("Outer coherence", "CMUdict", "fused"):
        assert detail in shown
        assert detail not in text(report)


@pytest.mark.parametrize(
    ("kind", "rate", "expected"),
    [
        ("same-text", 0.5, '"pick it" has two meanings; expect the wrong one about half the time'),
        ("homophones", 0.5, '"pick it" sounds exactly like "pit it"'),
        ("chain", 0.1, 'is heard as two commands in a row, "pit it", about 1 time in 10'),
        ("wildcard", 0.5, 'is taken as the free text of "pit it" about half the time'),
        ("chain", 0, "the engine chooses the single one"),
        ("wildcard", 0, "the engine prefers fixed words"),
    ],
)
def test_each_kind_has_its_own_words(report, kind, rate, expected):
    assert expected in text(report, verbose=True, kind=kind, rate=rate)


def test_what_counts_is_close_or_frequent_and_not_settled(report):
    assert " 1. " in text(report, risk="medium", rate=1e-5)
    assert " 1. " in text(report, risk="low", rate=0.02)
    assert " 1. " not in text(report, risk="low", rate=0.002)
    settled = text(report, kind="wildcard", rate=0)
    assert " 1. " not in settled
    assert "No commands sound alike." in settled
    assert "1 overlap that the engine settles" in settled


def test_unlike_commands_are_no_findings(write, run):
    path = write("list.txt", "yes\ncancel everything\nmicrophone\n")
    shown = run("analyze", path).stdout
    assert shown.splitlines()[2] == "No commands sound alike."
    assert "microphone" not in shown
    assert "microphone" in run("analyze", path, "--verbose").stdout


def test_a_close_pair_beyond_the_list_is_no_clean_bill(report):
    assert "Only rarely said commands sound alike" in text(replace(report, findings=()))


def test_the_default_fits_two_screens_and_top_shows_more(repository, run):
    path = repository / "grammars" / "smart-home.yaml"
    shown = run("analyze", path).stdout
    assert len(shown.splitlines()) <= 66
    assert shown.count(" is heard as ") == 5
    assert run("analyze", path, "--top", 7).stdout.count(" is heard as ") > 5


def test_what_was_not_read_and_what_was_said_outside_the_grammar(write, run):
    path = write("g.yaml", "intents:\n  a: ['call {contact}']\n  b: [microphone]\n")
    usage = write("usage.txt", "microphone\nmicrophone\nopen sesame\n")
    shown = run("analyze", path, "--usage", usage).stdout
    assert "50% of the commands (1 of 2) could not be read in full" in shown
    assert "no values for contact. Supply them with --slots" in shown
    assert 'lacks 1 of the 3 utterances in the usage data, such as "open sesame"' in shown
    assert "No commands sound alike, as far as they could be checked." in shown


def test_a_filter_is_named_and_gives_no_clean_bill(write, run):
    path = write("g.yaml", "intents: {take: [pick it], hole: [pit it], talk: [microphone]}")
    shown = run("analyze", path, "--intent", "talk", "--no-numbers").stdout
    assert "No finding passes the filters." in shown
    assert "(intent talk; no numbers)" in shown


def test_limits_are_named(report):
    bounds = replace(report.bounds, distance=0.2, budget_exhausted=True, repeats=3)
    shown = text(replace(report, bounds=bounds))
    assert "some close pairs may be missing" in shown
    assert "open repeats were followed 3 times" in shown


def test_built_in_files_go_by_their_short_name_and_registries_say_how_to_edit(report):
    built_in, registry = "/opt/site-packages/en.json", "home/.storage/core.entity_registry"
    grammar = replace(
        report.grammar,
        files=(built_in,),
        built_in_files={built_in: "home-assistant:en"},
        managed_files={registry: "rename it in Settings"},
    )
    [finding] = report.findings
    sides = {"a": replace(finding.a, file=built_in), "b": replace(finding.b, file=registry)}
    shown = text(replace(report, grammar=grammar), **sides)
    assert shown.startswith("home: ")
    assert "said   home-assistant:en  take" in shown
    assert 'edit   for "pit", rename it in Settings' in shown
    assert "site-packages" not in shown
    alone = replace(report, grammar=replace(grammar, managed_files={}))
    assert text(alone).startswith("home-assistant:en: ")


def test_a_log_stands_beside_the_forecast(write, run):
    path = write("list.txt", "pick it\npit it\n")
    log = write("log.csv", "said,heard,count\npick it,pit it,7\npick it,pick it,93\n")
    shown = run("analyze", path, "--log", log).stdout
    assert re.search(r"log +confirmed", shown)
    assert "100 utterances" in shown


def test_users_text_stays_text(write, run):
    path = write(
        "g.yaml", 'intents:\n  "\\e[2J[bold]\\n::error::x ##[error]": [pick]\n  b: [pit]\n'
    )
    assert "\\x1b[2J[bold]\\n::error::x #\\#[error]" in run("analyze", path).stdout
    assert printable("  ::warning::x") == "  :\\:warning::x"
    assert "\n::" not in render_plain(literal("x" * 399 + " ::warning::x"))


def test_the_lint_shows_the_worst_twenty_and_counts_the_rest(write, run):
    colours = ["red", "yellow", "purple", "orange", "silver"]
    things = ["window", "guitar", "umbrella", "cabinet", "elephant"]
    intents = (f"  {c}_{t}_{n}: [{c} {t}]\n" for c in colours for t in things for n in "ab")
    path = write("g.yaml", "intents:\n" + "".join(intents))
    brief, whole = (run("check", path, *more).stdout.splitlines() for more in ([], ["--all"]))
    assert brief == [*whole[:20], "… and 5 more (5 same-text); --all shows them.", *whole[25:]]
    assert whole[-1] == "25 errors."


def test_a_home_in_the_current_folder_is_named_after_it_and_says_once_how_to_edit(report):
    registry, how = ".storage/core.entity_registry", "rename it in Settings"
    grammar = replace(
        report.grammar,
        files=("en.json",),
        built_in_files={"en.json": "home-assistant:en"},
        managed_files={registry: how},
    )
    remedy = Remedy("rename", f'Give "Pit" a longer name ({how}).', "Pit", "", None, (), 9, 9)
    side = replace(report.findings[0].b, file=registry)
    shown = text(replace(report, grammar=grammar), b=side, remedies=(remedy,))
    assert shown.startswith(f"{Path.cwd().name}: ")
    assert shown.count(how) == 1


def test_the_stand_in_intent_of_a_rule_grammar_is_not_shown(write, run):
    rule = "public <a> = pick it {take} | pit it {hole};"
    shown = run("analyze", write("g.jsgf", f"#JSGF V1.0;\ngrammar g;\n{rule}\n")).stdout
    assert "=take" in shown
    assert "result" not in shown


def test_one_error_is_singular(write, run):
    log = write("log.csv", "reference,hypothesis\npick it up,pit it up\n")
    shown = run("evaluate", log).stdout
    assert "1 utterance, " in shown
    assert "1 error among" in shown
