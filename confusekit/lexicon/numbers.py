"""Numbers as words, from the rules of the Unicode CLDR."""

from collections.abc import Iterable
from decimal import Decimal
from functools import cache
from typing import Any

from unicode_rbnf import RbnfEngine
from unicode_rbnf.engine import RbnfError, RbnfSpecialRule, TextRulePart

from confusekit.lexicon.languages import decimal_mark, resolve_language, writes_spaces
from confusekit.lexicon.scripts.counters import in_kana
from confusekit.lexicon.words import fold

# Past this, numbers are said digit by digit.
MAX_SPELLED_DIGITS = 15
_LOCALES = {"pt": "pt_PT", "fr-be": "fr_BE", "fr-ch": "fr_CH", "cmn": "zh", "nb": "no"}
# Genders and counting systems, but no cases, years or financial numerals. The usual one is first.
_RULESETS = (
    "numbering",
    "numbering-verbose",
    "cardinal",
    "cardinal-masculine",
    "cardinal-feminine",
    "cardinal-neuter",
    "cardinal-common",
    "cardinal-reale",
    "cardinal-alternate2",
    "cardinal-native",
    "cardinal-native-attributive",
)
# Russian's rule needs the name of each denominator; this word does without.
_DECIMAL_WORDS = {"ru": "запятая"}


def spell_number(number: int | float, language: str) -> tuple[str, ...]:
    """The ways to say a number, the usual one first; its digits where the language has no rules."""
    digits = str(number) if isinstance(number, int) else f"{Decimal(f'{number:.15g}'):f}"
    return spell_digits("0" if digits == "-0" else digits, language)


def spell_digits(digits: str, language: str) -> tuple[str, ...]:
    """The same for a number written as `-12.50`."""
    speller = _speller(language)
    forms = speller.forms(digits) if speller else ()
    return forms or (digits.replace(".", decimal_mark(resolve_language(language))),)


def spell_ordinal(number: int, language: str) -> tuple[str, ...]:
    speller = _speller(language)
    names = ("spellout-ordinal-masculine", "spellout-ordinal-feminine", "spellout-ordinal")
    return speller.spell(number, names) if speller else ()


def spell_year(number: int, language: str) -> tuple[str, ...]:
    """Also how hundreds are counted: 1200 is "twelve hundred"."""
    speller = _speller(language)
    return speller.spell(number, ["spellout-numbering-year"]) if speller else ()


def decimal_word(language: str) -> str:
    """The word between a whole number and its decimals; "" where the language has no rules."""
    speller = _speller(language)
    return speller.point if speller else ""


class _Rules(RbnfEngine):
    """Remembers the small numbers, and the thousands, that larger numbers are made of."""

    def __init__(self, locale: str) -> None:
        super().__init__(locale)
        self.rulesets = RbnfEngine.for_language(locale).rulesets
        self.known: dict[tuple[Any, str], tuple[str]] = {}
        self.heads: dict[tuple[int, bool, str], str | None] = {}

    def text(self, number: int, name: str) -> str:
        thousands, rest = divmod(number, 1000)
        key = thousands, rest < 100, name
        if not 0 < thousands < 1000 or not rest:
            return self.whole_text(number, name)
        if key not in self.heads:
            self.heads[key] = self.head(*key)
        head = self.heads[key]
        return self.whole_text(number, name) if head is None else head + self.whole_text(rest, name)

    def head(self, thousands: int, is_under_100: bool, name: str) -> str | None:
        """The words before the last three digits, if they do not depend on those digits."""
        heads = set()
        for rest in (1, 2, 10, 15, 21, 99) if is_under_100 else (100, 101, 110, 200, 321, 999):
            text, tail = self.whole_text(thousands * 1000 + rest, name), self.whole_text(rest, name)
            heads.add(text.removesuffix(tail) if text.endswith(tail) else None)
        return heads.pop() if len(heads) == 1 else None

    def whole_text(self, number: int, name: str) -> str:
        return "".join(self.iter_format_number(number, name))

    def iter_format_number(
        self, number: Any, ruleset_name: str, radix: int | None = None, tolerance: float = 0
    ) -> Iterable[str]:
        text = self.known.get((number, ruleset_name))
        if text is None:
            text = ("".join(super().iter_format_number(number, ruleset_name)),)
            if number < 1000:
                self.known[number, ruleset_name] = text
        return text


class _Speller:
    def __init__(self, locale: str, language: str) -> None:
        self.rules, self.language = _Rules(locale), language
        self.space = " " if writes_spaces(language) else ""
        self.names = [n for name in _RULESETS if (n := f"spellout-{name}") in self.rules.rulesets]
        self.minus = self.special_word(RbnfSpecialRule.NEGATIVE_NUMBER)
        self.point = _DECIMAL_WORDS.get(locale) or self.special_word(
            RbnfSpecialRule.IMPROPER_FRACTION
        )

    def forms(self, digits: str) -> tuple[str, ...]:
        # The library loses the decimals of negative numbers, so both signs are added here.
        whole, _, decimals = digits.lstrip("-").partition(".")
        if len(whole) > MAX_SPELLED_DIGITS:
            forms: tuple[str, ...] = (self.one_by_one(whole),)
        else:
            forms = self.spell(int(whole), self.names)
        if decimals:
            tail = self.space + self.point + self.space + self.one_by_one(decimals)
            forms = tuple(form + tail for form in forms[:1] if self.point)
        if digits[0] == "-":
            forms = tuple(self.minus + self.space + form for form in forms if self.minus)
        return forms

    def spell(self, number: int, names: Iterable[str]) -> tuple[str, ...]:
        texts = {}
        for name in names:
            try:
                texts[self.rules.text(number, name)] = True
            except (RbnfError, RecursionError):
                continue
        return tuple(dict.fromkeys(filter(None, map(self.tidy, texts))))

    def one_by_one(self, digits: str) -> str:
        return self.space.join(self.spell(int(digit), self.names[:1])[0] for digit in digits)

    def special_word(self, kind: RbnfSpecialRule) -> str:
        rulesets = self.rules.rulesets
        rules = [rulesets[name].find_special_rule(kind, rulesets) for name in self.names]
        parts = next((rule.parts for rule in rules if rule), [])
        return self.tidy("".join(part.text for part in parts if isinstance(part, TextRulePart)))

    def tidy(self, text: str) -> str:
        text = in_kana(text) if self.language == "ja" else text
        text = text.replace("-", " ").replace("\xad", "").lower()
        return " ".join((text if text.replace(" ", "").isalpha() else fold(text)).split())


@cache
def _speller(language: str) -> _Speller | None:
    language = resolve_language(language)
    locale = _LOCALES.get(language, language.partition("-")[0])
    is_known = locale in RbnfEngine.get_supported_languages() and "latn" not in language
    return _Speller(locale, language) if is_known else None
