"""Dragonfly's rules, elements and contexts, from the calls and classes that make them."""

import ast
import json
import re
from typing import Any, NamedTuple

from confusekit.formats.python.values import Class, Function, Instance, Unknown

_RULE = "name mapping extras defaults exported context"
_RANGE = "name min max default"
# The parameters of each of the library's classes, in order.
_PARAMETERS = {
    "MappingRule": _RULE,
    "MergeRule": "name mapping extras defaults",
    "CompoundRule": "name spec extras defaults exported context",
    "BasicRule": "name element exported context",
    "Rule": "name element context imported exported",
    "Choice": "name choices extras default",
    "Compound": "spec extras actions name value value_func elements default",
    "Literal": "text name value default",
    "Boolean": "name",
    "Optional": "child name default",
    "Repetition": "child min max name default",
    "RuleRef": "rule name default",
    "RuleWrap": "name child default",
    "Modifier": "child",
    "Dictation": "name format default",
    **dict.fromkeys(("Sequence", "Alternative"), "children name default"),
    **dict.fromkeys(("Integer", "IntegerRef", "ShortIntegerRef", "IntegerRefST"), _RANGE),
    **dict.fromkeys(("Digits", "DigitsRef"), "name min max as_int default"),
    **dict.fromkeys(("Number", "NumberRef", "Empty", "Impossible"), "name"),
    **dict.fromkeys(("ListRef", "DictListRef"), "name list key default"),
    **dict.fromkeys(("List", "DictList"), "name entries"),
    **dict.fromkeys(("Grammar", "ConnectionGrammar"), "name description context"),
    **dict.fromkeys(("AppContext", "ProxyAppContext"), "executable title exclude"),
    "RuleDetails": "name function_context executable title grammar_name ccrtype",
    "add_commands": "context mapping extras defaults ccr",
}
_OTHER_NAMES = {"child": "element", "list": "dict"}
RULES = ("MappingRule", "MergeRule", "CompoundRule", "BasicRule", "Rule")
# Caster wraps every action, to describe it in its log.
_WRAPPERS = ("R", "RegisteredAction")
UNKNOWN = "<?>"


class Made(NamedTuple):
    """An object, with the library class that it is or descends from."""

    kind: str
    value: Any

    @classmethod
    def of(cls, value: Any) -> "Made":
        own = value.of if isinstance(value, Instance) else value
        bases = own.lineage() if isinstance(own, Class) else [own]
        names = (base.name for base in bases if isinstance(base, Unknown))
        return cls(next((name for name in names if name in _PARAMETERS), ""), value)

    def get(self, field: str, default: Any = None) -> Any:
        """What was set on the object, else given to the library's class, else set in its class."""
        value, found = self.value, []
        if isinstance(value, Unknown) and self.kind:
            # Reading an attribute that was never set leaves a placeholder, whose parent is this.
            if getattr(own := value.attributes.get(field), "parent", None) is not value:
                found.append(own)
            call = value.attributes.get("__init__", value)
            names = _PARAMETERS[self.kind].split()
            if call is not value or not (isinstance(value, Instance) and value.of.find("__init__")):
                found.append(call.argument(names.index(field) if field in names else 99, field))
                found.append(call.keywords.get(_OTHER_NAMES.get(field, "")))
        if isinstance(own := value.of if isinstance(value, Instance) else value, Class):
            found.append(own.find(field))
        return next((item for item in found if item is not None), default)

    @property
    def class_name(self) -> str:
        own = self.value.of if isinstance(self.value, Instance) else self.value
        return own.node.name if isinstance(own, Class) else ""

    @property
    def name(self) -> str:
        name = Made.of(self.get("child")).name if self.kind == "Modifier" else self.get("name")
        return str(name) if isinstance(name, str) else ""

    def extras(self) -> dict[str, Any]:
        given = self.get("extras") or self.get("elements")
        if isinstance(given, dict):
            return given
        return {Made.of(e).name: e for e in given} if isinstance(given, list | tuple) else {}


def script_of(value: Any, depth: int = 0) -> str:
    """An action as Python would write it. `UNKNOWN` stands for what cannot be told apart."""

    def inner(item: Any) -> str:
        return script_of(item, depth + 1)

    if depth > 12:
        return UNKNOWN
    if isinstance(value, Unknown):
        return _call(
            value, [*map(inner, value.args)], {k: inner(v) for k, v in value.keywords.items()}
        )
    if isinstance(value, Function):
        name = (
            f"{value.scope.source.path.stem}.{value.name}"
            if value.name
            else ast.unparse(value.node)
        )
        # What an inner function does depends on the variables around it.
        return f"{name}{UNKNOWN}" if value.scope.parent and value.scope.parent.parent else name
    if isinstance(value, Class):
        return value.node.name
    if isinstance(value, dict):
        return "{" + ", ".join(f"{inner(k)}: {inner(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple | set):
        items = map(inner, value)
        return "[" + ", ".join(sorted(items) if isinstance(value, set) else items) + "]"
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    return str(value) if isinstance(value, int | float | None) else UNKNOWN


def _call(value: Unknown, args: list[str], keywords: dict[str, str]) -> str:
    if value.name in _WRAPPERS and args:
        return args[0]
    if value.path in ("+", "*"):
        sums = (value.path == "*" and getattr(arg, "path", "") == "+" for arg in value.args)
        parts = (f"({text})" if is_sum else text for text, is_sum in zip(args, sums, strict=True))
        return f" {value.path} ".join(parts)
    if not re.fullmatch(r"[\w.]+(\(\))?|[&|~]|\[\]", value.path):
        return UNKNOWN
    if not (value.path.endswith("()") or args):
        return ".".join(value.path.split(".")[-2:])
    given = [*args, *(f"{name}={text}" for name, text in sorted(keywords.items()))]
    return f"{value.name}({', '.join(given)})"
