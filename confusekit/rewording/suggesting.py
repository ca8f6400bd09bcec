"""Ranks wordings for a new or renamed command by their distance from all that competes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import inf
from typing import NamedTuple, Unpack

import numpy as np

from confusekit.arguments import several
from confusekit.automata.nearest import ClosestSearch, Walk
from confusekit.automata.phrase_costs import Probe
from confusekit.compiled_grammar import Compilation, GrammarOptions, Progress, no_progress
from confusekit.confusions.describe import sentence
from confusekit.confusions.model import Parsed
from confusekit.confusions.spans import differing_spans
from confusekit.distances.edits import AlignedPhones
from confusekit.errors import InputError
from confusekit.files.nodes import unknown
from confusekit.formats.loading import Paths
from confusekit.grammar import tree
from confusekit.grammar.competition import Outcome, Parse
from confusekit.grammar.context import Condition, Context
from confusekit.grammar.model import Grammar, Interpretation
from confusekit.lexicon.words import Words, split_words
from confusekit.measures.costs import Risk
from confusekit.results import Kind, Sentence
from confusekit.rewording.basis import Basis, basis_of
from confusekit.rewording.proposals import Proposals

DEFAULT_RIVALS = 3
# A grammar of up to this many sentences is listed, which is exact under every measure.
MAX_LISTED = 2000
# Meanings that the default measure proposes to one that the search cannot use.
_RERANKED = 200
# Less than any two distances differ by.
_STEP = 1e-5


@dataclass(frozen=True)
class Rival:
    """A sentence of the grammar that `said` may be taken for. `said` is side `a` of the phones."""

    said: str
    sentence: Sentence
    kind: Kind
    distance: float
    risk: Risk
    alignment: tuple[AlignedPhones, ...]


@dataclass(frozen=True)
class Suggestion:
    """`distance` and `risk` are those of the nearest rival. Without a rival it is `None`."""

    text: str
    distance: float | None
    risk: Risk
    rivals: tuple[Rival, ...]


@dataclass(frozen=True)
class Suggestions:
    """The safest candidate comes first."""

    candidates: tuple[Suggestion, ...]
    replaced: tuple[str, ...]
    exact: bool
    basis: Basis


class _Found(NamedTuple):
    said: Words
    parts: tuple[Parsed, ...]

    @property
    def heard(self) -> Words:
        return tuple(word for part in self.parts for word in part.words)


def suggest(
    source: Compilation | Grammar | Paths,
    phrases: Iterable[str],
    /,
    *,
    replace: Iterable[str] = (),
    state: Iterable[str] = (),
    top: int = DEFAULT_RIVALS,
    progress: Progress | None = None,
    **options: Unpack[GrammarOptions],
) -> Suggestions:
    """Rank phrases or templates, each with its `top` nearest meanings in the grammar.

    `replace` names the intents or sentences that the phrases are for, which are then no rivals. The
    phrases are active in each `state`, else where the replaced commands are, else everywhere.
    """
    texts = several(phrases)
    if not texts:
        raise InputError("give at least one phrase to try")
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    progress = progress or no_progress
    compiled = (
        source
        if isinstance(source, Compilation)
        else Compilation(source, progress=progress, **options)
    )
    with tree.nesting_limit(compiled.grammar.commands[0].position):
        field = _Field(compiled, several(replace), several(state))
        proposals = Proposals(compiled)
        sentences = list(map(proposals.sentences, texts))
        ranked = []
        for number, (text, ways) in enumerate(zip(texts, sentences, strict=True)):
            progress("searching", 0.3 + 0.7 * number / len(texts))
            ranked.append(_suggestion(text, field.rivals(ways, top)))
    ranked.sort(key=lambda s: _closeness(s.rivals[0]) if s.rivals else (True, inf), reverse=True)
    basis = basis_of(
        compiled.scorer, (way for ways in sentences for way in ways), compiled.grammar.notes
    )
    exact = field.is_listed or compiled.scorer.measure.additive
    return Suggestions(tuple(ranked), field.replaced, exact, basis)


def _suggestion(text: str, rivals: tuple[Rival, ...]) -> Suggestion:
    if not rivals:
        return Suggestion(text, None, "low", ())
    return Suggestion(text, rivals[0].distance, rivals[0].risk, rivals)


def _closeness(rival: Rival) -> tuple[bool, float]:
    return rival.kind not in ("same-text", "homophones"), rival.distance


class _Field:
    """The sentences that compete with the new command."""

    def __init__(self, compiled: Compilation, replace: list[str], states: list[str]) -> None:
        self.compiled, self.scorer, acceptor = compiled, compiled.scorer, compiled.acceptor
        contexts = {
            acceptor.competition.outcome_of(c).context: c.context for c in compiled.grammar.commands
        }
        intents = dict.fromkeys(outcome.intent for outcome in acceptor.outcomes)
        self._intents = {name for name in replace if name in intents}
        parses = [r for text in replace if text not in intents for r in self._read(text, intents)]
        self._meanings = {parse.interpretation for parse in parses}
        self.replaced = tuple(sorted({*self._intents, *map(str, self._meanings)}))
        own = [o for o in acceptor.outcomes if o.intent in self._intents]
        own += [parse.outcome for parse in parses]
        where = _in_states(states, contexts.values()) or {contexts[o.context] for o in own}
        self._active = {n for n, c in contexts.items() if not where or any(map(c.meets, where))}
        self.is_listed = compiled.grammar.is_phrase_list or acceptor.sentence_count() <= MAX_LISTED
        self._chains = any(outcome.leads_chain for outcome in acceptor.outcomes)

    def rivals(self, sentences: list[Words], top: int) -> tuple[Rival, ...]:
        """The nearest sentence of each of the `top` nearest meanings."""
        found = list(self._among_listed(sentences, top)) if self.is_listed else []
        for said in sentences if self._chains or not self.is_listed else ():
            probe = self._search.probe(said)
            if not self.is_listed:
                near = Walk(self._search, probe, self._is_wanted).neighbours()
                count = top if self.scorer.measure.additive else max(top, _RERANKED)
                rivals = (Parsed(n.words, n.parse) for n in near if self._is_rival(n.parse))
                found += [_Found(said, (rival,)) for rival in _first_meanings(rivals, count)]
            if self._chains:
                found += self._chain(said, probe, found)
        best: dict[tuple[Interpretation, ...], _Found] = {}
        for entry in sorted(found, key=self._rank):
            best.setdefault(tuple(part.parse.interpretation for part in entry.parts), entry)
        return tuple(map(self._describe, islice(best.values(), top)))

    def _read(self, text: str, intents: dict[str, None]) -> list[Parse]:
        parses = self.compiled.parses(split_words(text))
        if not parses:
            raise InputError(unknown("intent or sentence to replace", text, intents))
        return parses

    def _is_wanted(self, outcome: Outcome) -> bool:
        return outcome.context in self._active and outcome.intent not in self._intents

    def _is_rival(self, parse: Parse) -> bool:
        return self._is_wanted(parse.outcome) and parse.interpretation not in self._meanings

    @cached_property
    def _search(self) -> ClosestSearch:
        return ClosestSearch(self.compiled.acceptor, self.scorer.additive.edits.alphabet)

    @cached_property
    def _listed(self) -> list[Words]:
        return list(self.compiled.acceptor.sentences())

    def _among_listed(self, sentences: list[Words], top: int) -> Iterator[_Found]:
        for said in sentences:
            distances = self.scorer.matrix([said], self._listed)[0]
            if not self.scorer.measure.symmetric:
                distances[self.scorer.additive.matrix([said], self._listed)[0] == 0] = -1
            order = np.argsort(distances, kind="stable")[: np.isfinite(distances).sum()]
            nearest = map(self._listed.__getitem__, order)
            near = (Parsed(words, r) for words in nearest for r in self.compiled.parses(words))
            rivals = (rival for rival in near if self._is_rival(rival.parse))
            yield from (_Found(said, (rival,)) for rival in _first_meanings(rivals, top))

    def _chain(self, said: Words, probe: Probe, found: list[_Found]) -> list[_Found]:
        """The nearest two commands in a row, if they are a risk and nearer than all found."""
        additive, competes = self.scorer.additive, self.compiled.acceptor.competition.table
        known = min((additive.distance(f.said, f.heard) for f in found), default=inf)
        bound = min(known - _STEP, additive.measure.thresholds.medium)
        chains: list[tuple[float, int, tuple[Parsed, Parsed]]] = []
        seconds = Walk(self._search, probe, lambda o: o.ends_chain and self._is_wanted(o))
        firsts = Walk(
            self._search, probe, lambda o: o.leads_chain and self._is_wanted(o), seconds.from_root
        )
        for first in firsts.neighbours():
            if first.distance > bound + _STEP / 2:
                break
            spent = first.distance - float(seconds.from_root[first.end]) / self._search.scale
            for second in seconds.neighbours(first.end) if self._is_rival(first.parse) else ():
                if spent + second.distance > bound + _STEP / 2:
                    break
                contexts = first.parse.outcome.context, second.parse.outcome.context
                if competes[contexts] and self._is_rival(second.parse):
                    parts = Parsed(first.words, first.parse), Parsed(second.words, second.parse)
                    bound = round(spent + second.distance, 6)
                    chains.append((bound, sum(p.parse.outcome.priority for p in parts), parts))
        # Of equal chains, that of the most general commands explains the most.
        return [_Found(said, min(chains, key=lambda chain: chain[:2])[2])] if chains else []

    def _rank(self, found: _Found) -> tuple[bool, float, bool, int]:
        said, heard = found.said, found.heard
        differ = not self.scorer.are_homophones(said, heard)
        priority = found.parts[0].parse.outcome.priority
        return differ, self.scorer.distance(said, heard), said != heard, priority

    def _describe(self, found: _Found) -> Rival:
        said, heard = found.said, found.heard
        differ, distance, *_ = self._rank(found)
        kind: Kind = "sounds-alike" if differ else "same-text" if said == heard else "homophones"
        spans = [right for _, right in differing_spans(said, heard)] or [(0, len(heard))]
        return Rival(
            " ".join(said),
            sentence(self.compiled, found.parts, spans),
            "chain" if found.parts[1:] else kind,
            distance,
            self.scorer.risk(said, heard),
            tuple(self.scorer.align(said, heard)),
        )


def _in_states(states: list[str], contexts: Iterable[Context]) -> set[Context]:
    cases = (case for context in contexts for case in context.cases)
    known = sorted({value for case in cases for key, value, _ in case if key == "state"})
    for state in states:
        if state not in known:
            raise InputError(unknown("state", state, known))
    return {Context.any_of([Condition("state", state)]) for state in states}


def _first_meanings(sentences: Iterable[Parsed], count: int) -> list[Parsed]:
    firsts: dict[Interpretation, Parsed] = {}
    for said in sentences:
        firsts.setdefault(said.parse.interpretation, said)
        if len(firsts) == count:
            break
    return list(firsts.values())
