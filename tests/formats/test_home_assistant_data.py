"""The reader against hassil, and against Home Assistant's own sentences and tests."""

import json
import random
import re
from itertools import islice
from pathlib import Path

import home_assistant_intents
import pytest
import yaml
from hassil import Intents, TextSlotList, recognize_all
from hassil.parse_expression import parse_sentence
from hassil.sample import sample_expression

from confusekit.automata.acceptor import compile_grammar
from confusekit.errors import InputError
from confusekit.formats.loading import load_grammar
from confusekit.grammar.matching import Matcher
from confusekit.lexicon.numbers import spell_number
from confusekit.lexicon.words import split_words

PACKAGE = Path(home_assistant_intents.__file__).parent / "data"
WITHOUT_A_VOICE = {"gl", "kw", "mn"}


def load_yaml(path):
    return yaml.load(
        path.read_text(encoding="utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    )


def spoken(sentence, language):
    def spell(match):
        number = float(match[0].replace(",", "."))
        return f" {spell_number(int(number) if number.is_integer() else number, language)[0]} "

    return split_words(re.sub(r"(?<![\d/])\d+([.,]\d+)?(?![\d/])", spell, sentence))


def folded(value):
    return " ".join(split_words(str(value)))


def without_skip_words(sentence, skip_words):
    pattern = "|".join(map(re.escape, sorted(skip_words, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)({pattern})(?!\w)", " ", sentence, flags=re.IGNORECASE)


def fits(meaning, expected):
    """The tests leave out the satellite's area and, in places, the inferred domain."""
    slots = {
        slot: folded(value) for slot, value in meaning.slots if (slot, value) != ("area", "here")
    }
    if "domain" not in expected:
        slots.pop("domain", None)
    return slots.keys() == expected.keys() and all(
        slots[slot] in map(folded, value if isinstance(value, list) else [value])
        for slot, value in expected.items()
    )


@pytest.mark.parametrize("language", ["en", "de"])
def test_home_assistants_test_sentences_get_their_intents_and_slots(data, language):
    root = data / "grammars" / "home_assistant_intents"
    files = {path: load_yaml(path) for path in sorted(root.glob(f"tests/{language}/*/*.yaml"))}
    entities = {
        (e["name"], e["domain"]) for file in files.values() for e in file.get("entities", [])
    }
    home = {
        kind: sorted({item["name"] for file in files.values() for item in file.get(f"{kind}s", [])})
        for kind in ("area", "floor")
    }
    home["name"] = [
        {"value": name, "domain": domain, "aliases": [name.replace("-", " ")]}
        for name, domain in sorted(entities)
    ]
    grammar = load_grammar(root, language=language, slots=home)
    skip_words = load_yaml(root / "sentences" / language / "_common.yaml")["skip_words"]
    exact, lenient = Matcher(language), Matcher(language)
    # hassil lets a compound run over a template's space, which makes no difference to the sound.
    lenient.separator = ""
    checked, missed = 0, []
    for path, file in files.items():
        source = str(root / "sentences" / language / path.parent.name / path.name)
        commands = [command for command in grammar.commands if command.position.file == source]
        for case in file["tests"]:
            for sentence in case["sentences"]:
                checked += 1
                if not any(
                    match.interpretation.intent == path.parent.name
                    and fits(match.interpretation, case.get("slots", {}))
                    for matcher in (exact, lenient)
                    for text in (
                        sentence,
                        without_skip_words(sentence, skip_words),
                        sentence.replace("-", " "),
                    )
                    for match in matcher.matches(commands, spoken(text, language))
                ):
                    missed.append(sentence)
    assert checked > 1000
    assert missed == []


@pytest.mark.parametrize("language", ["en", "de"])
def test_templates_have_the_sentences_that_hassil_samples(language, tmp_path):
    content = json.loads((PACKAGE / f"{language}.json").read_text(encoding="utf-8"))
    templates = [t for i in content["intents"].values() for b in i["data"] for t in b["sentences"]]
    lists = {
        name: {"values": ["red", "dark blue"]}
        for name in [*content["lists"], "name", "area", "floor"]
    }
    shared = {"language": language, "lists": lists, "expansion_rules": content["expansion_rules"]}
    intents = Intents.from_dict({**shared, "intents": {}})
    compared = 0
    for template in random.Random(1).sample(templates, 60):
        expression = parse_sentence(template).expression
        texts = list(
            islice(sample_expression(expression, intents.slot_lists, intents.expansion_rules), 1001)
        )
        if len(texts) <= 1000 and ".." not in template and "%" not in "".join(texts):
            path = tmp_path / "sentences.json"
            path.write_text(
                json.dumps({**shared, "intents": {"A": {"data": [{"sentences": [template]}]}}})
            )
            sentences = compile_grammar(load_grammar(path)).sentences()
            found = {split_words(" ".join(words).replace("-", " ")) for words in sentences}
            assert found == {split_words(text.replace("-", " ")) for text in texts}, template
            compared += 1
    assert compared >= 10


def test_sentences_mean_to_hassil_what_they_mean_here(repository):
    home_file = repository / "grammars" / "home-slots.yaml"
    home = load_yaml(home_file)
    grammar = load_grammar(PACKAGE / "en.json", slots=home_file)
    intents = Intents.from_dict(home_assistant_intents.get_intents("en"))
    lists = {kind: TextSlotList.from_strings(home[kind]) for kind in ("area", "floor")}
    lists["name"] = TextSlotList.from_tuples((n, n, context) for n, context in home["name"].items())
    for sentence in [
        "turn on the desk lamp",
        "open the skylight in the kitchen",
        "open the desk lamp",
        "lock the kettle",
        "turn off the lights",
        "turn off all the lights",
        "turn the volume down by ten percent",
        "set the floor lamp brightness to the maximum",
        "is the front door locked",
        "pause the stereo",
    ]:
        results = recognize_all(
            sentence, intents, lists, intent_context={"area": "here"}, language="en"
        )
        theirs = {
            (
                r.intent.name,
                tuple(sorted((e.name, re.sub(r"\.0$", "", str(e.value))) for e in r.entities_list)),
            )
            for r in results
        }
        ours = {
            m.interpretation for m in Matcher("en").matches(grammar.commands, split_words(sentence))
        }
        assert ours == theirs, sentence


def test_the_tree_and_the_package_agree_on_meanings(data, repository):
    home = repository / "grammars" / "home-slots.yaml"
    sources = data / "grammars" / "home_assistant_intents", PACKAGE / "en.json"
    tree, package = (
        {(c.intent, c.fixed_slots) for c in load_grammar(source, slots=home).commands}
        for source in sources
    )
    assert len(tree & package) > 0.9 * len(tree)


@pytest.mark.parametrize("path", sorted(PACKAGE.glob("*.json")), ids=lambda path: path.stem)
def test_every_language_of_the_package_loads(path):
    if path.stem in WITHOUT_A_VOICE:
        with pytest.raises(InputError, match="unknown language"):
            load_grammar(path)
    content = json.loads(path.read_text(encoding="utf-8"))
    grammar = load_grammar(path, language="es" if path.stem in WITHOUT_A_VOICE else None)
    assert {command.intent for command in grammar.commands} == set(content["intents"])


@pytest.mark.parametrize("language", ["en", "de", "fr", "es", "nl", "it", "pl"])
def test_the_example_homes_have_a_device_for_every_template(repository, language):
    name = "grammars/home-slots.yaml" if language == "en" else f"benchmarks/homes/{language}.yaml"
    home = load_yaml(repository / name)
    assert [len(home[kind]) for kind in ("name", "area", "floor")] == [50, 10, 3]
    content = home_assistant_intents.get_intents(language)
    domains = {context["domain"] for context in home["name"].values()}
    for block in (block for intent in content["intents"].values() for block in intent["data"]):
        assert domains & set(block.get("requires_context", {}).get("domain", domains))
