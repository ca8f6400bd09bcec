"""TOML as nodes with positions, which `tomllib` does not keep."""

import re
import tomllib
from collections.abc import Iterator
from typing import TypeAlias

from confusekit.errors import InputError, Position
from confusekit.files.nodes import MAX_DEPTH, Node

MAX_CHARACTERS = 2**20
# tomllib's time and memory grow with the square of the parts of a dotted key.
MAX_DOTS_IN_A_LINE = 1000

_Address: TypeAlias = tuple[str | int, ...]
_TOKEN = re.compile(
    r'"""(?:\\[\s\S]|[^\\])*?"{3,5}|'
    r"'''[\s\S]*?'{3,5}|"
    r""""(?:\\.|[^"\\])*"|'[^']*'|#.*|[][{}=,\n]|[^][{}=,\s#"']+"""
)


def toml_nodes(text: str, file: str) -> Node:
    start = Position(file, 1)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"is over the limit of {MAX_CHARACTERS:,} characters", start)
    for number, line in enumerate(text.split("\n"), 1):
        if line.count(".") > MAX_DOTS_IN_A_LINE:
            cause = f"the line is over the limit of {MAX_DOTS_IN_A_LINE:,} dots; break it"
            raise InputError(cause, Position(file, number))
    try:
        return _node(tomllib.loads(text), (), _positions(text, file), start)
    except RecursionError:
        raise InputError(f"nesting is over the limit of {MAX_DEPTH} levels", start) from None
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        found = re.match(r"line (\d+)", place)
        number = int(found[1]) if found else text.rstrip().count("\n") + 1
        raise InputError(f"not valid TOML: {cause}", Position(file, number)) from None


def _node(
    data: object, address: _Address, positions: dict[_Address, Position], around: Position
) -> Node:
    if len(address) > MAX_DEPTH:
        raise RecursionError
    here = positions.get(address, around)
    if isinstance(data, dict):
        return Node({k: _node(v, (*address, k), positions, here) for k, v in data.items()}, here)
    if isinstance(data, list):
        return Node([_node(v, (*address, i), positions, here) for i, v in enumerate(data)], here)
    return Node(str(data), here)


def _positions(text: str, file: str) -> dict[_Address, Position]:
    """Where each key and item first stands, in a document that is known to be valid."""
    positions: dict[_Address, Position] = {}
    last_index: dict[_Address, int] = {}
    tokens = _tokens(text, file)

    def key(base: _Address, spelling: str, end: str, position: Position) -> _Address:
        spelling += "".join(iter(lambda: next(tokens)[0], end))
        parts = tomllib.loads(f"{spelling.lstrip('[')} = 0")
        while parts:
            base += (last_index[base],) if base in last_index else ()
            ((name, parts),) = parts.items()
            base += (name,)
            positions.setdefault(base, position)
        if spelling.startswith("[["):
            last_index[base] = last_index.get(base, -1) + 1
            base += (last_index[base],)
            positions[base] = position
        return base

    def value(address: _Address, token: str, position: Position) -> None:
        positions.setdefault(address, position)
        if token not in ("[", "{"):
            return
        index, is_due = 0, True
        for inner, position in tokens:
            if inner in ("]", "}"):
                return
            if inner == ",":
                index, is_due = index + 1, True
            elif is_due and inner != "\n":
                is_due = False
                if token == "{":
                    value(key(address, inner, "=", position), *next(tokens))
                else:
                    value((*address, index), inner, position)

    table: _Address = ()
    starts_line = True
    for token, position in tokens:
        if starts_line and token == "[":
            table = key((), token, "]", position)
        elif starts_line and token != "\n":
            value(key(table, token, "=", position), *next(tokens))
        starts_line = token == "\n"
    return positions


def _tokens(text: str, file: str) -> Iterator[tuple[str, Position]]:
    line, line_start = 1, 0
    for match in _TOKEN.finditer(text):
        token = match.group()
        if token[0] != "#":
            yield token, Position(file, line, match.start() - line_start + 1)
        if "\n" in token:
            line, line_start = line + token.count("\n"), match.start() + token.rindex("\n") + 1
