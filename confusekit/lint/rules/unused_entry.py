from collections.abc import Iterator

from confusekit.lint.inspection import Inspection
from confusekit.lint.rule import Complaint, Rule, Violation, quoted
from confusekit.listing import listed


def complaints(inspection: Inspection, new: list[Violation]) -> Iterator[Complaint]:
    if unused := inspection.unused_known:
        names = list(dict.fromkeys(quoted(one.words or one.intents) for one in unused))
        count = "1 entry matches" if len(unused) == 1 else f"{len(unused):,} entries match"
        message = f"{count} nothing any more ({listed(names)}); run with --update-baseline"
        yield Complaint(message, min(unused.values()), unused)
    for pair, position in inspection.unused_accepted:
        yield Complaint(f"the accepted pair {quoted(pair)} matches nothing; remove it", position)


RULE = Rule(
    "unused-entry",
    "warning",
    "An accepted pair or a baseline entry matches nothing",
    "Remove the accepted pair, or run with --update-baseline.",
    complaints,
)
