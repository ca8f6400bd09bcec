from pathlib import Path

import pytest

from confusekit import InputError, load_grammar, match_sentence
from confusekit.grammar.tree import Text, nodes_under


def page(body, attributes='xml:lang="en-US"'):
    return f'<vxml version="2.1" xmlns="http://www.w3.org/2001/vxml" {attributes}>\n{body}\n</vxml>'


def field(content, attributes=""):
    return page(f'<form id="f"><field name="x" {attributes}>\n{content}\n</field></form>')


def srgs(body):
    return f'<grammar xml:lang="en-US" root="r"><rule id="r">{body}</rule></grammar>'


def meanings(grammar, sentence):
    return {str(match.interpretation) for match in match_sentence(grammar, sentence)}


def heard_in(path, state, sentences):
    grammar = load_grammar(path, context=f"state={state}")
    return [sentence for sentence in sentences if match_sentence(grammar, sentence)]


def test_choices_that_sound_alike_fail_the_lint_only_in_one_menu(write, run):
    rates, dates = '<choice next="#r">rates</choice>', '<choice next="#d">dates</choice>'
    assert run("check", write("a.vxml", page(f"<menu>{rates}{dates}</menu>"))).exit_code == 1
    apart = page(f"<menu>{rates}</menu><menu>{dates}</menu>")
    assert run("check", write("a.vxml", apart)).exit_code == 0


def test_a_choice_means_where_it_leads(write):
    menu = """<menu><choice next="#a">rent <emphasis>a car</emphasis></choice>
      <choice next="#a"><grammar>hire {1} | lease {2}</grammar>never said</choice>
      <choice event="bye" message="late">leave</choice><choice dtmf="1" next="#b"/></menu>"""
    grammar = load_grammar(write("a.vxml", page(menu)))
    said = ("rent a car", "hire", "lease", "never said", "leave")
    assert [meanings(grammar, s) for s in said] == [{"#a"}, {"#a"}, {"#a"}, set(), {"bye late"}]


def test_an_approximate_choice_takes_any_run_of_its_words(write):
    menu = """<menu accept="approximate"><choice next="#a">the local news</choice>
      <choice next="#b" accept="exact">world report</choice></menu>"""
    grammar = load_grammar(write("a.vxml", page(menu)))
    said = ("news", "the local", "the news", "the", "world")
    assert [s for s in said if match_sentence(grammar, s)] == ["news", "the local"]


def test_scopes(write):
    link = '<link next="#{0}"><grammar>{0}</grammar></link>'.format
    write("app/root.vxml", page(link("operator")))
    write("app/other.vxml", page(link("elsewhere")))
    dialogs = f"""{link("home")}
      <menu id="top" scope="document"><choice next="#news">news</choice></menu>
      <form id="order">{link("back")}<grammar>usual</grammar>
        <field name="size">{link("explain")}<option>small</option></field>
        <field name="sure" type="boolean" modal="true"/>
        <field name="pin"><property name="inputmodes" value="dtmf"/><option>skip</option></field>
      </form>"""
    write("app/main.vxml", page(dialogs, 'application="root.vxml"'))
    said = ("operator", "elsewhere", "home", "news", "back", "usual", "explain", "small", "yes")
    assert heard_in("app", "main.vxml#top", said) == ["operator", "home", "news"]
    assert heard_in("app", "main.vxml#order.sure", said) == ["yes"]
    expected = [word for word in said if word not in ("elsewhere", "yes")]
    assert heard_in("app/main.vxml", "main.vxml#order.size", said) == expected
    assert not match_sentence(load_grammar("app"), "skip")
    with pytest.raises(InputError, match="did you mean"):
        load_grammar("app", context="state=main.vxml#tip")


@pytest.mark.parametrize(
    "content",
    [
        '<option value="t">tea</option><option>milk</option>',
        srgs('<one-of><item>tea<tag>out="t"</tag></item><item>milk</item></one-of>'),
        srgs('<one-of><item>tea<tag>out.x="t"</tag></item><item>milk</item></one-of>'),
        '<grammar type="application/x-jsgf">tea {t} | milk</grammar>',
        "<grammar><![CDATA[\n #JSGF V1.0; grammar g;\n public <r> = tea {t} | milk; ]]></grammar>",
        "<grammar>#ABNF 1.0;\n root $r;\n $r = tea {t} | milk;</grammar>",
        '<grammar type="text/gsl"><![CDATA[ [ [tea dtmf-1] {<x "t">}\n milk ] ]]></grammar>',
        "<grammar><![CDATA[.Top Drink:d {<x $d>} Drink [tea {return(t)} milk]]]></grammar>",
        '<grammar type="application/isolated">\n t\ttea\n milk\n</grammar>',
        '<grammar src="drinks.gram#drink"/><grammar mode="dtmf">1 | 2</grammar>',
    ],
)
def test_ways_to_fill_a_field_agree(write, content):
    write("drinks.gram", "#JSGF V1.0;\ngrammar d; public <drink> = tea {t} | milk; public <b> = b;")
    grammar = load_grammar(write("a.vxml", field(content)))
    assert [meanings(grammar, s) for s in ("tea", "milk", "b")] == [
        {"f(x=t)"},
        {"f(x=milk)"},
        set(),
    ]
    for text in nodes_under(command.body for command in grammar.commands):
        if isinstance(text, Text) and text.text.strip():
            file, line, column = text.position
            written = Path(file).read_text().split("\n")[line - 1][column - 1 :]
            assert written.startswith(text.text.strip())


def test_a_form_and_its_field_may_share_a_text(write, run):
    form = """<form id="f"><grammar>tea {out.drink="t"} | two coffees {out.drink="c"}</grammar>
      <field name="x" slot="drink"><option value="t">tea</option></field></form>"""
    path = write("a.vxml", page(form))
    assert meanings(load_grammar(path), "tea") == {"f(drink=t)"}
    assert run("check", path).exit_code == 0


def test_grammar_files_are_active_only_where_they_are_used(write):
    write("app/a.vxml", field('<grammar src="grammars/used.grxml"/>'))
    write("app/grammars/used.grxml", srgs("pay"))
    write("app/grammars/spare.grxml", srgs("play"))
    assert heard_in("app", "a.vxml#f.x", ("pay", "play")) == ["pay"]
    assert match_sentence(load_grammar("app"), "play")


def test_built_in_types_and_universal_commands_compete(write, run):
    path = write("a.vxml", field("<option>snow</option>", 'type="boolean"'))
    assert run("check", path).exit_code == 1
    path = write("a.vxml", field('<property name="universals" value="help"/><option>a</option>'))
    grammar = load_grammar(path)
    assert (meanings(grammar, "help"), meanings(grammar, "exit")) == ({"help"}, set())


@pytest.mark.parametrize(
    "source",
    [
        'src="https://a.invalid/towns.grxml"',
        'src="towns.php?n=1"',
        'src="/towns.grxml"',
        'srcexpr="towns"',
    ],
)
def test_a_grammar_that_a_server_makes_is_a_list_to_supply(write, source):
    path = write("a.vxml", field(f"<grammar {source}/>"))
    assert "towns" in load_grammar(path).notes[0]
    assert meanings(load_grammar(path, slots={"towns": ["rome"]}), "rome") == {"f(x=rome)"}


def test_a_missing_file_is_refused_unless_it_is_supplied(write):
    path = write("a.vxml", field('<grammar src="towns.grxml"/>'))
    with pytest.raises(InputError, match=r"a\.vxml:3: there is no file towns\.grxml"):
        load_grammar(path)
    assert match_sentence(load_grammar(path, slots={"towns": ["rome"]}), "rome")


def test_one_language_is_read(write):
    write("app/de.vxml", page("<menu><choice next='#a'>Hilfe</choice></menu>", 'xml:lang="de-DE"'))
    write("app/en.vxml", field("<option>help</option>"))
    assert not match_sentence(load_grammar("app"), "hilfe")
    assert match_sentence(load_grammar("app", language="de"), "hilfe")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<grammar>tea |\n | milk</grammar>", "4: unexpected '|'"),
        ('<grammar type="application/x-acme">tea</grammar>', "3: a grammar of type"),
        ('<grammar src="builtin:grammar/digits?minlength=3;maxlength=2"/>', "3: no number of"),
        ('<grammar src="builtin:dtmf/digits"/>', "1: the grammar is empty.*only keys"),
    ],
)
def test_faults(write, content, message):
    with pytest.raises(InputError, match=rf"a\.vxml:{message}"):
        load_grammar(write("a.vxml", field(content)))


def test_two_grammars_that_are_not_known_are_not_one_text(write, run):
    link = '<link next="#a"><grammar src="/exits.grxml"/></link>'
    assert (
        run("check", write("a.vxml", field(f'{link}<grammar src="/towns.grxml"/>'))).exit_code == 0
    )


def test_a_built_in_type_alone_passes_the_lint(write, run):
    assert run("check", write("a.vxml", field("", 'type="number"'))).exit_code == 0
