"""A grammar as it was at an earlier commit."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from confusekit.errors import InputError
from confusekit.files.git import Commit
from confusekit.formats.loading import as_paths
from confusekit.formats.registry import SIDE_SUFFIXES, SUFFIXES, source_format
from confusekit.lint.inspection import Inspection
from confusekit.lint.settings import Target, read_settings

# The options that say what the grammar is. How it is measured is taken from the present.
_GRAMMAR_OPTIONS = ("slots", "lexicon", "context", "language")


def inspect_earlier(now: Inspection, commit: Commit, settings_file: Path | None) -> Inspection:
    """`settings_file` is given if the paths came from it. Raises what is wrong at that commit."""
    target = replace(now.target, threshold=now.threshold)
    with TemporaryDirectory(prefix="confusekit-") as scratch:
        # Some formats take their language from the name of a folder.
        copy = Path(scratch).resolve() / (commit.root.name or "root")
        commit.export(copy, _suffixes(now), target.paths)
        try:
            earlier = _configured(target, commit, copy, settings_file)
            return Inspection(earlier or _moved(target, commit, copy), progress=now.study.progress)
        except InputError as error:
            raise InputError(str(error).replace(f"{copy}{os.sep}", "")) from None


def _suffixes(now: Inspection) -> set[str]:
    """Of the files that a grammar may lead to; the rest of a large repository is not copied."""
    used = [*now.study.grammar.lexicons, *_option_files(now.target), *map(Path, now.summary.files)]
    known = {"", ".toml", ".dict", ".pls", *SUFFIXES, *SIDE_SUFFIXES}
    return known | {path.suffix.lower() for path in used}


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
