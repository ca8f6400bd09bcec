"""Folds causes that have one remedy into the first of them that the search met."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from difflib import SequenceMatcher
from functools import cached_property
from itertools import permutations, product

from confusekit.compiled_grammar import Study
from confusekit.confusions.clashes import Clash, shared_ends
from confusekit.confusions.naming import NUMBER, CauseName, differing_pieces
from confusekit.grammar import tree
from confusekit.lexicon.words import split_words

# The share of their letters that two spellings of one word have in common.
_RESPELLING = 0.8
_LEAST_RESPELLED = 5
_STEM = 3


class Folder:
    """A cause has some keys, and joins the first cause that has one of them."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self._names: dict[Hashable, str] = {}
        self._by_meanings: dict[Hashable, list[CauseName]] = {}

    def fold(self, cause: CauseName, clash: Clash, distance: float) -> str:
        """The name under which the cause is reported."""
        keys = self._keys(cause, clash)
        name = self._known(keys)
        if clash.a.words != clash.b_words:
            alike = self._by_meanings.setdefault(_meanings(clash), [])
            # Other forms of two words are the same cause if they set the same meanings apart.
            forms = (other.name for other in alike if self._are_forms(other.spans, cause.spans))
            held = product(clash.intents, _ends(*cause.spans), [distance])
            name = name or self._known(held) or next(forms, None)
            alike += [] if name else [cause]
            keys += product(clash.intents, [frozenset(cause.spans)], [distance])
        for key in keys:
            self._names.setdefault(key, name or cause.name)
        return name or cause.name

    def _known(self, keys: Iterable[Hashable]) -> str | None:
        return next(filter(None, map(self._names.get, keys)), None)

    def _keys(self, cause: CauseName, clash: Clash) -> list[Hashable]:
        if clash.a.words != clash.b_words:
            return self._sound_keys(cause, clash)
        if len(clash.b) > 1:
            return ["the same words as a chain"]
        pieces = differing_pieces(self.study, clash)
        slots = frozenset(piece.value[0] for side in pieces for piece in side if piece.value)
        left, right = ({(piece.start, piece.end) for piece in side} for side in pieces)
        if len(set(clash.intents)) == 1:
            # Two values with one wording are a fault of their own; other splits are the slots'.
            return [cause.name] if left == right else [("split", slots)]
        sentence = self.study.matcher.separator.join(clash.a.words)
        values = frozenset(sentence[start:end].strip() for start, end in left ^ right)
        return [cause.name, ("text", clash.a.words), *([("values", values)] if values else [])]

    def _sound_keys(self, cause: CauseName, clash: Clash) -> list[Hashable]:
        if self._is_beside_number(cause):
            return ["a word beside a number"]
        keys: list[Hashable] = [cause.name, (cause.spans, cause.is_number_family)]
        if slot := self._regrouped_slot(cause, clash):
            keys.append(("regrouped", slot))
        if ending := _word_against_ending(*cause.spans):
            keys.append((clash.intents, ending))
        for words, other in permutations(cause.spans):
            # "for the" against "forty", "thirty" and "three", where the number is optional.
            if words and self._are_numbers(other, all) and not self._are_numbers(words, any):
                keys.append((clash.intents, "against numbers", words))
        return keys

    def _are_numbers(self, span: str, which: Callable[[Iterable[bool]], bool]) -> bool:
        return bool(span) and which(word in self._number_words for word in span.split())

    def _is_beside_number(self, cause: CauseName) -> bool:
        """As in "a two" against "eighty", where a word sounds like a part of the number."""
        return (
            cause.is_number_family
            and all(self._are_numbers(span, any) for span in cause.spans)
            and not all(self._are_numbers(span, all) for span in cause.spans)
        )

    def _regrouped_slot(self, cause: CauseName, clash: Clash) -> str | None:
        """A slot whose values, said in a row, run together: "and signed" against "unsigned"."""
        is_one_word = all(span and " " not in span for span in cause.spans)
        if is_one_word or len(set(clash.intents)) > 1:
            return None
        rows = {slot for slot, value in clash.differing_values if " " in value}
        return min(rows & self.study.automaton.repeated_slots, default=None)

    def _are_forms(self, a: tuple[str, str], b: tuple[str, str]) -> bool:
        """As "tore" / "türe" holds "tor" / "tür", or where one side is only spelled otherwise."""
        (first, second), longer = sorted((a, b), key=lambda spans: len("".join(spans)))
        return all((*a, *b)) and any(
            (first in x and second in y)
            or (first == x and self._respells(second, y))
            or (second == y and self._respells(first, x))
            for x, y in (longer, longer[::-1])
        )

    def _respells(self, a: str, b: str) -> bool:
        if len(a) >= _LEAST_RESPELLED and SequenceMatcher(None, a, b).ratio() >= _RESPELLING:
            return True
        return a.isalpha() and b.isalpha() and self.study.scorer.are_homophones((a,), (b,))

    @cached_property
    def _number_words(self) -> set[str]:
        lists = {id(n.values): n.values for n in self.study.nodes if isinstance(n, tree.Slot)}
        numbers = (v.spoken for some in lists.values() for v in some if NUMBER.fullmatch(v.value))
        texts = (node.text for node in tree.nodes_under(numbers) if isinstance(node, tree.Text))
        return {word for text in texts for word in split_words(text)}


def _meanings(clash: Clash) -> Hashable:
    return clash.intents, frozenset(clash.differing_values)


def _word_against_ending(a: str, b: str) -> tuple[str, str] | None:
    """What "open in" / "opening" and "shut in" / "shutting" have in common."""
    word, words = sorted((a.split(), b.split()), key=len)
    if (len(word), len(words)) == (1, 2) and shared_ends(a, b)[0] >= _STEM:
        return words[1], word[0][-_STEM:]
    return None


def _ends(a: str, b: str) -> Iterator[frozenset[str]]:
    """How two spans start and end: "to four" / "two for" only adds homophones to "four" / "for"."""
    left, right = a.split(), b.split()
    for i, j in product(range(1, len(left)), range(1, len(right))):
        yield frozenset((" ".join(left[:i]), " ".join(right[:j])))
        yield frozenset((" ".join(left[i:]), " ".join(right[j:])))
