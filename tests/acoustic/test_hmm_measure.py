import numpy as np
import pytest

import confusekit
from confusekit.acoustic import divergence as divergence_module
from confusekit.distances.options import make_scorer
from confusekit.errors import InputError
from confusekit.evaluation.models import compile_model
from confusekit.lint.checking import check


def hmm(**options):
    return make_scorer(measure="hmm", **options)


@pytest.fixture
def unit_model(write):
    """One state a phone, of variance 1: KL is half the squared difference of the means."""
    body = "<BEGINHMM> <NUMSTATES> 3 <STATE> 2 <MEAN> 1 {} <VARIANCE> 1 1"
    end = "<TRANSP> 3 0 1 0 0 .5 .5 0 0 0 <ENDHMM>"
    means = {"b": 0, "p": 2, "d": 4, "iy": 20, "t": 7}
    return write("hmmdefs", "".join(f'~h "{p}" {body.format(m)} {end}' for p, m in means.items()))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, 2 + 4.5),
        ({"divergence": "Bhattacharyya"}, 0.5 + 1.125),
        ({"dtw_threshold": 3}, 1.5),
        ({"dtw_power": 2}, 4 + 20.25),
    ],
)
def test_distance_by_hand(unit_model, options, expected):
    assert hmm(model=unit_model, **options).distance("bead", "peat") == pytest.approx(
        expected, 1e-4
    )


def test_a_missing_phone_is_named(unit_model):
    with pytest.raises(InputError, match="lacks the phone /k/ of /k ˈi/"):
        hmm(model=unit_model).distance("key", "tea")


def test_a_compiled_model_gives_the_same_distances(unit_model):
    compile_model(unit_model, "m.npz", divergences=["kl"])
    words = ["bead", "peat", "tea", "deep"]
    assert np.array_equal(hmm(model="m.npz").matrix(words), hmm(model=unit_model).matrix(words))
    with pytest.raises(InputError, match="compiled without the bhattacharyya"):
        hmm(model="m.npz", divergence="bhattacharyya")


def test_only_needed_states_are_computed_and_only_once(en_us, monkeypatch):
    sizes, compute = [], divergence_module.state_divergences
    options = {"model": en_us, "divergence": "bhattacharyya"}
    hmm(**options)
    monkeypatch.setattr(
        divergence_module,
        "state_divergences",
        lambda states, *rest: sizes.append(len(states)) or compute(states, *rest),
    )
    assert hmm(**options).distance("bee", "pea") == hmm(**options).distance("pea", "bee") > 0
    assert len(sizes) == 1
    assert sizes[0] <= 12


def test_word_boundaries_do_not_part_homophones_under_triphones(en_us):
    assert hmm(model=en_us, divergence="bhattacharyya").distance("ice cream", "i scream") == 0


@pytest.mark.parametrize("divergence", ["kl", "bhattacharyya"])
def test_the_shipped_table_ranks_like_a_listener(divergence):
    scorer = hmm(divergence=divergence)
    assert scorer.distance("night", "knight") == 0
    assert 0 < scorer.distance("mine", "nine") < scorer.distance("shine", "nine")
    risks = [scorer.measure.thresholds.risk(scorer.distance("nine", b)) for b in ("mine", "stop")]
    assert risks == ["high", "low"]
    there, back = (
        scorer.distance(*pair, directed=True) for pair in (("fee", "see"), ("see", "fee"))
    )
    assert (there == back) == scorer.measure.symmetric == (divergence != "kl")


@pytest.mark.parametrize("divergence", ["kl", "bhattacharyya"])
def test_the_lint_fails_on_and_off_but_not_the_closest_of_the_nato_alphabet(write, divergence):
    path = write("g.txt", "on\noff\nalfa\ndelta\nkilo\nlima\nsierra\necho\ngolf\n")
    result = check(path, measure="hmm", divergence=divergence)
    assert [p.finding.spans for p in result.problems if p.finding] == [("off", "on")]


def test_nearest_and_a_grammar_too_large_to_list(repository):
    indices, _ = confusekit.nearest(["nine", "stop", "mine", "shop"], measure="hmm")
    assert indices.ravel().tolist() == [2, 3, 0, 1]
    report = confusekit.analyze(repository / "grammars" / "bank.yaml", measure="hmm", top=3)
    assert not report.exact
    assert ("lock", "unlock") in [finding.spans for finding in report.findings]


def test_foreign_phones_back_off_but_stay_apart():
    scorer = hmm(language="de")
    words = ["tür", "tour", "tier", "küche", "schach"]
    matrix = scorer.matrix(words)
    assert np.count_nonzero(matrix) == 20
    assert matrix[0, 1] < matrix[0, 4]
    assert matrix[0, 1] == scorer.distance("tür", "tour")


def test_thresholds_follow_the_scale_of_the_costs():
    high = [
        hmm(**options).measure.thresholds.high
        for options in ({"dtw_threshold": 2}, {}, {"dtw_power": 2})
    ]
    assert high[0] < high[1] < high[2]


@pytest.mark.parametrize(
    "options",
    [
        {"divergence": "js"},
        {"dtw_threshold": -1},
        {"dtw_threshold": np.nan},
        {"dtw_power": 0},
        {"model": "nowhere"},
    ],
)
def test_bad_options(options):
    with pytest.raises(InputError):
        hmm(**options)


@pytest.mark.parametrize(
    "name",
    [
        "htk_prosodylab_en",
        "htk_voxforge_howto",
        "sphinx_rm1",
        "kaldi_digits/mono",
        "kaldi_digits/tri1",
        "sphinx_tidigits_semi",
    ],
)
def test_real_models_put_nine_nearer_to_five_than_to_six(data, name):
    scorer = hmm(model=data / "models" / name)
    assert 0 < scorer.distance("nine", "five") < scorer.distance("nine", "six")
