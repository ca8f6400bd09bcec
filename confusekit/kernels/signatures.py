"""A kernel with the types of its arguments, as one line of JSON."""

import json
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

from numba import types
from numba.core.errors import NumbaError


def signature_line(kernel: Any, signature: Any) -> str:
    return as_line([_name(kernel.py_func), *map(_describe, signature)])


def as_line(description: object) -> str:
    return json.dumps(description, separators=(",", ":"))


def from_line(line: str) -> tuple[Any, tuple[Any, ...]]:
    name, *arguments = json.loads(line)
    return resolve_name(name), tuple(map(_rebuild, arguments))


def compile_line(line: str) -> None:
    """A line that no longer fits the kernel does nothing."""
    with suppress(ImportError, AttributeError, TypeError, NumbaError):
        kernel, signature = from_line(line)
        kernel.compile(signature)


def _name(definition: Any) -> str:
    return f"{definition.__module__}:{definition.__qualname__}"


def _describe(kind: Any) -> object:
    if isinstance(kind, types.BaseNamedTuple):
        fields = dict(zip(kind.fields, map(_describe, kind), strict=True))
        return {"class": _name(kind.instance_class), **fields}
    if isinstance(kind, types.BaseTuple):
        return list(map(_describe, kind))
    if isinstance(kind, types.Array) and kind.mutable and kind.aligned:
        return f"{kind.dtype} {kind.ndim} {kind.layout}"
    return str(kind)


def _rebuild(description: Any) -> Any:
    if isinstance(description, dict):
        named = resolve_name(description.pop("class"))
        return types.BaseTuple.from_types(list(map(_rebuild, description.values())), named)
    if isinstance(description, list):
        return types.BaseTuple.from_types(list(map(_rebuild, description)))
    name, *shape = description.split()
    cell = types.boolean if name == "bool" else getattr(types, name)
    return types.Array(cell, int(shape[0]), shape[1]) if shape else cell
