"""What an expression folds to, when it is not plain data."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from confusekit.errors import Position
from confusekit.formats.python.source import Source


class Unknown:
    """A value that only running the program would tell, and how it came about.

    `Choice("n", options)` has the path `dragonfly.Choice()`, the name `Choice` and two `args`.
    What the file stores in it, as in `ctx.matches = ...`, is kept.
    """

    def __init__(self, path: str = "?", parent: "Unknown | None" = None) -> None:
        self.path, self.parent = path, parent
        self.args: list[Any] = []
        self.keywords: dict[str, Any] = {}
        self.attributes: dict[str, Any] = {}
        self.entries: dict[Any, Any] = {}

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2].removesuffix("()")

    @property
    def is_object(self) -> bool:
        """Whether a library's class made it, so that it is neither `None` nor plain data."""
        if self.path in ("&", "|", "~"):
            return all(getattr(operand, "is_object", False) for operand in self.args)
        return self.path.endswith("()") and self.name[:1].isupper()

    def argument(self, index: int, keyword: str, default: Any = None) -> Any:
        return self.args[index] if index < len(self.args) else self.keywords.get(keyword, default)

    def __iter__(self) -> Iterator["Unknown"]:
        """One item stands for all, so that what is built from them shows that it has a gap."""
        yield Unknown()


class Scope:
    """The variables of a module, a class body or one call."""

    def __init__(self, source: Source, parent: "Scope | None" = None) -> None:
        self.source, self.parent = source, parent
        self.names: dict[str, Any] = {}
        # Where `global` and `nonlocal` names live.
        self.homes: dict[str, Scope] = {}
        self.star_imports: list[Import] = []
        self.results: list[Any] = []
        self.yielded: list[Any] = []
        # How many unknown conditions it was entered under.
        self.doubts = 0

    def position(self, node: ast.expr | ast.stmt) -> Position:
        return Position(str(self.source.path), node.lineno, node.col_offset + 1)


class Import(NamedTuple):
    """An imported name. Its module is only read if the name is used."""

    source: Source
    level: int
    module: str
    member: str = ""


@dataclass(eq=False)
class Function:
    node: ast.FunctionDef | ast.Lambda
    scope: Scope
    # The instance, for a method.
    bound: tuple[Any, ...] = ()

    @property
    def name(self) -> str:
        return getattr(self.node, "name", "")


@dataclass(eq=False)
class Class:
    node: ast.ClassDef
    bases: list[Any]
    scope: Scope

    def lineage(self) -> list[Any]:
        """Itself and its ancestors, nearest first. Those from a library are `Unknown`."""
        above = (b.lineage() if isinstance(b, Class) else [b] for b in self.bases)
        return list({id(c): c for group in ([self], *above) for c in group}.values())

    def find(self, name: str, default: Any = None) -> Any:
        scopes = (c.scope for c in self.lineage() if isinstance(c, Class))
        return next((scope.names[name] for scope in scopes if name in scope.names), default)


class Instance(Unknown):
    """An object of one of the project's classes."""

    def __init__(self, of: Class) -> None:
        super().__init__(f"{of.node.name}()")
        self.of = of


@dataclass(eq=False)
class Effect:
    """A call of something unknown, or a store into it: how a file talks to its engine."""

    target: Unknown
    position: Position
    # It happens whenever the file is loaded, and not only under some condition.
    is_certain: bool
    # For a store, the attribute or key and its value. For a call, the value is the result.
    key: Any = None
    value: Any = None


def is_known(value: Any) -> bool:
    return type(value) is not Unknown


def items_of(value: Any) -> list[Any]:
    """What iterating gives, in an order that does not depend on the hash seed."""
    if type(value) is set:
        return sorted(value, key=lambda item: "" if isinstance(item, Unknown) else str(item))
    try:
        return list(value)
    except TypeError:
        return [Unknown()]
