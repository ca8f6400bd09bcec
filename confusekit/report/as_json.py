"""Any result as JSON."""

import dataclasses
import json
import math
import re
from collections.abc import Mapping
from functools import cache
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
    text = json.dumps(data, ensure_ascii=False, indent=2)
    return _CONTROL.sub(lambda match: json.dumps(match.group())[1:-1], text) + "\n"


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    if dataclasses.is_dataclass(kind):
        return tuple(field.name for field in dataclasses.fields(kind))
    return getattr(kind, "_fields", ())
