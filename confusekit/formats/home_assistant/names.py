"""Fills `{name}` with a home's devices, as Home Assistant would find them."""

from collections.abc import Iterator
from functools import cache

from confusekit.formats.home_assistant.binding import Binder, Fill, one_of
from confusekit.formats.home_assistant.conditions import Requirement
from confusekit.formats.home_assistant.home import PLACES, Home, Name, normal
from confusekit.formats.home_assistant.lists import DESCRIPTIVE_KEYS
from confusekit.grammar.tree import Expression, Slot, Text, Value, any_of, nodes_under
from confusekit.lexicon.words import split_words

Names = tuple[Name, ...]


class NameBinder:
    def __init__(self, home: Home, binder: Binder) -> None:
        self._home, self._binder = home, binder
        # Templates that ask for the same get the same nodes, which the search compiles once.
        self._fitting = cache(self._find_fitting)
        self._grouped = cache(self._group)
        self._slot = cache(self._make_slot)
        self._by_place = cache(self._split_by_place)
        self._depth = cache(self._measure_depth)

    def bind(
        self, body: Expression, requirements: tuple[Requirement, ...], in_place: bool
    ) -> Iterator[tuple[Expression, int, float]]:
        """Versions of the template, with how far each gives way to longer names, and its share.

        If `in_place`, an area or floor in the sentence says where the device is.
        """
        fitting = self._fitting(requirements)
        for depth, names in self._by_depth(body, fitting).items():
            keys = [key for key in PLACES if in_place and self._by_place(names, key)]
            anywhere = [Fill({"name": self._grouped(names)})]
            bodies = [
                self._binder.bind_together(part, self._by_place(names, key) if key else anywhere)
                for key, part in self._binder.split(body, keys)
            ]
            yield one_of(bodies), depth, len(names) / len(fitting)

    def _find_fitting(self, requirements: tuple[Requirement, ...]) -> Names:
        return tuple(
            name
            for name in self._home.names
            if all(wanted.allows(name.device.supplied.context) for wanted in requirements)
        )

    def _by_depth(self, body: Expression, names: Names) -> dict[int, Names]:
        """Sets "Desk" apart where the template's own words can make it "Desk Lamp"."""
        longer = self._home.longer_names
        pieces = self._pieces(body) if any(name.words in longer for name in names) else set()
        levels: dict[int, list[Name]] = {}
        for name in names:
            rests = (
                other.replace(name.words, " ", 1).split() for other in longer.get(name.words, ())
            )
            yields = any(all(_is_made_of(word, pieces) for word in rest) for rest in rests)
            levels.setdefault(self._depth(name.words) if yields else 0, []).append(name)
        return {depth: tuple(found) for depth, found in levels.items()}

    def _measure_depth(self, words: str) -> int:
        longer = self._home.longer_names.get(words, ())
        return max((self._depth(other) + 1 for other in longer), default=0)

    def _pieces(self, body: Expression) -> set[str]:
        lists = {reference.missing_list for reference in self._binder.references(body)}
        places = [p.spoken for key in PLACES if key in lists for p in self._home.places[key]]
        texts = [node.text for node in nodes_under([body, *places]) if isinstance(node, Text)]
        return set(split_words(" ".join(texts)))

    def _split_by_place(self, names: Names, key: str) -> list[Fill]:
        """A device's own place adds nothing to its name, and no other place goes with it."""
        unplaced = tuple(name for name in names if key not in name.device.places)
        if not self._home.places[key] or unplaced == names:
            return []
        fills = [Fill({"name": self._grouped(unplaced)}, len(unplaced))]
        for place in self._home.places[key]:
            called = normal(place.value)
            if there := tuple(name for name in names if name.device.places.get(key) == called):
                slot = self._slot(tuple(_labelled(there)))
                fills.append(Fill({"name": slot, key: place.spoken}, len(there)))
        return fills

    def _group(self, names: Names) -> Expression:
        """A slot for each kind of device, so that templates for different kinds share them."""
        groups: dict[frozenset[tuple[str, str]], list[tuple[Name, str]]] = {}
        for name, label in _labelled(names):
            context = name.device.supplied.context
            kind = frozenset(item for item in context.items() if item[0] not in DESCRIPTIVE_KEYS)
            groups.setdefault(kind, []).append((name, label))
        slots = [self._slot(tuple(group)) for group in groups.values()]
        return one_of(slots, [len(slot.values) for slot in slots])

    def _make_slot(self, labelled: tuple[tuple[Name, str], ...]) -> Slot:
        ways: dict[str, list[Name]] = {}
        for name, label in labelled:
            ways.setdefault(label, []).append(name)
        return Slot("name", tuple(Value(label, _spoken(names)) for label, names in ways.items()))


def _labelled(names: Names) -> Iterator[tuple[Name, str]]:
    """A name that several areas have once each means the device in the speaker's area."""
    alike: dict[str, dict[object, Name]] = {}
    for name in names:
        alike.setdefault(name.words, {})[name.device] = name
    shared = {}
    for words, found in alike.items():
        areas = {name.device.places.get("area") for name in found.values()} - {None, ""}
        first = next(iter(found.values())).spoken
        if isinstance(first, Text) and len(areas) == len(found) > 1:
            shared[words] = first.text.strip()
    return ((name, shared.get(name.words, name.device.label)) for name in names)


def _spoken(names: list[Name]) -> Expression:
    ways, whole = tuple(name.spoken for name in names), names[0].device.supplied.spoken
    return whole if getattr(whole, "items", None) == ways else any_of(ways)


def _is_made_of(word: str, pieces: set[str]) -> bool:
    """Templates split words, as in `light[s]`, so a word's start is enough."""
    return word in pieces or any(word[:end] in pieces for end in range(3, len(word)))
