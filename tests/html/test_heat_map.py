from itertools import combinations, product

import pytest

from confusekit.distances.calls import distance
from confusekit.library import analyze

WORDINGS = {
    "take": ["pick", "pick it up"],
    "wait": ["hold", "hold it"],
    "hole": ["pit", "the pit"],
    "metal": ["gold", "gold it"],
    "cool": ["cold"],
}


@pytest.mark.parametrize("measure", ["fused", "plain"])
def test_cells_agree_with_brute_force(write, measure):
    intents = "".join(f"  {name}: [{', '.join(texts)}]\n" for name, texts in WORDINGS.items())
    states = "states:\n  a: [take, wait, hole, metal]\n  b: [metal, cool]\n"
    path = write("grammar.yaml", f"intents:\n{intents}{states}")
    heat = analyze(path, top=300, measure=measure).heat_map
    names = [meaning.intent for meaning in heat.interpretations]
    assert sorted(names) == sorted(WORDINGS)
    expected = {
        (i, j): pytest.approx(
            sorted(distance(x, y, measure=measure) for x, y in product(WORDINGS[a], WORDINGS[b]))[
                :3
            ]
        )
        for (i, a), (j, b) in combinations(enumerate(names), 2)
        if "cool" not in (a, b) or "metal" in (a, b)
    }
    assert {(c.a, c.b): [pair.distance for pair in c.closest] for c in heat.cells} == expected
    assert abs(names.index("take") - names.index("hole")) == 1
    for cell in heat.cells:
        assert cell.closest[0].a.text in WORDINGS[names[cell.a]]


def test_a_sampled_map_holds_the_worst_findings(repository):
    report = analyze(repository / "grammars" / "smart-home.yaml", top=12)
    heat = report.heat_map
    assert report.coherence.sampled
    assert 5 <= len(heat.interpretations) <= 6
    cells = {(cell.a, cell.b): cell for cell in heat.cells}
    listed = {frozenset((str(p.a), str(p.b))): p.distance for p in report.interpretation_pairs}
    for cell in heat.cells:
        if cell.closest[0].distance < max(listed.values()):
            assert frozenset(str(heat.interpretations[n]) for n in (cell.a, cell.b)) in listed
    for finding in report.findings[:3]:
        sides = sorted(heat.interpretations.index(s.meaning) for s in (finding.a, finding.b))
        cell = cells[tuple(sides)]
        assert cell.closest[0].distance == pytest.approx(finding.distance)
        assert cell.risk == finding.risk
