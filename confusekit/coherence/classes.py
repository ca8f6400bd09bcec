"""Pucher et al.'s four coherences, on all of a small grammar or on a sample of a large one."""

from collections.abc import Container, Iterable, Sequence
from itertools import islice
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from confusekit.compiled_grammar import Compilation
from confusekit.distances.lane_kernels import Floats
from confusekit.forecast.prior import grammar_weights
from confusekit.grammar.model import Interpretation
from confusekit.grammar.sampling import Sampler
from confusekit.lexicon.words import Words, is_opaque
from confusekit.results import (
    Coherence,
    HeatMap,
    Inner,
    InnerCoherence,
    InterpretationPair,
    Meaning,
    Outer,
    OuterVocabulary,
    Phrase,
    PhrasePair,
    SentencePair,
)

# Up to this many sentences, the means are over all.
LISTED_SENTENCES = 500
SAMPLED_CLASSES = 100
SENTENCES_A_CLASS = 4
# Long sentences make the sample smaller, as the work is the square of its words.
_WORDS_A_CLASS = 35
_MEANINGS_A_SAMPLE = 4
# Warping states takes far longer than editing phones.
_SAMPLED_CLASSES_OTHERWISE = 30

Mask = NDArray[np.bool_]
Entry = TypeVar("Entry", bound=np.generic)


class Groups:
    """Sentences grouped by interpretation, with the distances among them."""

    def __init__(
        self,
        compiled: Compilation,
        sentences: Iterable[Words],
        kept: Container[Interpretation] = (),
    ) -> None:
        """Of a sampled sentence with many meanings, only a few count, and those that are `kept`."""
        self.sampled = compiled.acceptor.sentence_count() > LISTED_SENTENCES
        rows = sorted(
            (parse.interpretation, words, parse)
            for words in sentences
            for number, parse in enumerate(compiled.parses(words))
            if number < _MEANINGS_A_SAMPLE or not self.sampled or parse.interpretation in kept
        )
        members = list(dict.fromkeys(row[:2] for row in rows))
        self.sentences = [words for _, words in members]
        numbers = {meaning: n for n, meaning in enumerate(dict.fromkeys(m for m, _ in members))}
        self.meanings = [Meaning(meaning.intent, dict(meaning.slots)) for meaning in numbers]
        self.class_of = np.array([numbers[meaning] for meaning, _ in members], np.int64)
        self.distances = compiled.scorer.matrix(self.sentences)

        # A sentence may be active in several contexts, so rows are compared first.
        parses = [parse for _, _, parse in rows]
        meet = compiled.competition.meeting(
            parses, [compiled.parses(words) for _, words, _ in rows]
        )
        firsts = [n for n, row in enumerate(rows) if n == 0 or row[:2] != rows[n - 1][:2]]
        same = self.class_of[:, None] == self.class_of
        finite = np.isfinite(self.distances)
        self.outer = _blockwise(np.logical_or, meet, firsts) & ~same & finite
        self.inner = same & finite
        self.starts = np.flatnonzero(np.diff(self.class_of, prepend=-1)).tolist()

    def rows(self, number: int) -> slice:
        return slice(self.starts[number], (*self.starts, None)[number + 1])

    def closest_between(self, a: int, b: int, top: int) -> list[tuple[Words, Words, float]]:
        """The closest sentences of two interpretations, if they compete."""
        rows, columns = self.rows(a), self.rows(b)
        block, mask = self.distances[rows, columns], self.outer[rows, columns]
        return [
            (self.sentences[rows][i], self.sentences[columns][j], float(block[i, j]))
            for i, j in np.argwhere(mask)[np.argsort(block[mask], kind="stable")[:top]]
        ]


class Classes(Groups):
    """All of a small grammar or a sample of a large one, and the distances among its words."""

    def __init__(self, compiled: Compilation, seed: int) -> None:
        self.compiled, self.sampler = (
            compiled,
            Sampler(
                compiled.grammar,
                compiled.part(grammar_weights),
                seed,
                compiled.limits.repeats,
                compiled.limits.recursion,
            ),
        )
        if compiled.acceptor.sentence_count() > LISTED_SENTENCES:
            has_edits = compiled.scorer.edits.measure is compiled.scorer.measure
            count = SAMPLED_CLASSES if has_edits else _SAMPLED_CLASSES_OTHERWISE
            sentences = self.sampler.classes(count, SENTENCES_A_CLASS, count * _WORDS_A_CLASS)
        else:
            sentences = compiled.sentences
        super().__init__(compiled, sentences)

        self.words = sorted({word for words in sentences for word in words if not is_opaque(word)})
        self.word_distances = compiled.scorer.matrix([(word,) for word in self.words])
        word_numbers = {word: number for number, word in enumerate(self.words)}
        self.uses = np.zeros((len(self.words), len(self.meanings)), np.float32)
        for words, number in zip(self.sentences, self.class_of, strict=True):
            self.uses[[word_numbers[w] for w in words if w in word_numbers], number] = 1

    def coherence(self, closest_sentences: float | None, closest_words: float | None) -> Coherence:
        """The minimums come from the searches, which see what a sample misses."""
        rivals = _blockwise(np.logical_or, self.outer, self.starts).astype(np.float32)
        between = _pairs(self.word_distances, self.uses @ rivals @ self.uses.T > 0)
        outer, inner = _pairs(self.distances, self.outer), _pairs(self.distances, self.inner)
        within = _pairs(self.word_distances, self.uses @ self.uses.T > 0)
        return Coherence(
            Outer(_mean(outer), _least(outer, closest_sentences)),
            Inner(_mean(inner), _greatest(inner)),
            OuterVocabulary(
                _mean(between), _least(between, closest_words), int((self.uses.sum(1) > 1).sum())
            ),
            Inner(_mean(within), _greatest(within)),
            len(set(self.sentences)),
            self.sampled,
        )

    def inner_sentence_pairs(self, top: int) -> tuple[PhrasePair, ...]:
        return _closest(self.sentences, self.distances, self.inner, top)

    def inner_word_pairs(self, top: int) -> tuple[PhrasePair, ...]:
        words = [(word,) for word in self.words]
        return _closest(words, self.word_distances, self.uses @ self.uses.T > 0, top)

    def least_coherent(self, top: int) -> tuple[InnerCoherence, ...]:
        found = []
        for number, meaning in enumerate(self.meanings):
            rows = self.rows(number)
            if pairs := _closest(
                self.sentences[rows], self.distances[rows, rows], self.inner[rows, rows], None
            ):
                mean = sum(pair.distance for pair in pairs) / len(pairs)
                found.append(InnerCoherence(meaning, mean, pairs[-1].distance, pairs[0], pairs[-1]))
        return tuple(sorted(found, key=lambda inner: -inner.mean)[:top])

    def interpretation_pairs(
        self, heat_map: HeatMap, closest: Iterable[SentencePair], top: int
    ) -> tuple[InterpretationPair, ...]:
        """Of a small grammar, all; else those that the search found or the map shows."""
        if self.sampled:
            pairs = [
                (
                    heat_map.interpretations[cell.a],
                    heat_map.interpretations[cell.b],
                    cell.closest[0],
                )
                for cell in heat_map.cells
            ]
            pairs += [
                (
                    p.a.meaning,
                    p.b.meaning,
                    PhrasePair(Phrase(p.a.text), Phrase(p.b.text), p.distance),
                )
                for p in closest
            ]
            firsts: dict[frozenset[str], tuple[Meaning, Meaning, PhrasePair]] = {}
            for a, b, pair in sorted(pairs, key=lambda entry: entry[2].distance):
                firsts.setdefault(frozenset((str(a), str(b))), (a, b, pair))
            return tuple(self._sampled_pair(*entry) for entry in islice(firsts.values(), top))
        least = _blockwise(np.minimum, np.where(self.outer, self.distances, np.inf), self.starts)
        found = []
        for i, j in _ranked(least, np.isfinite(least), top):
            block = self.rows(i), self.rows(j)
            best = phrase_pair(*self.closest_between(i, j, 1)[0])
            mean = float(self.distances[block][self.outer[block]].mean())
            found.append(
                InterpretationPair(self.meanings[i], self.meanings[j], best.distance, mean, best)
            )
        return tuple(found)

    def draw(self, meaning: Meaning) -> list[Words]:
        """A few ways to say it."""
        if meaning.intent not in self.sampler.weights.commands:
            return []
        draws = self.sampler.draws(meaning.intent, meaning.slots)
        alike = (words for words, other in draws if dict(other.slots) == meaning.slots)
        return sorted(set(islice(alike, SENTENCES_A_CLASS)))

    def _sampled_pair(self, a: Meaning, b: Meaning, closest: PhrasePair) -> InterpretationPair:
        distances = self.compiled.scorer.matrix(self.draw(a), self.draw(b))
        mean = _mean(distances[np.isfinite(distances)]) or 0
        return InterpretationPair(a, b, closest.distance, max(mean, closest.distance), closest)


def _blockwise(operation: np.ufunc, table: NDArray[Entry], starts: list[int]) -> NDArray[Entry]:
    return (
        operation.reduceat(operation.reduceat(table, starts, axis=0), starts, axis=1)
        if starts
        else table
    )


def _pairs(distances: Floats, mask: Mask) -> Floats:
    return distances[np.triu(mask, 1)]


def _ranked(distances: Floats, mask: Mask, top: int | None) -> list[list[int]]:
    order = np.argsort(_pairs(distances, mask), kind="stable")[:top]
    return list(np.argwhere(np.triu(mask, 1))[order].tolist())


def _closest(
    phrases: Sequence[Words], distances: Floats, mask: Mask, top: int | None
) -> tuple[PhrasePair, ...]:
    return tuple(
        phrase_pair(phrases[a], phrases[b], distances[a, b])
        for a, b in _ranked(distances, mask, top)
    )


def phrase_pair(a: Words, b: Words, distance: float) -> PhrasePair:
    return PhrasePair(Phrase(" ".join(a)), Phrase(" ".join(b)), float(distance))


def _mean(distances: Floats) -> float | None:
    return float(distances.mean()) if distances.size else None


def _least(distances: Floats, searched: float | None) -> float | None:
    return searched if searched is not None or not distances.size else float(distances.min())


def _greatest(distances: Floats) -> float | None:
    return float(distances.max()) if distances.size else None
