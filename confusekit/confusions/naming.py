"""Names the cause of a clash. Clashes with one name are one finding."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from confusekit.compiled_grammar import Study
from confusekit.confusions.clashes import Clash, shared_ends, span_texts
from confusekit.grammar.matching import Piece
from confusekit.lexicon.words import Words

NUMBER = re.compile(r"-?\d[\d. ]*")
_NUMBERS = "numbers: "


class CauseName(NamedTuple):
    name: str
    spans: tuple[str, str]

    @property
    def is_number_family(self) -> bool:
        return self.name.startswith(_NUMBERS)


def name_cause(study: Study, clash: Clash) -> CauseName:
    a, b = sorted((clash.a.words, clash.b_words))
    if a == b:
        return _same_text(study, clash)
    first, second = sorted(span_texts(a, b))
    if len(clash.b) > 1:
        return CauseName(f"chain: {first} / {second}", (first, second))
    if family := _number_family(clash):
        return CauseName(_NUMBERS + family, (first, second))
    if clash.a.reading.interpretation.slots and max(shared_ends(first, second)) > 2:
        a, b = sorted(_without_shared_values(study, clash))
    return CauseName(
        " / ".join(sorted(span_texts(a, b))) if a != b else f"{first} / {second}", (first, second)
    )


def differing_pieces(study: Study, clash: Clash) -> list[list[Piece]]:
    """For each reading of one text, where it fills a slot otherwise than the other does."""
    differing = clash.differing_values
    return [
        [p for p in study.match(*said).pieces if p.value in differing and p.start < p.end]
        for said in (clash.a, *clash.b)
    ]


def _without_shared_values(study: Study, clash: Clash) -> Iterator[Words]:
    """Each sentence with `{slot}` for the values that both have, which may be part of a word."""
    for said in (clash.a, *clash.b):
        sentence = study.matcher.separator.join(said.words)
        for piece in reversed(study.match(*said).pieces):
            if piece.value and piece.value not in clash.differing_values:
                value = sentence[piece.start : piece.end]
                if value.strip() and "{" not in value:
                    sentence = (
                        sentence[: piece.start]
                        + value.replace(value.strip(), f"{{{piece.value[0]}}}")
                        + sentence[piece.end :]
                    )
        yield tuple(sentence.split()) if study.matcher.separator else said.words


def _same_text(study: Study, clash: Clash) -> CauseName:
    """Between intents, the overlap is the cause. Within one, it is the words that fill slots."""
    text, (first, second) = " ".join(clash.a.words), clash.intents
    if len(clash.b) > 1:
        return CauseName(f"chain: {clash.a.reading.outcome.intent}", (text, text))
    if first != second:
        return CauseName(f"same text: {first} / {second}", (text, text))
    differing = clash.differing_values
    pieces = [piece for side in differing_pieces(study, clash) for piece in side]
    if not pieces or all(piece.value and NUMBER.fullmatch(piece.value[1]) for piece in pieces):
        slots = ", ".join(sorted({slot for slot, _ in differing}))
        return CauseName(f"same text: {first} ({slots})", (text, text))
    sentence = study.matcher.separator.join(clash.a.words)
    words = sentence[min(p.start for p in pieces) : max(p.end for p in pieces)].strip()
    return CauseName(f"same text: {words.split()[0]}", (words, words))


def _number_family(clash: Clash) -> str:
    """The pattern of the digits that differ: 15 / 50 and 116 / 160 are both `1n / n0`."""
    differing = clash.differing_values
    if len(set(clash.intents)) > 1 or not all(NUMBER.fullmatch(value) for _, value in differing):
        return ""
    a, b = (
        "".join(
            value.lstrip("-")
            for slot, value in said.reading.interpretation.slots
            if (slot, value) in differing
        )
        for said in (clash.a, *clash.b)
    )
    if not a or not b or a == b:
        return ""
    head, tail = shared_ends(a, b)
    a, b = (digits[head : len(digits) - tail].strip() for digits in (a, b))
    if len(a) == len(b) == 1 and "0" in (a, b):
        return "0 / n"
    shared = (set(a) & set(b)) - {"0"}
    return " / ".join(
        sorted("".join("n" if d in shared else d for d in digits) for digits in (a, b))
    )
