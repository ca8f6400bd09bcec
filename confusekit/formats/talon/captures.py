"""What the captures of talonhub/community match, which its Python code defines.

A capture that is not named here is read as the list of the same name.
"""

from confusekit.lexicon.numbers import spell_number, spell_ordinal

LARGEST_NUMBER = 100

WILDCARDS = frozenset(("phrase", "word", "user.word", "user.text", "user.prose", "user.raw_prose"))
# Within a capture, these lists only lead up to the value.
PREFIX_LISTS = frozenset({"user.cpp_standard_prefix"})
# Within a capture, a count that is not spoken is 1.
COUNT = "number_small"

CAPTURES = {
    "number": "{number}",
    "number_small": "{user.number_small}",
    "number_signed": "[{sign}] <number>",
    "digits": "{digit}+",
    "digit_string": "{digit}+",
    "user.number_string": "<number>",
    "user.number_signed_string": "<number_signed>",
    "user.number_signed_small": "[{sign}] <number_small>",
    "user.number_prose_unprefixed": "<number_signed> | <number> ({separator} <number>)+",
    "user.number_prose_prefixed": "(numb | numeral) <user.number_prose_unprefixed>",
    "user.letters": "{user.letter}+",
    "user.modifiers": "{user.modifier_key}+",
    "user.arrow_keys": "{user.arrow_key}+",
    "user.any_alphanumeric_key": "{user.letter} | {user.number_key} | {user.symbol_key}",
    "user.unmodified_key": "<user.any_alphanumeric_key> | {user.arrow_key} | {user.function_key}"
    " | {user.special_key} | {user.keypad_key}",
    "user.key": "{user.modifier_key}* <user.unmodified_key>",
    "user.keys": "<user.key>+",
    "user.formatters": "({user.code_formatter} | {user.prose_formatter} | {user.reformatter})+",
    "user.code_formatters": "{user.code_formatter}+",
    "user.format_text": "<user.formatters> <user.text>",
    "user.format_code": "<user.code_formatters> <user.text>",
    "user.edit_modifier": "{user.edit_modifier} | <user.navigation_step>",
    "user.navigation_step": "[<number_small>] {user.edit_modifier_repeatable}",
    "user.navigation_target": "<user.any_alphanumeric_key> | {user.navigation_target_name}"
    " | phrase <user.text>",
    "user.window_snap_position": "{user.window_snap_positions}",
    "user.git_arguments": "{user.git_argument}+",
    "user.i3wm_resize_dirs": "{user.i3wm_resize_dir}+",
    "user.code_keyword": "{user.code_keyword} | {user.code_keyword_unprefixed}",
    "user.c_variable": "[{user.c_signed}] {user.c_types} [{user.c_pointers}]",
    "user.c_cast": "[{user.c_signed}] {user.c_types} {user.c_pointers}*",
    "user.stdint_cast": "[{user.stdint_signed}] {user.stdint_types} {user.c_pointers}*",
    "user.c_fixed_integer": "(fix | fixed) [{user.stdint_signed}] [int] {user.c_type_bit_width}",
    "user.cpp_standard_type": "{user.cpp_standard_prefix} {user.cpp_standard_type}",
    "user.cpp_standard_function": "{user.cpp_standard_prefix} {user.cpp_standard_function}",
    "user.cpp_standard_constant": "{user.cpp_standard_prefix} {user.cpp_standard_constant}",
    "user.cpp_namespace_list": "{user.cpp_namespace}+",
}

# Python switches on the second tag wherever the first is on.
IMPLIED_TAGS = {"user.code_comment_block_c_like": "user.code_comment_block"}

_LARGEST_CARDINAL = {"number": LARGEST_NUMBER, "user.number_small": 99, "digit": 9}
_LARGEST_ORDINAL = {"user.ordinals": 99, "user.ordinals_small": 20}
_WORDS = {
    "sign": {"negative": "-", "minus": "-"},
    "separator": {"dot": ".", "point": ".", "comma": ",", "colon": ":"},
}


def standard_list(name: str, language: str) -> dict[str, str]:
    """The value of each spoken form of a list of number words; nothing for another list."""
    if name in _LARGEST_CARDINAL:
        numbers = range(_LARGEST_CARDINAL[name] + 1)
        return {spell_number(number, language)[0]: str(number) for number in numbers}
    if name in _LARGEST_ORDINAL:
        numbers = range(1, _LARGEST_ORDINAL[name] + 1)
        return {way: str(number) for number in numbers for way in spell_ordinal(number, language)}
    return _WORDS.get(name, {})
