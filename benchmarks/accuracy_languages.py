"""Score `fused` against `plain` on human speech in other languages than English.

Each language is scored by a fit that left it out. `--write` rewrites the shipped weights for these
languages, confusekit/measures/data/other-languages.yaml, with a fit that leaves none out.
"""

from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from accuracy_data import interval, parser
from accuracy_languages_data import FITTED, fit, load_corpora

from confusekit.distances.options import make_scorer
from confusekit.evaluation import metrics
from confusekit.files.text import write_whole
from confusekit.measures import fused
from confusekit.measures.calibration_file import (
    OTHER_LANGUAGES,
    CalibrationFile,
    calibration_text,
    default_fused,
)

RESAMPLES = 2000
three_digits = partial(interval, digits=3)


def scores(corpus, measure):
    """Reciprocal ranks by word said; the shares of errors and pairs within the lint's threshold."""
    scorer = make_scorer(measure=measure, language=corpus.language)
    distances, (said, heard) = scorer.matrix(corpus.table.entries), np.nonzero(corpus.table.counts)
    is_close = distances <= scorer.measure.thresholds.lint
    ranks = np.bincount(said, metrics.reciprocal_ranks(distances, said, heard))[np.unique(said)]
    return ranks, is_close[said, heard].mean(), metrics.unordered(is_close).mean()


def ratios(corpus, fitted):
    """Beside `plain`, under English costs and under these: in all, and then in each resampling."""
    plain = scores(corpus, "plain")[0]
    words = np.arange(len(plain))
    draws = np.vstack([words, np.random.default_rng(0).choice(words, (RESAMPLES, len(words)))])
    found = [
        scores(corpus, fused.from_fit(f, corpus.language)) for f in (default_fused("en"), fitted)
    ]
    mean_rank = found[1][0].sum() / corpus.table.counts.sum()
    shares = [" → ".join(f"{own[k]:.{d}%}" for own in found) for k, d in ((1, 0), (2, 2))]
    return (
        [own[0][draws].sum(axis=1) / plain[draws].sum(axis=1) for own in found],
        mean_rank,
        shares,
    )


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--also", type=Path, help="another folder like DATA, only to be scored")
    arguments.add_argument("--write", action="store_true")
    options = arguments.parse_args()
    corpora = load_corpora(options.data)
    fits = {None: fit(corpora)}
    if options.write:
        source = "benchmarks/accuracy_languages.py; docs/accuracy.md credits the data"
        text = calibration_text(CalibrationFile("mul", source, {"fused": fits[None]}))
        write_whole(OTHER_LANGUAGES, text)
    fits |= {language: fit(corpora, language) for language in sorted({n[:2] for n in FITTED})}
    print("| corpus | errors | rank | English costs | fused | errors close | pairs close |")
    print("| --- " * 7 + "|")
    by_language = defaultdict(list)
    for corpus in corpora + (load_corpora(options.also) if options.also else []):
        both, rank, shares = ratios(corpus, fits.get(corpus.language, fits[None]))
        by_language[corpus.language].append(both)
        cells = [corpus.name, f"{corpus.table.counts.sum():.0f}", f"{rank:.3f}"]
        print("| " + " | ".join([*cells, *map(three_digits, both), *shares]) + " |")
    means = {language: np.mean(own, axis=0) for language, own in by_language.items()}
    means["de, es, fr"] = np.mean([means[language] for language in fits if language], axis=0)
    for name, both in means.items():
        print(f"| {name} | | | " + " | ".join(map(three_digits, both)) + " | | |")


if __name__ == "__main__":
    main()
