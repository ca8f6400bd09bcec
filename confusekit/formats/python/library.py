"""The operations that are folded: pure ones, on plain data, with results of bounded size."""

import ast
import itertools
import math
import operator
import os
import re
import string
from collections import defaultdict
from collections.abc import Callable, Iterable, Sized
from functools import cache, partial
from pathlib import PurePath
from typing import Any

from confusekit.errors import InputError
from confusekit.formats.python.patterns import REGEX_FUNCTIONS
from confusekit.formats.python.source import Typed, csv_rows, json_value
from confusekit.formats.python.values import Class, Instance, Unknown, is_known, items_of

MAX_SIZE = 2_000_000
_WIDE_FIELD = re.compile(r"[%{][^}%]{0,40}?\d{4}|%[-(#0 +]*\*|\{[^}]*[.\[{]")


def _text(value: Any = "") -> Any:
    if isinstance(value, str):
        return value
    return str(value) if isinstance(value, int | float | PurePath | None) else Unknown()


def _dict(entries: Any = (), /, **more: Any) -> dict[Any, Any]:
    if isinstance(entries, dict):
        return entries | more
    return dict(e if is_known(e) else (e, e) for e in items_of(entries)) | more


def _range(*bounds: int) -> list[int]:
    _require_small(len(range(*bounds)))
    return list(range(*bounds))


def is_instance(value: Any, kinds: Any) -> Any:
    types: dict[str, type] = {
        kind.__name__: kind for kind in (str, int, float, bool, list, tuple, set, dict)
    }
    types |= dict.fromkeys(("basestring", "unicode", "string_types", "text_type"), str)
    for kind in kinds if isinstance(kinds, tuple) else (kinds,):
        if isinstance(kind, Class):
            if isinstance(value, Instance) and kind in value.of.lineage():
                return True
        elif isinstance(value, Unknown) and kind.name not in types:
            return Unknown()
        elif isinstance(value, types.get(kind.name, ())):
            return True
    # What a library's class makes is no plain data, but a function may return anything.
    return False if is_known(value) or value.is_object else Unknown()


def default_dict(kind: Any, *entries: Any) -> dict[Any, Any]:
    return defaultdict({"dict": dict, "list": list, "set": set, "int": int}[kind.path], *entries)


def _limited(generate: Callable[..., Iterable[Any]]) -> Callable[..., list[Any]]:
    def limited(*args: Any, **keywords: Any) -> list[Any]:
        _require_small(
            max((n for n in (*args, *keywords.values()) if type(n) is int), default=0) ** 4
        )
        items = list(itertools.islice(generate(*args, **keywords), MAX_SIZE // 100 + 1))
        _require_small(len(items) * 100)
        return items

    return limited


def _csv_records(lines: Iterable[str], fieldnames: Any = None, **dialect: Any) -> list[Any]:
    rows = [row for row in csv_rows(lines, **dialect) if row]
    names = fieldnames or rows.pop(0)
    return [dict(zip(names, row, strict=False)) for row in rows]


def _absolute(path: str | PurePath) -> str:
    return os.path.normpath(path)


class OpenFile(list[str]):
    """The lines of a data file."""

    def __init__(self, text: Typed) -> None:
        super().__init__(text.derive(text.splitlines(keepends=True)))
        self.text = text

    def read(self) -> Typed:
        return self.text

    def readlines(self) -> list[str]:
        return list(self)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{f.__name__: f for f in (abs, bool, chr, divmod, float, int, len, max, min, ord, round)},
    **{f.__name__: f for f in (all, any, enumerate, list, reversed, set, sorted, tuple, zip)},
    "frozenset": set,
    "math.floor": math.floor,
    "math.ceil": math.ceil,
    **REGEX_FUNCTIONS,
    **dict.fromkeys(("str", "unicode"), _text),
    **dict.fromkeys(("range", "xrange"), _range),
    **dict.fromkeys(("dict", "collections.OrderedDict"), _dict),
    **dict.fromkeys(("copy.copy", "copy.deepcopy"), lambda value: value.copy()),
    "dict.fromkeys": dict.fromkeys,
    "itertools.chain": lambda *parts: [item for part in parts for item in part],
    **{
        f"itertools.{name}": _limited(getattr(itertools, name))
        for name in ("combinations", "permutations", "product")
    },
    "csv.reader": csv_rows,
    "csv.DictReader": _csv_records,
    "json.load": lambda file: json_value(file.text),
    "json.loads": json_value,
    "pathlib.Path": PurePath,
    **{f"os.path.{name}": getattr(os.path, name) for name in ("join", "dirname", "basename")},
    **dict.fromkeys(("os.path.realpath", "os.path.abspath"), _absolute),
}
CONSTANTS = {
    f"string.{name}": getattr(string, name)
    for name in ("ascii_lowercase", "ascii_uppercase", "ascii_letters", "digits")
}

_METHODS: dict[type, str] = {
    str: "capitalize casefold count endswith find format index isalnum isalpha isdigit islower "
    "isspace isupper join lower lstrip partition removeprefix removesuffix replace rpartition "
    "rsplit rstrip split splitlines startswith strip title upper",
    OpenFile: "read readlines",
    list: "append clear copy count extend index insert pop remove reverse sort",
    tuple: "count index",
    dict: "clear copy get items keys pop setdefault update values",
    set: "add clear copy difference discard intersection remove union update",
    re.Match: "group groups",
    PurePath: "is_absolute joinpath with_name with_suffix",
}
_PATH_PROPERTIES = ("name", "parent", "parents", "stem", "suffix")
# These only keep what they are given, so it need not be known.
_KEEPING = frozenset(
    ("add", "append", "extend", "insert", "setdefault", "update", "zip", "enumerate", "chain")
)

_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: lambda base, power: base**power if abs(power) <= 100 else Unknown(),
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, within: item in within,
    ast.NotIn: lambda item, within: item not in within,
}


class Method:
    """A method of a string or a container."""

    def __init__(self, owner: Any, name: str) -> None:
        self.owner, self.name = owner, name

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        owner, name = self.owner, self.name
        if isinstance(owner, dict) and name == "update":
            return owner.update(_dict(*args, **keywords))
        if name == "format":
            _require_formattable(owner, [*args, *keywords.values()])
        elif name == "join":
            _require_small(sum(len(part) + len(owner) for part in args[0]))
        elif name == "replace":
            _require_small(len(owner) * (len(args[1]) or 1))
        result = getattr(owner, name)(*args, **keywords)
        origin = next(iter(args[0]), None) if name == "join" else owner
        return origin.derive(result) if isinstance(origin, Typed) else result


def attribute_of(value: Any, name: str) -> Any:
    name = name.removeprefix("iter") if isinstance(value, dict) else name
    if isinstance(value, PurePath):
        if name in _PATH_PROPERTIES:
            return fold(getattr, [value, name])
        if name in ("resolve", "absolute"):
            return lambda: PurePath(_absolute(value))
    if isinstance(value, re.Pattern) and f"re.{name}" in REGEX_FUNCTIONS:
        return lambda *args: REGEX_FUNCTIONS[f"re.{name}"](value, *args)
    own: type = type(value)
    return Method(value, name) if _has_method(own, name) else Unknown(f"?.{name}")


@cache
def _has_method(own: type, name: str) -> bool:
    return any(issubclass(own, kind) and name in names.split() for kind, names in _METHODS.items())


def fold(function: Callable[..., Any], args: list[Any], keywords: Any = None) -> Any:
    """The result, or `Unknown` if it rests on something unknown or the operation fails."""
    name = function.name if isinstance(function, Method) else function.__name__
    if name not in _KEEPING and not all(map(is_known, args[:1] if name == "get" else args)):
        return Unknown()
    if name not in ("append", "getitem") and set in map(type, args):
        args = [items_of(arg) if type(arg) is set else arg for arg in args]
    return guarded(partial(function, *args, **keywords or {}))


def operate(sign: ast.operator | ast.cmpop, left: Any, right: Any) -> Any:
    def result() -> Any:
        if isinstance(sign, ast.Mult):
            sizes = (len(side) if isinstance(side, Sized) else side for side in (left, right))
            if isinstance(left, Sized) or isinstance(right, Sized):
                _require_small(operator.mul(*sizes))
        elif isinstance(sign, ast.Mod) and isinstance(left, str):
            many = isinstance(right, dict | tuple)
            _require_formattable(
                left, getattr(right, "values", lambda: right)() if many else [right]
            )
        return _OPERATORS[type(sign)](left, right)

    return guarded(result)


def guarded(operation: Callable[[], Any]) -> Any:
    try:
        result = operation()
        if hasattr(result, "__next__"):
            result = list(result)
        if type(result) is int:
            _require_small(result.bit_length() * 1000)
        elif isinstance(result, (str, list, tuple)):
            _require_small(len(result))
    except InputError:
        raise
    # Whatever the program's own operation would raise, its result is not known.
    except Exception:
        return Unknown()
    return result


def _require_small(size: int) -> None:
    if size > MAX_SIZE:
        raise OverflowError


def _require_formattable(template: str, values: Iterable[Any]) -> None:
    texts = list(map(_text, values))
    if _WIDE_FIELD.search(template) or not all(map(is_known, texts)):
        raise ValueError
    _require_small((template.count("{") + template.count("%")) * max(map(len, texts), default=0))
