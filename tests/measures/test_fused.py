from itertools import product

import numpy as np
import pytest

from confusekit import distance, distance_matrix
from confusekit.measures import fused
from confusekit.measures.calibration_file import DEFAULTS, default_calibration
from confusekit.measures.costs import Sound
from confusekit.measures.options import MeasureOptions

PHONES = "p t k s ʃ tʃ m n ɹ l ç x ʁ ts ɲ i ɪ ə ɑ aɪ yː ø ɑ̃ ˥"
SOUNDS = [Sound(*parts) for parts in product(PHONES.split(), *[(False, True)] * 3)]
MEASURE = fused.build(MeasureOptions(), "en-us")
LINT = default_calibration().measures["fused"].thresholds.lint

# Of these pairs and sets, only empoli/imola constrains a fit.
ALIKE = {
    "en-us": "thirteen/thirty fan/van seat/heat stop/shop play/pay lock/unlock can/can't mom/tom",
    "de": "juni/juli nein/neun vierzehn/vierzig tür/tour kirche/kirsche",
    "fr": "dessus/dessous poisson/poison deux/douze six/dix vin/vent treize/seize",
    "es": "sesenta/setenta pero/perro casa/cama doce/once",
    "it": "pala/palla sei/sette",
    "nl": "huis/muis man/maan tien/zien",
    "pl": "dziewięć/dziesięć kasa/kasza",
    "ru": "девять/десять дом/том",
    "sv": "sju/tju fem/vem",
    "fi": "tuli/tuuli kuusi/kausi",
}
APART = [
    ("en-us", "yes cancel help repeat operator"),
    ("en-us", "play pause stop next previous shuffle"),
    ("en-us", "red green blue yellow purple orange"),
    ("de", "hilfe zurück weiter wiederholen abbrechen hauptmenü"),
    ("it", "sì no"),
    ("pl", "tak nie"),
    ("sv", "ja nej"),
    ("fr", "anatole berthe célestin désiré eugène françois gaston henri irma joseph kléber louis"),
    ("es", "antonio barcelona carmen dolores enrique francia historia inés josé kilo lorenzo"),
    ("it", "ancona bologna como domodossola empoli firenze genova hotel imola livorno milano roma"),
]


def test_costs_are_what_the_search_relies_on():
    substitution, gap = MEASURE.costs(SOUNDS)
    same = np.equal.outer(*[[sound.phone for sound in SOUNDS]] * 2)
    assert MEASURE.additive and MEASURE.scale == 100
    np.testing.assert_array_equal(substitution, substitution.T)
    np.testing.assert_array_equal(substitution == 0, same)
    assert gap.min() >= 0.3


def test_a_cost_does_not_depend_on_the_other_sounds():
    chosen = np.random.default_rng(0).permutation(len(SOUNDS))[:9]
    whole, part = MEASURE.costs(SOUNDS), MEASURE.costs([SOUNDS[i] for i in chosen])
    np.testing.assert_allclose(part.substitution, whole.substitution[np.ix_(chosen, chosen)])
    np.testing.assert_allclose(part.gap, whole.gap[chosen])


def test_shared_words_do_not_dilute_a_difference():
    assert distance("turn the kitchen lights on", "turn the kitchen lights off") == pytest.approx(
        distance("on", "off")
    )


def test_every_single_edit_is_within_the_lint_threshold():
    substitution, gap = MEASURE.costs(SOUNDS)
    vowel = [fused.is_vowel(sound.phone) for sound in SOUNDS]
    assert max(gap.max(), substitution[np.equal.outer(vowel, vowel)].max()) <= LINT


@pytest.mark.parametrize("language", ALIKE)
def test_the_lint_threshold_takes_in_close_pairs(language):
    distances = {p: distance(*p.split("/"), language=language) for p in ALIKE[language].split()}
    assert {pair: d for pair, d in distances.items() if not 0 < d <= LINT} == {}


@pytest.mark.parametrize(("language", "words"), APART)
def test_the_lint_threshold_leaves_out_distinct_words(language, words):
    distances = distance_matrix(words.split(), language=language)
    assert distances[np.triu_indices(len(distances), 1)].min() > LINT


@pytest.mark.parametrize("pair", ["zwei/drei", "licht an/lichtern", "abbrechen/abrechnung"])
def test_known_german_confusions_fail(pair):
    assert distance(*pair.split("/"), language="de") <= LINT


@pytest.mark.parametrize(
    ("language", "pair"), [("es", "hablo/habló"), ("it", "papa/papà"), ("el", "πότε/ποτέ")]
)
def test_stress_alone_makes_words_close_but_distinct(language, pair):
    assert 0 < distance(*pair.split("/"), language=language) < MEASURE.thresholds.high


def test_stress_parts_no_homophones():
    assert distance("insight", "incite") == distance("hola", "ola", language="es") == 0
    assert distance("a sí", "así", language="es") == 0


def test_a_calibration_keeps_its_own_weights_in_any_language(write):
    text = DEFAULTS.read_text("utf-8")
    own = write("own.yaml", text.replace("language: en-us", "language: de"))
    calibrated = distance("nein", "neun", language="de", calibration=own)
    assert calibrated == distance("nein", "neun", language="de", measure=MEASURE)
    assert calibrated != distance("nein", "neun", language="de")


def test_the_gradient_is_the_slope_of_the_table():
    random = np.random.default_rng(0)
    terms = fused.Terms(SOUNDS[::5], with_phones=True)
    weights = {term: random.normal(0, 0.1, len(keys)) for term, keys in terms.keys.items()}
    slopes = random.normal(size=terms.table(weights).shape)
    gradient = terms.gradient(terms.table(weights), slopes)
    for term, vector in weights.items():
        step = random.normal(0, 1e-6, len(vector))
        up, down = (terms.table(weights | {term: vector + sign * step}) for sign in (1, -1))
        assert np.sum((up - down) * slopes) / 2 == pytest.approx(gradient[term] @ step, 1e-4)
