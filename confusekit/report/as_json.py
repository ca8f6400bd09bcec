"""Any result as JSON."""

import dataclasses
import json
import math
import re
from collections.abc import Mapping
from functools import cache
from json.encoder import encode_basestring
from pathlib import Path
from typing import Any

SCHEMA_VERSION = 1
# JSON allows these, but a terminal would obey them.
_CONTROL = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def to_data(result: object) -> Any:
    """Dataclasses and named tuples become objects; a number that is not finite becomes null."""
    if isinstance(result, str | int):
        return result
    kind: type = type(result)
    if names := _field_names(kind):
        return {name: to_data(getattr(result, name)) for name in names}
    if isinstance(result, Mapping):
        return {key: to_data(value) for key, value in result.items()}
    if isinstance(result, list | tuple):
        return [to_data(item) for item in result]
    if isinstance(result, float):
        return round(result, 6) if math.isfinite(result) else None
    return str(result) if isinstance(result, Path) else result


def render_json(result: object) -> str:
    data = {"schema_version": SCHEMA_VERSION, **to_data(result)}
    text = _indented(data, "\n")
    return _CONTROL.sub(lambda match: json.dumps(match.group())[1:-1], text) + "\n"


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    if dataclasses.is_dataclass(kind):
        return tuple(field.name for field in dataclasses.fields(kind))
    return getattr(kind, "_fields", ())


def _indented(data: Any, new_line: str) -> str:
    """What `json.dumps` writes with an indent of 2, for which it takes three times as long."""
    if isinstance(data, str):
        return encode_basestring(data)
    if not (data and isinstance(data, dict | list)):
        return str(data) if type(data) is int else json.dumps(data)
    inner = new_line + "  "
    if isinstance(data, list):
        items = [_indented(item, inner) for item in data]
        return f"[{inner}{f',{inner}'.join(items)}{new_line}]"
    items = [f"{encode_basestring(str(k))}: {_indented(item, inner)}" for k, item in data.items()]
    return f"{{{inner}{f',{inner}'.join(items)}{new_line}}}"
