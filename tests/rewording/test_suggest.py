import json

import pytest

from confusekit import CompiledGrammar, InputError
from confusekit.rewording.suggesting import suggest

MENU = """\
rules: {please: "[please]"}
slots:
  room: [kitchen, hall]
intents:
  compose: ["write <please>"]
  clean: ["clean the {room}"]
  confirm: [yes]
states:
  main: [compose, clean]
  sure: [confirm]
"""


@pytest.fixture
def menu(write):
    return write("menu.yaml", MENU)


def nearest(*arguments, **options):
    return suggest(*arguments, **options).candidates[0].rivals[0]


@pytest.mark.parametrize("measure", ["fused", "plain", "articulatory", "perceptual", "hmm"])
def test_the_safest_comes_first_and_homophones_last(menu, measure):
    result = suggest(menu, ["right", "ride", "submarine"], measure=measure)
    assert [c.text for c in result.candidates] == ["submarine", "ride", "right"]
    rival = result.candidates[-1].rivals[0]
    assert (rival.kind, rival.risk, rival.sentence.text) == ("homophones", "high", "write")
    assert (rival.sentence.file, rival.sentence.line) == ("menu.yaml", 5)


def test_what_is_replaced_is_no_rival(menu):
    assert nearest(menu, "write").kind == "same-text"
    assert nearest(menu, "write", replace="compose").sentence.intent == "clean"
    rival = nearest(menu, "clean the hall", replace="clean the hall")
    assert rival.sentence.slots == {"room": "kitchen"}


def test_only_the_commands_of_the_state_compete(menu):
    assert nearest(menu, "yes").kind == "same-text"
    assert nearest(menu, "yes", state="main").sentence.intent != "confirm"
    (alone,) = suggest(menu, "write", replace="confirm").candidates
    assert (alone.rivals, alone.distance, alone.risk) == ((), None, "low")


def test_a_phrase_may_use_the_slots_and_rules_of_the_grammar(menu):
    rival = nearest(menu, "(glean|mop) the {room} <please>")
    assert rival.said.startswith("glean the")
    assert rival.sentence.text == rival.said.replace("glean", "clean")


def test_a_rival_is_found_among_a_trillion_sentences(write):
    digits = "[zero, one, two, three, four, five, six, seven, eight, nine]"
    path = write("g.yaml", f"slots: {{d: {digits}}}\nintents: {{account: '{'{d} ' * 12}'}}")
    result = suggest(path, "won to three for five six seven ate nine zero one too")
    rival = result.candidates[0].rivals[0]
    assert rival.sentence.text == "one two three four five six seven eight nine zero one two"
    assert (rival.distance, result.exact) == (0, True)
    assert not suggest(path, "one two", measure="plain").exact


def test_talon_captures_and_chains(write):
    write("g/letter.talon-list", "list: user.letter\n-\nair: a\nbat: b\n")
    write("g/keys.talon", "{user.letter}: key(letter)\nwindow new: app.window_open()\n")
    rival = nearest("g", "window knew {user.letter}")
    assert (rival.kind, rival.distance) == ("chain", 0)
    assert rival.sentence.text.startswith("window new ")


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["go", "--replace", "compse"], "did you mean 'compose'"),
        (["go", "--state", "mian"], "did you mean 'main'"),
        (["go {rom}"], "unknown slot 'rom'; did you mean 'room'"),
        (["go <pleas>"], "unknown rule 'pleas'; did you mean 'please'"),
        (["go (there"], "is not closed"),
        (["?!"], "nothing to pronounce"),
        (["go " * 41], "limit of 40 words"),
        (["{room} " * 10], "over 1,000 sentences"),
        (["menu.yaml"], "at least one phrase"),
        ([], "at least one phrase"),
        (["--sound-alikes", "go"], "no grammar"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, message, menu, run):
    result = run("suggest", menu, *arguments)
    assert result.exit_code == 2
    assert message in result.stderr


def test_the_command_explains_the_nearest_clash(menu, write, run):
    lines = run("suggest", menu, "ride", "--top", 1).stdout.splitlines()
    assert lines[3:6] == [
        '    nearest "write"  menu.yaml:5  compose',
        "      ɹ aɪ [d]  ride",
        "      ɹ aɪ [t]  write",
    ]
    other = write("more.txt", "ride\n")
    data = json.loads(run("suggest", menu, other, "ride", "--format", "json").stdout)
    assert [c["rivals"][0]["sentence"]["file"] for c in data["candidates"]] == ["more.txt"]


def test_nothing_to_try_is_refused(menu):
    with pytest.raises(InputError, match="at least one phrase"):
        suggest(menu, [])


def test_real_grammars(data, repository):
    talon = nearest(data / "grammars/talon/talonhub__community", "scroll dawn")
    assert talon.sentence.text == "scroll down"
    home = nearest(
        data / "grammars/home_assistant_intents",
        "turn off the kitchen lite",
        language="en",
        slots=repository / "grammars/home-slots.yaml",
    )
    assert (home.kind, home.sentence.intent) == ("homophones", "HassTurnOff")


LOCKS = {"name": {"Cellar Door": {"domain": "lock"}, "Side Door": {"domain": "lock"}}}


def proposed(*arguments, **options):
    return {c.text: c for c in suggest(*arguments, **options).candidates}


def test_without_phrases_it_proposes_safe_wordings(write, run):
    text = "slots: {n: [one, two]}\nintents:\n  erase: ['delete photo {n}']\n"
    path = write("g.yaml", text + "  other: ['raise photo {n}', 'remove photo {n}']\n")
    found = proposed(path, replace="erase")
    assert found["get rid of photo {n}"].origin == "thesaurus"
    assert not {"erase photo {n}", "remove photo {n}"} & found.keys()
    assert {candidate.risk for candidate in found.values()} == {"low"}
    assert "delete picture two" in proposed(path, replace="delete photo two")
    assert '"get rid of photo {n}"' in run("suggest", path, "--replace", "erase").stdout


def test_a_letter_gets_other_words_with_that_letter(write):
    write("g/letter.talon-list", "list: user.letter\n-\nbat: b\npat: p\n")
    write("g/keys.talon", "{user.letter}: key(letter)\nbench: user.bench()\n")
    found = proposed("g", replace="bat")
    assert found and all(text.startswith("b") for text in found) and "bench" not in found


def test_a_name_is_compared_as_a_name():
    home = CompiledGrammar("home-assistant:en", slots=LOCKS)
    rival = home.suggest("Cellar Door").candidates[0].rivals[0]
    assert (rival.kind, rival.sentence.slots["name"]) == ("same-text", "Cellar Door")
    ranked = home.suggest(["Seller Door", "Side Door", "Garden Gate"], replace="Side Door")
    risks = {candidate.text: candidate.risk for candidate in ranked.candidates}
    assert risks["Seller Door"] == "high" and "high" not in (
        risks["Side Door"],
        risks["Garden Gate"],
    )
    assert "Side Entrance" in [c.text for c in home.suggest(replace="Side Door").candidates]


def test_a_wildcard_that_would_swallow_the_phrase_is_a_rival(write):
    path = write("g.yaml", "slots: {song: {wildcard: true}}\nintents: {play: 'play {song}'}")
    rival = nearest(path, "play it again")
    assert (rival.kind, rival.risk, rival.sentence.intent) == ("wildcard", "high", "play")


def test_an_answer_says_that_it_ignored_unread_commands(write):
    result = suggest(write("g.yaml", "intents: {call: 'call {person}', stop: stop}"), "call bob")
    assert not result.exact
    assert "1 of 2 templates" in result.basis.notes[0]
