"""Stage 4: confusions that have one remedy form one cause.

A confusion has one or two keys, which depend on nothing but itself. Those that share a key,
directly or through others, are a cause. So the order in which they come does not matter.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from confusekit.compiled_grammar import Compilation
from confusekit.confusions.model import Confusion
from confusekit.confusions.spans import shared_ends
from confusekit.grammar.numbers import is_number
from confusekit.lexicon.words import is_opaque

NumberFamily: TypeAlias = Literal[
    "teens and tens", "added or dropped", "one for another", "beside a word", "against words"
]


class Key(NamedTuple):
    """What confusions have in common. A cause is named by its least key."""

    common: Literal["numbers", "optional", "one text", "wildcard", "chain", "words", "sounds"]
    names: tuple[str, ...]

    def __str__(self) -> str:
        names = " / ".join(self.names)
        return names if self.common == "words" else f"{self.common}: {names}"


Cause: TypeAlias = list[Confusion]


def group(compiled: Compilation, confusions: Iterable[Confusion]) -> list[Cause]:
    grouping = Grouping(compiled)
    grouping.add(confusions)
    return grouping.causes()


class Grouping:
    """`group` for confusions that come in batches: a union-find on their keys."""

    def __init__(self, compiled: Compilation) -> None:
        self.compiled, self.count = compiled, 0
        self._parents: dict[Key, Key] = {}
        self._members: list[tuple[Key, Confusion]] = []

    def add(self, confusions: Iterable[Confusion]) -> None:
        for confusion in confusions:
            first, *others = keys(self.compiled, confusion)
            self._members.append((first, confusion))
            root = self._root(first)
            for other in map(self._root, others):
                self.count -= other != root
                self._parents[other] = root

    def causes(self) -> list[Cause]:
        causes: dict[Key, Cause] = {}
        for key, confusion in self._members:
            causes.setdefault(self._root(key), []).append(confusion)
        return list(causes.values())

    def _root(self, key: Key) -> Key:
        self.count += key not in self._parents
        while (parent := self._parents.setdefault(key, key)) != key:
            self._parents[key] = self._parents[parent]
            key = parent
        return key


def keys(compiled: Compilation, confusion: Confusion) -> list[Key]:
    """The first names the confusion."""
    intents = confusion.intents
    if confusion.kind == "wildcard":
        taker = confusion.b[-1]
        return [Key("wildcard", (" ".join(taker.words),)), Key("wildcard", ("", taker.intent))]
    if confusion.kind == "same-text":
        slots = sorted({slot for slot, _ in confusion.differing_values})
        # Two values of one slot with one wording are a fault of that wording.
        is_wording = intents[0] == intents[1] and len(slots) == 1 < len(confusion.differing_values)
        is_wording &= not all(is_number(value) for _, value in confusion.differing_values)
        words = Key("one text", confusion.spans[:1])
        meanings = Key("one text", intents if intents[0] != intents[1] else (intents[0], *slots))
        general = [s.intent for s in (confusion.a, *confusion.b) if s.parse.interpretation.slots]
        if intents[0] != intents[1] and len(general) == 1:
            meanings = Key("one text", (*general, "fixed wordings"))
        return [words] if is_wording else [meanings, words]
    if confusion.kind == "chain":
        if confusion.spans[0] == confusion.spans[1]:
            return [Key("chain", (confusion.a.intent,))]
        return [Key("chain", confusion.words)]
    if family := number_family(compiled, confusion):
        # Numbers that choose between two commands have a remedy of their own.
        is_own = intents[0] != intents[1] and family in ("teens and tens", "one for another")
        if family == "against words":
            # Bare numbers attract many words, and within an intent a word attracts many numbers.
            has_number = bool(_numbers_in(compiled, confusion.spans[0]))
            numbered = confusion.a if has_number else confusion.b[0]
            rest = numbered.intent if intents[0] != intents[1] else confusion.spans[has_number]
            return [Key("numbers", (family, rest))]
        return [Key("numbers", intents if is_own else (family,))]
    if slot := _added_slot(confusion):
        return [Key("optional", (slot,))]
    values = sorted(map("=".join, confusion.differing_values))
    sounds = Key("sounds", (*_differing_phones(compiled, confusion.spans), *intents, *values))
    return [Key("words", confusion.words), sounds]


def _added_slot(confusion: Confusion) -> str | None:
    """The optional slot that one side fills, with words that the other simply lacks."""
    if all(confusion.spans) or confusion.a.intent != confusion.b[0].intent:
        return None
    sides = [set(side.parse.interpretation.slots) for side in (confusion.a, *confusion.b)]
    longer, shorter = sides if confusion.spans[0] else sides[::-1]
    return min((slot for slot, _ in longer - shorter), default=None)


def number_family(compiled: Compilation, confusion: Confusion) -> NumberFamily | None:
    """How a confusion changes the number in a slot, if it does so by its words."""
    words = " ".join(confusion.spans).split()
    if compiled.number_words.keys().isdisjoint(words):
        return None
    if not any(is_number(value) for _, value in confusion.differing_values):
        return None
    a, b = (_numbers_in(compiled, span) for span in confusion.spans)
    if not all(confusion.spans):
        return "added or dropped"
    if not (a and b):
        return "against words"
    if len(a) + len(b) < len(words) - words.count("…"):
        return "beside a word"
    if len(a) == len(b) == 1:
        teen, ten = sorted((a[0][-2:], b[0][-2:]))
        if len(teen) == 2 and teen[0] == "1" and ten == teen[1] + "0" and a[0][:-2] == b[0][:-2]:
            return "teens and tens"
    return "one for another"


def is_within_number_slot(compiled: Compilation, confusion: Confusion) -> bool:
    """Whether the two differ in nothing but the numbers that one intent is given."""
    if not number_family(compiled, confusion):
        return False
    sides = (set(side.parse.interpretation.slots) for side in (confusion.a, confusion.b[0]))
    differing = confusion.differing_values
    return (
        confusion.a.intent == confusion.b[0].intent
        and all(is_number(value) for _, value in differing)
        and all(values & differing for values in sides)
    )


def _numbers_in(compiled: Compilation, span: str) -> list[str]:
    """For each number word, the number that it says alone, or nothing."""
    known = compiled.number_words
    return [known[word] or "" for word in span.split() if word in known]


def _differing_phones(compiled: Compilation, spans: tuple[str, str]) -> list[str]:
    """What "Tor" / "Tür" and "Tore" / "Türe" have in common."""
    a, b = (
        tuple(
            phone.lstrip("ˈ")
            for word in span.split()
            for phone in ((word,) if is_opaque(word) or word == "…" else compiled.phones[word])
        )
        for span in spans
    )
    head, tail = shared_ends(a, b)
    return sorted(" ".join(phones[head : len(phones) - tail]) for phones in (a, b))
