"""Applies the rules, and sorts what each grammar shows into accepted, known and new."""

from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from confusekit.aside import Aside
from confusekit.compiled_grammar import Compilation, Progress
from confusekit.errors import InputError
from confusekit.grammar.tree import nesting_limit
from confusekit.lint.accepted import Accepted, match_accepted
from confusekit.lint.baseline import Baseline, write_baseline
from confusekit.lint.inspection import Inspection
from confusekit.lint.known import Coverer, Known
from confusekit.lint.results import BaselineUpdate, CheckedGrammar, CheckResult, Problem, Severity
from confusekit.lint.rule import Violation
from confusekit.lint.rules import RULES, all_violations
from confusekit.lint.settings import Settings, Target
from confusekit.lint.since import Since


class Run:
    def __init__(self, baseline: Baseline, is_update: bool, reports_unused: bool) -> None:
        self.baseline, self.is_update, self.reports_unused = baseline, is_update, reports_unused
        self._found: Baseline = {}
        self._used: set[Accepted] = set()
        self._checked: list[tuple[Target, Inspection, dict[str, list[Violation]], int, int]] = []

    def add(
        self,
        target: Target,
        compiled: Compilation,
        earlier: Aside[Compilation] | None,
        progress: Progress,
    ) -> None:
        """`earlier` is the grammar as it was."""
        before, notes = None, []
        try:
            before = Since(earlier, compiled, target) if earlier else None
        except InputError as error:
            notes.append(f"all is new, as {error}")
        focus = before.focus if before else None
        now = Inspection(compiled, target.threshold, target.severity, focus, progress)
        now.notes += notes
        with nesting_limit(now.start):
            self._sort(target, now, before)

    def _sort(self, target: Target, now: Inspection, before: Since | None) -> None:
        everything = all_violations(now)
        matches = match_accepted(target.accepted, _flat(everything))
        accepted = {violation.identity for _, violation in matches}
        self._used.update(entry for entry, _ in matches)
        stored = self.baseline.get(target.name, Known())
        coverer = Coverer(stored, now)
        found = {
            rule: [violation for violation in some if violation.identity not in accepted]
            for rule, some in everything.items()
        }
        # What a rule that is off finds still keeps its entries in use.
        new = {rule: coverer.uncovered(some) for rule, some in found.items()}
        for rule in (rule for rule in RULES if target.severity(rule) == "off"):
            found[rule], new[rule] = [], []
        now.novelty = coverer.novelty
        if before and any(new.values()):
            new = before.still_new(now, new)
        is_whole = now.focus is None and not now.bounds.budget_exhausted
        if not is_whole:
            self._used.update(target.accepted)
        if self.is_update:
            new = {}
            self._found[target.name] = Known.of(now, _flat(found)) if is_whole else stored
        elif is_whole and self.reports_unused:
            now.unused_known = {
                identity: position
                for identity, position in stored.identities.items()
                if position and identity not in coverer.used and identity not in accepted
            }
        known = {v.identity for v in _flat(found)} - {v.identity for v in _flat(new)}
        self._checked.append((target, now, new, len(known), len(accepted)))

    def write_baseline(self, file: Path, settings: Settings) -> BaselineUpdate:
        """Grammars that were not checked keep their entries for as long as they are named."""
        names = {target.name for target in settings.targets}
        kept = {name: old for name, old in self.baseline.items() if name in names or not names}
        write_baseline(file, kept | self._found)
        old, new = (
            {(name, identity) for name, known in some.items() for identity in known.identities}
            for some in (self.baseline, kept | self._found)
        )
        return BaselineUpdate(str(file), len(new - old), len(old - new))

    def result(self, sees_all: bool, update: BaselineUpdate | None) -> CheckResult:
        """Only a run that `sees_all` the grammars knows that an accepted pair is of no use."""
        problems: list[Problem] = []
        grammars = []
        for target, now, new, known, accepted in self._checked:
            unused = [entry for entry in target.accepted if sees_all and entry not in self._used]
            now.unused_accepted = [(e.words or e.intents, e.position) for e in unused]
            self._used.update(unused)
            with nesting_limit(now.start):
                problems += _problems(target, now, new)
            grammars.append(_summary(target, now, known, accepted))
        problems.sort(key=_worst_first)
        errors = sum(problem.severity == "error" for problem in problems)
        return CheckResult(
            version=version("confusekit"),
            passed=not errors,
            errors=errors,
            warnings=len(problems) - errors,
            problems=tuple(problems),
            grammars=tuple(grammars),
            baseline_update=update,
        )


def _flat(violations: dict[str, list[Violation]]) -> Iterable[Violation]:
    return (violation for some in violations.values() for violation in some)


def _problems(
    target: Target, now: Inspection, new: dict[str, list[Violation]]
) -> Iterable[Problem]:
    for name, rule in RULES.items():
        for complaint in rule.complaints(now, new.get(name, [])):
            usual: Severity = "warning" if complaint.is_mild else rule.severity
            if (severity := target.severities.get(name, usual)) != "off":
                yield Problem(
                    name,
                    severity,
                    complaint.message,
                    complaint.position,
                    target.name,
                    tuple(sorted(set(complaint.identities))),
                    complaint.related,
                    complaint.finding,
                    complaint.rivals,
                )


def _worst_first(problem: Problem) -> tuple[object, ...]:
    errors = round(problem.finding.errors_per_1000, 9) if problem.finding else 0
    is_blocking = problem.rule == "incomplete-search"
    return problem.severity != "error", not is_blocking, -errors, problem.position, problem.message


def _summary(target: Target, now: Inspection, known: int, accepted: int) -> CheckedGrammar:
    scorer, bounds, notes = now.compiled.scorer, now.bounds, list(now.notes)
    if not (now.exact or scorer.measure.additive):
        notes.append("not exact: the default measure chose the pairs that were scored")
    notes += bounds.in_words()
    if now.shortfall and target.severity("incomplete-search") == "off":
        notes.append(now.shortfall)
    if names := sorted(set(now.compiled.grammar.built_in_files.values())):
        notes.append(f"pairs within {', '.join(names)} cannot be edited; `analyze` shows them")
    return CheckedGrammar(
        name=target.name,
        language=scorer.pronouncer.language,
        measure=scorer.measure.name,
        threshold=now.threshold,
        exact=now.exact,
        bounds=bounds,
        pronunciation_sources=scorer.pronouncer.sources(),
        known=known,
        accepted=accepted,
        notes=tuple(notes),
    )
