from collections.abc import Iterator

from confusekit.lint.inspection import Inspection
from confusekit.lint.rule import REWORD, Rule, Violation
from confusekit.lint.rules.numbers_alike import is_within_slot
from confusekit.lint.wordings import between_intents, by_wording


def violations(inspection: Inspection) -> Iterator[Violation]:
    alike = (c for c in inspection.confusions if c.kind == "sounds-alike")
    return between_intents(inspection, (c for c in alike if not is_within_slot(inspection, c)))


RULE = Rule("sounds-alike", "error", "Two meanings sound alike", REWORD, by_wording, violations)
