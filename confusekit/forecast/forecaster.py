"""Sums the expected errors of the likely sentences: by cause, by intent and in all."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np

from confusekit.automata import rivals as rv
from confusekit.automata.network import NONE, random_numbers
from confusekit.automata.pair_search import Example
from confusekit.compiled_grammar import Compilation
from confusekit.confusions.candidates import Coverage
from confusekit.confusions.group import Grouping
from confusekit.confusions.model import Confusion
from confusekit.confusions.score import score
from confusekit.confusions.verify import confusions_of
from confusekit.distances.sounds import Ints
from confusekit.forecast.estimates import estimated
from confusekit.forecast.hearing import Doubles, hear
from confusekit.forecast.prior import Prior
from confusekit.forecast.rates import odds_between, rates_of
from confusekit.forecast.usage import Usage, usage_of
from confusekit.lexicon.words import Words
from confusekit.logs.reading import LogSource
from confusekit.results import CommandRisk, Forecast

# Sentences times words. Beyond it, the overall figure comes from some of the sentences.
_MOST_WORK = 20_000_000
# A bundle's errors are shared out among this many of its members, which are verified.
# Those of numbers, and of texts with two meanings, have more.
_MEMBERS, _VARIED_MEMBERS = 8, 40
_MOST_BUNDLES = 5000


class Forecaster:
    """`said` holds the likely sentences with P(said), and `hearing` their rivals."""

    def __init__(self, compiled: Compilation, usage: LogSource | Usage | None = None) -> None:
        self.compiled = compiled
        self.usage = usage if isinstance(usage, Usage) else usage_of(compiled, usage)
        self.said = self.usage.said
        sentences = list(self.said)
        most = max(_MOST_WORK // len(compiled.acceptor.words), 100)
        if len(sentences) > most:
            sentences.sort(key=lambda w: (-self.said[w].share, zlib.crc32(ascii(w).encode())))
        self.hearing = hear(compiled, sentences[:most])
        self.shares, self._probabilities = (
            np.array([self.said[w] for w in sentences[:most]]).reshape(-1, 2).T
        )
        self.errors = self.shares[self.hearing.rows[:, rv.SENTENCE]] * self.hearing.rates
        self._numbers = {word: n for n, word in enumerate(compiled.acceptor.words)}
        self._intents = list(dict.fromkeys(o.intent for o in compiled.acceptor.outcomes))
        numbers = {intent: number for number, intent in enumerate(self._intents)}
        self._intent_of = np.array([numbers[o.intent] for o in compiled.acceptor.outcomes])
        # By intent, the errors of what only a search finds: chains, wildcards and far rivals.
        self._unsummed: defaultdict[str, float] = defaultdict(float)
        # The last stands for no word.
        self._hashes = np.append(random_numbers(len(self._numbers)), 0)

    def rivals(self, sentence: Words) -> list[tuple[Words, float]]:
        """What any sentence of the grammar is heard as, with P(heard | said), likeliest first."""
        hearing, words = hear(self.compiled, [sentence]), self.compiled.acceptor.words
        rates = hearing.rates
        return [
            (hearing.pair(r, words)[1], float(rates[r])) for r in np.argsort(-rates, kind="stable")
        ]

    def risks(self) -> Doubles:
        """For each sentence of `hearing`, the chance that it is heard in other words, wrongly."""
        rows = self.hearing.rows
        differs = (rows[:, rv.LENGTH] > 0) | (rows[:, rv.FIRST] != NONE)
        risks = np.bincount(rows[:, rv.SENTENCE], self.hearing.rates * differs, len(self.shares))
        return risks.astype(np.float64)

    def worst(self, causes: int, keep: Callable[[Confusion], bool]) -> list[Confusion]:
        """The confusions with the most expected errors, until enough causes are kept."""
        grouping, found = Grouping(self.compiled), []
        for number, members in enumerate(self._bundles()):
            if grouping.count >= causes or number >= max(_MOST_BUNDLES, 2 * causes):
                break
            kept = [c for row, errors in members for c in self._verified(row, errors) if keep(c)]
            grouping.add(kept)
            found += kept
        return list(score(self.compiled, found))

    def rated(
        self, confusions: Iterable[Confusion], keep_direction: bool = False
    ) -> Iterator[Confusion]:
        """Those of a search. The first with some words gets all errors that are summed for them."""
        rivalry = dict(zip(self.hearing.sentences, self.hearing.rivalry.tolist(), strict=True))
        smoothing, summed = self.usage.smoothing, set()

        def share_of(words: Words) -> float:
            return self.said[words].share / smoothing if words in self.said else 0

        for confusion in confusions:
            confusion = estimated(
                self.compiled, confusion, keep_direction, share_of, lambda w: rivalry.get(w, 0)
            )
            errors = confusion.errors * smoothing
            if confusion.is_reversible and self._is_whole and (total := self._summed(confusion)):
                errors = total * (confusion.words not in summed)
                summed.add(confusion.words)
            elif confusion.kind != "same-text" and (self._is_whole or not confusion.is_reversible):
                self._unsummed[confusion.a.intent] += errors
            yield confusion._replace(errors=errors)

    def summary(self, top: int) -> Forecast:
        """It includes the confusions that were `rated`."""
        hearing, prior = self.hearing, self.compiled.part(Prior)
        scale = 1 / (self.shares.sum() or 1)
        by_sentence = np.bincount(hearing.rows[:, rv.SENTENCE], self.errors, len(self.shares))
        intents = self._intent_of[hearing.rows[:, rv.OWN_ENDING]]
        errors = dict(
            zip(
                self._intents,
                np.bincount(intents, self.errors, len(self._intents)).tolist(),
                strict=True,
            )
        )
        total = float(by_sentence.sum() * scale)
        for intent, more in self._unsummed.items():
            errors[intent] += more
            total += more
        commands = []
        for intent in sorted(errors, key=lambda intent: (-round(errors[intent], 12), intent))[:top]:
            said = self._sentences_of(intent)
            if errors[intent] and (share := sum(self.said[words].share for words in said)):
                example = max(said, key=lambda words: self.said[words].probability)
                parse = next(p for p in self.compiled.parses(example) if p.outcome.intent == intent)
                text, rate = (
                    self.compiled.match(example, parse).text,
                    min(errors[intent] / share, 1),
                )
                commands.append(CommandRisk(intent, text, share, rate, 1000 * errors[intent]))
        return Forecast(
            1000 * min(total, 1),
            self.compiled.part(rates_of).condition,
            self.usage.basis,
            self.usage.summary,
            len(self.shares),
            self._is_whole and not prior.sampled_intents,
            tuple(commands),
        )

    def _sentences_of(self, intent: str) -> list[Words]:
        parses, drawn = self.compiled.parses, self.compiled.part(Prior).of_intent(intent)
        used = (
            w for w in self.usage.sentences if any(p.outcome.intent == intent for p in parses(w))
        )
        return list(dict.fromkeys([*drawn, *used]))

    @property
    def _is_whole(self) -> bool:
        return len(self.shares) == len(self.said)

    def _span_hashes(self, hashes: Ints) -> tuple[Ints, Ints]:
        heard = self.hearing.rows[:, rv.FIRST : rv.SECOND + 1]
        said_hash, heard_hash = (
            _span_hash(hashes[side]) for side in (self.hearing.replaced, heard)
        )
        return said_hash, heard_hash

    @cached_property
    def _by_words(self) -> tuple[Ints, list[float]]:
        keys, inverse = np.unique(_unordered(*self._span_hashes(self._hashes)), return_inverse=True)
        return keys, np.bincount(inverse, self.errors).tolist()

    def _summed(self, confusion: Confusion) -> float:
        sides = [[self._numbers.get(word) for word in span.split()] for span in confusion.spans]
        if confusion.kind == "same-text" or any(len(side) > 2 or None in side for side in sides):
            return 0
        said, heard = _span_hash(
            self._hashes[np.array([[*side, NONE, NONE][:2] for side in sides])]
        )[:, None]
        (keys, errors), key = self._by_words, _unordered(said, heard)[0]
        at = int(np.searchsorted(keys, key))
        return errors[at] if at < len(keys) and keys[at] == key else 0

    def _bundles(self) -> Iterator[list[tuple[int, float]]]:
        """Rivals that differ in the same words, all numbers counting as one; the worst first.

        A bundle's members differ in direction, numbers or intents. Each comes as its likeliest row.
        """
        rows, errors = self.hearing.rows, self.errors
        is_number = np.array(
            [*(word in self.compiled.number_words for word in self._numbers), False]
        )
        changed = np.hstack([self.hearing.replaced, rows[:, rv.FIRST : rv.SECOND + 1]])
        has_number = np.asarray(is_number[changed].any(axis=1))
        said, heard = self._span_hashes(self._hashes)
        own, other = (self._intent_of[rows[:, column]] for column in (rv.OWN_ENDING, rv.ENDING))
        intents = np.where(has_number, own == other, own * len(self._intents) + other)
        # One text with two meanings has no differing words, so its own stand in.
        intents = np.where(said | heard, intents, rows[:, rv.SENTENCE])
        _, member = np.unique(said * 3 + heard + intents * 2**32, return_inverse=True)
        member_errors = np.bincount(member, errors)
        likelihood = self._probabilities[rows[:, rv.SENTENCE]] * self.hearing.rates
        best = np.zeros(len(member_errors))
        np.maximum.at(best, member, likelihood)
        examples = np.zeros(len(member_errors), np.int64)
        candidates = np.flatnonzero(likelihood == best[member])[::-1]
        examples[member[candidates]] = candidates

        general = np.where(is_number, 1, self._hashes)[changed[examples]].reshape(-1, 2)
        general[:, 1] *= (general != 1).any(axis=1)
        keys = _unordered(*_span_hash(general).reshape(-1, 2).T)
        # One text with two meanings has no words to go by.
        keys = np.where(keys, keys, _unordered(own, other)[examples] + 1)
        _, bundle = np.unique(keys, return_inverse=True)
        totals = np.bincount(bundle, member_errors)
        order = np.lexsort((-member_errors, bundle))
        firsts = np.searchsorted(bundle[order], np.arange(len(totals) + 1))
        is_varied = has_number | (said | heard == 0)
        for number in np.argsort(-totals.round(12), kind="stable").tolist():
            members = order[firsts[number] : firsts[number + 1]]
            members = members[: _VARIED_MEMBERS if is_varied[examples[members[0]]] else _MEMBERS]
            shared = member_errors[members] * totals[number] / (member_errors[members].sum() or 1)
            yield list(zip(examples[members].tolist(), shared.tolist(), strict=True))

    def _verified(self, row: int, errors: float) -> list[Confusion]:
        compiled, hearing = self.compiled, self.hearing
        said, heard = hearing.pair(row, compiled.acceptor.words)
        distance = compiled.scorer.additive.distance(said, heard)
        found = confusions_of(compiled, Example(said, heard, distance, said), "command", Coverage())
        endings = hearing.rows[row, rv.OWN_ENDING : rv.ENDING + 1].tolist()
        intents = tuple(sorted(compiled.acceptor.outcome(ending).intent for ending in endings))
        for confusion in sorted(found, key=lambda confusion: confusion.intents != intents)[:1]:
            odds = odds_between(compiled, said, heard, distance)
            rate = hearing.rate_where_active(row, odds)
            errors *= rate / hearing.rate_where_active(row, hearing.odds[row])
            return [confusion._replace(rate=rate, said=self.said[said].share, errors=errors)]
        return []


def _span_hash(words: Ints) -> Ints:
    return words[:, 0] * 0x1F3D5B79A2C4E687 + words[:, 1]


def _unordered(a: Ints, b: Ints) -> Ints:
    return _span_hash(np.column_stack([np.minimum(a, b) * 0x2545F4914F6CDD1D, np.maximum(a, b)]))
