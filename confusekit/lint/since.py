"""Sorts out the violations that an earlier version of the grammar had too."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from itertools import chain

from confusekit.aside import Aside
from confusekit.compiled_grammar import Compilation
from confusekit.confusions.model import Confusion
from confusekit.grammar.tree import nesting_limit
from confusekit.lint.changes import Outline, changed_intents
from confusekit.lint.inspection import Inspection
from confusekit.lint.known import Coverer, Known
from confusekit.lint.rule import Violation
from confusekit.lint.rules import all_violations
from confusekit.lint.scope import prepare_roots
from confusekit.lint.settings import Target


class Since:
    """Raises what is wrong with the earlier grammar. Only the intents in `focus` need a search."""

    def __init__(self, earlier: Aside[Compilation], compiled: Compilation, target: Target) -> None:
        self._earlier = earlier
        earlier_outline = earlier.ask(Outline.of)
        outline = Outline.of(compiled)
        # The earlier grammar is ready later, as its files had to be fetched first.
        with nesting_limit(compiled.grammar.commands[0].position):
            prepare_roots(compiled, target.threshold is not None)
        self.focus = changed_intents(earlier_outline(), outline)
        self._inspected = earlier.ask(partial(_inspected, replace(target, options={}), self.focus))

    def still_new(
        self, now: Inspection, new: dict[str, list[Violation]]
    ) -> dict[str, list[Violation]]:
        known, shortfall = self._inspected()
        if shortfall:
            now.notes.append(f"not all may be new: at that commit, {shortfall}")
        coverer = Coverer(known, now)
        now.novelty = coverer.novelty
        uncovered = [(rule, v) for rule, some in new.items() for v in coverer.uncovered(some)]
        examples = [_example(violation, now) for _, violation in uncovered]
        were_there = self._earlier.ask(partial(_were_there, examples))()
        kept: dict[str, list[Violation]] = {rule: [] for rule in new}
        for (rule, violation), was_there in zip(uncovered, were_there, strict=True):
            if not was_there:
                kept[rule].append(violation)
        return kept


def _inspected(
    target: Target, focus: Collection[str] | None, before: Compilation
) -> tuple[Known, str]:
    then = Inspection(before, target.threshold, target.severity, focus)
    return Known.of(then, chain.from_iterable(all_violations(then).values())), then.shortfall


def _example(violation: Violation, now: Inspection) -> Confusion | None:
    confusion = violation.confusion and now.example(violation.confusion, violation.intents)
    return confusion._replace(paths=None) if confusion and confusion.kind != "same-text" else None


def _were_there(examples: list[Confusion | None], before: Compilation) -> list[bool]:
    return [bool(confusion and _was_there(confusion, before)) for confusion in examples]


def _was_there(confusion: Confusion, before: Compilation) -> bool:
    """A pair that a closer one stood for at that commit is not new either."""
    return (
        all(
            side.parse.interpretation in dict(before.parses(side.words))
            for side in (confusion.a, *confusion.b)
        )
        and any(
            before.competition.rivals(
                before.parses(confusion.a.words), before.parses(confusion.b[0].words)
            )
        )
        and before.scorer.distance(confusion.a.words, confusion.heard) <= confusion.distance + 1e-6
    )
