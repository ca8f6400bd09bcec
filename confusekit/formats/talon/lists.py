"""Binds the lists and captures of a Talon rule to definitions, which may differ by context."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from confusekit.errors import InputError, Position
from confusekit.formats.conditions import both, either, outside, share_of_time
from confusekit.formats.spoken_rule import Group, references
from confusekit.formats.talon import standard
from confusekit.formats.talon.captures import (
    Capture,
    Captures,
)
from confusekit.formats.talon.contexts import Contexts
from confusekit.formats.talon.files import TalonFile, full_name, is_spoken
from confusekit.formats.talon.python import Declared
from confusekit.grammar.context import ALWAYS, Context
from confusekit.grammar.model import SuppliedValue
from confusekit.grammar.slots import plain_values
from confusekit.grammar.tree import Text, Value, any_of

MAX_VARIANTS = 1_000


class Name(NamedTuple):
    name: str
    is_capture: bool


class Entries(NamedTuple):
    values: tuple[Value, ...] = ()
    # There are others, which are not known.
    is_open: bool = False


class _Version(NamedTuple):
    context: Context
    definition: Entries | Capture


# What each list and capture is, in one context.
Binding: TypeAlias = Mapping[Name, Entries | Capture]


class Variant(NamedTuple):
    """A part of a command's context in which each list and capture has one version."""

    share_of_time: float
    context: Context
    binding: Binding


class Lists:
    def __init__(
        self,
        files: list[TalonFile],
        declared: Declared,
        captures: Captures,
        contexts: Contexts,
        supplied: Mapping[str, tuple[SuppliedValue, ...]],
        language: str,
    ) -> None:
        self.used: set[str] = set()
        self.abridged: set[str] = set()
        self.silent_entries: list[Position] = []
        self.captures, self._contexts, self._language = captures, contexts, language
        self._declared = declared.list_names
        self._supplied = {name: plain_values(values) for name, values in supplied.items() if values}
        self._files: dict[str, list[TalonFile]] = {}
        for file in files:
            if file.list_name:
                self._files.setdefault(file.list_name, []).append(file)
        self._versions: dict[Name, list[_Version]] = {}
        self._variants: dict[tuple[object, ...], list[Variant]] = {}

    def variants(self, rule: Group, context: Context, position: Position) -> list[Variant]:
        """For each way in which the rule's lists and captures combine, the likeliest first."""
        names = self._names_in(rule)
        if (key := (context, *names)) not in self._variants:
            done: list[Variant] = []
            waiting: list[tuple[Context, Binding, list[Name]]] = [(context, {}, names)]
            while waiting:
                where, binding, needed = waiting.pop()
                if not (needed := [name for name in needed if name not in binding]):
                    done.append(Variant(share_of_time(where), where, binding))
                    continue
                for within, found in self._versions_within(needed[0], where, position)[::-1]:
                    inner = self._names_in(found.rule) if isinstance(found, Capture) else []
                    waiting.append((within, {**binding, needed[0]: found}, inner + needed))
                if len(done) > MAX_VARIANTS:
                    cause = f"its lists combine in over {MAX_VARIANTS:,} ways, which is the limit"
                    raise InputError(cause, position)
            self._variants[key] = sorted(done, key=lambda variant: -variant.share_of_time)
        return self._variants[key]

    def _names_in(self, rule: Group) -> list[Name]:
        used = (r for r in references(rule) if not self.captures.is_wildcard(r))
        return [Name(full_name(reference.name), reference.is_capture) for reference in used]

    def _versions_within(self, name: Name, where: Context, position: Position) -> list[_Version]:
        if name not in self._versions:
            self._versions[name] = self._read_versions(name)
        versions = self._versions[name]
        if len(versions) == 1 and versions[0].context == ALWAYS:
            return [_Version(where, versions[0].definition)]
        found = [_Version(both(where, context, position), held) for context, held in versions]
        found = [version for version in found if version.context.cases]
        if any(version.definition != Entries() for version in found):
            return found
        # Without the Python that declares a list, there is no telling what else fills it.
        return [_Version(where, Entries(is_open=name.name not in self._declared))]

    def _read_versions(self, named: Name) -> list[_Version]:
        name = named.name
        if named.is_capture:
            captures = self.captures.versions(name)
            return self._ranked([(capture.scope, capture) for capture in captures])
        self.used.add(name)
        if supplied := self._supplied.get(name) or self._supplied.get(name.removeprefix("user.")):
            return [_Version(ALWAYS, Entries(supplied))]
        if name in self._files:
            return self._ranked([(file, self._read_entries(file)) for file in self._files[name]])
        entries = standard.standard_list(name, self._language).items()
        values = _values((value, Text(spoken)) for spoken, value in entries)
        return [_Version(ALWAYS, Entries(values, not values))]

    def _ranked(self, found: list[tuple[TalonFile, Entries | Capture]]) -> list[_Version]:
        """A more specific version replaces a general one. Where none holds, nothing can be said."""
        headers = [self._contexts.of_header(file) for file, _ in found]
        levels = [
            header.priority - (isinstance(held, Capture) and held.is_default)
            for header, (_, held) in zip(headers, found, strict=True)
        ]
        not_replaced = {
            level: outside(either(h for h, own in zip(headers, levels, strict=True) if own > level))
            for level in set(levels)
        }
        versions = [
            _Version(both(either([header]), not_replaced[level], file.position), held)
            for (file, held), header, level in zip(found, headers, levels, strict=True)
        ]
        versions.append(_Version(outside(either(headers)), Entries()))
        return [version for version in versions if version.context.cases]

    def _read_entries(self, file: TalonFile) -> Entries:
        # As in Talon, the last entry for a spoken form counts.
        entries = {entry.spoken: entry for entry in file.declarations}.values()
        silent = {e for e in entries if not is_spoken(e.spoken)}
        self.silent_entries += [entry.position for entry in silent]
        spoken = ((e.meaning, Text(e.spoken, e.position)) for e in entries if e not in silent)
        return Entries(_values(spoken), file.is_open)


def _values(entries: Iterable[tuple[str, Text]]) -> tuple[Value, ...]:
    ways: dict[str, list[Text]] = {}
    for value, text in entries:
        ways.setdefault(value, []).append(text)
    return tuple(Value(value, any_of(texts)) for value, texts in ways.items())
