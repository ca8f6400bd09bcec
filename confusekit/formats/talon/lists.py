"""Binds the lists and captures of a Talon rule to definitions, which may differ by context."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from confusekit.errors import InputError, Position
from confusekit.formats.conditions import both, either, outside
from confusekit.formats.spoken_rule import Group, Reference, references, to_tree
from confusekit.formats.talon import standard
from confusekit.formats.talon.captures import (
    BUILT_IN,
    Capture,
    Captures,
    takes_any_words,
    without_trailing_words,
)
from confusekit.formats.talon.contexts import Contexts
from confusekit.formats.talon.files import TalonFile, full_name
from confusekit.formats.talon.python import Declared
from confusekit.grammar import tree
from confusekit.grammar.context import ALWAYS, Context
from confusekit.grammar.model import SuppliedValue
from confusekit.grammar.slots import plain_values
from confusekit.grammar.tree import Choice, Expression, Opaque, Slot, Tag, Text, Value, any_of
from confusekit.lexicon.words import split_words

MAX_VARIANTS = 1_000
# Within a capture, a count that is not spoken is 1.
_COUNT = "number_small"


class _Name(NamedTuple):
    name: str
    is_capture: bool


class _Entries(NamedTuple):
    values: tuple[Value, ...] = ()
    # There are others, which are not known.
    is_open: bool = False


class _Version(NamedTuple):
    context: Context
    definition: _Entries | Capture


# What each list and capture is, in one context.
Binding: TypeAlias = Mapping[_Name, _Entries | Capture]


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
        self.silent_entries: list[Position] = []
        self._captures, self._contexts, self._language = captures, contexts, language
        self._declared = declared.list_names
        self._supplied = {name: plain_values(values) for name, values in supplied.items() if values}
        self._files: dict[str, list[TalonFile]] = {}
        for file in files:
            if file.list_name:
                self._files.setdefault(file.list_name, []).append(file)
        self._versions: dict[_Name, list[_Version]] = {}
        self._variants: dict[tuple[object, ...], list[tuple[Context, Binding]]] = {}
        self._trees: dict[tuple[object, ...], Expression] = {}
        self._recurring: set[Expression] = set()

    def variants(
        self, rule: Group, context: Context, position: Position
    ) -> list[tuple[Context, Binding]]:
        """The parts of a command's context in which each list and capture has one version."""
        names = self._names_in(rule)
        if (key := (context, *names)) not in self._variants:
            done: list[tuple[Context, Binding]] = []
            waiting: list[tuple[Context, Binding, list[_Name]]] = [(context, {}, names)]
            while waiting:
                where, binding, needed = waiting.pop()
                if not (needed := [name for name in needed if name not in binding]):
                    done.append((where, binding))
                    continue
                for within, found in self._versions_within(needed[0], where, position)[::-1]:
                    inner = self._names_in(found.rule) if isinstance(found, Capture) else []
                    waiting.append((within, {**binding, needed[0]: found}, inner + needed))
                if len(done) > MAX_VARIANTS:
                    cause = f"its lists combine in over {MAX_VARIANTS:,} ways, which is the limit"
                    raise InputError(cause, position)
            self._variants[key] = done
        return self._variants[key]

    def resolve(self, reference: Reference, slot: str | None, binding: Binding) -> Expression:
        """What may be said. Without a `slot`, it makes no difference which value is said."""
        position, name = reference.position, full_name(reference.name)
        if self._captures.is_wildcard(reference):
            return Opaque(slot, position)
        found = binding[_Name(name, reference.is_capture)]
        if isinstance(found, Capture):
            return self._capture(found, slot, binding, position)
        known = Slot(slot, found.values) if slot else Choice(tuple(v.spoken for v in found.values))
        if not found.is_open:
            return known
        return any_of([*([known] if found.values else []), Opaque(slot, position, name)])

    def _capture(
        self, capture: Capture, slot: str | None, binding: Binding, position: Position
    ) -> Expression:
        if takes_any_words(capture.rule, self._captures.is_wildcard):
            return Opaque(slot, position)
        is_built_in = capture.scope.position == BUILT_IN

        def leaf(part: Text | Reference) -> Expression:
            if isinstance(part, Reference):
                # What is not known of a capture that only wraps a list is shown where it is used.
                if is_built_in or references(capture.rule) == [part]:
                    part = part._replace(position=position)
                return self.resolve(part, slot if capture.reads(part) else None, binding)
            text = Text(part.text) if is_built_in else part
            word = capture.words.get(part)
            return tree.Sequence((text, Tag(slot, word))) if slot and word else text

        def left_out(group: Group) -> Expression | None:
            is_count = [reference.name for reference in references(group)] == [_COUNT]
            return Tag(slot, "1") if slot and is_count else None

        key = capture, slot
        if key in self._trees:
            self._recurring.add(self._trees[key])
            return self._trees[key]
        node = self._trees[key] = tree.Rule(capture.name, position)
        rule = without_trailing_words(capture.rule, self._captures.is_wildcard)
        node.body = to_tree(rule, leaf, left_out)
        del self._trees[key]
        return node if node in self._recurring else node.body

    def _names_in(self, rule: Group) -> list[_Name]:
        used = (r for r in references(rule) if not self._captures.is_wildcard(r))
        return [_Name(full_name(reference.name), reference.is_capture) for reference in used]

    def _versions_within(self, name: _Name, where: Context, position: Position) -> list[_Version]:
        if name not in self._versions:
            self._versions[name] = self._read_versions(name)
        versions = self._versions[name]
        if len(versions) == 1 and versions[0].context == ALWAYS:
            return [_Version(where, versions[0].definition)]
        found = [_Version(both(where, context, position), held) for context, held in versions]
        found = [version for version in found if version.context.cases]
        if any(version.definition != _Entries() for version in found):
            return found
        # Without the Python that declares a list, there is no telling what else fills it.
        return [_Version(where, _Entries(is_open=name.name not in self._declared))]

    def _read_versions(self, named: _Name) -> list[_Version]:
        name = named.name
        if named.is_capture:
            captures = self._captures.versions(name)
            return self._ranked([(capture.scope, capture) for capture in captures])
        self.used.add(name)
        if supplied := self._supplied.get(name) or self._supplied.get(name.removeprefix("user.")):
            return [_Version(ALWAYS, _Entries(supplied))]
        if name in self._files:
            return self._ranked([(file, self._read_entries(file)) for file in self._files[name]])
        entries = standard.standard_list(name, self._language).items()
        values = _values((value, Text(spoken)) for spoken, value in entries)
        return [_Version(ALWAYS, _Entries(values, not values))]

    def _ranked(self, found: list[tuple[TalonFile, _Entries | Capture]]) -> list[_Version]:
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
        versions.append(_Version(outside(either(headers)), _Entries()))
        return [version for version in versions if version.context.cases]

    def _read_entries(self, file: TalonFile) -> _Entries:
        # As in Talon, the last entry for a spoken form counts.
        entries = {entry.spoken: entry for entry in file.declarations}.values()
        self.silent_entries += [e.position for e in entries if not split_words(e.spoken)]
        spoken = ((e.meaning, Text(e.spoken, e.position)) for e in entries if split_words(e.spoken))
        return _Entries(_values(spoken), file.is_open)


def _values(entries: Iterable[tuple[str, Text]]) -> tuple[Value, ...]:
    ways: dict[str, list[Text]] = {}
    for value, text in entries:
        ways.setdefault(value, []).append(text)
    return tuple(Value(value, any_of(texts)) for value, texts in ways.items())
