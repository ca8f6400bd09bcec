import random
from collections import Counter

import pytest

import confusekit
from confusekit import InputError
from confusekit.automata.acceptor import compile_grammar
from confusekit.formats.loading import grammar_from_dict, load_grammar
from confusekit.grammar.context import Condition, Context, meeting_table
from confusekit.grammar.matching import match_sentence
from confusekit.grammar.sampling import sample_sentences


def sentences(grammar):
    return {" ".join(words) for words in compile_grammar(grammar).sentences()}


def meanings(grammar, text):
    return [str(match.interpretation) for match in match_sentence(grammar, text)]


def one_intent(*templates, **sections):
    return grammar_from_dict({"intents": {"say": list(templates)}, **sections})


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (
            "turn (on|off) [the] light",
            {"turn on light", "turn on the light", "turn off light", "turn off the light"},
        ),
        ("schlie(ß|ss)[e]", {"schließ", "schließe", "schliess", "schliesse"}),
        ("go (up;left)", {"go up left", "go left up"}),
        ("a|b c", {"a", "b c"}),
        ("[please] [please]", {"please", "please please"}),
        ("five( |-)minute[s], OK?", {"five minute ok", "five minutes ok"}),
        ("It’s Ku\u0308che", {"it's küche"}),
    ],
)
def test_a_template_has_exactly_these_sentences(template, expected):
    grammar = one_intent(template)
    assert sentences(grammar) == expected
    assert compile_grammar(grammar).sentence_count() == len(expected)


def test_every_scalar_is_text_as_typed(write):
    path = write(
        "g.yaml",
        "slots:\n  x: {on: [on], off: [off, no]}\nintents:\n  yes: [yes, null, 007, 1:30, '{x}']\n",
    )
    grammar = load_grammar(path)
    assert sentences(grammar) == {"yes", "null", "007", "1:30", "on", "off", "no"}
    assert meanings(grammar, "no") == ["yes(x=off)"]


def test_ranges_are_spelled_and_slots_join_words():
    grammar = one_intent(
        "{n} {room}licht", language="de", slots={"n": {"range": [5, 15, 10]}, "room": ["Küchen"]}
    )
    assert sentences(grammar) == {"fünf küchenlicht", "fünfzehn küchenlicht"}
    assert meanings(grammar, "fünf Küchenlicht") == ["say(n=5, room=Küchen)"]


def test_large_grammars_are_counted_without_expanding():
    digits = {"d": {"range": [1, 9]}}
    assert compile_grammar(one_intent("{d} " * 16, slots=digits)).sentence_count() == 9**16
    assert compile_grammar(one_intent("(a;b;c;d;e;f;g;h)")).sentence_count() == 40320


def test_recursion_is_bounded_in_the_automaton_but_not_in_matching():
    grammar = one_intent("<list>", rules={"list": "<list> and x|x"})
    assert sentences(grammar) == {"x", "x and x", "x and x and x"}
    assert meanings(grammar, " and ".join("xxxxxx")) == ["say"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (
            "intents:\n  a: [go]\n  b: ['<plese> go']\nrules: {please: x}\n",
            3,
            "unknown rule 'plese'; did you mean 'please'",
        ),
        ("intents:\n  a: [go]\nlanguage: klingonese\n", 3, "language"),
        (
            "intents:\n  a: [go]\n  b: [x]\n  a: [stop]\n",
            4,
            "duplicate key 'a', first given on line 2",
        ),
        ("intents:\n  a:\n    - go (up|down\n", 3, "'(' is not closed"),
        ("intents:\n  a:\n    - go up) (down\n", 3, "')' closes nothing"),
        ("intents:\n  a:\n    - go\n    - [the] light\n", 4, "quotes"),
        ("intents:\n  a:\n    - {name} on\n", 3, "quotes"),
        ("intents:\n  a:\n    - {name}\n", 3, "quotes"),
        ("intents:\n  a:\n    - [please]\n", 3, "quotes"),
        ("intents:\n  a: [go]\nstates:\n  main: [a, b]\n", 4, "unknown intent 'b'"),
        ("intents:\n  a: [go]\nslot:\n  x: [y]\n", 3, "did you mean 'slots'"),
        ("intents:\n  a: [go]\n  b:\n", 3, "'b' has no sentences"),
        ("intents:\n  a: [go]\n  b: ['?!']\n", 3, "nothing in this template can be said"),
        ("intents:\n  a: [go]\n  b: [" + "x" * 300 + "]\n", 3, "cannot be pronounced"),
        ("intents:\n  a: [go]\nlexicons: [none.dict]\n", 3, "there is no file"),
        ("intents:\n\ta: [go]\n", 2, "indent with spaces"),
        ("language: en\n", 1, "empty"),
        ("", 1, "empty"),
        (
            "intents: {a: ['{n}']}\nslots:\n  n: {range: [1, 9999999999999999]}\n",
            3,
            "limit of 100,000",
        ),
        ("intents: {a: ['{n}']}\nslots:\n  n: {range: [9, 1]}\n", 3, "first <= last"),
        ("intents: {a: ['{n}']}\nslots:\n  n: ['one {n}']\n", 3, "contains itself"),
        ("intents:\n  a: ['(" + ";".join("abcdefghijklmnop") + ")']\n", 2, "limit of 10"),
        ("intents:\n  a: ['" + "(a|b)" * 40 + "']\n", 2, "limit"),
        ("intents:\n  a: ['" + "(" * 500 + "a" + ")" * 500 + "']\n", 2, "limit of 100"),
        ("intents:\n  a: " + "[" * 50_000, 2, "limit of 100"),
        (
            "intents: {a: ['<r0>']}\nrules: {"
            + ", ".join(f"r{n}: 'x <r{n + 1}>'" for n in range(3000))
            + ", r3000: y}",
            1,
            "limit",
        ),
    ],
    ids=lambda value: str(value)[:40],
)
def test_bad_input_gets_file_line_and_cause(text, line, cause, write, run):
    result = run("analyze", write("g.yaml", text))
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"error: g.yaml:{line}: ")
    assert cause in result.stderr


@pytest.mark.parametrize(
    "slots",
    [
        "name: [desk lamp]",
        "slots:\n  name: [desk lamp]",
        "name: {desk lamp: [desk lamp]}",
        "name:\n  - {value: desk lamp, context: {domain: light}}",
        "name:\n  - {name: desk lamp, domain: light}",
        "name:\n  - desk lamp: {domain: light}",
        "lists:\n  name:\n    values:\n      - {in: desk lamp, out: desk lamp}",
    ],
)
def test_supplied_values_fill_an_open_slot(slots, write):
    path = write("g.yaml", "intents: {on: ['{name} on']}")
    assert sentences(load_grammar(path)) == {"{name} on"}
    assert meanings(load_grammar(path, slots=write("s.yaml", slots)), "desk lamp on") == [
        "on(name=desk lamp)"
    ]


def test_an_unused_supplied_slot_is_named():
    grammar = grammar_from_dict({"intents": {"on": ["{name} on"]}}, slots={"names": ["lamp"]})
    assert grammar.notes == ("the supplied slot 'names' is not used by the grammar",)


def test_sampling_is_seeded_and_favours_short_sentences():
    grammar = one_intent("go [right away if you can] {n}", slots={"n": {"range": [1, 50]}})
    sample = sample_sentences(grammar, 400, seed=1)
    assert (
        sample == sample_sentences(grammar, 400, seed=1) != sample_sentences(grammar, 400, seed=2)
    )
    assert 0 < sum("away" in text for text, _ in sample) < 100


def test_sampling_honours_weights(write):
    path = write("g.gram", "#JSGF V1.0;\ngrammar g;\npublic <a> = /9/ up | /1/ down;\n")
    counts = Counter(text for text, _ in sample_sentences(load_grammar(path), 1000))
    assert 860 < counts["up"] < 940


def test_the_table_of_competing_contexts_equals_asking_each_pair():
    rng = random.Random(0)

    def case():
        return frozenset(
            Condition(key, rng.choice("abc"), rng.random() < 0.3)
            for key in rng.sample("xyz", rng.randrange(3))
        )

    contexts = [Context(frozenset(case() for _ in range(rng.randrange(3)))) for _ in range(60)]
    assert meeting_table(contexts).tolist() == [[a.meets(b) for b in contexts] for a in contexts]


def test_files_in_two_languages_are_refused(write):
    paths = [
        write("a.yaml", "intents: {a: [go]}"),
        write("b.yaml", "language: de\nintents: {b: [los]}"),
    ]
    with pytest.raises(InputError, match="one language at a time"):
        load_grammar(paths)


def test_a_damaged_grammar_is_analysed_or_refused(write, repository):
    text = (repository / "grammars" / "bank.yaml").read_text().replace("500", "5")
    rng, refused = random.Random(0), 0
    for _ in range(300):
        characters = list(text)
        for _ in range(rng.randint(1, 3)):
            characters[rng.randrange(len(text))] = rng.choice([*"[]{}()<>|;:,\"'\\&*!-#\n\t é", ""])
        try:
            compile_grammar(confusekit.load_grammar(write("g.yaml", "".join(characters))))
        except InputError as error:
            assert error.position.file == "g.yaml"
            refused += 1
    assert 50 < refused < 300
