from collections.abc import Iterator

from confusekit.confusions.model import Confusion
from confusekit.lint.inspection import Inspection
from confusekit.lint.results import Identity, canonical
from confusekit.lint.rule import REWORD, Complaint, Rule, Violation
from confusekit.lint.wordings import alike, grouped

# These stand for intents in the identity of a chain, since almost any two commands would do.
_ONE, _TWO = "a command", "two commands in a row"


def violations(inspection: Inspection) -> Iterator[Violation]:
    for confusion in inspection.confusions:
        if confusion.kind == "chain" and _fails(inspection, confusion):
            words, between = canonical(confusion.spans), (_ONE, _TWO)
            if _has_same_words(confusion):
                words, between = (), (confusion.a.intent, _TWO)
            identity = Identity("confusion", words, canonical(between))
            yield Violation(identity, confusion, confusion.intents)


def _fails(inspection: Inspection, confusion: Confusion) -> bool:
    """Almost any command is somewhat like two others, so by default the chain must be a likely one.

    It is if the command's own words hold one of the two, as in "stamp this" / "stamp fifth".
    """
    high = inspection.compiled.scorer.measure.thresholds.high
    words, (first, second) = confusion.a.words, (part.words for part in confusion.b)
    holds_one = words[: len(first)] == first or words[-len(second) :] == second
    return holds_one or confusion.distance <= high or inspection.is_threshold_given


def _has_same_words(confusion: Confusion) -> bool:
    return confusion.spans[0] == confusion.spans[1]


def complaints(inspection: Inspection, new: list[Violation]) -> Iterator[Complaint]:
    for group in grouped(inspection, new, lambda c: (_has_same_words(c), c.a.intent)):
        one, two = group.finding.a, group.finding.b
        if _has_same_words(group.confusions[0]):
            # The engine takes the one command, so only the chain is lost.
            message = (
                f'"{one.text}" is one command ({one.meaning}) and also two in a row '
                f"({two.meaning}); see {group.elsewhere}"
            )
            yield group.complaint(message, is_mild=True)
        else:
            rivals = dict.fromkeys(" ".join(confusion.heard) for confusion in group.confusions)
            yield group.complaint(alike(group) + group.likewise, rivals)


RULE = Rule(
    "chain", "error", "A command sounds like two others in a row", REWORD, complaints, violations
)
