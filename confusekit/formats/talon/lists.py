"""Binds the lists and captures of a Talon rule to values, which may differ by context."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeAlias

from confusekit.errors import InputError, Position
from confusekit.formats.talon import captures as standard
from confusekit.formats.talon.contexts import Contexts, both, either, outside
from confusekit.formats.talon.files import TalonFile
from confusekit.formats.talon.rules import Reference, parse_rule, references
from confusekit.grammar.context import ALWAYS, Context
from confusekit.grammar.model import SuppliedValue
from confusekit.grammar.slots import plain_values
from confusekit.grammar.tree import Choice, Expression, Opaque, Slot, Tag, Text, Value, any_of
from confusekit.lexicon.words import split_words

MAX_VARIANTS = 1_000

# The values of each list in one context. A list that is not named has no known values.
Binding: TypeAlias = Mapping[str, tuple[Value, ...]]


class _Version(NamedTuple):
    context: Context
    values: tuple[Value, ...]


class Lists:
    def __init__(
        self,
        files: list[TalonFile],
        contexts: Contexts,
        supplied: Mapping[str, tuple[SuppliedValue, ...]],
        language: str,
    ) -> None:
        self.used: set[str] = set()
        self.silent_entries: list[Position] = []
        self._contexts, self._language = contexts, language
        self._supplied = {name: plain_values(values) for name, values in supplied.items() if values}
        self._files: dict[str, list[TalonFile]] = {}
        for file in files:
            if file.list_name:
                self._files.setdefault(file.list_name, []).append(file)
        self._versions: dict[str, list[_Version]] = {}

    def variants(
        self, used: Iterable[Reference], context: Context, position: Position
    ) -> list[tuple[Context, Binding]]:
        """The parts of a command's context in which each of its lists has one version."""
        variants: list[tuple[Context, Binding]] = [(context, {})]
        for name in dict.fromkeys(name for item in used for name in _lists_in(item)):
            versions = self._versions_of(name)
            if any(version.values and version.context.meets(context) for version in versions):
                variants = [
                    (narrower, {**binding, name: version.values})
                    for wider, binding in variants
                    for version in versions
                    if (narrower := both(wider, version.context, position)).cases
                ]
            if len(variants) > MAX_VARIANTS:
                cause = f"its lists combine in over {MAX_VARIANTS:,} ways, which is the limit"
                raise InputError(cause, position)
        return variants

    def resolve(
        self, reference: Reference, slot: str | None, binding: Binding, position: Position
    ) -> Expression:
        """What may be said. Without a `slot`, it makes no difference which value is said."""
        if _is_wildcard(reference):
            return Opaque(slot, position)
        if rule := _rule_of(reference):

            def resolve_part(part: Reference, _: Position) -> Expression:
                part_slot = None if part.name in standard.PREFIX_LISTS else slot
                return self.resolve(part, part_slot, binding, position)

            defaults = {standard.COUNT: Tag(slot, "1")} if slot else {}
            return any_of(parse_rule(rule, position, resolve_part, defaults).values())
        if (values := binding.get(reference.name)) is None:
            return Opaque(slot, position, reference.name)
        return Slot(slot, values) if slot else Choice(tuple(value.spoken for value in values))

    def _supplied_values(self, name: str) -> tuple[Value, ...]:
        return self._supplied.get(name) or self._supplied.get(name.removeprefix("user."), ())

    def _versions_of(self, name: str) -> list[_Version]:
        if name not in self._versions:
            self.used.add(name)
            if supplied := self._supplied_values(name):
                self._versions[name] = [_Version(ALWAYS, supplied)]
            elif name in self._files:
                self._versions[name] = self._read_versions(self._files[name])
            else:
                entries = standard.standard_list(name, self._language).items()
                values = _values((value, Text(spoken)) for spoken, value in entries)
                self._versions[name] = [_Version(ALWAYS, values)]
        return self._versions[name]

    def _read_versions(self, files: list[TalonFile]) -> list[_Version]:
        """A more specific version replaces a general one. Where none holds, the list is empty."""
        headers = [self._contexts.of_header(file) for file in files]
        not_replaced = {
            level: outside(either(header for header in headers if header.priority > level))
            for level in {header.priority for header in headers}
        }
        versions = [
            _Version(
                both(either([header]), not_replaced[header.priority], file.position),
                self._read_values(file),
            )
            for file, header in zip(files, headers, strict=True)
        ]
        return [*versions, _Version(outside(either(headers)), ())]

    def _read_values(self, file: TalonFile) -> tuple[Value, ...]:
        # As in Talon, the last entry for a spoken form counts.
        entries = {entry.spoken: entry for entry in file.declarations}.values()
        self.silent_entries += [e.position for e in entries if not split_words(e.spoken)]
        return _values(
            (e.meaning, Text(e.spoken, e.position)) for e in entries if split_words(e.spoken)
        )


def _is_wildcard(reference: Reference) -> bool:
    return reference.is_capture and reference.name in standard.WILDCARDS


def _rule_of(reference: Reference) -> str | None:
    return standard.CAPTURES.get(reference.name) if reference.is_capture else None


def _lists_in(reference: Reference) -> list[str]:
    if rule := _rule_of(reference):
        return [name for part in references(rule) for name in _lists_in(part)]
    return [] if _is_wildcard(reference) else [reference.name]


def _values(entries: Iterable[tuple[str, Text]]) -> tuple[Value, ...]:
    ways: dict[str, list[Text]] = {}
    for value, text in entries:
        ways.setdefault(value, []).append(text)
    return tuple(Value(value, any_of(texts)) for value, texts in ways.items())
