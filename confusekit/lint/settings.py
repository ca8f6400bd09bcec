"""Finds and reads `confusekit.toml`, or `[tool.confusekit]` in `pyproject.toml`."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, unknown
from confusekit.files.project import project_root, require_inside
from confusekit.files.text import read_text
from confusekit.formats.registry import source_format
from confusekit.lexicon.languages import resolve_language
from confusekit.lint.accepted import Accepted, read_accepted
from confusekit.lint.results import Severity
from confusekit.lint.rules import RULES, parse_severity
from confusekit.lint.toml_nodes import toml_nodes
from confusekit.measures.registry import MEASURES

FILE_NAMES = ("confusekit.toml", "pyproject.toml")
UNNAMED = "default"
_KEYS = (
    *("paths", "slots", "context", "language", "lexicon", "input_format", "columns"),
    *("measure", "calibration", "threshold", "rules", "accept"),
)


@dataclass(frozen=True)
class Target:
    """One grammar, and how it is checked. `options` are keywords of `Compilation`."""

    name: str = UNNAMED
    paths: tuple[Path, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)
    threshold: float | None = None
    # Those that the user has set.
    severities: Mapping[str, Severity] = field(default_factory=dict)
    accepted: tuple[Accepted, ...] = ()

    def severity(self, rule: str) -> Severity:
        return self.severities.get(rule, RULES[rule].severity)


@dataclass(frozen=True)
class Settings:
    """`shared` holds the top-level keys, from which each of `targets` starts."""

    file: Path | None = None
    shared: Target = field(default_factory=Target)
    targets: tuple[Target, ...] = ()
    baseline: Path | None = None


def find_settings(*starts: Path) -> Settings:
    """The nearest settings at or above a start, within its project."""
    for path in (folder / name for s in starts for folder in _upwards(s) for name in FILE_NAMES):
        if path.is_file() and (settings := read_settings(path)):
            return settings
    return Settings()


def read_settings(path: Path) -> Settings | None:
    """`None` for a `pyproject.toml` without a table for confusekit."""
    require_inside(path, project_root(path), Position(str(path)))
    text, is_shared = read_text(path), path.name == "pyproject.toml"
    if is_shared and "confusekit" not in text:
        return None
    root = toml_nodes(text, str(path))
    if is_shared or "tool" in root.mapping():
        tools = root.mapping(None if is_shared else ["tool"]).get("tool")
        if not tools or "confusekit" not in tools.mapping(None if is_shared else ["confusekit"]):
            return None
        root = tools.require("confusekit")
    entries = root.mapping([*_KEYS, "baseline", "grammars"])
    shared = _target(entries, Target())
    tables = entries["grammars"].mapping() if "grammars" in entries else {}
    targets = [
        _target(table.mapping(_KEYS), replace(shared, name=name)) for name, table in tables.items()
    ]
    for target in targets:
        if not target.paths:
            raise tables[target.name].error(f"the grammar {target.name!r} has no paths")
    if shared.paths and targets and all("paths" in table.mapping() for table in tables.values()):
        raise entries["paths"].error("no grammar uses these paths; give them a table of their own")
    baseline = _path(entries["baseline"], must_exist=False) if "baseline" in entries else None
    return Settings(path, shared, tuple(targets or [shared] * bool(shared.paths)), baseline)


def _upwards(start: Path) -> Iterator[Path]:
    root, path = project_root(start), Path(os.path.abspath(start))  # noqa: PTH100 (keep links)
    for folder in (path, *path.parents):
        if folder.resolve().is_relative_to(root):
            is_near = Path.cwd().is_relative_to(root)
            yield Path(os.path.relpath(folder)) if is_near else folder


def _target(entries: dict[str, Node], base: Target) -> Target:
    """Rules and accepted pairs add to those of `base`; any other key replaces its value."""
    options = dict(base.options)
    for key, node in entries.items():
        match key:
            case "paths":
                base = replace(base, paths=tuple(map(_path, node.items())))
            case "slots" | "calibration":
                options[key] = _path(node)
            case "lexicon":
                options[key] = tuple(map(_path, node.items()))
            case "context":
                options[key] = tuple(map(_context, node.items()))
            case "input_format":
                options[key] = node.text()
            case "columns":
                options[key] = tuple(item.text() for item in node.items())
            case "language":
                resolve_language(node.text(), node.position)
                options[key] = node.text()
            case "measure":
                if node.text().lower() not in MEASURES:
                    raise node.error(unknown("measure", node.text(), MEASURES))
                options[key] = node.text()
            case "threshold":
                base = replace(base, threshold=valid_threshold(node.number(), node.position))
            case "rules":
                given = {
                    rule: parse_severity(rule, level.text(), level.position)
                    for rule, level in node.mapping().items()
                }
                base = replace(base, severities={**base.severities, **given})
            case "accept":
                items = [node] if isinstance(node.value, dict) else node.items()
                base = replace(base, accepted=(*base.accepted, *map(read_accepted, items)))
    return replace(base, options=options)


def valid_threshold(value: float, position: Position | None = None) -> float:
    if not 0 <= value <= 1000:
        raise InputError(f"the threshold must be from 0 to 1000, not {value:g}", position)
    return value


def _context(node: Node) -> str:
    if not all(part.strip() for part in node.text().partition("=")):
        raise node.error(f'a context is written "key=value", not {node.text()!r}')
    return node.text()


def _path(node: Node, must_exist: bool = True) -> Path:
    """Relative to the settings file, and inside its project."""
    file, text = Path(node.position.file), node.text().replace("\\", "/")
    if not text or not text.isprintable():
        raise node.error(f"expected a path, not {text!r}")
    path = Path(os.path.normpath(file.parent / text))
    require_inside(path, project_root(file), node.position)
    # `os.path.exists` is false for too long a name, where `Path.exists` raises.
    if must_exist and not (source_format(path) or os.path.exists(path)):  # noqa: PTH110
        raise node.error(f"there is no file or folder {path}")
    return path
