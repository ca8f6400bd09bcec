"""What the rules on confusions share: a problem is one wording to change, with its rivals."""

import heapq
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from confusekit.confusions.describe import describe, intents_of
from confusekit.confusions.model import Confusion
from confusekit.figures import how_often
from confusekit.forecast.estimates import estimated
from confusekit.grammar.model import Grammar
from confusekit.grammar.numbers import is_number
from confusekit.lint.inspection import Inspection
from confusekit.lint.results import Identity, canonical
from confusekit.lint.rule import Complaint, Violation, quoted
from confusekit.listing import listed
from confusekit.results import Finding, Sentence

_LONGEST_CONTEXT = 80
_PAIRS_IN_A_LIST = 200
# A problem is ranked by this many of its closest confusions, and named by this many.
_ESTIMATED, _DESCRIBED = 3, 10


def between_intents(inspection: Inspection, confusions: Iterable[Confusion]) -> Iterator[Violation]:
    """One for each two intents, so that known words cannot hide that they reach further ones."""
    named = cache(canonical)
    for confusion in confusions:
        words = canonical(confusion.spans)
        for intents in intents_of(inspection.compiled, confusion):
            if inspection.may_be_own(confusion, intents):
                yield Violation(Identity("confusion", words, named(intents)), confusion, intents)


class Group(NamedTuple):
    """`finding` shows the first of the confusions. `here` is the side to change."""

    violations: list[Violation]
    confusions: list[Confusion]
    finding: Finding
    here: Sentence
    there: Sentence
    grammar: Grammar

    @property
    def elsewhere(self) -> str:
        """Where the other side is written."""
        return self.grammar.built_in_files.get(self.there.file) or str(self.there.position)

    def complaint(
        self, message: str, rivals: Iterable[str] = (), is_mild: bool = False
    ) -> Complaint:
        if self.finding.context and len(self.finding.context) <= _LONGEST_CONTEXT:
            message += f" [{self.finding.context}]"
        if how := self.grammar.managed_files.get(self.here.file):
            message += f"; {how}"
        identities = (violation.identity for violation in self.violations)
        places = self.here.position, identities, self.there.position
        return Complaint(message, *places, self.finding, tuple(rivals), is_mild)

    @property
    def likewise(self) -> str:
        others = listed(list(map(quoted, self.finding.family)), 5)
        return f"; likewise {others}" if others else ""

    @property
    def further_intents(self) -> str:
        others = sorted(set(self.finding.intent_pairs) - {self.confusions[0].intents})
        places = [f"in {a}" if a == b else f"between {a} and {b}" for a, b in others]
        return f"; also {listed(places, 2)}" if places else ""


def grouped(
    inspection: Inspection, violations: Iterable[Violation], key: Callable[[Confusion], Hashable]
) -> Iterator[Group]:
    groups: dict[Hashable, list[Violation]] = {}
    for violation in violations:
        if violation.confusion:
            groups.setdefault(key(violation.confusion), []).append(violation)
    return filter(None, (_group(inspection, members, None) for members in groups.values()))


def by_wording(inspection: Inspection, violations: list[Violation]) -> Iterator[Complaint]:
    """A list with very many close values is one problem, as it is too long to reword."""
    by_slot: dict[str, list[Violation]] = {}
    for violation in violations:
        by_slot.setdefault(_slot_of(violation), []).append(violation)
    rest = by_slot.pop("", [])
    for slot, some in by_slot.items():
        pairs = {violation.identity.words for violation in some}
        if len(pairs) <= _PAIRS_IN_A_LIST:
            rest += some
        elif group := _group(inspection, some, None):
            yield group.complaint(
                f"{{{slot}}} has {len(pairs):,} close pairs, such as {alike(group)}"
            )
    yield from _covered(inspection, rest)


def _slot_of(violation: Violation) -> str:
    """The one slot whose values differ within an intent, if that is all."""
    if not violation.confusion:
        return ""
    if violation.intents[0] != violation.intents[1]:
        # A list of numbered commands is a slot that was written out.
        return "number" if all(map(is_number, violation.confusion.spans)) else ""
    slots = {slot for slot, _ in violation.confusion.differing_values}
    return slots.pop() if len(slots) == 1 else ""


def _covered(inspection: Inspection, violations: list[Violation]) -> Iterator[Complaint]:
    """Greedily, the wording that is in the most violations, until each has one."""
    members: dict[str, dict[int, Violation]] = {}
    for number, violation in enumerate(violations):
        for wording in _blamed(inspection, violation):
            members.setdefault(wording, {})[number] = violation
    queue = [(-len(some), wording) for wording, some in members.items()]
    heapq.heapify(queue)
    done: set[int] = set()
    while queue:
        size, wording = heapq.heappop(queue)
        some = members[wording] = {n: v for n, v in members[wording].items() if n not in done}
        if 0 < len(some) < -size:
            heapq.heappush(queue, (-len(some), wording))
        elif some:
            done.update(some)
            # Of two words that only each other need fear, the place decides.
            is_even = len({violation.identity.words for violation in some.values()}) == 1
            if group := _group(inspection, list(some.values()), None if is_even else wording):
                yield _with_rivals(group)


def _blamed(inspection: Inspection, violation: Violation) -> list[str]:
    """The sides that have words, that the user may be able to edit, and that are the newest."""
    if not (confusion := violation.confusion):
        return []
    intents = confusion.a.intent, confusion.b[0].intent
    if confusion.intents != violation.intents:
        intents = violation.intents
    scores = {
        span: (inspection.may_own(span, intent), inspection.novelty(span, intent))
        for span, intent in zip(confusion.spans, intents, strict=True)
        if span
    }
    best = max(scores.values())
    return [_key_word(span) for span, score in scores.items() if score == best]


@lru_cache(2**16)
def _key_word(span: str) -> str:
    """Changing one word changes every span that holds it, and the longest says the most."""
    return max(span.split(), key=len)


def _group(inspection: Inspection, members: list[Violation], wording: str | None) -> Group | None:
    """`None` if no member has an example in the user's files."""
    compiled = inspection.compiled
    distinct = {id(v.confusion): v.confusion for v in members if v.confusion}
    ranked = sorted(
        distinct.values(), key=lambda c: (c.distance, len("".join(c.spans)), c.words, c.intents)
    )
    places = {id(confusion): place for place, confusion in enumerate(ranked)}
    members.sort(key=lambda v: (places[id(v.confusion)], v.intents))
    examples = (v.confusion and inspection.example(v.confusion, v.intents) for v in members)
    first, example = next(((n, e) for n, e in enumerate(examples) if e), (0, None))
    if not example:
        return None
    members = members[first:]
    ranked = [example, *ranked[places[id(members[0].confusion)] + 1 :]]
    shown = [confusion._replace(paths=None) for confusion in ranked[:_DESCRIBED]]
    shown[:_ESTIMATED] = (estimated(compiled, c, keep_direction=True) for c in shown[:_ESTIMATED])
    intent_pairs = sorted({violation.intents for violation in members})
    finding = replace(
        describe(compiled, shown),
        family=tuple({c.words: c.spans for c in ranked if c.words != example.words}.values()),
        intent_pairs=tuple(intent_pairs),
        intents=tuple(sorted({intent for both in intent_pairs for intent in both})),
    )

    def blame(side: tuple[Sentence, str]) -> tuple[object, ...]:
        sentence, span = side
        is_own = sentence.file not in compiled.grammar.built_in_files
        novelty = inspection.novelty(span, sentence.intent)
        is_fixed = not example.is_reversible and sentence is finding.a
        return (
            is_own,
            novelty,
            bool(span) and _key_word(span) == wording,
            bool(span),
            is_fixed,
            sentence.position,
        )

    there, here = sorted(zip((finding.a, finding.b), finding.spans, strict=True), key=blame)
    return Group(members, ranked, finding, here[0], there[0], compiled.grammar)


def _with_rivals(group: Group) -> Complaint:
    finding = group.finding
    wording = finding.spans[group.here is finding.b]
    word = wording and _key_word(wording)
    pairs = (confusion.spans for confusion in group.confusions)
    rivals = list(dict.fromkeys(a if b and _key_word(b) == word else b for a, b in pairs))
    others = listed([quoted([rival]) for rival in rivals[1:]], 5)
    more = f"; {quoted([word])} is also like {others}" if others else group.further_intents
    return group.complaint(alike(group) + more, rivals)


def alike(group: Group) -> str:
    finding, here, there = group.finding, group.here, group.there
    spans = finding.spans if here is finding.a else finding.spans[::-1]
    verb = "is pronounced like" if finding.kind == "homophones" else "sounds like"
    head = "" if spans == (here.text.lower(), there.text.lower()) else f"{quoted(spans)}: "
    often = f"{how_often(finding.rate)}, distance {finding.distance:.2f}"
    return f"{head}{shown(here)} {verb} {shown(there)} at {group.elsewhere} ({often})"


def shown(side: Sentence) -> str:
    return f'"{side.text}"' + (f" ({side.meaning})" if str(side.meaning) != side.text else "")
