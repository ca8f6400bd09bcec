"""Score every measure and its peers on real confusions, as Markdown tables.

`fused` is fitted five times, and scored only on the vocabularies and words left out of each fit.
"""

import accuracy_peers as peers
import numpy as np
from accuracy_data import LANGUAGE, OWN, interval, lint_bounds, load, parser

from confusekit.distances.options import make_scorer
from confusekit.distances.scorer import Scorer
from confusekit.evaluation import metrics
from confusekit.evaluation.calibration import FOLDS, folds_of
from confusekit.evaluation.fitting import fit_weights
from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.measures import fused
from confusekit.measures.calibration_file import FittedMeasure, default_calibration
from confusekit.measures.costs import Thresholds

BASELINES = ("`plain`", "Levenshtein on phones, undivided")
RESAMPLES = 2000


def held_out_scorers(data, pronouncer):
    """A scorer for each fold, and each vocabulary's fold."""
    names = sorted({name for name, _ in data.commands})
    fold_of = {name: number % FOLDS for number, name in enumerate(names)}
    scorers = []
    for fold in range(FOLDS):
        tables = [table for (name, _), table in data.commands.items() if fold_of[name] != fold]
        tables += [t.among(folds_of(t.entries) != fold) for t in data.open_sets.values()]
        weights = fit_weights(tables, pronouncer, {}, bounds=lint_bounds(pronouncer))
        measure = fused.from_fit(FittedMeasure(Thresholds(0, 0, 0), weights=weights))
        scorers.append(Scorer(pronouncer, measure))
    return scorers, fold_of


def rows_of(scorer):
    return lambda entries, rows, _: scorer.matrix([entries[row] for row in rows], entries)


def open_scores(method, table, rows, pronouncer):
    """For each word said, its errors' reciprocal ranks by two rules for ties, and their number."""
    distances = np.zeros(table.counts.shape)
    distances[rows] = method(table.entries, rows, pronouncer)
    said, heard = np.nonzero(table.counts * np.isin(np.arange(len(distances)), rows)[:, None])
    times, ranks = table.counts[said, heard], metrics.reciprocal_ranks(distances, said, heard)
    first, last = metrics.places(distances, said, heard)
    sums = ranks * times, 2 / (first + last) * times, times
    return np.array([np.bincount(said, weights, len(distances)) for weights in sums])


def print_table(title, scores):
    """Each score is sums and weights by unit; intervals come from resampling the units."""
    print(f"\n| method | {title} | " + " | ".join(f"× {b}" for b in BASELINES) + " |")
    print("| --- | --- | --- | --- |")
    for name in sorted(scores, key=lambda name: -scores[name][0].sum() / scores[name][1].sum()):
        sums, weights = scores[name]
        units = np.flatnonzero(weights)
        draws = np.vstack([units, np.random.default_rng(0).choice(units, (RESAMPLES, len(units)))])
        own = sums[draws].sum(axis=1)
        cells = [interval(own / weights[draws].sum(axis=1), 3)]
        cells += [interval(own / scores[b][0][draws].sum(axis=1), 2) for b in BASELINES]
        print(f"| {name} | {' | '.join(cells)} |")


def print_risks(matrices):
    """How often the pairs of each risk were confused. Each item is distances and counts."""
    distances = np.concatenate([metrics.unordered(matrix) / 2 for matrix, _ in matrices])
    errors = np.concatenate([metrics.unordered(counts) for _, counts in matrices])
    trials = np.concatenate([metrics.pair_trials(counts) for _, counts in matrices])
    risks = np.array(list(map(default_calibration().measures["fused"].thresholds.risk, distances)))
    print("\n| risk | share of pairs | share of errors | confusion rate | pairs ever confused |")
    print("| --- | --- | --- | --- | --- |")
    for risk in ("high", "medium", "low"):
        own = risks == risk
        wrong = errors[own].sum()
        shares = (
            own.mean(),
            wrong / errors.sum(),
            wrong / trials[own].sum(),
            np.mean(errors[own] > 0),
        )
        print(f"| {risk} | " + " | ".join(f"{share:.1%}" for share in shares) + " |")


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--sample", type=int, default=100, help="words said, for phonemenal")
    arguments.add_argument("--quick", action="store_true", help="only fused and the baselines")
    options = arguments.parse_args()
    pronouncer = Pronouncer(LANGUAGE)
    data = load(options.data, pronouncer)
    methods = {"`plain`": rows_of(make_scorer(measure="plain")), BASELINES[1]: peers.levenshtein}
    if not options.quick:
        for name in ("articulatory", "perceptual", "hmm"):
            methods[f"`{name}`"] = rows_of(make_scorer(measure=name))
        methods["Levenshtein on spelling"] = peers.spelling
        methods |= {"panphon": peers.panphon, "phonemenal": peers.phonemenal}
    scorers, fold_of = held_out_scorers(data, pronouncer)

    scores = {name: np.zeros((3, len(fold_of))) for name in (*methods, "`fused`")}
    held_out = []
    for (vocabulary, _), table in data.commands.items():
        for name, sums in scores.items():
            method = methods.get(name) or rows_of(scorers[fold_of[vocabulary]])
            distances = method(table.entries, range(len(table.entries)), pronouncer)
            figures = metrics.capture(distances, table.counts), metrics.auc(distances, table.counts)
            sums[:, list(fold_of).index(vocabulary)] += (*figures, 1)
            if name == "`fused`":
                held_out.append((distances, table.counts))
    errors = sum(table.errors.sum() for table in data.commands.values())
    print(f"{errors:.0f} errors in {len(data.commands)} tables of {', '.join(fold_of)}")
    is_own = np.array([(OWN / "commands" / vocabulary).is_dir() for vocabulary in fold_of])
    print_table("capture", {name: sums[[0, 2]] for name, sums in scores.items()})
    for title, chosen in (("in", is_own), ("outside", ~is_own)):
        chosen_scores = {name: scores[name][[0, 2]] * chosen for name in ("`fused`", *BASELINES)}
        print_table(f"capture, vocabularies {title} benchmarks/", chosen_scores)
    print_table("AUC", {name: sums[[1, 2]] for name, sums in scores.items()})
    print_risks(held_out)

    for title, table in data.open_sets.items():
        said, folds = np.flatnonzero(table.counts.any(axis=1)), folds_of(table.entries)
        sample = np.random.default_rng(0).permutation(said)[: options.sample]
        scores = {
            name: open_scores(method, table, sample if name == "phonemenal" else said, pronouncer)
            for name, method in methods.items()
        }
        scores["`fused`"] = sum(
            open_scores(rows_of(scorer), table, said[folds[said] == fold], pronouncer)
            for fold, scorer in enumerate(scorers)
        )
        print(f"\n{title}: {table.counts.sum():.0f} errors among {len(table.entries)} words")
        print_table("mean reciprocal rank", {name: sums[::2] for name, sums in scores.items()})
        print_table("ties at their mean rank", {n: scores[n][1:] for n in ("`fused`", *BASELINES)})


if __name__ == "__main__":
    main()
