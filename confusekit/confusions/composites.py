"""Whether a pair only adds up two closer pairs, which are then the causes."""

from functools import lru_cache
from itertools import product

from confusekit.compiled_grammar import Compilation
from confusekit.confusions.spans import shared_ends
from confusekit.grammar.competition import Parse
from confusekit.lexicon.words import WILDCARD, Words

# A third sentence lies between two if the way through it is at most this much longer.
_DETOUR = 1.15
# A long stretch is split only this near to its ends.
_SPLIT_WORDS = 3
# Words are taken to come at most this much closer through the words around them.
_GAIN_IN_CONTEXT = 0.7


class Composites:
    def __init__(self, compiled: Compilation) -> None:
        self._compiled, self._scorer = compiled, compiled.scorer.additive
        self._alone = lru_cache(2**17)(self._distance_alone)

    def holds(self, a: Words, b: Words, pairs: list[tuple[Parse, Parse]], distance: float) -> bool:
        """Whether a rival of both lies between them."""
        head, tail = shared_ends(a, b)
        left, right = a[head : len(a) - tail], b[head : len(b) - tail]
        if len(left) < 2 and len(right) < 2:
            return False
        measure = self._scorer.distance
        direct = distance if self._scorer is self._compiled.scorer else measure(a, b)
        most = direct * _DETOUR + _GAIN_IN_CONTEXT
        for i, j in _splits(len(left), len(right)):
            # The shorter half recurs more often, and mostly decides.
            short, long = (left[:i], right[:j]), (left[i:], right[j:])
            if 2 * (i + j) > len(left) + len(right):
                short, long = long, short
            if (spent := self._alone(*short)) > most or spent + self._alone(*long) > most:
                continue
            # Shared words can only bring the halves closer.
            is_short = _is_short_way(spent, self._alone(*long), direct)
            for between in (a[: head + i] + b[head + j :], b[: head + j] + a[head + i :]):
                if self._is_rival_between(a, between, b, pairs) and (
                    is_short or _is_short_way(measure(a, between), measure(between, b), direct)
                ):
                    return True
        return False

    def _distance_alone(self, a: Words, b: Words) -> float:
        """Either may be empty: a wildcard after both costs nothing."""
        return self._scorer.distance((*a, WILDCARD), (*b, WILDCARD))

    def _is_rival_between(
        self, a: Words, between: Words, b: Words, pairs: list[tuple[Parse, Parse]]
    ) -> bool:
        meet, rivals = self._compiled.competition.meet, self._compiled.competition.rivals
        parses = self._compiled.parses
        middle = () if between in (a, b) else parses(between)
        return all(any(meet(z, x) and meet(z, y) for z in middle) for x, y in pairs) and (
            any(rivals(parses(a), middle)) or any(rivals(middle, parses(b)))
        )


def _is_short_way(first: float, second: float, direct: float) -> bool:
    return max(first, second) <= direct + 1e-9 and first + second <= direct * _DETOUR


@lru_cache(2**10)
def _splits(left: int, right: int) -> list[tuple[int, int]]:
    """Where two stretches of these lengths can be cut into two pairs of stretches."""
    cuts = ([at for at in range(n + 1) if min(at, n - at) <= _SPLIT_WORDS] for n in (left, right))
    return [(i, j) for i, j in product(*cuts) if 0 < i + j < left + right]
