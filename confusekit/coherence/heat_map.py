"""The distance between every two of the interpretations that are most at risk."""

from collections.abc import Iterable
from itertools import combinations
from math import inf, isqrt

from confusekit.coherence.classes import Classes, Groups, phrase_pair
from confusekit.confusions.concern import raised
from confusekit.confusions.model import Confusion
from confusekit.grammar.model import Interpretation
from confusekit.lexicon.words import Words
from confusekit.results import HeatCell, HeatMap, Meaning

MAX_INTERPRETATIONS = 60
PAIRS_A_CELL = 3


def heat_map(classes: Classes, worst_first: Iterable[Confusion], top: int) -> HeatMap:
    """Of a large grammar, it compares the sentences of the confusions and a sample of others."""
    size = min(max(isqrt(3 * top), 2), MAX_INTERPRETATIONS)
    risk_of = classes.compiled.scorer.measure.thresholds.risk
    # A chain is no interpretation, and a wildcard has no words to compare.
    at_risk = (
        c
        for c in worst_first
        if c.is_reversible
        and (c.kind != "sounds-alike" or raised(risk_of(c.distance), c.rate) != "low")
    )
    if not (said := _sentences_at_risk(at_risk, size)):
        return HeatMap((), (), ())
    meanings = [Meaning(meaning.intent, dict(meaning.slots)) for meaning in said]
    sentences = list(said.values())
    groups: Groups = classes
    if classes.sampled:
        drawn = map(classes.draw, meanings)
        groups = Groups(
            classes.compiled, {words for some in (*sentences, *drawn) for words in some}, said
        )
    numbers = [groups.meanings.index(meaning) for meaning in meanings]

    closest = {
        (a, b): pairs
        for a, b in combinations(range(len(numbers)), 2)
        if (pairs := groups.closest_between(numbers[a], numbers[b], PAIRS_A_CELL))
    }
    least = {frozenset(both): pairs[0][2] for both, pairs in closest.items()}
    order = _close_together(len(numbers), least)
    cells = []
    for (row, a), (column, b) in combinations(enumerate(order), 2):
        if pairs := closest.get((a, b)) or [(y, x, d) for x, y, d in closest.get((b, a), ())]:
            risk = classes.compiled.scorer.risk(*pairs[0][:2])
            cells.append(HeatCell(row, column, risk, tuple(phrase_pair(*pair) for pair in pairs)))
    return HeatMap(
        tuple(meanings[n] for n in order),
        tuple(" ".join(sentences[n][0]) for n in order),
        tuple(cells),
    )


def _sentences_at_risk(
    confusions: Iterable[Confusion], size: int
) -> dict[Interpretation, list[Words]]:
    said: dict[Interpretation, list[Words]] = {}
    for sides in ((confusion.a, *confusion.b) for confusion in confusions):
        fits = len(said.keys() | {side.parse.interpretation for side in sides}) <= size
        for words, parse in sides:
            if fits or parse.interpretation in said:
                known = said.setdefault(parse.interpretation, [])
                known += [words] * (words not in known and len(known) < 2 * PAIRS_A_CELL)
    return said


def _close_together(count: int, distances: dict[frozenset[int], float]) -> list[int]:
    """Prim's order, which puts groups of close items in blocks along the diagonal."""
    order = []
    reach = dict.fromkeys(range(count), inf)
    while reach:
        order.append(nearest := min(reach, key=reach.__getitem__))
        reach = {
            other: min(distance, distances.get(frozenset((nearest, other)), inf))
            for other, distance in reach.items()
            if other != nearest
        }
    return order
