import pytest

from confusekit import analyze


def remedies(source, *words, **options):
    findings = analyze(source, **options).findings
    assert all(finding.remedies for finding in findings)
    return next(f for f in findings if set(f.spans) == set(words)).remedies


def test_a_risky_synonym_is_dropped_first(write):
    path = write("g.yaml", "intents:\n  lock: ['(freeze|lock) it']\n  open: [unlock it]\n")
    first, *others = remedies(path, "lock", "unlock")
    assert (first.kind, first.old, first.position.line) == ("drop", "lock", 2)
    assert [(edit.old, edit.new) for edit in first.edits] == [("(freeze|lock)", "freeze")]
    assert 0 < first.errors_after < first.errors_before / 2
    assert others and all(remedy.kind == "reword" and remedy.new != "freeze" for remedy in others)


def test_a_synonym_is_not_dropped_for_one_that_is_as_close(write):
    path = write("g.yaml", "intents:\n  a: [pit, bit]\n  b: [kit]\n")
    assert [remedy.kind for remedy in remedies(path, "pit", "kit")] == ["confirm"]


def test_an_optional_word_becomes_required(write):
    path = write("g.yaml", "intents:\n  a: ['gold [medal]']\n  b: [cold]\n")
    first = remedies(path, "gold", "cold")[0]
    assert (first.kind, first.new, first.syllables) == ("require", "medal", 2)


def test_a_new_wording_makes_no_new_clash(write):
    path = write("g.txt", "delete\ndeplete\nraise\n")
    assert remedies(path, "delete", "deplete")[0].new == "remove"
    assert remedies(write("h.txt", "delete\ndeplete\n"), "delete", "deplete")[0].new == "erase"


def test_numbers_are_confirmed_or_narrowed(write):
    path = write("g.yaml", "slots: {n: {range: [15, 50, 35]}}\nintents: {wait: 'wait {n}'}\n")
    confirm, narrow = remedies(path, "fifteen", "fifty")
    assert (confirm.kind, confirm.errors_after) == ("confirm", confirm.errors_before)
    assert (narrow.kind, narrow.errors_after) == ("narrow", pytest.approx(0))


def test_one_text_with_a_number_is_not_taken_for_a_misheard_number(write):
    path = write("g.yaml", "slots: {n: {range: [2, 2]}}\nintents: {a: 'zork {n}', b: zork two}\n")
    (remedy,) = remedies(path, "zork two")
    assert "for one meaning only" in remedy.text


def test_the_words_that_people_answer_with_are_never_dropped(write):
    path = write("g.yaml", "intents:\n  deny: [no, wrong]\n  start: [go]\n")
    assert all(remedy.old != "no" for remedy in remedies(path, "no", "go") if remedy.kind == "drop")


def test_a_home_gets_new_names_and_no_edit_of_built_in_sentences(write):
    slots = write("home.yaml", "area: [Bedroom, Bathroom]\nname: []\nfloor: []\n")
    report = analyze("home-assistant:en", slots=slots)
    found = [remedy for finding in report.findings for remedy in finding.remedies]
    assert any((remedy.kind, remedy.old) == ("rename", "Bathroom") for remedy in found)
    assert not any(remedy.edits for remedy in found)
    assert {remedy.position.file for remedy in found if remedy.position} == {"home.yaml"}


@pytest.mark.parametrize(("synonym", "is_dropped"), [("wassup", False), ("good morning", True)])
def test_a_wording_is_not_dropped_for_a_much_rarer_one(write, synonym, is_dropped):
    path = write("g.yaml", f"intents:\n  greet: [hello, {synonym}]\n  colour: [yellow]\n")
    found = [r for r in remedies(path, "hello", "yellow") if r.new == synonym]
    assert [remedy.kind for remedy in found] == ["drop"] * is_dropped


def test_a_training_example_is_not_dropped(write):
    examples = "nlu:\n- intent: lock\n  examples: |\n    - lock it\n    - freeze it\n"
    path = write("nlu.yml", f"{examples}- intent: open\n  examples: |\n    - unlock it\n")
    assert [remedy.kind for remedy in remedies(path, "lock", "unlock")] == ["confirm"]


@pytest.mark.parametrize("template", ["gold [doubloon]", "the [olympic] gold"])
def test_a_rare_or_narrowing_word_is_not_made_required(write, template):
    rival = "the cold" if template.startswith("the") else "cold"
    path = write("g.yaml", f"intents:\n  a: ['{template}']\n  b: [{rival}]\n")
    assert "require" not in {remedy.kind for remedy in remedies(path, "gold", "cold")}


def test_two_devices_of_one_name_are_not_mended_at_the_room_of_that_name(write):
    devices = "[{value: lamp, say: studio}, {value: radio, say: studio}]"
    slots = f"slots:\n  room: [studio]\n  device: {devices}\n"
    path = write("g.yaml", slots + "intents:\n  start: ['in the {room} start {device}']\n")
    assert {remedy.position.line for remedy in remedies(path, "studio")} == {3}


def test_another_wording_says_what_it_replaces():
    found = [r for f in analyze("home-assistant:en").findings for r in f.remedies]
    said = [remedy for remedy in found if remedy.kind == "say"]
    assert said and all(r.text == f'Say "{r.new}" in place of "{r.old}".' for r in said)
