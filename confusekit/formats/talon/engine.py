"""Stands in for the parts of Talon, and of talonhub/community, that lists are filled through."""

import os
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path, PurePath
from typing import Any

from confusekit.formats.python.library import OpenFile
from confusekit.formats.python.project import Project
from confusekit.formats.python.source import Typed
from confusekit.formats.python.values import Class, Function

_DECLARATIONS = {
    **{f"{kind}s": rf"""\.{kind}\(\s*["'](\w+)""" for kind in ("list", "tag", "setting", "mode")},
    "captures": r"(?s)@mod\w*\.capture\b.*?\bdef (\w+)",
    "apps": r"apps\.(\w+) =",
}


class Engine:
    """`texts` are the Python files that use Talon."""

    def __init__(self, project: Project, texts: Mapping[Path, str]) -> None:
        self._project = project
        self._when_ready: list[Function] = []
        self._text_settings: dict[str, str] = {}
        code = "\n".join(texts.values())
        # The names that the files add to Talon's registry, by kind.
        self.declarations = {
            kind: {("" if kind == "apps" else "user.") + n: n for n in re.findall(pattern, code)}
            for kind, pattern in _DECLARATIONS.items()
        }
        project.constants |= {f"talon.registry.decls.{k}": v for k, v in self.declarations.items()}
        for path, text in texts.items():
            if "action_class" in text and ("import csv" in text or "import json" in text):
                for name in re.findall(r"def (\w+)", text):
                    project.models[f"talon.actions.user.{name}"] = partial(self._read, path, name)
        project.models |= {
            "talon.app.register": self._register,
            "talon.resource.watch": self._watch,
            "talon.Module().setting": self._declare_setting,
            "talon.settings.get": self._setting,
            "talon.actions.path.talon_user": lambda: PurePath(os.path.commonpath(project.files)),
            "talon.resource.open": project.open,
            "talon.actions.user.create_spoken_forms_from_list": _spoken_forms,
            "get_list_from_csv": self._defaults,
            "track_csv_list": self._track,
        }

    def start(self) -> None:
        """Follows what waits for Talon to be ready. The tags that this sets may change later."""
        loaded = len(self._project.effects)
        for function in self._when_ready:
            self._project.apply(function)
        for effect in self._project.effects[loaded:]:
            effect.is_certain = False

    def _register(self, event: Any, function: Any) -> None:
        if event in ("ready", "launch") and isinstance(function, Function):
            self._when_ready.append(function)

    def _setting(self, name: Any, *_: Any) -> Any:
        """The default of a setting that holds a text, such as the folder of other settings."""
        return self._text_settings.get(name, NotImplemented)

    def _declare_setting(self, name: Any = None, *_: Any, default: Any = None, **__: Any) -> Any:
        if isinstance(default, str):
            self._text_settings.setdefault(f"user.{name}", default)
        return NotImplemented

    def _watch(self, path: Any) -> Callable[[Function], Function]:
        def decorate(function: Function) -> Function:
            file = self._project.open(path, beside=function.scope.source.path)
            self._project.apply(function, file)
            return function

        return decorate

    def _read(self, module: Path, name: str, *args: Any) -> Any:
        """An action is followed only where it is given a file to read."""
        if any(isinstance(arg, OpenFile) for arg in args):
            for found in self._project.load(module).names.values():
                if isinstance(found, Class) and (action := found.find(name)):
                    return self._project.apply(action, *args)
        return NotImplemented

    def _defaults(self, filename: Any, headers: Any = (), default: Any = None, **_: Any) -> Any:
        """A settings file that is not there yet is written from its defaults."""
        is_written = any(path.name == filename for path in self._project.files)
        return NotImplemented if is_written else default or {}

    def _track(self, *args: Any, **keywords: Any) -> Any:
        entries = self._defaults(*args, **keywords)
        return entries if entries is NotImplemented else lambda f: self._project.apply(f, entries)


def _spoken_forms(names: Any, *_: Any, **__: Any) -> dict[str, str]:
    """Of the ways in which a name may be said, the full one."""
    forms = {name: re.sub(r"[\W_]+", " ", name) for name in names}
    return {n.derive(form) if isinstance(n, Typed) else form: n for n, form in forms.items()}
