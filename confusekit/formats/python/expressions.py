"""Folds expressions. Whatever is not plain data, or made from it, becomes an `Unknown`."""

import ast
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

from confusekit.errors import InputError
from confusekit.formats.python import library
from confusekit.formats.python.source import Typed
from confusekit.formats.python.values import Function, Import, Scope, Unknown, is_known, items_of

MAX_STEPS = 5_000_000
_SIGNS = {ast.Add: "+", ast.Mult: "*", ast.BitOr: "|", ast.BitAnd: "&"}
_SIZED = (str, list, tuple, dict, set)
_Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp


def truth(value: Any) -> bool | None:
    return bool(value) if is_known(value) or value.is_object else None


class Expressions(ABC):
    def __init__(self) -> None:
        self.steps = 0
        self._folders: dict[type, Callable[[Any, Scope], Any]] = {
            ast.Constant: self._constant,
            ast.Name: self._name,
            ast.Attribute: lambda n, scope: self.attribute(self.value(n.value, scope), n.attr),
            ast.Subscript: self._subscript,
            ast.Slice: self._slice,
            ast.List: lambda node, scope: self._items(node.elts, scope),
            ast.Tuple: lambda node, scope: tuple(self._items(node.elts, scope)),
            ast.Set: lambda node, scope: library.fold(set, [self._items(node.elts, scope)]),
            ast.Dict: self._dict,
            ast.JoinedStr: self._formatted,
            ast.BinOp: self._binary,
            ast.UnaryOp: self._unary,
            ast.BoolOp: self._boolean,
            ast.Compare: self._comparison,
            ast.IfExp: self._conditional,
            ast.NamedExpr: self._named,
            ast.Lambda: Function,
            ast.Call: self._call,
            ast.Yield: self._yield,
            **dict.fromkeys(_Comprehension.__args__, self._comprehension),
        }

    @abstractmethod
    def look_up(self, name: str, scope: Scope) -> Any: ...

    @abstractmethod
    def attribute(self, value: Any, name: str) -> Any: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: Any, scope: Scope) -> None: ...

    @abstractmethod
    def call(
        self, callee: Any, args: list[Any], keywords: dict[str, Any], node: ast.expr, scope: Scope
    ) -> Any: ...

    def value(self, node: ast.expr | None, scope: Scope) -> Any:
        if node is None:
            return None
        self.steps += 1
        folder = self._folders.get(type(node))
        return folder(node, scope) if folder else Unknown()

    def spend(self, steps: int, node: ast.expr | ast.stmt, scope: Scope) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            cause = f"working out the Python takes over {MAX_STEPS:,} steps, which is the limit"
            raise InputError(cause, scope.position(node))

    def combine(
        self, sign: ast.operator, left: Any, right: Any, node: ast.expr | ast.stmt, scope: Scope
    ) -> Any:
        if isinstance(sign, ast.Add) and list in (type(left), type(right)):
            left, right = items_of(left), items_of(right)
        if isinstance(left, Unknown) or isinstance(right, Unknown):
            return _operation(_SIGNS.get(type(sign), "?"), left, right)
        return self._made(library.operate(sign, left, right), node, scope)

    def _made(self, result: Any, node: ast.expr | ast.stmt, scope: Scope) -> Any:
        """Large results cost more steps, which bounds memory. A new string is placed here."""
        if isinstance(result, _SIZED):
            self.spend(len(result) // 16, node, scope)
        return scope.source.typed(result, node) if type(result) is str else result

    def _name(self, node: ast.Name, scope: Scope) -> Any:
        found = scope.names.get(node.id)
        # Most names are local, and reading them is most of the work.
        return self.look_up(node.id, scope) if found is None or type(found) is Import else found

    def _constant(self, node: ast.Constant, scope: Scope) -> Any:
        return scope.source.typed(node.value, node) if type(node.value) is str else node.value

    def _items(self, nodes: list[ast.expr], scope: Scope) -> list[Any]:
        items = []
        for node in nodes:
            if isinstance(node, ast.Starred):
                items += self._made(items_of(self.value(node.value, scope)), node, scope)
            else:
                items.append(self.value(node, scope))
        return items

    def _dict(self, node: ast.Dict, scope: Scope) -> Any:
        pairs = []
        for key, item in zip(node.keys, node.values, strict=True):
            value = self.value(item, scope)
            if key:
                pairs.append((self.value(key, scope), value))
            else:
                pairs += value.items() if isinstance(value, dict) else [(Unknown(), Unknown())]
        return library.fold(dict, [pairs])

    def _subscript(self, node: ast.Subscript, scope: Scope) -> Any:
        owner, key = self.value(node.value, scope), self.value(node.slice, scope)
        if isinstance(owner, Unknown):
            known = isinstance(key, str) and key in owner.entries
            return owner.entries[key] if known else _operation("[]", owner, key)
        result = library.fold(operator.getitem, [owner, key])
        return owner.derive(result) if isinstance(owner, Typed) else result

    def _slice(self, node: ast.Slice, scope: Scope) -> slice:
        return slice(*(self.value(part, scope) for part in (node.lower, node.upper, node.step)))

    def _formatted(self, node: ast.JoinedStr, scope: Scope) -> Any:
        parts = []
        for part in node.values:
            if isinstance(part, ast.FormattedValue):
                spec = self.value(part.format_spec, scope) or ""
                field = library.Method(f"{{:{spec}}}", "format")
                parts.append(library.fold(field, [self.value(part.value, scope)]))
            else:
                parts.append(getattr(part, "value", ""))
        if not all(map(is_known, parts)):
            return _operation("+", *parts)
        return self._made("".join(parts), node, scope)

    def _binary(self, node: ast.BinOp, scope: Scope) -> Any:
        left, right = self.value(node.left, scope), self.value(node.right, scope)
        return self.combine(node.op, left, right, node, scope)

    def _unary(self, node: ast.UnaryOp, scope: Scope) -> Any:
        value = self.value(node.operand, scope)
        if isinstance(node.op, ast.Invert):
            return _operation("~", value)
        if isinstance(node.op, ast.Not):
            return Unknown() if truth(value) is None else not value
        return library.fold(operator.neg, [value]) if isinstance(node.op, ast.USub) else value

    def _boolean(self, node: ast.BoolOp, scope: Scope) -> Any:
        decisive, is_open = isinstance(node.op, ast.Or), False
        for operand in node.values:
            value = self.value(operand, scope)
            if truth(value) is decisive:
                return value
            is_open |= truth(value) is None
        return Unknown() if is_open else value

    def _comparison(self, node: ast.Compare, scope: Scope) -> Any:
        left = self.value(node.left, scope)
        for sign, operand in zip(node.ops, node.comparators, strict=True):
            right = self.value(operand, scope)
            is_set = right is None and truth(left) is not None
            if not (is_set or (is_known(left) and is_known(right))):
                return Unknown()
            if (result := library.operate(sign, left, right)) is not True:
                return result
            left = right
        return True

    def _conditional(self, node: ast.IfExp, scope: Scope) -> Any:
        if (holds := truth(self.value(node.test, scope))) is None:
            return either(self.value(node.body, scope), self.value(node.orelse, scope))
        return self.value(node.body if holds else node.orelse, scope)

    def _named(self, node: ast.NamedExpr, scope: Scope) -> Any:
        self.assign(node.target, value := self.value(node.value, scope), scope)
        return value

    def _yield(self, node: ast.Yield, scope: Scope) -> None:
        scope.yielded.append(self.value(node.value, scope))

    def _call(self, node: ast.Call, scope: Scope) -> Any:
        callee, args = self.value(node.func, scope), self._items(node.args, scope)
        keywords = {}
        for keyword in node.keywords:
            value = self.value(keyword.value, scope)
            if keyword.arg:
                keywords[keyword.arg] = value
            elif isinstance(value, dict):
                keywords |= {key: item for key, item in value.items() if isinstance(key, str)}
        if args and isinstance(args[0], list):
            self.steps += len(args[0]) // 16
        return self._made(self.call(callee, args, keywords, node, scope), node, scope)

    def _comprehension(self, node: _Comprehension, outer: Scope) -> Any:
        scope = Scope(outer.source, outer)
        rounds = self._rounds(node.generators, scope)
        if isinstance(node, ast.DictComp):
            pairs = [(self.value(node.key, scope), self.value(node.value, scope)) for _ in rounds]
            return library.fold(dict, [pairs])
        items = [self.value(node.elt, scope) for _ in rounds]
        return library.fold(set, [items]) if isinstance(node, ast.SetComp) else items

    def _rounds(self, loops: list[ast.comprehension], scope: Scope) -> Iterator[None]:
        """An item is kept unless a filter is known to drop it."""
        if not loops:
            yield
            return
        for item in items_of(self.value(loops[0].iter, scope)):
            self.assign(loops[0].target, item, scope)
            if all(truth(self.value(test, scope)) is not False for test in loops[0].ifs):
                yield from self._rounds(loops[1:], scope)


def either(first: Any, second: Any) -> Any:
    """One value for two branches. Of two containers it has the items of both, so none is lost."""
    if first is second:
        return first
    if isinstance(first, dict) and isinstance(second, dict):
        return first | second
    if isinstance(first, list | tuple) and isinstance(second, list | tuple):
        return [*first, *(item for item in second if item not in first)]
    return first if second is None or (not is_known(second) and first) else second


def _operation(sign: str, *operands: Any) -> Unknown:
    result = Unknown(sign)
    result.args = list(operands)
    return result
