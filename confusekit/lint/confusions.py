"""Every confusion within a threshold, unfolded into pairs of words and of intents.

A report folds these into causes. A lint must not, or a known member would hide a new one.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from confusekit.automata.pair_search import Lead
from confusekit.compiled_grammar import Study
from confusekit.confusions.causes import CauseSearch
from confusekit.confusions.clashes import Clash
from confusekit.confusions.findings import Describer
from confusekit.confusions.naming import CauseName, name_cause
from confusekit.lint.results import Identity, canonical

# In the order of `Describer.rank`.
_RULES = ("same-text", "homophones", "sounds-alike")
_FURTHER_EXAMPLES = 200
# These stand for intents in the identity of a chain.
_ONE, _TWO = "a command", "two commands in a row"


class Confusion(NamedTuple):
    identity: Identity
    rule: str
    cause: CauseName
    # The same words; the same intents too, where the search met such a pair.
    example: Clash
    distance: float
    lead: Lead
    intents: tuple[str, str]

    @property
    def is_borrowed(self) -> bool:
        return self.example.intents != self.intents

    @property
    def slots(self) -> frozenset[str]:
        return frozenset(slot for slot, _ in self.example.differing_values)

    @property
    def family(self) -> object:
        """Equal for those that are reported together: all numbers of a slot have one remedy."""
        return self.rule, self.slots if self.rule == "numbers-alike" else self.cause.name

    @property
    def order(self) -> tuple[object, ...]:
        """The best example sorts first."""
        words = self.example.a.words + self.example.b_words
        return self.is_borrowed, self.distance, len(words), words, self.identity, self.rule


class ConfusionSearch(CauseSearch):
    def __init__(self, study: Study, threshold: float, with_chains: bool) -> None:
        self.threshold = threshold
        # Almost any command is somewhat like two others in a row, so only a high risk counts.
        self.chain_threshold = min(threshold, study.scorer.measure.thresholds.high)
        self._met: list[tuple[list[Clash], Lead]] = []
        super().__init__(
            study, limit=threshold, chain_limit=self.chain_threshold if with_chains else -1
        )

    def confusions(self) -> list[Confusion]:
        """One for each identity, best first."""
        best: dict[Identity, Confusion] = {}
        for confusion in sorted(self._unfolded(), key=lambda confusion: confusion.order):
            best.setdefault(confusion.identity, confusion)
        return list(best.values())

    def best_of(self, family: list[Confusion]) -> Confusion:
        """The first; but if its example is between other intents, one between these is sought."""
        wanted = {member.identity: member for member in family}
        for member in family if family[0].is_borrowed else ():
            for a, b in islice(member.lead.examples, _FURTHER_EXAMPLES):
                for clash in self.judge.clashes(a, b):
                    distance = self.study.scorer.distance(a, b)
                    other = self._confusion(clash, member.rule, distance, member.lead)
                    if other.identity in wanted and distance <= self.threshold:
                        return other
        return family[0]

    def confirms(self, confusion: Confusion) -> bool:
        """Whether the example of another grammar's confusion is as bad a pair in this one."""
        a, b, scorer = confusion.example.a.words, confusion.example.b_words, self.study.scorer
        is_chain = confusion.rule == "chain"
        clashes = (self.judge.chain_clashes if is_chain else self.judge.clashes)(a, b)
        return (
            any(clash.intents == confusion.intents for clash in clashes)
            and scorer.distance(a, b) <= confusion.distance
        )

    def _add(self, clashes: list[Clash], lead: Lead) -> bool:
        if added := super()._add(clashes, lead):
            self._met.append((clashes, lead))
        return added

    def _unfolded(self) -> Iterator[Confusion]:
        describer = Describer(self.study)
        for clashes, lead in self._met:
            order, distance, parts = describer.rank(clashes[0])
            rule = "chain" if parts > 1 else _RULES[order]
            limits = {"sounds-alike": self.threshold, "chain": self.chain_threshold}
            if order > 1 and distance > limits[rule]:
                continue
            found = [self._confusion(clash, rule, distance, lead) for clash in clashes]
            yield from found
            if lead.reach and rule != "same-text":
                for intents in lead.reach().intents:
                    identity = found[0].identity._replace(intents=canonical(intents))
                    borrowed = found[0]._replace(identity=identity, intents=intents)
                    is_between = borrowed.rule == "numbers-alike" and len(set(intents)) > 1
                    yield borrowed._replace(rule="sounds-alike") if is_between else borrowed

    def _confusion(self, clash: Clash, rule: str, distance: float, lead: Lead) -> Confusion:
        cause = name_cause(self.study, clash)
        words: tuple[str, ...] = cause.spans
        between = clash.intents
        if rule == "chain" and clash.a.words == clash.b_words:
            words, between = (), (clash.a.reading.interpretation.intent, _TWO)
        elif rule == "chain":
            between = _ONE, _TWO
        elif rule == "same-text" and not self._is_named_by_words(cause, clash):
            words = ()
        if rule == "sounds-alike" and cause.is_number_family:
            rule = "numbers-alike"
        identity = Identity("confusion", canonical(words), canonical(between))
        return Confusion(identity, rule, cause, clash, distance, lead, clash.intents)

    def _is_named_by_words(self, cause: CauseName, clash: Clash) -> bool:
        """Whether the spans are the words that fill a slot in two ways, and not just an example."""
        if len(set(clash.intents)) > 1 or not cause.name.endswith(f": {cause.spans[0].split()[0]}"):
            return False
        # A slot that is filled repeatedly takes any further words along.
        matches = (self.study.match(*said) for said in (clash.a, *clash.b))
        filled = ({p.value for p in match.pieces if p.value} for match in matches)
        return all(len(dict(values)) == len(values) for values in filled)
