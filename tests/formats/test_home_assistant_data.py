"""The reader against hassil, and against Home Assistant's own sentences and tests."""

import json
import random
import re
from itertools import islice
from pathlib import Path

import home_assistant_intents
import pytest
import yaml
from hassil import Intents, TextSlotList, recognize_best
from hassil.parse_expression import parse_sentence
from hassil.sample import sample_expression

from confusekit.automata.acceptor import compile_grammar
from confusekit.errors import InputError
from confusekit.formats.loading import load_grammar
from confusekit.grammar.matching import Matcher, match_sentence
from confusekit.grammar.tree import Choice, Opaque, Permutation, Slot, Text, children, nodes_under
from confusekit.lexicon.numbers import spell_number
from confusekit.lexicon.words import split_words

PACKAGE = Path(home_assistant_intents.__file__).parent / "data"
INTENT_DOMAINS = {
    "HassClimate": "climate",
    "HassFan": "fan",
    "HassGetWeather": "weather",
    "HassLawnMower": "lawn_mower",
    "HassLight": "light",
    "HassMedia": "media_player",
    "HassSetVolume": "media_player",
    "HassVacuum": "vacuum",
}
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
        slot: folded(value)
        for slot, value in meaning.slots
        if (slot, value) != ("area", "here") and slot != "response"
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
    # With a device that could be anything, no sentence comes down to a single one.
    home["name"].append("qzx")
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


def reached(intent, slots, home):
    """What Home Assistant would do: the intent, the devices that it finds and the other slots."""
    slots = dict(slots)
    if intent == "HassVacuumCleanArea":
        return intent, frozenset(), frozenset(slots.items())
    asked = {
        key: slots.pop(key, None) for key in ("name", "area", "floor", "domain", "device_class")
    }
    implied = next((d for start, d in INTENT_DOMAINS.items() if intent.startswith(start)), None)
    asked["domain"] = asked["domain"] or implied
    if "Timer" in intent or not (asked["name"] or asked["domain"] or asked["device_class"]):
        return intent, frozenset(asked.items()), frozenset(slots.items())
    found = frozenset(
        name
        for name, device in home.items()
        if all(
            value in (None, "here") or {**device, "name": name}.get(key) in value.split(", ")
            for key, value in asked.items()
        )
    )
    return intent, found, frozenset(slots.items())


def hassil_text(value):
    listed = sorted(value) if isinstance(value, list) else [value]
    return ", ".join(re.sub(r"\.0$", "", str(item)).strip() for item in listed)


@pytest.mark.parametrize("language", ["en", "de"])
def test_sampled_sentences_do_here_what_they_do_in_hassil(language):
    floors = {"Tavo": "Ruben", "Mila": "Ruben", "Soren": "Edda"}
    kinds = [
        *set(INTENT_DOMAINS.values()),
        "light",
        "switch",
        "lock",
        "scene",
        "todo",
        "cover",
        "cover",
    ]
    generator = random.Random(language)
    home = {}
    for letter, domain in zip("abcdefghijklmnop", sorted(kinds), strict=False):
        area = generator.choice(sorted(floors))
        kind = generator.choice(["gate", "blind"]) if domain == "cover" else ""
        home[f"Zor{letter}o"] = {
            "domain": domain,
            "device_class": kind,
            "area": area,
            "floor": floors[area],
        }
    places = {"area": list(floors), "floor": sorted(set(floors.values()))}
    grammar = load_grammar(f"home-assistant:{language}", slots={"name": home, **places})
    intents = Intents.from_dict({**home_assistant_intents.get_intents(language), "skip_words": []})
    lists = {key: TextSlotList.from_strings(values) for key, values in places.items()}
    lists["name"] = TextSlotList.from_tuples(
        (name, name, {key: device[key] for key in ("domain", "device_class")})
        for name, device in home.items()
    )
    compared, differing = 0, []
    for command in generator.sample(grammar.commands, 60):
        if any(isinstance(node, Opaque) for node in nodes_under([command.body])):
            continue
        sentence = " ".join(any_wording(command.body, generator).split())
        if re.search(r"[-%°]", sentence):
            continue  # hassil wants these joined to a number, which is a word of its own here.
        matches = match_sentence(grammar, sentence)
        top = max(match.command.context.priority for match in matches)
        ours = {
            reached(
                m.interpretation.intent,
                [s for s in m.interpretation.slots if s[0] != "response"],
                home,
            )
            for m in matches
            if m.command.context.priority == top
        }
        best = recognize_best(
            sentence,
            intents,
            lists,
            intent_context={"area": "here"},
            language=language,
            best_slot_name="name",
        )
        slots = [(e.name, hassil_text(e.value)) for e in best.entities_list] if best else []
        compared += 1
        if not best or reached(best.intent.name, slots, home) not in ours:
            differing.append((sentence, best and best.intent.name, slots, ours))
    assert compared > 25
    assert differing == []


def any_wording(node, generator):
    parts = list(children(node))
    if isinstance(node, Choice | Slot):
        parts = [generator.choice(parts)]
    elif isinstance(node, Permutation):
        generator.shuffle(parts)
    return (
        node.text if isinstance(node, Text) else "".join(any_wording(p, generator) for p in parts)
    )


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
