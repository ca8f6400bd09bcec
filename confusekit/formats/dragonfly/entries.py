"""Takes rules apart into commands. Those that a rule lets follow one another chain."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from confusekit.errors import Position
from confusekit.formats.dragonfly.elements import read_spec
from confusekit.formats.dragonfly.objects import UNKNOWN, Made, script_of
from confusekit.formats.python.source import place_of
from confusekit.formats.python.values import Function, Unknown, items_of
from confusekit.formats.spoken_rule import (
    Alternative,
    Group,
    Part,
    Reference,
    parts_of,
    references,
)
from confusekit.grammar.tree import Text


class Entry(NamedTuple):
    spec: Group
    script: str
    # What gives it its extras and defaults.
    owner: Made
    position: Position
    leads_chain: bool
    ends_chain: bool

    @property
    def words(self) -> str:
        parts = (part for part in parts_of(self.spec) if isinstance(part, Text | Reference))
        return " ".join(part.text if isinstance(part, Text) else "<>" for part in parts)


class Entries:
    def __init__(self) -> None:
        # The rules that were met, and the classes of those that have one.
        self.seen: set[Any] = set()
        self.unread: list[Position] = []
        self._open: list[Any] = []

    def of(self, value: Any, position: Position, chains: bool) -> Iterator[Entry]:
        """The commands in a rule, or in an element that holds rules."""
        made = Made.of(value)
        if any(value is outer for outer in self._open):
            return
        if made.kind:
            self.seen |= {value, getattr(value, "of", None)}
        self._open.append(value)
        if made.kind in ("MappingRule", "MergeRule", "add_commands"):
            yield from self._mapping(made, position, chains)
        elif isinstance(spec := made.get("spec"), str):
            position = place_of(spec, position)
            name = made.class_name or made.name or f"{position.file.rpartition('/')[2]}:{spec}"
            whole = Entry(read_spec(spec, position), f"{name}()", made, position, chains, chains)
            for way in whole.spec.alternatives:
                yield from self._split(way, whole)
        elif held := _held_by(made):
            for inner in held:
                yield from self.of(inner, position, chains or made.kind == "Repetition")
        elif made.kind not in ("Empty", "Impossible"):
            self.unread.append(position)
        self._open.pop()

    def _mapping(self, rule: Made, position: Position, chains: bool) -> Iterator[Entry]:
        mapping = rule.get("mapping", {})
        for spec, action in mapping.items() if isinstance(mapping, dict) else [(None, None)]:
            if not isinstance(spec, str):
                self.unread.append(position)
                continue
            script = script_of(action)
            if UNKNOWN in script or action is None:
                # Without a known action, only the same spec is the same command.
                script = f"{script.replace(UNKNOWN, '')} for {script_of(spec)}".strip()
            place = place_of(spec, position)
            yield Entry(read_spec(spec, place), script, rule, place, chains, chains)

    def _split(self, way: Alternative, whole: Entry) -> Iterator[Entry]:
        """`<sequence> [<n> times]` is the commands of the sequence, and one that may follow."""
        extras = whole.owner.extras()

        def has_commands(part: Part) -> bool:
            return any(_holds_actions(extras.get(r.name), 0) for r in references(part))

        needed = [item for item in way.items if not (isinstance(item, Group) and item.is_optional)]
        if not (any(map(has_commands, way.items)) and all(map(has_commands, needed))):
            yield whole._replace(spec=Group((way,)))
            return
        for item in way.items:
            if isinstance(item, Reference):
                yield from self.of(extras[item.name], whole.position, whole.ends_chain)
            elif isinstance(item, Group) and has_commands(item):
                for inner in item.alternatives:
                    yield from self._split(inner, whole)
            elif isinstance(item, Group) and any(isinstance(p, Text) for p in parts_of(item)):
                yield whole._replace(spec=Group(item.alternatives), ends_chain=True)


def _held_by(made: Made) -> list[Any]:
    if made.kind == "Alternative":
        return items_of(made.get("children", ()))
    held = made.get("rule") or made.get("child") or made.get("element")
    return [held] if held else []


def _holds_actions(element: Any, depth: int) -> bool:
    """Whether it stands for whole commands, and not for a value."""
    made = Made.of(element)
    if isinstance(mapping := made.get("mapping"), dict):
        return any(isinstance(action, Unknown | Function) for action in mapping.values())
    return depth < 8 and any(_holds_actions(inner, depth + 1) for inner in _held_by(made))
