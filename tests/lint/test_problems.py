import json

from confusekit import check, grammar_from_dict


def test_a_problem_is_one_wording_with_its_rivals(write):
    intents = {"a": ["ten"], "b": ["den", "tin", "tell"]}
    (problem,) = check(write("g.json", json.dumps({"intents": intents}, indent=1))).problems
    assert problem.position.line == 4
    assert set(problem.rivals) == {"den", "tin", "tell"}


def test_the_worst_problem_comes_first(write):
    problems = check(write("g.txt", "gold\nhold\nright\nwrite\n")).problems
    assert [problem.rule for problem in problems] == ["homophones", "sounds-alike"]


def test_a_problem_needs_a_side_in_the_users_files(write):
    grammar = """<grammar xmlns="http://www.w3.org/2001/06/grammar" version="1.0" root="r"
    xml:lang="en-US">
    <rule id="r"><one-of><item><ruleref uri="builtin:grammar/number"/></item>
    <item>{}</item></one-of></rule></grammar>"""
    assert check(write("g.grxml", grammar.format("operator"))).problems == ()
    (problem,) = check(write("g.grxml", grammar.format("heaven"))).problems
    assert (problem.position[:2], "seven" in problem.rivals) == (("g.grxml", 4), True)


def test_open_slots_stand_for_each_other():
    def rules(**intents):
        problems = check(grammar_from_dict({"intents": intents})).problems
        return [problem.rule for problem in problems if problem.severity == "error"]

    assert rules(a=["mail {friend}"], b=["nail {part}"]) == ["sounds-alike"]
    assert rules(a=["ring {friend}"], b=["ring {shop}"]) == ["same-text"]
    assert rules(a=["{friend}"], b=["{shop}"]) == []
    assert rules(a=["ring {friend}"], b=["ring home"]) == []


def test_a_wildcard_gets_one_problem_and_stands_in_close_pairs():
    intents = {"find": ["find {text}"], "a": ["find files"], "b": ["find the next one"]}
    intents |= {"c": ["bind keys"], "any": ["{text}"]}
    data = {"slots": {"text": {"wildcard": True}}, "intents": intents}
    problems = {p.rule: p for p in check(grammar_from_dict(data)).problems}
    assert problems.keys() == {"wildcard", "sounds-alike"}
    assert problems["wildcard"].rivals == ("find files", "find the next one")
    assert problems["sounds-alike"].finding.spans == ("bind", "find")


def test_a_wildcard_stands_in_a_close_pair_in_a_format_without_intents(write):
    text = "#ABNF 1.0;\nlanguage en-US;\nroot $a;\n$a = mail $GARBAGE {A} | nail gun {B};\n"
    (problem,) = check(write("g.abnf", text)).problems
    assert set(problem.finding.spans) == {"mail", "nail"}
    (problem,) = check(write("g.abnf", text.replace("nail gun", "mail everyone"))).problems
    assert (problem.rule, problem.rivals) == ("wildcard", ("mail everyone",))
