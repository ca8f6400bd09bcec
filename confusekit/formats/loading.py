"""Finds the format of each file, and reads files and folders into one grammar."""

import importlib
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Protocol, TypeAlias, cast

from confusekit.errors import InputError, Position
from confusekit.files.nodes import nodes_from_data, unknown
from confusekit.files.project import files_under, project_root, require_inside
from confusekit.files.text import read_keywords
from confusekit.formats import native
from confusekit.grammar.context import Condition, Context
from confusekit.grammar.model import Grammar, ReadOptions, merge
from confusekit.grammar.ranges import shared_ranges
from confusekit.grammar.slots import read_supplied
from confusekit.grammar.tree import nesting_limit, nodes_under

PathLike: TypeAlias = str | os.PathLike[str]
Paths: TypeAlias = PathLike | Iterable[PathLike]
Slots: TypeAlias = PathLike | Mapping[str, object] | None


class Reader(Protocol):
    def claims(self, path: Path, text: str) -> bool:
        """Whether the file is in this format. `text` is only good for finding ASCII keywords."""

    def read(self, paths: list[Path], options: ReadOptions) -> Grammar:
        """Read all the files that were claimed."""


class Format(NamedTuple):
    module: str
    suffixes: tuple[str, ...]
    # A folder's stray text files, such as a licence, are no grammar beside real ones.
    only_alone: bool = False

    @property
    def reader(self) -> Reader:
        return cast(Reader, importlib.import_module(f"confusekit.formats.{self.module}"))


_YAML = (".yaml", ".yml", ".json")
_NO_GRAMMAR = re.compile(r"(licen[cs]e|readme|copying|notice|requirements)[^.]*\.txt$", re.I)
_OWN_OUTPUT = re.compile(r'{\s*"(schema_version|confusekit_baseline)"')
# The first format that claims a file reads it.
FORMATS = (
    Format("home_assistant.reader", _YAML),
    Format("speech_to_phrase.reader", _YAML),
    Format("alexa", (".json",)),
    Format("native", _YAML),
    Format("jsgf", (".jsgf", ".jsg", ".gram")),
    Format("srgs", (".grxml", ".xml", ".srgs", ".abnf", ".gram")),
    Format("rhasspy.reader", (".ini",)),
    Format("talon.reader", (".talon", ".talon-list")),
    Format("vosk", (".json",), only_alone=True),
    Format("phrase_table", (".csv", ".tsv"), only_alone=True),
    Format("phrases", (".txt",), only_alone=True),
)


def as_paths(paths: Paths | None) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths or ()))


def is_built_in(path: Path) -> bool:
    """`home-assistant:en` stands for the sentences that Home Assistant ships."""
    return path.name.startswith("home-assistant:")


def _built_in(path: Path) -> Path:
    from confusekit.formats.home_assistant.definitions import built_in_file

    language = path.name.partition(":")[2]
    if not (file := built_in_file(language)):
        raise InputError(f"Home Assistant has no sentences in {language!r}", Position(path.name))
    return file


def load_grammar(
    paths: Paths, *, language: str | None = None, slots: Slots = None, context: Iterable[str] = ()
) -> Grammar:
    """Read files and folders in any known format. `context` holds `key=value` strings."""
    sources = [_built_in(path) if is_built_in(path) else path for path in as_paths(paths)]
    if not sources:
        raise InputError("no grammar file or folder was given")
    claimed, passed_over = _claim_files(sources, slots)
    options = _options(language, slots, context)
    start = Position(str(sources[0]), int(sources[0].is_file()))
    with nesting_limit(start), shared_ranges():
        grammar = merge([found.reader.read(files, options) for found, files in claimed.items()])
    if passed_over:
        shown = ", ".join(map(str, passed_over[:3])) + (", ..." if passed_over[3:] else "")
        grammar = replace(grammar, notes=(*grammar.notes, f"not read as grammars: {shown}"))
    return _finish(grammar, options, start)


def grammar_from_dict(
    data: Mapping[str, object],
    *,
    language: str | None = None,
    slots: Slots = None,
    context: Iterable[str] = (),
) -> Grammar:
    """A native grammar from the data that its YAML file would hold."""
    root = nodes_from_data(data, "<dict>")
    options = _options(language, slots, context)
    with nesting_limit(root.position), shared_ranges():
        return _finish(native.from_nodes(root, options), options, root.position)


def _options(language: str | None, slots: Slots, context: Iterable[str]) -> ReadOptions:
    settings = []
    for setting in [context] if isinstance(context, str) else context:
        key, _, value = (part.strip() for part in setting.partition("="))
        if not key or not value:
            raise InputError(
                f"a context is written key=value, such as app=firefox, not {setting!r}"
            )
        settings.append((key, value))
    source = {} if slots is None else slots if isinstance(slots, Mapping) else Path(slots)
    return ReadOptions(language, cache(partial(read_supplied, source)), tuple(settings))


def _claim_files(sources: list[Path], slots: Slots) -> tuple[dict[Format, list[Path]], list[Path]]:
    """The files of each format, and those in folders that only have a grammar's suffix."""
    claimed: dict[Format, dict[Path, Path]] = {}
    passed_over: list[Path] = []
    slots_file = Path(slots).resolve() if isinstance(slots, str | os.PathLike) else None
    for source in sources:
        root = project_root(source)
        if (root / ".git").exists():
            require_inside(source, root, Position(str(source)))
        if not source.is_dir():
            found = {source: _format_of(source) or _format_by_content(source)}
        else:
            known = [
                path
                for path in files_under(source)
                if _by_suffix(path)
                and not _NO_GRAMMAR.search(path.name)
                and path.resolve() != slots_file
            ]
            for path in known:
                require_inside(path, root, Position(str(path)))
            found = {path: fit for path in known if (fit := _format_of(path))}
            found = {path: fit for path, fit in found.items() if not fit.only_alone} or found
            if not found:
                raise InputError(
                    "this folder holds no grammar in a known format", Position(str(source))
                )
            passed_over += [path for path in known if path not in found]
        for path, fit in found.items():
            claimed.setdefault(fit, {}).setdefault(path.resolve(), path)
    return {fit: list(files.values()) for fit, files in claimed.items()}, passed_over


def _by_suffix(path: Path) -> list[Format]:
    return [fit for fit in FORMATS if path.suffix.lower() in fit.suffixes]


def _format_of(path: Path) -> Format | None:
    text = read_keywords(path)
    if _OWN_OUTPUT.match(text):
        return None
    return next((fit for fit in _by_suffix(path) if fit.reader.claims(path, text)), None)


def _format_by_content(path: Path) -> Format:
    """For a file that the user named. A known suffix lets its reader say what is wrong."""
    text = read_keywords(path)
    for fit in FORMATS:
        if not fit.only_alone and fit.reader.claims(path, text):
            return fit
    if by_suffix := _by_suffix(path):
        return next((fit for fit in by_suffix if fit.module == "native"), by_suffix[0])
    suffixes = " ".join(sorted({suffix for fit in FORMATS for suffix in fit.suffixes}))
    raise InputError(f"not a known grammar format (expected {suffixes})", Position(str(path)))


def _finish(grammar: Grammar, options: ReadOptions, position: Position) -> Grammar:
    if not grammar.commands:
        raise InputError("the grammar is empty: it has no commands", position)
    notes = list(grammar.notes)
    if supplied := options.slots(grammar.language):
        used = set(nodes_under(command.body for command in grammar.commands))
        notes += [
            f"the supplied slot {name!r} is not used by the grammar"
            for name, values in supplied.items()
            if values and not any(value.spoken in used for value in values)
        ]
    if options.context and grammar.format == "native":
        known = {f"{c.key}={c.value}" for m in grammar.commands for c in chain(*m.context.cases)}
        for setting in map("=".join, options.context):
            if setting not in known:
                raise InputError(unknown("context", setting, sorted(known)), position)
    where = Context(frozenset({frozenset(Condition(*setting) for setting in options.context)}))
    narrowed = {c: c & where for c in {command.context for command in grammar.commands}}
    commands = grammar.commands
    if options.context:
        commands = tuple(
            replace(c, context=narrowed[c.context]) for c in commands if narrowed[c.context].cases
        )
        if not commands:
            raise InputError("no command is active in that context", position)
    return replace(grammar, commands=commands, notes=tuple(notes))
