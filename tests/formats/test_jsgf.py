import random
from dataclasses import replace
from itertools import islice, product

import pocketsphinx
import pytest

from confusekit.automata.acceptor import compile_grammar
from confusekit.errors import InputError
from confusekit.files.text import read_keywords
from confusekit.formats.loading import load_grammar
from confusekit.formats.rules import jsgf_syntax
from confusekit.grammar.matching import match_sentence
from confusekit.grammar.tree import Choice, nodes_under


def text(rules, name="test"):
    return f"#JSGF V1.0;\ngrammar {name};\n{rules}\n"


def sentences(path):
    return {" ".join(words) for words in compile_grammar(load_grammar(path)).sentences()}


@pytest.mark.parametrize(
    ("body", "weights", "some"),
    [
        ("/10/a+|/20/b", (10, 20), {"a", "a a", "b"}),
        ("/3.14e3/ a | /8f/ b", (3140, 8), {"a", "b"}),
    ],
)
def test_weights(write, body, weights, some):
    path = write("a.gram", text(f"public <r> = {body};"))
    nodes = nodes_under([load_grammar(path).commands[0].body])
    assert [node.weights for node in nodes if isinstance(node, Choice)] == [weights]
    assert some <= sentences(path)


@pytest.mark.parametrize("body", ["<a> | <a> and <r>", "<a> | <r> and <a>"])
def test_recursion_ends(write, body):
    path = write("a.gram", text(f"public <r> = {body}; <a> = x | y;"))
    assert {"x", "x and y", "y and y and x"} <= sentences(path)
    (match,) = match_sentence(load_grammar(path), "x and y and y and x and x")
    assert match.interpretation.slots == (("value", "x and y and y and x and x"),)


def test_special_rules_quotes_comments_and_weight_zero(write):
    rules = 'public <r> = /1/ "New York" <NULL> | /0/ never | /1/ no <VOID> // c\n | /1/ public;'
    assert sentences(write("a.jsgf", text(rules))) == {"new york", "public"}


@pytest.mark.parametrize(
    ("rules", "sign"), [("<a = up;\npublic <r> = <a>;", ">"), ("public <r> = up {a;", "}")]
)
def test_a_missing_sign_is_named(write, rules, sign):
    with pytest.raises(InputError, match=f"'{sign}' is missing"):
        load_grammar(write("a.gram", text(rules)))


def test_a_tag_is_repeated_with_its_word_and_may_hold_a_brace(write):
    grammar = load_grammar(write("a.gram", text(r"public <r> = go {a\}}+;")))
    assert match_sentence(grammar, "go go")[0].interpretation.slots == (("value", "a} a}"),)


@pytest.mark.parametrize(
    ("header", "codec", "language"),
    [
        ("#JSGF V1.0 ISO8859-1 de_DE;", "latin-1", "de"),
        ("#JSGF v1.0 de;", "utf-8", "de"),
        ("\r\n#JSGF V1.0;", "utf-16", "en-us"),
    ],
)
def test_headers(write, header, codec, language):
    path = write("a.gram", f"{header}\r\ngrammar a;\r\npublic <küche> = Küche;".encode(codec))
    assert (sentences(path), load_grammar(path).language) == ({"küche"}, language)


@pytest.fixture
def package(write):
    write("g/com/acme/pants.gram", text("public <color> = blue; <own> = x;", "com.acme.pants"))
    write("g/com/acme/shirts.gram", text("public <color> = red;", "com.acme.shirts"))
    return lambda rules: write("g/com/acme/shop.gram", text(rules, "com.acme.shop"))


BOTH = "import <com.acme.pants.*>; import <com.acme.shirts.color>;"


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("import <com.acme.pants.color>; public <r> = <color>;", "blue"),
        (BOTH + "public <r> = <pants.color> <com.acme.shirts.color>;", "blue red"),
        (BOTH + "public <r> = <color> <shop.color>; <color> = pink;", "pink pink"),
        ("public <r> = <com.acme.shirts.color>;", "red"),
    ],
)
def test_imports(package, rules, expected):
    assert sentences(package(rules)) == {expected}


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (BOTH + "public <r> = <color>;", "ambiguous"),
        ("import <com.acme.pants.own>; public <r> = a;", "not public"),
        ("import <com.acme.pants.*>; public <r> = <own>;", "unknown rule 'own'"),
        ("import <hats.*>; public <r> = a;", "cannot find the grammar 'hats'"),
        ("public <r> = a | | b;", "empty"),
        ("public <r> = a; | b;", "unexpected '\\\\|'"),
    ],
)
def test_faults_name_line_and_cause(package, rules, cause):
    with pytest.raises(InputError, match=cause) as raised:
        load_grammar(package(rules))
    assert raised.value.position.line == 3


def test_a_file_that_is_only_imported_is_no_grammar_of_its_own(write):
    write("g/main.gram", text("import <polite.*>; public <r> = <start> go;"))
    part = write("g/manners.gram", text("public <start> = please; public <end> = ta;", "polite"))
    assert sentences("g") == {"please go"}
    assert sentences(part) == {"please", "ta"}


@pytest.mark.parametrize(
    "content",
    [
        "grammar lamp;\npublic <r> = on | off;",
        "/* (c); someone */\n// lamp\n" + text("public <r> = on | off;"),
        "#JSGF V1.0 ISO8859_1;grammar lamp;public <r> = on | off;",
        text("# the lamp; v2\npublic <r> = on | <lamp off>;; # end\nprivate <lamp off> = off;"),
        text("/ * a typed comment */\n# public <r> = on | off;"),
        text('public <r> = "<s>" (on | off "<sil>") "</s>";'),
    ],
    ids=range(6),
)
def test_what_sphinx_accepts_beyond_the_specification(write, content):
    assert sentences(write("a.gram", content)) == {"on", "off"}


def test_a_rule_defined_twice_has_both_bodies_and_a_note(write):
    path = write("a.gram", text("public <r> = on;\n<r> = off;"))
    assert sentences(path) == {"on", "off"}
    assert f"{path}:4: <r> is defined again" in load_grammar(path).notes[0]


def test_an_assumed_language_is_noted_if_the_words_do_not_fit(write):
    path = write("a.gram", text("public <r> = (enciende | apaga) la lámpara;"))
    assert "en-us is assumed" in load_grammar(path).notes[0]
    assert load_grammar(path, language="es").notes == ()
    assert load_grammar(write("b.gram", text("public <r> = on | off;"))).notes == ()


def test_suns_scripts_read_the_last_rule(write):
    rules = "public <r> = (<a> {this.all = this.all.concat($.$value);})+; <a> = ham | jam;"
    (match,) = match_sentence(load_grammar(write("a.gram", text(rules))), "jam ham")
    assert match.interpretation.slots == (("all", "jam ham"),)


def disagreements(path, candidates):
    """Sentences on which pocketsphinx and the reader differ, for each public rule."""
    grammar, theirs = load_grammar(path), pocketsphinx.Jsgf(str(path))
    for name, command in zip(
        jsgf_syntax.parse(path, read_keywords(path)).public, grammar.commands, strict=True
    ):
        ours = replace(grammar, commands=(command,))
        rule = theirs.get_rule(f"{theirs.get_name()}.{name}")
        machine = theirs.build_fsg(rule, pocketsphinx.LogMath(), 1.0)
        for sentence in candidates(ours):
            if machine.accept(sentence) != bool(match_sentence(ours, sentence)):
                yield name, sentence


def test_random_grammars_agree_with_pocketsphinx(write):
    rng = random.Random(1)

    def expansion(depth, leaves):
        if not depth:
            return rng.choice(leaves)
        shape = rng.choice(["{} {}", "({} | {})", "[{}] {}", "({})+", "({})* {}", "{} {{t}} {}"])
        return shape.format(*(expansion(rng.randrange(depth), leaves) for _ in range(2)))

    every = [" ".join(words) for size in (1, 2, 3, 4) for words in product("abc", repeat=size)]
    for _ in range(40):
        rules = f"public <r> = {expansion(3, [*'abc', '<s>'])}; <s> = {expansion(2, 'abc')};"
        assert not list(disagreements(write("a.gram", text(rules)), lambda _: every)), rules


def test_real_grammars_agree_with_pocketsphinx(data):
    rng, tried = random.Random(2), []

    def own_and_altered(grammar):
        """The reader's sentences as they are typed, and each with a word dropped or doubled."""
        own = list(islice(compile_grammar(grammar).sentences(), 5000))
        for sentence in rng.sample(own, min(len(own), 40)):
            words = match_sentence(grammar, " ".join(sentence))[0].text.split()
            at = rng.randrange(len(words))
            for altered in (words, words[:at] + words[at + 1 :], words[: at + 1] + words[at:]):
                if altered:
                    tried.append(" ".join(altered))
                    yield tried[-1]

    folder = data / "grammars" / "jsgf"
    for path in sorted([*folder.rglob("*.gram"), *folder.rglob("*.jsgf")]):
        assert not list(disagreements(path, own_and_altered)), path
    assert len(tried) > 1000
