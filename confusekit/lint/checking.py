"""The lint as one call."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, Unpack, cast

from confusekit.arguments import several
from confusekit.compiled_grammar import Progress
from confusekit.distances.options import MEASURE_FILES, ScoringOptions
from confusekit.errors import InputError, Position
from confusekit.files.git import Commit
from confusekit.files.nodes import unknown
from confusekit.formats.loading import PathLike, Paths, Slots, as_paths
from confusekit.grammar.model import Grammar
from confusekit.lint.accepted import Accepted, match_accepted
from confusekit.lint.baseline import DEFAULT_NAME, Baseline, read_baseline, write_baseline
from confusekit.lint.history import inspect_earlier
from confusekit.lint.inspection import Inspection, quoted
from confusekit.lint.links import refuse_links_out
from confusekit.lint.results import (
    BaselineUpdate,
    CheckedGrammar,
    CheckResult,
    Identity,
    Problem,
)
from confusekit.lint.rules import parse_severity
from confusekit.lint.settings import (
    Settings,
    Target,
    find_settings,
    read_settings,
    valid_threshold,
)
from confusekit.listing import listed

_FILE_OPTIONS = ("slots", "lexicon", *MEASURE_FILES)


def check(
    source: Grammar | Paths | None = None,
    /,
    *,
    config: PathLike | None = None,
    only: Iterable[str] = (),
    threshold: float | None = None,
    rules: Mapping[str, str] | None = None,
    baseline: PathLike | None = None,
    update_baseline: bool = False,
    since: str | None = None,
    slots: Slots = None,
    context: Iterable[str] = (),
    progress: Progress | None = None,
    **options: Unpack[ScoringOptions],
) -> CheckResult:
    """Lint a grammar, or without one those of the settings (`only` picks some by name).

    Keywords override the settings, which are read from `config` or found in the project.
    """
    grammar = source if isinstance(source, Grammar) else None
    paths = [] if isinstance(source, Grammar) else as_paths(source)
    if since is not None and (update_baseline or grammar):
        raise InputError("--since needs files, and cannot be combined with --update-baseline")
    given = {"slots": slots, "context": context, **options}
    for named in (paths, config, *map(given.get, _FILE_OPTIONS)):
        refuse_links_out(None if isinstance(named, Mapping) else cast(Paths | None, named))
    settings = _settings(config, paths)
    targets = [settings.shared] if grammar else _choose(settings, paths, only)
    # Only then is it certain that an entry which matches nothing is of no use.
    sees_all = not settings.targets or tuple(targets) == settings.targets
    overridden = [_override(target, given, threshold, rules or {}, grammar) for target in targets]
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
    run = _Run(known, update_baseline, reports_unused=is_own)
    for target, configured, commit in zip(overridden, targets, commits, strict=True):
        is_configured = target == configured and configured in settings.targets
        inspection = Inspection(target, grammar, progress)
        run.add(inspection, commit, settings.file if is_configured else None)
    if sees_all:
        run.report_unused_accepted(overridden)
    return run.result(run.write_baseline(file, settings) if update_baseline else None)


class _Run:
    """Sorts what each grammar shows into accepted, known and new."""

    def __init__(self, baseline: Baseline, is_update: bool, reports_unused: bool) -> None:
        self.baseline, self.is_update, self.reports_unused = baseline, is_update, reports_unused
        self.problems: list[Problem] = []
        self.grammars: list[CheckedGrammar] = []
        self.used: set[Accepted] = set()
        self.found: dict[str, set[Identity]] = {}

    def add(self, now: Inspection, commit: Commit | None, settings_file: Path | None) -> None:
        target, search, scorer = now.target, now.search, now.study.scorer
        matches = match_accepted(target.accepted, now.confusions)
        accepted = {confusion.identity for _, confusion in matches}
        self.used.update(entry for entry, _ in matches)
        found = {i for i, rule in now.rules.items() if target.severities[rule] != "off"} - accepted
        listed_before = self.baseline.get(target.name, {})
        new = set() if self.is_update else found - listed_before.keys()
        before = None
        if commit and new:
            try:
                before = inspect_earlier(now, commit, settings_file)
                new -= before.rules.keys()
                # A pair that a closer one stood for at that commit is not new either.
                candidates = [each for each in now.confusions if each.identity in new]
                new -= {each.identity for each in candidates if before.search.confirms(each)}
                if before.shortfall:
                    now.notes.append(f"not all may be new: at {commit.id[:8]}, {before.shortfall}")
            except InputError as error:
                now.notes.append(
                    f"all is new, as the grammar cannot be read at {commit.id[:8]}: {error}"
                )
        self.problems += now.problems(new, before.study if before else None)
        self.found[target.name] = set(found)
        if search.bounds.budget_exhausted:
            self.used.update(target.accepted)
            self.found[target.name].update(listed_before)
        elif self.reports_unused and not self.is_update:
            self.problems += _unused_in_baseline(now, listed_before)
        self.grammars.append(
            CheckedGrammar(
                name=target.name,
                language=scorer.pronouncer.language,
                measure=scorer.measure.name,
                threshold=now.threshold,
                exact=search.exact,
                bounds=search.bounds,
                pronunciation_sources=scorer.pronouncer.sources(),
                known=len(found - new),
                accepted=len(accepted),
                notes=tuple(now.notes),
            )
        )

    def report_unused_accepted(self, targets: list[Target]) -> None:
        for entry, target in {e: t for t in targets for e in t.accepted}.items():
            if entry not in self.used:
                name = quoted(entry.words or entry.intents)
                message = f"the accepted pair {name} matches nothing; remove it"
                severity = target.severities["unused-entry"]
                self.problems.append(
                    Problem("unused-entry", severity, message, entry.position, target.name)
                )

    def write_baseline(self, file: Path, settings: Settings) -> BaselineUpdate:
        """Grammars that were not checked keep their entries for as long as they are named."""
        names = {target.name for target in settings.targets}
        kept = {name: set(old) for name, old in self.baseline.items() if name in names or not names}
        write_baseline(file, kept | self.found)
        old, new = (
            {(name, identity) for name, some in known.items() for identity in some}
            for known in (self.baseline, kept | self.found)
        )
        return BaselineUpdate(str(file), len(new - old), len(old - new))

    def result(self, update: BaselineUpdate | None) -> CheckResult:
        problems = sorted(
            (problem for problem in self.problems if problem.severity != "off"),
            key=lambda problem: (problem.position, problem.rule, problem.message),
        )
        errors = sum(problem.severity == "error" for problem in problems)
        return CheckResult(
            version=version("confusekit"),
            passed=not errors,
            errors=errors,
            warnings=len(problems) - errors,
            problems=tuple(problems),
            grammars=tuple(self.grammars),
            baseline_update=update,
        )


def _unused_in_baseline(now: Inspection, known: dict[Identity, Position]) -> Iterator[Problem]:
    if unused := [identity for identity in known if identity not in now.rules]:
        names = list(dict.fromkeys(quoted(one.words or one.intents) for one in unused))
        count = "1 entry matches" if len(unused) == 1 else f"{len(unused):,} entries match"
        message = f"{count} nothing any more ({listed(names)}); run with --update-baseline"
        yield now.problem("unused-entry", message, known[unused[0]], unused)


def _settings(config: PathLike | None, paths: list[Path]) -> Settings:
    if config is None:
        return find_settings(*paths[:1], Path())
    if not (settings := read_settings(Path(config))):
        raise InputError("has no [tool.confusekit] table", Position(str(config)))
    return settings


def _choose(settings: Settings, paths: list[Path], only: Iterable[str]) -> list[Target]:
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


def _override(
    target: Target,
    given: Mapping[str, Any],
    threshold: float | None,
    rules: Mapping[str, str],
    loaded: Grammar | None,
) -> Target:
    options = {
        key: value
        for key, value in target.options.items()
        if not (loaded and key in ("slots", "context", "language"))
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
