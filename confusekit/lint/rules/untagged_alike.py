from collections.abc import Iterator

from confusekit.grammar.tree import Text
from confusekit.lexicon.words import split_words
from confusekit.lint.inspection import Inspection
from confusekit.lint.results import Identity, canonical
from confusekit.lint.rule import Complaint, Rule, Violation, quoted
from confusekit.listing import listed


def _close_pairs(inspection: Inspection) -> Iterator[dict[Identity, Text]]:
    """For each group, its close pairs, each with its later side."""
    grammar, scorer = inspection.compiled.grammar, inspection.compiled.scorer
    for group in grammar.assumed_synonyms:
        said = [split_words(text.text, grammar.language) for text in group]
        yield {
            Identity("untagged", canonical(" ".join(said[side]) for side in (a, b))): group[b]
            for a, b, _ in scorer.pairs_by_distance(said, inspection.threshold)
        }


def violations(inspection: Inspection) -> Iterator[Violation]:
    found = (identity for pairs in _close_pairs(inspection) for identity in pairs)
    return map(Violation, dict.fromkeys(found))


def complaints(inspection: Inspection, new: list[Violation]) -> Iterator[Complaint]:
    pending = {violation.identity for violation in new}
    for pairs in _close_pairs(inspection) if pending else ():
        if some := [identity for identity in pairs if identity in pending]:
            pending.difference_update(some)
            names = listed([quoted(identity.words) for identity in some])
            message = f"{names} sound alike, and no tag tells them apart; tag them if they differ"
            yield Complaint(message, pairs[some[0]].position or inspection.start, some)


RULE = Rule(
    "untagged-alike",
    "warning",
    "Alternatives that sound alike were taken as synonyms",
    "Give each a tag if they mean different things, or accept the pair.",
    complaints,
    violations,
)
