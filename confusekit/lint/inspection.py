"""One grammar under the lint: its confusions within the threshold, and whose they are."""

from collections.abc import Callable, Collection
from functools import cache, cached_property
from itertools import islice
from math import inf
from typing import NamedTuple

from confusekit.automata.pair_search import PairSearch, PathGroup
from confusekit.automata.shared_texts import TextSet, shared_texts
from confusekit.compiled_grammar import Compilation, Progress, no_progress
from confusekit.confusions import pipeline
from confusekit.confusions.candidates import Candidate, Coverage
from confusekit.confusions.describe import has_own_side
from confusekit.confusions.group import is_within_number_slot
from confusekit.confusions.model import Confusion
from confusekit.confusions.spans import span_texts
from confusekit.confusions.verify import confusions_of
from confusekit.errors import Position
from confusekit.grammar.tree import Text, nesting_limit
from confusekit.lexicon.words import split_words
from confusekit.lint.results import Identity, Severity
from confusekit.lint.scope import chain_roots, searched_roots

# Examples that are tried for one with a side in the user's files.
_EXAMPLES_PLACED = 30


class SoundingAlike(NamedTuple):
    numbers: list[Confusion]  # of one slot
    others: list[Confusion]


class Inspection:
    """With a `focus`, only the confusions that involve those intents are sought."""

    def __init__(
        self,
        compiled: Compilation,
        threshold: float | None,
        severity: Callable[[str], Severity],
        focus: Collection[str] | None = None,
        progress: Progress = no_progress,
    ) -> None:
        self.compiled, self.severity, self.focus = compiled, severity, focus
        self.is_threshold_given = threshold is not None
        self.threshold = compiled.scorer.measure.thresholds.lint if threshold is None else threshold
        # Several values in a row against several others are chains, and as unlikely.
        high = compiled.scorer.additive.measure.thresholds.high
        in_a_row = high if threshold is None else inf
        self.start = compiled.grammar.commands[0].position
        self.notes = list(compiled.grammar.notes)
        # How new a side is: above 0 if the baseline or the earlier commit does not know it.
        self.novelty: Callable[[str, str], int] = lambda words, intent: 0
        # The entries of the baseline and the accepted pairs that match nothing, with their places.
        self.unused_known: dict[Identity, Position] = {}
        self.unused_accepted: list[tuple[tuple[str, ...], Position]] = []
        self.shared_texts = cache(self._shared_texts)
        with nesting_limit(self.start):
            searched = searched_roots(compiled, self.threshold, focus)
            roots = [some._replace(limit_in_a_row=in_a_row) for some in searched]
            if severity("chain") != "off":
                roots += chain_roots(compiled, self.threshold, self.is_threshold_given, focus)
            search = PairSearch(compiled.acceptor, compiled.scorer.additive.edits, roots)
            self.confusions, self.exact, self.bounds = pipeline.within(
                compiled, search, progress, self._is_wanted
            )

    def _is_wanted(self, candidate: Candidate) -> bool:
        """Leaves out before it is verified what would make no problem."""
        is_all_own = not self.compiled.grammar.built_in_files
        if is_all_own or not isinstance(candidate, PathGroup) or candidate.against == "chain":
            return True
        example = next(candidate.examples())
        spans = (
            span_texts(example.filled, example.b) if candidate.distance else (" ".join(example.b),)
        )
        intents = candidate.intents or self.compiled.intents_in(candidate.within())
        return not self.own_intents.isdisjoint(intents) or any(
            self.may_own(span, "") for span in spans
        )

    @cached_property
    def sounding_alike(self) -> SoundingAlike:
        found = SoundingAlike([], [])
        for confusion in self.confusions:
            if confusion.kind == "sounds-alike":
                is_numbers = is_within_number_slot(self.compiled, confusion)
                (found.numbers if is_numbers else found.others).append(confusion)
        return found

    @property
    def shortfall(self) -> str:
        """Empty if the search reached the threshold."""
        if not self.bounds.budget_exhausted:
            return ""
        reached = "" if self.bounds.distance is None else f" at {self.bounds.distance:.2f},"
        return (
            f"the search's budget ran out{reached} below the threshold of {self.threshold:g}, "
            "so confusions may be missing"
        )

    def example(self, confusion: Confusion, intents: tuple[str, str]) -> Confusion | None:
        """One with the same words between these intents, and with a side that the user can edit."""
        if confusion.intents == intents and self.is_own(confusion):
            return confusion
        if not (paths := confusion.paths):
            return None
        for example in islice(
            paths.examples(None if paths.intents else intents[0]), _EXAMPLES_PLACED
        ):
            for other in confusions_of(self.compiled, example, paths.against, Coverage()):
                if (other.intents, other.words) == (intents, confusion.words) and self.is_own(
                    other
                ):
                    return other._replace(distance=max(other.distance, confusion.distance))
        return None

    def is_own(self, confusion: Confusion) -> bool:
        built_in = self.compiled.grammar.built_in_files
        return not built_in or (
            self.may_be_own(confusion, [side.intent for side in (confusion.a, *confusion.b)])
            and has_own_side(self.compiled, confusion)
        )

    def may_be_own(self, confusion: Confusion, intents: Collection[str]) -> bool:
        """A quick test that leaves out most of what is built in."""
        return not self.compiled.grammar.built_in_files or any(
            self.may_own(span, intent) for span in confusion.spans for intent in intents
        )

    def may_own(self, span: str, intent: str) -> bool:
        return intent in self.own_intents or any(map(self._is_own_word, span.split()))

    @cached_property
    def own_intents(self) -> set[str]:
        grammar = self.compiled.grammar
        return {c.intent for c in grammar.commands if c.position.file not in grammar.built_in_files}

    @cached_property
    def own_words(self) -> set[str]:
        grammar = self.compiled.grammar
        texts = (node for node in self.compiled.nodes if isinstance(node, Text) and node.position)
        own = (
            t.text for t in texts if t.position and t.position.file not in grammar.built_in_files
        )
        return {word for text in set(own) for word in split_words(text, grammar.language)}

    @cached_property
    def _is_own_word(self) -> Callable[[str], bool]:
        """Templates join a name to other letters, and such a word is written nowhere whole."""
        texts = {node.text for node in self.compiled.nodes if isinstance(node, Text)}
        whole = {
            word for text in texts for word in split_words(text, self.compiled.grammar.language)
        }
        own = self.own_words
        return cache(
            lambda word: word in own or (word not in whole and any(part in word for part in own))
        )

    def _shared_texts(self, intents: tuple[str, str]) -> TextSet:
        acceptor = self.compiled.acceptor
        return shared_texts(acceptor, *(acceptor.outcomes_of[intent] for intent in intents))
