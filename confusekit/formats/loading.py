"""Reads files, folders, text and Python data into one grammar."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import TypeAlias

from confusekit.errors import InputError, Position
from confusekit.files.archives import in_archive
from confusekit.files.nodes import nodes_from_data, unknown
from confusekit.files.project import is_file
from confusekit.files.text import held_in_memory
from confusekit.formats import native
from confusekit.formats.claiming import Claims
from confusekit.formats.phrases import phrase_list
from confusekit.formats.registry import format_named
from confusekit.grammar.context import Condition, Context
from confusekit.grammar.counters import with_counters
from confusekit.grammar.minus_signs import with_minus_signs
from confusekit.grammar.model import Grammar, ReadOptions, merge
from confusekit.grammar.ranges import shared_ranges
from confusekit.grammar.slots import read_supplied
from confusekit.grammar.tree import Opaque, nesting_limit

PathLike: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = PathLike | Iterable[PathLike]
Slots: TypeAlias = PathLike | Mapping[str, object] | None

_IN_A_ZIP = "change it where the zip was exported from, or unpack the zip"


def as_paths(paths: Paths | None) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths or ()))


def load_grammar(
    paths: Paths,
    *,
    language: str | None = None,
    slots: Slots = None,
    context: Iterable[str] = (),
    input_format: str | None = None,
    columns: Iterable[str] = (),
) -> Grammar:
    """Read grammar files into one grammar, in which the commands of all compete.

    Args:
        paths: Files, folders, zips, or a named source such as `home-assistant:en`.
        language: Overrides the language that the files declare.
        slots: Values for the slots that the files leave open, as a YAML file or a mapping.
        context: `key=value` strings. Only commands that can be active there are kept.
        input_format: A format's name, such as `jsgf`. Without it each file's format is detected.
        columns: For tables, strings such as `phrase=Command` or `intent=2`.

    Raises:
        InputError: A file cannot be read, is in no known format, or has a fault.
    """
    sources = as_paths(paths)
    if not sources:
        raise InputError("no grammar file or folder was given")
    claims = Claims(
        format_named(input_format) if input_format else None,
        excluded=[Path(slots)] if isinstance(slots, str | os.PathLike) else [],
    )
    for source in sources:
        claims.add(source)
    claimed = claims.by_format()
    options = _options(language, slots, context, columns)
    start = Position(str(sources[0]), int(is_file(sources[0])))
    with nesting_limit(start), shared_ranges():
        parts = [found.reader.read(files, options) for found, files in claimed.items()]
    # The first part gives the language.
    grammar = merge(sorted(parts, key=lambda part: not part.commands))
    used = {command.position.file for command in grammar.commands}
    if passed_over := [path for path in claims.passed_over if str(path) not in used]:
        shown = ", ".join(map(str, passed_over[:3])) + (", ..." if passed_over[3:] else "")
        grammar = replace(grammar, notes=(*grammar.notes, f"not read as grammars: {shown}"))
    zipped = {file: _IN_A_ZIP for file in sorted(used) if in_archive(Path(file))}
    grammar = replace(grammar, managed_files=zipped | dict(grammar.managed_files))
    return _finish(grammar, options, start, all(found.lists_contexts for found in claimed))


def grammar_from_text(
    text: str,
    input_format: str | None = None,
    *,
    name: PathLike = "<text>",
    language: str | None = None,
    slots: Slots = None,
    context: Iterable[str] = (),
) -> Grammar:
    """Read a grammar from the text that its file would hold.

    Args:
        text: A grammar in any format that has single files.
        input_format: The format's name. Needed where neither the text nor the suffix of `name`
            shows it, as with `phrases`.
        name: Stands for the file in positions. Files that the text refers to are found from it.
        language, slots, context: As for `load_grammar`.

    Raises:
        InputError: The format is unclear, or the text has a fault.
    """
    # The byte order mark overrides any encoding that the text declares.
    with held_in_memory({Path(name): text.removeprefix("\ufeff").encode("utf-8-sig", "replace")}):
        return load_grammar(
            name, language=language, slots=slots, context=context, input_format=input_format
        )


def grammar_from_phrases(phrases: Iterable[str], *, language: str | None = None) -> Grammar:
    """A grammar in which each phrase means itself. A phrase's line is its number, from 1.

    Raises:
        InputError: There is no phrase, or one is not text or has nothing to pronounce.
    """
    rows = []
    for number, phrase in enumerate([phrases] if isinstance(phrases, str) else phrases, 1):
        position = Position("<phrases>", number)
        if not isinstance(phrase, str):
            raise InputError(f"expected text, not {phrase!r}", position)
        if phrase.strip():
            rows.append((phrase, None, position))
    options = _options(language, None, ())
    return _finish(phrase_list(rows, options), options, Position("<phrases>"))


def grammar_from_dict(
    data: Mapping[str, object],
    *,
    language: str | None = None,
    slots: Slots = None,
    context: Iterable[str] = (),
) -> Grammar:
    """A native grammar from the data that its YAML file would hold.

    The other arguments and the errors are those of `load_grammar`.
    """
    root = nodes_from_data(data, "<dict>")
    options = _options(language, slots, context)
    with nesting_limit(root.position), shared_ranges():
        return _finish(native.from_nodes(root, options), options, root.position)


def _options(
    language: str | None, slots: Slots, context: Iterable[str], columns: Iterable[str] = ()
) -> ReadOptions:
    source = {} if slots is None else slots if isinstance(slots, Mapping) else Path(slots)
    return ReadOptions(
        language,
        cache(partial(read_supplied, source)),
        _pairs(context, "a context is written key=value, such as app=firefox"),
        _pairs(columns, "a column is written role=heading, such as phrase=Command"),
    )


def _pairs(settings: Iterable[str], form: str) -> tuple[tuple[str, str], ...]:
    pairs = []
    for setting in [settings] if isinstance(settings, str) else settings:
        key, _, value = (part.strip() for part in setting.partition("="))
        if not key or not value:
            raise InputError(f"{form}, not {setting!r}")
        pairs.append((key, value))
    return tuple(pairs)


def _finish(
    grammar: Grammar, options: ReadOptions, position: Position, lists_contexts: bool = True
) -> Grammar:
    if not grammar.commands:
        causes = ("the grammar is empty: it has no commands", *grammar.notes[:1])
        raise InputError("; ".join(causes), position)
    notes = list(grammar.notes)
    if supplied := options.slots(grammar.language):
        used = set(grammar.nodes)
        # Each use of a wildcard is a node of its own.
        supplied = {n: v for n, v in supplied.items() if v and not isinstance(v[0].spoken, Opaque)}
        notes += [
            f"the supplied slot {name!r} is not used by the grammar"
            for name, values in supplied.items()
            if not any(value.spoken in used for value in values)
        ]
    if options.context and lists_contexts:
        known = {f"{c.key}={c.value}" for m in grammar.commands for c in chain(*m.context.cases)}
        for setting in map("=".join, options.context):
            if setting not in known:
                raise InputError(unknown("context", setting, sorted(known)), position)
    commands = grammar.commands
    if options.context:
        where = Context(frozenset({frozenset(Condition(*setting) for setting in options.context)}))
        contexts = {command.context for command in commands}
        narrowed = {c: c.narrowed(where) for c in contexts}
        commands = tuple(
            replace(c, context=narrowed[c.context]) for c in commands if narrowed[c.context].cases
        )
        if not commands:
            raise InputError("no command is active in that context", position)
    if (commands, tuple(notes)) != (grammar.commands, grammar.notes):  # A copy forgets its nodes.
        grammar = replace(grammar, commands=commands, notes=tuple(notes))
    return with_minus_signs(with_counters(grammar))
