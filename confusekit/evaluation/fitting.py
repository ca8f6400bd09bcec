"""Fits the weights of `fused` to tables of confusions.

Given that an entry was misheard, each rival is taken to win with odds that fall as a power of its
distance. Each table has its own power, and every weight a normal prior.
"""

from collections.abc import Sequence
from itertools import chain, islice, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from confusekit.distances.paths import PhraseSet
from confusekit.evaluation.log_confusions import ConfusionMatrix
from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.measures.calibration_file import DIGITS, Weights
from confusekit.measures.costs import Phones, Sound
from confusekit.measures.fused import PHONE_TERMS, Doubles, Terms
from confusekit.phonetics.ipa import STRESS

# The standard deviation of each term's weights around their prior values.
_SPREADS = {
    "gap": 0.08,
    "gap_first": 0.06,
    "gap_last": 0.08,
    "shared": 0.07,
    "differs": 0.07,
    "across": 0.04,
    "evidence": 0.15,
    **dict.fromkeys(PHONE_TERMS, 0.15),
}
# Smaller weights of single phones would fill the file and change nothing.
_LEAST_PHONE_WEIGHT = 0.02
# These weights set whole classes of costs, so the data may move them further.
_BROAD_TRAITS, _BROAD_FACTOR = ("any", "reduced", "first", "last"), 2.5
_RIVALS = 50
_VARIANTS = 6
_STEPS = 50
_POWER, _POWER_SPREAD = 5.0, 0.1
# The chance of an error that owes nothing to sound; it keeps such errors from steering the fit.
_ACCIDENT = 0.005
_STIFFNESS, _BOUND_SHARE = 3000, 0.3


class Bound(NamedTuple):
    """Two phrases whose distance is held within a range."""

    pronouncer: Pronouncer
    phrases: tuple[str, str]
    least: float = 0
    most: float = np.inf


def fit_weights(
    tables: Sequence[ConfusionMatrix],
    pronouncer: Pronouncer,
    prior: Weights,
    bounds: Sequence[Bound] = (),
) -> dict[str, dict[str, float]]:
    """The prior's weights for phones that the tables lack are kept."""
    phrases = [_variants(entry, pronouncer) for table in tables for entry in table.entries]
    phrases += [_variants(text, bound.pronouncer) for bound in bounds for text in bound.phrases]
    sounds = sorted({sound for variants in phrases for sound in chain(*variants)})
    terms = Terms(sounds, with_phones=True)
    problem = _Problem(tables, bounds, PhraseSet(phrases, sounds), terms, terms.vectors(prior))
    point = problem.descend(problem.start)
    problem.choose_rivals(point)
    point = problem.descend(point)
    fitted = {}
    for term, vector in problem.weights(point).items():
        row = {**prior.get(term, {}), **dict(zip(terms.keys[term], vector.tolist(), strict=True))}
        least = _LEAST_PHONE_WEIGHT if term in PHONE_TERMS else 10**-DIGITS
        fitted[term] = {key: round(w, DIGITS) for key, w in row.items() if abs(w) >= least}
    return {term: row for term, row in fitted.items() if row}


class _Problem:
    """A point holds each weight's distance from its prior in spreads, then each table's power."""

    def __init__(
        self,
        tables: Sequence[ConfusionMatrix],
        bounds: Sequence[Bound],
        phrases: PhraseSet,
        terms: Terms,
        prior: dict[str, Doubles],
    ) -> None:
        self.tables, self.phrases, self.terms, self.prior = tables, phrases, terms, prior
        self.spreads = np.array(
            [
                _SPREADS[term] * (_BROAD_FACTOR if key.endswith(_BROAD_TRAITS) else 1)
                for term, keys in terms.keys.items()
                for key in keys
            ]
        )
        self.bounded = sum(len(table.entries) for table in tables) + 2 * np.arange(len(bounds))
        self.ranges = np.array([(bound.least, bound.most) for bound in bounds]).reshape(-1, 2).T
        self.start = np.zeros(len(self.spreads) + len(tables))
        self.choose_rivals(self.start)
        costs = terms.table(prior)
        edits = phrases.edits(self.said, self.heard, costs)[1]
        self.usage = np.bincount(edits, minlength=costs.size) / max(len(edits), 1)
        self.mean_edit = self.usage @ costs.ravel()

    def weights(self, point: Doubles) -> dict[str, Doubles]:
        ends = np.cumsum([len(vector) for vector in self.prior.values()])
        moves = np.split(point[: len(self.spreads)] * self.spreads, ends[:-1])
        return {t: v + move for (t, v), move in zip(self.prior.items(), moves, strict=True)}

    def choose_rivals(self, point: Doubles) -> None:
        """For each entry that was misheard: its closest rivals, and those that won."""
        costs = self.terms.table(self.weights(point))
        rows: list[tuple[int, int, NDArray[np.intp], Doubles]] = []
        first = 0
        for number, table in enumerate(self.tables):
            # Repeats of one error are far from independent: often they are one voice's.
            wins, size = np.sqrt(table.errors), len(table.entries)
            wins *= np.count_nonzero(wins) / max(wins.sum(), 1)
            everyone = first + np.arange(size)
            for said in np.flatnonzero(wins.any(axis=1)).tolist():
                distances = self.phrases.edits(np.full(size, first + said), everyone, costs)[0]
                distances[said] = np.inf
                closest = np.argsort(distances, kind="stable")[: min(_RIVALS, size - 1)]
                rivals = np.union1d(closest, np.flatnonzero(wins[said]))
                rows.append((number, first + said, first + rivals, wins[said, rivals]))
            first += size
        numbers, said_in_row, rivals_in_row, wins_in_row = zip(*rows, strict=True)
        self.row = np.repeat(np.arange(len(rows)), list(map(len, rivals_in_row)))
        self.table_of, self.said = np.array(numbers)[self.row], np.array(said_in_row)[self.row]
        self.heard, self.wins = np.concatenate(rivals_in_row), np.concatenate(wins_in_row)

    def descend(self, point: Doubles) -> Doubles:
        limits = {"maxiter": _STEPS, "maxfun": _STEPS}
        lower: Doubles = minimize(self.loss, point, jac=True, method="L-BFGS-B", options=limits).x
        return lower

    def loss(self, point: Doubles) -> tuple[float, Doubles]:
        costs = self.terms.table(self.weights(point))
        moves, powers = np.split(point, [len(self.spreads)])
        surprise, cost_slopes, power_slopes = self._surprise(costs, powers)
        strain, strain_slopes = self._strain(costs)
        gradient = self.terms.gradient(costs, (cost_slopes + strain_slopes).reshape(costs.shape))
        move_slopes = self.spreads * np.concatenate([gradient[term] for term in self.prior])
        return surprise + strain + float(moves @ moves) / 2, np.r_[
            move_slopes + moves, power_slopes
        ]

    def _surprise(self, costs: Doubles, powers: Doubles) -> tuple[float, Doubles, Doubles]:
        """Minus the log likelihood, with its slopes along the costs and along the powers."""
        distances, edits, edit_counts = self.phrases.edits(self.said, self.heard, costs)
        power = _POWER * np.exp(powers * _POWER_SPREAD)[self.table_of]
        logs = -power * np.log1p(distances)
        odds = np.exp(np.maximum(logs, -200))
        chances = odds / np.bincount(self.row, odds)[self.row]
        pull = self.wins * chances / (chances + _ACCIDENT)
        slopes = chances * np.bincount(self.row, pull)[self.row] - pull
        along_edits = np.repeat(-slopes * power / (1 + distances), edit_counts)
        return (
            -self.wins @ np.log(chances + _ACCIDENT),
            np.bincount(edits, along_edits, costs.size).astype(float),
            np.bincount(self.table_of, _POWER_SPREAD * slopes * logs, len(powers)).astype(float),
        )

    def _strain(self, costs: Doubles) -> tuple[float, Doubles]:
        """The penalty for leaving the bounds, or the scale that floors and thresholds rely on."""
        distances, edits, edit_counts = self.phrases.edits(self.bounded, self.bounded + 1, costs)
        excess = (distances - np.clip(distances, *self.ranges)) * _BOUND_SHARE
        drift = self.usage @ costs.ravel() - self.mean_edit
        pulls = np.bincount(edits, np.repeat(excess * _BOUND_SHARE, edit_counts), costs.size)
        slopes = pulls + drift * self.usage
        return _STIFFNESS * (excess @ excess + drift**2), 2 * _STIFFNESS * slopes


def _variants(phrase: str, pronouncer: Pronouncer) -> list[list[Sound]]:
    ways = product(*(entry.pronunciations for entry in pronouncer.entries(phrase.split())))
    return [list(chain.from_iterable(map(_sounds, words))) for words in islice(ways, _VARIANTS)]


def _sounds(word: Phones) -> list[Sound]:
    return [
        Sound(phone.removeprefix(STRESS), phone[0] == STRESS, index == 0, index == len(word) - 1)
        for index, phone in enumerate(word)
    ]
