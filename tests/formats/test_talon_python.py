"""What a Talon set's Python declares."""

import pytest

import confusekit
from confusekit import load_grammar, match_sentence
from confusekit.errors import InputError, Position
from confusekit.grammar.tree import Opaque, nodes_under

START = (
    "from talon import Context, Module, actions, app, resource\nmod, ctx = Module(), Context()\n"
)


@pytest.fixture
def load(write):
    def load_set(python, talon="{user.thing}: use(thing)", **options):
        write("u/a.py", START + python)
        return load_grammar(write("u/a.talon", talon).parent, **options)

    return load_set


def value(grammar, sentence):
    (meaning,) = {match.interpretation for match in match_sentence(grammar, sentence)}
    return " ".join(value for _, value in meaning.slots)


def place(grammar, sentence):
    return [p.position for p in match_sentence(grammar, sentence)[0].pieces if p.text.strip()][-1]


def unread(grammar):
    nodes = nodes_under(command.body for command in grammar.commands)
    return {node.missing_list for node in nodes if isinstance(node, Opaque)}


def test_a_python_list_is_linted_at_its_own_words(load):
    grammar = load('ctx.lists["self.thing"] = {\n    "é": "e", "pick": "1",\n    "pit": "2"}')
    assert place(grammar, "pick") == Position("u/a.py", 4, 16)
    assert {problem.position.file for problem in confusekit.check("u").problems} == {"u/a.py"}


def test_a_list_is_followed_through_imports_and_loops(load, write):
    write(
        "u/signs.py",
        "class Sign:\n  def __init__(self, mark, *names):\n"
        "    self.mark, self.names = mark, names\nSIGNS = [Sign('-', 'dash', 'minus')]",
    )
    grammar = load(
        "from .signs import SIGNS\nthings = {}\nfor sign in SIGNS:\n  for name in sign.names:\n"
        "    things[name] = sign.mark\nctx.lists['user.thing'] = things"
    )
    assert value(grammar, "dash") == value(grammar, "minus") == "-"
    assert place(grammar, "minus") == Position("u/signs.py", 4, 29)


def test_csv_and_json_files_fill_lists(load, write):
    write("u/things.csv", "\ufeffValue,Say\r\n1, red one\r\n")
    write("u/more.json", '{"other": ["x"],\n "things": {"blue": "2"}}')
    grammar = load(
        "import csv, json\nfrom pathlib import Path\n@resource.watch('things.csv')\ndef fill(f):\n"
        "  more = json.loads((Path(__file__).parent / 'more.json').read_text())['things']\n"
        "  rows = list(csv.reader(f))[1:]\n"
        "  ctx.lists['user.thing'] = {say.strip(): value for value, say in rows} | more"
    )
    assert (value(grammar, "red one"), value(grammar, "blue")) == ("1", "2")
    assert place(grammar, "red one") == Position("u/things.csv", 2, 4)
    assert place(grammar, "blue") == Position("u/more.json", 2, 14)
    assert not grammar.notes


def test_a_settings_file_that_is_not_written_yet_has_its_defaults(load, write):
    write("u/settings.py", "def track_csv_list(filename, headers, default): ...")
    grammar = load(
        "from .settings import track_csv_list\n"
        "@track_csv_list('t.csv', headers=(), default={'red': '1'})\n"
        "def fill(values):\n  ctx.lists['user.thing'] = values"
    )
    assert value(grammar, "red") == "1"


def test_what_only_running_would_tell_stays_unread(load):
    grammar = load("ctx.lists['user.thing'] = {'red': '1', **actions.user.windows()}")
    assert "1" in {match.interpretation.slots[0][1] for match in match_sentence(grammar, "red")}
    assert unread(grammar) == {"user.thing"}


def test_snippets_are_listed_by_language(load, write):
    write("u/if.snippet", "name: test\nphrase: if | when\n---\nlanguage: c\n-\nphrase: no\n---\n")
    grammar = load("", "snip {user.snippet}: snip(snippet)")
    assert value(grammar, "snip when") == "test"
    assert place(grammar, "snip when") == Position("u/if.snippet", 2, 14)
    assert not match_sentence(grammar, "snip no")
    assert all(("code.language", "c", False) in case for case in grammar.commands[0].context.cases)


@pytest.mark.parametrize(
    ("rule", "body", "same", "different"),
    [
        ("(top | end)", "str(m)", (), ("top", "end")),
        ("(numb | numeral) <number>", "m.number", ("numb one", "numeral one"), ()),
        ("[less | minus] <number>", "m[0] in ['less', 'minus']", ("less one", "minus one"), ()),
        ("[less | minus] <number>", "m[0] in ['less', 'minus']", (), ("less one", "one")),
        ("<number> (dot | point) [sign]", "f'{m.number}.'", ("one dot", "one point sign"), ()),
        ("<number> up | <number> down", "f(m.number)", (), ("one up", "one down")),
        ("<number> <number_small>", "m[1]", ("one two", "six two"), ()),
    ],
)
def test_the_words_of_a_capture_count_if_its_function_can_tell(load, rule, body, same, different):
    python = f"@mod.capture(rule='{rule}')\ndef way(m):\n  return {body}"
    grammar = load(python, "<user.way>: go(way)")
    assert len({value(grammar, text) for text in same or different}) == (1 if same else 2)


def test_a_capture_that_takes_any_words_is_one_wildcard(load):
    python = "@mod.capture(rule='({user.sign} | <phrase>)+')\ndef talk(m): ..."
    assert unread(load(python, "say <user.talk>: insert(talk)")) == {None}


def test_a_capture_may_refer_to_itself(load):
    python = "@mod.capture(rule='up [and <self.way>]')\ndef way(m): return str(m)"
    assert match_sentence(load(python, "<user.way>: go(way)"), "up and up and up")


def test_a_context_replaces_a_capture(load):
    python = (
        "@mod.capture(rule='red')\ndef tint(m): ...\nctx.matches = 'app: fox'\n"
        "@ctx.capture('user.tint', rule='blue')\ndef other(m): ..."
    )
    for app, word in (("fox", "blue"), ("vim", "red")):
        grammar = load(python, "<user.tint>: go(tint)", context=[f"app={app}"])
        assert [w for w in ("red", "blue") if match_sentence(grammar, w)] == [word]


APPS = """
mod.apps.editor = "app.name: Code"
mod.apps.editor = "os: windows\\nand app.exe: code.exe"
mod.apps.viewer = "app: editor\\ntitle: /View/"
mod.apps.chat = "tag: browser\\nbrowser.host: chat.example"
mod.apps.shell = "os: linux\\nand app.name: Term"
ctx.matches = "app: fox"
ctx.tags = ["browser"]
def later():
    ctx.tags = ["user.open"]
"""


@pytest.mark.parametrize(
    ("first", "second", "compete"),
    [
        ("app: editor", "app.name: Code", True),
        ("app: editor", "app: viewer", True),
        ("app: editor", "app: chat", False),
        ("app: fox", "app: chat", True),
        ("app: shell", "os: mac", False),
        ("tag: browser", "app: editor", False),
        ("tag: user.open", "app: editor", True),
    ],
)
def test_apps_and_tags_from_python(load, write, first, second, compete):
    write("u/b.talon", f"{second}\n-\nstop: b()")
    a, b = load(APPS, f"{first}\n-\ngo: a()").commands
    assert a.context.meets(b.context) == compete


def test_faults_in_python_have_their_line(load):
    with pytest.raises(InputError, match=r"a\.py:3: not valid Python"):
        load("ctx.lists['user.thing'] = {")
    with pytest.raises(InputError, match=r"a\.py:3: '\)' is missing"):
        load("@mod.capture(rule='(a')\ndef way(m): ...")


def test_a_capture_too_large_to_search_is_abridged_and_named(load):
    python = "ctx.lists['user.mark'] = ['mark %s' % n for n in range(500)]\n"
    for name, rule in {
        "place": "{user.mark}",
        "span": "<user.place> [past <user.place>]",
        "spans": "<user.span>+",
        "target": "<user.spans> (and <user.spans>)*",
    }.items():
        python += f"@mod.capture(rule='{rule}')\ndef {name}(m): return str(m)\n"
    grammar = load(python, "take <user.target>: take(target)")
    assert match_sentence(grammar, "take mark 399 past mark 0 and mark 0")
    assert not match_sentence(grammar, "take mark 0 past mark 399")
    assert "user.target" in grammar.notes[0]


def test_a_list_in_the_settings_folder_is_found(load, write):
    write("u/mine/things.csv", "red")
    grammar = load(
        "from talon import settings\nmod.setting('folder', default='mine')\n"
        "path = actions.path.talon_user() / settings.get('user.folder') / 'things.csv'\n"
        "ctx.lists['user.thing'] = path.read_text().split() if path.is_file() else ['blue']"
    )
    assert [word for word in ("red", "blue") if match_sentence(grammar, word)] == ["red"]
