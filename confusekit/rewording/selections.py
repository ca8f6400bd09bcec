"""Sets candidates up for the search in `choosing`, and describes what it chose."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations, groupby, product
from math import ceil

import numpy as np

from confusekit.compiled_grammar import Compilation
from confusekit.confusions.describe import sentence
from confusekit.distances.scorer import Scorer
from confusekit.errors import InputError, Position
from confusekit.grammar.model import Grammar
from confusekit.measures.costs import Risk
from confusekit.rewording.candidates import (
    Candidate,
    Need,
    name_needs,
)
from confusekit.rewording.choosing import Budget, Chosen, Group, choose
from confusekit.rewording.rates import confusion_rates, rival_rates
from confusekit.rewording.rivals import Near
from confusekit.rewording.surroundings import rivals_around
from confusekit.rewording.syllables import count_syllables

CLOSEST_PAIRS = 5
_TRADES = 5


@dataclass(frozen=True)
class Wording:
    """`alternatives` counts the other candidates for its meaning."""

    text: str
    meaning: str
    position: Position
    pinned: bool
    alternatives: int
    syllables: int


@dataclass(frozen=True)
class WordingPair:
    """`sentences` are the closest that the two can be said."""

    a: Wording
    b: Wording
    sentences: tuple[str, str]
    distance: float
    risk: Risk


@dataclass(frozen=True)
class Selection:
    """`confusion` is the predicted share of utterances that are taken for another meaning.

    `syllables` is the mean for a wording.
    """

    wordings: tuple[Wording, ...]
    confusion: float
    syllables: float
    closest: tuple[WordingPair, ...]


@dataclass(frozen=True)
class Trade:
    """The predicted confusion of the best choice found with this many syllables a wording."""

    syllables: float
    confusion: float


class Chooser:
    """Holds the pinned candidates first; `order` gives each one's place in the files."""

    def __init__(
        self, scorer: Scorer, candidates: list[Candidate], pinned: set[int], text_is_meaning: bool
    ) -> None:
        self.scorer, self.names = scorer, name_needs(candidates)
        self.order = sorted(range(len(candidates)), key=lambda number: number not in pinned)
        self.candidates, self.pins = [candidates[number] for number in self.order], len(pinned)
        self.settled = {candidate.need for candidate in self.candidates[: self.pins]}
        self.counts = Counter(candidate.need for candidate in candidates)
        self.rates = rival_rates(scorer, self.candidates, text_is_meaning)
        counts = (
            [count_syllables(scorer.pronouncer, w) for w in c.sentences] for c in self.candidates
        )
        self.syllables = np.array(list(map(min, counts)))
        # Each candidate's rivals in the grammar around it, and the sum of their rates.
        self.around: list[list[Near]] = [[] for _ in candidates]
        self.own_rates = np.zeros(len(candidates))
        self.compiled: Compilation | None = None

    def live_in(self, compiled: Compilation, replace: list[str], listing: Grammar) -> None:
        self.compiled = compiled
        self.around = rivals_around(compiled, self.candidates, replace, listing)
        for number, rivals in enumerate(self.around):
            distances = np.array([near.distance for near in rivals], np.float32)
            self.own_rates[number] = confusion_rates(
                distances, self.scorer.measure.thresholds
            ).sum()

    def solved(self, groups: list[Group], mean: float | None) -> tuple[Chosen, tuple[Trade, ...]]:
        """The best choice within the budget, and what other budgets would give."""
        count = sum(group.quota for group in groups)
        least = sum(self._least_syllables(group) for group in groups)
        if mean is not None and not mean * count + 1e-9 >= least:
            fewest = ceil(100 * least / count) / 100
            raise InputError(
                f"the shortest choice has {fewest:g} syllables a wording, not {mean:g}"
            )

        def within(total: float | None, is_quick: bool) -> Chosen:
            budget = (
                None
                if total is None
                else Budget(self.syllables, int(min(total + 1e-9, self.syllables.sum())))
            )
            return choose(self.rates, groups, self.own_rates, budget, is_quick)

        best = within(None if mean is None else mean * count, is_quick=False)
        free = best if mean is None else within(None, is_quick=True)
        totals = np.unique(np.linspace(least, self.syllables[free.items].sum(), _TRADES).round())
        choices = [best, free, *(within(total, is_quick=True) for total in totals[:-1])]
        points = {
            (float(self.syllables[c.items].mean()), self._confusion(c.items)) for c in choices
        }
        trades: list[Trade] = []
        for point in sorted(points):
            trades += [Trade(*point)] * (not trades or point[1] < trades[-1].confusion)
        return best, tuple(trades)

    def _least_syllables(self, group: Group) -> int:
        """A free choice takes a meaning only once."""
        least: dict[object, int] = {}
        for number in range(group.start, group.stop):
            key = self.candidates[number].need if number >= self.pins else number
            least[key] = min(least.get(key, self.syllables[number]), self.syllables[number])
        return int(sum(sorted(least.values())[: group.quota]))

    def _confusion(self, chosen: list[int]) -> float:
        total = sum(float(self.rates[n, chosen].sum(dtype=np.float64)) for n in chosen)
        # Taken as odds, because the rates of many rivals can add up to more than 1.
        odds = (total + 2 * float(self.own_rates[chosen].sum())) / len(chosen)
        return odds / (1 + odds)

    def firsts(self) -> list[int]:
        """The pins, and the first wording of each other meaning."""
        firsts: dict[Need, int] = {}
        for number, candidate in enumerate(self.candidates):
            if candidate.need not in self.settled:
                firsts.setdefault(candidate.need, number)
        return [*range(self.pins), *firsts.values()]

    def one_each(self) -> list[Group]:
        groups = [Group(0, self.pins, self.pins)]
        for need, members in groupby(c.need for c in self.candidates[self.pins :]):
            start = groups[-1].stop
            groups.append(Group(start, start + len(list(members)), int(need not in self.settled)))
        return groups

    def pick(self, count: int) -> list[Group]:
        most = len(self.firsts())
        if not max(self.pins, 1) <= count <= most:
            least = f"{self.pins}, the number of pins," if self.pins else "1"
            raise InputError(f"pick must be from {least} to {most:,}, not {count}")
        synonyms: dict[Need, list[int]] = {}
        for number, candidate in enumerate(self.candidates):
            synonyms.setdefault(candidate.need, []).append(number)
        for a, b in (pair for group in synonyms.values() for pair in combinations(group, 2)):
            if b >= self.pins:
                # More than any other pick could add, so that no meaning is picked twice.
                self.rates[a, b] = self.rates[b, a] = count
        free = Group(self.pins, len(self.rates), count - self.pins)
        return [Group(0, self.pins, self.pins), free]

    def selection(self, chosen: list[int]) -> Selection:
        chosen = sorted(chosen, key=self.order.__getitem__)
        numbers = np.array(chosen)
        worst: list[tuple[float, int, int]] = []
        for place, number in enumerate(chosen):
            later = numbers[place + 1 :]
            row = self.rates[number, later]
            highest = np.argsort(-row, kind="stable")[:CLOSEST_PAIRS]
            worst += [(-row[n], number, int(later[n])) for n in highest if row[n]]
        pairs = [self._pair(a, b) for _, a, b in sorted(worst)[:CLOSEST_PAIRS]]
        outside = sorted((rivals[0].distance, n) for n in chosen if (rivals := self.around[n]))
        if self.compiled:
            pairs += (self._pair_around(self.compiled, n) for _, n in outside[:CLOSEST_PAIRS])
            pairs.sort(key=lambda pair: pair.distance)
        return Selection(
            tuple(map(self._wording, chosen)),
            self._confusion(chosen),
            float(self.syllables[chosen].mean()),
            tuple(pairs[:CLOSEST_PAIRS]),
        )

    def droppable(self, chosen: list[int]) -> tuple[WordingPair, ...]:
        """Drop the worst spare wording until none is at risk, then take back those now safe."""
        thresholds = self.scorer.measure.thresholds
        at_risk = self.rates >= confusion_rates(np.array([thresholds.medium], "f4"), thresholds)
        kept = np.ones(len(at_risk), np.bool_)
        rivals, harm = at_risk.sum(axis=1), self.rates.sum(axis=1, dtype=np.float64, where=at_risk)
        harm[chosen] = -np.inf
        dropped = []
        while (ranks := np.where(kept & (rivals > 0), harm, -np.inf)).max() > -np.inf:
            dropped.append(worst := int(ranks.argmax()))
            kept[worst] = False
            rivals -= at_risk[worst]
            harm -= self.rates[worst] * at_risk[worst]
        for number in reversed(dropped):
            kept[number] = not (at_risk[number] & kept).any()
        pairs = (
            self._pair(n, int((self.rates[n] * kept).argmax())) for n in dropped if not kept[n]
        )
        return tuple(sorted(pairs, key=lambda pair: (pair.distance, pair.a.position)))

    def _wording(self, number: int) -> Wording:
        need, text, _, position = self.candidates[number][:4]
        is_pinned, syllables = number < self.pins, int(self.syllables[number])
        return Wording(
            text, self.names[need], position, is_pinned, self.counts[need] - 1, syllables
        )

    def _pair_around(self, compiled: Compilation, number: int) -> WordingPair:
        near = self.around[number][0]
        rival = sentence(compiled, near.parts, [(near.start, len(near.heard))])
        syllables = count_syllables(self.scorer.pronouncer, near.heard)
        return WordingPair(
            self._wording(number),
            Wording(rival.text, str(rival.meaning), rival.position, True, 0, syllables),
            (" ".join(near.said), rival.text),
            self.scorer.distance(near.said, near.heard),
            self.scorer.risk(near.said, near.heard),
        )

    def _pair(self, a: int, b: int) -> WordingPair:
        sides = self.candidates[a].sentences, self.candidates[b].sentences
        said, heard = list(product(*sides))[self.scorer.matrix(*sides).argmin()]
        return WordingPair(
            self._wording(a),
            self._wording(b),
            (" ".join(said), " ".join(heard)),
            self.scorer.distance(said, heard),
            self.scorer.risk(said, heard),
        )
