"""Reads a transcript back through the grammar into meanings."""

from functools import cached_property, lru_cache
from typing import Literal

from confusekit.compiled_grammar import Compilation
from confusekit.grammar import tree
from confusekit.grammar.context import Context
from confusekit.grammar.model import Command, Interpretation
from confusekit.lexicon.words import Words
from confusekit.logs.reading import spoken_words
from confusekit.logs.spelling import GrammarSpelling

# The same meaning, another meaning that competes with it, or none.
Verdict = Literal["right", "wrong", "rejected"]

_MOST_WILDCARD_WORDS = 40


class Understanding:
    def __init__(self, compiled: Compilation) -> None:
        self._compiled, self.language = compiled, compiled.grammar.language
        self._parses = lru_cache(2**16)(self._find_parses)
        self.spelling = GrammarSpelling(self.language, compiled.vocabulary, compiled.parses)
        self._contexts = list(dict.fromkeys(c.context for c in compiled.grammar.commands))

    def words(self, transcript: str) -> Words:
        return self.spelling(spoken_words(transcript, self.language))

    def meanings(self, words: Words) -> frozenset[Interpretation]:
        return frozenset(meaning for meaning, _ in self._parses(words))

    def verdict(self, said: Words, heard: Words) -> Verdict:
        if said == heard or self.meanings(said) & self.meanings(heard):
            return "right"
        own, other = ({context for _, context in self._parses(words)} for words in (said, heard))
        return "wrong" if any(a.meets(b) for a in own for b in other) else "rejected"

    def _find_parses(self, words: Words) -> list[tuple[Interpretation, Context]]:
        """A wildcard gets a text only if no fixed words do."""
        if readings := self._compiled.parses(words):
            return [(r.interpretation, self._contexts[r.outcome.context]) for r in readings]
        if not 0 < len(words) <= _MOST_WILDCARD_WORDS:
            return []
        matches = self._compiled.matcher.matches(self._wildcard_commands, words)
        return [(match.interpretation, match.command.context) for match in matches]

    @cached_property
    def _wildcard_commands(self) -> list[Command]:
        """A slot that was left open is no wildcard: the engine knows its values."""

        def has_wildcard(command: Command) -> bool:
            opaque = [n for n in tree.nodes_under([command.body]) if isinstance(n, tree.Opaque)]
            return bool(opaque) and not any(node.missing_list for node in opaque)

        return list(filter(has_wildcard, self._compiled.grammar.commands))
