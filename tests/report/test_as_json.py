import json
import random
from pathlib import Path

from confusekit.errors import Position
from confusekit.report.as_json import SCHEMA_VERSION, render_json, to_data

LEAVES = ["", 'ü "\\\n', 0, -7, 10**30, 0.5, 1e-3, float("inf"), True, None, Path("a")]


def random_value(rng, depth):
    if not depth or rng.random() < 0.3:
        return rng.choice([*LEAVES, Position("a", 1)])
    items = [random_value(rng, depth - 1) for _ in range(rng.randrange(3))]
    return rng.choice([items, tuple(items), dict(zip(['"é', 3], items, strict=False))])


def test_the_text_is_that_of_the_standard_library():
    for seed in range(200):
        result = {"value": random_value(random.Random(seed), 4)}
        data = {"schema_version": SCHEMA_VERSION, **to_data(result)}
        assert render_json(result) == json.dumps(data, ensure_ascii=False, indent=2) + "\n"
