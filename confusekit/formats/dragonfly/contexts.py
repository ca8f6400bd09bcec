"""Where a Dragonfly grammar or a Caster rule is active."""

import re
from collections.abc import Iterable, Mapping
from itertools import combinations
from pathlib import PureWindowsPath
from typing import Any

from confusekit.formats.conditions import MAX_CASES, either, outside, simplest
from confusekit.formats.dragonfly.objects import UNKNOWN, Made, script_of
from confusekit.formats.python.values import Unknown, items_of
from confusekit.formats.scripts import intent_of
from confusekit.grammar.context import ALWAYS, Condition, Context

_KEYS = {"executable": "app", "title": "title"}
_APP_CONTEXTS = ("AppContext", "ProxyAppContext", "RuleDetails")
# So many shared specs are no accident. Caster disables the one rule when the other is enabled.
_SPECS_OF_A_FAMILY = 3


class Contexts:
    """`calls` are all that the files make. Dragonfly looks for a part of an app's name or title."""

    def __init__(self, calls: Iterable[Any], settings: Iterable[tuple[str, str]]) -> None:
        self._known = set(settings)
        self._read: dict[Unknown, Context] = {}
        for made in map(Made.of, calls):
            if made.kind in _APP_CONTEXTS:
                self._known.update((key, v) for f, key in _KEYS.items() for v in _texts(made, f))

    def of(self, context: Any) -> Context:
        if not isinstance(context, Unknown):
            return ALWAYS
        if context not in self._read:
            self._read[context] = self._context(context)
        return self._read[context]

    def _context(self, context: Unknown) -> Context:
        made = Made.of(context)
        if context.path == "~":
            return _tidy(outside(self.of(context.args[0])))
        if context.path == "&":
            return within(*map(self.of, context.args))
        if made.kind not in _APP_CONTEXTS:
            # Contexts that are joined, or that a context of the project's own chooses from.
            given = (*context.args, *context.keywords.values())
            inner = [self.of(item) for item in given if _is_context(item)]
            is_joined = context.path == "|" and len(inner) < len(given)
            return _tidy(either(inner)) if inner and not is_joined else _switch(context)
        where = _switch(test) if (test := made.get("function_context")) else ALWAYS
        for field, key in _KEYS.items():
            if parts := _texts(made, field):
                known = (value for own, value in self._known if own == key)
                found = (value for value in known if any(p in value.lower() for p in parts))
                where = within(where, Context.any_of(Condition(key, value) for value in found))
        return outside(where) if made.get("exclude") is True else where


def within(first: Context, second: Context) -> Context:
    """Where both hold; of very involved contexts, somewhat more."""
    if len(first.cases) * len(second.cases) > MAX_CASES:
        return min(first, second, key=lambda context: len(context.cases))
    return _tidy(first & second)


def one_at_a_time(specs: Mapping[str, set[str]]) -> dict[str, Context]:
    """Of rules that are switched on by name, those that share many specs, as languages do."""
    import networkx  # Slow to import, and every folder is offered to this format.

    alike = networkx.Graph(
        (a, b) for a, b in combinations(specs, 2) if len(specs[a] & specs[b]) >= _SPECS_OF_A_FAMILY
    )
    families = sorted(map(sorted, networkx.connected_components(alike)), key=len, reverse=True)
    return {
        name: Context.any_of([Condition(f"enabled {number + 1}" if number else "enabled", name)])
        for number, family in enumerate(families)
        for name in family
    }


def _tidy(context: Context) -> Context:
    """A case that names its app need not name the apps that it is not."""
    cases = set()
    for case in context.cases:
        named = {condition.key for condition in case if not condition.negated}
        cases.add(frozenset(c for c in case if not (c.negated and c.key in named)))
    return Context(simplest(frozenset(cases)))


def _is_context(value: Any) -> bool:
    return isinstance(value, Unknown) and (value.path in "&|~" or value.name.endswith("Context"))


def _texts(made: Made, field: str) -> list[str]:
    given = made.get(field, ())
    texts = [
        t.lower()
        for t in ([given] if isinstance(given, str) else items_of(given))
        if isinstance(t, str)
    ]
    if field == "executable":
        texts = [PureWindowsPath(text).name.removesuffix(".exe") for text in texts]
    return [text for text in texts if text]


def _switch(test: Any) -> Context:
    """What a function decides may hold anywhere."""
    name = intent_of(script_of(test).replace(UNKNOWN, "").replace("lambda: ", ""))
    # One test with different arguments, as in `is_active("grid")`, tells states of one thing.
    call = re.fullmatch(r"""([\w.]+)\(["'](\w+)["']\)""", name)
    return Context.any_of([Condition(call[1], call[2]) if call else Condition(name, "true")])
