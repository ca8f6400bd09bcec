"""Sentences about a kind of device, such as "the lights in the hall", in a known home.

One that reaches a single device means that device. One that reaches none is seldom said.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from confusekit.formats.home_assistant.binding import Binder, Fill, one_of, with_body, written
from confusekit.formats.home_assistant.conditions import DEVICE_KEYS, HERE
from confusekit.formats.home_assistant.home import PLACES, Home, Kind, normal
from confusekit.grammar.model import Command, SlotValues
from confusekit.grammar.tree import Expression, Opaque, Sequence, Slot, Tag, Value, nodes_under

ABSENT = 0.01
# The built-in intents that act on one domain, by how their names start.
_DOMAINS = {
    "HassClimate": "climate",
    "HassFan": "fan",
    "HassGetWeather": "weather",
    "HassLawnMower": "lawn_mower",
    "HassLight": "light",
    "HassMedia": "media_player",
    "HassSetVolume": "media_player",
    "HassVacuum": "vacuum",
}


class _Option(NamedTuple):
    """A value of a list of places or kinds, and the kind of device that it then asks for."""

    slot: str
    value: str
    spoken: Expression
    kind: Kind
    key: str = ""

    @property
    def question(self) -> tuple[Kind, str, str]:
        return self.kind, self.key, normal(self.value) if self.key else ""


class _Listed(NamedTuple):
    """A list of domains or device classes, as the template writes it, and its values."""

    name: str
    values: Expression

    def options(self, kind: Kind) -> list[_Option]:
        return [
            _Option(slot.name, v.value, v.spoken, (*kind, (slot.name, tuple(v.value.split(", ")))))
            for slot in nodes_under([self.values])
            if isinstance(slot, Slot) and slot.name in DEVICE_KEYS
            for v in slot.values
        ]


def finds_devices_by_place(intent: str) -> bool:
    """A custom intent may do anything with an area, and a vacuum is sent to one."""
    return intent.startswith("Hass") and intent != "HassVacuumCleanArea"


class KindBinder:
    def __init__(self, home: Home, binder: Binder) -> None:
        self._home, self._binder = home, binder
        self._lacks = cache(home.lacks)
        self._target = cache(self._find_target)
        self._fills = cache(self._list_fills)

    def bind(
        self, command: Command, values_of: Callable[[Opaque], Expression]
    ) -> Iterator[Command]:
        """Versions of a command that names no device, with its places and kinds filled."""
        fixed = dict(command.fixed_slots)
        kind = _kind_of(command.intent, fixed)
        lists = {written(r): r for r in self._binder.references(command.body)}
        spoken = [name for name, reference in lists.items() if reference.slot in DEVICE_KEYS]
        places = [key for key in PLACES if key in lists]
        if kind and self._lacks(kind):
            yield replace(command, weight=command.weight * ABSENT)
        elif (
            not finds_devices_by_place(command.intent)
            or any(fixed.get(key, HERE) != HERE for key in ("name", *PLACES))
            or not all(self._home.places[key] for key in places)
        ):
            yield command
        else:
            for key, placed in self._binder.split(command.body, places):
                for name, body in self._binder.split(placed, spoken):
                    version = with_body(command, body)
                    listed = _Listed(name, values_of(lists[name])) if name else None
                    yield self._resolved(version, kind, key, listed) if kind or name else version

    def _resolved(self, command: Command, kind: Kind, key: str, listed: _Listed | None) -> Command:
        marks = tuple(m for m in command.fixed_slots if m[0] in DEVICE_KEYS or m == ("area", HERE))
        others = tuple(mark for mark in command.fixed_slots if mark not in marks)
        if not key and not listed:
            target = self._target(kind, "", "")
            return replace(command, fixed_slots=(*others, target)) if target else command
        fills, has_marks = self._fills(kind, key, listed, marks)
        body = self._binder.bind_together(command.body, fills) if fills else command.body
        return replace(command, body=body, fixed_slots=others if has_marks else command.fixed_slots)

    def _list_fills(
        self, kind: Kind, key: str, listed: _Listed | None, marks: SlotValues
    ) -> tuple[list[Fill], bool]:
        """Also whether the values took over the fixed `marks`, which a name must do without."""
        places = [
            _Option(key, v.value, v.spoken, kind, key) for v in self._home.places.get(key, ())
        ]
        options = listed.options(kind) if listed else []
        if not listed or not key:
            has_marks = any(map(self._target_of, places or options))
            filled = self._slots(places or options, marks if has_marks else ())
            return [
                Fill({listed.name if listed else key: filled})
            ] if places or options else [], has_marks
        fills, rest = [], []
        for option in options:
            there = [place._replace(kind=option.kind) for place in places]
            if any(map(self._target_of, there)):
                filled = self._slots(there, (*marks, (option.slot, option.value)))
                fills.append(Fill({listed.name: option.spoken, key: filled}))
            else:
                rest.append(option)
        has_marks = bool(fills)
        if rest:
            both = {
                listed.name: self._slots(rest, marks if has_marks else (), resolve=False),
                key: self._slots(places, (), resolve=False),
            }
            fills.append(Fill(both, sum(map(self._weight, rest))))
        return fills, has_marks

    def _slots(self, options: list[_Option], marks: SlotValues, resolve: bool = True) -> Expression:
        slots: dict[str, list[Value]] = {}
        for option in options:
            target = self._target_of(option) if resolve else None
            slot, value = target or (option.slot, option.value)
            tags = [Tag(*mark) for mark in marks if slot != "name"]
            spoken = Sequence((option.spoken, *tags)) if tags else option.spoken
            slots.setdefault(slot, []).append(Value(value, spoken, self._weight(option)))
        weights = [sum(value.weight for value in values) for values in slots.values()]
        return one_of([Slot(slot, tuple(values)) for slot, values in slots.items()], weights)

    def _weight(self, option: _Option) -> float:
        return ABSENT if self._lacks(*option.question) else 1.0

    def _target_of(self, option: _Option) -> tuple[str, str] | None:
        return self._target(*option.question)

    def _find_target(self, kind: Kind, key: str, place: str) -> tuple[str, str] | None:
        """The device, or else the area of a floor, that is all there is to reach."""
        if device := self._home.only_device(kind, key, place):
            return "name", device.label
        area = self._home.only_area(kind, place) if key == "floor" else None
        return ("area", area.value) if area else None


def _kind_of(intent: str, fixed: Mapping[str, str]) -> Kind:
    if not intent.startswith("Hass"):
        return ()
    domain = next((found for start, found in _DOMAINS.items() if intent.startswith(start)), None)
    known = {"domain": domain, **fixed} if domain else fixed
    return tuple((key, tuple(known[key].split(", "))) for key in DEVICE_KEYS if key in known)
