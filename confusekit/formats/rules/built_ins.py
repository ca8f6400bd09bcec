"""The `builtin:` grammars of VoiceXML 2.0, appendix P.

The specification leaves their words to each platform, so these are the words that all must take.
"""

import re
from collections.abc import Iterable

from confusekit.errors import InputError, Position
from confusekit.grammar.tree import (
    Expression,
    Repeat,
    Slot,
    Text,
    Value,
    any_of,
    nodes_under,
    optional,
    spaced,
)
from confusekit.lexicon.numbers import spell_number

LARGEST_NUMBER = 100
_URI = re.compile(r"builtin:(?:(?:grammar|voice|speech)/)?(\w+)(?:\?(.*))?", re.S)
_YES_NO = {
    "ca": "sí no",
    "cs": "ano ne",
    "da": "ja nej",
    "de": "ja nein",
    "en": "yes no",
    "es": "sí no",
    "fi": "kyllä ei",
    "fr": "oui non",
    "it": "sì no",
    "nb": "ja nei",
    "nl": "ja nee",
    "pl": "tak nie",
    "pt": "sim não",
    "ru": "да нет",
    "sv": "ja nej",
    "tr": "evet hayır",
}
_MONTHS = "january february march april may june july august september october november december"
_ENDINGS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}


class BuiltIns:
    def __init__(self, language: str) -> None:
        self._language, self._family = language, language.partition("-")[0]
        # Each grammar that was used, with its name. It stands where a file would in positions.
        self.used: dict[str, str] = {}

    def expression(self, uri: str, slot: str, used_at: Position) -> Expression | None:
        """What the grammar accepts, as values of `slot`; `None` if that is not known."""
        if not (found := _URI.fullmatch(uri)):
            return None
        kind, words = found[1], _Words(slot, self._language, Position(f"builtin:{found[1]}"))
        if kind == "boolean" and self._family in _YES_NO:
            parts = [words.listed(_YES_NO[self._family].split(), ("true", "false"))]
        elif kind in ("digits", "phone"):
            parts = [Repeat(words.digit(), *_lengths(found[2] or "", used_at), words.position)]
        elif kind == "number":
            parts = [words.numbers(0, LARGEST_NUMBER)]
        elif self._family != "en" or not (parts := _english(kind, words)):
            return None
        self.used[words.position.file] = words.position.file
        return spaced(parts)

    def place_of(self, expression: Expression) -> Position | None:
        """The built-in grammar that its first words come from, if any."""
        places = (node.position for node in nodes_under([expression]) if isinstance(node, Text))
        place = next(filter(None, places), None)
        return place if place and place.file in self.used else None

    def word(self, text: str) -> Text:
        """One of the commands that a platform offers everywhere."""
        self.used["builtin:universals"] = "builtin:universals"
        return Text(text, Position("builtin:universals"))


class _Words:
    def __init__(self, slot: str, language: str, position: Position) -> None:
        self._slot, self._language, self.position = slot, language, position

    def listed(self, words: list[str], values: Iterable[str] = ()) -> Expression:
        return self._values(zip(values or words, ([word] for word in words), strict=True))

    def numbers(self, first: int, last: int) -> Expression:
        numbers = range(first, last + 1)
        return self._values((str(n), spell_number(n, self._language)) for n in numbers)

    def digit(self) -> Expression:
        oh = ["oh"] if self._language.startswith("en") else []
        ways = ([*spell_number(n, self._language), *([] if n else oh)] for n in range(10))
        return self._values(zip("0123456789", ways, strict=True))

    def _values(self, entries: Iterable[tuple[str, Iterable[str]]]) -> Expression:
        values = (
            Value(value, any_of(Text(way, self.position) for way in dict.fromkeys(ways)))
            for value, ways in entries
        )
        return Slot(self._slot, tuple(values))


def _english(kind: str, words: _Words) -> list[Expression]:
    if kind == "date":
        days = [f"{day}{_ENDINGS.get(day, 'th')}" for day in range(1, 32)]
        return [words.listed(_MONTHS.split()), words.listed(days)]
    if kind == "time":
        minutes = any_of([words.numbers(10, 59), words.listed(["o'clock"])])
        half = words.listed(["a.m.", "p.m."])
        return [words.numbers(1, 12), any_of([minutes, spaced([optional(minutes), half])])]
    if kind == "currency":
        return [words.numbers(1, LARGEST_NUMBER), words.listed(["dollars", "cents"])]
    return []


def _lengths(parameters: str, position: Position) -> tuple[int, int | None]:
    given = {name: int(n) for name, n in re.findall(r"(\w*length)=(\d{1,9})", parameters)}
    least = max(given.get("length", 1), given.get("minlength", 1))
    limits = [given[name] for name in ("length", "maxlength") if name in given]
    if limits and min(limits) < least:
        raise InputError(f"no number of digits fits {parameters}", position)
    return least, min(limits, default=None)
