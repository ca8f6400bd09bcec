"""The one rule for what competes: which meanings a recogniser has to tell apart."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusekit.grammar.context import Context, meeting_table
from confusekit.grammar.model import Command, Interpretation, SlotValues

# How much of the time a context is taken to be active within a wider one, or beside any other.
_NARROWER, _UNRELATED = 0.2, 0.04


class Outcome(NamedTuple):
    """What a command adds to the meaning when its sentence ends, and when it applies."""

    intent: str
    fixed_slots: SlotValues
    context: int
    priority: int
    override_key: str
    leads_chain: bool
    ends_chain: bool
    prefers_fixed_words: bool


class Parse(NamedTuple):
    """One meaning of a sentence."""

    interpretation: Interpretation
    outcome: Outcome


class Competition:
    """Two parses are rivals if they differ in meaning, can be active at once, and still apply."""

    def __init__(self, contexts: Iterable[Context]) -> None:
        self.contexts = list(dict.fromkeys(contexts))
        self._numbers = {context: number for number, context in enumerate(self.contexts)}
        # Whether two contexts, by number, can be active at once.
        self.table = meeting_table(self.contexts)
        self._rows: list[list[bool]] = self.table.tolist()
        self._covers = cache(self._is_active_with_both)

    def outcome_of(self, command: Command) -> Outcome:
        return Outcome(
            command.intent,
            command.fixed_slots,
            self._numbers[command.context],
            command.context.priority,
            command.override_key,
            command.leads_chain,
            command.ends_chain,
            command.prefers_fixed_words,
        )

    @cached_property
    def presence(self) -> NDArray[np.float32]:
        """For two contexts, the share of the time in the first that the second is active too."""
        cases = [case for context in self.contexts for case in context.cases]
        sizes = [len(context.cases) for context in self.contexts]
        numbers = {condition: n for n, condition in enumerate(set().union(*cases))}
        holds = np.zeros((len(cases), len(numbers)), np.float32)
        for row, case in enumerate(cases):
            holds[row, [numbers[condition] for condition in case]] = 1
        owners = np.repeat(np.eye(len(sizes), dtype=np.float32), sizes, axis=0)
        is_sure = (holds @ holds.T == holds.sum(axis=1)) @ owners > 0
        shares = owners.T @ is_sure / np.maximum(sizes, 1)[:, None]
        return np.asarray(
            np.maximum(shares, np.where(shares.T > 0, _NARROWER, _UNRELATED)) * self.table,
            np.float32,
        )

    def meet(self, a: Parse, b: Parse) -> bool:
        return self._rows[a.outcome.context][b.outcome.context]

    def where(self, *parses: Parse) -> Context:
        """The context in which all are active."""
        context = self.contexts[parses[0].outcome.context]
        for parse in parses[1:]:
            context &= self.contexts[parse.outcome.context]
        return context

    def applies(self, parse: Parse, of_its_text: Iterable[Parse], beside: Parse) -> bool:
        """False if a more specific command takes the text over wherever `beside` is active too."""
        own = parse.outcome
        for _, other in of_its_text:
            if (
                other.priority > own.priority
                and other.override_key == own.override_key
                and self._covers(other.context, own.context, beside.outcome.context)
            ):
                return False
        return True

    def meeting(
        self, parses: Sequence[Parse], of_their_texts: Sequence[Sequence[Parse]]
    ) -> NDArray[np.bool_]:
        """`meet` and `applies` for every two parses."""
        contexts = [parse.outcome.context for parse in parses]
        table: NDArray[np.bool_] = self.table[np.ix_(contexts, contexts)]
        besides = {parse.outcome.context: parse for parse in parses}
        for row, (parse, others) in enumerate(zip(parses, of_their_texts, strict=True)):
            if any(other.outcome.priority > parse.outcome.priority for other in others):
                holds = {n: self.applies(parse, others, beside) for n, beside in besides.items()}
                table[row] &= [holds[context] for context in contexts]
        return table & table.T

    def rivals(
        self, lefts: Sequence[Parse], rights: Sequence[Parse]
    ) -> Iterator[tuple[Parse, Parse]]:
        """Among the parses of two texts. Two ways to say one thing are never rivals."""
        over_lefts, over_rights = _able_to_override(lefts), _able_to_override(rights)
        for left, right in product(lefts, rights):
            if self._clash(left, over_lefts, right, over_rights) and not (
                (len(rights) > 1 and self._also_means(rights, left, right))
                or (len(lefts) > 1 and self._also_means(lefts, right, left))
            ):
                yield left, right

    def rivals_within(self, parses: Sequence[Parse], most: int) -> Iterator[tuple[Parse, Parse]]:
        """Among the parses of one text. Those after the first `most` meet only the first."""
        pairs = [*combinations(parses[:most], 2), *product(parses[:1], parses[most:])]
        above = _able_to_override(parses)
        return ((a, b) for a, b in pairs if self._clash(a, above, b, above))

    def _clash(self, a: Parse, of_a: Sequence[Parse], b: Parse, of_b: Sequence[Parse]) -> bool:
        return (
            self.meet(a, b)
            and a.interpretation != b.interpretation
            and (not of_a or self.applies(a, of_a, b))
            and (not of_b or self.applies(b, of_b, a))
        )

    def _also_means(self, parses: Sequence[Parse], meaning: Parse, beside: Parse) -> bool:
        for parse in parses:
            if parse.interpretation == meaning.interpretation and self.meet(parse, beside):
                return True
        return False

    def _is_active_with_both(self, context: int, a: int, b: int) -> bool:
        if context in (a, b):
            return True
        if not (self._rows[context][a] and self._rows[context][b]):
            return False
        return (self.contexts[a] & self.contexts[b]).share_within(self.contexts[context]) == 1


def _able_to_override(parses: Sequence[Parse]) -> list[Parse]:
    if len(parses) < 2:
        return []
    least = min([outcome.priority for _, outcome in parses])
    return [parse for parse in parses if parse.outcome.priority > least]
