"""The rules. A new one is a module with a `RULE`, and a line here."""

from typing import cast, get_args

from confusekit.errors import InputError, Position
from confusekit.files.nodes import unknown
from confusekit.lint.inspection import Inspection
from confusekit.lint.results import Severity
from confusekit.lint.rule import Violation
from confusekit.lint.rules import (
    chain,
    guessed_pronunciation,
    homophones,
    incomplete_search,
    numbers_alike,
    same_text,
    slot_without_values,
    sounds_alike,
    untagged_alike,
    unused_entry,
    wildcard,
)

_MODULES = (
    same_text,
    homophones,
    sounds_alike,
    numbers_alike,
    chain,
    wildcard,
    untagged_alike,
    guessed_pronunciation,
    slot_without_values,
    incomplete_search,
    unused_entry,
)
RULES = {module.RULE.name: module.RULE for module in _MODULES}


def all_violations(inspection: Inspection) -> dict[str, list[Violation]]:
    return {name: list(rule.violations(inspection)) for name, rule in RULES.items()}


def parse_severity(rule: str, text: str, position: Position | None = None) -> Severity:
    if rule not in RULES:
        raise InputError(unknown("rule", rule, RULES), position)
    if text.lower() not in get_args(Severity):
        raise InputError(unknown("severity", text, get_args(Severity)), position)
    return cast(Severity, text.lower())
