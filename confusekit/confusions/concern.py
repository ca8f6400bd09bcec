"""The one rule for which confusions a report counts: those of a medium or high level."""

from confusekit.measures.costs import Risk
from confusekit.results import Finding

# Sounds that are far apart still matter if they are mistaken this often.
FREQUENT = 0.01


def raised(risk: Risk, rate: float) -> Risk:
    return "medium" if risk == "low" and rate >= FREQUENT else risk


def is_settled(finding: Finding) -> bool:
    """Whether the words are the same, and the engine is documented to choose what was meant."""
    return not finding.rate and finding.kind in ("chain", "wildcard")


def level(finding: Finding) -> Risk:
    """The risk by distance, unless the forecast or a log knows better."""
    if finding.observed and finding.observed.errors:
        return raised(finding.risk, 1)
    return "low" if is_settled(finding) else raised(finding.risk, finding.rate)


def counts(finding: Finding) -> bool:
    return level(finding) != "low"
