"""Chooses changes together, so that few added syllables end many confusions."""

import heapq
from collections.abc import Hashable, Iterator
from itertools import islice
from typing import NamedTuple

from confusekit.confusions.model import Confusion
from confusekit.rewording.checking import Checked, Side
from confusekit.rewording.derivations import text_key
from confusekit.rewording.editing.draft import overlap
from confusekit.rewording.editing.plain import Edits
from confusekit.rewording.remedies import Remedies

# What a change costs its users, in syllables: a synonym that goes, the wording that is listed
# first, and words to learn.
_DROP_COST, _FIRST_WORDING_COST, _LEARNING_COST = 0.5, 0.9, 1
# A syllable is worth this much in the odds of being misheard.
_ODDS_A_SYLLABLE = 0.02
_SENTENCES_A_TEXT = 3
QUICK_PAIRS = 200


class Planned(NamedTuple):
    checked: Checked
    edits: Edits
    cures: list[Confusion]

    @property
    def added(self) -> int:
        """Syllables, in all the texts that it rewords."""
        change = self.checked.change
        lines = {leaf.position.line for leaf in change.leaves if leaf.position}
        return 0 if change.kind == "drop" else self.checked.syllables * len(lines)

    @property
    def cost(self) -> float:
        change = self.checked.change
        if change.kind == "drop":
            return _FIRST_WORDING_COST if change.rank else _DROP_COST
        return _LEARNING_COST + max(self.checked.cost, 0)


class Planner:
    """A weighted cover of the confusions by the texts that are in them, found greedily."""

    def __init__(self, remedies: Remedies, confusions: list[Confusion], is_quick: bool) -> None:
        """A quick plan is for the first confusions, and takes the first safe change of a kind."""
        if is_quick:
            confusions = confusions[:QUICK_PAIRS]
        self._most = 1 if is_quick else None
        self.checker, self.editor, self.confusions = remedies.checker, remedies.editor, confusions
        mean = sum(confusion.errors for confusion in confusions) / max(len(confusions), 1)
        # Each pair fails the lint alike, but some cost more errors.
        self._weights = [1 + confusion.errors / (mean or 1) for confusion in confusions]
        self._sides: dict[Hashable, dict[int, Side]] = {}
        for number in sorted(range(len(confusions)), key=lambda n: -self._weights[n]):
            for side in self.checker.sides(confusions[number]):
                key = tuple(text_key(x.node) for x in side.differing_leaves or side.source.leaves)
                self._sides.setdefault(key, {}).setdefault(number, side)
        self._options = [list(self._options_for(sides)) for sides in self._sides.values()]

    def plan(self, syllables: float, barred: set[Edits]) -> list[Planned]:
        """Changes that add at most this many syllables."""
        numbers, cured, chosen = list(self._sides.values()), set[int](), list[Planned]()
        options = [[o for o in some if o.edits not in barred] for some in self._options]
        queue = [(-float("inf"), place) for place, some in enumerate(options) if some]
        while queue:
            _, place = heapq.heappop(queue)
            left = [number for number in numbers[place] if number not in cured]
            fitting = (o for o in options[place] if o.added <= syllables and self._fits(o, chosen))
            if not left or not (option := next(fitting, None)):
                continue
            entry = -sum(self._weights[number] for number in left) / option.cost, place
            if queue and entry > queue[0]:
                heapq.heappush(queue, entry)
                continue
            chosen.append(option._replace(cures=[self.confusions[number] for number in left]))
            cured.update(left)
            syllables -= option.added
        return chosen

    def _options_for(self, sides: dict[int, Side]) -> Iterator[Planned]:
        """The safe changes that can be written, the best first."""
        found: dict[Edits, Planned] = {}
        distinct = {(side.source.words, side.span): side for side in reversed(sides.values())}
        for side in list(distinct.values())[::-1][: self._most or _SENTENCES_A_TEXT]:
            for changes in self.checker.candidates(side):
                safe = self.checker.safe(list(filter(self.editor.edits, changes)), side)
                for checked in islice(safe, self._most):
                    change = self.checker.changes.widened(checked.change)
                    change = change if self.checker.allows(change) else checked.change
                    if edits := self.editor.edits(change):
                        found.setdefault(edits, Planned(checked._replace(change=change), edits, []))
        yield from sorted(found.values(), key=lambda o: o.cost + o.checked.odds / _ODDS_A_SYLLABLE)

    def _fits(self, option: Planned, chosen: list[Planned]) -> bool:
        """Each was checked against the grammar as it is, but not against the other changes."""
        change, competition = option.checked.change, self.checker.compiled.competition
        own, results = competition.outcome_of(change.source.command).context, []
        for planned in chosen:
            other = planned.checked.change
            if any(overlap(a, b) for a in option.edits for b in planned.edits):
                return False
            if (other.outputs or other.source.command.intent) == (
                change.outputs or change.source.command.intent
            ):
                # One may drop the very synonym that the other counts on.
                if "drop" in (change.kind, other.kind):
                    return False
            elif competition.table[own, competition.outcome_of(other.source.command).context]:
                results += [other.result] * (other.kind != "drop")
        if change.kind == "drop" or not results:
            return True
        return bool(
            self.checker.scorer.matrix([change.result], results).min() > self.checker.threshold
        )
