import random
from itertools import combinations

from confusekit.coherence.cliques import maximal_cliques


def test_the_cliques_are_those_of_trying_every_set():
    for seed in range(100):
        rng = random.Random(seed)
        density = rng.random()
        links = {pair for pair in combinations("abcdefg", 2) if rng.random() < density}
        sets = (some for size in range(2, 8) for some in combinations("abcdefg", size))
        cliques = [some for some in sets if links.issuperset(combinations(some, 2))]
        maximal = [a for a in cliques if not any(set(a) < set(b) for b in cliques)]
        assert sorted(maximal_cliques(links)) == sorted(maximal)
