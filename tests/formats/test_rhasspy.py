import random

import pytest

from confusekit.automata.acceptor import compile_grammar
from confusekit.errors import InputError
from confusekit.formats.loading import load_grammar
from confusekit.grammar.matching import match_sentence


def meanings(grammar, sentence):
    return sorted(str(match.interpretation) for match in match_sentence(grammar, sentence))


@pytest.fixture
def load(write):
    return lambda text, **options: load_grammar(write("p/sentences.ini", text), **options)


@pytest.mark.parametrize(
    ("template", "sentence", "meaning"),
    [
        ("turn (on | off){state}", "turn off", "A(state=off)"),
        ("\\[please] go [home]", "please go", "A"),
        ("(bad | badezimmer):light.bad {name}", "badezimmer", "A(name=light.bad)"),
        ("(lamp | light):(desk lamp){name}", "light", "A(name=desk lamp)"),
        ("(a half){minutes:30!int} hour", "a half hour", "A(minutes=30)"),
        ("go home:dock{to} :now{when}", "go home", "A(to=dock, when=now)"),
        ("(the: big dog!upper){pet}", "the big dog", "A(pet=big dog)"),
        ("go [fast]{speed}", "go", "A"),
        ("set (0..100,5){level!int}", "set twenty five", "A(level=25)"),
        ("set $rhasspy/number,1,3{level}", "set two", "A(level=2)"),
        ("((red | blue){hue} lamp){name}", "red lamp", "A(hue=red, name=red lamp)"),
        ("((0..100) [of] (0..100)){pair}", "two of six", "A(pair=2 of 6)"),
        ("(on | off)(now)[please]", "on now please", "A"),
    ],
)
def test_a_tag_gets_what_its_words_put_out(load, template, sentence, meaning):
    assert meanings(load(f"[A]\n{template}"), sentence) == [meaning]


def test_a_substitution_is_never_pronounced(load):
    grammar = load("[A]\n(bad | badezimmer):light.bad {name} (4..5){n}", language="de")
    assert set(compile_grammar(grammar).vocabulary()) == {"bad", "badezimmer", "vier", "fünf"}


def test_rules_belong_to_their_intent(load):
    grammar = load("[A]\nx = red\n  | pink\n<x>{c}\n\n# note\n[B]\nx = blue\n<x>{c} <A.x>{d}")
    assert meanings(grammar, "pink") == ["A(c=pink)"]
    assert meanings(grammar, "blue red") == ["B(c=blue, d=red)"]


def test_slot_files_intent_files_and_the_profiles_language(write):
    write("p/profile.json", '{"language": "de"}')
    write("p/slots/rooms", "\ufeffflur\r\n\r\n(bad | klo):bad\r\n")
    write("p/intents/more.ini", "[B]\nheize $rooms{room}")
    write("p/tox.ini", "[tox]\nenvlist =\n  py311")
    write("p/sentences.ini", "[A]\nlicht $rooms{room}")
    grammar = load_grammar("p")
    assert grammar.language == "de"
    assert meanings(grammar, "heize klo") == ["B(room=bad)"]
    (match,) = match_sentence(grammar, "licht klo")
    assert [piece.position[1:] for piece in match.pieces if piece.text == "klo"] == [(3, 8)]


def test_a_slot_program_is_not_run_and_can_be_supplied(load, write, tmp_path):
    write("p/slot_programs/songs", "#!/bin/sh\ntouch ran").chmod(0o755)
    grammar = load("[A]\nplay $songs{song}", language="en")
    assert list(compile_grammar(grammar).sentences()) == [("play", "{songs}")]
    assert "not run: $songs" in grammar.notes[0]
    assert not list(tmp_path.rglob("ran"))
    supplied = load("[A]\nplay $songs{song}", slots={"songs": ["help"]})
    assert list(compile_grammar(supplied).sentences()) == [("play", "help")]


def test_a_slot_may_not_lead_out_of_the_project(load, write):
    write("p/.git/HEAD", "")
    write("p/slots/a", "a")
    write("private", "secret")
    with pytest.raises(InputError, match=r"sentences\.ini:2: .* outside the project"):
        load("[A]\n$../../private")


def test_rules_that_double_are_not_expanded(load):
    rules = "".join(f"r{n + 1} = <r{n}> <r{n}>\n" for n in range(30))
    assert len(load(f"[A]\nr0 = a\n{rules}<r30>{{x}}").commands) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("go", r":1: expected an \[Intent\]"),
        ("[A]\n(a | b", ":2: unbalanced"),
        ("[A]\n(a]", ":2: unbalanced"),
        ("[A]\n{x} a", ":2: the tag"),
        ("[A]\ncolor = red\n<colour>", ":3: unknown rule 'colour'; did you mean 'color'"),
        ("[A]\nx = a [<x>]\n<x>{t}", ":2: the rule 'x' contains itself"),
        ("[A]\n0..99999999", ":2: a range .* over the limit"),
        ("[A]\n" + "(" * 200, ":2: nesting"),
    ],
)
def test_faults_name_their_line(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_random_lines_load_or_are_refused(load):
    pieces = [*"()[]|: !=", "a", "b", "<r>", "$s", "{t}", "{t:v}", "1..2", " ", " "]
    generator, loaded = random.Random(0), 0
    for _ in range(300):
        line = "".join(generator.choices(pieces, k=generator.randint(1, 7)))
        try:
            compile_grammar(load(f"[A]\nr = a | b:c\ngo {line}"))
            loaded += 1
        except InputError as error:
            assert error.position.line
    assert 30 < loaded < 300


def test_real_profiles(data):
    root = data / "grammars" / "rhasspy"
    assert all(load_grammar(path).commands for path in root.rglob("sentences.ini"))
    german = load_grammar(root / "HorizonKane__rhasspy_HA_NR_control", language="de")
    assert meanings(german, "mach die leselampe an") == [
        "ChangeLightState(name=leselicht, state=on)"
    ]
    timer = load_grammar(root / "synesthesiam__rhasspy/examples/timer")
    assert meanings(timer, "set a timer for two and a half hours") == [
        "SetTimer(hours=2, minutes=30)"
    ]


def test_an_unescaped_optional_start_begins_an_intent_as_in_rhasspy(load):
    grammar = load("[A]\nstop\n[the] light\ngo", language="en")
    assert [meanings(grammar, s) for s in ("stop", "light", "go")] == [["A"], [], ["the"]]
    (note,) = grammar.notes
    assert "sentences.ini:3: " in note
    assert "start a sentence with \\[" in note


def test_only_a_whole_line_of_the_sentences_is_a_comment(load, write):
    write("p/slots/pet", "cat\n; old dog")
    grammar = load("[A] # fine\n# go away\ngo ; not now\nfeed $pet")
    assert meanings(grammar, "go not now") == meanings(grammar, "feed old dog") == ["A"]
    assert meanings(grammar, "go") == meanings(grammar, "go away") == []
    assert any("on 2 of the lines, first at p/sentences.ini:3" in note for note in grammar.notes)


def test_a_star_is_a_wildcard(load):
    grammar = load("[A]\nstop the [(*)]{name} timer")
    assert meanings(grammar, "stop the timer") == ["A"]
    assert meanings(grammar, "stop the egg timer") == ["A(name=egg)"]


@pytest.mark.parametrize(
    ("folder", "language"), [("ru", "ru"), ("pt_BR", "pt-br"), ("pi", "en-us")]
)
def test_a_folder_may_name_the_language(write, folder, language):
    assert load_grammar(write(f"{folder}/sentences.ini", "[A]\nstop")).language == language
