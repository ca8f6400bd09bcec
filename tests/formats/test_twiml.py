from confusekit import load_grammar, match_sentence


def gathers(*hints, language="en-US"):
    each = (f'<Gather input="speech" language="{language}" hints="{text}"/>' for text in hints)
    return "\n".join(["<Response>", *each, "</Response>"])


def test_hints_compete_within_one_gather(write, run):
    assert run("check", write("a.xml", gathers("rates, dates"))).exit_code == 1
    assert run("check", write("a.xml", gathers("rates", "dates"))).exit_code == 0


def test_each_hint_has_its_place_and_loses_its_boost(write):
    text = gathers("ja,\n  mehr Zeit:2,, 7:30", language="de-DE")
    grammar = load_grammar(write("a.xml", text))
    assert grammar.language == "de"
    assert [command.intent for command in grammar.commands] == ["ja", "mehr zeit", "7:30"]
    assert [command.position[1:] for command in grammar.commands] == [(2, 48), (3, 3), (3, 17)]


def test_a_class_token_is_a_list_to_supply(write):
    path = write("a.xml", gathers("due in $MONTH, {{extra}}"))
    grammar = load_grammar(path, slots={"MONTH": ["may"], "extra": ["agent"]})
    assert match_sentence(grammar, "due in may")
    assert match_sentence(grammar, "agent")
