"""What `check` returns. The JSON report has the same shape."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from confusekit.errors import Position
from confusekit.limits import Bounds
from confusekit.results import Finding
from confusekit.tabular import Tabular

Severity: TypeAlias = Literal["error", "warning", "off"]


def canonical(names: Iterable[str]) -> tuple[str, ...]:
    """Words or intents as an identity holds them."""
    return tuple(sorted([n if n.isascii() else unicodedata.normalize("NFC", n) for n in names]))


class Identity(NamedTuple):
    """What stays the same when lines move and distances change.

    A confusion has its two spans and two intents, each sorted. Whatever depends on the choice of
    an example is left out: the words of an overlap of two intents, and the parts of a chain.
    """

    kind: Literal["confusion", "wildcard", "untagged", "guessed", "slot"]
    words: tuple[str, ...]
    intents: tuple[str, ...] = ()


@dataclass(frozen=True)
class Problem:
    rule: str
    severity: Severity
    message: str
    position: Position
    grammar: str
    # What a baseline would hold to silence it.
    identities: tuple[Identity, ...] = ()
    # For a confusion: where its other side is written, and its best example.
    related: Position | None = None
    finding: Finding | None = None
    # All that the wording at `position` is taken for.
    rivals: tuple[str, ...] = ()


@dataclass(frozen=True)
class CheckedGrammar:
    """`known` and `accepted` count identities."""

    name: str
    language: str
    measure: str
    threshold: float
    exact: bool
    bounds: Bounds
    pronunciation_sources: tuple[str, ...]
    known: int
    accepted: int
    notes: tuple[str, ...]


@dataclass(frozen=True)
class BaselineUpdate:
    file: str
    added: int
    removed: int


@dataclass(frozen=True, repr=False)
class CheckResult(Tabular):
    """Errors come first, and among them those with the most expected errors."""

    version: str
    passed: bool
    errors: int
    warnings: int
    problems: tuple[Problem, ...]
    grammars: tuple[CheckedGrammar, ...]
    baseline_update: BaselineUpdate | None

    def to_rows(self) -> list[dict[str, object]]:
        """A flat row for each problem."""
        return [
            {"rule": p.rule, "severity": p.severity, **p.position._asdict(), "message": p.message}
            for p in self.problems
        ]

    def _headline(self) -> str:
        return f"{self.errors:,} errors, {self.warnings:,} warnings"
