import random
from itertools import product

import pytest

from confusekit.distances.lattices import lattice


@pytest.mark.parametrize("by_length", [False, True])
def test_a_lattice_has_the_paths_of_its_variants_and_no_others(by_length):
    rng = random.Random(1)
    for _ in range(200):
        words = [
            [rng.choices(range(2), k=rng.randint(1, 4)) for _ in range(rng.randint(1, 5))]
            for _ in range(rng.randint(1, 2))
        ]
        ways, ends = {0: {()}}, set()
        for source, target, sound, divisor, _ in lattice(words, by_length).tolist():
            longer = {(*way, sound) for way in ways[source]}
            ways.setdefault(target, set()).update(longer)
            ends |= {(way, divisor) for way in longer if divisor}
        said = {tuple(s for sounds in choice for s in sounds) for choice in product(*words)}
        assert ends == {(way, len(way) if by_length else 1) for way in said}
