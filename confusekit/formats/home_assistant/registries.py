"""The names, areas and floors that Home Assistant keeps in `.storage`.

Only the files named here are opened: others in that folder hold passwords and tokens.
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from confusekit.errors import InputError, Position
from confusekit.files.project import is_file, project_root, require_inside
from confusekit.files.text import read_text
from confusekit.formats.home_assistant.home import normal
from confusekit.grammar.model import SuppliedValue
from confusekit.grammar.tree import Text, any_of

ENTITIES, DEVICES = "core.entity_registry", "core.device_registry"
AREAS, FLOORS = "core.area_registry", "core.floor_registry"
EXPOSURE, CORE, PIPELINES = (
    "homeassistant.exposed_entities",
    "core.config",
    "assist_pipeline.pipelines",
)
_RENAME_ENTITY = "change its name or aliases in Settings > Voice assistants > Expose"
_RENAME_PLACE = "change its name or aliases in Settings > Areas, labels & zones"
_HOW_TO_CHANGE = {
    ENTITIES: _RENAME_ENTITY,
    EXPOSURE: "change its name in the YAML that defines it",
    AREAS: _RENAME_PLACE,
    FLOORS: _RENAME_PLACE,
}
# What Assist hears of unless the owner has decided: whole domains, and sensors by device class.
_EXPOSED_DOMAINS = (
    *("climate", "cover", "fan", "humidifier", "light", "media_player", "scene", "switch"),
    *("todo", "vacuum", "water_heater"),
)
_EXPOSED_CLASSES = {
    "binary_sensor": ("door", "garage_door", "lock", "motion", "opening", "presence", "window"),
    "sensor": (
        *("aqi", "carbon_dioxide", "carbon_monoxide", "humidity", "pm10", "pm25", "temperature"),
        "volatile_organic_compounds",
    ),
}

Entry: TypeAlias = Mapping[str, Any]


class Storage:
    def __init__(self, config_folder: Path) -> None:
        self._folder = config_folder / ".storage"
        self._texts: dict[str, str] = {}

    def has(self, name: str) -> bool:
        return is_file(self._folder / name)

    def managed_files(self) -> dict[str, str]:
        return {str(self._folder / n): how for n, how in _HOW_TO_CHANGE.items() if n in self._texts}

    def spoken_language(self) -> str:
        """That of the preferred voice assistant. One that any language suits names its speech's."""
        with self._data(PIPELINES) as data:
            for pipeline in data.get("items", ()):
                if pipeline["id"] == data.get("preferred_item"):
                    codes = (pipeline.get(key) for key in ("conversation_language", "language"))
                    return next((str(code) for code in codes if code and code != "*"), "")
        return ""

    def home_language(self) -> str:
        with self._data(CORE) as data:
            return str(data.get("language") or "")

    def lists(self, customized: Mapping[str, Text]) -> dict[str, tuple[SuppliedValue, ...]]:
        """The lists whose registries are there. `customized` holds `friendly_name` by entity."""
        floors = self._places(FLOORS, "floors", "floor_id", {})
        areas = self._places(AREAS, "areas", "id", floors)
        lists = {}
        if self.has(ENTITIES):
            lists["name"] = tuple(self._entities(areas, customized))
        if self.has(ENTITIES) or self.has(AREAS):
            lists["area"] = tuple(areas.values())
        if self.has(ENTITIES) or self.has(FLOORS):
            lists["floor"] = tuple(floors.values())
        return lists

    def _places(
        self, file: str, section: str, key: str, floors: Mapping[str, SuppliedValue]
    ) -> dict[str, SuppliedValue]:
        places = {}
        with self._data(file) as data:
            lines = self._lines(file, rf'"{key}":\s*"([^"]*)"')
            for place in data.get(section, ()):
                position = lines.get(place[key], self._start(file))
                names = [Text(n, position) for n in (place["name"], *place.get("aliases", ()))]
                floor = floors.get(place.get("floor_id"))
                context = {"floor": floor.value if floor else ""} if file == AREAS else {}
                if value := _value(names, context):
                    places[place[key]] = value
        return places

    def _entities(
        self, areas: Mapping[str, SuppliedValue], customized: Mapping[str, Text]
    ) -> Iterator[SuppliedValue]:
        with self._data(DEVICES) as data:
            listed = (*data.get("devices", ()), *data.get("child_devices", ()))
            devices = {device["id"]: dict(device) for device in listed}
        with self._data(EXPOSURE) as data:
            exposes_new = data.get("assistants", {}).get("conversation", {}).get("expose_new", True)
            unregistered = {
                entity_id: None
                for entity_id, entry in data.get("exposed_entities", {}).items()
                if entry["assistants"].get("conversation", {}).get("should_expose")
            }
        taken: set[str] = set()
        with self._data(ENTITIES) as data:
            lines = self._lines(ENTITIES, r'"entity_id":\s*"([^"]*)"')
            for entity in data["entities"]:
                entity_id = entity["entity_id"]
                unregistered.pop(entity_id, None)
                if entity.get("disabled_by") or not _is_exposed(entity, exposes_new):
                    continue
                device = devices.get(entity.get("device_id"), {})
                parent = devices.get(device.get("parent_device_id"), {})
                area_id = entity.get("area_id") or device.get("area_id") or parent.get("area_id")
                position = lines.get(entity_id, self._start(ENTITIES))
                own = Text(_full_name(entity, device, parent), position)
                if "aliases_v2" not in entity:
                    own = customized.get(entity_id, own)
                # In the newer list, null stands for the entity's own name, which may be left out.
                aliases = entity.get("aliases_v2", [None, *(entity.get("aliases") or ())])
                names = [own if alias is None else Text(alias, position) for alias in aliases]
                context = _context(entity_id, _device_class(entity), areas.get(area_id or ""))
                if value := _value(names, context):
                    taken.update(normal(name.text) for name in names)
                    yield value
        # An entity without a unique id has no entry, but its id was made from its name. The list
        # outlives such entities, so a name that is taken is one that has since moved.
        lines = self._lines(EXPOSURE, r'"(\w+\.\w+)":')
        for entity_id in unregistered:
            made = Text(_name_in_id(entity_id), lines.get(entity_id, self._start(EXPOSURE)))
            name = customized.get(entity_id, made)
            value = _value([name], _context(entity_id, "", None))
            if value and normal(name.text) not in taken:
                yield value

    @contextmanager
    def _data(self, name: str) -> Iterator[Entry]:
        """A file's content, which is empty if there is none. Any other shape is bad input."""
        path = self._folder / name
        try:
            if self.has(name):
                require_inside(path, project_root(self._folder.parent), Position(str(path)))
                self._texts[name] = read_text(path)
            yield json.loads(self._texts[name])["data"] if name in self._texts else {}
        except json.JSONDecodeError as error:
            position = Position(str(path), error.lineno)
            raise InputError(f"not valid JSON: {error.msg}", position) from None
        except (KeyError, TypeError, AttributeError, RecursionError) as error:
            detail = (
                f"{error} is missing" if isinstance(error, KeyError) else "a value has another type"
            )
            cause = f"this is not as Home Assistant writes it: {detail}"
            raise InputError(cause, self._start(name)) from None

    def _start(self, name: str) -> Position:
        return Position(str(self._folder / name), 1)

    def _lines(self, name: str, pattern: str) -> dict[str, Position]:
        """Where each id is first given. Registries are too large to read as nodes."""
        file, found = str(self._folder / name), re.compile(pattern)
        places: dict[str, Position] = {}
        for number, line in enumerate(self._texts.get(name, "").split("\n"), 1):
            for match in found.finditer(line):
                places.setdefault(match[1], Position(file, number, match.start(1) + 1))
        return places


def _value(names: list[Text], context: Mapping[str, str]) -> SuppliedValue | None:
    ways: dict[str, Text] = {}
    for name in names:
        # Integrations part a name with bars, which nobody says and many voices cannot.
        text = re.sub(r"\s*\|\s*", " ", name.text)
        if words := normal(text):
            ways.setdefault(words, Text(text, name.position))
    if not ways:
        return None
    return SuppliedValue(next(iter(ways.values())).text.strip(), any_of(ways.values()), context)


def _context(entity_id: str, device_class: str, area: SuppliedValue | None) -> dict[str, str]:
    return {
        "entity_id": entity_id,
        "domain": entity_id.partition(".")[0],
        "device_class": device_class,
        "area": area.value if area else "",
        "floor": area.context["floor"] if area else "",
    }


def _device_class(entity: Entry) -> str:
    return str(entity.get("device_class") or entity.get("original_device_class") or "")


def _is_exposed(entity: Entry, exposes_new: bool) -> bool:
    chosen = (entity.get("options") or {}).get("conversation", {}).get("should_expose")
    if chosen is not None:
        return bool(chosen)
    if not exposes_new or entity.get("entity_category") or entity.get("hidden_by"):
        return False
    domain = entity["entity_id"].partition(".")[0]
    return domain in _EXPOSED_DOMAINS or _device_class(entity) in _EXPOSED_CLASSES.get(domain, ())


def _full_name(entity: Entry, device: Entry, parent: Entry) -> str:
    """The rule has changed twice, and each change added a key to the entries."""
    chosen, original = entity.get("name"), entity.get("original_name") or ""
    prefix = _device_name(device)
    if not entity.get("has_entity_name"):
        if "aliases_v2" in entity and prefix:
            original = re.sub(rf"^{re.escape(prefix)}([ :-]+|$)", "", original, flags=re.IGNORECASE)
        else:
            prefix = ""
    if "compat_name" in entity:
        above = "" if device.get("area_id") else _device_name(parent)
        parts = [] if entity.get("area_id") else [above, prefix]
        return " ".join(filter(None, [*parts, original if chosen is None else chosen]))
    return str(chosen or f"{prefix} {original}".strip() or _name_in_id(entity["entity_id"]))


def _device_name(device: Entry) -> str:
    return str(device.get("name_by_user") or device.get("name") or "")


def _name_in_id(entity_id: str) -> str:
    return entity_id.partition(".")[2].replace("_", " ")
