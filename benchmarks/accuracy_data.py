"""The confusions that `fused` is fitted to and scored on."""

import argparse
import os
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from confusekit.evaluation.fitting import Bound
from confusekit.evaluation.log_confusions import ConfusionMatrix, count_confusions, tabulate
from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.logs.reading import read_log

OWN = Path(__file__).parent / "confusions"
LANGUAGE = "en-us"
# The fit keeps the reported pairs below this range of distances, and the distinct ones above.
LINT_RANGE = 1.5, 2.0
# Confusions that users have reported, which the lint must find.
REPORTED = {
    "en-us": "pick/pit, gold/hold, fifteen/fifty, on/off, phones hide/phone side",
    "de": "licht an/lichtern, abbrechen/abrechnung",
}
# Nearly every grammar has these, and nobody can rename them, so the lint must pass them.
YES_AND_NO = {"en-us": "yes/no", "de": "ja/nein", "nl": "ja/nee", "fr": "oui/non", "es": "sí/no"}
# An alphabet designed to be told apart, which the lint must pass.
NATO = (
    "alfa bravo charlie delta echo foxtrot golf hotel india juliett kilo lima mike november oscar "
    "papa quebec romeo sierra tango uniform victor whiskey x-ray yankee zulu"
)


class Data(NamedTuple):
    # By vocabulary and recogniser.
    commands: dict[tuple[str, str], ConfusionMatrix]
    # Listeners and LibriSpeech, over the words that occur in their errors.
    open_sets: dict[str, ConfusionMatrix]
    folder: Path

    def everything(self) -> list[ConfusionMatrix]:
        return [*self.commands.values(), *self.open_sets.values()]


def lint_bounds(english: Pronouncer) -> list[Bound]:
    bounds = [Bound(english, pair, least=LINT_RANGE[1]) for pair in combinations(NATO.split(), 2)]
    for language, pair in YES_AND_NO.items():
        bounds.append(Bound(Pronouncer(language), tuple(pair.split("/")), least=LINT_RANGE[1]))
    for language, pairs in REPORTED.items():
        for pair in pairs.split(", "):
            said, heard = pair.split("/")
            bounds.append(Bound(Pronouncer(language), (said, heard), most=LINT_RANGE[0]))
    return bounds


def interval(values, digits: int) -> str:
    """The first value, with the 95% interval of the others, which come from resampling."""
    low, high = np.quantile(values[1:], [0.025, 0.975])
    return f"{values[0]:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    folder = os.environ.get("CONFUSEKIT_DATA")
    arguments.add_argument(
        "data",
        type=Path,
        nargs="?" if folder else None,
        default=folder,
        help="the folder that holds confusions/; default: CONFUSEKIT_DATA",
    )
    return arguments


def load(data: Path, pronouncer: Pronouncer) -> Data:
    def table(path: Path) -> ConfusionMatrix:
        return count_confusions(read_log(path), pronouncer, "phrases").table

    def errors_only(path: Path) -> ConfusionMatrix:
        counts = count_confusions(read_log(path), pronouncer, "words", limit=0).counts
        errors = {pair: times for pair, times in counts.items() if pair[0] != pair[1]}
        return tabulate(errors, sorted({word for pair in errors for word in pair}))

    folder = data / "confusions"
    closed = sorted([*folder.glob("commands/*/*.tsv"), *OWN.glob("commands/*/*.tsv")], key=_names)
    return Data(
        {_names(path): table(path) for path in closed},
        {
            "listeners": errors_only(folder / "listeners" / "confusions.tsv"),
            "LibriSpeech": errors_only(folder / "librispeech" / "transcripts.tsv"),
        },
        folder,
    )


def _names(path: Path) -> tuple[str, str]:
    return path.parent.name, path.stem
