"""Follows statements. Where a condition is not known, it follows both branches."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from confusekit.formats.python import library
from confusekit.formats.python.expressions import Expressions, either, truth
from confusekit.formats.python.values import (
    Class,
    Effect,
    Function,
    Import,
    Scope,
    Unknown,
    is_known,
    items_of,
)

_MAX_WHILE_ROUNDS = 1_000
# The kind of statement that ends a block early, if one does.
_Exit = type[ast.stmt] | None


class Statements(Expressions):
    def __init__(self) -> None:
        super().__init__()
        self.effects: list[Effect] = []
        self.classes: list[Class] = []
        # How many unknown conditions the present statement stands under, and how many were met.
        self.doubts = self._doubts_met = 0
        self._followers: dict[type, Callable[[Any, Scope], _Exit]] = {
            ast.Assign: self._assignment,
            ast.AnnAssign: self._assignment,
            ast.AugAssign: self._update,
            ast.Expr: self._expression,
            ast.If: self._if,
            ast.For: self._for,
            ast.While: self._while,
            ast.With: self._with,
            ast.Try: self._try,
            ast.FunctionDef: self._function,
            ast.ClassDef: self._class,
            ast.Import: self._import,
            ast.ImportFrom: self._import,
            ast.Global: self._global,
            ast.Nonlocal: self._global,
            ast.Delete: self._delete,
            ast.Return: self._return,
            **dict.fromkeys((ast.Break, ast.Continue, ast.Raise), lambda node, _: type(node)),
        }

    def is_in_project(self, imported: Import) -> bool:
        raise NotImplementedError

    def follow(self, block: list[ast.stmt], scope: Scope) -> _Exit:
        for node in block:
            follower = self._followers.get(type(node))
            if follower and (leaves := follower(node, scope)):
                return leaves
        return None

    def assign(self, target: ast.expr, value: Any, scope: Scope) -> None:
        self.spend(1, target, scope)
        if isinstance(target, ast.Name):
            home = scope.homes.get(target.id, scope)
            if self.doubts > home.doubts and isinstance(home.names.get(target.id), dict | list):
                value = either(home.names[target.id], value)
            home.names[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            self._unpack(target.elts, items_of(value), scope)
        elif isinstance(target, ast.Attribute):
            if isinstance(owner := self.value(target.value, scope), Unknown):
                owner.attributes[target.attr] = value
                self.record(owner, target.attr, value, target, scope)
            elif isinstance(owner, Class):
                owner.scope.names[target.attr] = value
        elif isinstance(target, ast.Subscript):
            owner, key = self.value(target.value, scope), self.value(target.slice, scope)
            if isinstance(owner, Unknown) and isinstance(key, str):
                owner.entries[key] = value
                self.record(owner, key, value, target, scope)
            elif isinstance(owner, dict):
                library.fold(library.Method(owner, "update"), [[(key, value)]])
            elif isinstance(owner, list):
                library.fold(operator.setitem, [owner, key, value])

    def record(self, target: Unknown, key: Any, value: Any, node: ast.expr, scope: Scope) -> None:
        self.effects.append(Effect(target, scope.position(node), not self.doubts, key, value))

    def _unpack(self, targets: list[ast.expr], items: list[Any], scope: Scope) -> None:
        for index, target in enumerate(targets):
            if isinstance(target, ast.Starred):
                end = len(items) - len(targets) + index + 1
                items = [*items[:index], items[index:end], *items[end:]]
        for index, target in enumerate(targets):
            item = items[index] if len(items) == len(targets) else Unknown()
            self.assign(target.value if isinstance(target, ast.Starred) else target, item, scope)

    def _assignment(self, node: ast.Assign | ast.AnnAssign, scope: Scope) -> None:
        if node.value:
            value = self.value(node.value, scope)
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                self.assign(target, value, scope)

    def _update(self, node: ast.AugAssign, scope: Scope) -> None:
        old, more = self.value(node.target, scope), self.value(node.value, scope)
        if isinstance(old, list) and isinstance(node.op, ast.Add):
            self.spend(len(items_of(more)), node, scope)
            old += items_of(more)
        else:
            self.assign(node.target, self.combine(node.op, old, more, node, scope), scope)

    def _expression(self, node: ast.Expr, scope: Scope) -> None:
        if not isinstance(node.value, ast.Constant):
            self.value(node.value, scope)

    def _return(self, node: ast.Return, scope: Scope) -> _Exit:
        scope.results.append(self.value(node.value, scope))
        return ast.Return

    def _perhaps(self, block: list[ast.stmt], scope: Scope) -> _Exit:
        self.doubts += 1
        self._doubts_met += 1
        try:
            return self.follow(block, scope)
        finally:
            self.doubts -= 1

    def _if(self, node: ast.If, scope: Scope) -> _Exit:
        if (holds := truth(self.value(node.test, scope))) is not None:
            return self.follow(node.body if holds else node.orelse, scope)
        first, second = self._perhaps(node.body, scope), self._perhaps(node.orelse, scope)
        return first if first == second else None

    def _for(self, node: ast.For, scope: Scope) -> _Exit:
        for item in items_of(items := self.value(node.iter, scope)):
            self.assign(node.target, item, scope)
            if not is_known(items):
                self._perhaps(node.body, scope)
            elif (leaves := self.follow(node.body, scope)) and leaves is not ast.Continue:
                return None if leaves is ast.Break else leaves
        return self.follow(node.orelse, scope)

    def _while(self, node: ast.While, scope: Scope) -> _Exit:
        """It stops after a round that met an unknown condition, which may have been the way out."""
        before = self._doubts_met
        for _ in range(_MAX_WHILE_ROUNDS):
            holds = truth(self.value(node.test, scope))
            if holds is False or self._doubts_met > before:
                break
            if not holds:
                self._perhaps(node.body, scope)
            elif (leaves := self.follow(node.body, scope)) and leaves is not ast.Continue:
                return None if leaves is ast.Break else leaves
        return None

    def _with(self, node: ast.With, scope: Scope) -> _Exit:
        for item in node.items:
            value = self.value(item.context_expr, scope)
            if item.optional_vars:
                self.assign(item.optional_vars, value, scope)
        return self.follow(node.body, scope)

    def _try(self, node: ast.Try, scope: Scope) -> _Exit:
        """A handler is followed as the fallback for an import of a module that is not there."""
        leaves = self.follow(node.body, scope)
        imports = [s for s in node.body if isinstance(s, ast.Import | ast.ImportFrom)]
        wanted = [imported for s in imports for imported in _imports(s, scope).values()]
        if not all(map(self.is_in_project, wanted)):
            for handler in node.handlers:
                fallbacks = (ast.Import, ast.ImportFrom, ast.Try)
                self.follow([s for s in handler.body if isinstance(s, fallbacks)], scope)
        leaves = leaves or self.follow(node.orelse, scope)
        return self.follow(node.finalbody, scope) or (None if leaves is ast.Raise else leaves)

    def _function(self, node: ast.FunctionDef, scope: Scope) -> None:
        function: Any = Function(node, scope)
        for decorator in reversed(node.decorator_list):
            result = self.call(self.value(decorator, scope), [function], {}, decorator, scope)
            function = result if isinstance(result, Function) else function
        scope.names[node.name] = function

    def _class(self, node: ast.ClassDef, scope: Scope) -> None:
        bases = [self.value(base, scope) for base in node.bases]
        made = Class(node, bases, Scope(scope.source, scope))
        made.scope.doubts = self.doubts
        self.follow(node.body, made.scope)
        scope.names[node.name] = made
        self.classes.append(made)

    def _import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        names = _imports(node, scope)
        if "*" in names:
            scope.star_imports.insert(0, names.pop("*")._replace(member=""))
        scope.names |= names

    def _global(self, node: ast.Global | ast.Nonlocal, scope: Scope) -> None:
        for name in node.names:
            home = scope.parent or scope
            while home.parent and (isinstance(node, ast.Global) or name not in home.names):
                home = home.parent
            scope.homes[name] = home

    def _delete(self, node: ast.Delete, scope: Scope) -> None:
        for target in node.targets:
            if isinstance(target, ast.Subscript) and self.doubts == scope.doubts:
                operands = [self.value(target.value, scope), self.value(target.slice, scope)]
                library.fold(operator.delitem, operands)


def _imports(node: ast.Import | ast.ImportFrom, scope: Scope) -> dict[str, Import]:
    if isinstance(node, ast.ImportFrom):
        module = Import(scope.source, node.level, node.module or "")
        return {a.asname or a.name: module._replace(member=a.name) for a in node.names}
    modules = {
        alias.asname or (top := alias.name.partition(".")[0]): alias.name if alias.asname else top
        for alias in node.names
    }
    return {name: Import(scope.source, 0, module) for name, module in modules.items()}
