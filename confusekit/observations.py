"""What a log, real or simulated, shows beside the forecast."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

# It happened as forecast; it happened, and the forecast made too little of it; it had the chance
# to happen and did not; or the log has no sentence in which it could.
Status: TypeAlias = Literal["confirmed", "missed", "not seen", "not tried"]


class Rate(NamedTuple):
    """A share of utterances, with its 95% interval."""

    value: float
    low: float
    high: float


class LogRow(NamedTuple):
    said: str
    heard: str
    count: int  # type: ignore[assignment]


@dataclass(frozen=True)
class Observation:
    """One finding in a log. Both rates are shares of the same utterances."""

    status: Status
    errors: int
    measured: Rate
    forecast: float
    # The commonest first.
    examples: tuple[LogRow, ...]
    # In a simulation, the synthetic voices with which it happened.
    voices: tuple[str, ...] = ()


@dataclass(frozen=True)
class LogSummary:
    """The utterances of a log that the grammar has, and what became of them."""

    utterances: int
    # Left out, because the grammar lacks what was said.
    outside: int
    # Heard as another meaning, and what the forecast gives for that.
    error_rate: Rate
    forecast_error_rate: float
    # Heard as nothing that the grammar allows there; the commonest first.
    rejection_rate: Rate
    rejections: tuple[LogRow, ...]
