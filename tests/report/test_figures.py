import pytest

from confusekit.figures import errors_in_1000, how_often, one_in, percent


@pytest.mark.parametrize(
    ("rate", "expected"),
    [
        (0.9, "most of the time"),
        (0.5, "about half the time"),
        (1 / 12.2, "about 1 time in 12"),
        (1 / 23.7, "about 1 time in 25"),
        (1 / 87, "about 1 time in 90"),
        (1 / 1743, "about 1 time in 2,000"),
        (1e-9, "less than 1 time in 10,000"),
    ],
)
def test_a_rate_has_no_more_digits_than_it_is_good_for(rate, expected):
    assert how_often(rate) == expected


def test_rates_in_a_table():
    assert list(map(one_in, [0.83, 0.5, 0])) == ["8 in 10", "1 in 2", "under 1 in 10,000"]


@pytest.mark.parametrize(
    ("errors", "expected"),
    [
        (1000, "1,000 errors"),
        (114.2, "110 errors"),
        (16.4, "16 errors"),
        (9.7, "10 errors"),
        (1.2, "1 error"),
        (0.437, "0.4 errors"),
        (1e-7, "under 0.01 errors"),
    ],
)
def test_expected_errors(errors, expected):
    assert errors_in_1000(errors) == f"{expected} in 1,000 commands"


def test_a_share_is_not_rounded_to_none_or_all():
    assert list(map(percent, [0, 0.001, 0.37, 0.999, 1])) == [
        *("0%", "under 1%", "37%", "over 99%", "100%")
    ]
