"""Trials of real recognisers, each beside the rivals that the forecast gives its sentence."""

import csv
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from accuracy_data import OWN
from scipy.optimize import minimize

import confusekit
from confusekit.automata import rivals as rv
from confusekit.forecast.hearing import hear, mishearings
from confusekit.forecast.rates import Mishearing, RateCurve
from confusekit.lexicon.words import split_words


class Trials(NamedTuple):
    """A row for each rival, but for `said`, which has one for each sentence."""

    sentence: np.ndarray
    mishearings: Mishearing
    heard: np.ndarray
    said: np.ndarray

    def rates(self, curve: RateCurve) -> np.ndarray:
        odds = curve.odds(self.mishearings)
        return odds / (1 + np.bincount(self.sentence, odds, len(self.said))[self.sentence])

    def log_likelihood(self, curve: RateCurve) -> float:
        odds = curve.odds(self.mishearings)
        rivalry = np.bincount(self.sentence, odds, len(self.said))
        return float(self.heard @ np.log(odds) - self.said @ np.log1p(rivalry))


def rows_of(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def trials_of(grammar: confusekit.CompiledGrammar, logs: list[Path]) -> Trials:
    counts: Counter = Counter()
    for row in (row for log in logs for row in rows_of(log)):
        counts[split_words(row["said"]), split_words(row["heard"])] += int(row["count"])
    said: Counter = Counter()
    for (sentence, _), count in counts.items():
        said[sentence] += count * bool(grammar.parses(sentence))
    hearing = hear(grammar, list(+said))
    pairs = [hearing.pair(row, grammar.acceptor.words) for row in range(len(hearing.rows))]
    # No transcript shows which meaning of one text was taken.
    shown = np.array([a != b for a, b in pairs])
    rows = hearing.rows[shown]
    heard = np.array([counts.pop(pair, 0) for pair in pairs])[shown]
    times = np.array(list((+said).values()))
    return Trials(rows[:, rv.SENTENCE], mishearings(rows, hearing.sentences), heard, times)


def command_sets(data: Path) -> dict[str, Trials]:
    folders = [
        *(data / "confusions").glob("commands/*/vocab.txt"),
        *OWN.glob("commands/*/vocab.txt"),
    ]
    return {
        file.parent.name: trials_of(
            confusekit.CompiledGrammar(file), sorted(file.parent.glob("*.tsv"))
        )
        for file in sorted(folders)
    }


def whole_grammar(data: Path) -> tuple[confusekit.CompiledGrammar, Path]:
    folder = data / "confusions" / "whole_grammar"
    grammar = confusekit.CompiledGrammar("home-assistant:en", slots=folder / "home.yaml")
    return grammar, folder / "trials.tsv"


def fitted(sets: list[Trials]) -> RateCurve:
    """By maximum likelihood."""

    def loss(logarithms: np.ndarray) -> float:
        return -sum(trials.log_likelihood(RateCurve(*np.exp(logarithms))) for trials in sets) / 1e4

    start = np.log(RateCurve())
    best = minimize(loss, start, method="L-BFGS-B", bounds=[(-3, 1)] * len(start), tol=1e-7).x
    return RateCurve(*np.exp(best).round(3).tolist())
