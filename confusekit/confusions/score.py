"""Stage 3: distances under a measure other than the one that the search used."""

from collections.abc import Iterable, Iterator

from confusekit.compiled_grammar import Compilation
from confusekit.confusions.model import Confusion


def score(compiled: Compilation, confusions: Iterable[Confusion]) -> Iterator[Confusion]:
    scorer = compiled.scorer
    if scorer.measure.additive:
        return iter(confusions)
    return (c._replace(distance=scorer.distance(c.a.words, c.heard)) for c in confusions)
