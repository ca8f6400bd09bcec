"""Sums the expected errors of the likely sentences: by cause, by intent and in all."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from confusekit.automata import rivals as rv
from confusekit.automata.network import NONE
from confusekit.automata.pair_search import Example
from confusekit.compiled_grammar import Compilation
from confusekit.confusions.candidates import Coverage
from confusekit.confusions.group import Grouping, number_family
from confusekit.confusions.model import Confusion
from confusekit.confusions.score import score
from confusekit.confusions.verify import confusions_of
from confusekit.forecast.estimates import estimated
from confusekit.forecast.hearing import Doubles, hear
from confusekit.forecast.prior import Prior
from confusekit.forecast.rates import odds_between, rates_of
from confusekit.forecast.sums import Sums
from confusekit.forecast.usage import Usage, usage_of
from confusekit.lexicon.words import Words
from confusekit.logs.reading import LogSource
from confusekit.results import CommandRisk, Forecast

# Sentences times words. Beyond it, the overall figure comes from some of the sentences.
_MOST_WORK = 20_000_000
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
        self._sums = Sums(compiled, self.hearing, self.errors)
        # By intent, the errors of what only a search finds: chains, wildcards and far rivals.
        self._unsummed: defaultdict[str, float] = defaultdict(float)

    def risks(self) -> Doubles:
        """For each sentence of `hearing`, the chance that it is heard in other words, wrongly."""
        rows = self.hearing.rows
        differs = (rows[:, rv.LENGTH] > 0) | (rows[:, rv.FIRST] != NONE)
        risks = np.bincount(rows[:, rv.SENTENCE], self.hearing.rates * differs, len(self.shares))
        return risks.astype(np.float64)

    def worst(self, causes: int, keep: Callable[[Confusion], bool]) -> list[Confusion]:
        """The confusions with the most expected errors, until enough causes are kept."""
        grouping, found = Grouping(self.compiled), []
        for number, members in enumerate(self._sums.bundles(self._probabilities)):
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
            if (
                confusion.is_reversible
                and self._is_whole
                and (total := self._sums.of_words(confusion))
            ):
                errors = total * (confusion.words not in summed)
                summed.add(confusion.words)
            elif confusion.kind != "same-text" and (self._is_whole or not confusion.is_reversible):
                self._unsummed[confusion.a.intent] += errors
            yield confusion._replace(errors=errors)

    def joined(self, worst: list[Confusion], searched: Iterable[Confusion]) -> list[Confusion]:
        """What both found counts once, but the search knows all the intents that it affects."""
        compiled = self.compiled

        def key(confusion: Confusion) -> object:
            if confusion.kind == "same-text":
                return confusion.intents, confusion.parting and confusion.words
            if confusion.is_reversible and (family := number_family(compiled, confusion)):
                # The errors of all numbers are shared out among a few of them.
                numbers = compiled.number_words.keys()
                return family, frozenset(frozenset(s.split() - numbers) for s in confusion.spans)
            return confusion.is_reversible, confusion.words

        summed = set(map(key, worst))
        return worst + [c._replace(errors=0) if key(c) in summed else c for c in searched]

    def summary(self, top: int) -> Forecast:
        """It includes the confusions that were `rated`."""
        prior, errors = self.compiled.part(Prior), self._sums.by_intent()
        total = float(self.errors.sum() / (self.shares.sum() or 1))
        for intent, more in self._unsummed.items():
            errors[intent] += more
            total += more
        commands = []
        for intent in sorted(errors, key=lambda intent: (-round(errors[intent], 12), intent))[:top]:
            said = self._sentences_of(intent)
            if errors[intent] and (share := sum(self.said[words].share for words in said)):
                example = max(said, key=lambda words: self.said[words].probability)
                parse = next(p for p in self.compiled.parses(example) if p.outcome.intent == intent)
                text = self.compiled.match(example, parse).text
                rate = min(errors[intent] / share, 1)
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
