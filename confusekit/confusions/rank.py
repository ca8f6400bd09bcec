"""Stage 5: the one order of confusions, and so of causes, examples and the lint's problems."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

from confusekit.confusions.group import Cause
from confusekit.confusions.model import Confusion

Sort: TypeAlias = Literal["expected", "distance"]


def closeness(confusion: Confusion) -> tuple[Any, ...]:
    """Equal texts, then equal sounds under any measure, then by distance; the shortest first."""
    kind, a, b = confusion.kind, confusion.a.words, confusion.heard
    order = 0 if kind == "same-text" else 1 if kind in ("homophones", "wildcard") else 2
    size = len(confusion.b), len(a) + len(b), len("".join(a + b))
    return order, confusion.distance, *size, sorted((a, b)), confusion.intents


def rank(causes: Iterable[Cause], sort: Sort) -> list[Cause]:
    """The worst cause first, and in each its best example."""
    if sort == "distance":
        ordered = (sorted(cause, key=closeness) for cause in causes)
        return sorted(ordered, key=lambda cause: closeness(cause[0]))
    ordered = (_by_errors(cause) for cause in causes)
    return sorted(ordered, key=lambda cause: (-round(errors_of(cause), 12), closeness(cause[0])))


def _by_errors(cause: Cause) -> Cause:
    """The words with the most errors first, in their worse direction and intents."""
    sums: defaultdict[object, float] = defaultdict(float)
    for confusion in cause:
        sums[frozenset(confusion.spans)] += confusion.errors
        sums[confusion.spans] += confusion.errors

    def key(c: Confusion) -> tuple[Any, ...]:
        errors = sums[frozenset(c.spans)], sums[c.spans], c.errors
        return *(-round(value, 12) for value in errors), closeness(c), c.spans

    return sorted(cause, key=key)


def errors_of(cause: Iterable[Confusion]) -> float:
    return sum(confusion.errors for confusion in cause)
