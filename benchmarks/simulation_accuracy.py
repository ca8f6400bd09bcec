"""How many of PocketSphinx's errors the forecast and one simulation find together.

The share of errors in as many pairs as a vocabulary has entries, beside undivided Levenshtein.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path

import accuracy_peers as peers
import numpy as np
from accuracy_data import OWN, parser

from confusekit import CompiledGrammar, Finding
from confusekit.confusions.spans import span_texts
from confusekit.evaluation.log_confusions import tabulate
from confusekit.evaluation.metrics import Numbers, capture
from confusekit.logs.reading import LogSource, read_log

VOCABULARIES = ("car", "editor", "media")
DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
OTHER_VOICE_TRIALS = 600
TOP = 200


def pair_order(entries: list[str], findings: Iterable[Finding]) -> Numbers:
    """Lower is worse. A finding's expected errors are spread over the pairs that it covers."""
    numbers, errors = {}, []
    for number, finding in enumerate(findings):
        errors.append(finding.errors_per_1000)
        numbers |= {frozenset(spans): number for spans in (finding.spans, *finding.family)}
    covered = {
        (i, j): numbers.get(frozenset(span_texts(tuple(a.split()), tuple(b.split()))))
        for (i, a), (j, b) in combinations(enumerate(entries), 2)
    }
    sizes, order = Counter(covered.values()), np.zeros((len(entries), len(entries)))
    for (i, j), number in covered.items():
        if number is not None:
            order[i, j] = order[j, i] = -errors[number] / sizes[number]
    return order


def shares(entries: list[str], truths: dict[str, LogSource], workers: int) -> dict[str, Numbers]:
    """For each log: its errors, then the share of them under each way to rank the pairs."""
    compiled = CompiledGrammar.from_phrases(entries, workers=workers)
    rankings = (
        peers.levenshtein(entries, range(len(entries)), compiled.scorer.pronouncer),
        pair_order(entries, compiled.analyze(top=TOP).findings),
        pair_order(entries, compiled.simulate(top=TOP).findings),
    )
    found = {}
    for name, log in truths.items():
        pairs = read_log(log).pairs()
        table = tabulate({(" ".join(a), " ".join(b)): n for (a, b), n in pairs.items()}, entries)
        # Each entry counts alike, however many trials it was given.
        rates = table.counts / table.counts.sum(axis=1, keepdims=True).clip(1)
        found[name] = np.array([table.errors.sum(), *(capture(r, rates) for r in rankings)])
    return found


def results(data: Path, workers: int) -> Iterator[tuple[str, dict[str, Numbers]]]:
    for name in VOCABULARIES:
        folder = OWN / "commands" / name
        entries = (folder / "vocab.txt").read_text().splitlines()
        simulate = CompiledGrammar.from_phrases(entries, workers=workers).simulate
        truths = {
            "fresh trials": simulate(seed=1).log,
            "other voices": simulate(seed=2, voices="espeak", trials=OTHER_VOICE_TRIALS).log,
            "mostly other voices, other noise": folder / "pocketsphinx.tsv",
        }
        yield name, shares(entries, truths, workers)
    digits = CompiledGrammar.from_phrases(DIGITS, workers=workers)
    recorded = digits.simulate(audio=data / "audio" / "fsdd").log
    yield "digits", shares(list(DIGITS), {"people's digits": recorded}, workers)
    folder = data / "confusions" / "human" / "en-an4-letters-digits"
    entries = (folder / "vocab.txt").read_text().splitlines()
    yield "AN4", shares(entries, {"people's spelling": folder / "pocketsphinx.tsv"}, workers)


def row(name: str, errors: float, levenshtein: float, forecast: float, both: float) -> str:
    figures = f"{levenshtein:.0%} | {forecast:.0%} | {both:.0%} | {both / levenshtein:.2f}×"
    return f"| {name} | {errors:,.0f} | {figures} |"


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--workers", type=int, default=2)
    options = arguments.parse_args()
    by_log: dict[str, list[Numbers]] = {}
    for vocabulary, found in results(options.data, options.workers):
        for log, figures in found.items():
            by_log.setdefault(log, []).append(figures)
            print(row(f"{vocabulary}, {log}", *figures), flush=True)
    print("\n| errors of | errors | Levenshtein | forecast | with the simulation | ratio |")
    for log, rows in by_log.items():
        print(row(log, np.sum(rows, axis=0)[0], *np.mean(rows, axis=0)[1:]))
