"""Describes causes for the reader: example, places in the files, phones and risk."""

from collections.abc import Iterable
from itertools import accumulate
from math import inf

from confusekit.compiled_grammar import Study
from confusekit.confusions.causes import Cause, CauseSearch
from confusekit.confusions.clashes import Clash, Said, Span, differing_spans, span_texts
from confusekit.confusions.naming import name_cause
from confusekit.results import Finding, Kind, Sentence, SentencePair

_KIND_ORDER: dict[Kind, int] = {"same-text": 0, "homophones": 1, "sounds-alike": 2, "chain": 2}


def describe_causes(
    search: CauseSearch, top: int | None = None, limit: float = inf
) -> tuple[Finding, ...]:
    """Worst first. Homophones count whatever their distance."""
    writer = Describer(search.study)
    ranked = sorted((writer.rank(cause.example), name) for name, cause in search.causes.items())
    chosen = [name for (order, distance, *_), name in ranked if distance <= limit or order < 2]
    return tuple(writer.finding(search.causes[name]) for name in chosen[:top])


class Describer:
    def __init__(self, study: Study) -> None:
        self.study, self.scorer = study, study.scorer

    def rank(self, clash: Clash) -> tuple[int, float, int]:
        distance = self.scorer.distance(clash.a.words, clash.b_words)
        return _KIND_ORDER[self._kind(clash)], distance, len(clash.b)

    def pair(self, clash: Clash) -> SentencePair:
        spans = differing_spans(clash.a.words, clash.b_words) or self._fork(clash)
        distance = self.scorer.distance(clash.a.words, clash.b_words)
        a = self.sentence((clash.a,), [left for left, _ in spans])
        b = self.sentence(clash.b, [right for _, right in spans])
        return SentencePair(a, b, distance, self.scorer.risk(clash.a.words, clash.b_words))

    def finding(self, cause: Cause) -> Finding:
        clash = cause.example
        a, b = clash.a.words, clash.b_words
        if len(clash.b) == 1 and span_texts(a, b) > span_texts(b, a):
            clash, a, b = Clash(clash.b[0], (clash.a,)), b, a
        pair, spans = self.pair(clash), differing_spans(a, b)
        in_a, in_b = (
            (
                {index for span in side for index in range(*span)}
                for side in zip(*spans, strict=True)
            )
            if spans
            else (set[int](), set[int]())
        )
        intent_pairs, slots = set(cause.intent_pairs), set(cause.slots)
        for reach in (lead.reach() for lead in cause.leads[:8] if lead.reach):
            intent_pairs |= reach.intents
            slots |= reach.slots
        texts = span_texts(a, b) if spans else name_cause(self.study, clash).spans
        return Finding(
            kind=self._kind(clash),
            cause=cause.name,
            spans=texts,
            distance=pair.distance,
            risk=pair.risk,
            a=pair.a,
            b=pair.b,
            alignment=tuple(
                column
                for column in (self.scorer.align(a, b) if spans else ())
                if column.a_word in in_a or column.b_word in in_b or column.a != column.b
            ),
            intents=tuple(sorted({intent for both in intent_pairs for intent in both})),
            intent_pairs=tuple(sorted(intent_pairs)),
            slots=tuple(sorted(slots)),
            family=tuple(other for other in cause.spans if set(other) != set(texts)),
            guessed=tuple(
                sorted({*(a[i] for i in in_a), *(b[i] for i in in_b)} & self.study.guessed.keys())
            ),
        )

    def _fork(self, clash: Clash) -> list[tuple[Span, Span]]:
        """Where one template reads a text in two ways: the first word that is written twice."""
        a, b = (self.study.match(*said) for said in (clash.a, clash.b[0]))
        if len(clash.b) > 1 or a.command.position != b.command.position:
            return []
        written = ({(p.start, p.position) for p in m.pieces if p.text.strip()} for m in (a, b))
        starts = [start for start, _ in set.symmetric_difference(*written)]
        if not starts:
            return []
        ends = accumulate(len(word + self.study.matcher.separator) for word in clash.a.words)
        word = sum(end <= min(starts) + len(self.study.matcher.separator) for end in ends)
        return [((word, word + 1), (word, word + 1))]

    def _kind(self, clash: Clash) -> Kind:
        if len(clash.b) > 1:
            return "chain"
        if clash.a.words == clash.b_words:
            return "same-text"
        return (
            "homophones"
            if self.scorer.are_homophones(clash.a.words, clash.b_words)
            else "sounds-alike"
        )

    def sentence(self, parts: tuple[Said, ...], spans: Iterable[Span]) -> Sentence:
        """A chain stands at the place of its first command."""
        matches = [self.study.match(*said) for said in parts]
        first, words, gap = matches[0], parts[0].words, self.study.matcher.separator
        starts = (len(gap.join((*words[:start], ""))) for start, end in spans if start < end)
        start = next(starts, -1)
        places = (piece.position for piece in first.pieces if piece.start <= start < piece.end)
        position = next(filter(None, places), first.command.position)
        return Sentence(
            " ".join(match.text for match in matches),
            " + ".join(match.interpretation.intent for match in matches),
            dict(mark for match in matches for mark in match.interpretation.slots),
            *position,
            first.command.position,
        )
