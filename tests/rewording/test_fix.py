import json
import subprocess

import pytest

from confusekit import CompiledGrammar, InputError, analyze, check, fix, match_sentence
from confusekit.rewording import checking
from confusekit.rewording.editing import yaml_files

MENU = """\
slots:
  room: [bedroom, bathroom]  # upstairs
intents:
  lock:
    - lock my card
    - freeze my card
  unlock: [unlock my card]
  heat: ["heat the {room}"]
"""
FIXED = MENU.replace("    - lock my card\n", "").replace(
    "bathroom", "{value: bathroom, say: washroom}"
)


def test_the_diff_applies_and_the_lint_then_passes(write, run):
    path = write("my grammars/g.yaml", MENU.replace("\n", "\r\n").encode("utf-8-sig"))
    result = run("fix", path)
    assert result.exit_code == 0 and "Rename" in result.stderr
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=result.stdout_bytes, check=True)
    assert path.read_bytes() == FIXED.replace("\n", "\r\n").encode("utf-8-sig")
    assert check(path).passed
    assert run("fix", path).stdout == ""


def test_only_write_changes_the_files(write, run):
    path = write("g.yaml", MENU)
    result = CompiledGrammar(path).fix()
    assert (result.pairs, result.written, path.read_text()) == ((2, 0), False, MENU)
    assert [(row["kind"], row["place"]) for row in result.to_rows()] == [
        ("rename", "g.yaml:2"),
        ("drop", "g.yaml:5"),
    ]
    assert json.loads(run("fix", path, "--write", "--format", "json").stdout)["written"]
    (match,) = match_sentence(CompiledGrammar(path).grammar, "heat the washroom")
    assert match.interpretation.slots == (("room", "bathroom"),)


def test_pins_and_accepted_pairs_are_left_alone(write):
    path = write("g.yaml", MENU)
    write("confusekit.toml", '[[accept]]\nwords = ["bedroom", "bathroom"]\nreason = "signposted"\n')
    result = fix(path, pin="lock my card", write=True)
    assert [remedy.position.line for remedy in result.remedies] == [7]
    assert "- lock my card" in path.read_text() and "[bedroom, bathroom]" in path.read_text()
    with pytest.raises(InputError, match="did you mean 'unlock'"):
        fix(path, pin="unlok")


def test_two_commands_do_not_get_one_wording(write):
    path = write("g.txt", "erase\nraise\nremove\nremote\n")
    fix(path, pin=["raise", "remote"], write=True)
    assert path.read_text().splitlines().count("delete") == 1


def test_the_wordings_grow_only_within_the_budget(write):
    path = write("g.txt", "pause\npaws\nstop\ntop\nhelp\nkelp\nback\npack\n")
    tight, loose = fix(path, max_length=1.25), fix(path, max_length=2)
    assert tight.syllables[1] <= 1.25 * tight.syllables[0]
    assert loose.pairs[1] < tight.pairs[1] < tight.pairs[0]
    assert tight.by_hand and not any(remedy.edits for remedy in tight.by_hand)


def test_an_edit_that_loses_a_meaning_is_refused(write, monkeypatch):
    monkeypatch.setattr(yaml_files.Yaml, "keeping_value", lambda self, edit, tokens: (edit,))
    result = fix(write("g.yaml", MENU))
    assert [remedy.kind for remedy in result.remedies] == ["drop"]


def test_an_edit_that_makes_a_new_pair_is_taken_back(write, monkeypatch):
    monkeypatch.setattr(checking.Checker, "_clashes", lambda *arguments: [])
    path = write("g.txt", "delete\ndeplete\nraise\n")
    fix(path, write=True)
    assert path.read_text() == "remove\ndeplete\nraise\n"


def test_other_formats_get_remedies_and_no_diff(write, run):
    text = "[Erase]\ndelete it\n[Use]\ndeplete it\n"
    path = write("sentences.ini", text)
    result = run("fix", path, "--write")
    assert 'sentences.ini:2  Change "delete"' in result.stdout
    assert path.read_text() == text


def test_a_talon_alphabet_keeps_its_letters(write):
    path = write("g/letter.talon-list", "list: user.letter\n-\nbat: b\npat: p\n")
    write("g/keys.talon", "{user.letter}: key(letter)\n")
    assert fix("g", write=True).pairs == (1, 0)
    entries = [line.split(": ") for line in path.read_text().splitlines()[2:]]
    assert [(word[0], letter) for word, letter in entries] == [("b", "b"), ("p", "p")]


def test_what_is_left_gets_the_remedy_of_analyze(write):
    text = "intents:\n  a: ['replay [the] message']\n  b: ['reply [to] [the] message']\n"
    path = write("g.yaml", text)
    (left,) = fix(path).by_hand
    assert left.kind == "require"
    assert left.text == analyze(path).findings[0].remedies[0].text


def test_remedies_by_hand_do_not_drop_what_another_counts_on(write, monkeypatch):
    monkeypatch.setattr(checking.Checker, "_clashes", lambda *arguments: [])
    text = "[Halt]\npause\nwait\n[Feet]\npaws\n[Mass]\nweight\n"
    left = fix(write("sentences.ini", text), threshold=0.1).by_hand
    assert len(left) == 2
    assert not {remedy.old for remedy in left} & {remedy.new for remedy in left if remedy.new}


def test_a_short_name_in_a_home_gets_one_line_and_no_question(write):
    lamp = {"entity_id": "light.bar", "name": "Bar", "aliases": [], "options": {}}
    write("config/.storage/core.entity_registry", json.dumps({"data": {"entities": [lamp]}}))
    left = [remedy for remedy in fix("config").by_hand if remedy.position]
    assert [remedy.text.partition(" (")[0] for remedy in left] == ['Give "Bar" a longer name']
