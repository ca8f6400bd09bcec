"""The six command sets on which rewording is measured, and PocketSphinx's errors on them."""

from collections.abc import Sequence
from math import exp, hypot, sqrt
from pathlib import Path
from typing import NamedTuple

import confusekit

FOLDER = Path(__file__).parent / "confusions" / "commands"
SETS = ("car", "editor", "food", "game", "media", "warehouse")
VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "espeak+m3", "espeak+f2")
TRIALS = 600
_Z = 1.96


class Measured(NamedTuple):
    """A rate of errors of meaning, with its standard error."""

    rate: float
    error: float

    def __str__(self) -> str:
        return f"{self.rate:.1%} ± {100 * _Z * self.error:.1f}"


def commands_of(name: str) -> list[str]:
    return (FOLDER / name / "vocab.txt").read_text().splitlines()


def measured(commands: list[str], voices: Sequence[str] = VOICES) -> Measured:
    """Each command is said equally often, by the same voices in the same noise."""
    grammar = confusekit.grammar_from_phrases(commands)
    result = confusekit.simulate(grammar, trials=TRIALS, voices=voices, workers=1)
    rate = result.error_rate
    return Measured(rate.value, (rate.high - rate.low) / (2 * _Z))


def mean(rates: Sequence[Measured]) -> Measured:
    error = sqrt(sum(each.error**2 for each in rates))
    return Measured(sum(each.rate for each in rates) / len(rates), error / len(rates))


def ratio(a: Measured, b: Measured) -> str:
    """With a 95% interval that takes the two as independent, which widens it."""
    value, spread = a.rate / b.rate, exp(_Z * hypot(a.error / a.rate, b.error / b.rate))
    return f"{value:.2f} ({value / spread:.2f} to {value * spread:.2f})"
