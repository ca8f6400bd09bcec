"""P(said) from what people say, smoothed with the prior so that each command keeps a share."""

from collections import Counter
from functools import cache
from typing import NamedTuple

from confusekit.compiled_grammar import Compilation
from confusekit.errors import InputError
from confusekit.forecast.prior import Likelihood, Prior, Said, add_to
from confusekit.lexicon.words import MAX_PHRASE_WORDS, Words
from confusekit.logs.reading import LogSource
from confusekit.logs.usage import read_usage
from confusekit.results import UsageSummary

# The prior keeps the chance that the next utterance is a new one (Witten and Bell), at least this.
_LEAST_PRIOR = 0.02
_OUTSIDE_SHOWN = 10


class Usage(NamedTuple):
    said: Said
    # The share that is left to the prior.
    smoothing: float
    basis: str
    summary: UsageSummary | None
    # Those that were counted.
    sentences: list[Words]


def usage_of(compiled: Compilation, source: LogSource | None) -> Usage:
    """From the source, else from the grammar's own examples, else from the prior alone."""
    grammar, prior = compiled.grammar, compiled.part(Prior)
    given = list(grammar.examples) if source is None else source
    inside: Counter[Words] = Counter()
    outside: Counter[Words] = Counter()
    counts = (
        read_usage(given, grammar.language, compiled.spelling)
        if source is not None or given
        else Counter()
    )
    for words, count in counts.items():
        for command in (commands := _commands_in(compiled, words)):
            inside[command] += count
        outside[words] += count * (not commands)
    summary = None
    if source is not None:
        commonest = tuple(" ".join(words) for words, _ in (+outside).most_common(_OUTSIDE_SHOWN))
        summary = UsageSummary(counts.total(), outside.total(), commonest)
        if not inside:
            example = f", such as {commonest[0]!r}" if commonest else ""
            raise InputError(f"the usage has no sentence of this grammar, only others{example}")
    total = inside.total()
    smoothing = max(len(inside) / (len(inside) + total), _LEAST_PRIOR) if total else 1
    said: dict[Words, Likelihood] = {}
    for intent in prior.weights.intents:
        add_to(said, prior.of_intent(intent), smoothing)
    add_to(said, {w: Likelihood(n / total, n / total) for w, n in inside.items()}, 1 - smoothing)
    basis = "usage" if summary else "examples" if inside else "default"
    return Usage(said, smoothing, basis, summary, list(inside))


def _commands_in(compiled: Compilation, words: Words) -> tuple[Words, ...]:
    """The sentence that an utterance is, or where commands chain the fewest in a row."""

    def sentence(part: Words) -> Words | None:
        return (
            part
            if compiled.parses(part)
            else next(iter(compiled.acceptor.with_wildcards(part)), None)
        )

    @cache
    def split(start: int) -> tuple[Words, ...]:
        if compiled.parses(words[start:]):
            return (words[start:],)
        ends = range(len(words) - 1, start, -1) if compiled.acceptor.has_chains else ()
        heads = (words[start:end] for end in ends if compiled.parses(words[start:end]))
        ways = [(head, *rest) for head in heads if (rest := split(start + len(head)))]
        whole = None if ways else sentence(words[start:])
        return min(ways, key=len) if ways else (whole,) if whole else ()

    return split(0) if len(words) <= MAX_PHRASE_WORDS else ()
