"""Ranks wordings for a new or renamed command by their distance from all that competes."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf
from typing import Unpack

from confusekit.arguments import several
from confusekit.compiled_grammar import Compilation, GrammarOptions, Progress, no_progress
from confusekit.confusions.describe import sentence
from confusekit.confusions.spans import differing_spans, masked
from confusekit.distances.edits import AlignedPhones
from confusekit.errors import InputError
from confusekit.formats.loading import Paths
from confusekit.grammar import tree
from confusekit.grammar.model import Grammar
from confusekit.lexicon.words import Words
from confusekit.listing import listed
from confusekit.measures.costs import Risk
from confusekit.results import Kind, Sentence
from confusekit.rewording.checking import RANK_COST
from confusekit.rewording.naming import among_names, in_sentences
from confusekit.rewording.phrase_templates import PhraseTemplates
from confusekit.rewording.proposing import Origin, Proposal, proposals
from confusekit.rewording.provenance import Provenance, grammar_notes, provenance_of
from confusekit.rewording.replaced import Name, Replaced, names_of
from confusekit.rewording.rivals import Near, Rivals
from confusekit.rewording.syllables import count_syllables
from confusekit.tabular import Tabular

DEFAULT_RIVALS = 3
_MOST_PROPOSED, _MOST_TRIED = 8, 40
# A free choice has to be learned, so it comes after wordings of this many more syllables.
_FREE_CHOICE_COST = 3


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
    syllables: int
    origin: Origin


@dataclass(frozen=True, repr=False)
class Suggestions(Tabular):
    """Of given phrases the safest comes first; of proposed ones, which are all safe, the best.

    `exact` says that no rival is nearer than those found.
    """

    candidates: tuple[Suggestion, ...]
    replaced: tuple[str, ...]
    exact: bool
    # The short name of each file that the user cannot edit.
    built_in_files: dict[str, str]
    basis: Provenance

    def to_rows(self) -> list[dict[str, object]]:
        """A row for each candidate, with its nearest rival."""
        return [
            {name: value for name, value in vars(candidate).items() if name != "rivals"}
            | {"rival": candidate.rivals[0].sentence.text if candidate.rivals else ""}
            for candidate in self.candidates
        ]

    def _headline(self) -> str:
        return listed([f"{c.text!r} ({c.risk} risk)" for c in self.candidates], 3) or "none"


def suggest(
    source: Compilation | Grammar | Paths,
    phrases: Iterable[str] = (),
    /,
    *,
    replace: Iterable[str] = (),
    state: Iterable[str] = (),
    top: int = DEFAULT_RIVALS,
    progress: Progress | None = None,
    **options: Unpack[GrammarOptions],
) -> Suggestions:
    """Rank wordings by their nearest rivals in a grammar or, without phrases, propose some.

    Args:
        source: A grammar, or files and folders.
        phrases: Phrases, or templates with the grammar's slots and rules.
        replace: What the wordings are for, which is then no rival: intents, sentences, or a slot's
            value such as a device's name. For a value, the wordings are new names.
        state: Where the wordings are active. Default: where the replaced commands are, else
            everywhere.
        top: How many rivals to find for each wording.
        progress: Called with the current step and the share done.
        **options: Those of `CompiledGrammar`.

    Returns:
        The `candidates`, each with its risk and its rivals.

    Raises:
        InputError: There is neither a phrase nor anything to replace, or one cannot be used.
    """
    texts, progress = several(phrases), progress or no_progress
    if not texts and not (replace := several(replace)):
        raise InputError("give at least one phrase to try, or something to replace")
    if top < 1:
        raise InputError(f"top must be at least 1, not {top}")
    compiled = source
    if not isinstance(compiled, Compilation):
        compiled = Compilation(compiled, progress=progress, **options)
    with tree.nesting_limit(compiled.grammar.commands[0].position):
        ranking = _Ranking(Replaced(compiled, several(replace), several(state)), top, progress)
        candidates = ranking.given(texts) if texts else ranking.proposed()
    notes = [*ranking.notes, *compiled.part(grammar_notes)]
    return Suggestions(
        tuple(candidates),
        ranking.replaced.labels,
        not ranking.notes and not compiled.summary.unread_templates,
        dict(compiled.grammar.built_in_files),
        provenance_of(compiled.scorer, ranking.said, notes),
    )


def _own_names(compiled: Compilation) -> list[Name]:
    built_in = compiled.grammar.built_in_files
    names = compiled.part(names_of)
    return [
        name for name in names if name.text.position and name.text.position.file not in built_in
    ]


class _Ranking:
    def __init__(self, replaced: Replaced, top: int, progress: Progress) -> None:
        self.replaced, self.top, self.progress = replaced, top, progress
        self.compiled, self.scorer = replaced.compiled, replaced.compiled.scorer
        self.rivals = Rivals(self.compiled, replaced.purpose)
        self.said: list[Words] = []
        # Why a nearer rival may exist.
        self.notes: list[str] = []
        if not self.rivals.exact:
            self.notes.append("the default measure chose the rivals that this one ranks")
        if replaced.names:
            self.notes.append("a name is tried in its six shortest templates, not in all")

    def given(self, texts: list[str]) -> list[Suggestion]:
        templates, ranked = self.compiled.part(PhraseTemplates), []
        sentences = list(map(templates.sentences, texts))
        for number, (text, ways) in enumerate(zip(texts, sentences, strict=True)):
            self.progress("searching", 0.3 + 0.7 * number / len(texts))
            ranked.append(self._suggestion(text, ways, "given"))
        return sorted(ranked, key=_safety, reverse=True)

    def proposed(self) -> list[Suggestion]:
        """The shortest and most natural that are safe."""

        def cost(proposal: Proposal) -> float:
            free = _FREE_CHOICE_COST * (proposal.origin == "free choice")
            syllables = count_syllables(self.scorer.pronouncer, proposal.words)
            return syllables + RANK_COST * proposal.rank + free

        safe: list[Suggestion] = []
        for number, proposal in enumerate(sorted(proposals(self.replaced), key=cost)[:_MOST_TRIED]):
            self.progress("searching", 0.3 + 0.7 * number / _MOST_TRIED)
            suggestion = self._suggestion(proposal.text, [proposal.words], proposal.origin)
            if suggestion.risk == "low":
                safe.append(suggestion)
            if len(safe) == _MOST_PROPOSED:
                break
        if not self.replaced.names and any("{" in suggestion.text for suggestion in safe):
            self.notes.append("each slot is tried with one value; give the wording to try all")
        return safe

    def _suggestion(self, text: str, ways: list[Words], origin: Origin) -> Suggestion:
        self.said += ways
        found = (near for said in ways for near in self._nearest(said))
        rivals = tuple(map(self._rival, self.rivals.best(found, self.top)))
        syllables = min(count_syllables(self.scorer.pronouncer, said) for said in ways)
        if not rivals:
            return Suggestion(text, None, "low", (), syllables, origin)
        return Suggestion(text, rivals[0].distance, rivals[0].risk, rivals, syllables, origin)

    def _nearest(self, said: Words) -> list[Near]:
        compiled, replaced, purpose = self.compiled, self.replaced, self.rivals.purpose
        if replaced.names:
            slots = {name.slot for name in replaced.names}
            names = compiled.part(names_of)
            others = [n for n in names if n.slot in slots and n[:2] not in purpose.values]
            return [
                *among_names(compiled, said, others, self.top),
                *in_sentences(compiled, said, replaced.names[0], purpose, self.top),
            ]
        found = self.rivals.nearest(said, self.top)
        if not (replaced.intents or replaced.sentences or replaced.contexts):
            # A name that is taken counts too. Who adds to built-in sentences mostly tries names.
            is_home = bool(compiled.grammar.built_in_files)
            radius = self.scorer.measure.thresholds.medium * is_home
            found += among_names(compiled, said, compiled.part(_own_names), 1, radius)
        return found

    def _rival(self, near: Near) -> Rival:
        said, heard = near.said, near.heard
        kind: Kind = "same-text" if masked(said) == masked(heard) else "sounds-alike"
        if kind != "same-text" and self.scorer.are_homophones(said, heard):
            kind = "homophones"
        spans = [right for _, right in differing_spans(said, heard)] or [(near.start, len(heard))]
        return Rival(
            " ".join(said),
            sentence(self.compiled, near.parts, spans),
            "chain" if near.parts[1:] else "wildcard" if near.is_swallowed else kind,
            self.scorer.distance(said, heard),
            "high"
            if kind != "sounds-alike"
            else self.scorer.measure.thresholds.risk(near.distance),
            tuple(self.scorer.align(said, heard)),
        )


def _safety(suggestion: Suggestion) -> tuple[bool, float]:
    if not suggestion.rivals:
        return True, inf
    nearest = suggestion.rivals[0]
    return nearest.kind not in ("same-text", "homophones", "wildcard"), nearest.distance
