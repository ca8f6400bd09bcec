"""The expected errors of one confusion, from its own intents' sentences alone."""

from collections.abc import Callable, Iterator

from confusekit.compiled_grammar import Compilation
from confusekit.confusions.model import Confusion
from confusekit.confusions.spans import differing_spans
from confusekit.forecast.prior import Prior
from confusekit.forecast.rates import odds_between
from confusekit.lexicon.words import Words

# A recogniser pays for each free word, so fixed words mostly win. This is assumed, not measured.
_WILDCARD_ODDS = 0.05


def estimated(
    compiled: Compilation,
    confusion: Confusion,
    keep_direction: bool = False,
    share_of: Callable[[Words], float] = lambda words: 0,
    rivalry: Callable[[Words], float] = lambda words: 0,
) -> Confusion:
    """With the errors of both directions, and turned to the one that has more.

    `share_of` gives a sentence's share in the usage, and `rivalry` the odds of all its rivals.
    """
    ways = [confusion, confusion.reversed()] if confusion.is_reversible else [confusion]
    rated = [_one_way(compiled, way, share_of, rivalry) for way in ways]
    best = rated[0] if keep_direction else min(rated, key=lambda c: (-round(c.errors, 12), c.spans))
    return best._replace(errors=sum(way.errors for way in rated))


def _one_way(
    compiled: Compilation,
    confusion: Confusion,
    share_of: Callable[[Words], float],
    rivalry: Callable[[Words], float],
) -> Confusion:
    prior, said, heard = compiled.part(Prior), confusion.a.words, confusion.heard
    sentences = prior.of_intent(confusion.a.intent)
    share = sum(
        sentences[words].share for words in _alike(compiled, confusion) if words in sentences
    )
    share = max(share or prior.least(confusion.a.intent), share_of(said))
    distance = confusion.distance
    if not compiled.scorer.measure.additive:
        distance = compiled.scorer.additive.distance(said, heard)
    odds = odds_between(compiled, said, heard, distance)
    if confusion.is_settled:
        odds = 0
    elif not confusion.is_reversible and confusion.kind != "chain":
        odds *= _WILDCARD_ODDS
    rate = odds / (1 + max(rivalry(said), odds))
    own = confusion.a.parse.outcome.context
    presence = min(
        compiled.competition.presence[own, part.parse.outcome.context] for part in confusion.b
    )
    return confusion._replace(rate=rate, said=share, errors=share * rate * float(presence))


def _alike(compiled: Compilation, confusion: Confusion) -> Iterator[Words]:
    """The example, and the intent's other sentences in which the same words can be misheard."""
    said, heard = confusion.a.words, confusion.heard
    yield said
    spans = differing_spans(said, heard)
    if len(spans) != 1 or not confusion.is_reversible or not confusion.spans[0]:
        return
    old, new = said[slice(*spans[0][0])], heard[slice(*spans[0][1])]
    for words in compiled.part(Prior).of_intent(confusion.a.intent):
        if old[0] in words and words != said:
            at = words.index(old[0])
            if words[at : at + len(old)] == old:
                parses = compiled.parses(words[:at] + new + words[at + len(old) :])
                if any(parse.outcome.intent == confusion.b[0].intent for parse in parses):
                    yield words
