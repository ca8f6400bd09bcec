"""When a command is active."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Condition(NamedTuple):
    """`key` has (or, if negated, lacks) `value`.

    A key has one value at a time. Things that can hold together, such as tags, get a key each.
    """

    key: str
    value: str
    negated: bool = False


@dataclass(frozen=True)
class Context:
    """Active where all conditions of any one case hold.

    Of two commands with the same text, the one of higher `priority` overrides the other on purpose.
    """

    cases: frozenset[frozenset[Condition]] = frozenset({frozenset()})
    priority: int = 0

    @classmethod
    def any_of(cls, conditions: Iterable[Condition]) -> "Context":
        return cls(frozenset(frozenset({condition}) for condition in conditions))

    def __and__(self, other: "Context") -> "Context":
        """Active where both are."""
        cases = (mine | theirs for mine in self.cases for theirs in other.cases)
        return Context(frozenset(filter(_can_hold, cases)), max(self.priority, other.priority))

    def narrowed(self, other: "Context") -> "Context":
        """Active where both are, with this one's priority."""
        return Context((self & other).cases, self.priority)

    def meets(self, other: "Context") -> bool:
        return any(_can_hold(mine | theirs) for mine in self.cases for theirs in other.cases)

    def share_within(self, other: "Context") -> float:
        """The share of this context's cases in which the other is sure to be active."""
        sure = sum(any(_implies(mine, theirs) for theirs in other.cases) for mine in self.cases)
        return sure / len(self.cases) if self.cases else 1

    def __str__(self) -> str:
        """Empty if there are no conditions."""
        widest = (case for case in self.cases if not any(map(case.__gt__, self.cases)))
        cases = (
            ", ".join(f"{key}{'!=' if negated else '='}{value}" for key, value, negated in case)
            for case in sorted(map(sorted, widest), key=lambda case: (len(case), case))
        )
        return " or ".join(cases)


ALWAYS = Context()


def _implies(known: frozenset[Condition], asked: frozenset[Condition]) -> bool:
    return not any(
        _can_hold(known | {condition._replace(negated=not condition.negated)})
        for condition in asked - known
    )


@lru_cache(2**14)
def _can_hold(conditions: frozenset[Condition]) -> bool:
    values: dict[str, str] = {}
    for key, value, negated in conditions:
        if not negated and (
            values.setdefault(key, value) != value or (key, value, True) in conditions
        ):
            return False
    return True


def meeting_table(contexts: Sequence[Context]) -> NDArray[np.bool_]:
    """`meets` for every two contexts, on bit sets of their cases."""
    cases = [case for context in contexts for case in context.cases]
    holding: dict[Condition, int] = {}
    setting: dict[str, int] = {}
    for number, case in enumerate(cases):
        for condition in case:
            holding[condition] = holding.get(condition, 0) | 1 << number
            if not condition.negated:
                setting[condition.key] = setting.get(condition.key, 0) | 1 << number

    def against(condition: Condition) -> int:
        opposite = holding.get(condition._replace(negated=not condition.negated), 0)
        return (
            opposite
            if condition.negated
            else opposite | setting[condition.key] ^ holding[condition]
        )

    owners = np.repeat(np.arange(len(contexts)), [len(context.cases) for context in contexts])
    table = np.zeros((len(contexts), len(contexts)), np.bool_)
    for owner, case in zip(owners, cases, strict=True):
        excluded = reduce(or_, map(against, case), 0).to_bytes(len(cases) // 8 + 1, "little")
        bits = np.unpackbits(np.frombuffer(excluded, np.uint8), count=len(cases), bitorder="little")
        table[owner, owners[bits == 0]] = True
    return table
