from collections.abc import Iterator

from confusekit.lint.inspection import Inspection
from confusekit.lint.rule import Complaint, Rule, Violation
from confusekit.lint.wordings import alike, between_intents, grouped


def violations(inspection: Inspection) -> Iterator[Violation]:
    return between_intents(inspection, inspection.sounding_alike.numbers)


def complaints(inspection: Inspection, new: list[Violation]) -> Iterator[Complaint]:
    """All numbers of a slot have one remedy."""
    for group in grouped(inspection, new, lambda c: frozenset(dict(c.differing_values))):
        yield group.complaint(alike(group) + group.likewise + group.further_intents)


RULE = Rule(
    "numbers-alike",
    "error",
    "Two numbers of a slot sound alike",
    "Narrow the range, or have the dialogue confirm the number and turn this rule down.",
    complaints,
    violations,
)
