"""The engines' own slot types whose values can be listed."""

from string import ascii_uppercase

from confusekit.errors import Position
from confusekit.grammar.ranges import number_values
from confusekit.grammar.tree import Text, Value, any_of, spaced
from confusekit.lexicon.numbers import spell_ordinal

WILDCARDS = ("AMAZON.SearchQuery", "AMAZON.LITERAL", "AMAZON.FreeFormInput", "sys.any")
# These have no end, so a range stands for them.
ASSUMED_RANGES = {
    **dict.fromkeys(
        ("AMAZON.NUMBER", "AMAZON.Number", "sys.number", "sys.number-integer", "sys.cardinal"),
        (0, 100),
    ),
    **dict.fromkeys(("AMAZON.Ordinal", "sys.ordinal", "ordinal"), (1, 31)),
    "number": (0, 100),
}
_RANGES = ASSUMED_RANGES | {
    "pv.SingleDigitInteger": (0, 9),
    "pv.TwoDigitInteger": (0, 99),
    "pv.SingleDigitOrdinal": (1, 9),
    "pv.TwoDigitOrdinal": (1, 99),
    "pv.Percent": (0, 100),
    "pv.Alphanumeric": (0, 9),
}
_ENGLISH_WORDS = {
    "AMAZON.DayOfWeek": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    "AMAZON.Month": "January February March April May June July August September October "
    "November December",
}


def system_values(kind: str, language: str, position: Position) -> tuple[Value, ...]:
    """Nothing for a type that is open or unknown."""
    is_english = language.startswith("en")
    if kind == "pv.Alphabetic":
        return tuple(Value(letter, Text(letter)) for letter in ascii_uppercase)
    if kind in _ENGLISH_WORDS and is_english:
        return tuple(Value(word, Text(word)) for word in _ENGLISH_WORDS[kind].split())
    if kind not in _RANGES:
        return ()
    first, last = _RANGES[kind]
    if kind.lower().endswith("ordinal"):
        spelled = ((number, spell_ordinal(number, language)) for number in range(first, last + 1))
        return tuple(Value(str(n), any_of(map(Text, ways))) for n, ways in spelled if ways)
    numbers = number_values(first, last, 1, language, position)
    if kind == "pv.Percent":
        sign = Text("percent" if is_english else "%")
        return tuple(Value(f"{n.value}%", spaced((n.spoken, sign))) for n in numbers)
    if kind == "pv.Alphanumeric":
        return numbers + system_values("pv.Alphabetic", language, position)
    return numbers
