from collections.abc import Iterator

from confusekit.confusions.group import group as causes_of
from confusekit.lint.inspection import Inspection
from confusekit.lint.results import Identity, canonical
from confusekit.lint.rule import REWORD, Complaint, Rule, Violation
from confusekit.lint.wordings import grouped


def violations(inspection: Inspection) -> Iterator[Violation]:
    """Two intents are known with all the texts that they share, and one by the words in doubt."""
    for confusion in inspection.confusions:
        if confusion.kind == "same-text" and inspection.is_own(confusion):
            is_named = confusion.a.intent == confusion.b[0].intent and confusion.parting
            words = canonical(confusion.spans if is_named else ())
            identity = Identity("confusion", words, canonical(confusion.intents))
            yield Violation(identity, confusion, confusion.intents)


def complaints(inspection: Inspection, new: list[Violation]) -> Iterator[Complaint]:
    causes = causes_of(inspection.compiled, (v.confusion for v in new if v.confusion))
    numbers = {id(confusion): n for n, cause in enumerate(causes) for confusion in cause}
    for group in grouped(inspection, new, lambda confusion: numbers[id(confusion)]):
        here, there = group.here, group.there
        message = (
            f'"{here.text}" means both {here.meaning} and {there.meaning} at {group.elsewhere}'
        )
        yield group.complaint(message + group.likewise + group.further_intents)


RULE = Rule("same-text", "error", "One text has two meanings", REWORD, complaints, violations)
