"""A grammar as it was at an earlier commit."""

import os
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from confusekit.aside import Aside
from confusekit.compiled_grammar import READING_OPTIONS, Compilation
from confusekit.errors import InputError
from confusekit.files.git import Commit
from confusekit.formats.loading import as_paths
from confusekit.formats.registry import SIDE_SUFFIXES, SUFFIXES, source_format
from confusekit.grammar.model import Grammar
from confusekit.kernels import thread_count
from confusekit.lint.settings import Target, read_settings

# The options that say what the grammar is. How it is measured is taken from the present.
_GRAMMAR_OPTIONS = (*READING_OPTIONS, "language", "lexicon")
_USUAL_SUFFIXES = frozenset({"", ".toml", ".dict", ".pls", *SUFFIXES, *SIDE_SUFFIXES})


class History:
    """Starts on the earlier grammar at once, while the caller reads the present one.

    `settings_file` is given if the paths came from it. Must be closed.
    """

    def __init__(self, target: Target, commit: Commit, settings_file: Path | None) -> None:
        self._compile = partial(_compile_earlier, target, commit, settings_file)
        self._cores = thread_count(target.options.get("workers"))
        # Of the files that a grammar may lead to; the rest of a large repository is not copied.
        self._suffixes = _USUAL_SUFFIXES | _suffixes_of(_option_files(target))
        self._earlier = Aside(partial(self._compile, self._suffixes), self._cores)

    def before(self, now: Grammar) -> Aside[Compilation]:
        """Its answers raise what is wrong at that commit."""
        used = _suffixes_of([*now.lexicons, *map(Path, {c.position.file for c in now.commands})])
        if not used <= self._suffixes:
            self.close()
            self._earlier = Aside(partial(self._compile, self._suffixes | used), self._cores)
        return self._earlier

    def close(self) -> None:
        self._earlier.close()


def _compile_earlier(
    target: Target, commit: Commit, settings_file: Path | None, suffixes: Collection[str]
) -> Compilation:
    if commit.is_empty:
        raise InputError("the repository has no commit yet")
    with TemporaryDirectory(prefix="confusekit-") as scratch:
        # Some formats take their language from the name of a folder.
        copy = Path(scratch).resolve() / (commit.root.name or "root")
        try:
            commit.export(copy, suffixes, target.paths)
            earlier = _configured(target, commit, copy, settings_file)
            earlier = earlier or _moved(target, commit, copy)
            return Compilation(earlier.paths, **earlier.options)
        except InputError as error:
            cause = str(error).replace(f"{copy}{os.sep}", "")
            raise InputError(f"the grammar cannot be read at {commit.id[:8]}: {cause}") from None


def _suffixes_of(paths: Iterable[Path]) -> set[str]:
    return {path.suffix.lower() for path in paths}


def _option_files(target: Target) -> list[Path]:
    values = (target.options.get(key) for key in ("slots", "lexicon"))
    return [path for value in values if not isinstance(value, dict) for path in as_paths(value)]


def _configured(target: Target, commit: Commit, copy: Path, file: Path | None) -> Target | None:
    """The grammar of that name in the settings of that time."""
    name = commit.name_of(file) if file else None
    try:
        settings = read_settings(copy / name) if name else None
    except InputError:
        return None
    for earlier in settings.targets if settings else ():
        if earlier.name == target.name:
            options = {k: v for k, v in target.options.items() if k not in _GRAMMAR_OPTIONS}
            options |= {k: v for k, v in earlier.options.items() if k in _GRAMMAR_OPTIONS}
            return replace(target, paths=earlier.paths, options=options)
    return None


def _moved(target: Target, commit: Commit, copy: Path) -> Target:
    """The same files, or those that they were renamed from."""

    def earlier(paths: Iterable[Path], keep_foreign: bool) -> list[Path]:
        found = []
        for path in paths:
            name = commit.name_of(path)
            if source_format(path):
                found.append(path)
            elif name and (copy / name).exists():
                found.append(copy / name)
            elif name and (names := commit.earlier_names(name)):
                found += [copy / name for name in names if (copy / name).exists()]
            elif keep_foreign and (not name or commit.ignores(name)):
                found.append(path)
        return found

    options = dict(target.options)
    options["lexicon"] = earlier(as_paths(options.get("lexicon")), keep_foreign=True)
    if isinstance(options.get("slots"), str | os.PathLike):
        options["slots"] = next(iter(earlier(as_paths(options["slots"]), keep_foreign=True)), None)
    if not (paths := earlier(target.paths, keep_foreign=False)):
        raise InputError("it did not exist")
    return replace(target, paths=tuple(paths), options=options)
