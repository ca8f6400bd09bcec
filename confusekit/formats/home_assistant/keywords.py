"""`required_keywords`: a block matches only those of its sentences that have one of some words."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeAlias

from confusekit.formats.home_assistant.binding import NEVER, one_of
from confusekit.grammar import tree
from confusekit.grammar.tree import SPACE, Expression
from confusekit.lexicon.words import fold

# Templates split words, so a state is the start of a keyword that has just been said, or one of
# these. No word has a space.
_BETWEEN_WORDS, _IN_OTHER_WORD, _FOUND = "", " ", " found"
# A node's wordings, by the state in which they end.
_Parts: TypeAlias = dict[str, Expression]


class Keywords:
    def __init__(self, keywords: Iterable[str], language: str) -> None:
        self._language = language
        folded = (fold(keyword, language) for keyword in keywords)
        self._keywords = {word for word in folded if word.split() == [word]}
        self._starts = {word[: end + 1] for word in self._keywords for end in range(len(word))}
        self._known: dict[tuple[Expression, str], _Parts] = {}

    def required_in(self, body: Expression) -> Expression:
        """Its sentences that have a keyword. Wildcards are taken to hold one only if none has."""
        parts = self._parts(body, _BETWEEN_WORDS)
        kept = [part for state, part in parts.items() if self._after(state, " ") == _FOUND]
        is_open = any(isinstance(node, tree.Opaque) for node in tree.nodes_under([body]))
        return body if len(kept) == len(parts) or (is_open and not kept) else one_of(kept)

    def _after(self, state: str, text: str) -> str:
        for letter in text:
            if state == _FOUND or (letter.isspace() and state in self._keywords):
                return _FOUND
            if letter.isspace():
                state = _BETWEEN_WORDS
            else:
                state = state + letter if state + letter in self._starts else _IN_OTHER_WORD
        return state

    def _parts(self, node: Expression, state: str) -> _Parts:
        if (node, state) not in self._known:
            self._known[node, state] = {_FOUND: node}  # A rule inside itself stays whole.
            if state != _FOUND:
                parts = self._split(node, state)
                self._known[node, state] = parts if len(parts) > 1 else dict.fromkeys(parts, node)
        return self._known[node, state]

    def _split(self, node: Expression, state: str) -> _Parts:
        match node:
            case tree.Text():
                return {self._after(state, fold(node.text, self._language)): node}
            case tree.Opaque():
                return {self._after(state, " "): node}
            case tree.Rule():
                bodies = self._parts(node.body, state)
                return {end: replace(node, body=body) for end, body in bodies.items()}
            case tree.Choice():
                options = self._by_end(node.items, state)
                return {end: one_of(items, node.weights) for end, items in options.items()}
            case tree.Slot():
                options = self._by_end([value.spoken for value in node.values], state)
                return {end: _with_spoken(node, ways) for end, ways in options.items()}
            case tree.Sequence():
                return self._in_order(node.items, state)
            case tree.Permutation():
                return self._in_any_order(node, state)
        return {state: node}

    def _by_end(self, items: Iterable[Expression], state: str) -> dict[str, list[Expression]]:
        each = [self._parts(item, state) for item in items]
        ends = dict.fromkeys(end for parts in each for end in parts)
        return {end: [parts.get(end, NEVER) for parts in each] for end in ends}

    def _in_order(self, items: Iterable[Expression], state: str) -> _Parts:
        said: dict[str, tuple[Expression, ...]] = {state: ()}
        for item in items:
            ways: dict[str, list[tuple[Expression, ...]]] = {}
            for start, before in said.items():
                for end, part in self._parts(item, start).items():
                    ways.setdefault(end, []).append((*before, part))
            said = {
                end: (one_of(map(tree.Sequence, some)),) if some[1:] else some[0]
                for end, some in ways.items()
            }
        return {end: tree.Sequence(parts) for end, parts in said.items()}

    def _in_any_order(self, node: tree.Permutation, state: str) -> _Parts:
        """Spaces part the items, so their order does not matter."""
        if self._after(state, " ") == _FOUND:
            return {_FOUND: node}
        each = [self._parts(tree.Sequence((item, SPACE)), _BETWEEN_WORDS) for item in node.items]
        without = tuple(parts.get(_BETWEEN_WORDS, NEVER) for parts in each)

        def ordered(*items: Expression) -> Expression:
            return NEVER if NEVER in items else replace(node, items=items)

        found = one_of(
            ordered(*without[:first], parts.get(_FOUND, NEVER), *node.items[first + 1 :])
            for first, parts in enumerate(each)
        )
        both = {_BETWEEN_WORDS: ordered(*without), _FOUND: found}
        return {end: part for end, part in both.items() if part is not NEVER}


def _with_spoken(slot: tree.Slot, ways: list[Expression]) -> tree.Slot:
    pairs = zip(slot.values, ways, strict=True)
    return replace(
        slot, values=tuple(replace(v, spoken=way) for v, way in pairs if way is not NEVER)
    )
