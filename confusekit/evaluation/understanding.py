"""Reads a transcript back through the grammar into meanings."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from confusekit.compiled_grammar import Compilation
from confusekit.confusions.model import Confusion, Parsed
from confusekit.confusions.spans import Span, differing_spans, span_texts
from confusekit.grammar.model import Interpretation
from confusekit.lexicon.words import MAX_PHRASE_WORDS, WILDCARD, Words, is_opaque
from confusekit.logs.reading import spoken_words
from confusekit.results import Kind

# The same meaning, another meaning that competes with it, or none.
Verdict = Literal["right", "wrong", "rejected"]


class Understanding:
    def __init__(self, compiled: Compilation) -> None:
        self._compiled = compiled
        self.sentence = lru_cache(2**16)(self._sentence)
        self.verdict = lru_cache(2**16)(self._verdict)

    def words(self, transcript: str) -> Words:
        return self._compiled.spelling(spoken_words(transcript, self._compiled.grammar.language))

    def meanings(self, words: Words) -> frozenset[Interpretation]:
        return frozenset(p.interpretation for p in self._compiled.parses(self.sentence(words)))

    def confusion(self, said: Words, heard: Words) -> Confusion:
        """The cause of a wrong verdict: its closest change that alone alters the meaning."""
        said, heard = self.sentence(said), self.sentence(heard)
        parts = (self._confusion(said, words) for words in self._single_changes(said, heard))
        found = [*filter(None, parts)] or [*filter(None, [self._confusion(said, heard)])]
        return min(found, key=lambda confusion: (confusion.distance, confusion.heard))

    def sound_alike(self, said: Words, heard: Words) -> bool:
        """Whether they are rivals at a high risk."""
        high = self._compiled.scorer.additive.measure.thresholds.high
        return self.verdict(said, heard) == "wrong" and self.confusion(said, heard).distance <= high

    def _sentence(self, words: Words) -> Words:
        """The grammar's sentence for the words, in which opaque words take as few as they can."""
        if len(words) > MAX_PHRASE_WORDS or self._compiled.parses(words):
            return words
        return next(iter(self._compiled.acceptor.with_wildcards(words)), words)

    def _verdict(self, said: Words, heard: Words) -> Verdict:
        if said == heard or self.meanings(said) & self.meanings(heard):
            return "right"
        said, heard = self.sentence(said), self.sentence(heard)
        # A slot that was left open is no wildcard: the engine knows its values.
        if any(is_opaque(word) and word != WILDCARD and word not in said for word in heard):
            return "rejected"
        parses = self._compiled.parses
        is_rival = any(self._compiled.competition.rivals(parses(said), parses(heard)))
        return "wrong" if is_rival else "rejected"

    def _single_changes(self, said: Words, heard: Words) -> Iterator[Words]:
        """A phrase of a list has no parts that mean something."""
        changes: list[tuple[Span, Span]] = []
        if not self._compiled.grammar.is_phrase_list:
            changes = differing_spans(said, heard)
        for (a, b), (c, d) in list(changes):
            if b - a == d - c > 1:
                changes += [((a + n, a + n + 1), (c + n, c + n + 1)) for n in range(b - a)]
        return (said[:a] + heard[c:d] + said[b:] for (a, b), (c, d) in changes)

    def _confusion(self, said: Words, heard: Words) -> Confusion | None:
        compiled = self._compiled
        for own, rival in compiled.competition.rivals(
            compiled.parses(said), compiled.parses(heard)
        ):
            distance = compiled.scorer.additive.distance(said, heard)
            kind: Kind = "sounds-alike" if distance else "homophones"
            spans = span_texts(said, heard)
            return Confusion(
                kind, Parsed(said, own), (Parsed(heard, rival),), heard, spans, distance
            )
        return None
