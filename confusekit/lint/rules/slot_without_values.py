from collections.abc import Iterator

from confusekit.lint.inspection import Inspection
from confusekit.lint.results import Identity, canonical
from confusekit.lint.rule import Complaint, Rule, Violation
from confusekit.listing import listed
from confusekit.results import OpaqueSlot


def _open_slots(inspection: Inspection, built_in: bool) -> dict[Identity, OpaqueSlot]:
    summary = inspection.compiled.summary
    return {
        Identity("slot", canonical([slot.name])): slot
        for slot in summary.opaque_slots
        if not slot.wildcard and (slot.position.file in summary.built_in_files) == built_in
    }


def violations(inspection: Inspection) -> Iterator[Violation]:
    if names := [f"{{{slot.name}}}" for slot in _open_slots(inspection, built_in=True).values()]:
        note = (
            f"the built-in sentences have no values for {listed(names)}; supply them with --slots"
        )
        inspection.notes.append(note)
    return map(Violation, _open_slots(inspection, built_in=False))


def complaints(inspection: Inspection, new: list[Violation]) -> Iterator[Complaint]:
    slots = _open_slots(inspection, built_in=False)
    for violation in new:
        slot = slots[violation.identity]
        message = f"{{{slot.name}}} has no values to check; supply them with --slots"
        yield Complaint(message, slot.position, [violation.identity])


RULE = Rule(
    "slot-without-values",
    "warning",
    "A slot has no values, so its words were not checked",
    "Supply the values with --slots or the slots setting.",
    complaints,
    violations,
)
