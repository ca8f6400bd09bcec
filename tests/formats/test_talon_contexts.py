import itertools
import random

import pytest

import confusekit
from confusekit.errors import InputError
from confusekit.formats.loading import load_grammar
from confusekit.grammar.matching import match_sentence


@pytest.fixture
def load(write):
    """Each keyword is a command in its own file, under a header whose lines `;` separates."""

    def load_folder(context=(), tags=(), **headers):
        for name, header in headers.items():
            write(f"u/{name}.talon", f"{header}\n-\n{name}: {name}()".replace("; ", "\n"))
        for number, (header, tag) in enumerate(tags):
            write(f"u/{number}.talon", f"{header}\n-\ntag(): {tag}".replace("; ", "\n"))
        grammar = load_grammar("u", context=context)
        return {command.intent.removesuffix("()"): command.context for command in grammar.commands}

    return load_folder


@pytest.mark.parametrize(
    ("first", "second", "compete"),
    [
        ("", "app: a", True),
        ("app: a", "app: b", False),
        ("app: a; app: b", "app: b", True),
        ("app: a; os: mac; app: b", "app: b; os: linux", False),
        ("app: a; and os: mac; app: b", "app: b; os: linux", True),
        ("app: a; not os: mac", "os: mac", False),
        ("app.name: Slack", "app.exe: slack.exe", True),
        (r"app.exe: /^code\.exe$/i", "app: code", True),
        (r"app.exe: /^code\.exe$/i", "app: slack", False),
        ("app: mail", "app: mail_inbox", True),
        ("app: mail_composer", "app: mail_inbox", False),
        ("app: mail; and not app: mail_inbox", "app: mail_inbox", False),
        ("", "mode: dictation", False),
        ("", "mode: command; mode: dictation", True),
        ("mode: command; and mode: dictation", "", True),
        ("mode: sleep", "mode: all", True),
        ("mode: user.game", "", True),
        ("tag: user.a", "tag: user.b", True),
        ("tag: user.a", "not tag: user.a", False),
        ("user.running: a", "user.running: b", True),
        ("code.language: c", "code.language: go", False),
        ("title: /Inbox/", "win.title: Inbox - Mail", True),
        ("title: /Inbox/", "title: /Calendar/", False),
        ("title: /(a+)+$/", "title: " + "a" * 90 + "!", True),
        ("tag: browser; title: /Mail/", "tag: browser; browser.host: a.org", False),
    ],
)
def test_what_competes(load, first, second, compete):
    contexts = load(first=first, second=second)
    assert contexts["first"].meets(contexts["second"]) == compete


def test_a_tag_holds_only_where_it_is_switched_on(load):
    tags = [("app: fox", "browser"), ("tag: browser", "user.find"), ("tag: user.find", "browser")]
    found = load(
        tags=tags, find="tag: user.find", lost="not tag: user.find", fox="app: fox", vim="app: vim"
    )
    assert found["find"].meets(found["fox"])
    assert not found["find"].meets(found["vim"])
    assert found["lost"].meets(found["vim"])
    assert not found["lost"].meets(found["fox"])


def test_an_optional_tag_does_not_spread_the_tags_of_apps(load):
    tags = [("app: term", "terminal"), ("tag: user.wsl", "terminal")]
    files = {"shell": "tag: terminal", "fox": "app: fox"}
    assert set(load(["app=fox"], tags, **files)) == {"fox"}
    assert set(load(["app=fox", "tag=user.wsl"], tags, **files)) == {"fox", "shell"}


@pytest.mark.parametrize(
    ("context", "active"),
    [
        (["app=Fox"], "always fox tabs git mac talk"),
        (["app=vim", "os=linux", "mode=command"], "always vim git"),
        (["mode=dictation"], "talk"),
        (["app=vim", "tag=none", "os=mac", "mode=command"], "always vim mac"),
        (["app=vim", "tag=user.git,user.tabs", "os=linux"], "always vim git tabs talk"),
    ],
)
def test_context_option(load, context, active):
    found = load(
        context,
        [("app: fox", "user.tabs")],
        always="",
        fox="app: fox",
        vim="app.name: /vim/i",
        tabs="tag: user.tabs",
        git="tag: user.git",
        mac="os: mac",
        talk="mode: dictation",
    )
    assert set(found) == set(active.split())


def test_context_mistakes_are_named(load):
    with pytest.raises(InputError, match="no command is active"):
        load(["os=linux"], mac="os: mac")
    with pytest.raises(InputError, match="hold together as tag=a,b"):
        load(["tag=a", "tag=b"])
    assert load_grammar("u", context=["app=fx"]).notes == (
        "no Talon file names this context: app=fx",
    )


def test_files_of_another_language_are_left_out(load):
    assert set(load(go="", geh="language: de")) == {"go"}
    assert load_grammar("u").notes == ("never active, so left out: u/geh.talon",)
    assert load_grammar("u/geh.talon").language.startswith("de")


def test_a_more_specific_context_overrides(load):
    found = load(a="mode: all", b="tag: user.tabs", c="app: fox", d="app: fox; os: mac")
    assert found["a"].priority < found["b"].priority < found["c"].priority < found["d"].priority


@pytest.mark.parametrize(
    ("mine", "is_reported"),
    [
        ("os: mac\n-\nwindow shut: mine()", False),
        ("mode: command\n-\nwindow shut: mine()", False),
        ("window shut: mine()", True),
        ("window shut$: mine()", True),
        ("os: mac\n-\nwindow (shut | kill): mine()", True),
        ("os: mac\n-\nwindow  shut: mine()", True),
    ],
)
def test_only_the_same_spoken_form_overrides(write, mine, is_reported):
    write("u/theirs.talon", "window shut: theirs()")
    write("u/mine.talon", mine)
    assert bool(confusekit.check("u").problems) == is_reported


def test_a_redundant_mode_makes_a_list_win(write):
    write("u/a.talon-list", "list: user.letter\n-\nair: a\n")
    write("u/mine.talon-list", "list: user.letter\nmode: command\n-\nalpha: a\n")
    grammar = load_grammar(write("u/a.talon", "{user.letter}: key(letter)").parent)
    assert [word for word in ("air", "alpha") if match_sentence(grammar, word)] == ["alpha"]


@pytest.mark.parametrize(
    ("entering", "rule", "competes"),
    [
        ("mode.enable('user.game')", "fire", True),
        ("mode.enable('user.game')", "<phrase>", True),
        ("\n  mode.disable('command')\n  mode.enable('user.game')", "fire", False),
        ("skip()", "fire", True),
        ("skip()", "<phrase>", False),
    ],
)
def test_a_mode_that_replaces_command_mode_stands_alone(write, entering, rule, competes):
    write("u/a.talon", f"play: {entering}")
    write("u/b.talon", f"mode: user.game\n-\n{rule}: shoot()")
    first, second = load_grammar("u").commands
    assert first.context.meets(second.context) == competes


def test_what_is_active_more_often_weighs_more(write):
    write("u/a.talon", "go: a()\nold:\n  user.deprecate_command('x')\n  a()")
    write("u/b.talon", "app: fox\napp: vim\n-\nrun: b()")
    write("u/c.talon", "app: fox\n-\nwalk: c()")
    everywhere, old, in_two, in_one = (c.weight for c in load_grammar("u").commands)
    assert everywhere == 1 > in_two > in_one > old


def test_each_version_of_a_list_holds_in_its_own_context(write):
    for name, header in {"any": "", "c": "code.language: c", "go": "code.language: go"}.items():
        write(f"u/{name}.talon-list", f"list: user.keyword\n{header}\n-\n{name}\n")
    write("u/a.talon", "put {user.keyword}: insert(keyword)")
    grammar = load_grammar("u")
    contexts = [match_sentence(grammar, f"put {x}")[0].command.context for x in ("any", "c", "go")]
    assert not any(a.meets(b) for a, b in itertools.combinations(contexts, 2))
    assert len({context.priority for context in contexts}) == 1
    narrowed = load_grammar("u", context=["code.language=rust"])
    assert [x for x in ("any", "c", "go") if match_sentence(narrowed, f"put {x}")] == ["any"]


def test_an_optional_list_may_be_empty_elsewhere(write):
    write("u/a.talon-list", "list: user.kind\nos: mac\n-\nbig\n")
    grammar = load_grammar(
        write("u/a.talon", "go [{user.kind}]: go(kind)").parent, context=["os=mac"]
    )
    assert match_sentence(grammar, "go big")
    assert len(match_sentence(load_grammar("u"), "go")) == 2
    assert len(match_sentence(load_grammar("u"), "go big")) == 1


def test_a_header_with_too_many_cases_is_refused(load):
    with pytest.raises(InputError, match="over 5,000 cases"):
        load(a="; ".join(f"key{key}: {value}" for key in range(30) for value in "ab"))


def test_random_headers_agree_with_trying_every_situation(load):
    values = {"app": "abz", "os": ("mac", "linux", "windows"), "code.language": "cdz"}
    situations = [
        dict(zip(values, row, strict=True)) for row in itertools.product(*values.values())
    ]
    generator = random.Random(1)

    def random_clauses():
        return [
            [(key, generator.choice(values[key][:2]), generator.random() < 0.3) for key in keys]
            for keys in (generator.sample(list(values), generator.randint(1, 2)) for _ in range(3))
        ]

    def holds(clauses, situation):
        true = [c for c in clauses if all((situation[k] == v) != negated for k, v, negated in c)]
        return {clause[0][0] for clause in true} == {clause[0][0] for clause in clauses}

    def header(clauses):
        lines = ([f"{'not ' * no}{k}: {v}" for k, v, no in clause] for clause in clauses)
        return "; ".join("; and ".join(clause) for clause in lines)

    files = {f"n{number}": random_clauses() for number in range(60)}
    found = load(**{name: header(clauses) for name, clauses in files.items()})
    for a, b in itertools.combinations_with_replacement(files, 2):
        expected = any(holds(files[a], s) and holds(files[b], s) for s in situations)
        assert (a in found and b in found and found[a].meets(found[b])) == expected


def test_a_language_with_its_region_is_that_language(load):
    assert set(load(geh="language: de_DE", lauf="language: de")) == {"geh", "lauf"}
    assert set(load(go="")) == {"go"}
    assert {c.intent for c in load_grammar("u", language="de").commands} == {"geh()", "lauf()"}
    assert {c.intent for c in load_grammar("u", language="fr").commands} == {"go()"}


def test_a_list_that_names_english_replaces_the_usual_one(write):
    write("u/a.talon-list", "list: user.letter\n-\nair: a\n")
    write("u/mine.talon-list", "list: user.letter\nlanguage: en\n-\nalpha: a\n")
    grammar = load_grammar(write("u/a.talon", "{user.letter}: key(letter)").parent)
    assert [word for word in ("air", "alpha") if match_sentence(grammar, word)] == ["alpha"]
