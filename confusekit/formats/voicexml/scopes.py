"""Where a page listens, and which of its elements are active there (VoiceXML 2.0, 3.1.3)."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from confusekit.errors import InputError
from confusekit.files.xml import XML_BASE, XML_LANG, XmlFile, local_name

_DIALOGS = ("form", "menu")
_INPUTS = ("field", "initial", "record", "transfer")


@dataclass(eq=False)
class State:
    """A menu or an input item: one place where the caller is heard."""

    name: str
    element: Any
    # Only its own grammars are active.
    is_modal: bool = False


@dataclass(eq=False)
class Page:
    file: XmlFile
    states: list[State] = field(default_factory=list)
    # The pages that name this one as their application root.
    leaves: "list[Page]" = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> "Page":
        file = XmlFile(path)
        if local_name(file.root) != "vxml":
            raise InputError("a VoiceXML page starts with <vxml>", file.position(file.root))
        return cls(file)

    @property
    def base(self) -> str:
        return str(self.file.root.get(XML_BASE, ""))

    def find_states(self, name: str) -> None:
        for dialog in children(self.file.root, *_DIALOGS):
            own = f"{name}#{name_of(dialog)}"
            inputs = [
                State(f"{own}.{name_of(item)}", item, _is_modal(item))
                for item in children(dialog, *_INPUTS)
            ]
            self.states += inputs or [State(own, dialog)]
        self.states = self.states or [State(name, self.file.root)]

    def listeners(self) -> Iterator[Any]:
        """The elements that turn speech into a result."""
        return (
            element
            for element in self.file.root.iter()
            if local_name(element) in ("choice", "link", "field", "option")
            or (local_name(element) == "grammar" and not _is_part(element))
        )

    def states_of(self, listener: Any) -> list[State]:
        """Where the element is active and speech is listened to."""
        owner = listener if local_name(listener) == "field" else listener.getparent()
        scope = listener.get("scope") if local_name(listener) == "grammar" else None
        if local_name(listener) == "link":
            is_global = owner is self.file.root
        else:
            is_global = owner is self.file.root or (
                local_name(owner) in _DIALOGS and (scope or owner.get("scope")) == "document"
            )
        if is_global:
            pages = (self, *self.leaves)
            states = [state for page in pages for state in page.states if not state.is_modal]
        else:
            states = [
                state
                for state in self.states
                if state.element is owner
                or (not state.is_modal and owner in state.element.iterancestors())
            ]
        return [s for s in states if "voice" in property_of(s.element, "inputmodes", "voice")]


def children(parent: Any, *names: str) -> list[Any]:
    return [child for child in parent if local_name(child) in names]


def name_of(element: Any) -> str:
    """Its id or name, else its kind and its number among its like."""
    if given := element.get("id") or element.get("name"):
        return str(given)
    kind = local_name(element)
    number = sum(local_name(other) == kind for other in element.itersiblings(preceding=True))
    return f"{kind}{number + 1}" if number else kind


def language_of(element: Any) -> str:
    declared = (above.get(XML_LANG) for above in (element, *element.iterancestors()))
    return next(filter(None, declared), "").strip()


def property_of(element: Any, name: str, default: str) -> list[str]:
    """The words of the nearest `<property>` of that name."""
    for above in (element, *element.iterancestors()):
        for setting in reversed(children(above, "property")):
            if setting.get("name") == name:
                return str(setting.get("value", default)).lower().replace(",", " ").split()
    return default.split()


def _is_modal(item: Any) -> bool:
    kind = local_name(item)
    return kind == "transfer" or item.get("modal", str(kind == "record")).lower() == "true"


def _is_part(grammar: Any) -> bool:
    return local_name(grammar.getparent()) in ("choice", "link")
