"""Stage 2: which candidates are confusions. A search sees one parse of a text, and this all."""

from collections.abc import Iterable, Iterator
from functools import partial

from confusekit.automata.pair_search import Against, Example, PathGroup
from confusekit.compiled_grammar import Compilation
from confusekit.confusions.candidates import Candidate, Coverage
from confusekit.confusions.composites import Composites
from confusekit.confusions.model import Confusion, Parsed
from confusekit.confusions.same_text import parting_words
from confusekit.confusions.spans import masked, span_texts
from confusekit.lexicon.words import WILDCARD, Words, is_opaque
from confusekit.results import Kind


def verify(
    compiled: Compilation, candidates: Iterable[Candidate], coverage: Coverage
) -> Iterator[Confusion]:
    """For each candidate, the first example that holds."""
    same_texts: set[Words] = set()
    for candidate in candidates:
        paths = candidate if isinstance(candidate, PathGroup) else None
        tried: set[Example] = set()
        for example in candidate.examples():
            if example in tried:
                continue
            if len(tried) == compiled.limits.examples:
                coverage.caps.add("examples")
                break
            tried.add(example)
            is_one_text = candidate.against == "command" and example.a == example.b
            if is_one_text and example.a in same_texts and len(compiled.parses(example.a)) > 8:
                break  # All its pairs are out already.
            found = confusions_of(compiled, example, candidate.against, coverage)
            stands_for_all = paths and not is_one_text
            found = found if stands_for_all else list(found)
            if first := next(filter(partial(_is_between, candidate), found), None):
                coverage.has_found = True
                if is_one_text:
                    same_texts.add(example.a)
                yield from [first._replace(paths=paths)] if stands_for_all else found
                break


def _is_between(candidate: Candidate, confusion: Confusion) -> bool:
    if not isinstance(candidate, PathGroup):
        return True
    if candidate.against == "chain":
        return candidate.intents in ((), (confusion.a.intent,))
    if candidate.against == "wildcard":
        return candidate.intents == (confusion.b[-1].intent, confusion.a.intent)
    return confusion.intents == (candidate.intents or (confusion.a.intent,) * 2)


def confusions_of(
    compiled: Compilation, example: Example, against: Against, coverage: Coverage
) -> Iterable[Confusion]:
    """Those of two texts, one for each two intents; of one text, for each two meanings."""
    a, b, distance, _ = example
    lefts, rights = compiled.parses(a), compiled.parses(b)
    if max(len(lefts), len(rights)) >= compiled.limits.meanings:
        coverage.caps.add("meanings")
    if against == "chain":
        return _as_chain(compiled, a, b, distance)
    if against == "wildcard":
        return _through_wildcard(compiled, example)
    if masked(a) == masked(b):
        return _of_one_text(compiled, a, b, coverage)
    pairs = list(compiled.competition.rivals(lefts, rights))
    if not pairs or compiled.part(Composites).holds(a, b, pairs, distance):
        return []
    kind: Kind = "sounds-alike" if distance else "homophones"
    spans = span_texts(a, b)
    by_intents = {(x.outcome.intent, y.outcome.intent): (x, y) for x, y in reversed(pairs)}
    return [
        Confusion(kind, Parsed(a, x), (Parsed(b, y),), b, spans, distance)
        for x, y in by_intents.values()
    ]


def _of_one_text(compiled: Compilation, a: Words, b: Words, coverage: Coverage) -> list[Confusion]:
    """The two differ at most in their opaque words."""
    # Of two commands that are nothing but different open slots, no word is known.
    if compiled.grammar.text_is_meaning or (a != b and all(map(is_opaque, a))):
        return []
    texts = {parse: words for words in (a, b) for parse in compiled.parses(words)}
    most = compiled.limits.compared_meanings
    if len(texts) > most:
        coverage.caps.add("compared_meanings")
    found: dict[object, Confusion] = {}
    for x, y in compiled.competition.rivals_within(list(texts), most):
        one, other = Parsed(texts[x], x), Parsed(texts[y], y)
        if (a == b or one.words != other.words) and (one.intent, other.intent) not in found:
            parting = parting_words(compiled, one, other)
            spans = (parting or " ".join(one.words),) * 2
            found[one.intent, other.intent] = Confusion(
                "same-text", one, (other,), other.words, spans, 0, parting=bool(parting)
            )
    return list(found.values())


def _through_wildcard(compiled: Compilation, example: Example) -> list[Confusion]:
    """The fixed words are said, and heard as the command whose wildcard takes some of them."""
    open_words, said, distance, heard = example
    if masked(open_words) == masked(heard):
        return []  # Opaque words against opaque words are a pair of single commands.
    is_swallowed = masked(said) == masked(heard)
    competition, own = compiled.competition, compiled.parses(said)
    takers: list[tuple[Parsed, ...]] = [
        (Parsed(open_words, y),) for y in compiled.parses(open_words)
    ]
    if not takers:
        takers += (parts for parts in chains_of(compiled, open_words) if WILDCARD in parts[1].words)
    kind: Kind = "wildcard" if is_swallowed else "sounds-alike" if distance else "homophones"
    spans = span_texts(said, open_words if is_swallowed else heard)
    # Within one intent, a longer template with a wildcard of its own is no other command.
    is_fixed = not any(map(is_opaque, said))
    if is_swallowed and WILDCARD in said and len(said) < len(open_words):
        return []
    return [
        Confusion(kind, Parsed(said, x), parts, heard, spans, distance)
        for parts in takers
        # A command that is nothing but a wildcard is a catch-all on purpose.
        if not all(map(is_opaque, parts[-1].words))
        for x, y in competition.rivals(own, compiled.parses(parts[-1].words))
        if y == parts[-1].parse and competition.meet(x, parts[0].parse)
        if x.outcome.intent != y.outcome.intent or (is_fixed and len(parts) == 1)
        # If a command has the words heard, or this one takes the very words, that is the cause.
        if is_swallowed
        or not (
            any(competition.meet(x, z) for z in compiled.parses(heard))
            or y in compiled.taking(said)
        )
        if len(parts) == 1
        or not any(z.outcome == parts[0].parse.outcome for z in compiled.taking(said))
    ]


def _as_chain(
    compiled: Compilation, single: Words, chain: Words, distance: float
) -> Iterator[Confusion]:
    """A chain counts if it is closer to the command than either of its parts is."""
    competition, measure = compiled.competition, compiled.scorer.additive.distance
    if single != chain and (compiled.parses(chain) or any(chains_of(compiled, single))):
        return
    own = compiled.parses(single)
    for parts in chains_of(compiled, chain):
        for parse in own:
            if all(
                part.intent != parse.outcome.intent
                and competition.meet(parse, part.parse)
                and competition.applies(parse, own, part.parse)
                for part in parts
            ) and all(measure(single, part.words) > distance for part in parts):
                is_same = masked(single) == masked(chain)
                spans = (" ".join(single),) * 2 if is_same else span_texts(single, chain)
                yield Confusion("chain", Parsed(single, parse), parts, chain, spans, distance)


def chains_of(compiled: Compilation, words: Words) -> Iterator[tuple[Parsed, Parsed]]:
    """Each way to read the words as two commands in a row."""
    for split in range(1, len(words)):
        head, tail = words[:split], words[split:]
        for first in compiled.parses(head):
            for second in compiled.parses(tail) if first.outcome.leads_chain else ():
                if second.outcome.ends_chain and compiled.competition.meet(first, second):
                    yield Parsed(head, first), Parsed(tail, second)
