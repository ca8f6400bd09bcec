from collections.abc import Iterator

from confusekit.confusions.group import number_family
from confusekit.confusions.model import Confusion
from confusekit.grammar.numbers import is_number
from confusekit.lint.inspection import Inspection
from confusekit.lint.rule import Complaint, Rule, Violation
from confusekit.lint.wordings import alike, between_intents, grouped


def is_within_slot(inspection: Inspection, confusion: Confusion) -> bool:
    """Whether the two differ in nothing but the numbers that one intent is given."""
    if not number_family(inspection.compiled, confusion):
        return False
    sides = (set(side.parse.interpretation.slots) for side in (confusion.a, confusion.b[0]))
    differing = confusion.differing_values
    return (
        confusion.a.intent == confusion.b[0].intent
        and all(is_number(value) for _, value in differing)
        and all(values & differing for values in sides)
    )


def violations(inspection: Inspection) -> Iterator[Violation]:
    close = (c for c in inspection.confusions if c.kind == "sounds-alike")
    return between_intents(inspection, (c for c in close if is_within_slot(inspection, c)))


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
