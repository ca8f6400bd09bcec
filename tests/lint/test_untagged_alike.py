import confusekit

GRAMMAR = "#JSGF V1.0;\ngrammar a;\npublic <a> = ({}) the (hall {{H}} | porch {{P}});"


def problems(*arguments, **options):
    return [(p.rule, p.severity) for p in confusekit.check(*arguments, **options).problems]


def test_close_alternatives_without_tags_get_a_warning(write):
    path = write("a.gram", GRAMMAR.format("light | fight | illuminate"))
    (problem,) = confusekit.check(path).problems
    assert (problem.rule, problem.severity) == ("untagged-alike", "warning")
    assert problem.position == ("a.gram", 3, 23)
    assert problems(write("a.gram", GRAMMAR.format("light | illuminate"))) == []


def test_a_baseline_knows_the_pair_and_no_other(write, run):
    path = write("a.gram", GRAMMAR.format("light | fight"))
    assert run("check", path, "--baseline", "b.json", "--update-baseline").exit_code == 0
    assert problems(path, baseline="b.json") == []
    write("a.gram", GRAMMAR.format("light | fight | night"))
    assert problems(path, baseline="b.json") == [("untagged-alike", "warning")]


def test_the_pair_can_be_accepted(write):
    path = write("a.gram", GRAMMAR.format("light | fight"))
    write("confusekit.toml", '[[accept]]\nwords = ["light", "fight"]\nreason = "a mishearing"')
    assert problems(path) == []
