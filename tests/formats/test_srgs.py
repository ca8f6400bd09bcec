import random
from pathlib import Path

import pytest

from confusekit.automata.acceptor import compile_grammar
from confusekit.errors import InputError, Position
from confusekit.formats.loading import load_grammar
from confusekit.grammar.matching import match_sentence
from confusekit.grammar.tree import SPACE, Choice, Text, nodes_under

ABNF = "#ABNF 1.0;\nlanguage en-US;\n"


def xml(rules, attributes='xml:lang="en-US" root="main"'):
    namespace = 'xmlns="http://www.w3.org/2001/06/grammar"'
    return f'<grammar {namespace} version="1.0" {attributes}>\n{rules}\n</grammar>'


def main(body):
    return xml(f'<rule id="main">{body}</rule>')


def sentences(path, **options):
    return {" ".join(words) for words in compile_grammar(load_grammar(path, **options)).sentences()}


def nodes(path, kind):
    found = nodes_under(command.body for command in load_grammar(path).commands)
    return [node for node in found if isinstance(node, kind) and node is not SPACE]


def test_both_forms_give_the_same_sentences_and_weights(write):
    as_xml = main(
        '<item repeat="0-1" repeat-prob=".25">go</item><one-of><item weight="3">"New York"</item>'
        '<item repeat="1-2"><token>up</token></item></one-of><ruleref special="NULL"/>'
    )
    as_abnf = ABNF + 'public $main = go<0-1 /.25/> (/3/ "New York" | up<1-2>) $NULL;'
    for path in (write("a.grxml", as_xml), write("a.gram", as_abnf)):
        assert sentences(path) == {"new york", "up", "up up", "go new york", "go up", "go up up"}
        assert [choice.weights for choice in nodes(path, Choice)] == [(0.25, 0.75), (3, 1)]


def test_xml_words_have_line_and_column(write):
    body = '\n  one <!-- <item>\n--> <item\n repeat="2"> <!-- x -->\n\ttwo &amp;</item> three'
    found = [(text.text, text.position[1:]) for text in nodes(write("a.grxml", main(body)), Text)]
    assert found == [(" one ", (3, 3)), (" two & ", (6, 2)), (" three ", (6, 19))]


def test_abnf_words_have_line_and_column(write):
    path = write("a.gram", ABNF + "public $a = /* x\n */ one two |\n  three;")
    assert [(text.text, text.position) for text in nodes(path, Text)] == [
        (" one two ", Position("a.gram", 4, 5)),
        (" three ", Position("a.gram", 5, 3)),
    ]


@pytest.mark.parametrize(
    ("declared", "codec"), [("ISO-8859-1", "latin-1"), ("UTF-16", "utf-16"), ("UTF-8", "utf-8-sig")]
)
def test_declared_encodings_and_languages(write, declared, codec):
    rule = xml('<rule id="main">Küche</rule>', 'xml:lang="de-DE" root="main"')
    for name, text in {
        "a.xml": f'<?xml version="1.0" encoding="{declared}"?>\r\n{rule}',
        "a.abnf": f"#ABNF 1.0 {declared};\r\nlanguage de-DE;\r\npublic $a = Küche;",
    }.items():
        path = write(name, text.encode(codec))
        assert (sentences(path), load_grammar(path).language) == ({"küche"}, "de")


def test_the_users_language_stands_in_for_a_missing_one(write):
    assert load_grammar(write("a.gram", "#ABNF 1.0;\npublic $a = oui;"), language="fr").commands


def test_words_of_another_language_are_noted(write):
    grammar = load_grammar(write("a.gram", ABNF + "public $a = yes!en-GB | oui!fr;"))
    assert grammar.notes == ("pronounced as en-us though marked otherwise: fr (a.gram:3)",)


def test_a_voicexml_grammar_without_namespace_and_version(write):
    rule = '<rule id="r"><one-of repeat="1-2"><item>go</item></one-of><example>x</example></rule>'
    path = write("a.xml", f'<grammar xml:lang="en-US" root="r">{rule}</grammar>')
    assert sentences(path) == {"go", "go go"}


def test_a_subset_cannot_be_empty(write):
    path = write("a.xml", main('read <s:subset xmlns:s="urn:sapi">the news</s:subset>'))
    assert sentences(path) == {"read the news"}


def test_sapis_own_format_is_named(write):
    with pytest.raises(InputError, match="SAPI 5"):
        load_grammar(write("a.xml", '<grammar langid="409"><rule name="r"/></grammar>'))


def test_the_tag_attribute(write):
    grammar = load_grammar(write("a.grxml", main("<item tag=\"SWI_meaning='y'\">yes</item>")))
    assert match_sentence(grammar, "yes")[0].interpretation.slots == (("value", "y"),)


def test_a_folder_with_a_part_and_a_keypad_grammar(write):
    write("ivr/menu.grxml", main('pay <ruleref uri="shared%20rules/what.grxml"/>'))
    write("ivr/shared rules/what.grxml", main("rent"))
    write("ivr/keys.grxml", xml('<rule id="main">1</rule>', 'mode="dtmf" root="main"'))
    write("ivr/dialog.xml", "<settings/>")
    assert sentences("ivr") == {"pay rent"}
    notes = " ".join(load_grammar("ivr").notes)
    assert all(name in notes for name in ("what.grxml", "keys.grxml", "dialog.xml"))


def test_files_that_use_each_other_are_both_active(write):
    write("ivr/a.gram", ABNF + "public $a = one [$<b.gram#c>]; public $d = four;")
    write("ivr/b.gram", ABNF + "public $b = two [$<a.gram#d>]; public $c = three;")
    assert sentences("ivr") == {"one", "one three", "two", "two four", "three", "four"}


@pytest.mark.parametrize(
    "uri", ["builtin:vendor/digits?length=4", "https://a.invalid/digits.grxml"]
)
def test_a_grammar_elsewhere_is_a_list_to_supply(write, uri):
    path = write("a.grxml", main(f'pin <ruleref uri="{uri}"/>'))
    assert sentences(path) == {"pin {digits}"}
    assert uri in load_grammar(path).notes[0]
    assert sentences(path, slots={"digits": ["one", "two"]}) == {"pin one", "pin two"}


def test_lexicons(write):
    write("words/names.pls", "")
    header = "lexicon <words/names.pls>~<application/pls+xml>; lexicon <http://a.invalid/b.pls>;"
    grammar = load_grammar(write("a.gram", f"{ABNF}{header} public $a = yes;"))
    assert grammar.lexicons == (Path("words/names.pls"),)
    assert grammar.notes == ("lexicons not fetched: http://a.invalid/b.pls",)
    path = write("a.grxml", xml('<lexicon uri="words/names.pls"/><rule id="main">yes</rule>'))
    assert load_grammar(path).lexicons == grammar.lexicons


@pytest.mark.parametrize(
    "statement", ["public $a = $<{}>;", "public $a = $<file://{}>;", "lexicon <{}>; public $a = a;"]
)
def test_files_outside_the_project_are_refused(write, statement):
    outside = write("other.gram", ABNF + "root $a; $a = secret;").resolve()
    write("project/.git/HEAD", "")
    with pytest.raises(InputError, match="outside the project"):
        load_grammar(write("project/a.gram", ABNF + statement.format(outside)))


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("a.grxml", main("<one-of>yes<item>no</item></one-of>"), 2, "outside any <item>"),
        ("a.grxml", main("<oneof/>"), 2, "<oneof> cannot stand"),
        ("a.grxml", main('<item repeat="3-2">a</item>'), 2, "ends before"),
        ("a.grxml", main('<item repeat="*">a</item>'), 2, "a repeat is written"),
        ("a.grxml", main('<one-of><item weight="-1">a</item></one-of>'), 2, "a weight is"),
        ("a.grxml", main('<ruleref uri="#mian"/>'), 2, "did you mean 'main'"),
        ("a.grxml", main('<ruleref uri="b.grxml"/>'), 2, "no file b.grxml"),
        ("a.grxml", main("<item>"), 2, "not valid XML"),
        ("a.gram", ABNF + "public $a = yes\npublic $b = no;", 4, "lack its ';'"),
        ("a.gram", ABNF + "public $a = yes", 3, "file ends"),
        ("a.gram", ABNF + "public $a = yes+;", 3, "ABNF writes repeats as"),
        ("a.gram", ABNF + "public $a = <2> yes;", 3, "nothing stands before"),
        ("a.gram", ABNF + "public $a = a<0-1 /2/>;", 3, "at most 1"),
        ("a.gram", "#ABNF 1.0 EBCDIC;\n", 1, "unknown encoding"),
        ("a.gram", (ABNF + "public $a = Küche;").encode("latin-1"), 3, "save the file as UTF-8"),
        ("a.gram", "#ABNF 1.0;\nlanguage xx;\npublic $a = a;", 2, "unknown language"),
    ],
)
def test_faults_name_line_and_cause(write, name, text, line, cause):
    with pytest.raises(InputError) as raised:
        load_grammar(write(name, text))
    assert cause in raised.value.cause
    assert raised.value.position[:2] == (name, line)


def test_limits(write):
    deep = "public $a = " + "[x " * 5000 + "]" * 5000 + ";"
    doubling = "public " + "".join(
        f"$r{n} = $r{n + 1} {{out.a=$$}} $r{n + 1} {{out.b=$$}};" for n in range(30)
    )
    for rules in (deep, doubling + "$r30 = x;"):
        with pytest.raises(InputError, match="limit"):
            load_grammar(write("a.gram", ABNF + rules))


def test_damaged_files_are_read_or_refused(write, repository):
    samples = {
        "a.grxml": (repository / "grammars" / "phone-menu.grxml").read_text(),
        "a.gram": ABNF + "root $a; lexicon <http://a.invalid/b>; $a = /2/ [x] $b<1-2 /.5/>"
        ' {out.n += rules.b} | "y z"!fr {!{out = {k: $$}}!} $<a.gram#b>; public $b = u | $GARBAGE;',
        "a.jsgf": "#JSGF V1.0 UTF-8 en; grammar a; import <a.*>; public <a> = /1/ (x {t\\}})+ "
        '| /2/ <a.b> ["y"] {v=1}; <b> = <NULL> | z* <a>;',
    }
    rng, outcomes = random.Random(3), set()
    for _ in range(400):
        name, text = rng.choice(sorted(samples.items()))
        for _ in range(rng.randint(1, 2)):
            at, source = rng.randrange(len(text)), rng.randrange(len(text))
            patch = rng.choice(["", text[source : source + 6], rng.choice("<>{}()'\";=$#%.\0é")])
            text = text[:at] + patch + text[at + rng.randint(0, 4) :]
        try:
            outcomes.add(bool(load_grammar(write(name, text)).commands))
        except InputError as error:
            assert error.position, text
            outcomes.add(False)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("alphabet", "phones"),
    [
        ("x-microsoft-ups", "S1 H AA T"),
        ("x-microsoft-ups", "S1 G O; S1 H AA T"),
        ("x-microsoft-sapi", "h aa 1 t"),
        ("ipa", "hɑt"),
    ],
)
def test_a_token_is_pronounced_as_microsofts_attribute_says(write, run, alphabet, phones):
    path = write(
        "g.grxml",
        '<grammar xmlns:s="http://schemas.microsoft.com/Speech/2002/06/SRGSExtensions" '
        f's:alphabet="{alphabet}" xml:lang="en-US" root="m"><rule id="m"><one-of><item>hot</item>'
        f'<item><token s:pron="{phones}">fahrenheit</token></item></one-of></rule></grammar>',
    )
    assert "error homophones" in run("check", path).stdout
