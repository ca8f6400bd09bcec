"""P(said) without usage: each intent's sentences, all of them or an even sample."""

import threading
import zlib
from collections.abc import Mapping
from math import ceil
from typing import NamedTuple, TypeAlias

from confusekit.compiled_grammar import Compilation
from confusekit.grammar.sampling import Sampler
from confusekit.grammar.tree import nesting_limit
from confusekit.grammar.weights import Weights
from confusekit.lexicon.words import Words

# Sentences for the whole grammar, shared out by probability. One with few more is listed whole.
SAMPLE_SIZE = 2500
_LISTED_WHOLE = 10_000
# However small an intent's share, it gets a few.
_LEAST_DRAWS, _ALWAYS_LISTED = 4, 8


class Likelihood(NamedTuple):
    """`share` is of all utterances, and includes the sentences that a drawn one stands for."""

    share: float
    # Of this very sentence, which makes it the better example.
    probability: float


Said: TypeAlias = Mapping[Words, Likelihood]


def add_to(said: dict[Words, Likelihood], more: Said, weight: float = 1) -> None:
    for words, (share, probability) in more.items():
        before = said.get(words, (0, 0))
        said[words] = Likelihood(before[0] + weight * share, before[1] + weight * probability)


class Prior:
    """An intent's sample depends on that intent alone, so two versions of a grammar compare."""

    def __init__(self, compiled: Compilation) -> None:
        self.compiled, self.weights = compiled, compiled.part(grammar_weights)
        limits = compiled.limits
        self._sampler = Sampler(compiled.grammar, self.weights, 0, limits.repeats, limits.recursion)
        self._lists_all = compiled.acceptor.sentence_count() <= _LISTED_WHOLE
        self._sentences: dict[str, Said] = {}
        self._lock = threading.Lock()
        self.sampled_intents: set[str] = set()

    def of_intent(self, intent: str) -> Said:
        with self._lock:
            if intent not in self._sentences:
                with nesting_limit(self.weights.commands[intent][0].position):
                    self._sentences[intent] = self._drawn(intent)
            return self._sentences[intent]

    def least(self, intent: str) -> float:
        """For a sentence that was not drawn: its intent's share, spread over all its sentences."""
        with self._lock:
            count = sum(self._sampler.count(c.body) for c in self.weights.commands[intent])
        return self.weights.intents[intent] / max(count, 1)

    def _drawn(self, intent: str) -> Said:
        sampler, share = self._sampler, self.weights.intents[intent]
        sampler.restart(zlib.crc32(intent.encode(errors="replace")))
        commands, chances = self.weights.commands[intent], self.weights.of_commands(intent)
        size = max(SAMPLE_SIZE * share, _LEAST_DRAWS)
        said: dict[Words, Likelihood] = {}
        for command, chance in zip(commands, chances, strict=True):
            draws = ceil(size * chance)
            most = _LISTED_WHOLE if self._lists_all else max(2 * draws, _ALWAYS_LISTED)
            if sampler.count(command.body) <= most:
                rows = [(tuple(text.split()), p, p) for text, p in sampler.listed(command.body)]
            else:
                self.sampled_intents.add(intent)
                drawn = (sampler.draw(command, {}) for _ in range(draws))
                rows = [(words, 1 / draws, p) for words, p in drawn]
            for words, part, probability in rows:
                if words:
                    old = said.get(words, (0, 0))
                    said[words] = Likelihood(
                        old[0] + chance * part, max(old[1], chance * probability)
                    )
        scale = share / (sum(likelihood.share for likelihood in said.values()) or 1)
        return {words: Likelihood(scale * a, share * b) for words, (a, b) in said.items() if a}


def grammar_weights(compiled: Compilation) -> Weights:
    return Weights(compiled.grammar)
