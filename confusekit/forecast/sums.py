"""Adds up the expected errors of many rivals, before any is verified."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from confusekit.automata import rivals as rv
from confusekit.automata.network import NONE, random_numbers
from confusekit.automata.subsets import HASH_FACTOR
from confusekit.compiled_grammar import Compilation
from confusekit.confusions.model import Confusion
from confusekit.distances.sounds import Ints
from confusekit.forecast.hearing import Doubles, Hearing

# A bundle's errors are shared out among this many of its members, which are then verified.
# Those of numbers, and of texts with two meanings, have more.
_MEMBERS, _VARIED_MEMBERS = 8, 40


class Sums:
    def __init__(self, compiled: Compilation, hearing: Hearing, errors: Doubles) -> None:
        """`errors` has an entry for each row of `hearing`."""
        self.hearing, self.errors, rows = hearing, errors, hearing.rows
        self._numbers = {word: n for n, word in enumerate(compiled.acceptor.words)}
        # The last entry of these two stands for no word.
        self._hashes = np.append(random_numbers(len(self._numbers)), 0)
        self._is_number = np.array([*(w in compiled.number_words for w in self._numbers), False])
        outcomes = compiled.acceptor.outcomes
        self._intents = {
            intent: n for n, intent in enumerate(dict.fromkeys(o.intent for o in outcomes))
        }
        intent_of = np.array([self._intents[outcome.intent] for outcome in outcomes])
        self._said_intent, self._heard_intent = intent_of[rows[:, rv.OWN_ENDING : rv.ENDING + 1].T]
        # Two words said, and two heard.
        self._changed = np.hstack([hearing.replaced, rows[:, rv.FIRST : rv.SECOND + 1]])
        self._said, self._heard = _span_hashes(self._hashes[self._changed])

    def by_intent(self) -> dict[str, float]:
        sums = np.bincount(self._said_intent, self.errors, len(self._intents))
        return dict(zip(self._intents, sums.tolist(), strict=True))

    def of_words(self, confusion: Confusion) -> float:
        """Of all rivals that differ in the confusion's words, in either direction."""
        sides = [[self._numbers.get(word) for word in span.split()] for span in confusion.spans]
        if confusion.kind == "same-text" or any(len(side) > 2 or None in side for side in sides):
            return 0
        changed = np.array([[word for side in sides for word in (*side, NONE, NONE)[:2]]])
        (keys, errors), key = self._by_words, _unordered(*_span_hashes(self._hashes[changed]))[0]
        at = int(np.searchsorted(keys, key))
        return errors[at] if at < len(keys) and keys[at] == key else 0

    @cached_property
    def _by_words(self) -> tuple[Ints, list[float]]:
        keys, inverse = np.unique(_unordered(self._said, self._heard), return_inverse=True)
        return keys, np.bincount(inverse, self.errors).tolist()

    def bundles(self, probabilities: Doubles) -> Iterator[list[tuple[int, float]]]:
        """Rivals that differ in the same words, all numbers counting as one; the worst first.

        A bundle's members differ in direction, numbers or intents. Each comes as its likeliest
        row, by the sentences' `probabilities`, and its errors.
        """
        rows, errors = self._members(probabilities)
        changed, is_one_text = self._changed[rows], (self._said | self._heard)[rows] == 0
        general = np.where(self._is_number, 1, self._hashes)[changed].reshape(-1, 2)
        general[:, 1] *= (general != 1).any(axis=1)
        words = _unordered(*_span_hashes(general.reshape(-1, 4)))
        intents = _unordered(self._said_intent[rows], self._heard_intent[rows])
        _, bundle = np.unique(np.where(is_one_text, intents, words), return_inverse=True)
        totals, order = np.bincount(bundle, errors), np.lexsort((-errors, bundle))
        firsts = np.searchsorted(bundle[order], np.arange(len(totals) + 1))
        is_varied = np.asarray(self._is_number[changed].any(axis=1) | is_one_text)
        for number in np.argsort(-totals.round(12), kind="stable").tolist():
            members = order[firsts[number] : firsts[number + 1]]
            members = members[: _VARIED_MEMBERS if is_varied[members[0]] else _MEMBERS]
            shared = errors[members] * totals[number] / (errors[members].sum() or 1)
            yield list(zip(rows[members].tolist(), shared.tolist(), strict=True))

    def _members(self, probabilities: Doubles) -> tuple[Ints, Doubles]:
        sentences, own, other = (
            self.hearing.rows[:, rv.SENTENCE],
            self._said_intent,
            self._heard_intent,
        )
        has_number = self._is_number[self._changed].any(axis=1)
        apart = np.where(has_number, own == other, own * len(self._intents) + other)
        # One text with two meanings has no differing words, so its own stand in.
        apart = np.where(self._said | self._heard, apart, sentences)
        _, member = np.unique(self._said * 3 + self._heard + apart * 2**32, return_inverse=True)
        errors = np.bincount(member, self.errors).astype(np.float64)
        likelihood, best = probabilities[sentences] * self.hearing.rates, np.zeros(len(errors))
        np.maximum.at(best, member, likelihood)
        rows, likeliest = (
            np.zeros(len(errors), np.int64),
            np.flatnonzero(likelihood == best[member]),
        )
        rows[member[likeliest[::-1]]] = likeliest[::-1]
        return rows, errors


def _span_hashes(words: Ints) -> tuple[Ints, Ints]:
    spans = words[:, ::2] * HASH_FACTOR + words[:, 1::2]
    return spans[:, 0], spans[:, 1]


def _unordered(a: Ints, b: Ints) -> Ints:
    return np.asarray(np.minimum(a, b) * 0x2545F4914F6CDD1D + np.maximum(a, b), np.int64)
