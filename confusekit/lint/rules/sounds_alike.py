from collections.abc import Iterator

from confusekit.lint.inspection import Inspection
from confusekit.lint.rule import REWORD, Rule, Violation
from confusekit.lint.wordings import between_intents, by_wording


def violations(inspection: Inspection) -> Iterator[Violation]:
    return between_intents(inspection, inspection.sounding_alike.others)


RULE = Rule("sounds-alike", "error", "Two meanings sound alike", REWORD, by_wording, violations)
