"""The pairs that `check` would report, which are the ones that `fix` mends."""

from collections.abc import Mapping
from typing import Any

from confusekit.compiled_grammar import Compilation, Progress
from confusekit.confusions.model import Confusion
from confusekit.formats.loading import PathLike, Paths, as_paths
from confusekit.grammar.model import Grammar
from confusekit.lint.accepted import match_accepted
from confusekit.lint.checking import chosen_targets, overridden_target, settings_for
from confusekit.lint.inspection import Inspection
from confusekit.lint.links import refuse_links_out
from confusekit.lint.rules import RULES
from confusekit.lint.settings import Target


def target_of(
    source: Compilation | Grammar | Paths,
    config: PathLike | None,
    threshold: float | None,
    options: Mapping[str, Any],
    progress: Progress,
) -> tuple[Target, Compilation]:
    """The grammar with the lint's settings for it."""
    grammar = source if isinstance(source, Grammar | Compilation) else None
    paths = [] if isinstance(source, Grammar | Compilation) else as_paths(source)
    refuse_links_out(paths)
    settings = settings_for(config, paths)
    target = settings.shared if grammar else chosen_targets(settings, paths, ())[0]
    target = overridden_target(target, options, threshold, {}, grammar)
    if isinstance(grammar, Compilation):
        return target, grammar
    return target, Compilation(grammar or target.paths, progress=progress, **target.options)


def unaccepted(target: Target, lint: Inspection) -> list[Confusion]:
    """Each with a side in the user's files. What the engine settles by rule is no fault."""
    rules = (rule for name, rule in RULES.items() if target.severity(name) != "off")
    violations = [violation for rule in rules for violation in rule.violations(lint)]
    accepted = {violation.identity for _, violation in match_accepted(target.accepted, violations)}
    # One pair of intents is enough for each confusion; its example's own costs least.
    wanted: dict[int, tuple[Confusion, tuple[str, str]]] = {}
    for identity, confusion, intents in violations:
        is_fault = confusion and not confusion.is_settled and identity not in accepted
        if confusion and is_fault and (id(confusion) not in wanted or intents == confusion.intents):
            wanted[id(confusion)] = confusion, intents
    return [example for entry in wanted.values() if (example := lint.example(*entry))]
