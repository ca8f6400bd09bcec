"""The default measure: additive edit costs, fitted to real confusions.

An edit's cost is a logistic function, from its floor to its ceiling, of a weighted sum of terms.
"""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from confusekit.errors import InputError, Position
from confusekit.files.nodes import unknown
from confusekit.measures.backoff import distinct_phones, feature_matrix
from confusekit.measures.calibration_file import (
    DEFAULTS,
    FittedMeasure,
    Weights,
    default_fused,
    read_calibration,
)
from confusekit.measures.costs import EditCosts, EditMeasure, Sound
from confusekit.measures.evidence import evidence
from confusekit.measures.options import MeasureOptions
from confusekit.phonetics.accents import has_contrastive_stress
from confusekit.phonetics.features import FEATURE_NAMES, is_vowel

Doubles = NDArray[np.float64]
# For each term, a weight for each of `Terms.keys[term]`.
Vectors: TypeAlias = Mapping[str, Doubles]

# Cheaper gaps would make the search of a whole grammar explode.
LEAST_GAP = 0.3
LEAST_SUBSTITUTION = 0.15
# Below the lint's threshold, so that phrases one phone apart fail it in any language.
GREATEST_EDIT = 1.6
# A vowel for a consonant.
_GREATEST_ACROSS = 3.0
# Stress counts only in these vowels, so that a lexicon without stress marks gives like distances.
_REDUCIBLE = frozenset("əɘɚɐɪɨʊʏ")
_CLASSES = ("vowel", "consonant")
_TRAITS = ("any", "duration", "reduced", "first", "last", *FEATURE_NAMES)
_TRAIT_KEYS = [f"{kind}.{trait}" for kind in _CLASSES for trait in _TRAITS]
_PAIR_KEYS = [f"{kind}.listeners" for kind in _CLASSES] + [
    f"{kind}.{state}" for state in ("start", "middle", "end") for kind in (*_CLASSES, "across")
]
# The keys of each term; those of `phone_gap` and `phone_pair` are phones.
_KEYS = {
    # Dropping or adding a sound with the trait: anywhere, first in its word, last in its word.
    "gap": _TRAIT_KEYS,
    "gap_first": _TRAIT_KEYS,
    "gap_last": _TRAIT_KEYS,
    # Replacing a vowel by a vowel, or a consonant by a consonant, where both have the trait.
    "shared": _TRAIT_KEYS,
    # The same where they differ in it.
    "differs": _TRAIT_KEYS,
    # Replacing a sound with the trait by one of the other class.
    "across": _TRAIT_KEYS,
    "evidence": _PAIR_KEYS,
}
PHONE_TERMS = ("phone_gap", "phone_pair")


class Terms:
    """The terms of every edit among some sounds.

    A table has a row and a column for each sound, and a last one for the gap.
    """

    def __init__(self, sounds: Sequence[Sound], with_phones: bool) -> None:
        phones, self._phone = distinct_phones(sounds)
        known, pairs = evidence(phones), np.ix_(self._phone, self._phone)
        vowel = np.array([is_vowel(phone) for phone in phones], bool)[self._phone]
        places = np.array([(sound.starts_word, sound.ends_word) for sound in sounds]).reshape(-1, 2)
        traits = np.column_stack(
            [
                np.ones(len(sounds)),
                known.duration[self._phone] / 2,
                [sound.phone in _REDUCIBLE and not sound.stressed for sound in sounds],
                places,
                feature_matrix(phones)[self._phone],
            ]
        )
        self._traits = np.hstack([traits * vowel[:, None], traits * ~vowel[:, None]])
        self._gap_traits = {
            "gap": self._traits,
            "gap_first": self._traits * places[:, :1],
            "gap_last": self._traits * places[:, 1:],
        }
        self._alike = vowel[:, None] == vowel
        classes = np.outer(vowel, vowel), np.outer(~vowel, ~vowel)
        self._evidence = np.array(
            [known.listeners[pairs] * kind for kind in classes]
            + [table[pairs] * kind for table in known.states for kind in (*classes, ~self._alike)]
        )
        self._is_edit = _bordered(self._phone[:, None] != self._phone, 1)
        self._floor = _bordered(np.full(self._alike.shape, LEAST_SUBSTITUTION), LEAST_GAP)
        ceiling = _bordered(np.where(self._alike, GREATEST_EDIT, _GREATEST_ACROSS), GREATEST_EDIT)
        ceiling[-1, -1] = GREATEST_EDIT  # No edit, but it must not divide by 0.
        self._span = ceiling - self._floor
        # These put a sum of 0 at a cost of 1, and make a small sum a share of that cost.
        self._odds, self._gain = (ceiling - 1) / (1 - self._floor), self._span / (ceiling - 1)
        self.keys: dict[str, Sequence[str]] = dict(_KEYS)
        self._upper = np.triu_indices(len(phones), 1)
        if with_phones:
            self.keys["phone_gap"] = phones
            self.keys["phone_pair"] = [
                " ".join(sorted((phones[a], phones[b]))) for a, b in zip(*self._upper, strict=True)
            ]

    def vectors(self, weights: Weights) -> dict[str, Doubles]:
        return {
            term: np.array([weights.get(term, {}).get(key, 0.0) for key in keys])
            for term, keys in self.keys.items()
        }

    def table(self, weights: Vectors) -> Doubles:
        """Without weights every edit costs 1. A phone matches itself for free."""
        traits = self._traits
        gap = sum(values @ weights[term] for term, values in self._gap_traits.items())
        own, across = traits**2 @ weights["differs"], traits @ weights["across"]
        sums = np.where(self._alike, np.add.outer(own, own), np.add.outer(across, across))
        sums += traits * (weights["shared"] - 2 * weights["differs"]) @ traits.T
        sums += np.tensordot(weights["evidence"], self._evidence, 1)
        if "phone_gap" in weights:
            gap = gap + weights["phone_gap"][self._phone]
            pairs = np.zeros((len(weights["phone_gap"]),) * 2)
            pairs[self._upper] = weights["phone_pair"]
            sums += (pairs + pairs.T)[np.ix_(self._phone, self._phone)]
        sums = _bordered((sums + sums.T) / 2, np.asarray(gap))
        odds = self._odds * np.exp(np.minimum(-self._gain * sums, 100))
        table: Doubles = self._is_edit * (self._floor + self._span / (1 + odds))
        return table

    def gradient(self, table: Doubles, slopes: Doubles) -> dict[str, Doubles]:
        """The slopes of the weights, from the slopes of the table that they made."""
        above_floor = table - self._floor
        slopes = slopes * self._is_edit * self._gain * above_floor * (1 - above_floor / self._span)
        slopes = slopes + slopes.T
        traits, gap, both_ways = self._traits, slopes[-1, :-1], slopes[:-1, :-1]
        shared = (both_ways @ traits * traits).sum(axis=0) / 2
        found = {term: gap @ values for term, values in self._gap_traits.items()} | {
            "shared": shared,
            "differs": (both_ways * self._alike).sum(axis=0) @ traits**2 - 2 * shared,
            "across": (both_ways * ~self._alike).sum(axis=0) @ traits,
            "evidence": np.tensordot(self._evidence, both_ways) / 2,
        }
        if "phone_gap" in self.keys:
            has_phone = np.eye(len(self.keys["phone_gap"]))[self._phone]
            found["phone_gap"] = gap @ has_phone
            found["phone_pair"] = (has_phone.T @ both_ways @ has_phone)[self._upper]
        return found


def build(options: MeasureOptions, language: str) -> EditMeasure:
    own = (
        read_calibration(options.calibration).measures.get("fused") if options.calibration else None
    )
    fitted = own if own and own.weights else default_fused(language)
    _check_names(fitted.weights, Position(str(options.calibration or DEFAULTS)))
    return from_fit(fitted, language)


def from_fit(fitted: FittedMeasure, language: str = "en-us") -> EditMeasure:
    def costs(sounds: Sequence[Sound]) -> EditCosts:
        terms = Terms(sounds, any(term in fitted.weights for term in PHONE_TERMS))
        # Rounded here, so that the last bits of a matrix product cannot tip the search's rounding.
        table = terms.table(terms.vectors(fitted.weights)).round(6)
        if has_contrastive_stress(language):
            stressed = np.array([sound.stressed for sound in sounds])
            moved = LEAST_SUBSTITUTION * (stressed[:, None] != stressed)
            table[:-1, :-1] = np.maximum(table[:-1, :-1], moved)
        return EditCosts(table[:-1, :-1], table[-1, :-1])

    description = "edit costs fitted to real confusions"
    return EditMeasure("fused", costs, fitted.thresholds, 100, False, True, description)


def _check_names(weights: Weights, position: Position) -> None:
    for term, row in weights.items():
        if term == "phone_pair" and (odd := [key for key in row if not _is_pair(key)]):
            raise InputError(f"expected two phones in sorted order, not {odd[0]!r}", position)
        if term in PHONE_TERMS:
            continue
        if term not in _KEYS:
            raise InputError(unknown("term", term, [*_KEYS, *PHONE_TERMS]), position)
        if strays := sorted(row.keys() - _KEYS[term]):
            raise InputError(unknown(f"weight of {term}", strays[0], _KEYS[term]), position)


def _is_pair(key: str) -> bool:
    first, _, second = key.partition(" ")
    return first < second


def _bordered(substitution: NDArray[np.generic], gap: Doubles | float) -> Doubles:
    table = np.zeros((len(substitution) + 1,) * 2)
    table[:-1, :-1] = substitution
    table[-1, :-1] = table[:-1, -1] = gap
    return table
