from collections.abc import Iterator

from confusekit.confusions.model import Confusion
from confusekit.lint.inspection import Inspection
from confusekit.lint.results import Identity, canonical
from confusekit.lint.rule import Complaint, Rule, Violation, quoted
from confusekit.lint.wordings import grouped, shown
from confusekit.listing import listed


def violations(inspection: Inspection) -> Iterator[Violation]:
    for confusion in inspection.confusions:
        if confusion.kind == "wildcard" and inspection.is_own(confusion):
            identity = Identity(
                "wildcard", (), canonical((confusion.a.intent, confusion.b[-1].intent))
            )
            yield Violation(identity, confusion, confusion.intents)


def _key(confusion: Confusion) -> tuple[str, bool]:
    return confusion.b[-1].intent, confusion.is_settled


def complaints(inspection: Inspection, new: list[Violation]) -> Iterator[Complaint]:
    """One for each command with a wildcard, however many it swallows."""
    for group in grouped(inspection, new, _key):
        fixed, taker = group.finding.a, group.finding.b
        message = f"{shown(taker)} also matches {shown(fixed)}; see {group.elsewhere}"
        swallowed = list(dict.fromkeys(" ".join(c.a.words) for c in group.confusions))
        if others := listed([quoted([text]) for text in swallowed[1:]], 5):
            message += f"; likewise {others}"
        yield group.complaint(message, swallowed, is_mild=group.confusions[0].is_settled)


RULE = Rule(
    "wildcard",
    "error",
    "A wildcard swallows another command",
    "Give the wildcard's command a word of its own, or reword the command that it swallows.",
    complaints,
    violations,
)
