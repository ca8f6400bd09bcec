"""A skill's Adapt intents, read from its Python without running it."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from confusekit.errors import Position
from confusekit.files.text import read_keywords
from confusekit.formats.python.source import Source

_BUILDERS = ("IntentBuilder", "AdaptIntent")


class AdaptIntent(NamedTuple):
    name: str
    position: Position
    # One keyword of each group must be said.
    required: list[list[str]]
    optional: list[str]


def adapt_intents(path: Path) -> Iterator[AdaptIntent]:
    if not any(builder in read_keywords(path) for builder in _BUILDERS):
        return
    module = Source(path).parse()
    handlers: dict[ast.AST, str] = {}
    chained: set[ast.AST] = set()
    # The walk meets a function before its decorators, and a chain's last call first.
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef):
            handlers |= {inner: node.name for d in node.decorator_list for inner in ast.walk(d)}
        elif isinstance(node, ast.Call) and node not in chained:
            calls = [node]
            while isinstance(method := calls[0].func, ast.Attribute) and isinstance(
                method.value, ast.Call
            ):
                calls.insert(0, method.value)
            chained.update(calls)
            if _called(calls[0]) in _BUILDERS:
                name = "".join(_texts(calls[0])) or handlers.get(node, f"line {node.lineno}")
                yield _intent(name, Position(str(path), node.lineno), calls[1:])


def _intent(name: str, position: Position, calls: list[ast.Call]) -> AdaptIntent:
    intent = AdaptIntent(name, position, [], [])
    for call in calls:
        if _called(call) == "optionally":
            intent.optional.extend(_texts(call)[:1])
        elif _called(call) in ("require", "one_of"):
            # A computed name has no file, so it becomes an open slot.
            names = _texts(call) or [", ".join(map(ast.unparse, call.args))]
            intent.required.append(names if _called(call) == "one_of" else names[:1])
    return intent


def _called(call: ast.Call) -> str:
    return call.func.attr if isinstance(call.func, ast.Attribute) else getattr(call.func, "id", "")


def _texts(call: ast.Call) -> list[str]:
    constants = (node.value for node in call.args if isinstance(node, ast.Constant))
    return [value for value in constants if isinstance(value, str)]
