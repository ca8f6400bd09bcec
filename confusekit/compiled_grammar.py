"""A grammar with its automaton and its scorer: what every analysis starts from."""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import TypeAlias, Unpack

from confusekit.automata.acceptor import Outcome, Reading, compile_grammar
from confusekit.distances.options import ScoringOptions, make_scorer
from confusekit.errors import InputError, Position
from confusekit.formats.loading import Paths, Slots, load_grammar
from confusekit.grammar import tree
from confusekit.grammar.matching import Match, Matcher
from confusekit.grammar.model import Command, Grammar
from confusekit.lexicon.pronouncer import Unpronounceable
from confusekit.lexicon.words import Words, split_words
from confusekit.results import GrammarSummary, GuessedWord, OpaqueSlot

# Called with the current step and the share of the work that is done.
Progress: TypeAlias = Callable[[str, float], None]


class Study:
    def __init__(
        self,
        source: Grammar | Paths,
        slots: Slots = None,
        context: Iterable[str] = (),
        progress: Progress | None = None,
        **options: Unpack[ScoringOptions],
    ) -> None:
        self.progress = progress or (lambda step, share: None)
        if not isinstance(source, Grammar):
            source = load_grammar(
                source, language=options.get("language"), slots=slots, context=context
            )
        elif slots or context:
            raise InputError("give slots and context where the grammar is loaded")
        self.grammar = source
        self.scorer = make_scorer(source, **options)
        self.progress("compiling", 0.1)
        self.automaton = compile_grammar(source)
        self.readings = lru_cache(2**16)(self.automaton.readings)
        self.match = lru_cache(2**15)(self._match)
        self.matcher = Matcher(source.language)
        self.vocabulary = self.automaton.vocabulary()
        self.progress("pronouncing", 0.2)
        try:
            entries = self.scorer.pronouncer.entries(self.vocabulary)
        except Unpronounceable as error:
            raise InputError(error.cause, self.position_of(error.word)) from None
        self.guessed = {entry.word: entry for entry in entries if entry.guessed}

    def summary(self) -> GrammarSummary:
        grammar, sentences = self.grammar, self.automaton.sentence_count()
        opaque: dict[tuple[str, bool], Position] = {}
        for node in self.nodes:
            if isinstance(node, tree.Opaque):
                opaque.setdefault(
                    (node.missing_list or node.slot or "*", not node.missing_list), node.position
                )
        return GrammarSummary(
            format=grammar.format,
            meaning=grammar.meaning,
            files=tuple(dict.fromkeys(command.position.file for command in grammar.commands)),
            templates=len(grammar.commands),
            intents=len({command.intent for command in grammar.commands}),
            words=len(self.vocabulary),
            sentences=sentences,
            opaque_sentences=sentences - self.automaton.sentence_count(with_opaque=False)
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
        )

    def _match(self, words: Words, reading: Reading) -> Match:
        """A template that gives the words this reading."""
        commands = self._commands[reading.outcome]
        return next(self.matcher.matches(commands, words, reading.interpretation))

    def position_of(self, word: str) -> Position:
        """Where the word is first written; for one joined from fragments, its longest."""
        spans = (
            (start, start + size)
            for size in range(len(word), 0, -1)
            for start in range(len(word) - size + 1)
        )
        found = (self._positions.get(word[start:end]) for start, end in spans)
        return next(filter(None, found), self.grammar.commands[0].position)

    @cached_property
    def _commands(self) -> dict[Outcome, list[Command]]:
        commands: dict[Outcome, list[Command]] = {}
        for command in self.grammar.commands:
            commands.setdefault(self.automaton.outcome_of(command), []).append(command)
        return commands

    @cached_property
    def nodes(self) -> list[tree.Expression]:
        return tree.nodes_under(command.body for command in self.grammar.commands)

    @cached_property
    def _positions(self) -> dict[str, Position]:
        return {
            word: node.position
            for node in reversed(self.nodes)
            if isinstance(node, tree.Text) and node.position
            for word in split_words(node.text)
        }
