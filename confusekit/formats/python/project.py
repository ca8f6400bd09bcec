"""Folds the modules of a project: its imports, its calls and the data files that it opens."""

import ast
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from confusekit.files.text import read_keywords
from confusekit.formats.python import library
from confusekit.formats.python.expressions import either
from confusekit.formats.python.source import Source, Typed
from confusekit.formats.python.statements import Statements
from confusekit.formats.python.values import (
    Class,
    Function,
    Import,
    Instance,
    Scope,
    Unknown,
    is_known,
    items_of,
)

# Stands in for a function, by its path in a library or its name in the project.
# It returns `NotImplemented` to leave the call to be folded as any other.
Model = Callable[..., Any]


def project_files(
    files: list[Path], imports_engine: re.Pattern[str], leaving: str = "(?!)"
) -> list[Path]:
    """If any of the files imports the engine: the Python, and the data that it may open.

    Python in which `leaving` is found is left to another format.
    """
    code = [p for p in files if p.suffix == ".py" and "site-packages" not in p.parts]
    texts = list(map(read_keywords, code))
    if not any(map(imports_engine.search, texts)):
        return []
    code = [path for path, text in zip(code, texts, strict=True) if not re.search(leaving, text)]
    # Other formats are JSON too, so such a file must be named in the code.
    named = [p for p in files if p.suffix == ".json" and any(p.name in text for text in texts)]
    return [*code, *named, *(path for path in files if path.suffix in (".csv", ".snippet"))]


class _Module(NamedTuple):
    imported: Import
    # A package without an `__init__.py` has none.
    scope: Scope | None


class Project(Statements):
    """`effects` and `classes` collect what the modules that were loaded tell their engine.

    Only `files` are ever opened. Modules under `libraries` stay unknown even if they are there.
    """

    def __init__(self, files: Iterable[Path], libraries: tuple[str, ...]) -> None:
        super().__init__()
        self.files = {PurePath(os.path.abspath(path)): path for path in files}  # noqa: PTH100
        self.models: dict[str, Model] = {
            **dict.fromkeys(("open", "io.open", "codecs.open"), self.open),
            **dict.fromkeys(("os.path.exists", "os.path.isfile"), self._exists),
            "isinstance": library.is_instance,
            "collections.defaultdict": library.default_dict,
            "typing.cast": lambda _, value: value,
            "getattr": lambda owner, name, *_: self.attribute(owner, name),
            "map": lambda function, items: [self.apply(function, i) for i in items_of(items)],
        }
        self.constants: dict[str, Any] = dict(library.CONSTANTS)
        self._libraries = tuple(f"{name}." for name in libraries)
        self._homes = {path: absolute for absolute, path in self.files.items()}
        self._by_name: dict[str, set[PurePath]] = {}
        for path in self.files:
            for place in (path.with_suffix(""), *path.parents) if path.suffix == ".py" else ():
                self._by_name.setdefault(place.name, set()).add(place)
        self._modules: dict[PurePath, Scope] = {}
        self._calling: list[ast.AST] = []
        self._site: tuple[ast.expr, Scope]

    def load(self, path: Path) -> Scope:
        home = self._homes[path]
        if home not in self._modules:
            scope = self._modules[home] = Scope(Source(path))
            scope.names |= {"__file__": str(home), "__name__": home.stem}
            outer, self.doubts = self.doubts, 0
            self.follow(scope.source.parse().body, scope)
            self.doubts = outer
        return self._modules[home]

    def apply(self, function: Any, *args: Any) -> Any:
        """Folds a call that the engine or a library would make."""
        if isinstance(function, Function):
            return self._enter(function, list(args), {})
        return self.call(function, list(args), {}, *self._site)

    def open(
        self, path: Any, mode: Any = "r", *_: Any, beside: Path | None = None, **__: Any
    ) -> Any:
        if beside and isinstance(path, str | PurePath):
            path = self._homes[beside].parent / path
        if self._exists(path) is not True or mode not in ("r", "rb", "rt"):
            return Unknown()
        source = Source(self.files[PurePath(os.path.normpath(path))])
        return library.OpenFile(Typed(source.text, source, 0, len(source.text)))

    def _exists(self, path: Any) -> Any:
        if not isinstance(path, str | PurePath):
            return Unknown()
        path = PurePath(os.path.normpath(path))
        return path in self.files if path.suffix else Unknown()

    def look_up(self, name: str, scope: Scope) -> Any:
        at = scope
        while name not in at.names and at.parent:
            at = at.parent
        found = self._member(at, name, set())
        return Unknown(name) if found is NotImplemented else found

    def _member(self, scope: Scope, name: str, seen: set[Scope]) -> Any:
        if name in scope.names:
            if isinstance(imported := scope.names[name], Import):
                scope.names[name] = Unknown(name)  # Two modules may import it from each other.
                scope.names[name] = self._imported(imported)
            return scope.names[name]
        seen.add(scope)
        for imported in scope.star_imports:
            other = getattr(self._imported(imported), "scope", None)
            found = (
                self._member(other, name, seen) if other and other not in seen else NotImplemented
            )
            if found is not NotImplemented:
                return found
        return NotImplemented

    def is_in_project(self, imported: Import) -> bool:
        return self._locate(imported) is not None

    def _locate(self, imported: Import) -> PurePath | None:
        """A module's file without its suffix, or its folder. Of several, the nearest."""
        home, parts = self._homes[imported.source.path], imported.module.split(".")
        if imported.level:
            place = PurePath(os.path.normpath(home.joinpath(*[".."] * imported.level, *parts)))
            return place if place in self._by_name.get(place.name, ()) else None
        if parts[0] in sys.stdlib_module_names or f"{imported.module}.".startswith(self._libraries):
            return None
        # Talon calls the folder that holds everything `user`.
        tail = tuple(parts[1:] if parts[0] == "user" and parts[1:] else parts)
        places = [p for p in self._by_name.get(tail[-1], ()) if p.parts[-len(tail) :] == tail]
        return min(places, key=lambda p: (os.path.relpath(p, home).count(".."), p), default=None)

    def _imported(self, imported: Import) -> Any:
        module: Any = Unknown(imported.module)
        if place := self._locate(imported):
            files = (place.with_name(f"{place.name}.py"), place / "__init__.py")
            scope = next((self.load(self.files[f]) for f in files if f in self.files), None)
            module = _Module(imported, scope)
        return self.attribute(module, imported.member) if imported.member else module

    def attribute(self, value: Any, name: str) -> Any:
        if isinstance(value, Unknown):
            if name in value.attributes:
                return value.attributes[name]
            if isinstance(value, Instance):
                found = value.of.find(name, NotImplemented)
                if found is not NotImplemented:
                    return self._method(found, value, value.of)
            path = f"{value.path[-200:]}.{name}"
            return value.attributes.setdefault(
                name, self.constants.get(path) or Unknown(path, value)
            )
        if isinstance(value, Class):
            found = value.find(name, NotImplemented)
            unknown = Unknown(f"{value.node.name}.{name}")
            return unknown if found is NotImplemented else self._method(found, None, value)
        if isinstance(value, _Module):
            inner = ".".join(filter(None, (value.imported.module, name)))
            imported = value.imported._replace(module=inner, member="")
            if self._locate(imported) or not value.scope:
                return self._imported(imported)
            found = self._member(value.scope, name, set())
            return Unknown(inner) if found is NotImplemented else found
        if isinstance(value, PurePath) and name in ("open", "read_text", "exists", "is_file"):
            text = lambda **_: getattr(self.open(value), "text", Unknown())  # noqa: E731
            opening = {"open": lambda *a, **k: self.open(value, *a, **k), "read_text": text}
            return opening.get(name, lambda: self._exists(value))
        return library.attribute_of(value, name)

    def _method(self, found: Any, instance: Instance | None, owner: Class) -> Any:
        if not isinstance(found, Function):
            return found
        marks = {getattr(d, "id", "") for d in getattr(found.node, "decorator_list", ())}
        if "classmethod" in marks:
            return replace(found, bound=(owner,))
        if "staticmethod" in marks or not instance:
            return found
        return (
            self.apply(found, instance)
            if "property" in marks
            else replace(found, bound=(instance,))
        )

    def call(
        self, callee: Any, args: list[Any], keywords: dict[str, Any], node: ast.expr, scope: Scope
    ) -> Any:
        self._site = node, scope
        name = callee.name if isinstance(callee, Function) else getattr(callee, "path", "")
        if name in self.models:
            result = library.guarded(partial(self.models[name], *args, **keywords))
            if result is not NotImplemented:
                return result
        if isinstance(callee, Function):
            return self._enter(callee, args, keywords)
        if isinstance(callee, Class):
            return self.instantiate(callee, args, keywords)
        if not isinstance(callee, Unknown) or name in library.FUNCTIONS:
            function = library.FUNCTIONS.get(name, callee)
            if "key" in keywords and name != "dict":
                keywords = keywords | {"key": partial(self.apply, keywords["key"])}
            return library.fold(function, args, keywords) if callable(function) else Unknown()
        if name == "super":
            return self._super(scope)
        result = Unknown(f"{callee.path}()", callee)
        result.args, result.keywords = args, keywords
        if callee.name == "__init__":
            # What a library's base class is given stands for how the object was made.
            instance, given = (callee.parent, args)
            if args and isinstance(args[0], Instance):
                instance, given = args[0], args[1:]
            if instance:
                instance.attributes["__init__"] = result
                result.args = given
        self.record(callee, None, result, node, scope)
        return result

    def _super(self, scope: Scope) -> Any:
        """The instance as its next ancestor sees it."""
        instance = next(iter(scope.names.values()), None)
        owner = next((c for c in self.classes if c.scope is scope.parent), None)
        if not (owner and isinstance(instance, Instance)):
            return Unknown()
        view = Unknown("super()")
        for ancestor in reversed(owner.lineage()[1:]):
            for name, member in ancestor.scope.names.items() if isinstance(ancestor, Class) else ():
                if isinstance(member, Function):
                    view.attributes[name] = replace(member, bound=(instance,))
        view.attributes.setdefault("__init__", Unknown("super().__init__", instance))
        return view

    def instantiate(self, of: Class, args: list[Any], keywords: Mapping[str, Any]) -> Instance:
        instance = Instance(of)
        instance.args, instance.keywords = args, dict(keywords)
        if isinstance(initialise := of.find("__init__"), Function):
            self._enter(initialise, [instance, *args], keywords)
        else:
            # A dataclass or a named tuple takes its fields in order.
            lines = (line.target for line in of.node.body if isinstance(line, ast.AnnAssign))
            fields = [target.id for target in lines if isinstance(target, ast.Name)]
            instance.attributes |= dict(zip(fields, args, strict=False)) | dict(keywords)
        return instance

    def _enter(self, function: Function, args: list[Any], keywords: Mapping[str, Any]) -> Any:
        """Recursion is only followed while every condition is known."""
        node = function.node
        if len(self._calling) >= 16 or (self.doubts and node in self._calling):
            return Unknown()
        scope = Scope(function.scope.source, function.scope)
        scope.doubts = self.doubts
        self.spend(1, node, scope)
        self._bind(node.args, [*function.bound, *args], dict(keywords), scope, function.scope)
        self._calling.append(node)
        try:
            if isinstance(node, ast.Lambda):
                return self.value(node.body, scope)
            leaves = self.follow(node.body, scope)
        finally:
            self._calling.pop()
        if scope.yielded or not scope.results:
            return scope.yielded or (Unknown() if leaves is ast.Raise else None)
        if all(map(is_known, scope.results)) or isinstance(scope.results[-1], dict | list):
            result = reduce(either, scope.results)
            # Which of two truth values it is would decide what else is read.
            return Unknown() if scope.results[1:] and isinstance(result, bool) else result
        return next(result for result in reversed(scope.results) if not is_known(result))

    def _bind(
        self, form: ast.arguments, args: list[Any], named: dict[str, Any], scope: Scope, home: Scope
    ) -> None:
        positional = [*form.posonlyargs, *form.args]
        defaults = [*[None] * (len(positional) - len(form.defaults)), *form.defaults]
        parameters = zip(
            [*positional, *form.kwonlyargs], [*defaults, *form.kw_defaults], strict=True
        )
        for index, (parameter, default) in enumerate(parameters):
            if index < min(len(args), len(positional)):
                value = args[index]
            elif parameter.arg in named:
                value = named.pop(parameter.arg)
            else:
                value = self.value(default, home) if default else Unknown()
            scope.names[parameter.arg] = value
        if form.vararg:
            scope.names[form.vararg.arg] = tuple(args[len(positional) :])
        if form.kwarg:
            scope.names[form.kwarg.arg] = named
