import pytest

import confusekit
from confusekit import load_grammar, match_sentence
from confusekit.errors import InputError, Position


@pytest.fixture
def load(write):
    def load_rule(mapping, extras="", more="", **options):
        code = (
            f"from dragonfly import *\nclass Edit(MappingRule):\n  mapping = {{{mapping}}}\n"
            f"  extras = [{extras}]\n  defaults = {{'n': 1}}\n"
        )
        write("u/_edit.py", code + (more or "Grammar('a').add_rule(Edit())"))
        return load_grammar("u", **options)

    return load_rule


def meanings(grammar, sentence):
    return {match.interpretation for match in match_sentence(grammar, sentence)}


def test_a_confusion_is_placed_at_its_spec(load):
    grammar = load("'lights on': Key('a'), 'lights (off | out) {weight=2}': Key('b')")
    (match,) = match_sentence(grammar, "lights out")
    assert [p.position for p in match.pieces if p.text.strip()][-1] == Position("u/_edit.py", 3, 52)
    assert match.interpretation.intent == 'Key("b")'
    assert confusekit.check("u").problems
    assert load_grammar("u/_edit.py").format == "Dragonfly"


@pytest.mark.parametrize(
    ("element", "said", "not_said"),
    [
        ("IntegerRef('x', 1, 10)", "nine", "ten"),
        ("Choice('x', {'red | [dark] rose': 1})", "dark rose", "dark"),
        ("Choice('x', ['red'])", "red", "blue"),
        ("Dictation('x')", "any words", ""),
        ("Repetition(Literal('up'), 1, 3, name='x')", "up up", "up up up"),
        ("Sequence([Literal('a'), Optional(Literal('b'))], 'x')", "a b", "b"),
        ("RuleRef(MappingRule(mapping={'red': 1}), 'x')", "red", "blue"),
        ("DictListRef('x', DictList('d', {'red': 1}))", "red", "blue"),
        ("Compound('to <y>', [IntegerRef('y', 0, 2)], name='x')", "to one", "to"),
    ],
)
def test_elements(load, element, said, not_said):
    grammar = load("'go <x>': Text('%(x)s')", element)
    assert meanings(grammar, f"go {said}")
    assert not meanings(grammar, f"go {not_said}")


def test_the_same_action_and_values_are_one_meaning(load):
    grammar = load(
        "'undo [<n>]': Key('z') * Repeat(extra='n'), 'back <m>': R(Key('z')) * Repeat('m'),"
        "'oops': Key('z'), 'skip <n>': Key('s')",
        "IntegerRef('n', 1, 5), IntegerRef('m', 1, 5)",
    )
    same = ("undo", "undo one", "back one", "oops")
    assert len({meaning for text in same for meaning in meanings(grammar, text)}) == 1
    assert meanings(grammar, "undo two") != meanings(grammar, "undo")
    assert meanings(grammar, "skip one") == meanings(grammar, "skip two")


def test_actions_that_are_not_known_stay_apart(load):
    grammar = load("'one': hidden[0](), 'two': hidden[1]()")
    assert meanings(grammar, "one") != meanings(grammar, "two")


def test_commands_in_a_repetition_chain(load):
    grammar = load(
        "'up': Key('up')",
        more="class Run(CompoundRule):\n  spec = '<all> [<n> times]'\n"
        "  extras = [Repetition(RuleRef(Edit()), 1, 9, 'all'), IntegerRef('n', 1, 5)]\n"
        "Grammar('a').add_rule(Run())",
    )
    up, times = grammar.commands
    assert (up.leads_chain, up.ends_chain) == (True, True)
    assert (times.leads_chain, times.ends_chain) == (False, True)
    assert meanings(grammar, "two times")


@pytest.mark.parametrize(
    ("first", "second", "compete"),
    [
        ("None", "AppContext('vim')", True),
        ("AppContext('fox')", "AppContext(executable='vim')", False),
        ("AppContext('fox')", "AppContext('FireFox.exe')", True),
        ("AppContext('fox') | AppContext('vim')", "AppContext('vim', title='a')", True),
        ("~AppContext('vim')", "AppContext('vim') & FuncContext(f)", False),
        ("FuncContext(f)", "FuncContext(g)", True),
    ],
)
def test_what_competes(load, first, second, compete):
    more = f"Grammar('a', context={first}).add_rule(Edit())\n"
    more += f"Grammar('b').add_rule(MappingRule('b', {{'stop': Key('b')}}, context={second}))"
    a, b = load("'go': Key('a')", more=more).commands
    assert a.context.meets(b.context) == compete


def test_caster_rules(write):
    write("u/support.py", "SHARED = ['if', 'else', 'loop']")
    for name, details in {"C": "ccrtype=CCRType.GLOBAL", "Go": "ccrtype=CCRType.GLOBAL"}.items():
        write(
            f"u/{name}.py",
            "from castervoice.lib.merge.mergerule import MergeRule\n"
            "try:\n  from mine import SHARED\nexcept ImportError:\n  from support import SHARED\n"
            f"class {name}(MergeRule):\n  pronunciation = '{name} code'\n"
            f"  mapping = {{word: R(Text('{name} ' + word)) for word in SHARED}}\n"
            f"def get_rule():\n  return {name}, RuleDetails({details})",
        )
    grammar = load_grammar("u")
    in_c, in_go = (match.command for match in match_sentence(grammar, "loop"))
    assert in_c.leads_chain
    assert not in_c.context.meets(in_go.context)
    assert in_c.position == Position("u/support.py", 1, 26)
    assert meanings(grammar, "enable go code") != meanings(grammar, "disable go code") != set()


def test_what_is_filled_at_run_time_is_named_and_can_be_supplied(load):
    parts = "'open <x>': Function(f), **more()", "ListRef('x', List('files'))"
    assert "u/_edit.py:6" in load(*parts).notes[0]
    grammar = load(*parts, slots={"x": ["mail"], "_edit": ["quit"]})
    assert meanings(grammar, "open mail")
    assert not meanings(grammar, "open maps")


def test_a_broken_spec_has_its_line(load):
    with pytest.raises(InputError, match=r"_edit\.py:3: '\]' is missing"):
        load("'go [on': Key('a')")


def test_rules_beside_a_talon_set_are_read_too(load, write):
    write("u/a.talon", "stop: halt()")
    write("u/a.py", "from talon import Context")
    grammar = load("'go': Key('a')")
    assert meanings(grammar, "stop")
    assert meanings(grammar, "go")


def test_specs_that_cannot_be_worked_out_are_a_slot_to_supply(load):
    load("'undo': Key('a'), ask_the_user(): Key('b')")
    assert [problem.rule for problem in confusekit.check("u").problems] == ["slot-without-values"]
    assert not confusekit.check("u", slots={"_edit": ["undue"]}).passed
