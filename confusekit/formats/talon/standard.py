"""The captures that nearly every Talon set uses, for when their Python was not given."""

from confusekit.lexicon.numbers import spell_number, spell_ordinal

LARGEST_NUMBER = 100

WILDCARDS = frozenset(("phrase", "word", "dgndictation", "dgnwords"))
# Python takes any row of number words and works out its value, so its rule says nothing of meaning.
NUMBERS = {
    "number": "{number}",
    "user.number_string": "{number}",
    "digits": "{digit}+",
    "digit_string": "{digit}+",
}
# Any other capture that is not defined is read as the list of the same name.
CAPTURES = {
    **dict.fromkeys(("user.word", "user.text", "user.prose", "user.raw_prose"), "<phrase>"),
    "number_small": "{user.number_small}",
    "number_signed": "[negative | minus] <number>",
    "user.letters": "{user.letter}+",
    "user.modifiers": "{user.modifier_key}+",
    "user.unmodified_key": "{user.letter} | {user.number_key} | {user.symbol_key}"
    " | {user.arrow_key} | {user.function_key} | {user.special_key} | {user.keypad_key}",
}

_LARGEST_CARDINAL = {"number": LARGEST_NUMBER, "user.number_small": 99, "digit": 9}
_LARGEST_ORDINAL = {"user.ordinals": 99, "user.ordinals_small": 20}


def standard_list(name: str, language: str) -> dict[str, str]:
    """The value of each spoken form of a list of number words; nothing for another list."""
    if name in _LARGEST_CARDINAL:
        numbers = range(_LARGEST_CARDINAL[name] + 1)
        return {spell_number(number, language)[0]: str(number) for number in numbers}
    numbers = range(1, _LARGEST_ORDINAL.get(name, 0) + 1)
    return {way: str(number) for number in numbers for way in spell_ordinal(number, language)}
