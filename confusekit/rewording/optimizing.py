"""Chooses the wordings with the least predicted confusion."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Unpack

from confusekit.arguments import several
from confusekit.compiled_grammar import READING_OPTIONS, Compilation, GrammarOptions
from confusekit.distances.options import make_scorer
from confusekit.errors import InputError, Position
from confusekit.formats.loading import Paths
from confusekit.grammar.model import DEFAULT_LANGUAGE, Command, Grammar
from confusekit.grammar.tree import Text
from confusekit.lexicon.languages import resolve_language
from confusekit.lexicon.pronouncer import Unpronounceable
from confusekit.lexicon.words import split_words
from confusekit.rewording.candidates import (
    list_candidates,
    load_candidates,
)
from confusekit.rewording.pins import pinned_by
from confusekit.rewording.provenance import Provenance, grammar_notes, provenance_of
from confusekit.rewording.selections import Chooser, Selection, Trade, WordingPair
from confusekit.rewording.wordings import SAMPLE
from confusekit.tabular import Tabular


@dataclass(frozen=True, repr=False)
class Optimization(Tabular):
    """`before` has the wordings that are listed first; `exact` says that `after` is the best."""

    # From each meaning to its wording in `after`.
    choice: dict[str, str]
    before: Selection
    after: Selection
    exact: bool
    # Synonyms (side `a`) to drop if the others are kept, each with the rival that it sounds like.
    droppable: tuple[WordingPair, ...]
    # From the shortest choice to the one that is best at any length.
    trades: tuple[Trade, ...]
    candidates: int
    pick: int | None
    basis: Provenance

    def to_rows(self) -> list[dict[str, object]]:
        """A row for each chosen wording."""
        return [vars(w) | {"position": str(w.position)} for w in self.after.wordings]

    def _headline(self) -> str:
        return f"{len(self.after.wordings):,} of {self.candidates:,} wordings"


def optimize(
    source: Grammar | Paths | Mapping[str, object],
    /,
    *,
    pick: int | None = None,
    pin: Iterable[str] = (),
    syllables: float | None = None,
    grammar: Compilation | Grammar | Paths | None = None,
    replace: Iterable[str] = (),
    **options: Unpack[GrammarOptions],
) -> Optimization:
    """Choose a wording for each meaning or, with `pick`, that many of the meanings as well.

    Args:
        source: A grammar, or a mapping from names to candidates.
        pick: How many of the meanings to keep.
        pin: Wordings that stay, names whose first wording stays, or `name=wording`.
        syllables: The most syllables that a chosen wording may have on average.
        grammar: The grammar that the choice must live in. Candidates replace its intents and slot
            values of the same name.
        replace: Further intents, values or slots of `grammar` that the choice replaces.
        **options: Those of `CompiledGrammar`. With `grammar`, `slots` and `context` are for it.

    Returns:
        The `choice`, the closest pairs `before` and `after`, and the `trades` for syllables.

    Raises:
        InputError: A file or an option cannot be used, or no choice has so few syllables.
    """
    scoring: dict[str, Any] = dict(options)
    reading = {key: scoring.pop(key, None) for key in READING_OPTIONS}
    around = {key: v for key in ("slots", "context") if grammar and (v := reading.pop(key))}
    limits = scoring.pop("limits", None)
    if grammar and not isinstance(grammar, Compilation):
        grammar = Compilation(grammar, limits=limits, **around, **scoring)
    compiled = grammar if isinstance(grammar, Compilation) else None
    if not compiled and (replace := several(replace)):
        raise InputError("replace needs the grammar in which to replace")
    language = scoring.get("language") or (compiled.grammar.language if compiled else None)
    listing = load_candidates(source, language, **reading)
    scorer = compiled.scorer if compiled else make_scorer(listing, **scoring)
    candidates = list_candidates(listing, with_values=pick is None)
    pinned = {number for text in several(pin) for number in pinned_by(text, candidates)}
    try:
        chooser = Chooser(scorer, candidates, pinned, listing.text_is_meaning)
        if compiled:
            chooser.live_in(compiled, several(replace), listing)
    except Unpronounceable as error:
        users = (c for c in candidates if any(error.word in words for words in c.sentences))
        raise InputError(error.cause, next(users, candidates[0]).position) from None
    groups = chooser.one_each() if pick is None else chooser.pick(pick)
    (after, proved), trades = chooser.solved(groups, syllables)
    notes = [*listing.notes, *(grammar_notes(compiled) if compiled else ())]
    if sampled := any(candidate.sampled for candidate in candidates):
        notes.append(f"a wording with many sentences is judged by up to {SAMPLE} of them")
    if pick is None and len(after) == len(candidates):
        notes.append("nothing to choose: list several wordings for a meaning, or use --pick K")
    result = chooser.selection(after)
    choice: dict[str, str] = {}
    for wording in result.wordings:
        choice.setdefault(wording.meaning, wording.text)
    return Optimization(
        choice=choice,
        before=chooser.selection(chooser.firsts()[:pick]),
        after=result,
        exact=proved and not sampled,
        droppable=chooser.droppable(after) if pick is None else (),
        trades=trades,
        candidates=len(candidates),
        pick=pick,
        basis=provenance_of(scorer, (w for c in candidates for w in c.sentences), notes),
    )


def most_distinct(
    phrases: Iterable[str],
    k: int,
    /,
    *,
    pin: Iterable[str] = (),
    syllables: float | None = None,
    grammar: Compilation | Grammar | Paths | None = None,
    replace: Iterable[str] = (),
    **options: Unpack[GrammarOptions],
) -> list[str]:
    """The `k` phrases that are least confused, in the order given.

    The other arguments and the errors are those of `optimize`.
    """
    place = Position("<phrases>")
    commands = tuple(Command(text, Text(text), place) for text in several(phrases))
    if not commands:
        raise InputError("give at least one phrase to pick from")
    for command in commands:
        if not split_words(command.intent):
            raise InputError(f"{command.intent!r} has nothing to pronounce")
    language = resolve_language(options.get("language") or DEFAULT_LANGUAGE)
    listing = Grammar(commands, language, "phrases", is_phrase_list=True)
    result = optimize(
        listing, pick=k, pin=pin, syllables=syllables, grammar=grammar, replace=replace, **options
    )
    return list(result.choice)
