"""Chooses the wordings with the least predicted confusion."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations, groupby, product
from typing import Unpack

import numpy as np

from confusekit.arguments import several
from confusekit.distances.options import ScoringOptions, make_scorer
from confusekit.distances.scorer import Scorer
from confusekit.errors import InputError, Position
from confusekit.formats.loading import Paths, Slots, load_grammar
from confusekit.grammar.model import DEFAULT_LANGUAGE, Command, Grammar
from confusekit.grammar.tree import Text
from confusekit.lexicon.languages import resolve_language
from confusekit.lexicon.pronouncer import Unpronounceable
from confusekit.lexicon.words import split_words
from confusekit.measures.costs import Risk
from confusekit.rewording.basis import Basis, basis_of
from confusekit.rewording.candidates import (
    Candidate,
    Need,
    list_candidates,
    load_candidates,
    name_needs,
)
from confusekit.rewording.choosing import Group, choose
from confusekit.rewording.pins import pinned_by
from confusekit.rewording.rates import confusion_rates, rival_rates
from confusekit.rewording.wordings import SAMPLE

CLOSEST_PAIRS = 5


@dataclass(frozen=True)
class Wording:
    """`alternatives` counts the other candidates for its meaning."""

    text: str
    meaning: str
    position: Position
    pinned: bool
    alternatives: int


@dataclass(frozen=True)
class WordingPair:
    """`sentences` are the closest that the two can be said."""

    a: Wording
    b: Wording
    sentences: tuple[str, str]
    distance: float
    risk: Risk


@dataclass(frozen=True)
class Selection:
    """`confusion` is the predicted share of utterances that are taken for another meaning."""

    wordings: tuple[Wording, ...]
    confusion: float
    closest: tuple[WordingPair, ...]


@dataclass(frozen=True)
class Optimization:
    """`before` has the wordings that are listed first; `exact` says that `after` is the best."""

    # From each meaning to its wording in `after`.
    choice: dict[str, str]
    before: Selection
    after: Selection
    exact: bool
    # Synonyms (side `a`) to drop if the others are kept, each with the rival that it sounds like.
    droppable: tuple[WordingPair, ...]
    candidates: int
    pick: int | None
    basis: Basis


def optimize(
    source: Grammar | Paths | Mapping[str, object],
    /,
    *,
    pick: int | None = None,
    pin: Iterable[str] = (),
    slots: Slots = None,
    context: Iterable[str] = (),
    input_format: str | None = None,
    columns: Iterable[str] = (),
    **options: Unpack[ScoringOptions],
) -> Optimization:
    """Choose a wording for each meaning or, with `pick`, that many of the meanings as well.

    `source` is a grammar, or a mapping from names to candidates. A pin is a wording that stays, a
    name whose first wording stays, or `name=wording`.
    """
    if (input_format or columns) and not isinstance(source, Grammar | Mapping):
        source = load_grammar(
            source,
            language=options.get("language"),
            slots=slots,
            context=context,
            input_format=input_format,
            columns=columns,
        )
        slots, context = None, ()
    grammar = load_candidates(source, options.get("language"), slots, context)
    scorer = make_scorer(grammar, **options)
    candidates = list_candidates(grammar, with_values=pick is None)
    pinned = {number for text in several(pin) for number in pinned_by(text, candidates)}
    try:
        problem = _Problem(scorer, candidates, pinned, grammar.text_is_meaning)
    except Unpronounceable as error:
        users = (c for c in candidates if any(error.word in words for words in c.sentences))
        raise InputError(error.cause, next(users, candidates[0]).position) from None
    after, proved = problem.one_each() if pick is None else problem.pick(pick)
    notes = list(grammar.notes)
    if sampled := any(candidate.sampled for candidate in candidates):
        notes.append(f"a wording with many sentences is judged by up to {SAMPLE} of them")
    if pick is None and len(after) == len(candidates):
        notes.append("nothing to choose: list several wordings for a meaning, or use --pick K")
    result = problem.selection(after)
    choice: dict[str, str] = {}
    for wording in result.wordings:
        choice.setdefault(wording.meaning, wording.text)
    return Optimization(
        choice=choice,
        before=problem.selection(problem.firsts()[:pick]),
        after=result,
        exact=proved and not sampled,
        droppable=problem.droppable(after) if pick is None else (),
        candidates=len(candidates),
        pick=pick,
        basis=basis_of(scorer, (w for c in candidates for w in c.sentences), notes),
    )


def most_distinct(
    phrases: Iterable[str], k: int, /, *, pin: Iterable[str] = (), **options: Unpack[ScoringOptions]
) -> list[str]:
    """The `k` phrases that are least confused with each other, in the order given."""
    place = Position("<phrases>")
    commands = tuple(Command(text, Text(text), place) for text in several(phrases))
    if not commands:
        raise InputError("give at least one phrase to pick from")
    for command in commands:
        if not split_words(command.intent):
            raise InputError(f"{command.intent!r} has nothing to pronounce")
    language = resolve_language(options.get("language") or DEFAULT_LANGUAGE)
    return list(optimize(Grammar(commands, language, "phrases"), pick=k, pin=pin, **options).choice)


class _Problem:
    """Holds the pinned candidates first; `order` gives each one's place in the files."""

    def __init__(
        self, scorer: Scorer, candidates: list[Candidate], pinned: set[int], text_is_meaning: bool
    ) -> None:
        self.scorer, self.names = scorer, name_needs(candidates)
        self.order = sorted(range(len(candidates)), key=lambda number: number not in pinned)
        self.candidates, self.pins = [candidates[number] for number in self.order], len(pinned)
        self.settled = {candidate.need for candidate in self.candidates[: self.pins]}
        self.counts = Counter(candidate.need for candidate in candidates)
        self.rates = rival_rates(scorer, self.candidates, text_is_meaning)

    def firsts(self) -> list[int]:
        """The pins, and the first wording of each other meaning."""
        firsts: dict[Need, int] = {}
        for number, candidate in enumerate(self.candidates):
            if candidate.need not in self.settled:
                firsts.setdefault(candidate.need, number)
        return [*range(self.pins), *firsts.values()]

    def one_each(self) -> tuple[list[int], bool]:
        groups = [Group(0, self.pins, self.pins)]
        for need, members in groupby(c.need for c in self.candidates[self.pins :]):
            start = groups[-1].stop
            groups.append(Group(start, start + len(list(members)), int(need not in self.settled)))
        return choose(self.rates, groups)

    def pick(self, count: int) -> tuple[list[int], bool]:
        most = len(self.firsts())
        if not max(self.pins, 1) <= count <= most:
            least = f"{self.pins}, the number of pins," if self.pins else "1"
            raise InputError(f"pick must be from {least} to {most:,}, not {count}")
        synonyms: dict[Need, list[int]] = {}
        for number, candidate in enumerate(self.candidates):
            synonyms.setdefault(candidate.need, []).append(number)
        for a, b in (pair for group in synonyms.values() for pair in combinations(group, 2)):
            if b >= self.pins:
                # More than any other pick could add, so that no meaning is picked twice.
                self.rates[a, b] = self.rates[b, a] = count
        free = Group(self.pins, len(self.rates), count - self.pins)
        return choose(self.rates, [Group(0, self.pins, self.pins), free])

    def selection(self, chosen: list[int]) -> Selection:
        chosen = sorted(chosen, key=self.order.__getitem__)
        numbers, total = np.array(chosen), 0.0
        worst: list[tuple[float, int, int]] = []
        for place, number in enumerate(chosen):
            later = numbers[place + 1 :]
            row = self.rates[number, later]
            total += 2 * float(row.sum(dtype=np.float64))
            highest = np.argsort(-row, kind="stable")[:CLOSEST_PAIRS]
            worst += [(-row[n], number, int(later[n])) for n in highest if row[n]]
        pairs = tuple(self._pair(a, b) for _, a, b in sorted(worst)[:CLOSEST_PAIRS])
        # Taken as odds, because the rates of many rivals can add up to more than 1.
        odds = total / len(chosen)
        return Selection(tuple(map(self._wording, chosen)), odds / (1 + odds), pairs)

    def droppable(self, chosen: list[int]) -> tuple[WordingPair, ...]:
        """Drop the worst spare wording until none is at risk, then take back those now safe."""
        thresholds = self.scorer.measure.thresholds
        at_risk = self.rates >= confusion_rates(np.array([thresholds.medium], "f4"), thresholds)
        kept = np.ones(len(at_risk), np.bool_)
        rivals, harm = at_risk.sum(axis=1), self.rates.sum(axis=1, dtype=np.float64, where=at_risk)
        harm[chosen] = -np.inf
        dropped = []
        while (ranks := np.where(kept & (rivals > 0), harm, -np.inf)).max() > -np.inf:
            dropped.append(worst := int(ranks.argmax()))
            kept[worst] = False
            rivals -= at_risk[worst]
            harm -= self.rates[worst] * at_risk[worst]
        for number in reversed(dropped):
            kept[number] = not (at_risk[number] & kept).any()
        pairs = (
            self._pair(n, int((self.rates[n] * kept).argmax())) for n in dropped if not kept[n]
        )
        return tuple(sorted(pairs, key=lambda pair: (pair.distance, pair.a.position)))

    def _wording(self, number: int) -> Wording:
        need, text, _, position, _ = self.candidates[number]
        return Wording(text, self.names[need], position, number < self.pins, self.counts[need] - 1)

    def _pair(self, a: int, b: int) -> WordingPair:
        sides = self.candidates[a].sentences, self.candidates[b].sentences
        said, heard = list(product(*sides))[self.scorer.matrix(*sides).argmin()]
        return WordingPair(
            self._wording(a),
            self._wording(b),
            (" ".join(said), " ".join(heard)),
            self.scorer.distance(said, heard),
            self.scorer.risk(said, heard),
        )
