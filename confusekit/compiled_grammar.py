"""A grammar with its acceptor, pronunciations and measure, built once and asked many times."""

import re
import threading
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, partial
from math import inf
from typing import Any, TypeAlias, TypeVar, Unpack, cast

from confusekit.arguments import several
from confusekit.automata.acceptor import compile_grammar
from confusekit.automata.pair_search import PairSearch, Roots
from confusekit.distances.options import ScoringOptions, make_scorer
from confusekit.errors import InputError, Position
from confusekit.formats.loading import Paths, Slots, as_paths, load_grammar
from confusekit.grammar import tree
from confusekit.grammar.competition import Outcome, Parse
from confusekit.grammar.matching import Match, Matcher
from confusekit.grammar.model import Command, Grammar
from confusekit.grammar.numbers import number_words
from confusekit.lexicon.pronouncer import Unpronounceable
from confusekit.lexicon.words import Words, split_words
from confusekit.limits import SearchLimits
from confusekit.logs.spelling import GrammarSpelling
from confusekit.results import GrammarSummary, GuessedWord, OpaqueSlot

# Called with the current step and the share of the work that is done.
Progress: TypeAlias = Callable[[str, float], None]
Part = TypeVar("Part")
# The keywords that say how files are read, and so cannot apply to a grammar that is loaded.
READING_OPTIONS = ("slots", "context", "input_format", "columns")


def no_progress(step: str, share: float) -> None:
    pass


class GrammarOptions(ScoringOptions, total=False):
    """The keywords that every call with a grammar takes."""

    slots: Slots
    context: Iterable[str]
    input_format: str | None
    columns: Iterable[str]
    limits: SearchLimits | None


class Compilation:
    """What every question about a grammar starts from. `CompiledGrammar` adds the questions."""

    def __init__(
        self,
        source: Grammar | Paths,
        /,
        *,
        slots: Slots = None,
        context: Iterable[str] = (),
        input_format: str | None = None,
        columns: Iterable[str] = (),
        limits: SearchLimits | None = None,
        progress: Progress | None = None,
        **options: Unpack[ScoringOptions],
    ) -> None:
        progress = progress or no_progress
        self._parts: dict[object, object] = {}
        self._lock = threading.RLock()
        self._reread: Callable[[], Compilation] | None = None
        if not isinstance(source, Grammar):
            paths = as_paths(source)
            reading: dict[str, Any] = {"slots": slots, "input_format": input_format}
            reading |= {"context": several(context), "columns": several(columns)}
            self._reread = partial(Compilation, paths, limits=limits, **reading, **options)
            source = load_grammar(paths, language=options.get("language"), **reading)
        elif slots or context or input_format or columns:
            raise InputError(
                "give slots, context, input_format and columns where the grammar is loaded"
            )
        self.grammar = source
        self.scorer = make_scorer(source, **options)
        progress("compiling", 0.1)
        self.acceptor = compile_grammar(source, limits)
        self.limits, self.competition = self.acceptor.limits, self.acceptor.competition
        self.parses = lru_cache(2**18)(self.acceptor.parses)
        self.taking = lru_cache(2**14)(self._taking)
        self.match = lru_cache(2**15)(self._match)
        self.intents_in = lru_cache(2**12)(self._intents_in)
        self.matcher = Matcher(source.language)
        self.vocabulary = self.acceptor.vocabulary()
        progress("pronouncing", 0.2)
        try:
            self.entries = self.scorer.pronouncer.entries(self.vocabulary)
        except Unpronounceable as error:
            raise InputError(error.cause, self.position_of(error.word)) from None
        self.guessed = {entry.word: entry for entry in self.entries if entry.guessed}
        # The usual pronunciation of each word.
        self.phones = {entry.word: entry.pronunciations[0] for entry in self.entries}

    def part(self, build: "Callable[[Compilation], Part]") -> Part:
        """What `build` makes of this grammar, made once."""
        with self._lock:
            if build not in self._parts:
                self._parts[build] = build(self)
            return cast(Part, self._parts[build])

    def reread(self) -> "Compilation":
        """The same files with the same options, as they are now."""
        if self._reread is None:
            raise InputError("this needs the grammar's files, and it was given in memory")
        return self._reread()

    @property
    def search(self) -> PairSearch:
        """Sets each command against all that it can be taken for."""
        return self.part(Compilation._search)

    def _search(self) -> PairSearch:
        acceptor, root = self.acceptor, self.acceptor.root
        # Something is always somewhat like a chain, or like a wildcard's other words.
        thresholds = self.scorer.additive.measure.thresholds
        roots = [
            Roots(root, root, "command", inf),
            Roots(
                acceptor.wildcard_root(self.grammar.commands), root, "wildcard", thresholds.medium
            ),
            Roots(acceptor.wildcard_chain_root(root, self.grammar.commands), root, "wildcard", 0),
            Roots(root, acceptor.chain_root(root, root), "chain", thresholds.medium),
        ]
        return PairSearch(acceptor, self.scorer.additive.edits, roots)

    @cached_property
    def sentences(self) -> list[Words]:
        """All of them, so only for a grammar that is known to be small."""
        return list(self.acceptor.sentences())

    @cached_property
    def spelling(self) -> GrammarSpelling:
        """Rewrites a transcript in the grammar's own words."""
        return GrammarSpelling(self.grammar.language, self.vocabulary, self.taking)

    def _taking(self, words: Words) -> list[Parse]:
        """The meanings of real words, of which wildcards and open slots may take some."""
        return [p for found in self.acceptor.with_wildcards(words) for p in self.parses(found)]

    @cached_property
    def number_words(self) -> dict[str, str | None]:
        return number_words(self.nodes)

    @cached_property
    def summary(self) -> GrammarSummary:
        grammar, sentences = self.grammar, self.acceptor.sentence_count()
        opaque: dict[tuple[str, bool], Position] = {}
        for node in self.nodes:
            if isinstance(node, tree.Opaque):
                opaque.setdefault(
                    (node.missing_list or node.slot or "*", not node.missing_list), node.position
                )
        unread = tree.above_opaque(self.nodes, wildcards=False)
        return GrammarSummary(
            format=grammar.format,
            meaning=grammar.meaning,
            files=tuple(dict.fromkeys(command.position.file for command in grammar.commands)),
            templates=len(grammar.commands),
            intents=len({command.intent for command in grammar.commands}),
            words=len(self.vocabulary),
            sentences=sentences,
            opaque_sentences=sentences - self.acceptor.sentence_count(with_opaque=False)
            if opaque
            else 0,
            opaque_slots=tuple(
                OpaqueSlot(*key, position) for key, position in sorted(opaque.items())
            ),
            guessed_words=tuple(
                GuessedWord(word, " ".join(entry.pronunciations[0]), self.position_of(word))
                for word, entry in self.guessed.items()
            ),
            notes=grammar.notes,
            unread_templates=sum(command.body in unread for command in grammar.commands),
            built_in_files=dict(grammar.built_in_files),
            managed_files=dict(grammar.managed_files),
        )

    def position_of(self, word: str) -> Position:
        """Where the word is first written; for one joined from fragments, its longest."""
        positions = self._positions
        for size in range(len(word), 0, -1):
            for start in range(len(word) - size + 1):
                if word[start : start + size] in positions:
                    return positions[word[start : start + size]]
        return self.grammar.commands[0].position

    @property
    def nodes(self) -> list[tree.Expression]:
        return self.grammar.nodes

    @cached_property
    def commands(self) -> dict[Outcome, list[Command]]:
        commands: dict[Outcome, list[Command]] = {}
        for command in self.grammar.commands:
            commands.setdefault(self.competition.outcome_of(command), []).append(command)
        return commands

    def _match(self, words: Words, parse: Parse) -> Match:
        """A template that gives the words this parse."""
        return next(self.matcher.matches(self.commands[parse.outcome], words, parse.interpretation))

    def _intents_in(self, outcomes: int) -> frozenset[str]:
        """Of a set of bits."""
        bits = re.finditer("1", f"{outcomes:b}"[::-1])
        return frozenset(self.acceptor.outcomes[bit.start()].intent for bit in bits)

    @cached_property
    def _positions(self) -> dict[str, Position]:
        firsts: dict[str, Position] = {}
        for node in self.nodes:
            if isinstance(node, tree.Text) and node.position:
                firsts.setdefault(node.text, node.position)
        return {
            word: position
            for text, position in reversed(firsts.items())
            for word in split_words(text, self.grammar.language)
        }
