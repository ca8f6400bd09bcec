"""What a Talon set's Python declares: lists, captures, apps and tags, each with its context."""

import ast
import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from confusekit.errors import Position
from confusekit.files.text import read_keywords
from confusekit.formats.python.expressions import either
from confusekit.formats.python.project import Project
from confusekit.formats.python.source import place_of
from confusekit.formats.python.values import Effect, Function, Unknown, is_known, items_of
from confusekit.formats.talon.captures import Capture, read_function
from confusekit.formats.talon.engine import Engine
from confusekit.formats.talon.files import (
    Declaration,
    HeaderLine,
    TalonFile,
    full_name,
    read_header,
    read_rule,
)
from confusekit.formats.talon.snippets import read_snippets

IMPORTS_TALON = re.compile(r"(?m)^\s*(from|import)\s*talon(\b|import)")
_DECLARES = re.compile(r"\.(lists|capture|apps|tags)\b|app\.register\(")


@dataclass
class Declared:
    files: list[TalonFile] = field(default_factory=list)
    captures: list[Capture] = field(default_factory=list)
    # Lists that a module declares, whether or not anything fills them.
    list_names: set[str] = field(default_factory=set)
    # The text of each function that switches a mode on.
    mode_scripts: list[str] = field(default_factory=list)


def read_python(paths: list[Path]) -> Declared:
    """`paths` are the Python files and the data files that they may open."""
    texts = {path: read_keywords(path) for path in paths if path.suffix == ".py"}
    texts = {path: text for path, text in texts.items() if IMPORTS_TALON.search(text)}
    project = Project(paths, libraries=("talon",))
    engine = Engine(project, texts)
    for path, text in texts.items():
        if _DECLARES.search(text):
            project.load(path)
    engine.start()
    declared = Declared(list_names=set(engine.declarations["lists"]))
    declared.mode_scripts = [
        f for t in texts.values() if "mode.enable" in t for f in t.split("def ")
    ]
    _collect(project.effects, declared)
    if snippets := read_snippets([path for path in paths if path.suffix == ".snippet"]):
        names = {file.list_name for file in snippets}
        declared.files = [f for f in declared.files if not (f.is_open and f.list_name in names)]
        declared.files += snippets
    return declared


def _collect(effects: list[Effect], declared: Declared) -> None:
    lists: dict[tuple[Unknown, str], Effect] = {}
    switched: dict[tuple[Unknown, str], Effect] = {}

    def fill(context: Unknown, name: Any, entries: Any, effect: Effect) -> None:
        if isinstance(name, str):
            key = context, full_name(name)
            if key in lists and not effect.is_certain and is_known(entries):
                entries = either(lists[key].value, entries)
            lists[key] = Effect(context, effect.position, True, value=entries)

    for effect in effects:
        target, key, value = effect.target, effect.key, effect.value
        owner = target
        while owner.parent and owner.name not in ("Context", "Module"):
            owner = owner.parent
        match target.path.removeprefix("talon."), key:
            case "Context().lists", str():
                fill(owner, key, value, effect)
            case ("Context().lists.update", None) | ("Context()", "lists"):
                given = value if key else value.argument(0, "")
                for name, entries in given.items() if isinstance(given, dict) else ():
                    fill(owner, name, entries, effect)
            case "Context()", "tags" | "apps" if effect.is_certain:
                switched[owner, key] = effect
            case "Module().apps", str() if isinstance(value, str):
                header = _header(value, effect.position)
                declared.files.append(TalonFile(effect.position, header, apps=[key]))
            case "Module().capture()" | "Context().capture()", None:
                declared.captures += _capture(owner, target, value.argument(0, ""), effect.position)
    for (context, name), effect in lists.items():
        declared.files.append(_list(_scope(context, effect.position), name, effect.value))
    for (context, kind), effect in switched.items():
        declared.files.append(file := _scope(context, effect.position))
        names = [full_name(name) for name in items_of(effect.value) if isinstance(name, str)]
        setattr(file, kind, names)


def _scope(context: Unknown, position: Position) -> TalonFile:
    matches = context.attributes.get("matches", "")
    if not isinstance(matches, str):
        # It holds somewhere, and replaces nothing anywhere else.
        matches = f"user.context: {Path(position.file).name}:{position.line}"
    return TalonFile(position, _header(matches, position))


def _header(matches: str, position: Position) -> list[HeaderLine]:
    first = place_of(matches, position)
    lines = enumerate(matches.split("\n"), first.line)
    return read_header([(line, Position(first.file, number)) for number, line in lines])


def _list(file: TalonFile, name: str, entries: Any) -> TalonFile:
    """Talon takes a dictionary, or spoken forms that are their own values."""
    file.list_name = name
    pairs = entries.items() if isinstance(entries, dict) else ((e, e) for e in items_of(entries))
    for spoken, value in pairs:
        if isinstance(spoken, str):
            meaning = str(value) if isinstance(value, str | int | float) else str(spoken)
            entry = Declaration(str(spoken), meaning, place_of(spoken, file.position))
            file.declarations.append(entry)
        else:
            file.is_open = True
    # An empty list is there to be filled later.
    file.is_open |= not file.declarations
    return file


def _capture(owner: Unknown, call: Unknown, function: Any, position: Position) -> list[Capture]:
    rule = call.keywords.get("rule")
    if not (isinstance(rule, str) and isinstance(function, Function)):
        return []
    name = call.argument(0, "path", f"user.{function.name}")
    parsed = read_rule(rule, partial(place_of, rule, position))
    capture = Capture(full_name(str(name)), parsed, _scope(owner, position), owner.name == "Module")
    if isinstance(function.node, ast.FunctionDef):
        read_function(capture, function.node)
    return [capture]
