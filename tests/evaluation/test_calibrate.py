from itertools import product
from pathlib import Path

import numpy as np
import pytest

from confusekit import InputError, distance, distance_matrix
from confusekit.distances.paths import PhraseSet
from confusekit.distances.scorer import Scorer
from confusekit.evaluation.calibration import calibrate
from confusekit.evaluation.fitting import Bound, fit_weights
from confusekit.evaluation.log_confusions import tabulate
from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.measures import fused
from confusekit.measures.calibration_file import FittedMeasure, default_calibration

DEFAULT = default_calibration().measures["fused"]
RHYMES = ["at", "ad", "ap", "it", "ip", "ill", "ob", "ock", "ug", "un", "et", "ell"]
WORDS = [onset + rhyme for rhyme, onset in product(RHYMES, "smbl")]
SWAPS = {"s": "m", "m": "s", "b": "l", "l": "b"}
# A recogniser with a habit that the defaults do not expect.
ODD = {(word, SWAPS[word[0]] + word[1:]): 5 for word in WORDS}


def log_of(write, errors):
    rows = [f"{a},{b},{n}\n" for (a, b), n in ({(w, w): 20 for w in WORDS} | errors).items()]
    return write("log.csv", "said,heard,count\n" + "".join(rows))


def test_a_habit_is_learnt_and_carries_to_new_words(write, run):
    result = run("calibrate", log_of(write, ODD), "-o", "own.yaml", "--measure", "fused")
    assert result.exit_code == 0
    assert "fitted costs" in result.stdout and "no gain" not in result.stdout
    assert distance("sore", "more", calibration="own.yaml") < 0.75 * distance("sore", "more")
    phrases = write("phrases.txt", "sore\nmore\n")
    assert "calibrated" in run("analyze", phrases, "-v", "--calibration", "own.yaml").stdout


def test_random_errors_give_no_gain_and_leave_the_costs(write, run):
    random = np.random.default_rng(0)
    errors = {tuple(random.choice(WORDS, 2, replace=False)): 2 for _ in range(100)}
    result = run("calibrate", log_of(write, errors), "-o", "own.yaml")
    assert result.stdout.count("no gain: the default is kept") == 4
    for measure in ("fused", "articulatory", "perceptual", "hmm"):
        np.testing.assert_array_equal(
            distance_matrix(WORDS[:6], measure=measure, calibration="own.yaml"),
            distance_matrix(WORDS[:6], measure=measure),
        )


def test_a_thin_log_hardly_moves_the_thresholds(write):
    result = calibrate(log_of(write, {("sat", "mat"): 90, ("sun", "bell"): 90}), measure="fused")
    assert not result.fits[0].has_gain
    assert result.file.measures["fused"].thresholds == pytest.approx(DEFAULT.thresholds, 0.01)


def test_a_log_of_few_commands_cannot_make_the_lint_flag_everything(write):
    commands = ["yes", "operator", "account balance", "main menu", "technical support", "billing"]
    rows = "".join(f"{a},{b}\n{a},{a}\n" for a, b in product(commands, repeat=2))
    result = calibrate(write("log.csv", "said,heard\n" + rows), measure="fused")
    assert 1 < result.file.measures["fused"].thresholds.lint / DEFAULT.thresholds.lint < 1.05


def fitted_distance(errors, pair, **options):
    pronouncer, table = Pronouncer("en-us"), tabulate(errors, WORDS)
    weights = fit_weights([table], pronouncer, DEFAULT.weights, **options)
    measure = fused.from_fit(FittedMeasure(DEFAULT.thresholds, weights=weights))
    return Scorer(pronouncer, measure).distance(*pair)


def test_less_data_moves_the_costs_less():
    pair = "sore", "more"
    thin, thick = (fitted_distance(errors, pair) for errors in ({("sat", "mat"): 500}, ODD))
    assert distance(*pair) - thin < (distance(*pair) - thick) / 4


def test_a_bound_holds_against_the_data():
    pair = "sore", "more"
    bound = Bound(Pronouncer("en-us"), pair, least=1.3)
    assert fitted_distance(ODD, pair, bounds=[bound]) > fitted_distance(ODD, pair) + 0.2


def test_the_edits_of_a_fit_are_the_cheapest():
    def cheapest(a, b):
        if not a or not b:
            return sum(costs[x, 4] for x in a) + sum(costs[4, y] for y in b)
        return min(
            costs[a[0], b[0]] + cheapest(a[1:], b[1:]),
            costs[a[0], 4] + cheapest(a[1:], b),
            costs[4, b[0]] + cheapest(a, b[1:]),
        )

    random = np.random.default_rng(0)
    costs = random.uniform(0.1, 2, (5, 5)) * (1 - np.eye(5))
    ways = [random.integers(0, 4, random.integers(1, 5)).tolist() for _ in range(12)]
    phrases = [ways[:1], ways[1:3], ways[3:6], ways[6:8], ways[8:]]
    said, heard = np.indices((5, 5)).reshape(2, -1)
    distances, edits, counts = PhraseSet(phrases, range(4)).edits(said, heard, costs)
    expected = [min(cheapest(*w) for w in product(*pair)) for pair in product(phrases, repeat=2)]
    np.testing.assert_allclose(distances, expected)
    sums = np.bincount(np.repeat(np.arange(25), counts), costs.ravel()[edits], 25)
    np.testing.assert_allclose(sums, expected)


def test_another_file_is_never_overwritten(write, run):
    log = log_of(write, ODD)
    before = log.read_text()
    result = run("calibrate", log, "-o", log)
    assert (result.exit_code, log.read_text()) == (2, before)


def test_a_log_without_errors_writes_nothing(write, run):
    result = run("calibrate", log_of(write, {}))
    assert result.exit_code == 2 and "no substitution errors" in result.stderr
    assert not Path("confusekit-calibration.yaml").exists()


def test_a_parameter_to_fit_cannot_be_given(write):
    with pytest.raises(InputError, match="leave out alpha"):
        calibrate(log_of(write, ODD), alpha=0.3)
