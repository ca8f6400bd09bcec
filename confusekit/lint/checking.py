"""The lint as one call."""

import os
from collections.abc import Iterable, Mapping
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack, cast

from confusekit.arguments import several
from confusekit.compiled_grammar import (
    READING_OPTIONS,
    Compilation,
    GrammarOptions,
    Progress,
    no_progress,
)
from confusekit.distances.options import MEASURE_FILES
from confusekit.errors import InputError, Position
from confusekit.files.git import Commit
from confusekit.files.nodes import unknown
from confusekit.files.outputs import require_writable
from confusekit.formats.loading import PathLike, Paths, as_paths
from confusekit.grammar.model import Grammar
from confusekit.lint.baseline import DEFAULT_NAME, Baseline, read_baseline
from confusekit.lint.history import History
from confusekit.lint.links import refuse_links_out
from confusekit.lint.results import CheckResult
from confusekit.lint.rules import parse_severity
from confusekit.lint.run import Run
from confusekit.lint.settings import Settings, Target, find_settings, read_settings, valid_threshold

_FILE_OPTIONS = ("slots", "lexicon", *MEASURE_FILES)


def check(
    source: Compilation | Grammar | Paths | None = None,
    /,
    *,
    config: PathLike | None = None,
    only: Iterable[str] = (),
    threshold: float | None = None,
    rules: Mapping[str, str] | None = None,
    baseline: PathLike | None = None,
    update_baseline: bool = False,
    since: str | None = None,
    progress: Progress | None = None,
    **options: Unpack[GrammarOptions],
) -> CheckResult:
    """Lint a grammar. Keywords override the settings.

    Args:
        source: A grammar, or files and folders. Without it, the grammars of the settings.
        config: The settings file. Default: the nearest `confusekit.toml` or `pyproject.toml`.
        only: Names of grammars in the settings.
        threshold: The greatest distance that fails.
        rules: "error", "warning" or "off" for some rules.
        baseline: The file of known problems, which `update_baseline` writes.
        since: A git ref. Only what is new since then is reported.
        progress: Called with the current step and the share done.
        **options: Those of `CompiledGrammar`.

    Returns:
        `passed`, and the `problems`, worst first.

    Raises:
        InputError: A file or an option cannot be used.
    """
    progress = progress or no_progress
    grammar = source if isinstance(source, Grammar | Compilation) else None
    paths = [] if isinstance(source, Grammar | Compilation) else as_paths(source)
    if since is not None and (update_baseline or grammar):
        raise InputError("--since needs files, and cannot be combined with --update-baseline")
    given: dict[str, Any] = dict(options)
    for named in (paths, config, *map(given.get, _FILE_OPTIONS)):
        refuse_links_out(None if isinstance(named, Mapping) else cast(Paths | None, named))
    settings = settings_for(config, paths)
    targets = [settings.shared] if grammar else chosen_targets(settings, paths, only)
    # Only then is it certain that an entry which matches nothing is of no use.
    sees_all = not settings.targets or tuple(targets) == settings.targets
    overridden = [
        overridden_target(target, given, threshold, rules or {}, grammar) for target in targets
    ]
    file, known = _baseline(baseline, settings, update_baseline)
    # The settings' baseline describes the settings' grammars. Other paths may only consult it.
    is_own = not settings.targets or all(target in settings.targets for target in targets)
    is_own = is_own or file.resolve() != _configured_baseline(settings).resolve()
    if update_baseline and not is_own:
        raise InputError(
            f"is the baseline of other paths, those in {settings.file}; leave out the paths, or "
            "name another file with --baseline",
            Position(str(file)),
        )
    commits = [None if since is None else Commit(since, target.paths[0]) for target in targets]
    if update_baseline:
        require_writable(file)
    run = Run(known, update_baseline, reports_unused=is_own)
    for target, configured, commit in zip(overridden, targets, commits, strict=True):
        is_configured = target == configured and configured in settings.targets
        settings_file = settings.file if is_configured else None
        with (
            closing(History(target, commit, settings_file)) if commit else nullcontext() as history
        ):
            compiled = grammar
            if not isinstance(compiled, Compilation):
                compiled = Compilation(
                    compiled or target.paths, progress=progress, **target.options
                )
            run.add(
                target, compiled, history.before(compiled.grammar) if history else None, progress
            )
    return run.result(sees_all, run.write_baseline(file, settings) if update_baseline else None)


def settings_for(config: PathLike | None, paths: list[Path]) -> Settings:
    if config is None:
        return find_settings(*paths[:1], Path())
    if not (settings := read_settings(Path(config))):
        raise InputError("has no [tool.confusekit] table", Position(str(config)))
    return settings


def chosen_targets(settings: Settings, paths: list[Path], only: Iterable[str]) -> list[Target]:
    """Paths that the settings also name bring the settings of their grammar."""
    by_name = {target.name: target for target in settings.targets}
    names = several(only)
    for name in names:
        if name not in by_name:
            raise InputError(unknown("grammar", name, by_name))
    chosen = [by_name[name] for name in names] or list(settings.targets)
    if paths:
        wanted = set(map(os.path.realpath, paths))
        same = [target for target in chosen if set(map(os.path.realpath, target.paths)) == wanted]
        bases = chosen if names else [settings.shared]
        return same or [replace(base, paths=tuple(paths)) for base in bases]
    if not chosen:
        raise InputError("name a grammar file or folder, or set `paths` in confusekit.toml")
    return chosen


def overridden_target(
    target: Target,
    given: Mapping[str, Any],
    threshold: float | None,
    rules: Mapping[str, str],
    loaded: Compilation | Grammar | None,
) -> Target:
    options = {
        key: value
        for key, value in target.options.items()
        if not (loaded and key in (*READING_OPTIONS, "language"))
    }
    severities = {rule: parse_severity(rule, level) for rule, level in rules.items()}
    return replace(
        target,
        options=options | {key: value for key, value in given.items() if value not in (None, ())},
        threshold=target.threshold if threshold is None else valid_threshold(threshold),
        severities={**target.severities, **severities},
    )


def _baseline(given: PathLike | None, settings: Settings, is_update: bool) -> tuple[Path, Baseline]:
    """An update reads the file too, so that it never replaces one that is no baseline."""
    file = _configured_baseline(settings) if given is None else Path(given)
    refuse_links_out(file)
    if os.path.exists(file):  # noqa: PTH110 (false for too long a name)
        return file, read_baseline(file)
    if (given or settings.baseline) and not is_update:
        raise InputError("no such baseline; make it with --update-baseline", Position(str(file)))
    return file, {}


def _configured_baseline(settings: Settings) -> Path:
    return settings.baseline or (settings.file.parent if settings.file else Path()) / DEFAULT_NAME
