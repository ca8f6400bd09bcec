"""The slot values that are numbers, and the words that say them."""

import re
from collections.abc import Iterable

from confusekit.grammar import tree
from confusekit.lexicon.words import split_words

_NUMBER = re.compile(r"-?\d[\d. ]*")


def is_number(value: str) -> bool:
    """A repeated slot holds several."""
    return _NUMBER.fullmatch(value) is not None


def number_words(nodes: Iterable[tree.Expression]) -> dict[str, str | None]:
    """Each word of the slots' numbers, with the number that it says alone, if any."""
    lists = {id(node.values): node.values for node in nodes if isinstance(node, tree.Slot)}
    words: dict[str, str | None] = {}
    for values in lists.values():
        for value in values:
            if is_number(value.value):
                spoken = value.spoken
                ways = spoken.items if isinstance(spoken, tree.Choice) else (spoken,)
                for way in ways:
                    if isinstance(way, tree.Text) and len(said := split_words(way.text)) == 1:
                        words[said[0]] = words.get(said[0]) or value.value
                    elif isinstance(way, tree.Text):
                        words |= {word: words.get(word) for word in said}
    return words
