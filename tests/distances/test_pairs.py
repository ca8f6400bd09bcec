import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pytest

import confusekit
from confusekit.distances import edits, lane_matrix, states
from confusekit.distances import scorer as scorer_module
from confusekit.distances.options import make_scorer
from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.lexicon.words import split_words
from confusekit.measures.costs import EditCosts

EDIT_MEASURES = ["fused", "plain", "articulatory", "perceptual"]
VARYING = ["the", "a", "to", "either", "read", "twenty", "for"]


@pytest.fixture(scope="module")
def words():
    return [word for word in Pronouncer("en-us").vocabulary() if word.isalpha() and len(word) < 7]


def phrases(words, seed, count, most_words=2):
    rng = random.Random(seed)
    pool = rng.sample(words, count) + VARYING * (count // 20)
    return [" ".join(rng.choices(pool, k=rng.randint(1, most_words))) for _ in range(count)]


def by_all_pairs(monkeypatch, call):
    with monkeypatch.context() as patch:
        patch.setattr(edits, "_SMALL_JOB", 10**18)
        patch.setattr(states, "_SMALL_JOB", 10**18)
        return call()


def assert_lanes_are_exact(monkeypatch, scorer, some):
    monkeypatch.setattr(edits, "_SMALL_JOB", 0)
    monkeypatch.setattr(states, "_SMALL_JOB", 0)
    for others in (None, some[150:]):
        matrix = partial(scorer.matrix, some, others, directed=True)
        expected = by_all_pairs(monkeypatch, matrix)
        np.testing.assert_allclose(matrix(), expected, atol=1e-8)
        for k, limit in ((1, np.inf), (7, np.inf), (5, np.quantile(expected, 0.01))):
            nearest = partial(scorer.nearest, some, k, others, limit)
            for found, wanted in zip(nearest(), by_all_pairs(monkeypatch, nearest), strict=True):
                np.testing.assert_allclose(found, wanted, atol=1e-8)


@pytest.mark.parametrize("measure", EDIT_MEASURES)
def test_distances_equal_the_textbook_algorithm(measure, words, reference_distance):
    scorer, some = make_scorer(measure=measure), phrases(words, 1, 40, 3)
    matrix = scorer.matrix(some)
    for a, b in zip(range(40), random.Random(2).choices(range(40), k=40), strict=True):
        expected = reference_distance(scorer, some[a], some[b])
        assert scorer.distance(some[a], some[b]) == pytest.approx(expected, abs=1e-4)
        assert matrix[a, b] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("measure", EDIT_MEASURES)
@pytest.mark.parametrize("spelled_out", [2, 64])
def test_lanes_equal_lattices(measure, spelled_out, words, monkeypatch):
    monkeypatch.setattr(edits, "MAX_SPELLED_OUT", spelled_out)
    some = [*map(split_words, phrases(words, 3, 500)), ("{*}", "on"), ("{*}", "off")]
    assert_lanes_are_exact(monkeypatch, make_scorer(measure=measure, workers=3), some)


@pytest.mark.parametrize("divergence", ["kl", "bhattacharyya"])
def test_the_search_of_warps_equals_scoring_all(divergence, words, monkeypatch):
    scorer = make_scorer(measure="hmm", divergence=divergence, workers=3)
    assert_lanes_are_exact(monkeypatch, scorer, phrases(words, 7, 400))


@pytest.mark.parametrize(
    ("greatest", "by_length", "symmetric"),
    [(0.03, False, True), (1.27, True, True), (1.6, False, True), (500, True, False)],
)
def test_lanes_are_exact_under_any_costs(greatest, by_length, symmetric, monkeypatch):
    """Few short words, so that prefixes are shared and ties abound; no triangle inequality."""

    def costs(sounds):
        def cost(*key):
            return random.Random(repr(sorted(key) if symmetric else key)).uniform(0.01, greatest)

        table = [[2.5 * cost(a, b) * (a != b) for b in sounds] for a in sounds]
        return EditCosts(np.array(table), np.array([cost(sound) for sound in sounds]))

    changes = {"costs": costs, "divides_by_length": by_length, "symmetric": symmetric}
    scorer = make_scorer(measure=replace(make_scorer().measure, **changes), workers=3)
    rng, pool = random.Random(8), ["a", "an", "at", "tan", "to", "toe", "oh", "note", "ant"]
    some = [" ".join(rng.choices(pool, k=rng.randint(1, 3))) for _ in range(350)]
    assert_lanes_are_exact(monkeypatch, scorer, some)


@pytest.mark.parametrize("measure", EDIT_MEASURES)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_mirrored_matrix_is_the_whole_one(measure, dtype, words, monkeypatch):
    monkeypatch.setattr(edits, "_SMALL_JOB", 0)
    scorer, some = make_scorer(measure=measure, workers=3), phrases(words, 10, 301, 3)
    matrix = partial(scorer.matrix, some, directed=True, dtype=dtype)
    expected = by_all_pairs(monkeypatch, matrix)
    for length in (0, 1000):
        monkeypatch.setattr(lane_matrix, "_MIRRORED_LENGTH", length)
        np.testing.assert_allclose(matrix(), expected, rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize("columns", [1, 5, 17])
def test_rows_shorter_than_a_cache_line(columns, words, monkeypatch):
    monkeypatch.setattr(edits, "_SMALL_JOB", 0)
    some = phrases(words, 11, 40)
    matrix = partial(confusekit.distance_matrix, some, some[:columns])
    np.testing.assert_allclose(matrix(), by_all_pairs(monkeypatch, matrix), rtol=1e-6)


def test_nearest_is_the_sorted_matrix_without_self(words):
    some = phrases(words, 4, 900, 1)
    matrix = make_scorer().matrix(some)
    np.fill_diagonal(matrix, np.inf)
    for workers in (1, 2):
        indices, distances = confusekit.nearest(some, k=3, workers=workers)
        assert indices.tolist() == np.argsort(matrix, kind="stable")[:, :3].tolist()
        assert distances.tolist() == np.sort(matrix)[:, :3].tolist()


@pytest.mark.parametrize("cost", [1, 40, 3_000_000])
def test_wide_costs_do_not_overflow(cost, monkeypatch):
    monkeypatch.setattr(edits, "_SMALL_JOB", 0)

    def costs(sounds):
        unlike = [[2.0 * cost * (a.phone != b.phone) for b in sounds] for a in sounds]
        return EditCosts(np.array(unlike), np.full(len(sounds), float(cost)))

    scorer = make_scorer(measure=replace(make_scorer().measure, costs=costs))
    long = ["cat " * 60, "dog " * 50]
    assert scorer.matrix(long)[0, 1] == 330 * cost
    assert scorer.nearest(long)[1].tolist() == [[330 * cost]] * 2


@pytest.mark.parametrize("measure", ["fused", "plain", "hmm"])
def test_pairs_come_in_order_and_none_is_missed(measure, words, monkeypatch):
    monkeypatch.setattr(scorer_module, "_ALL_PAIRS_AT_ONCE", 0)
    monkeypatch.setattr(scorer_module, "_BLOCK_CELLS", 300)
    scorer, some = make_scorer(measure=measure), [(word,) for word in words[5000:5060]]
    matrix = scorer.matrix(some)
    pairs = list(scorer.pairs_by_distance(some))
    assert len({pair[:2] for pair in pairs}) == len(pairs) == 60 * 59 // 2
    assert [pair.distance for pair in pairs] == pytest.approx(
        sorted(matrix[np.triu_indices(60, 1)])
    )


def test_a_crowd_of_like_phrases_is_listed_in_full(words, monkeypatch):
    monkeypatch.setattr(scorer_module, "_ALL_PAIRS_AT_ONCE", 0)
    monkeypatch.setattr(scorer_module, "_FIRST_SHORTLIST", 1)
    some = [*map(split_words, phrases(words, 9, 100, 1) + ["to", "two", "toe", "do"] * 6)]
    random.Random(1).shuffle(some)
    scorer = make_scorer()
    matrix = scorer.matrix(some)
    pairs = sorted((matrix[a, b], a, b) for a, b in combinations(range(len(some)), 2))
    expected = [(a, b, distance) for distance, a, b in pairs if distance <= 2]
    assert list(scorer.pairs_by_distance(some, 2)) == expected


@pytest.mark.parametrize("measure", [*EDIT_MEASURES, "hmm"])
def test_homophones_rank_first(measure):
    some = ["though", "these", "peas", "thee", "the", "tease", "fee", "see", "seize", "seas"]
    scorer = make_scorer(measure=measure)
    first_two = list(scorer.pairs_by_distance([(word,) for word in some]))[:2]
    assert {pair[:2] for pair in first_two} == {(3, 4), (8, 9)}
    assert scorer.nearest(some)[0][[3, 4, 8, 9], 0].tolist() == [4, 3, 9, 8]


def test_a_sentence_of_many_variants_is_not_expanded():
    assert confusekit.distance("the " * 40 + "cat", "thee " * 40 + "cat") == 0
    assert confusekit.distance(
        "the " * 40 + "cat", "thee " * 40 + "hat", measure="plain"
    ) == pytest.approx(1 / 83)


def test_alignment_adds_up_to_the_distance(words):
    scorer, some = make_scorer(), phrases(words, 5, 40, 3)
    for a, b in zip(some[:20], some[20:], strict=True):
        assert sum(column.cost for column in scorer.align(a, b)) == pytest.approx(
            scorer.distance(a, b)
        )


@pytest.mark.parametrize("measure", ["fused", "plain", "hmm"])
def test_an_opaque_word_aligns_only_with_another(measure):
    scorer = make_scorer(measure=measure)
    assert scorer.distance(("play", "{*}"), ("pay", "{*}")) < np.inf
    assert scorer.distance(("play", "{*}"), ("play", "{name}")) == 0
    assert scorer.distance(("play", "{*}"), ("play",)) == np.inf


def test_directions_average_to_the_unordered_distance():
    there, back = (
        confusekit.distance(*pair, measure="perceptual", directed=True)
        for pair in (("pie", "high"), ("high", "pie"))
    )
    assert there != back
    assert confusekit.distance("pie", "high", measure="perceptual") == pytest.approx(
        (there + back) / 2
    )


def test_an_edited_lexicon_is_read_again(write):
    assert confusekit.distance("cat", "dog", lexicon=write("own.dict", "cat D AO1 G\n")) == 0
    assert confusekit.distance("cat", "dog", lexicon=write("own.dict", "cat K AE1 T S\n")) > 0


def test_threads_share_a_scorer(words):
    some = phrases(words, 6, 200)
    shared = make_scorer()
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(shared.distance, some, some[1:]))
    assert found == list(map(make_scorer().distance, some, some[1:]))


def test_bad_calls_name_their_fault():
    with pytest.raises(confusekit.InputError, match="nothing to pronounce"):
        confusekit.distance("cat", "?!")
    with pytest.raises(confusekit.InputError, match="k is 2"):
        confusekit.nearest(["cat", "dog"], k=2)
    with pytest.raises(TypeError, match="not one string"):
        confusekit.distance_matrix("cat")
    assert confusekit.distance_matrix([], ["cat"]).shape == (0, 1)


def test_a_comparison_is_a_table_of_measures():
    result = confusekit.compare("write", "right")
    assert repr(result) == "<Comparison: 'write' and 'right', high risk, distance 0.00>"
    assert [row["measure"] for row in result.to_rows()] == [*EDIT_MEASURES, "hmm"]
