from collections.abc import Iterator

from confusekit.lint.inspection import Inspection
from confusekit.lint.rule import REWORD, Rule, Violation
from confusekit.lint.wordings import between_intents, by_wording


def violations(inspection: Inspection) -> Iterator[Violation]:
    return between_intents(inspection, (c for c in inspection.confusions if c.kind == "homophones"))


RULE = Rule(
    "homophones", "error", "Two meanings are pronounced the same", REWORD, by_wording, violations
)
