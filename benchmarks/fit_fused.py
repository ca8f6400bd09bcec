"""Fit the default weights of `fused` and measure each edit measure's thresholds.

Rewrites confusekit/measures/data/defaults.yaml.
"""

from accuracy_data import LANGUAGE, lint_bounds, load, parser

from confusekit.distances.scorer import Scorer
from confusekit.evaluation.fitting import Bound, fit_weights
from confusekit.evaluation.metrics import measured_thresholds
from confusekit.files.text import write_whole
from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.measures import fused
from confusekit.measures.calibration_file import (
    DEFAULTS,
    CalibrationFile,
    FittedMeasure,
    calibration_text,
)
from confusekit.measures.costs import Measure, Thresholds
from confusekit.measures.options import MeasureOptions
from confusekit.measures.registry import load_measure

# Room for another lexicon's pronunciations.
MARGIN = 0.05


def lint_threshold(measured: float, measure: Measure, bounds: list[Bound]) -> float:
    """The distance nearest to the measured one that fails and passes the pairs that it must."""
    failing, passing = [fused.GREATEST_EDIT], []
    for bound in bounds:
        distance = Scorer(bound.pronouncer, measure).distance(*bound.phrases)
        (passing if bound.least else failing).append(distance)
    print(f"the lint must fail {max(failing)} and pass {min(passing)}")
    low, high = max(failing) + MARGIN, min(passing) - MARGIN
    if low > high:
        raise SystemExit("no threshold does")
    return round(min(max(measured, low), high), 2)


def main() -> None:
    pronouncer = Pronouncer(LANGUAGE)
    data = load(parser(__doc__).parse_args().data, pronouncer)

    def thresholds(measure: Measure) -> Thresholds:
        scorer = Scorer(pronouncer, measure)
        tables = data.commands.values()
        return measured_thresholds([(scorer.matrix(t.entries), t.counts) for t in tables])

    measures = {
        name: FittedMeasure(thresholds(load_measure(name, MeasureOptions(), LANGUAGE)))
        for name in ("plain", "articulatory", "perceptual")
    }
    bounds = lint_bounds(pronouncer)
    weights = fit_weights(data.everything(), pronouncer, prior={}, bounds=bounds)
    measure = fused.from_fit(FittedMeasure(Thresholds(0, 0, 0), weights=weights))
    measured = thresholds(measure)
    print("fused, as measured:", measured)
    lint = lint_threshold(measured.lint, measure, bounds)
    measures["fused"] = FittedMeasure(Thresholds(measured.high, lint, lint), weights=weights)
    source = "benchmarks/fit_fused.py; docs/accuracy.md credits the data"
    write_whole(DEFAULTS, calibration_text(CalibrationFile(LANGUAGE, source, measures)))
    for name, fitted in measures.items():
        print(name, fitted.thresholds)


if __name__ == "__main__":
    main()
