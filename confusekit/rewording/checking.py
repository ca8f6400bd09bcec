"""Finds the changes that would end a confusion, and checks each by searching again."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from confusekit.compiled_grammar import Compilation
from confusekit.confusions.model import Confusion
from confusekit.confusions.spans import differing_spans, shared_ends
from confusekit.forecast.rates import odds_between
from confusekit.lexicon.words import Words
from confusekit.rewording.changes import Change, Changes
from confusekit.rewording.derivations import Derivation, Leaf, derivation_of, text_key
from confusekit.rewording.naturalness import is_natural
from confusekit.rewording.rivals import Near, Purpose, Rivals
from confusekit.rewording.syllables import count_syllables
from confusekit.rewording.tree_index import TreeIndex

_RIVALS = 4
# Rivals up to this many times the threshold are no clash, but still cost errors.
_REACH = 1.6
# A step down the thesaurus's order weighs as much as this many syllables.
RANK_COST = 0.3
_MOST_TRIED = 8


class Side(NamedTuple):
    """One sentence of a confusion, its words that differ, and the other sentences."""

    source: Derivation
    span: range
    others: tuple[Derivation, ...]
    rival: Words

    @property
    def differing_leaves(self) -> list[Leaf]:
        span = self.span
        return [x for x in self.source.leaves if x.start < span.stop and span.start < x.end]


class Checked(NamedTuple):
    """A change that makes no clash. `odds` are those of the rivals of its result."""

    change: Change
    syllables: int
    odds: float

    @property
    def cost(self) -> float:
        return self.syllables + RANK_COST * self.change.rank


def index_of(compiled: Compilation) -> TreeIndex:
    return TreeIndex(compiled.grammar, compiled.nodes)


class Checker:
    """A sentence is safe if no rival is within `threshold` of the words that changed."""

    def __init__(
        self,
        compiled: Compilation,
        threshold: float | None = None,
        allows: Callable[[Change], bool] = lambda change: True,
    ) -> None:
        self.allows = allows
        self.compiled, self.scorer, self.index = compiled, compiled.scorer, compiled.part(index_of)
        self.threshold = self.scorer.measure.thresholds.lint if threshold is None else threshold
        self.changes = Changes(self.index)
        self.derivation = cache(partial(derivation_of, compiled))
        self._rivals = cache(lambda purpose: Rivals(compiled, purpose))
        self._nearest = cache(lambda purpose, *query: self._rivals(purpose).nearest(*query))

    def sides(self, confusion: Confusion) -> list[Side]:
        parts = [self.derivation(parsed) for parsed in (confusion.a, *confusion.b)]
        sources = [source for source in parts if source]
        if len(sources) < len(parts):
            return []
        said, written = sources[0].words, tuple(word for b in sources[1:] for word in b.words)
        spans = differing_spans(said, written)
        left, right = (
            range(spans[0][n][0], spans[-1][n][1]) if spans else _parting(confusion, some)
            for n, some in enumerate((sources[:1], sources[1:]))
        )
        found, start = [Side(sources[0], left, tuple(sources[1:]), confusion.heard)], 0
        for source in sources[1:]:
            span = range(max(right.start - start, 0), min(right.stop - start, len(source.words)))
            found.append(Side(source, span, (sources[0],), said))
            start += len(source.words)
        return found

    def candidates(self, side: Side) -> Iterator[list[Change]]:
        """For each kind of change in the order of preference, the cheapest first."""
        source, span, changes = side.source, side.span, self.changes
        built_in = self.compiled.grammar.built_in_files
        if all(
            not leaf.node.position or leaf.node.position.file in built_in for leaf in source.leaves
        ):
            return
        letters = list(changes.letter_words(source, span))
        for found in (
            changes.drops(source, span),
            changes.requirements(source),
            letters or changes.rewordings(source, span),
        ):
            own = [change for change in found if self._is_own(change, side) and self.allows(change)]
            own = [change for change in own if is_natural(change, self.compiled.grammar)]
            yield sorted(own, key=lambda c: self.syllables(c) + RANK_COST * c.rank)

    def safe(self, changes: list[Change], side: Side) -> Iterator[Checked]:
        """Those of the first few that part the pair, and bring no other within the threshold."""
        apart = (c for c in changes if self.scorer.distance(c.result, side.rival) > self.threshold)
        for checked in filter(None, map(self.checked, islice(apart, _MOST_TRIED))):
            # The old rival counts however far it now is.
            yield checked._replace(
                odds=max(checked.odds, self.odds(checked.change.result, side.rival))
            )

    def checked(self, change: Change) -> Checked | None:
        if change.kind == "reword" and self.compiled.parses(change.result):
            return None  # It is taken, or it is a synonym and the old words need only be dropped.
        near = self._clashes(change, change.source, change.result, self.threshold * _REACH)
        if any(rival.distance <= self.threshold for rival in near) or any(
            self._clashes(change, source, result, self.threshold)
            for source, result in change.others
            if result != change.result
        ):
            return None
        odds = sum(self.odds(rival.said, rival.heard) for rival in near)
        return Checked(change, self.syllables(change), odds)

    def odds(self, said: Words, heard: Words) -> float:
        distance = self.scorer.additive.distance(said, heard)
        return odds_between(self.compiled, said, heard, distance)

    def syllables(self, change: Change) -> int:
        pronouncer = self.scorer.pronouncer
        old, new = (count_syllables(pronouncer, w) for w in (change.source.words, change.result))
        return new - old

    def purpose(self, change: Change, source: Derivation) -> Purpose:
        """Sentences that go through the changed words are no rivals of the new ones."""
        outcome = self.compiled.competition.outcome_of(source.command)
        return Purpose(
            commands=frozenset(() if change.outputs else [outcome[:2]]),
            meanings=frozenset([source.meaning]),
            values=frozenset(change.outputs),
            outcomes=(outcome,),
        )

    def _clashes(
        self, change: Change, source: Derivation, said: Words, radius: float
    ) -> list[Near]:
        purpose = Purpose(meanings=frozenset([source.meaning]))
        purpose = purpose if change.kind == "say" else self.purpose(change, source)
        found: list[Near] = self._nearest(purpose, said, _RIVALS, radius)
        if change.kind != "drop":
            return found
        # A synonym may have rivals that have nothing to do with the words that it stands in for.
        head, tail = shared_ends(source.words, said)
        return [
            near
            for near in found
            if not (spans := differing_spans(said, near.heard))
            or any(_meet(left, (head, len(said) - tail)) for left, _ in spans)
        ]

    def _is_own(self, change: Change, side: Side) -> bool:
        """The user can edit its words, and the rival does not share them."""
        built_in = self.compiled.grammar.built_in_files
        places = {leaf.position for leaf in change.leaves}
        if any(not place or place.file in built_in for place in places):
            return False
        if change.kind == "reword" and not change.wordings:
            return side.source.command.position.file not in built_in  # It needs a new template.
        keys = set(map(text_key, change.leaves))
        for other in side.others:
            if any(text_key(leaf.node) in keys for leaf in other.leaves):
                return False
            is_same_template = other.command.position == side.source.command.position
            if change.kind == "require" and is_same_template and not change.outputs:
                return False
        return True


def _meet(a: tuple[int, int], b: tuple[int, int]) -> bool:
    """An empty span meets those that it touches."""
    overlap = min(a[1], b[1]) - max(a[0], b[0])
    return overlap > 0 or (overlap == 0 and (a[0] == a[1] or b[0] == b[1]))


def _parting(confusion: Confusion, sources: list[Derivation]) -> range:
    """Of one text with two meanings, the words that are read in two ways."""
    words = tuple(word for source in sources for word in source.words)
    part, first = tuple(confusion.spans[0].split()), sources[0]
    starts = [n for n in range(len(words)) if words[n : n + len(part)] == part]
    # The words may come twice, as the name of a room and of a device in it.
    differing = {
        leaf.start
        for leaf in first.leaves
        if not confusion.differing_values.isdisjoint(first.outputs_of(leaf))
    }
    starts.sort(key=lambda start: start not in differing)
    return next((range(start, start + len(part)) for start in starts), range(len(words)))
