import json
import random

import pytest

import confusekit
from confusekit.automata.acceptor import compile_grammar
from confusekit.errors import InputError
from confusekit.formats.loading import load_grammar
from confusekit.grammar.matching import match_sentence

LANGUAGE_MODEL = {
    "intents": [
        {"name": "AMAZON.HelpIntent", "samples": []},
        {"name": "AMAZON.SelectIntent", "samples": []},
        {"name": "AMAZON.StopIntent", "samples": ["enough"]},
        {
            "name": "Order",
            "slots": [
                {"name": "drink", "type": "Drink", "samples": ["just {drink}"]},
                {"name": "count", "type": "AMAZON.NUMBER"},
                {"name": "city", "type": "AMAZON.City"},
            ],
            "samples": ["order {count} {drink}", "deliver to {city}"],
        },
    ],
    "types": [
        {
            "name": "Drink",
            "values": [
                {"id": "COFFEE", "name": {"value": "coffee", "synonyms": ["java"]}},
                {"id": None, "name": {"value": "tea"}},
            ],
        }
    ],
}
MODEL = json.dumps({"interactionModel": {"languageModel": LANGUAGE_MODEL}}, indent=1)


def meanings(grammar, sentence):
    return sorted(str(match.interpretation) for match in match_sentence(grammar, sentence))


def test_types_give_ids_numbers_and_opaque_words(write):
    grammar = load_grammar(write("en-US.json", MODEL))
    assert meanings(grammar, "order two java") == ["Order(count=2, drink=COFFEE)"]
    assert meanings(grammar, "order fifty tea") == ["Order(count=50, drink=tea)"]
    assert ("deliver", "to", "{AMAZON.City}") in set(compile_grammar(grammar).sentences())
    assert "intents without samples are left out: AMAZON.SelectIntent" in grammar.notes


def test_slots_are_supplied_by_type_or_by_name(write):
    slots = {"AMAZON.City": ["Austin"], "count": {"range": [200, 200]}}
    grammar = load_grammar(write("en-US.json", MODEL), slots=slots)
    assert meanings(grammar, "deliver to austin") == ["Order(city=Austin)"]
    assert meanings(grammar, "deliver to boston") == meanings(grammar, "order two tea") == []
    assert meanings(grammar, "order two hundred tea") == ["Order(count=200, drink=tea)"]


def test_a_reply_competes_with_built_in_intents_only(write):
    stop, order, _, reply, *_ = load_grammar(write("en-US.json", MODEL)).commands
    assert reply.context.meets(stop.context)
    assert order.context.meets(stop.context)
    assert not reply.context.meets(order.context)


@pytest.mark.parametrize(
    ("locale", "sample"), [("en-US", "kelp"), ("en-GB", "stop"), ("de-DE", "Hälfe")]
)
def test_samples_are_checked_against_built_in_utterances(write, run, locale, sample):
    path = write(f"{locale}.json", MODEL.replace("deliver to {city}", sample))
    assert list(load_grammar(path).built_in_files.values()) == ["Amazon's built-in intents"]
    result = run("check", path)
    assert result.exit_code == 1
    assert sample.lower() in result.stdout.lower()


def test_built_in_utterances_do_not_compete_with_each_other(write):
    grammar = load_grammar(write("en-US.json", MODEL))
    help_, off, own = (match_sentence(grammar, s)[0].command for s in ("help", "off", "enough"))
    assert help_.context.meets(own.context)
    assert not help_.context.meets(off.context)


def test_a_bare_model_in_the_folder_of_its_locale(write):
    grammar = load_grammar(write("de-DE/model.json", json.dumps(LANGUAGE_MODEL)))
    assert meanings(grammar, "order zwei java") == ["Order(count=2, drink=COFFEE)"]


def test_a_jovo_model_is_named(write):
    model = {"invocation": "cafe", "intents": [], "alexa": json.loads(MODEL)}
    with pytest.raises(InputError, match="jovo build"):
        load_grammar(write("en-US.json", json.dumps(model)))


def test_the_file_name_gives_the_language(write):
    for locale in ("de-DE", "en-AU", "en-US"):
        write(f"models/{locale}.json", MODEL)
    assert load_grammar("models/de-DE.json").language == "de"
    assert load_grammar("models").language == "en-us"
    assert meanings(load_grammar("models", language="de"), "order zwei tea")
    assert "en-us is assumed" in load_grammar(write("model.json", MODEL)).notes[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("to {city}", "to {cty}", "unknown slot 'cty'; did you mean 'city'"),
        ("to {city}", "to {city", "unbalanced braces"),
        ('"type": "Drink"', '"type": "Food"', "unknown slot type 'Food'"),
    ],
)
def test_faults_name_their_line(write, old, new, message):
    line = MODEL[: MODEL.index(old)].count("\n") + 1
    with pytest.raises(InputError, match=f"json:{line}: {message}"):
        load_grammar(write("en-US.json", MODEL.replace(old, new)))


def test_values_of_the_wrong_shape_are_refused(write):
    lines, generator, refused = MODEL.split("\n"), random.Random(0), 0
    for _ in range(100):
        at = generator.choice([n for n, line in enumerate(lines) if line.endswith(('"', '",'))])
        key, colon, _ = lines[at].rpartition(": ")
        wrong = generator.choice(["[]", "{}", "null", "7", '[["a"]]'])
        line = key + colon + wrong + "," * lines[at].endswith(",")
        try:
            load_grammar(write("en-US.json", "\n".join([*lines[:at], line, *lines[at + 1 :]])))
        except InputError as error:
            refused += bool(error.position.line)
    assert refused > 50


def test_real_models(data):
    paths = list((data / "grammars" / "alexa").rglob("*.json"))
    assert {load_grammar(path).language for path in paths} == {"en-us", "de"}
    fact = load_grammar(data / "grammars/alexa/alexa-samples__skill-sample-nodejs-fact")
    assert meanings(fact, "a space fact") == ["GetNewFactIntent(factType=Space)"]


def test_open_slots_alone_make_no_shared_text(write):
    def intent(name, samples):
        types = {"day": "AMAZON.DATE", "hour": "AMAZON.TIME", "place": "AMAZON.City"}
        slots = [{"name": slot, "type": kind} for slot, kind in types.items()]
        return {"name": name, "samples": samples, "slots": slots}

    def shared_texts(*intents):
        extended = {"name": "AMAZON.DATE", "values": [{"name": {"value": "payday"}}]}
        model = {"intents": intents, "types": [extended]}
        path = write("en-US.json", json.dumps({"languageModel": model}))
        return [p for p in confusekit.check(path).problems if p.rule == "same-text"]

    book = intent("Book", ["{day}", "{hour}", "come at {place}", "come at {hour}"])
    assert not shared_texts(book, intent("Move", ["{hour}"]))
    [problem] = shared_texts(book, intent("Move", ["come at {hour}"]))
    assert "come at" in problem.message
