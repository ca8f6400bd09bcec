"""What `check` returns. The JSON report has the same shape."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from confusekit.errors import Position
from confusekit.lint.rules import Severity
from confusekit.results import Bounds, Finding


def canonical(names: Iterable[str]) -> tuple[str, ...]:
    """Words or intents as an identity holds them."""
    return tuple(sorted(unicodedata.normalize("NFC", name) for name in names))


class Identity(NamedTuple):
    """What stays the same when lines move and distances change.

    A confusion has its two spans and two intents, each sorted. Whatever depends on the choice of
    an example is left out: the words of an overlap of two intents, and the parts of a chain.
    """

    kind: Literal["confusion", "guessed", "slot"]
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


@dataclass(frozen=True)
class CheckResult:
    version: str
    passed: bool
    errors: int
    warnings: int
    problems: tuple[Problem, ...]
    grammars: tuple[CheckedGrammar, ...]
    baseline_update: BaselineUpdate | None
