"""The closest sentences of random grammars against listing them all."""

import random
from dataclasses import replace
from itertools import product
from math import inf

import pytest

from confusekit.automata.nearest import NearestSearch, Query, Walk
from confusekit.compiled_grammar import Compilation
from confusekit.formats.loading import grammar_from_dict
from confusekit.rewording.suggesting import suggest

# Several have more than one pronunciation, and some join to sound like others.
WORDS = ["a", "the", "to", "two", "on", "off", "light", "night", "read", "red", "ice", "cream"]
WORDS += ["i", "scream", "in", "pit", "either", "live"]
# None is a name of a slot.
OTHERS = ["of", "lied", "knife", "pet", "leave", "dream", "an", "neither"]
PARTS = ["%", "%", "(%|%)", "[%]", "{x}", "{y}", "[{x}]", "(%;%)", "light[s]", "{any}"]


def random_grammar(rng, most_parts=3):
    def filled(template):
        while "%" in template:
            template = template.replace("%", " ".join(rng.sample(WORDS, rng.choice([1, 1, 2]))), 1)
        return template

    def sentence():
        parts = [rng.choice(WORDS), *rng.choices(PARTS, k=rng.randrange(most_parts))]
        return filled(" ".join(rng.sample(parts, len(parts))))

    slots = {name: {f"v{n}": [filled("%"), filled("% [%]")] for n in range(2)} for name in "xy"}
    return grammar_from_dict(
        {
            "slots": {**slots, "any": {"wildcard": "true"}},
            "intents": {f"i{n}": [sentence() for _ in range(rng.randint(1, 2))] for n in range(3)},
        }
    )


def least_by_meaning(compiled, said, wanted=lambda outcome: True):
    sentences, least = list(compiled.acceptor.sentences()), {}
    for words, distance in zip(
        sentences, compiled.scorer.matrix([said], sentences)[0], strict=True
    ):
        for meaning, outcome in compiled.parses(words):
            if wanted(outcome) and distance < least.get(meaning, float("inf")):
                least[meaning] = distance
    return least


def test_the_walk_gives_every_meaning_at_its_least_distance_in_order():
    for seed in range(60):
        rng = random.Random(seed)
        compiled = Compilation(random_grammar(rng))
        search = NearestSearch(compiled.acceptor, compiled.scorer.edits.alphabet)
        said = (*rng.sample(WORDS, rng.randint(1, 3)), *["{*}"] * (seed % 8 == 0))

        def wanted(outcome, unwanted=f"i{seed % 5}"):
            return outcome.intent != unwanted

        radius, without = rng.choice([1.655, 3.005, inf]), [("x", "v0")] * (seed % 3 == 0)
        found, least = list(Walk(Query(search, said, radius, without), wanted).neighbours()), {}
        for near in found:
            assert near.parse in compiled.parses(near.words)
            if near.parse.interpretation not in least:
                assert compiled.scorer.distance(said, near.words) == pytest.approx(near.distance)
                least[near.parse.interpretation] = near.distance
        assert [n.distance for n in found] == sorted(n.distance for n in found)
        expected = {
            meaning: distance
            for meaning, distance in least_by_meaning(compiled, said, wanted).items()
            if distance <= radius and not (without and "v0" in dict(meaning.slots).get("x", ""))
        }
        assert least == pytest.approx(expected), seed


def test_suggest_names_the_nearest_meanings():
    for seed in range(15):
        rng = random.Random(seed)
        grammar, (first, second) = random_grammar(rng), rng.sample(OTHERS, 2)
        compiled = Compilation(grammar)
        short, long = (least_by_meaning(compiled, said) for said in [(first,), (first, second)])
        expected = sorted(min(short[meaning], long[meaning]) for meaning in short)[:4]
        (candidate,) = suggest(grammar, f"{first} [{second}]", top=4).candidates
        assert [rival.distance for rival in candidate.rivals] == pytest.approx(expected), seed


def test_the_nearest_two_commands_in_a_row_are_found():
    chains = 0
    for seed in range(25):
        rng = random.Random(seed)
        grammar = random_grammar(rng, most_parts=2)
        commands = (replace(c, leads_chain=True, ends_chain=True) for c in grammar.commands)
        compiled = Compilation(replace(grammar, commands=tuple(commands)))
        singles = [words for words in compiled.acceptor.sentences() if "{*}" not in words]
        if "{*}" in compiled.acceptor.words:
            continue  # A wildcard may swallow the phrase.
        said = [*rng.choice(singles), *rng.choice(singles)]
        said[rng.randrange(len(said))] = rng.choice(WORDS)
        single, double = (
            compiled.scorer.matrix([tuple(said)], sentences).min()
            for sentences in (singles, [a + b for a, b in product(singles, singles)])
        )
        counts = double < single and double <= compiled.scorer.measure.thresholds.medium
        nearest = suggest(compiled.grammar, " ".join(said)).candidates[0].rivals[0]
        assert nearest.distance == pytest.approx(double if counts else single), seed
        assert (nearest.kind == "chain") == counts
        chains += counts
    assert chains >= 5
