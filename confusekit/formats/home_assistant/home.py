"""A home's devices: what each is called, what it is and where it stands.

What a list of names leaves unsaid is unknown: a device without an `area` may be in any. The
registries leave nothing unsaid, and write "" where there is none.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from confusekit.grammar.model import SuppliedValue
from confusekit.grammar.tree import Choice, Expression, Text
from confusekit.lexicon.words import split_words

PLACES = ("area", "floor")
# The domains and device classes that a sentence asks for, as in ("domain", ("light",)).
Kind = tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True, eq=False)
class Device:
    # Its name, with its area or entity id where another device has that name too.
    label: str
    supplied: SuppliedValue
    # The area and the floor, in `normal` form, as far as they are known.
    places: Mapping[str, str]

    def may_be(self, kind: Kind) -> bool:
        return all(self.supplied.context.get(key, values[0]) in values for key, values in kind)

    def is_surely(self, kind: Kind) -> bool:
        return all(self.supplied.context.get(key) in values for key, values in kind)


@dataclass(frozen=True, eq=False)
class Name:
    """One way to call a device. `words` is empty for a template."""

    device: Device
    spoken: Expression
    words: str


class Home:
    def __init__(self, supplied: Mapping[str, tuple[SuppliedValue, ...]]) -> None:
        self.places = {key: supplied.get(key, ()) for key in PLACES}
        self.devices = list(self._devices(supplied.get("name", ())))
        self._kinds: dict[Kind, list[Device]] = {}
        self.names = [
            Name(device, way, normal(way.text) if isinstance(way, Text) else "")
            for device in self.devices
            for way in _ways(device.supplied)
        ]

    def _of_kind(self, kind: Kind) -> list[Device]:
        if kind not in self._kinds:
            self._kinds[kind] = [device for device in self.devices if device.may_be(kind)]
        return self._kinds[kind]

    def _devices(self, values: tuple[SuppliedValue, ...]) -> Iterator[Device]:
        by_name = Counter(normal(value.value) for value in values)
        by_area = Counter((normal(value.value), value.context.get("area")) for value in values)
        for value in values:
            name, area = normal(value.value), value.context.get("area")
            mark = area if area and by_area[name, area] == 1 else value.context.get("entity_id")
            label = f"{value.value} ({mark})" if mark and by_name[name] > 1 else value.value
            yield Device(label, value, self._places_of(value.context))

    def _places_of(self, context: Mapping[str, str]) -> dict[str, str]:
        places = {}
        for key in PLACES:
            if key in context:
                called = normal(context[key])
                place = self._called.get((key, called))
                places[key] = normal(place.value) if place else called
                context = {**(place.context if place else {}), **context}
        return places

    @cached_property
    def _called(self) -> dict[tuple[str, str], SuppliedValue]:
        places = [(key, place) for key in PLACES for place in self.places[key]]
        aliases = {
            (key, normal(way.text)): place
            for key, place in places
            for way in _ways(place)
            if isinstance(way, Text)
        }
        return aliases | {(key, normal(place.value)): place for key, place in places}

    def lacks(self, kind: Kind, key: str = "", place: str = "") -> bool:
        """Whether no such device can be in the home, or in the area or floor `place`."""
        return not any(d.places.get(key, place) == place for d in self._of_kind(kind))

    def only_device(self, kind: Kind, key: str = "", place: str = "") -> Device | None:
        """The one device that a sentence about this kind reaches, in the home or in a place."""
        found = [
            device
            for device in self._of_kind(kind)
            if not key or self._likely(device, key) in (place, None)
        ]
        if len(found) != 1 or not found[0].is_surely(kind):
            return None
        return found[0] if not key or self._likely(found[0], key) else None

    def only_area(self, kind: Kind, floor: str) -> SuppliedValue | None:
        """The one area of the floor that has devices of this kind."""
        areas = {
            device.places.get("area", "") if "floor" in device.places else ""
            for device in self._of_kind(kind)
            if device.places.get("floor", floor) == floor
        }
        return self._called.get(("area", areas.pop())) if len(areas) == 1 else None

    def _likely(self, device: Device, key: str) -> str | None:
        """Unless the list says otherwise, "Garden Gate" is in the garden."""
        if key in device.places:
            return device.places[key]
        name = normal(device.supplied.value)
        starts = (name[:end] for end in range(len(name), 2, -1))
        return next(
            (normal(self._called[key, s].value) for s in starts if (key, s) in self._called), None
        )

    @cached_property
    def longer_names(self) -> dict[str, list[str]]:
        """For a name that is part of other devices' names, those names."""
        owners: dict[str, set[Device]] = {}
        for name in self.names:
            owners.setdefault(name.words, set()).add(name.device)
        longer: dict[str, list[str]] = {}
        for words, devices in owners.items():
            for part in _parts(words) - {words}:
                if part in owners and owners[part] != devices:
                    longer.setdefault(part, []).append(words)
        return longer


@lru_cache(2**12)
def normal(name: str) -> str:
    return " ".join(split_words(name))


def _ways(value: SuppliedValue) -> tuple[Expression, ...]:
    return value.spoken.items if isinstance(value.spoken, Choice) else (value.spoken,)


def _parts(words: str) -> set[str]:
    """Runs of words, and the ends of compounds."""
    starts = [0, *(at + 1 for at, letter in enumerate(words) if letter == " ")]
    runs = {words[start:end] for start in starts for end in range(start + 1, len(words) + 1)}
    return runs | {words[start:] for start in range(len(words))}
