from concurrent.futures import ThreadPoolExecutor

import pytest

import confusekit
from confusekit import CompiledGrammar, SearchLimits, grammar_from_dict

TEXT = "intents:\n  take: [pick it]\n  '<b>': [pit it]\n"


def test_one_compiled_grammar_answers_as_the_single_calls_do(write):
    path = write("g.yaml", TEXT)
    compiled = CompiledGrammar(path)
    with ThreadPoolExecutor(3) as pool:
        reports = list(pool.map(lambda _: compiled.analyze(), range(3)))
    assert reports == [confusekit.analyze(path)] * 3
    assert compiled.check() == confusekit.check(path)
    assert compiled.suggest(["kick it"]) == confusekit.suggest(path, ["kick it"])


def test_text_and_phrases_need_no_file():
    (finding,) = CompiledGrammar.from_text(TEXT, name="buffer").analyze().findings
    assert (finding.a.file, finding.a.line) == ("buffer", 2)
    assert not CompiledGrammar.from_phrases(["gold", "hold"]).check().passed
    with pytest.raises(TypeError, match="topp"):
        CompiledGrammar.from_text(TEXT).analyze(topp=3)


def test_results_are_short_at_a_prompt_flat_for_pandas_and_safe_in_a_notebook():
    compiled = CompiledGrammar.from_text(TEXT)
    report, result = compiled.analyze(), compiled.check()
    shown = compiled, compiled.grammar, report, report.findings[0], result
    assert max(len(repr(each)) for each in shown) < 100
    assert (report.to_rows()[0]["said"], result.to_rows()[0]["line"]) == ("pick it", 3)
    assert all(
        "&lt;b&gt;" in r._repr_html_() and "<b>" not in r._repr_html_() for r in (report, result)
    )


@pytest.mark.parametrize("limit", ["meanings", "compared_meanings"])
def test_a_cap_that_is_reached_shows_in_exact_and_bounds(limit):
    data = {"slots": {"s": {n: ["hall"] for n in "abcd"}}, "intents": {"go": ["go {s}"]}}
    assert confusekit.analyze(grammar_from_dict(data)).exact
    report = confusekit.analyze(grammar_from_dict(data), limits=SearchLimits(**{limit: 2}))
    assert (report.exact, getattr(report.bounds, limit)) == (False, 2)


def test_findings_do_not_depend_on_the_size_of_an_unrelated_part():
    def findings(places):
        intents = {"a": ["seat heat", "pick it"], "b": ["sit hit", "pit in"], "c": ["fan on"]}
        intents |= {"d": ["van off"], "e": ["abracadabra" + " (alfa|bravo|kilo)" * places]}
        report = confusekit.analyze(grammar_from_dict({"intents": intents}), top=3, sort="distance")
        return [(f.cause, f.spans, f.family, f.distance) for f in report.findings]

    assert findings(0) == findings(12)
    assert all(not family for _, _, family, _ in findings(0))


def test_recursion_that_outgrows_the_limit_is_followed_less_deep():
    rules = {
        "item": "(cat|bat) [of <list> and <list> with <list> near <list> by <list>]",
        "list": "<item> [or <item> then <item> and <item>]",
    }
    data = {"rules": rules, "intents": {"a": ["buy <list>"], "b": ["buy rat"]}}
    report = confusekit.analyze(grammar_from_dict(data), top=1)
    assert report.bounds.recursion < 3 and "rat" in report.findings[0].spans
