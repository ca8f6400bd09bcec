"""Scores each measure against the confusions in a recognition log."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Unpack

import numpy as np

from confusekit.compiled_grammar import Progress
from confusekit.distances.options import ScoringOptions, scorers_for
from confusekit.distances.scorer import Scorer
from confusekit.evaluation import metrics
from confusekit.evaluation.log_confusions import (
    ConfusionMatrix,
    Counts,
    by_errors,
    count_confusions,
    interpretation_counts,
    tabulate,
    tokens,
    usable,
)
from confusekit.evaluation.metrics import Numbers
from confusekit.logs.reading import LogSource, read_log
from confusekit.tabular import Tabular

BINS = 10
MAX_INTERPRETATIONS = 100
UTTERANCES_AN_INTERPRETATION = 3
_COMMONEST = 10


class Bin(NamedTuple):
    """The pairs from one distance up to another, and their errors."""

    low: float
    high: float
    pairs: int
    errors: int
    errors_per_pair: float


@dataclass(frozen=True)
class Score:
    measure: str
    description: str
    capture: float
    auc: float
    rank_correlation: float
    mean_reciprocal_rank: float
    bins: tuple[Bin, ...]


@dataclass(frozen=True)
class Ranking:
    """The measures on one table of confusions, the best capture first."""

    unit: str
    entries: int
    errors: int
    chance_capture: float
    scores: tuple[Score, ...]


class Substitution(NamedTuple):
    said: str
    heard: str
    errors: int


@dataclass(frozen=True, repr=False)
class Evaluation(Tabular):
    """The result of `evaluate`: the error rates of a log, and the scores of the measures."""

    log: str
    language: str
    utterances: int
    words: int
    word_error_rate: float
    sentence_error_rate: float
    # Among the utterances whose meaning as said and as heard is known.
    interpretation_error_rate: float | None
    interpreted_utterances: int
    # Among all with a meaning as said: if each unknown meaning was right, and if each was wrong.
    interpretation_error_range: tuple[float, float] | None
    commonest_confusions: tuple[Substitution, ...]
    rankings: tuple[Ranking, ...]
    pronunciation_sources: tuple[str, ...]
    notes: tuple[str, ...]

    def to_rows(self) -> list[dict[str, object]]:
        """A flat row for each measure in each ranking."""
        names = "measure", "capture", "auc", "rank_correlation", "mean_reciprocal_rank"
        return [
            {"unit": ranking.unit} | {name: getattr(score, name) for name in names}
            for ranking in self.rankings
            for score in ranking.scores
        ]

    def _headline(self) -> str:
        return f"{self.utterances:,} utterances, {self.sentence_error_rate:.1%} misheard"


def evaluate(
    log: LogSource,
    hypotheses: LogSource | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    unit: str | None = None,
    progress: Progress = lambda step, share: None,
    **options: Unpack[ScoringOptions],
) -> Evaluation:
    """How well `measure`, or every measure, predicts the errors in a log.

    `log` is a path or rows of (said, heard) or (said, heard, count). With `hypotheses`, the two are
    transcripts or lists of texts. `columns` names the log's columns, as in `{"said": "sentence"}`.
    `unit` is "phrases" or "words". A log that cannot be read raises `InputError`.
    """
    scorers = scorers_for(options)
    pronouncer = scorers[0].pronouncer
    read = read_log(log, hypotheses, language=pronouncer.language, columns=columns)
    confusions = count_confusions(read, pronouncer, unit)
    meanings, utterances, unknown = interpretation_counts(read)
    notes = list(confusions.notes)
    if unknown:
        notes.append(
            f"{unknown:,} utterances were heard as a text of unknown meaning; add a column "
            "heard_interpretation to count them among the interpretations."
        )
    rankings = []
    if confusions.table.errors.any():
        scores = []
        for done, scorer in enumerate(scorers):
            progress(scorer.measure.name, done / len(scorers))
            distances = scorer.matrix(confusions.table.entries, directed=True)
            scores.append(_score(scorer, distances, confusions.table))
        rankings.append(_ranking(confusions.unit, confusions.table, scores))
    else:
        notes.append("The log has no substitution errors, so no measure can be scored.")
    rankings += _interpretation_rankings(meanings, utterances, scorers, notes, progress)
    total = read.trials.total()
    words = sum(len(tokens(t.said, read.language)) * n for t, n in read.trials.items())
    wrong = [(-n, *pair) for pair, n in confusions.counts.items() if pair[0] != pair[1]]
    mistaken = sum(times for (said, heard), times in meanings.items() if said != heard)
    meant = meanings.total() + unknown
    return Evaluation(
        log=read.file,
        language=pronouncer.language,
        utterances=total,
        words=words,
        word_error_rate=confusions.word_errors / words,
        sentence_error_rate=sum(n for t, n in read.trials.items() if t.said != t.heard) / total,
        interpretation_error_rate=mistaken / meanings.total() if meanings else None,
        interpreted_utterances=meanings.total(),
        interpretation_error_range=(mistaken / meant, (mistaken + unknown) / meant)
        if meant
        else None,
        commonest_confusions=tuple(
            Substitution(a, b, -n) for n, a, b in sorted(wrong)[:_COMMONEST]
        ),
        rankings=tuple(rankings),
        pronunciation_sources=pronouncer.sources(),
        notes=tuple(notes),
    )


def _interpretation_rankings(
    counts: Counts,
    utterances: dict[str, Counter[str]],
    scorers: list[Scorer],
    notes: list[str],
    progress: Progress,
) -> Iterator[Ranking]:
    """Two interpretations are as far apart as their utterances: on average, or at the least."""
    samples: dict[str, list[str]] = {}
    for name in by_errors(counts):
        said = utterances.get(name, Counter())
        texts = sorted(said, key=lambda text: (-said[text], len(text), text))
        if len(samples) == MAX_INTERPRETATIONS:
            notes.append(
                f"Of {len(utterances):,} interpretations, the {len(samples)} with the most "
                "errors are used."
            )
            break
        if sample := usable(texts, scorers[0].pronouncer, UTTERANCES_AN_INTERPRETATION)[0]:
            samples[name] = sample
    table = tabulate(counts, list(samples))
    if not table.errors.any():
        return
    sizes = np.array([len(sample) for sample in samples.values()])
    starts = np.cumsum(sizes) - sizes
    means, minima = [], []
    for done, scorer in enumerate(scorers):
        progress(f"{scorer.measure.name}, interpretations", done / len(scorers))
        pairs = scorer.matrix([t for sample in samples.values() for t in sample], directed=True)
        sums = np.add.reduceat(np.add.reduceat(pairs, starts), starts, axis=1)
        least = np.minimum.reduceat(np.minimum.reduceat(pairs, starts), starts, axis=1)
        means.append(_score(scorer, sums / np.outer(sizes, sizes), table))
        minima.append(_score(scorer, least, table))
    yield _ranking("interpretations by mean distance", table, means)
    yield _ranking("interpretations by least distance", table, minima)


def _ranking(unit: str, table: ConfusionMatrix, scores: list[Score]) -> Ranking:
    size = len(table.entries)
    best_first = tuple(sorted(scores, key=lambda score: -score.capture))
    return Ranking(unit, size, int(table.errors.sum()), min(2 / (size - 1), 1.0), best_first)


def _score(scorer: Scorer, distances: Numbers, table: ConfusionMatrix) -> Score:
    pair_distances, pair_errors = metrics.unordered(distances) / 2, metrics.unordered(table.counts)
    return Score(
        scorer.measure.name,
        scorer.measure.description,
        metrics.capture(distances, table.counts),
        metrics.auc(distances, table.counts),
        metrics.rank_correlation(pair_distances, pair_errors),
        metrics.mean_reciprocal_rank(distances, table.counts),
        _bins(pair_distances, pair_errors),
    )


def _bins(distances: Numbers, errors: Numbers) -> tuple[Bin, ...]:
    """Equal ranges up to the median, where confusions are, and one for the rest."""
    distances = distances.round(5)
    low, middle, high = np.quantile(distances, [0, 0.5, 1])
    edges = np.r_[np.linspace(low, middle if middle > low else high, BINS), high]
    pairs, wrong = (np.histogram(distances, edges, weights=w)[0] for w in (None, errors))
    return tuple(
        Bin(float(edges[i]), float(edges[i + 1]), int(n), int(wrong[i]), float(wrong[i] / n))
        for i, n in enumerate(pairs)
        if n
    )
