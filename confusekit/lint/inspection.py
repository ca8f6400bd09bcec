"""Applies the rules to one grammar."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from confusekit.compiled_grammar import Progress, Study
from confusekit.confusions.causes import Cause
from confusekit.confusions.findings import Describer
from confusekit.errors import Position
from confusekit.formats.loading import load_grammar
from confusekit.grammar.model import Command, Grammar
from confusekit.grammar.tree import Text, nesting_limit, nodes_under
from confusekit.lexicon import dictionary
from confusekit.lexicon.words import split_words
from confusekit.lint.confusions import Confusion, ConfusionSearch
from confusekit.lint.ordering import in_canonical_order
from confusekit.lint.results import Identity, Problem, canonical
from confusekit.lint.settings import Target
from confusekit.listing import listed
from confusekit.results import Finding, GuessedWord, Sentence

# A file with more guessed words than this gets one problem for them all.
GUESSES_IN_A_FILE = 5


class Inspection:
    def __init__(
        self, target: Target, grammar: Grammar | None = None, progress: Progress | None = None
    ) -> None:
        self.target = target
        options = dict(target.options)
        if grammar is None:
            reading = {key: options.pop(key) for key in ("slots", "context") if key in options}
            grammar = load_grammar(target.paths, language=options.get("language"), **reading)
        self.study = study = Study(in_canonical_order(grammar), progress=progress, **options)
        default = study.scorer.measure.thresholds.lint
        self.threshold = default if target.threshold is None else target.threshold
        self.start = grammar.commands[0].position
        with nesting_limit(self.start):
            with_chains = target.severities["chain"] != "off"
            self.search = ConfusionSearch(study, self.threshold, with_chains)
            self.confusions = self.search.confusions()
        self.summary = summary = study.summary()
        self.notes = list(summary.notes)
        self.slots = {
            Identity("slot", canonical([slot.name])): slot
            for slot in summary.opaque_slots
            if not slot.wildcard
        }
        self.guesses = {Identity("guessed", (g.word,)): g for g in summary.guessed_words}
        # Without a dictionary, guessing is the normal way, unless the user has forbidden it.
        if (
            study.scorer.pronouncer.language != dictionary.LANGUAGE
            and len(self.guesses) > summary.words / 2
            and target.severities["guessed-pronunciation"] != "error"
        ):
            self.notes.append(
                "most words are in no lexicon and were pronounced from their spelling"
            )
            self.guesses = {}
        if not self.search.exact:
            self.notes.append("not exact: the default measure chose the pairs that were scored")
        if repeats := self.search.bounds.repeats:
            self.notes.append(f"open repeats were followed {repeats} times")
        if depth := self.search.bounds.recursion:
            self.notes.append(f"recursion was followed {depth} deep")
        if self.shortfall and target.severities["incomplete-search"] == "off":
            self.notes.append(self.shortfall)

    @property
    def shortfall(self) -> str:
        """Empty if the search reached the threshold."""
        if not (bounds := self.search.bounds).budget_exhausted:
            return ""
        reached = "" if bounds.distance is None else f" at {max(bounds.distance, 0):.2f},"
        return (
            f"the search's budget ran out{reached} below the threshold of {self.threshold:g}, "
            "so confusions may be missing"
        )

    @cached_property
    def rules(self) -> dict[Identity, str]:
        """Everything that was found, with the rule that it breaks."""
        return {
            **{confusion.identity: confusion.rule for confusion in self.confusions},
            **dict.fromkeys(self.guesses, "guessed-pronunciation"),
            **dict.fromkeys(self.slots, "slot-without-values"),
        }

    def problems(self, new: Collection[Identity], before: Study | None) -> Iterator[Problem]:
        """Those of the identities, and of the search. `before` is the grammar's earlier state."""
        families: dict[object, list[Confusion]] = {}
        for confusion in self.confusions:
            if confusion.identity in new:
                families.setdefault(confusion.family, []).append(confusion)
        with nesting_limit(self.start):
            yield from [self._confusion(family, before) for family in families.values()]
        yield from self._guesses({i: guess for i, guess in self.guesses.items() if i in new})
        for identity, slot in self.slots.items():
            if identity in new:
                message = f"{{{slot.name}}} has no values to check; supply them with --slots"
                yield self.problem("slot-without-values", message, slot.position, [identity])
        if self.shortfall:
            message = f"{self.shortfall}; lower the threshold, or check one context at a time"
            yield self.problem("incomplete-search", message, self.start)

    def problem(
        self,
        rule: str,
        message: str,
        position: Position,
        identities: Iterable[Identity] = (),
        **details: Any,
    ) -> Problem:
        severity, name = self.target.severities[rule], self.target.name
        return Problem(
            rule, severity, message, position, name, tuple(sorted(identities)), **details
        )

    def _confusion(self, family: list[Confusion], before: Study | None) -> Problem:
        """One problem for the new members of a family, shown by the best of them."""
        best = self.search.best_of(family)
        example = best.example
        intents = {member.intents for member in family}
        spans = dict.fromkeys(member.cause.spans for member in family if member.identity.words)
        cause = Cause(best.cause.name, example, best.distance, spans=spans)
        cause.intent_pairs.update(intents)
        cause.slots.update(*(member.slots for member in family))
        finding = Describer(self.study).finding(cause)
        here, there = finding.a, finding.b
        if before and _was_there(here, before) and not _was_there(there, before):
            here, there = there, here
        message = _describe(finding, here, there)
        if finding.family:
            message += f"; likewise {listed([quoted(pair) for pair in finding.family])}"
        if further := sorted(intents - {example.intents}):
            lead_in = "also" if example.intents in intents else "now also"
            places = [f"in {a}" if a == b else f"between {a} and {b}" for a, b in further]
            message += f"; {lead_in} {listed(places, 3)}"
        identities = (member.identity for member in family)
        position = self._place_of(best) if best.is_borrowed else here.position
        return self.problem(
            best.rule, message, position, identities, related=there.position, finding=finding
        )

    def _place_of(self, confusion: Confusion) -> Position:
        """The template of the two intents that holds the most of the differing words."""
        words = {word for span in confusion.cause.spans for word in span.split()}

        def held(command: Command) -> int:
            texts = (node.text for node in nodes_under([command.body]) if isinstance(node, Text))
            return len(words.intersection(word for text in texts for word in split_words(text)))

        commands = (c for c in self.study.grammar.commands if c.intent in confusion.intents)
        return best.position if (best := max(commands, key=held, default=None)) else self.start

    def _guesses(self, guesses: Mapping[Identity, GuessedWord]) -> Iterator[Problem]:
        by_file: dict[str, list[Identity]] = {}
        for identity, guess in guesses.items():
            by_file.setdefault(guess.position.file, []).append(identity)
        for group in by_file.values():
            for some in [group] if len(group) > GUESSES_IN_A_FILE else [[one] for one in group]:
                first = min((guesses[identity] for identity in some), key=lambda g: g.position)
                words = listed([quoted(identity.words) for identity in some])
                message = (
                    f"{len(some):,} words of this file are in no lexicon and were guessed: {words}"
                    if len(some) > 1
                    else f"{words} is in no lexicon; guessed /{first.phones}/"
                )
                yield self.problem("guessed-pronunciation", message, first.position, some)


def quoted(words: Iterable[str]) -> str:
    return " / ".join(f'"{word}"' if word else "nothing" for word in dict.fromkeys(words))


def _describe(finding: Finding, here: Sentence, there: Sentence) -> str:
    if finding.kind == "same-text":
        return f'"{here.text}" means both {here.meaning} and {there.meaning} at {there.position}'
    if finding.kind == "chain" and here.text == there.text:
        return (
            f'"{here.text}" is one command ({finding.a.meaning}) and also two in a row '
            f"({finding.b.meaning}); see {there.position}"
        )
    spans = finding.spans if here is finding.a else finding.spans[::-1]
    verb = "is pronounced like" if finding.kind == "homophones" else "sounds like"
    a, b = (
        f'"{side.text}"' + (f" ({side.meaning})" if str(side.meaning) != side.text else "")
        for side in (here, there)
    )
    head = "" if spans == (here.text.lower(), there.text.lower()) else f"{quoted(spans)}: "
    return f"{head}{a} {verb} {b} at {there.position}, distance {finding.distance:.2f}"


def _was_there(side: Sentence, before: Study) -> bool:
    readings = before.readings(split_words(side.text))
    return any(reading.interpretation.intent == side.intent for reading in readings)
