"""What a rule is: a function that finds violations, and one that words the new ones."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from confusekit.confusions.model import Confusion
from confusekit.errors import Position
from confusekit.lint.inspection import Inspection
from confusekit.lint.results import Identity, Severity
from confusekit.results import Finding


class Violation(NamedTuple):
    """One thing that a baseline can know. A confusion may be between other intents than these."""

    identity: Identity
    confusion: Confusion | None = None
    intents: tuple[str, str] = ("", "")


class Complaint(NamedTuple):
    """A problem before it has its severity. One that `is_mild` is by default a warning."""

    message: str
    position: Position
    identities: Iterable[Identity] = ()
    related: Position | None = None
    finding: Finding | None = None
    rivals: tuple[str, ...] = ()
    is_mild: bool = False


@dataclass(frozen=True)
class Rule:
    name: str
    severity: Severity
    summary: str
    advice: str
    complaints: Callable[[Inspection, list[Violation]], Iterable[Complaint]]
    violations: Callable[[Inspection], Iterable[Violation]] = lambda inspection: ()


REWORD = "Reword one side, keep the two from being active at once, or accept the pair."


def quoted(words: Iterable[str]) -> str:
    return " / ".join(f'"{word}"' if word else "nothing" for word in dict.fromkeys(words))
