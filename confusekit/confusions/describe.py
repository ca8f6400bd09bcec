"""Describes causes for the reader: example, places in the files, phones and risk."""

from collections.abc import Iterable
from itertools import accumulate

from confusekit.compiled_grammar import Compilation
from confusekit.confusions.group import Cause, keys
from confusekit.confusions.model import Confusion, Parsed
from confusekit.confusions.rank import errors_of
from confusekit.confusions.spans import Span, differing_spans
from confusekit.results import Finding, Sentence, SentencePair


def describe(compiled: Compilation, cause: Cause) -> Finding:
    """The cause's first confusion is its example."""
    example = cause[0]
    a, b = example.a.words, example.heard
    pair, spans = sentence_pair(compiled, example), differing_spans(a, b)
    in_a, in_b = ({n for both in spans for n in range(*both[side])} for side in (0, 1))
    intent_pairs = {both for confusion in cause for both in intents_of(compiled, confusion)}
    family = {c.words: c.spans for c in reversed(cause) if c.words != example.words}
    order = dict.fromkeys(confusion.words for confusion in cause)
    parses = (side.parse for side in (example.a, *example.b))
    return Finding(
        kind=example.kind,
        cause=str(min(keys(compiled, confusion)[0] for confusion in cause)),
        spans=example.spans,
        distance=pair.distance,
        risk=pair.risk,
        a=pair.a,
        b=pair.b,
        alignment=tuple(
            column
            for column in (compiled.scorer.align(a, b) if spans else ())
            if column.a_word in in_a or column.b_word in in_b
        ),
        intents=tuple(sorted({intent for both in intent_pairs for intent in both})),
        intent_pairs=tuple(sorted(intent_pairs)),
        slots=tuple(sorted({slot for c in cause for slot, _ in c.differing_values})),
        family=tuple(family[words] for words in order if words in family),
        guessed=tuple(
            sorted({*(a[i] for i in in_a), *(b[i] for i in in_b)} & compiled.guessed.keys())
        ),
        rate=example.rate,
        errors_per_1000=1000 * errors_of(cause),
        context=str(compiled.competition.where(*parses)),
    )


def intents_of(compiled: Compilation, confusion: Confusion) -> set[tuple[str, str]]:
    """Each two intents that the confusion's words set apart where its example does."""
    within = compiled.intents_in(confusion.paths.within()) if confusion.paths else ()
    return {confusion.intents, *zip(within, within, strict=True)}


def sentence_pair(compiled: Compilation, confusion: Confusion) -> SentencePair:
    a, b = sides(compiled, confusion)
    words = confusion.a.words, confusion.heard
    return SentencePair(a, b, compiled.scorer.distance(*words), compiled.scorer.risk(*words))


def sides(compiled: Compilation, confusion: Confusion) -> tuple[Sentence, Sentence]:
    written = tuple(word for part in confusion.b for word in part.words)
    spans = differing_spans(confusion.a.words, written) or _fork(compiled, confusion)
    return (
        sentence(compiled, (confusion.a,), [left for left, _ in spans]),
        sentence(compiled, confusion.b, [right for _, right in spans]),
    )


def has_own_side(compiled: Compilation, confusion: Confusion) -> bool:
    """Whether the user can edit the words of a side. One that only lacks words needs a template."""
    a, b = sides(compiled, confusion)
    written = zip((a, b), confusion.spans, strict=True)
    places = (side.file for side, span in written if span or a.template != b.template)
    return any(file not in compiled.grammar.built_in_files for file in places)


def sentence(compiled: Compilation, parts: tuple[Parsed, ...], spans: Iterable[Span]) -> Sentence:
    """Placed at the first of the spans. A chain stands at the command in which that starts."""
    matches = [compiled.match(*part) for part in parts]
    word = next((start for start, end in spans if start < end), -1)
    index = int(word >= len(parts[0].words) and len(parts) > 1)
    match, words, gap = matches[index], parts[index].words, compiled.matcher.separator
    word -= index * len(parts[0].words)
    start = len(gap.join((*words[:word], ""))) if word >= 0 else -1
    places = (piece.position for piece in match.pieces if piece.start <= start < piece.end)
    return Sentence(
        " ".join(each.text for each in matches),
        " + ".join(each.interpretation.intent for each in matches),
        dict(value for each in matches for value in each.interpretation.slots),
        *next(filter(None, places), match.command.position),
        match.command.position,
    )


def _fork(compiled: Compilation, confusion: Confusion) -> list[tuple[Span, Span]]:
    """Where one text is read in two ways: the first word that fills a slot otherwise."""
    if len(confusion.b) > 1:
        return []
    a, b = (compiled.match(*side) for side in (confusion.a, confusion.b[0]))
    if a.command.position == b.command.position:
        written = ({(p.start, p.position) for p in m.pieces if p.text.strip()} for m in (a, b))
        starts = [start for start, _ in set.symmetric_difference(*written)]
    else:
        # Between two templates, only a value that the user gave is a better place than those.
        built_in = compiled.grammar.built_in_files
        starts = [
            piece.start
            for match in (a, b)
            if match.command.position.file in built_in
            for piece in match.pieces
            if piece.position and piece.position.file not in built_in
            if not any(piece[1:4] == other[1:4] for other in (b if match is a else a).pieces)
        ]
    if not starts:
        return []
    gap = compiled.matcher.separator
    ends = accumulate(len(word + gap) for word in confusion.a.words)
    word = sum(end <= min(starts) + len(gap) for end in ends)
    return [((word, word + 1), (word, word + 1))]
