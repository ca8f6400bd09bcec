"""Runs the search that suits a grammar, and folds its pairs of sentences into causes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import cycle, islice
from math import inf, isinf

from confusekit.automata.pair_search import WORK_BUDGET, GrammarSearch, Lead
from confusekit.compiled_grammar import Study
from confusekit.confusions.clashes import Clash, Judge
from confusekit.confusions.folding import Folder
from confusekit.confusions.naming import CauseName, name_cause
from confusekit.errors import InputError
from confusekit.grammar.tree import OPEN_REPEATS, RECURSION_DEPTH
from confusekit.lexicon.words import Words
from confusekit.results import Bounds

# Up to this many sentences, every pair is scored.
LISTED_SENTENCES = 500
# The same for a measure that the whole-grammar search cannot use.
LISTED_FOR_OTHER_MEASURES = 2000
LEAD_BUDGET = 1_000_000
# Examples of one cause that are tried before it is given up as two wordings of one meaning.
EXAMPLES_TRIED = 25
# Pairs of low risk only fill the list up, and get this share of the budgets.
_LOW_RISK_SHARE = 0.03
_FIRST_BOUND = 0.8
_LEAST_PROPOSED = 100
_LEAST_STEP = 0.5


@dataclass
class Cause:
    name: str
    example: Clash
    distance: float
    intent_pairs: set[tuple[str, str]] = field(default_factory=set)
    slots: set[str] = field(default_factory=set)
    spans: dict[tuple[str, str], None] = field(default_factory=dict)
    leads: list[Lead] = field(default_factory=list)


class CauseSearch:
    """Finds the `top` closest causes, or all within `limit`.

    With a `chain_limit`, chains are searched apart and on their own budget; below 0, not at all.
    """

    def __init__(
        self,
        study: Study,
        top: int | None = None,
        limit: float = inf,
        chain_limit: float | None = None,
    ) -> None:
        self.study, self.judge = study, Judge(study)
        self.causes: dict[str, Cause] = {}
        # Every confusable pair that was met, closest first.
        self.pairs: list[Clash] = []
        self._enough_at = self._complete_to = inf
        # The search goes this far even if it has enough.
        self._least, self._exhausted = 0.0, False
        self._same_texts: set[tuple[Words, bool]] = set()
        self._named: set[CauseName] = set()
        self._folder = Folder(study)
        automaton, measure = study.automaton, study.scorer.measure
        most = LISTED_SENTENCES if measure.additive else LISTED_FOR_OTHER_MEASURES
        listed = study.grammar.is_phrase_list or automaton.sentence_count() <= most
        self.exact = listed or measure.additive
        self._wanted: float = inf if top is None else top
        if not self.exact:
            # The default measure proposes, with room for the other to disagree.
            self._wanted = max(3 * self._wanted, _LEAST_PROPOSED)
            if not isinf(limit):
                medium = study.scorer.additive.measure.thresholds.medium
                self._wanted, self._least, limit = _LEAST_PROPOSED, medium, inf
        self._limit = limit
        if listed:
            self._score_every_pair()
        chains = bool(automaton.chain_root)
        if chains and chain_limit is not None:
            if chain_limit >= 0:
                self._search_whole(min(limit, chain_limit), singles=False, chains=True)
            chains = False
        if chains or not listed:
            self._search_whole(limit, singles=not listed, chains=chains)

    @property
    def bounds(self) -> Bounds:
        unfolder = self.study.automaton.unfolder
        distance = min(self._complete_to, self._enough_at, self._limit)
        return Bounds(
            distance if self.exact and not isinf(distance) else None,
            OPEN_REPEATS if unfolder.cut_repeats else None,
            RECURSION_DEPTH if unfolder.cut_recursion else None,
            self._exhausted,
        )

    def _score_every_pair(self) -> None:
        scorer, sentences = self.study.scorer, list(self.study.automaton.sentences())
        if len(sentences) < self.study.automaton.sentence_count():
            self._take(Lead(0, [(words, words)]) for words in sentences)
        self.study.progress("comparing", 0.3)

        def leads() -> Iterator[Lead]:
            for count, pair in enumerate(scorer.pairs_by_distance(sentences, self._limit)):
                share = self._share(pair.distance, scorer.measure.thresholds.medium)
                if count > LEAD_BUDGET * share + 10 * min(self._wanted, LEAD_BUDGET):
                    self._stop(pair.distance - 1e-6, share)
                    return
                a, b = sentences[pair.first], sentences[pair.second]
                is_homophone = not scorer.measure.symmetric and scorer.are_homophones(a, b)
                yield Lead(0 if is_homophone else pair.distance, [(a, b)])

        self._take(leads())

    def _search_whole(self, limit: float, singles: bool, chains: bool) -> None:
        """Deepen the bound until enough is found, nothing is left, or the budget is spent."""
        scorer = self.study.scorer.additive
        search = GrammarSearch(self.study.automaton, scorer.edits, singles, chains)
        medium = scorer.measure.thresholds.medium
        limit = limit if singles or scorer is self.study.scorer else medium
        bound = min(limit, inf if isinf(self._wanted) else max(_FIRST_BOUND, self._least))
        done, too_far = -1.0, inf
        while done < (limit := min(limit, self._enough_at)):
            bound = min(bound, limit)
            self.study.progress(
                f"searching to distance {bound:.1f}", 0.3 + 0.5 * bound / (bound + 1)
            )
            share = self._share(done, medium)
            if found := search.within(bound, done, int(WORK_BUDGET * share)):
                self._take(found.leads)
                if found.is_last:
                    return
                growth = 1.4 if found.work < WORK_BUDGET / 100 else 1.2
                done, bound = bound, bound * growth + 0.05
                # The next round would take twice as long, only to fail.
                if (
                    2 * found.work > WORK_BUDGET
                    and self.causes
                    and isinf(self._enough_at)
                    and isinf(limit)
                ):
                    self._stop(done, share)
                    return
            else:
                too_far = bound
            if bound >= too_far:
                if too_far == 0:
                    raise InputError(
                        f"even equal sounds are too many for the limit of {WORK_BUDGET:,} steps"
                    )
                if share < 1 or (done >= 0 and too_far - done < _LEAST_STEP):
                    self._stop(done, share)
                    return
                bound = (max(done, 0) + too_far) / 2 if too_far >= _LEAST_STEP else 0

    def _share(self, distance: float, medium: float) -> float:
        return _LOW_RISK_SHARE if self.causes and distance >= medium and isinf(self._limit) else 1

    def _stop(self, complete_to: float, share: float) -> None:
        self._complete_to, self._exhausted = min(complete_to, self._complete_to), share == 1

    def _take(self, leads: Iterable[Lead]) -> None:
        for lead in leads:
            if lead.distance > self._enough_at:
                return
            for a, b in islice(lead.examples, EXAMPLES_TRIED):
                if a == b and (a, lead.chained) in self._same_texts:
                    break
                clashes = (self.judge.chain_clashes if lead.chained else self.judge.clashes)(a, b)
                if clashes and self._add(clashes, lead):
                    if a == b:
                        self._same_texts.add((a, lead.chained))
                    break
            if len(self.causes) >= self._wanted and isinf(self._enough_at):
                self._enough_at = max(lead.distance, self._least)

    def _add(self, clashes: list[Clash], lead: Lead) -> bool:
        a, b = clashes[0].a.words, clashes[0].b_words
        if self.study.grammar.is_phrase_list:
            self.pairs.append(clashes[0])
        # Of one text, each two meanings are a cause; of two texts, the words are.
        names = [name_cause(self.study, clash) for clash in (clashes if a == b else clashes[:1])]
        if names[0] not in self._named and not lead.chained and self.judge.is_composite(clashes):
            return False
        for number, (named, clash) in enumerate(zip(cycle(names), clashes)):
            if number < len(names):
                self._named.add(named)
                name = self._folder.fold(named, clash, lead.distance)
            cause = self.causes.setdefault(name, Cause(name, clash, lead.distance))
            if _size(clash, lead.distance) < _size(cause.example, cause.distance):
                cause.example, cause.distance = clash, lead.distance
            cause.intent_pairs.add(clash.intents)
            cause.slots.update(slot for slot, _ in clash.differing_values)
            cause.spans[named.spans] = None
        if a != b and lead.reach:
            cause.leads.append(lead)
        return True


def _size(clash: Clash, distance: float) -> tuple[float, int, int, int, Words]:
    words = clash.a.words + clash.b_words
    return distance, len(clash.b), len(words), sum(map(len, words)), words
