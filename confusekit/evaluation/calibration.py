"""Fits the measures to a recognition log, and checks each fit on entries left out of it."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from confusekit.compiled_grammar import Progress
from confusekit.distances.options import ScoringOptions, make_scorer, options_for, scorers_for
from confusekit.distances.scorer import Scorer
from confusekit.errors import InputError, Position
from confusekit.evaluation import metrics
from confusekit.evaluation.fitting import fit_weights
from confusekit.evaluation.log_confusions import ConfusionMatrix, count_confusions
from confusekit.evaluation.metrics import Numbers
from confusekit.files.text import write_whole
from confusekit.formats.loading import PathLike
from confusekit.logs.reading import LogSource, read_log
from confusekit.measures import classic, fused
from confusekit.measures.calibration_file import (
    DIGITS,
    PARAMETERS,
    CalibrationFile,
    FittedMeasure,
    calibration_text,
    default_fused,
    require_replaceable,
    settings_of,
)
from confusekit.measures.costs import Thresholds, WarpMeasure
from confusekit.tabular import Tabular

FOLDS = 5
MAX_ENTRIES = 1000
# A gain counts if its 90% interval lies above 0.
_STANDARD_ERRORS = 1.645
_LEAST_MISHEARD = 10
# The pairs confused in a log that weighs as much as the defaults do.
_PRIOR_PAIRS = 200
# The factor by which a log can move a threshold. Among few entries even distant pairs are often
# confused, and a threshold that followed them would flag everything.
_REACH = 1.3
# The reciprocal ranks that a parameter must win in all to move across its whole grid.
_PARAMETER_STIFFNESS = 10
_ALPHAS = (0.2, 0.4, 0.7, 0.85, 1.0)
_DEFAULT_ALPHAS = {
    "articulatory": classic.ARTICULATORY_ALPHA,
    "perceptual": classic.PERCEPTUAL_ALPHA,
}

Mask = NDArray[np.bool_]
# Fits a measure to the errors among the chosen entries; returns the fit and all its distances.
Fitter = Callable[[Mask], tuple[FittedMeasure, Numbers]]


@dataclass(frozen=True)
class Fit:
    """The mean reciprocal rank of the entry heard, on errors left out of the fit."""

    measure: str
    default_score: float
    fitted_score: float
    # Half the width of the 90% interval of the difference.
    margin: float
    # Without a gain the measure keeps its default costs.
    has_gain: bool


@dataclass(frozen=True, repr=False)
class Calibration(Tabular):
    """The result of `calibrate`: how each fit fared, and the file to `save`."""

    log: str
    unit: str
    entries: int
    errors: int
    fits: tuple[Fit, ...]
    file: CalibrationFile
    notes: tuple[str, ...]

    def save(self, path: PathLike) -> None:
        """Write the file that `calibration=` and `--calibration` take."""
        require_replaceable(Path(path))
        write_whole(Path(path), calibration_text(self.file))

    def to_rows(self) -> list[dict[str, object]]:
        """A flat row for each fit."""
        return list(map(asdict, self.fits))

    def _headline(self) -> str:
        gains = sum(fit.has_gain for fit in self.fits)
        return f"{self.errors:,} errors, a gain in {gains} of {len(self.fits)} measures"


def calibrate(
    log: LogSource,
    hypotheses: LogSource | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    unit: str | None = None,
    progress: Progress = lambda step, share: None,
    **options: Unpack[ScoringOptions],
) -> Calibration:
    """Fit `measure`, or every measure, to a log. The arguments are those of `evaluate`."""
    for name in ("calibration", *PARAMETERS.values()):
        if options.get(name) is not None:
            raise InputError(f"calibrating starts from the defaults; leave out {name}")
    scorers = scorers_for(options)
    read = read_log(log, hypotheses, language=scorers[0].pronouncer.language, columns=columns)
    confusions = count_confusions(read, scorers[0].pronouncer, unit, MAX_ENTRIES)
    table, notes = confusions.table, list(confusions.notes)
    if not table.errors.any():
        raise InputError("the log has no substitution errors to fit to", Position(read.file))
    has_rates = confusions.unit == "phrases" and table.counts.trace() > 0
    if not has_rates:
        notes.append(
            "Thresholds are fitted only to a log of a closed command set, right answers included; "
            "these flag as many pairs as the defaults do."
        )
    fits, measures = [], {}
    for done, scorer in enumerate(scorers):
        name = scorer.measure.name
        progress(name, done / len(scorers))
        before = scorer.matrix(table.entries, directed=True)
        fitted, after = FittedMeasure(scorer.measure.thresholds), before
        if name in ("fused", *PARAMETERS):
            fitter = (
                _cost_fitter(scorer, table)
                if name == "fused"
                else _parameter_fitter(scorer, table, before, options)
            )
            fits.append(_cross_validate(name, fitter, table, before))
            if fits[-1].has_gain:
                fitted, after = fitter(np.ones(len(table.entries), bool))
        thresholds = _carried(scorer.measure.thresholds, before, after)
        if has_rates:
            thresholds = _blended(thresholds, after, table)
        settings = settings_of(name, options)
        measures[name] = replace(fitted, thresholds=thresholds, settings=settings)
    errors = int(table.errors.sum())
    source = f"{errors} errors in {Path(read.file).name}"
    file = CalibrationFile(scorers[0].pronouncer.language, source, measures)
    return Calibration(
        read.file, confusions.unit, len(table.entries), errors, tuple(fits), file, tuple(notes)
    )


def folds_of(entries: list[str]) -> NDArray[np.int64]:
    return np.array([zlib.crc32(entry.encode()) % FOLDS for entry in entries])


def _cross_validate(name: str, fitter: Fitter, table: ConfusionMatrix, default: Numbers) -> Fit:
    """Each error is scored by a fit that saw no error of the entry said."""
    said, heard = np.nonzero(table.errors)
    folds, held_out = folds_of(table.entries), default.copy()
    for fold in np.unique(folds[said]):
        if table.among(folds != fold).errors.any():
            held_out[folds == fold] = fitter(folds != fold)[1][folds == fold]
    shares = table.counts[said, heard] / table.errors.sum()
    before, after = (metrics.reciprocal_ranks(d, said, heard) for d in (default, held_out))
    gain = shares @ (after - before)
    # The errors of one entry rise and fall together.
    by_entry = np.bincount(said, shares * (after - before - gain))
    margin = _STANDARD_ERRORS * float(np.linalg.norm(by_entry))
    has_gain = bool(gain > margin) and len(np.unique(said)) >= _LEAST_MISHEARD
    return Fit(name, float(shares @ before), float(shares @ after), margin, has_gain)


def _cost_fitter(scorer: Scorer, table: ConfusionMatrix) -> Fitter:
    language = scorer.pronouncer.language
    default = default_fused(language)

    def fit(chosen: Mask) -> tuple[FittedMeasure, Numbers]:
        weights = fit_weights([table.among(chosen)], scorer.pronouncer, default.weights)
        fitted = replace(default, weights=weights)
        refitted = Scorer(scorer.pronouncer, fused.from_fit(fitted, language), scorer.workers)
        return fitted, refitted.matrix(table.entries)

    return fit


def _parameter_fitter(
    scorer: Scorer, table: ConfusionMatrix, default: Numbers, options: ScoringOptions
) -> Fitter:
    """The best value on a grid, after a penalty on its distance from the default."""
    measure = scorer.measure
    grid = np.array([_DEFAULT_ALPHAS.get(measure.name, 0), *_ALPHAS])
    if isinstance(measure, WarpMeasure):
        words = [scorer.pronouncer.entries(entry.split()) for entry in table.entries[:50]]
        local = measure.costs([[word.pronunciations[0] for word in row] for row in words]).local
        costs = local[local > 0] if local.any() else [0]
        grid = np.r_[0, np.quantile(costs, [0.01, 0.05, 0.2])].round(DIGITS)
    matrices = [default]
    for value in grid[1:].tolist():
        changed: Any = {**options_for(measure.name, options), PARAMETERS[measure.name]: value}
        trial = Scorer(scorer.pronouncer, make_scorer(**changed).measure, scorer.workers)
        matrices.append(trial.matrix(table.entries, directed=True))
    said, heard = np.nonzero(table.errors)
    ranks = np.array([metrics.reciprocal_ranks(matrix, said, heard) for matrix in matrices])
    weights = np.sqrt(table.counts[said, heard])
    penalties = _PARAMETER_STIFFNESS * ((grid - grid[0]) / (np.ptp(grid) or 1)) ** 2

    def fit(chosen: Mask) -> tuple[FittedMeasure, Numbers]:
        used = weights / weights.mean() * chosen[said] * chosen[heard]
        best = np.argmax(ranks @ used - penalties)
        return FittedMeasure(measure.thresholds, float(grid[best])), matrices[best]

    return fit


def _carried(thresholds: Thresholds, before: Numbers, after: Numbers) -> Thresholds:
    """Thresholds under which the new distances have as many pairs as the old ones had."""
    old, new = (np.sort(metrics.unordered(matrix) / 2) for matrix in (before, after))
    # Beyond the log's own pairs, distances are taken to change by the nearest ratio.
    high, medium, lint = thresholds * np.interp(thresholds, old, (new + 1e-9) / (old + 1e-9))
    return Thresholds(*np.round([min(high, medium), medium, lint], DIGITS).tolist())


def _blended(prior: Thresholds, distances: Numbers, table: ConfusionMatrix) -> Thresholds:
    pairs = np.count_nonzero(metrics.unordered(table.counts))
    measured = metrics.measured_thresholds([(distances, table.counts)])
    shift = np.clip(measured, np.divide(prior, _REACH), np.multiply(prior, _REACH)) - prior
    return Thresholds(*(prior + shift * pairs / (pairs + _PRIOR_PAIRS)).round(DIGITS).tolist())
