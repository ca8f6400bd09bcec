"""Joins a log with the forecast: which findings happened, and how often to expect each now."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from confusekit.compiled_grammar import Compilation
from confusekit.confusions.describe import describe
from confusekit.confusions.group import Cause, Key, group, keys
from confusekit.confusions.model import Confusion
from confusekit.confusions.rank import errors_of, rank
from confusekit.confusions.score import score
from confusekit.errors import InputError
from confusekit.evaluation.rates import Tally
from confusekit.evaluation.understanding import Understanding
from confusekit.forecast.forecaster import Forecaster
from confusekit.forecast.prior import Likelihood
from confusekit.forecast.usage import Usage
from confusekit.lexicon.words import Words
from confusekit.observations import LogRow, LogSummary, Observation, Status
from confusekit.results import Finding

Pair = tuple[Words, Words]

# A cause's true rate is taken to scatter around its forecast as a gamma distribution of this shape,
# so the forecast weighs as much as this many errors.
_PRIOR_ERRORS = 0.5
# This much of each error counts as forecast, or a cause that the forecast rules out could not rise.
# Most causes that happen once never happen again, so part of the first error does not count.
_SURPRISE, _DISCOUNT = 0.25, 0.75
# The forecast missed what is not among this many of its causes, or is this many times commoner.
LISTED, _FAR_OFF = 20, 20
# For the rate of one sentence, the forecast weighs as much as this many trials.
_PRIOR_TRIALS = 4
_UNRANKED = float("inf")
_EXAMPLES, _REJECTIONS = 3, 10
# Leaves the log's own sentences as all that is said.
_NO_SMOOTHING = 1e-9


class _Evidence(NamedTuple):
    cause: Cause
    # The log's errors that it explains, and the rank that the forecast alone gave it.
    pairs: list[Pair]
    rank: float


class LogJoin:
    """A simulation adds the share of speech that a sentence's trial stands for, and the voices."""

    def __init__(
        self,
        compiled: Compilation,
        pairs: Mapping[Pair, int],
        weights: Mapping[Words, float] | None = None,
        voices: Mapping[Pair, Iterable[str]] | None = None,
    ) -> None:
        self._compiled, self._understanding = compiled, Understanding(compiled)
        meanings, sentence = self._understanding.meanings, self._understanding.sentence
        self._pairs = {pair: n for pair, n in sorted(pairs.items()) if meanings(pair[0])}
        if not self._pairs:
            example = " ".join(max(pairs, key=lambda pair: (bool(pair[0]), pairs[pair]))[0])
            raise InputError(f"the log has no sentence of this grammar, only others: {example!r}")
        self._weights, self._voices = weights or defaultdict(lambda: 1.0), voices or {}
        self._whole, self._outside = self._tally(self._pairs), sum(pairs.values())
        self._outside -= self._whole.trials
        self._trials: Counter[Words] = Counter()
        shares: dict[Words, float] = defaultdict(float)
        for (said, _), count in self._pairs.items():
            self._trials[sentence(said)] += count
            shares[sentence(said)] += count * self._weights[said] / self._whole.weight
        # The forecast for the log's own sentences: for its trials, and for what they stand for.
        counts = {words: count / self._whole.trials for words, count in self._trials.items()}
        self._by_trials = self._forecaster(counts)
        self._by_weights = self._forecaster(shares) if weights else self._by_trials
        self._observations: dict[Key, Observation] = {}

    def summary(self) -> LogSummary:
        rejected = self._with_verdict("rejected")
        return LogSummary(
            utterances=self._whole.trials,
            outside=self._outside,
            error_rate=self._tally(self._with_verdict("wrong")).share_of(self._whole),
            forecast_error_rate=float(self._by_weights.risks() @ self._by_weights.shares),
            rejection_rate=self._tally(rejected).share_of(self._whole),
            rejections=self._commonest(rejected, _REJECTIONS),
        )

    def joined(
        self,
        forecaster: Forecaster,
        forecast: Sequence[Confusion],
        keep: Callable[[Confusion], bool],
    ) -> list[Confusion]:
        """The forecast's confusions and the log's, with the errors to expect given both."""
        evidence = self._evidence(forecaster, forecast, keep)
        expected, on_log = (
            _errors_by_cause(self._compiled, own, [each.cause for each in evidence], keep)
            for own in (self._by_trials, self._by_weights)
        )
        counts = [self._tally(each.pairs).trials for each in evidence]
        expected = [share * self._whole.trials for share in expected]
        # How much better or worse than the forecast's condition the log's is.
        foreseen = sum(n for n, each in zip(counts, evidence, strict=True) if each.rank < _UNRANKED)
        level = (foreseen + 1) / (
            sum(e for e, each in zip(expected, evidence, strict=True) if each.rank < _UNRANKED) + 1
        )
        joined: list[Confusion] = []
        for each, count, in_trials, share in zip(evidence, counts, expected, on_log, strict=True):
            if not count and not any(map(_shows_in_transcripts, each.cause)):
                joined += each.cause
                continue
            measured = self._tally(each.pairs).share_of(self._whole)
            is_foreseen = each.rank < LISTED and measured.low <= _FAR_OFF * share
            status: Status = "confirmed" if is_foreseen else "missed"
            observation = Observation(
                status if count else "not seen" if in_trials > 1e-6 else "not tried",
                count,
                measured,
                share,
                self._commonest(each.pairs, _EXAMPLES),
                tuple(sorted({v for pair in each.pairs for v in self._voices.get(pair, ())})),
            )
            self._observations |= {keys(self._compiled, c)[0]: observation for c in each.cause}
            surprise = _SURPRISE * max(count - _DISCOUNT, 0)
            prior = level * errors_of(each.cause) + surprise / self._whole.trials
            ratio = (_PRIOR_ERRORS + count) / (_PRIOR_ERRORS + level * in_trials + surprise)
            joined += self._shared_out(each, min(prior * ratio, 1), level)
        return joined

    def finding(self, cause: Cause) -> Finding:
        """Of a cause among the joined confusions."""
        observed = self._observations.get(keys(self._compiled, cause[0])[0])
        return replace(describe(self._compiled, cause), observed=observed)

    def is_missed(self, cause: Cause) -> bool:
        observed = self._observations.get(keys(self._compiled, cause[0])[0])
        return observed is not None and observed.status == "missed"

    def _evidence(
        self,
        forecaster: Forecaster,
        forecast: Sequence[Confusion],
        keep: Callable[[Confusion], bool],
    ) -> list[_Evidence]:
        """Each cause starts with its confusions that happened, one for each of its pairs."""
        compiled = self._compiled
        wrong = {p: self._understanding.confusion(*p) for p in self._with_verdict("wrong")}
        wrong = {pair: confusion for pair, confusion in wrong.items() if keep(confusion)}
        known, happened = {confusion.words for confusion in forecast}, []
        for confusion in forecaster.rated(score(compiled, wrong.values()), keep_direction=True):
            happened.append(
                confusion._replace(errors=confusion.errors * (confusion.words not in known))
            )
            known.add(confusion.words)
        pair_of = dict(zip(map(id, happened), wrong, strict=True))
        ordered = enumerate(rank(group(compiled, forecast), "expected"))
        ranks = {id(confusion): number for number, cause in ordered for confusion in cause}
        return [
            _Evidence(
                cause,
                [pair_of[id(c)] for c in cause if id(c) in pair_of],
                min(ranks.get(id(c), _UNRANKED) for c in cause),
            )
            for cause in group(compiled, [*happened, *forecast])
        ]

    def _shared_out(self, evidence: _Evidence, errors: float, level: float) -> Iterable[Confusion]:
        """The cause's errors go to what happened most, which so becomes its example."""
        counts: Counter[Pair] = Counter()
        for confusion, pair in zip(evidence.cause, evidence.pairs, strict=False):
            counts[confusion.a.words, confusion.heard] += self._pairs[pair]
        total, unshared = errors_of(evidence.cause), counts.copy()
        parts = [
            unshared.pop((c.a.words, c.heard), 0) + _PRIOR_ERRORS * c.errors / (total or 1)
            for c in evidence.cause
        ]
        scale = errors / (sum(parts) or 1)
        for confusion, part in zip(evidence.cause, parts, strict=True):
            said = confusion.a.words
            count = counts[said, confusion.heard] + _PRIOR_TRIALS * min(level * confusion.rate, 1)
            rate = count / (self._trials[said] + _PRIOR_TRIALS)
            yield confusion._replace(errors=part * scale, rate=rate)

    def _forecaster(self, shares: Mapping[Words, float]) -> Forecaster:
        said = {words: Likelihood(share, share) for words, share in shares.items()}
        return Forecaster(self._compiled, Usage(said, _NO_SMOOTHING, "usage", None, list(said)))

    def _with_verdict(self, verdict: str) -> list[Pair]:
        return [pair for pair in self._pairs if self._understanding.verdict(*pair) == verdict]

    def _tally(self, pairs: Iterable[Pair]) -> Tally:
        return Tally.of((self._pairs[pair], self._weights[pair[0]]) for pair in pairs)

    def _commonest(self, pairs: Iterable[Pair], most: int) -> tuple[LogRow, ...]:
        ordered = sorted(pairs, key=lambda pair: -self._pairs[pair])[:most]
        return tuple(LogRow(" ".join(a), " ".join(b), self._pairs[a, b]) for a, b in ordered)


def _shows_in_transcripts(confusion: Confusion) -> bool:
    """Where the words are the same, a transcript does not tell which command ran."""
    return confusion.kind != "same-text" and confusion.is_reversible


def _errors_by_cause(
    compiled: Compilation,
    forecaster: Forecaster,
    causes: Sequence[Cause],
    keep: Callable[[Confusion], bool],
) -> list[float]:
    """What a forecaster expects of causes that it did not find itself."""
    numbers = {key: n for n, cause in enumerate(causes) for c in cause for key in keys(compiled, c)}
    worst = forecaster.worst(len(causes), keep)
    summed = {confusion.words for confusion in worst}
    others = {c.words: c for cause in causes for c in cause if c.words not in summed}
    errors = [0.0] * len(causes)
    for confusion in forecaster.joined(worst, forecaster.rated(others.values())):
        for number in [numbers[key] for key in keys(compiled, confusion) if key in numbers][:1]:
            errors[number] += confusion.errors
    return errors
