import random

import pytest

from confusekit.automata.acceptor import compile_grammar
from confusekit.errors import InputError
from confusekit.formats.loading import load_grammar
from confusekit.grammar.matching import match_sentence
from confusekit.grammar.tree import Slot, nodes_under

HOME = {
    "name": {"lamp": {"domain": "light"}, "blind": {"domain": "cover"}, "tv": {"domain": "media"}},
    "area": ["hall"],
}
TREE = {
    "intents.yaml": """
On:
  slot_combinations:
    named: {name_domain_groups: {default: [light, media]}}
    nearby: {context_area: true}
""",
    "lists/shared.yaml": "lists: {level: {range: {from: 1, to: 3}}}",
    "rules/en/common.yaml": "language: en\nexpansion_rules: {turn: (turn|switch)}",
    "rules/de/common.yaml": "language: de\nexpansion_rules: {turn: schalte}",
    "sentences/en/On/named.yaml": """language: en
data:
  - sentences: ["<turn> on {name}"]
    name_domains: default
  - sentences: ["turn on {name}"]
    name_domains: [light]
    speech_to_phrase: true
""",
    "sentences/en/On/nearby.yaml": """language: en
data:
  - sentences: ["lights to {level}"]
    inferred_domain: light
    speech_to_phrase: true
""",
    "sentences/de/On/named.yaml": 'language: de\ndata:\n  - sentences: ["<turn> {name} an"]',
    "tests/en/On/named.yaml": "language: en\ntests:\n  - sentences: [not a command]",
    "responses/en/On.yaml": "language: en\nresponses:\n  intents:\n    On: {default: Done}",
}


def meanings(grammar, sentence):
    return sorted(str(match.interpretation) for match in match_sentence(grammar, sentence))


@pytest.fixture
def classic(write):
    """Load a file from its blocks, each an intent named A, B, ... in flow style."""

    def load(*blocks, rest="", **options):
        intents = "".join(
            f"  {chr(65 + number)}:\n    data:\n      - {{{block}}}\n"
            for number, block in enumerate(blocks)
        )
        return load_grammar(write("s.yaml", f"language: en\nintents:\n{intents}{rest}"), **options)

    return load


@pytest.fixture
def tree(write):
    for name, content in TREE.items():
        write(f"repo/{name}", content)


def test_contexts_choose_the_names_that_fit(classic):
    grammar = classic(
        "sentences: ['open {name}'], requires_context: {domain: cover}",
        "sentences: ['start {name}'], excludes_context: {domain: [cover, light]}",
        "sentences: ['dim {name}'], slots: {domain: light}",
        slots={"name": HOME["name"] | {"thing": ["thing"]}},
    )
    assert {" ".join(words) for words in compile_grammar(grammar).sentences()} == {
        *("open blind", "start tv", "dim lamp"),
        *("open thing", "start thing", "dim thing"),
    }
    assert all(grammar.commands[0].context.meets(other.context) for other in grammar.commands)
    assert meanings(grammar, "dim lamp") == ["C(name=lamp)"]
    assert "without a domain, which fit every template: 1" in grammar.notes[0]


def test_names_are_split_into_shared_disjoint_slots(classic):
    grammar = classic(
        "sentences: ['open <it>'], requires_context: {domain: [cover, light]}",
        "sentences: ['start <it>'], requires_context: {domain: [light, media]}",
        rest="expansion_rules: {it: '[the] {name}'}",
        slots=HOME,
    )
    nodes = nodes_under(command.body for command in grammar.commands)
    lists = {id(node.values): node.values for node in nodes if isinstance(node, Slot)}
    assert sorted(v.value for values in lists.values() for v in values) == ["blind", "lamp", "tv"]
    assert meanings(grammar, "start the blind") == []


def test_an_unknown_name_has_one_domain_at_a_time(classic):
    cover, light, anything = classic(
        "sentences: ['stop {name}'], requires_context: {domain: cover}",
        "sentences: ['stop {name}'], requires_context: {domain: light}",
        "sentences: [stop]",
    ).commands
    assert not cover.context.meets(light.context)
    assert cover.context.meets(anything.context)


def test_context_from_outside_keeps_commands_apart(classic):
    night, other = classic(
        "sentences: ['wake {name}'], requires_context: {mode: night}",
        "sentences: ['make {name}'], excludes_context: {mode: night}",
        slots=HOME,
    ).commands
    assert not night.context.meets(other.context)


def test_a_template_that_no_name_fits_is_reported(classic):
    grammar = classic(
        "sentences: ['dock {name}'], requires_context: {domain: vacuum}",
        "sentences: ['go {area}']",
        slots=HOME,
    )
    assert [command.intent for command in grammar.commands] == ["B"]
    assert "no value fits their context: 1, such as s.yaml:5" in grammar.notes[0]


def test_a_spoken_value_replaces_a_fixed_one(classic):
    grammar = classic(
        "sentences: ['go ([at {1..9:speed}];now)'], slots: {speed: 5.0}",
        "sentences: ['clean [{area}]'], requires_context: {area: {slot: true}}",
        slots=HOME,
    )
    assert meanings(grammar, "go now") == meanings(grammar, "go now at five") == ["A(speed=5)"]
    assert meanings(grammar, "go at two now") == ["A(speed=2)"]
    assert meanings(grammar, "clean") == ["B(area=here)"]
    assert meanings(grammar, "clean hall") == ["B(area=hall)"]


def test_ranges_with_fractions_multipliers_and_steps(classic):
    grammar = classic(
        "sentences: ['down {down:step}[%]', 'heat {heat}', 'jump {10..30,10:far}']",
        rest="lists:\n  down: {range: {from: 0, to: 9, multiplier: -1}}\n"
        "  heat: {range: {from: 1, to: 2, fractions: halves}}",
    )
    assert meanings(grammar, "down five %") == ["A(step=-5)"]
    assert meanings(grammar, "down zero") == ["A(step=0)"]
    assert meanings(grammar, "heat one point five") == ["A(heat=1.5)"]
    assert meanings(grammar, "jump twenty") == ["A(far=20)"]
    assert meanings(grammar, "jump eleven") == []


def test_a_block_has_its_own_rules_and_lists(classic):
    grammar = classic(
        "sentences: ['<do>'], expansion_rules: {verb: paint}, lists: {hue: {values: [teal]}}",
        "sentences: ['<do>']",
        rest="expansion_rules: {do: '<verb> {hue}', verb: show}\n"
        "lists: {hue: {values: [{in: '(red|ruby)', out: red}]}}",
    )
    assert meanings(grammar, "paint teal") == ["A(hue=teal)"]
    assert meanings(grammar, "show ruby") == ["B(hue=red)"]
    assert meanings(grammar, "show teal") == []


def test_files_of_a_folder_share_rules_and_add_to_lists(write):
    write("en/a.yaml", "language: en\nlists: {pet: {values: [cat]}}\nexpansion_rules: {x: feed}")
    path = write(
        "en/b.yaml",
        "language: en\nintents:\n  Feed:\n    data:\n      - sentences: ['<x> {pet}']\n"
        "lists: {pet: {values: [dog]}}",
    )
    assert set(compile_grammar(load_grammar("en")).sentences()) == {
        ("feed", "cat"),
        ("feed", "dog"),
    }
    alone = load_grammar(path)
    assert meanings(alone, "feed dog") == ["Feed(pet=dog)"]
    assert alone.notes == (f"took <x> from {path.with_name('a.yaml')}",)


def test_built_in_rules_and_lists_need_no_definition(classic):
    grammar = classic("sentences: ['paint <the> <area> {color}']", slots=HOME)
    assert meanings(grammar, "paint my hall red") == ["A(area=hall, color=red)"]
    assert "took <the>, {color} from the installed home-assistant-intents" in grammar.notes


@pytest.mark.parametrize("path", ["repo", "repo/sentences/en", "repo/sentences/en/On"])
def test_a_tree_is_read_from_any_of_its_folders(tree, path):
    grammar = load_grammar(path, slots=HOME)
    assert len(grammar.commands) == 2
    assert meanings(grammar, "switch on tv") == ["On(name=tv)"]
    assert meanings(grammar, "switch on blind") == []
    assert meanings(grammar, "lights to two") == ["On(area=here, domain=light, level=2)"]
    assert ("read en of 2 languages; --language picks another" in grammar.notes) == (path == "repo")


def test_a_file_finds_its_tree_from_inside(tree, monkeypatch):
    monkeypatch.chdir("repo/sentences/en/On")
    (command,) = load_grammar("named.yaml").commands
    assert tuple(command.position) == ("named.yaml", 3, 17)


def test_the_language_option_picks_from_a_tree(tree):
    grammar = load_grammar("repo", language="de-AT", slots=HOME)
    assert meanings(grammar, "schalte lamp an") == ["On(name=lamp)"]
    with pytest.raises(InputError, match="one of de, en"):
        load_grammar("repo", language="fr")
    with pytest.raises(InputError, match="holds no sentences"):
        load_grammar("repo/tests")


def test_rules_may_not_lead_out_of_the_project(tree, write, tmp_path):
    write("repo/.git/HEAD", "")
    (tmp_path / "repo/rules/en/link.yaml").symlink_to(write("private.yaml", "a: b").resolve())
    with pytest.raises(InputError, match="outside the project"):
        load_grammar("repo/sentences/en")


@pytest.mark.parametrize(
    ("block", "rest", "message"),
    [
        ("sentences: ['<nowhere>']", "", r"s\.yaml:5: unknown rule 'nowhere'"),
        ("sentences: ['{x}']", "lists: {x: {}}", r":6: the list 'x' needs values"),
        ("sentences: ['{x}']", "lists: {x: {values: ['a {x}']}}", ":6: .* contains itself"),
        ("sentences: ['{1..999999999:x}']", "", ":5: a range of .* over the limit"),
        ("sentences: ['{name}'], name_domains: default", "", ":5: unknown group of domains"),
    ],
)
def test_faults_name_their_line(classic, block, rest, message):
    with pytest.raises(InputError, match=message):
        classic(block, rest=rest)


def test_damaged_files_load_or_are_refused(write):
    text = """language: en
intents:
  A:
    data:
      - sentences: ["<x> [{name}] ({n:m};{0..3:k})", "{v} {w}"]
        slots: {domain: light, m: 1}
        requires_context: {area: {slot: true}, domain: [light]}
expansion_rules: {x: "a [<x>] {v}", the: the}
lists:
  n: {range: {from: 1, to: 2, fractions: halves}}
  v: {values: [a, {in: b, out: c, context: {domain: light}}]}
  w: {wildcard: true}
"""
    generator, loaded = random.Random(0), 0
    for _ in range(100):
        at = generator.randrange(len(text))
        damaged = text[:at] + generator.choice(["", *"[]{}<>:,-0 \n"]) + text[at + 1 :]
        try:
            loaded += bool(load_grammar(write("s.yaml", damaged), slots=HOME).commands)
        except InputError as error:
            assert error.position.file == "s.yaml"
    assert 0 < loaded < 100


def test_the_built_in_sentences_have_a_name(run):
    intents = {command.intent for command in load_grammar("home-assistant:nl").commands}
    assert {"HassTurnOn", "HassTurnOff"} <= intents
    assert "no sentences in 'xx'" in run("analyze", "home-assistant:xx").stderr


def test_keys_that_home_assistant_ignores_are_noted(classic):
    grammar = classic("sentences: [go], require_context: {}", rest="intent_script: {A: {}}")
    assert meanings(grammar, "go") == ["A"]
    top, block = grammar.notes
    assert top.startswith("s.yaml:6: ignored")
    assert block.startswith("s.yaml:5: ignored")
    assert block.endswith("did you mean 'requires_context'?")


def test_custom_sentences_are_in_the_language_of_their_folder(write):
    folder = "config/custom_sentences/de"
    one = write(f"{folder}/a.yaml", "intents:\n  A:\n    data:\n      - sentences: [<los> jetzt]")
    write(f"{folder}/b.yaml", "language: en\nintents:\n  B:\n    data:\n      - sentences: ['{x}']")
    write(f"{folder}/lists.yaml", "intents: {}\nlists: {x: {values: [halt]}}")
    write(f"{folder}/more/rules.yaml", "expansion_rules: {los: (los|lauf)}")
    for source in (one, "config"):
        grammar = load_grammar(source)
        assert (grammar.language, meanings(grammar, "lauf jetzt")) == ("de", ["A"])
    assert meanings(grammar, "halt") == ["B(x=halt)"]


def test_sentences_in_the_configuration_are_read(write):
    text = "script: !include s.yaml\nconversation:\n  # mine\n  intents:\n    A:\n      - go [on]\n"
    grammar = load_grammar(write("configuration.yaml", text))
    assert (meanings(grammar, "go on"), grammar.notes) == (["A"], ())
    assert grammar.commands[0].position.line == 6


def test_sentences_for_speech_to_phrase_do_not_all_mean_the_same(write):
    sentences = '["turn (on|off) the lights", "(what is|what\'s) the time"]'
    text = f"language: en\nintents:\n  SpeechToPhrase:\n    data:\n      - sentences: {sentences}"
    grammar = load_grammar(write("s.yaml", text))
    assert meanings(grammar, "turn on the lights") != meanings(grammar, "turn off the lights")
    assert meanings(grammar, "what is the time") == meanings(grammar, "what's the time") != []


def test_a_packaged_file_may_hold_only_responses(write):
    write("data/light/en.json", '{\n "language": "en",\n "responses": {"intents": {}}}')
    write(
        "data/main/en.json",
        '{"language": "en", "intents": {"A": {"data": [{"sentences": ["go"]}]}}}',
    )
    assert meanings(load_grammar("data"), "go") == ["A"]


def test_shipped_sentences_are_marked_as_built_in():
    grammar = load_grammar("home-assistant:nl")
    files = {command.position.file for command in grammar.commands}
    assert grammar.built_in_files == dict.fromkeys(files, "home-assistant:nl")


def test_required_keywords_leave_the_sentences_that_have_one(classic):
    def template(rng, depth, references):
        if not depth:
            return rng.choice(["a", "b", "ab", "a ", " b", " ", *references])
        a, b = (template(rng, rng.randrange(depth), references) for _ in range(2))
        return rng.choice([f"{a}{b}", f"{a} {b}", f"({a}|{b})", f"{a}[{b}]", f"(a{a};{b}b)"])

    def parses(grammar):
        acceptor = compile_grammar(grammar)
        return {
            (words, parse.interpretation)
            for words in acceptor.sentences()
            for parse in acceptor.parses(words)
        }

    for seed in range(150):
        rng = random.Random(seed)
        keywords = rng.sample(["a", "B", "ab", "bab", "a b"], 2)
        rest = (
            f"expansion_rules: {{r: 'a{template(rng, 2, [])}'}}\nlists: {{v: {{values: [a, b a]}}}}"
        )
        block, other = f"sentences: ['{template(rng, 4, ['<r>', '{v}'])}[b]']", "sentences: [c]"
        wanted = {"c", *map(str.lower, keywords)}
        expected = {p for p in parses(classic(block, other, rest=rest)) if wanted & set(p[0])}
        grammar = classic(f"{block}, required_keywords: {keywords}", other, rest=rest)
        assert parses(grammar) == expected, seed


def test_a_wildcard_holds_a_required_keyword_only_if_nothing_else_can(classic):
    grammar = classic(
        "sentences: ['check [timer] {any}', 'add {any}', never], required_keywords: [timer]",
        rest="lists: {any: {wildcard: true}}",
    )
    assert set(compile_grammar(grammar).sentences()) == {("check", "timer", "{*}"), ("add", "{*}")}
    assert "they lack the required keywords: 1" in grammar.notes[0]
