"""Filters that keep the confusions which a user can change."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import get_args

from confusekit.compiled_grammar import Compilation
from confusekit.confusions.describe import intents_of, sides
from confusekit.confusions.group import number_family
from confusekit.confusions.model import Confusion
from confusekit.errors import InputError
from confusekit.files.nodes import unknown
from confusekit.grammar import tree
from confusekit.results import Kind


@dataclass(frozen=True)
class Selection:
    """A confusion must pass each filter that is given, by any of its entries."""

    files: tuple[str, ...] = ()
    intents: tuple[str, ...] = ()
    slots: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    numbers: bool = True

    def in_words(self) -> tuple[str, ...]:
        given = {"file": self.files, "intent": self.intents, "slot": self.slots, "kind": self.kinds}
        named = (f"{name} {' or '.join(map(str, some))}" for name, some in given.items() if some)
        return (*named, *(() if self.numbers else ("no numbers",)))

    def test(self, compiled: Compilation) -> Callable[[Confusion], bool]:
        """Raises `InputError` for an entry that matches nothing in the grammar."""
        outcomes = compiled.acceptor.outcomes
        intents = _matching("intent", self.intents, (outcome.intent for outcome in outcomes))
        slots = _matching("slot", self.slots, _slot_names(compiled) if self.slots else ())
        kinds = _matching("kind", self.kinds, get_args(Kind))
        files = self._files(compiled) if self.files else set()

        def keeps(confusion: Confusion) -> bool:
            if kinds and confusion.kind not in kinds:
                return False
            if not self.numbers and number_family(compiled, confusion):
                return False
            if slots and slots.isdisjoint(dict(confusion.differing_values)):
                return False
            if intents:
                own = {side.intent for side in confusion.b}.union(*intents_of(compiled, confusion))
                if intents.isdisjoint(own):
                    return False
            return not files or any(side.file in files for side in sides(compiled, confusion))

        return keeps

    def _files(self, compiled: Compilation) -> set[str]:
        texts = (node for node in compiled.nodes if isinstance(node, tree.Text))
        known = {*compiled.summary.files, *(text.position.file for text in texts if text.position)}
        real = cache(lambda name: Path(os.path.realpath(name)))
        found: set[str] = set()
        for given in self.files:
            some = {f for f in known if real(f).is_relative_to(real(given)) or real(f).match(given)}
            if not some:
                raise InputError(unknown("file of this grammar", given, sorted(known)))
            found |= some
        return found


def _matching(kind: str, patterns: tuple[str, ...], names: Iterable[str]) -> set[str]:
    known, found = sorted(set(names)), set[str]()
    for pattern in patterns:
        if not (some := {name for name in known if name == pattern or fnmatchcase(name, pattern)}):
            raise InputError(unknown(kind, pattern, known))
        found |= some
    return found


def _slot_names(compiled: Compilation) -> set[str]:
    acceptor = compiled.acceptor
    values = [token.outputs for token in acceptor.graph.tokens]
    values += [outcome.fixed_slots for outcome in acceptor.outcomes]
    return {slot for some in values for slot, _ in some}
