"""Counts and rates in words, with no more digits than they have."""

from math import floor, log10

_LEAST_RATE, _LEAST_ERRORS = 1e-4, 0.01


def counted(number: int, noun: str) -> str:
    digits = str(number) if number < 10**300 else ""
    shown = f"{number:,}" if number < 10**15 else f"{number:.1e}" if digits else "over 1e+300"
    return f"{shown} {noun}{'' if number == 1 else 's'}"


def one_in(rate: float) -> str:
    """Such as "1 in 12", "1 in 35" or "1 in 400"."""
    if rate < _LEAST_RATE:
        return f"under {one_in(_LEAST_RATE)}"
    if rate > 0.6:
        return f"{round(10 * rate)} in 10"
    times = 1 / rate
    step = 1 if times < 20 else 5 if times < 50 else 10 ** floor(log10(times))
    return f"1 in {round(times / step) * step:,}"


def how_often(rate: float) -> str:
    """Such as "about 1 time in 12"."""
    if rate > 0.4:
        return "most of the time" if rate > 0.6 else "about half the time"
    odds = one_in(max(rate, _LEAST_RATE)).replace(" in ", " time in ")
    return f"{'less than' if rate < _LEAST_RATE else 'about'} {odds}"


def per_1000(errors: float, digits: int = 1) -> str:
    """Expected errors in 1,000 commands as a bare figure. From ten up it has two digits."""
    if errors < _LEAST_ERRORS:
        return f"under {_LEAST_ERRORS}"
    return f"{float(f'{errors:.{digits if errors < 10 else 2}g}'):,g}"


def errors_in_1000(errors: float, digits: int = 1) -> str:
    """Such as "9 errors in 1,000 commands"."""
    figure = per_1000(errors, digits)
    return f"{figure} error{'' if figure == '1' else 's'} in 1,000 commands"


def percent(share: float) -> str:
    """Never 0% for some, nor 100% for less than all."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return "under 1%" if share < 0.5 else "over 99%"
    return f"{share:.0%}"
