"""Combines the conditions under which a desktop's voice commands are active."""

from collections.abc import Iterable
from functools import lru_cache
from math import prod

from confusekit.errors import InputError, Position
from confusekit.grammar.context import ALWAYS, Condition, Context

NEVER = Context(frozenset())
MAX_CASES = 5_000
# Ruling out every way in which a context can hold may take more cases than it is worth.
_MAX_NEGATED_CASES = 64
SYSTEMS = ("linux", "mac", "windows")
_SHARE_OF_A_CONDITION = 0.25
_LEAST_SHARE = 0.05

_Cases = frozenset[frozenset[Condition]]


def either(contexts: Iterable[Context]) -> Context:
    return Context(frozenset(case for context in contexts for case in context.cases))


def both(first: Context, second: Context, position: Position) -> Context:
    if second == ALWAYS:
        return first
    if len(first.cases) * len(second.cases) <= MAX_CASES * 20:
        context = first & second
        if len(context.cases) <= MAX_CASES:
            return context
    raise InputError(f"the context has over {MAX_CASES:,} cases, which is the limit", position)


@lru_cache(1024)
def outside(context: Context) -> Context:
    """Where the context does not hold; of a very involved context, somewhat more."""
    result = ALWAYS
    for case in sorted(context.cases, key=lambda case: (len(case), sorted(case))):
        if result.meets(Context(frozenset({case}))):
            narrower = result & either(map(_opposite, case))
            result = narrower if len(narrower.cases) <= _MAX_NEGATED_CASES else result
    return result


def _opposite(condition: Condition) -> Context:
    if condition.key == "os":
        return Context.any_of(Condition("os", name) for name in SYSTEMS if name != condition.value)
    return Context.any_of([condition._replace(negated=not condition.negated)])


def simplest(cases: _Cases) -> _Cases:
    """Without an OS where every OS will do, and without cases that only narrow another."""
    systems = [Condition("os", name) for name in SYSTEMS]
    wider = {case.difference(systems) for case in cases}
    cases |= {case for case in wider if all(case | {system} in cases for system in systems)}
    return frozenset(c for c in cases if not any(c - {condition} in cases for condition in c))


@lru_cache(1024)
def share_of_time(context: Context) -> float:
    """Roughly how much of the time it holds, if each app, tag or the like holds a quarter of it.

    Command mode is the usual one, and a user keeps to one OS, so these count for nothing.
    """
    cases = {
        frozenset(c for c in case if not c.negated and c.key != "os" and c.value != "command")
        for case in context.cases
    }
    idle = prod(sorted(1 - _SHARE_OF_A_CONDITION ** len(case) for case in cases))
    return max(round(1 - idle, 2), _LEAST_SHARE)
