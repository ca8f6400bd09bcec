"""Rules, actions and lists. Contexts have their own file."""

import contextlib
import random

import pytest

from confusekit.automata.acceptor import compile_grammar
from confusekit.errors import InputError, Position
from confusekit.formats.loading import load_grammar
from confusekit.grammar.matching import match_sentence
from confusekit.grammar.model import Interpretation

LETTERS = "list: user.letter\n-\nair: a\nbat: b\nbatch: 'b'\ncap\n"


def sentences(grammar):
    return {" ".join(words) for words in compile_grammar(grammar).sentences()}


def meanings(grammar, sentence):
    return {match.interpretation for match in match_sentence(grammar, sentence)}


def slots(grammar, sentence):
    (meaning,) = meanings(grammar, sentence)
    return dict(meaning.slots)


@pytest.fixture
def intent_of(write):
    def intent(action):
        return load_grammar(write("a.talon", f"go <user.text>: {action}\n")).commands[0].intent

    return intent


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("go [to] (top|end)", {"go top", "go end", "go to top", "go to end"}),
        ("go line start | head", {"go line start", "head"}),
        ("go up+", {"go up", "go up up", "go up up up"}),
        ("new e-mail[now]", {"new e-mail", "new e-mail now"}),
    ],
)
def test_rules(write, rule, expected):
    assert sentences(load_grammar(write("a.talon", f"{rule}: key(a)"))) == expected


def test_only_voice_commands_are_read(write):
    text = (
        "# a comment\nsettings():\n    speech.timeout = 0.3\nkey(f1:up): skip()\n"
        'gamepad(north): skip()\ntag(): user.a\nsign off:\n    """\nBest,\n-\nnote: me\n"""\n'
        "# between\n    key(enter)\nstop: skip()\n"
    )
    assert sentences(load_grammar(write("a.talon", text))) == {"sign off", "stop"}


def test_words_have_their_line_and_column(write):
    write("u/letter.talon-list", LETTERS)
    grammar = load_grammar(
        write("u/a.talon", "os: mac\n-\npress (key | a) {user.letter}: key(letter)").parent
    )
    (match,) = match_sentence(grammar, "press a bat")
    assert [piece.position for piece in match.pieces if piece.text.strip()] == [
        Position("u/a.talon", 3, 1),
        Position("u/a.talon", 3, 14),
        Position("u/letter.talon-list", 4, 1),
    ]


def test_anchors_decide_what_chains(write):
    grammar = load_grammar(write("a.talon", "a: x()\n^b: x()\nc$: x()\n^d$ | e: x()\n"))
    chains = [(command.ends_chain, command.leads_chain) for command in grammar.commands]
    assert chains == [(True, True), (False, True), (True, False), (False, False), (True, True)]


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        (
            "key(ctrl-a b)",
            ['key("ctrl-a b")', "key( ctrl-a  b )", "\n  key(ctrl-a)\n  # c\n  key(b)"],
        ),
        ('insert("it\'s")', ['"it\'s"', "insert( 'it\\'s' )  # c", 'auto_insert("it\'s")']),
        ("insert(text)", ['"{text}"', "insert(user.text)", "insert(text)"]),
        ("user.go(1, 2)", ["user.go(1,2)", '\n  user.deprecate_command("a")\n  user.go(1 , 2)']),
        ("user.text(text)", ["user.text(user.text)"]),
        ("key())", ["key())  # (a bracket)"]),
        ("key(#)", ["key(#)", 'key("#")']),
    ],
)
def test_equal_actions_have_one_intent(intent_of, expected, spellings):
    assert {intent_of(action) for action in spellings} == {expected}


def test_different_actions_have_different_intents(intent_of):
    long = "x" * 200
    actions = ['"a"', '"a "', '"A"', '"a#b"', '"a#c"', "key(a)", f'"{long}1"', f'"{long}2"']
    intents = {intent_of(action) for action in actions}
    assert len(intents) == len(actions)
    assert max(map(len, intents)) <= 80


def test_list_values_are_the_meaning(write):
    write("u/letter.talon-list", LETTERS)
    write("u/a.talon", "<user.letter>: key(letter)\nship <self.letters>: insert(letters)\n")
    grammar = load_grammar("u")
    assert meanings(grammar, "batch") == {Interpretation("key(letter)", (("letter", "b"),))}
    assert slots(grammar, "ship air cap bat") == {"letters": "a cap b"}


def test_a_call_with_a_list_value_written_out_means_the_same(write):
    write("u/letter.talon-list", LETTERS)
    write("u/a.talon", 'pick {user.letter}: pick(letter)\nfirst: pick("a")\nlast: pick("z")')
    grammar = load_grammar("u")
    assert meanings(grammar, "first") == meanings(grammar, "pick air")
    assert meanings(grammar, "last") == {Interpretation('pick("z")')}


def test_what_the_action_does_not_read_is_no_meaning(write):
    write("u/letter.talon-list", LETTERS)
    write("u/a.talon", "sleep {user.letter} [<phrase>]: speech.disable()")
    assert slots(load_grammar("u"), "sleep air and so on") == {}


def test_a_value_that_is_left_out_takes_its_default(write):
    write(
        "u/steps.py",
        "from talon import Module\nmod = Module()\n@mod.capture(rule='[<number_small>] left')\n"
        "def navigation_step(m):\n    return Step(getattr(m, 'number_small', 1))\n",
    )
    text = "neck [<number_small>]: go(number_small or 1)\n"
    text += "go <user.navigation_step>: go(navigation_step)"
    grammar = load_grammar(write("u/a.talon", text).parent)
    assert slots(grammar, "neck") == slots(grammar, "neck one") == {"number_small": "1"}
    assert (
        slots(grammar, "go left") == slots(grammar, "go one left") != slots(grammar, "go two left")
    )


def test_numbers(write):
    text = "line <number>: go(number)\n<user.ordinals>: go(ordinals)\n"
    text += "by <number_signed>: go(number_signed)"
    grammar = load_grammar(write("a.talon", text))
    assert slots(grammar, "line forty two") == {"number": "42"}
    assert slots(grammar, "twenty first") == {"number": "21"}
    assert (
        slots(grammar, "by minus two")
        == slots(grammar, "by negative two")
        != slots(grammar, "by two")
    )
    assert grammar.notes == ("<number> stands for 0 to 100",)


def test_a_list_without_values_is_opaque_until_supplied(write):
    path = write("a.talon", "focus <user.running>: go(running)")
    assert sentences(load_grammar(path)) == {"focus {user.running}"}
    for name in ("user.running", "running"):
        supplied = load_grammar(path, slots={name: ["mail", "maps"]})
        assert sentences(supplied) == {"focus mail", "focus maps"}


def test_a_list_alone_compares_its_entries(write):
    grammar = load_grammar(write("letter.talon-list", LETTERS + "list: l\n"))
    assert sentences(grammar) == {"air", "bat", "batch", "cap", "list"}
    assert meanings(grammar, "bat") == meanings(grammar, "batch") != meanings(grammar, "air")


def test_windows_files_read_the_same(write):
    content = "\ufeffos: mac\r\n- \r\ngo:\r\n\tkey(a)\r\n"
    assert [c.intent for c in load_grammar(write("a.TALON", content)).commands] == ["key(a)"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a: x()\ngo (up: x()", r"2: '\)' is missing"),
        ("go up]: x()", "1: unexpected ']'"),
        ("go <number: x()", "1: unexpected '<'"),
        ("go | : x()", "1: words are missing"),
        ("go:\nkey(a)", "2: expected `spoken form: action`"),
        ("firefox\n-\ngo: x()", "1: above the `-`"),
        ('go:\n  """text\nstop: x()', "2: the string that starts with"),
        ("title: /[/\n-\ngo: x()", "1: not a valid regular expression"),
        ("(" * 5000 + "a" + ")" * 5000 + ": x()", "1: nesting is over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_refused_with_their_line(write, content, message):
    with pytest.raises(InputError, match=rf"a\.talon:{message}"):
        load_grammar(write("a.talon", content))


def test_a_list_file_needs_a_name(write):
    with pytest.raises(InputError, match=r"a\.talon-list:1: a list file starts with"):
        load_grammar(write("a.talon-list", "air: a\n"))


def test_random_damage_is_read_or_refused(write):
    files = {
        "u/a.talon": "app: /x+/\nand not tag: user.b\n-\ntag(): user.c\n"
        '^go [{user.letter}] (a | b c+)$:\n  key(a)\n  "x"\n',
        "u/b.talon-list": "os: mac\n" + LETTERS,
    }
    generator, read = random.Random(1), 0
    for _ in range(400):
        for name, text in files.items():
            at = generator.randrange(len(text))
            damage = generator.choice([*"()[]{}<>|*+^$:-#\"'\\/\n ", '"""', "\n-\n", ""])
            write(name, text[:at] + damage + text[at + generator.randrange(3) :])
        with contextlib.suppress(InputError):
            read += compile_grammar(load_grammar("u")).sentence_count() > 0
    assert 50 < read < 400


def test_the_community_grammar(data):
    grammar = load_grammar(
        data / "grammars/talon/talonhub__community", context=["os=mac", "mode=command"]
    )
    automaton = compile_grammar(grammar)
    for sentence, values in {
        "command shift air": {"modifiers": "cmd shift", "unmodified_key": "a"},
        "go tab forty": {"number": "40"},
    }.items():
        (reading,) = automaton.parses(tuple(sentence.split()))
        assert dict(reading.interpretation.slots) == values
    contexts = {command.intent: command.context for command in grammar.commands}
    in_browser = contexts["browser.open_private_window()"]
    assert in_browser.meets(contexts["key(keys)"])
    assert not in_browser.meets(contexts["user.terminal_list_all_directories()"])


def test_cursorless(data):
    grammar = load_grammar(data / "grammars/talon/cursorless-dev__cursorless-talon")
    assert "{user.cursorless_homophone} settings" in sentences(grammar)


def test_the_name_of_a_lone_argument_does_not_count(write):
    write("u/letter.talon-list", LETTERS)
    text = (
        "<user.letter>: key(letter)\n<user.letters>: key(letters)\nsay {user.letter}: say(letter)\n"
    )
    grammar = load_grammar(write("u/a.talon", text).parent)
    assert meanings(grammar, "air") == {Interpretation("key(keys)", (("keys", "a"),))}
    assert meanings(grammar, "bat") != meanings(grammar, "air")
    assert slots(grammar, "say air") == {"letter": "a"}


@pytest.mark.parametrize(
    ("general", "special", "sentence"),
    [
        ("pick <number_small>: pick(number_small)", "pick(2)", "pick two"),
        ("pick [<number_small>]: pick(number_small or 1)", "pick(1)", "pick"),
        ("{user.letter}: key(letter)", "key(b)", "bat"),
        ("put {user.letter} <number>: put(letter, 0, number)", "put('a', 0, 7)", "put air seven"),
        ('run {user.letter}:\n  "run -"\n  insert(letter)', '"run -a"', "run air"),
    ],
)
def test_the_same_action_and_values_are_one_meaning(write, general, special, sentence):
    write("u/letter.talon-list", LETTERS)
    grammar = load_grammar(write("u/a.talon", f"{general}\nshortcut: {special}").parent)
    assert meanings(grammar, "shortcut") == meanings(grammar, sentence) != set()
