from collections.abc import Iterator

from confusekit.lint.inspection import Inspection
from confusekit.lint.rule import Complaint, Rule, Violation

_ADVICE = "Lower the threshold, or check one context at a time."


def complaints(inspection: Inspection, new: list[Violation]) -> Iterator[Complaint]:
    """It has no violation, so that no baseline can hide it."""
    if inspection.shortfall:
        yield Complaint(f"{inspection.shortfall}; {_ADVICE.lower()[:-1]}", inspection.start)


RULE = Rule(
    "incomplete-search", "error", "The search stopped below the threshold", _ADVICE, complaints
)
