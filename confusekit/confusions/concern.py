"""The one rule for which confusions a report counts. The rest are only the nearest pairs."""

from confusekit.measures.costs import Risk
from confusekit.results import Finding

# Sounds that are far apart still matter if they are mistaken this often.
FREQUENT = 0.01


def is_concern(risk: Risk, rate: float) -> bool:
    """Close or frequent. A rate of 0 means that the engine settles it."""
    return rate >= FREQUENT or (risk != "low" and rate > 0)


def counts(finding: Finding) -> bool:
    """Also whatever a log shows to have happened."""
    has_happened = bool(finding.observed and finding.observed.errors)
    return has_happened or is_concern(finding.risk, finding.rate)
