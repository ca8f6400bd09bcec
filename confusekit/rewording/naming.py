"""Compares a name as a name: with the other values of its slot, and in sentences that use it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import inf

import numpy as np

from confusekit.compiled_grammar import Compilation
from confusekit.confusions.model import Parsed
from confusekit.grammar.competition import Parse
from confusekit.lexicon.words import Words
from confusekit.rewording.checking import index_of
from confusekit.rewording.derivations import Derivation, Leaf, text_key
from confusekit.rewording.replaced import Name
from confusekit.rewording.rivals import Near, Purpose, Rivals


def uses_of(compiled: Compilation, name: Name) -> Iterator[tuple[Derivation, Leaf]]:
    """Short sentences with the name, and where it stands in each."""
    for use in compiled.part(index_of).uses(name.text):
        own = (leaf for leaf in use.leaves if text_key(leaf.node) == text_key(name.text))
        if (leaf := next(own, None)) and leaf.is_whole:
            yield use, leaf


def in_sentences(
    compiled: Compilation,
    words: Words,
    name: Name,
    purpose: Purpose,
    top: int,
    radius: float = inf,
    most: int | None = None,
) -> Iterator[Near]:
    """The rivals of the sentences that these words would make in the name's place."""
    for use, leaf in islice(uses_of(compiled, name), most):
        own = replace(purpose, outcomes=(compiled.competition.outcome_of(use.command),))
        yield from Rivals(compiled, own).nearest(_in_place(use, leaf, words), top, radius)


def among_names(
    compiled: Compilation, words: Words, names: list[Name], top: int, radius: float = inf
) -> Iterator[Near]:
    """The nearest names, each in a sentence that says the words in its place."""
    if not names:
        return
    scorer = compiled.scorer
    distances = scorer.matrix([words], [name.words for name in names])[0]
    for number in np.argsort(distances, kind="stable")[:top].tolist():
        name = names[number]
        if distances[number] <= radius and np.isfinite(distances[number]):
            for use, leaf in islice(uses_of(compiled, name), 1):
                parse = Parse(use.meaning, compiled.competition.outcome_of(use.command))
                said = _in_place(use, leaf, words)
                distance = scorer.distance(said, use.words)
                yield Near(said, (Parsed(use.words, parse),), distance, leaf.start)


def _in_place(use: Derivation, leaf: Leaf, words: Words) -> Words:
    return (*use.words[: leaf.start], *words, *use.words[leaf.end :])
