"""What a sentence means in SRGS and JSGF."""

import json

import pytest

from confusekit.automata.acceptor import compile_grammar
from confusekit.formats.loading import load_grammar
from confusekit.grammar.matching import match_sentence
from confusekit.grammar.sampling import sample_sentences
from confusekit.lexicon.words import split_words


@pytest.fixture
def abnf(write):
    def load(rules, header="", language="en-US"):
        text = f"#ABNF 1.0;\nlanguage {language};\n{header}\n{rules}"
        return load_grammar(write("menu.gram", text))

    return load


def meaning(grammar, sentence):
    (found,) = {match.interpretation for match in match_sentence(grammar, sentence)}
    readings = compile_grammar(grammar).parses(split_words(sentence))
    # The automaton bounds repeats, and has no words for a wildcard.
    assert {reading.interpretation for reading in readings} <= {found}
    return found


def check_groups(grammar, groups):
    """Sentences between bars mean the same; those between semicolons do not."""
    meanings = [{meaning(grammar, s) for s in group.split("|")} for group in groups.split(";")]
    assert [len(found) for found in meanings] == [1] * len(meanings), meanings
    assert len(set.union(*meanings)) == len(meanings), meanings


UNTAGGED = [
    ("yes | no", "yes; no"),
    ("[please] (yes | no) [thanks | thank you]", "yes|please yes|yes thank you; no|no thanks"),
    ("(open | close) [the | a] door", "open door|open the door|open a door; close the door"),
    ("go (one | two) [meter | meters]", "go one|go one meter|go one meters; go two meters"),
    ("(please | $NULL) stop | go", "stop|please stop; go"),
    ("[small | large] pizza", "pizza; small pizza; large pizza"),
    ("[the | a | small | large] tea", "tea|the tea|a tea; small tea; large tea"),
    ("call [at (home | work)]", "call; call at home; call at work"),
    ("[show | hide] map", "show map; hide map"),
    ("[show | check] map", "map|show map|check map"),
    ("[do not] record", "record; do not record"),
    ("one [hundred]", "one; one hundred"),
    ("(one | two)<1->", "one; one one; one two; two one"),
    ("code (one | nine)<0->", "code; code one; code nine one"),
    ("(please | kindly)<0-> stop", "stop|please kindly stop"),
    ("$GARBAGE (help | quit)", "help|oh dear help; quit"),
    ("Yes | yes | no", "yes; no"),
]
TAGGED = [
    ("(yes | yeah) {Y} | (no | nope) {N}", "yes|yeah; no|nope"),
    ("(call | dial) (bob {B} | rob {R})", "call bob|dial bob; call rob"),
    ("[small | large] (tea {T} | coffee {C})", "tea|small tea|large tea; coffee"),
    ("Boston | beantown {Boston} | Austin", "boston|beantown; austin"),
    ("turn (on | off) (hall | den | lobby {hall})", "turn on hall|turn on lobby; turn off hall"),
    ("(on | off) [now {NOW}]", "on; off; on now; off now"),
    ("account (one | two)<2> {ACCOUNT}", "account one two; account two two"),
    ("(yes | yeah)<1-> {Y} | no {N}", "yes|yeah yeah; no"),
    ("yes {out='y'} | yeah {$ = \"y\";} | yep {y} | no {out._value='n'}", "yes|yeah|yep; no"),
    ("{out = new Object();} (yes | no)", "yes; no"),
    ("(yes | no) {out.word = meta.current().text; out.kind = 'reply'}", "yes; no"),
    ("up {go(1)} | north { go( 1 ); } | down {go(-1)}", "up|north; down"),
    ("a {out='x;y'} | b {out='x;z' // why\n} | c {/* z */ out = 'x;z'}", "a; b|c"),
    (
        "{out.size='m'} [small {out.size='s'} | medium {out.size='m'}] tea",
        "tea|medium tea; small tea",
    ),
    ("{out='a'} go [far {out='b'}] | {out='c'} run [far {out='b'}]", "go; run; go far|run far"),
    (
        "big ham {!{out = {size: 'big', top: 'ham'}}!} | ham {out.top='ham'} big "
        "{out['size']='big'} | ham {out.top='ham'}",
        "big ham|ham big; ham",
    ),
]
ROLES = [
    ("call (tom | tim) {who}", "call tom; call tim"),
    ("(call | text) (tom | tim) {who}", "call tom; call tim; text tom"),
    (
        "(arm | disarm) {verb} the (gate | grate) {noun}",
        "arm the gate; disarm the gate; arm the grate",
    ),
    ("call (tom | tim) {out.kind = 'call'}", "call tom; call tim"),
    ("(call | ring) (tom | tim) {out.kind = 'call'}", "call tom|ring tom; call tim"),
    ("call (tom {who} | tim {who})", "call tom; call tim"),
    ("call (tom | tim) {who} | visit (rome | nome) {town}", "call tom; call tim; visit rome"),
    ("call (tom | tim) {who} (now {N} | later {L})", "call tom now; call tim now; call tim later"),
    ("say (go | no) {word}", "say go; say no"),
    ("(tom | tim) {who} | stop", "tom; tim; stop"),
    ("(help | assist) {help}", "help|assist"),
    ("turn (on | up) {ON} | turn (off | out) {OFF}", "turn on|turn up; turn off|turn out"),
    ("(sure | fine) {out.yes = 1} | nope {out.no = 1}", "sure|fine; nope"),
    ("i want (billing | my bill) {ACCOUNTS} | sales {S}", "i want billing|i want my bill; sales"),
]


@pytest.mark.parametrize(("body", "groups"), UNTAGGED + TAGGED + ROLES)
def test_meaning_of_one_rule(abnf, body, groups):
    check_groups(abnf(f"public $main = {body};"), groups)


def test_a_tag_on_a_list_of_numbers_names_a_role(abnf):
    rules = "public $r = add $n {amount} | (zero | oh | nil) {0}; $n = two | three | four;"
    check_groups(abnf(rules), "add two; add three; zero|oh|nil")


def test_a_role_names_its_slot(abnf):
    grammar = abnf("public $r = $verb {verb} $noun {noun}; $verb = arm | ring; $noun = it | bell;")
    assert meaning(grammar, "ring bell").slots == (("noun", "bell"), ("verb", "ring"))


@pytest.mark.parametrize(
    ("rules", "assumed"),
    [
        ("public $r = call (tom | tim) {out.do='call'} | stop {out.do='stop'};", ["tom tim"]),
        ("public $r = $who {who} | stop {stop}; $who = tom | tim;", ["tom tim"]),
        ("public $r = [big | pig] (tea {T} | milk {M});", ["big pig"]),
        ("public $r = ([please] (ring | rings | (sing | the))) (a {A} | b {B});", ["ring sing"]),
        ("public $r = (sure | fine) {Y} | no {N};", []),
    ],
)
def test_synonyms_that_the_tags_do_not_show_are_kept_for_the_lint(abnf, rules, assumed):
    groups = abnf(rules).assumed_synonyms
    assert [" ".join(text.text.strip() for text in group) for group in groups] == assumed


@pytest.mark.parametrize(
    ("uri", "groups"),
    [
        ("grammar/boolean", "pay yes; pay no; bill no"),
        ("grammar/digits?minlength=2;maxlength=3", "pay one oh|pay one zero; pay one two three"),
        ("number", "pay fifteen; pay fifty; bill fifty"),
        ("grammar/currency", "pay two dollars; pay two cents"),
        ("grammar/date", "pay may 1st; pay may 3rd"),
        ("grammar/time", "pay two fifteen; pay two fifty; pay two o'clock"),
    ],
)
def test_built_in_grammars_have_words(abnf, uri, groups):
    grammar = abnf(f"public $r = (pay | bill) $<builtin:{uri}>;")
    check_groups(grammar, groups)
    assert len(grammar.built_in_files) == 1


def test_built_in_digits_keep_their_length(abnf):
    grammar = abnf("public $r = $<builtin:grammar/digits?length=2>;", language="de")
    said = ("zwei", "zwei drei", "zwei drei vier")
    assert [bool(match_sentence(grammar, text)) for text in said] == [False, True, False]


def test_examples_are_those_of_the_active_rules(abnf):
    rules = """/** Opens.
     * @example open the
     *   "front door"
     * @example open $thing
     * @author me */
    public $r = open the $thing;
    /** @example gate */ $thing = gate | front door;"""
    assert abnf(rules).examples == ("open the front door",)


@pytest.mark.parametrize(("repeat", "short"), [("0-3 /0.1/", "go"), ("1- /0.1/", "go two")])
def test_a_repeat_probability_steers_the_sample(abnf, repeat, short):
    grammar = abnf(f"public $r = go two<{repeat}>;")
    check_groups(grammar, f"{short}; {short} two; {short} two two")
    assert [text for text, _ in sample_sentences(grammar, 200)].count(short) > 160


def test_a_tag_that_is_only_a_rule_reads_it(abnf):
    check_groups(abnf("public $r = call $who {$who}; $who = bob | rob;"), "call bob; call rob")


def test_the_report_says_which_rule_applied(abnf):
    assert abnf("public $a = yes {Y} | no {N};").meaning == "the tags"
    assert abnf("public $a = yes | no;").meaning.startswith("the alternatives chosen")
    assert abnf("public $a = yes {Y} | no;").meaning.startswith("the tags; where there is none")


def test_assumptions_are_noted(abnf):
    assert abnf("public $a = [kindly] (yes | no);").notes == (
        "optional words taken as filler (a tag makes them count): kindly",
    )
    assert abnf("public $a = (on | off) (hall {H} | den {D});").notes == (
        "alternatives taken as synonyms, as no tag tells them apart: on | off (menu.gram:4)",
    )


def test_filler_is_known_by_language(abnf):
    grammar = abnf("public $a = [das | ein] Licht [an | aus];", language="de")
    check_groups(grammar, "licht|das licht|ein licht; licht an; licht aus")


@pytest.mark.parametrize("digit", ["one | two | oh", "one {out=1} | two {out=2} | oh {out=0}"])
@pytest.mark.parametrize(
    "script",
    [
        "out += rules.digit",
        "out = out + rules.latest();",
        "out.push(rules['digit'])",
        "out = out * 10 + parseInt(rules.digit)",
        "$ = $ + $digit",
        "$.pin += $$",
        "V = V + digit.V",
        "out += meta.digit.text",
    ],
)
def test_digit_strings_built_by_scripts(abnf, digit, script):
    grammar = abnf(
        f"public $pin = {{out=''}} (it's | it is) ($digit {{{script}}})<1-4>; $digit = {digit};"
    )
    check_groups(grammar, "it's one two|it is one two; it's two one; it's one; it's one two oh")


def test_computed_values_differ(abnf):
    grammar = abnf(
        """public $n = $d {out = rules.d} | $d hundred {out = 100 * rules.d}
           | $d thousand {out = 1000 * rules.d} | double $d {out = rules.d + rules.d};
        $d = two {out = 2} | ten {out = 10};"""
    )
    check_groups(grammar, "two; two hundred; two thousand; double two; ten hundred")


def test_a_rule_fills_the_slot_that_reads_it(abnf):
    grammar = abnf(
        """public $trip = [from $city {out.from = rules.city}] to $city {out.to = rules.latest()}
           | $stop {out.to = rules.stop.name} | home {out.to = "BOS"};
        $city = boston {out = "BOS"} | austin {out = "AUS"} | Paris;
        $stop = logan {out.name = "BOS"};"""
    )
    assert meaning(grammar, "from paris to austin").slots == (("from", "paris"), ("to", "AUS"))
    check_groups(grammar, "to boston|logan|home; to austin; from boston to austin")


def test_a_recursive_rule_that_reads_itself(abnf):
    grammar = abnf(
        """public $list = $item {out.first = rules.item} [and $list {out.rest = rules.list}];
        $item = tea | milk;"""
    )
    check_groups(grammar, "tea; tea and milk; milk and tea; tea and milk and tea")


def test_literal_tag_format_is_not_read_as_script(abnf):
    grammar = abnf("public $a = one {a=1} | two {a = 1};", "tag-format <semantics/1.0-literals>;")
    assert meaning(grammar, "one").slots == (("value", "a=1"),)


def test_the_same_tag_through_two_rules(abnf):
    grammar = abnf(
        """public $a = agent {OPERATOR} | $c; public $b = get agents {OPERATOR} | sales {SALES};
        $c = person {OPERATOR};"""
    )
    check_groups(grammar, "agent|get agents|person; sales")


def test_public_rules_around_the_same_tags_differ(abnf):
    grammar = abnf("public $from = from $c; public $to = to $c; $c = rome {R} | nome {N};")
    check_groups(grammar, "from rome; to rome; to nome")


def test_public_rules_inside_the_root_are_only_parts(abnf):
    rules = "public $main = go $way; public $way = up | down; public $help = help;"
    grammar = abnf(rules, "root $main;")
    check_groups(grammar, "go up; go down; help")
    assert not match_sentence(grammar, "up")


@pytest.mark.parametrize(
    ("name", "groups"),
    [
        ("srgs_real/JVoiceXML__JVoiceXML/pizza.srgs", "small pizza|i want a small pizza; ham"),
        (
            "srgs_real/JVoiceXML__JVoiceXML/standard.srgs",
            "Licht anschalten|anschalten Licht; Licht ausschalten; Licht",
        ),
        (
            "srgs_real/Masssssy__kinect-automation-grammar/SpeechGrammar.xml",
            "jarvis turn on desk light|jarvis enable desk_light; jarvis turn off desk light;"
            "jarvis enable tv_light",
        ),
        (
            "jsgf/JVoiceXML__JVoiceXML/callxfer-demo.gram",
            "larry|dial larry's; larry cell|call larry mobile phone; moe; exit|quit",
        ),
        ("jsgf/JVoiceXML__JVoiceXML/pizza.gram", "small|i want a small pizza; large; ham"),
        (
            "jsgf/cmusphinx__sphinx4/dialog.gram",
            "balance|show balance; deposit one; deposit one point two; withdraw one",
        ),
    ],
)
def test_real_grammars(data, name, groups):
    check_groups(load_grammar(data / "grammars" / name), groups)


def test_the_example_menu(repository):
    grammar = load_grammar(repository / "grammars" / "phone-menu.grxml")
    check_groups(grammar, "billing|I need my bill please; building; operator|an operator")
    assert str(meaning(grammar, "billing")) == "result(department=billing)"


def test_the_example_menus_closest_pair(repository, run):
    result = run("analyze", repository / "grammars" / "phone-menu.grxml", "--format", "json")
    closest = json.loads(result.stdout)["sentence_pairs"][0]
    assert {closest[side]["text"] for side in "ab"} == {"billing", "building"}


@pytest.mark.parametrize(
    "rules",
    [
        "public <a> = <list> {order}; <list> = (pin | tin) [and <list>];",
        "<part> = box [with <parts>]; <parts> = <part> | (pin | tin); public <a> = [<parts>] go;",
    ],
)
def test_an_optional_part_that_recurs_is_no_filler(write, rules):
    grammar = load_grammar(write("g.jsgf", f"#JSGF V1.0;\ngrammar g;\n{rules}"))
    assert not any("filler" in note for note in grammar.notes)
