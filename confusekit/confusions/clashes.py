"""Decides whether two sentences are a confusion."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import combinations, count, product
from typing import NamedTuple, TypeAlias

from confusekit.automata.acceptor import Reading
from confusekit.compiled_grammar import Study
from confusekit.lexicon.words import Words

# A third sentence lies between two if the way through it is at most this much longer.
_DETOUR = 1.15
# Between longer stretches than this, only the ends are tried.
_SPLIT_WORDS = 6
_READINGS_COMPARED = 12

Span: TypeAlias = tuple[int, int]


class Said(NamedTuple):
    words: Words
    reading: Reading


class Clash(NamedTuple):
    """Sentences that compete and differ in meaning. In a chain, `b` has two commands."""

    a: Said
    b: tuple[Said, ...]

    @property
    def b_words(self) -> Words:
        return tuple(word for said in self.b for word in said.words)

    @property
    def intents(self) -> tuple[str, str]:
        a, b = self.a.reading.interpretation.intent, self.b_intent
        return min(a, b), max(a, b)

    @property
    def b_intent(self) -> str:
        return " + ".join(said.reading.interpretation.intent for said in self.b)

    @property
    def differing_values(self) -> set[tuple[str, str]]:
        others = {mark for said in self.b for mark in said.reading.interpretation.slots}
        return others.symmetric_difference(self.a.reading.interpretation.slots)


def differing_spans(a: Words, b: Words) -> list[tuple[Span, Span]]:
    """The stretches of each sentence that are left once shared words are trimmed."""
    head, tail = shared_ends(a, b)
    left, right = a[head : len(a) - tail], b[head : len(b) - tail]
    if set(left).isdisjoint(right):
        return [((head, len(a) - tail), (head, len(b) - tail))] if left or right else []
    steps = SequenceMatcher(None, left, right, autojunk=False).get_opcodes()
    return [
        ((head + i, head + j), (head + k, head + m))
        for step, i, j, k, m in steps
        if step != "equal"
    ]


def span_texts(a: Words, b: Words) -> tuple[str, str]:
    spans = differing_spans(a, b)
    left, right = (
        " … ".join(" ".join(words[slice(*pair[side])]) for pair in spans).strip()
        for side, words in enumerate((a, b))
    )
    return left, right


class Judge:
    def __init__(self, study: Study) -> None:
        self.readings, self.competes = study.readings, study.automaton.competes
        self.text_is_meaning = study.grammar.text_is_meaning
        self.distance = study.scorer.additive.distance

    def clashes(self, a: Words, b: Words) -> list[Clash]:
        """Two ways of saying one thing are no confusion, whatever else either may mean."""
        if a == b and self.text_is_meaning:
            return []
        lefts, rights = self.readings(a), self.readings(b)
        some_lefts, some_rights = _some(lefts), _some(rights)
        if a == b:
            others = [reading for reading in lefts if reading not in some_lefts]
            pairs = [*combinations(some_lefts, 2), *product(_some(some_lefts, 1), others)]
        else:
            pairs = list(product(some_lefts, some_rights))
        return [
            Clash(Said(a, left), (Said(b, right),))
            for left, right in pairs
            if left.interpretation != right.interpretation
            and self._compete(left, right)
            and not self._overridden(left, some_lefts, right)
            and not self._overridden(right, some_rights, left)
            and (
                a == b
                or not (
                    self._also_means(rights, left, right) or self._also_means(lefts, right, left)
                )
            )
        ]

    def chain_clashes(self, single: Words, chain: Words) -> list[Clash]:
        """A chain counts if it is closer to the command than either of its parts is."""
        if single != chain and (self.readings(chain) or any(self._chains(single))):
            return []
        return [
            Clash(Said(single, reading), parts)
            for parts in self._chains(chain)
            if all(
                self.distance(single, part.words) > self.distance(single, chain) for part in parts
            )
            for reading in self.readings(single)
            if all(
                self._compete(reading, part.reading)
                and reading.outcome.intent != part.reading.outcome.intent
                for part in parts
            )
        ]

    def is_composite(self, clashes: list[Clash]) -> bool:
        """Whether a rival of both sentences lies between them, and makes a closer pair."""
        a, b = clashes[0].a.words, clashes[0].b_words
        head, tail = shared_ends(a, b)
        if max(len(a), len(b)) - head - tail < 2:
            return False
        longest = self.distance(a, b) * _DETOUR
        for i, j in product(_splits(head, len(a) - tail), _splits(head, len(b) - tail)):
            for between in (a[:i] + b[j:], b[:j] + a[i:]):
                if between not in (a, b) and self._rivals_both(self.readings(between), clashes):
                    legs = self.distance(a, between), self.distance(between, b)
                    if sum(legs) <= longest and any(
                        leg <= longest / _DETOUR and self.clashes(end, between)
                        for leg, end in zip(legs, (a, b), strict=True)
                    ):
                        return True
        return False

    def _rivals_both(self, readings: list[Reading], clashes: list[Clash]) -> bool:
        return all(
            any(
                all(self._compete(r, said.reading) for said in (clash.a, *clash.b))
                for r in readings
            )
            for clash in clashes
        )

    def _chains(self, words: Words) -> Iterator[tuple[Said, Said]]:
        for split in range(1, len(words)):
            for first in self.readings(words[:split]):
                for second in self.readings(words[split:]):
                    if (
                        first.outcome.leads_chain
                        and second.outcome.ends_chain
                        and self._compete(first, second)
                    ):
                        yield Said(words[:split], first), Said(words[split:], second)

    def _compete(self, a: Reading, b: Reading) -> bool:
        return bool(self.competes[a.outcome.context, b.outcome.context])

    def _also_means(self, readings: list[Reading], meaning: Reading, where: Reading) -> bool:
        return any(
            r.interpretation == meaning.interpretation and self._compete(r, where) for r in readings
        )

    def _overridden(self, reading: Reading, of_same_text: list[Reading], rival: Reading) -> bool:
        """Whether a more specific command takes this text wherever the rival is active."""
        return any(
            other.outcome.priority > reading.outcome.priority
            and other.outcome.override_key == reading.outcome.override_key
            and other.outcome.context == rival.outcome.context
            for other in of_same_text
        )


def _some(readings: list[Reading], most: int = _READINGS_COMPARED) -> list[Reading]:
    """The first few of each context, so that a text of many meanings costs less than all pairs."""
    if len(readings) <= most:
        return readings
    places: defaultdict[int, Iterator[int]] = defaultdict(count)
    return [reading for reading in readings if next(places[reading.outcome.context]) < most]


def shared_ends(a: Words | str, b: Words | str) -> tuple[int, int]:
    """The lengths of the common start, and of the common end of what is left."""
    head, tail, shorter = 0, 0, min(len(a), len(b))
    while head < shorter and a[head] == b[head]:
        head += 1
    while head + tail < shorter and a[-1 - tail] == b[-1 - tail]:
        tail += 1
    return head, tail


def _splits(start: int, end: int) -> list[int]:
    return [at for at in range(start, end + 1) if min(at - start, end - at) <= _SPLIT_WORDS // 2]
