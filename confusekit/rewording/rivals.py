"""The sentences of a grammar that a new wording could be taken for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import inf
from typing import NamedTuple

import numpy as np

from confusekit.automata.nearest import NearestSearch, Query, Walk
from confusekit.compiled_grammar import Compilation
from confusekit.confusions.candidates import is_listable
from confusekit.confusions.model import Parsed
from confusekit.grammar.competition import Outcome, Parse
from confusekit.grammar.context import Context
from confusekit.grammar.model import Interpretation, SlotValues
from confusekit.lexicon.words import WILDCARD, Words, is_opaque

# In a grammar that is too large to list, the default measure proposes this many meanings.
_RERANKED = 200
# Less than any two distances differ by.
_STEP = 1e-5


@dataclass(frozen=True)
class Purpose:
    """What a wording is for. Sentences of these intents, meanings or values are not its rivals."""

    intents: frozenset[str] = frozenset()
    # Intents, each only with these fixed slots.
    commands: frozenset[tuple[str, SlotValues]] = frozenset()
    meanings: frozenset[Interpretation] = frozenset()
    values: frozenset[tuple[str, str]] = frozenset()
    # It is active with these commands, or else in these contexts, or else everywhere.
    outcomes: tuple[Outcome, ...] = ()
    contexts: tuple[Context, ...] = ()


class Near(NamedTuple):
    """`said` may be taken for one command, or for two in a row."""

    said: Words
    parts: tuple[Parsed, ...]
    distance: float
    # Where a name starts in it, if it is the name that is compared.
    start: int = 0
    # Whether a wildcard of the command takes words of `said`.
    is_swallowed: bool = False

    @property
    def heard(self) -> Words:
        written = tuple(word for part in self.parts for word in part.words)
        return self.said if self.is_swallowed else written


def nearest_search(compiled: Compilation) -> NearestSearch:
    return NearestSearch(compiled.acceptor, compiled.scorer.additive.edits.alphabet)


class Rivals:
    def __init__(self, compiled: Compilation, purpose: Purpose) -> None:
        self.compiled, self.scorer, self.purpose = compiled, compiled.scorer, purpose
        competition = compiled.competition
        own = {outcome.context: outcome for outcome in purpose.outcomes}
        self._own = [Parse(Interpretation(""), outcome) for outcome in own.values()]
        active = competition.table[list(own)].any(axis=0) | (not own)
        if purpose.contexts:
            active = np.array([any(map(c.meets, purpose.contexts)) for c in competition.contexts])
        self._active = set(np.flatnonzero(active).tolist())

    @property
    def exact(self) -> bool:
        return self.scorer.measure.additive or self._is_listed

    def nearest(self, said: Words, top: int, radius: float = inf) -> list[Near]:
        """The nearest sentence of each of the `top` nearest meanings within the radius."""
        additive = self.scorer.additive
        reach = radius if additive is self.scorer else inf
        found = list(self._among_listed(said, top)) if self._is_listed else []
        if self.compiled.acceptor.has_chains or not self._is_listed:
            query = Query(self.compiled.part(nearest_search), said, reach, self.purpose.values)
            if not self._is_listed:
                walk = Walk(query, self._is_wanted)
                near = (
                    Near(said, (Parsed(n.words, n.parse),), n.distance) for n in walk.neighbours()
                )
                found += self._first_meanings(near, top if self.exact else max(top, _RERANKED))
            if self.compiled.acceptor.has_chains:
                found += self._chain(said, query, found)
        if additive is not self.scorer:
            distances = self.scorer.matrix([said], [near.heard for near in found])[0].tolist()
            found = [n._replace(distance=d) for n, d in zip(found, distances, strict=True)]
        found += self._swallowing(said)
        return self.best((near for near in found if near.distance <= radius), top)

    def best(self, found: Iterable[Near], top: int) -> list[Near]:
        """The closest for each meaning."""
        best: dict[tuple[Interpretation, ...], Near] = {}
        for near in sorted(found, key=self._closeness):
            best.setdefault(tuple(part.parse.interpretation for part in near.parts), near)
        return list(islice(best.values(), top))

    def _closeness(self, near: Near) -> tuple[bool, float, bool, int]:
        said, heard = near.said, near.heard
        is_additive = self.scorer.measure.additive
        differ = near.distance > 0 if is_additive else not self.scorer.are_homophones(said, heard)
        return (
            differ,
            round(near.distance, 6),
            said != heard or near.is_swallowed,
            near.parts[0].parse.outcome.priority,
        )

    def _is_wanted(self, outcome: Outcome) -> bool:
        return (
            outcome.context in self._active
            and outcome.intent not in self.purpose.intents
            and outcome[:2] not in self.purpose.commands
        )

    def _is_rival(self, parsed: Parsed) -> bool:
        words, parse = parsed
        if not self._is_wanted(parse.outcome) or parse.interpretation in self.purpose.meanings:
            return False
        if not self.purpose.values.isdisjoint(parse.interpretation.slots):
            return False
        competition, of_its_text = self.compiled.competition, self.compiled.parses(words)
        besides = [own for own in self._own if competition.meet(own, parse)] or [parse]
        return any(competition.applies(parse, of_its_text, beside) for beside in besides)

    def _first_meanings(self, found: Iterable[Near], count: int) -> list[Near]:
        firsts: dict[Interpretation, Near] = {}
        for near in found:
            meaning = near.parts[0].parse.interpretation
            if meaning not in firsts and self._is_rival(near.parts[0]):
                firsts[meaning] = near
                if len(firsts) == count:
                    break
        return list(firsts.values())

    @cached_property
    def _is_listed(self) -> bool:
        return not self.scorer.measure.additive and is_listable(self.compiled)

    def _swallowing(self, said: Words) -> Iterator[Near]:
        """Commands whose wildcard takes the words, unless it is a catch-all or gives way."""
        for words in self.compiled.acceptor.with_wildcards(said):
            opaque = set(filter(is_opaque, words))
            if opaque == {WILDCARD} and opaque != set(words) and words != said:
                for parse in self.compiled.parses(words):
                    parsed = Parsed(words, parse)
                    if not parse.outcome.prefers_fixed_words and self._is_rival(parsed):
                        yield Near(said, (parsed,), 0, is_swallowed=True)

    def _among_listed(self, said: Words, top: int) -> Iterator[Near]:
        sentences = self.compiled.sentences
        distances = self.scorer.matrix([said], sentences)[0]
        if not self.scorer.measure.symmetric:
            distances[self.scorer.additive.matrix([said], sentences)[0] == 0] = -1
        order = np.argsort(distances, kind="stable")[: np.isfinite(distances).sum()]
        near = (
            Near(said, (Parsed(words, parse),), 0)
            for words in map(sentences.__getitem__, order)
            for parse in self.compiled.parses(words)
        )
        yield from self._first_meanings(near, top)

    def _chain(self, said: Words, query: Query, found: list[Near]) -> list[Near]:
        """The nearest two commands in a row, if they are a risk and nearer than all found."""
        additive = self.scorer.additive
        known = min((additive.distance(said, near.heard) for near in found), default=inf)
        bound = min(known - _STEP, additive.measure.thresholds.medium)
        if bound < 0:
            return []
        chains: list[tuple[float, int, tuple[Parsed, Parsed]]] = []
        query.costs.bound = min(query.costs.bound, bound * query.search.scale + 0.5)
        seconds = Walk(query, lambda o: o.ends_chain and self._is_wanted(o))
        firsts = Walk(query, lambda o: o.leads_chain and self._is_wanted(o), seconds.from_root)
        for first in firsts.neighbours():
            if first.distance > bound + _STEP / 2:
                break
            spent = first.distance - float(seconds.from_root[first.end]) / query.search.scale
            one = Parsed(first.words, first.parse)
            for second in seconds.neighbours(first.end) if self._is_rival(one) else ():
                if spent + second.distance > bound + _STEP / 2:
                    break
                two = Parsed(second.words, second.parse)
                if self.compiled.competition.meet(one.parse, two.parse) and self._is_rival(two):
                    bound = round(spent + second.distance, 6)
                    priority = one.parse.outcome.priority + two.parse.outcome.priority
                    chains.append((bound, priority, (one, two)))
        # Of equal chains, that of the most general commands explains the most.
        best = sorted(chains, key=lambda chain: chain[:2])[:1]
        return [Near(said, parts, distance) for distance, _, parts in best]
