"""Fits the forecast's rates, and scores its rates and its order on real recognisers' errors."""

from itertools import pairwise

import numpy as np
from accuracy_data import parser
from forecast_data import Trials, command_sets, fitted, rows_of, trials_of, whole_grammar

from confusekit.forecast.rates import RateCurve

BANDS = 0, 0.001, 0.003, 0.01, 0.03, 0.1, 1
PAIRS_A_FINDING = 10


def print_bands(title: str, scored: list[tuple[Trials, RateCurve]]) -> None:
    stated = np.concatenate([trials.rates(curve) for trials, curve in scored])
    said = np.concatenate([trials.said[trials.sentence] for trials, _ in scored])
    heard = np.concatenate([trials.heard for trials, _ in scored])
    print(
        f"\n{title}\n\n| stated rate | errors forecast | errors made | ratio |\n"
        + "| --- " * 4
        + "|"
    )
    for low, high in pairwise(BANDS):
        band = (stated >= low) & (stated < high)
        expected, made = stated[band] @ said[band], heard[band].sum()
        print(f"| {low:.1%} to {high:.1%} | {expected:,.0f} | {made:,} | {made / expected:.2f} |")


def explained(findings: list, rows: list[dict[str, str]], top: int) -> float:
    """The share of near errors that a change named by one of the first findings leads towards."""
    named = {
        frozenset(pair)
        for finding in findings[:top]
        for pair in (finding.spans, *finding.family)[:PAIRS_A_FINDING]
    }
    errors = [
        ({frozenset(swap.split(">")) for swap in row["swaps"].split("|")}, int(row["count"]))
        for row in rows
        if row["swaps"]
    ]
    return sum(n for swaps, n in errors if swaps & named) / sum(n for _, n in errors)


def main() -> None:
    data = parser(__doc__).parse_args().data
    sets = list(command_sets(data).values())
    grammar, log = whole_grammar(data)
    whole = trials_of(grammar, [log])
    print("Fitted to all:", fitted([*sets, whole]))
    left_out = [(s, fitted([*(other for other in sets if other is not s), whole])) for s in sets]
    print_bands("Command sets, each left out of its fit", left_out)
    print_bands("Home Assistant, in the fit", [(whole, RateCurve())])
    print("\n| order | first 5 | first 20 |\n| --- | --- | --- |")
    for sort in ("expected", "distance"):
        findings = grammar.analyze(top=20, sort=sort).findings
        shares = (f"{explained(findings, rows_of(log), top):.0%}" for top in (5, 20))
        print(f"| {sort} | {' | '.join(shares)} |")


if __name__ == "__main__":
    main()
