"""On random grammars of every size, each confusable addition fails, and only those."""

import json
import random

import pytest

from confusekit import check, distance_matrix

WORDS = ["top", "stop", "timer", "timers", "light", "night", "on", "off", "the", "fan", "van"]
THRESHOLD = 1.65


def sentence(rng):
    return " ".join(rng.choices(WORDS, k=rng.randint(2, 3)))


def changed(rng, text):
    words = text.split()
    for _ in range(rng.randint(0, 2)):
        at = rng.randrange(len(words))
        near = WORDS.index(words[at]) + rng.choice([-1, 1])
        words[at] = WORDS[near % len(WORDS)]
    return " ".join(words)


@pytest.mark.parametrize("against", ["baseline", "commit"])
def test_a_new_command_fails_if_and_only_if_it_is_confusable(write, commit, against):
    outcomes = []
    for seed in range(24):
        rng = random.Random(seed)
        first = [sentence(rng) for _ in range(3)]
        texts = first + [changed(rng, text) for text in first * 2]
        intents = {f"i{n}": texts[n::4] for n in range(4)}
        # Unrelated, and from one sentence to a million.
        digit = "(alfa|bravo|charlie|delta|echo|foxtrot|hotel|india|juliett|kilo)"
        intents["spell"] = ["abracadabra" + f" {digit}" * (seed % 3 * 3)]
        write("g.json", json.dumps({"intents": intents}))
        options = {"since": "HEAD"} if against == "commit" else {"baseline": "known"}
        if against == "commit":
            commit()
        else:
            check("g.json", update_baseline=True, **options)
        assert check("g.json", **options).passed, seed
        for addition in (changed(rng, rng.choice(texts)) for _ in range(3)):
            write("g.json", json.dumps({"intents": intents | {"new": [addition]}}))
            is_confusable = distance_matrix([addition], texts).min() <= THRESHOLD + 1e-6
            assert check("g.json", **options).passed != is_confusable, (seed, addition)
            outcomes.append(is_confusable)
    assert 10 < sum(outcomes) < len(outcomes) - 10


@pytest.mark.parametrize(
    ("before", "addition", "rule"),
    [
        ("sun: key(a)\nsunrise: key(c)\n", "rise: key(b)\n", "chain"),
        ("rise: key(a)\nsunrise: key(c)\n", "sun: key(b)\n", "chain"),
        ("find <phrase>: insert(phrase)\n", "find files: key(a)\n", "wildcard"),
        ("find files: key(a)\n", "find <phrase>: insert(phrase)\n", "wildcard"),
        ("mark <phrase>: insert(phrase)\nclear mark all: key(a)\n", "clear: key(b)\n", "wildcard"),
    ],
)
def test_since_sees_each_part_that_a_new_command_can_play(write, commit, before, addition, rule):
    write("a.talon", before)
    commit()
    problems = check(write("a.talon", before + addition), since="HEAD").problems
    assert [problem.rule for problem in problems] == [rule]
