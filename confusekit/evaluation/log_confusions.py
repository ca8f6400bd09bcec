"""Aligns a log, and counts what was taken for what."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import compress
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from confusekit.errors import InputError
from confusekit.lexicon.languages import writes_spaces
from confusekit.lexicon.pronouncer import Pronouncer, Unpronounceable
from confusekit.listing import listed
from confusekit.logs.reading import Log

Unit = Literal["phrases", "words"]
# How often each thing said was heard as each thing, itself included.
Counts = Counter[tuple[str, str]]

MAX_ENTRIES = 2000
MAX_PHRASE_WORDS = 30
# A log is of a closed command set if this share of its wrong answers was also said at some time.
_CLOSED_SHARE = 0.95


class ConfusionMatrix(NamedTuple):
    """`counts[said, heard]`, the entries with the most errors first."""

    entries: list[str]
    counts: NDArray[np.float64]

    @property
    def errors(self) -> NDArray[np.float64]:
        return self.counts - np.diag(self.counts.diagonal())

    def among(self, chosen: NDArray[np.bool_]) -> "ConfusionMatrix":
        return ConfusionMatrix(
            list(compress(self.entries, chosen)), self.counts[np.ix_(chosen, chosen)]
        )


@dataclass(frozen=True)
class ConfusionCounts:
    unit: Unit
    counts: Counts
    table: ConfusionMatrix
    word_errors: int
    notes: tuple[str, ...]


def count_confusions(
    log: Log, pronouncer: Pronouncer, unit: str | None = None, limit: int = MAX_ENTRIES
) -> ConfusionCounts:
    """Whole phrases where the log is of a closed command set, else aligned words."""
    if unit not in (None, "phrases", "words"):
        raise InputError(f"the unit must be phrases or words, not {unit!r}")
    phrases: Counts = Counter()
    for trial, times in log.trials.items():
        phrases[trial.said, trial.heard] += times
    words, word_errors = _align_words(phrases, log.language)
    is_closed = unit == "phrases" or (unit is None and _is_closed(phrases))
    counts = Counter({pair: n for pair, n in phrases.items() if all(pair)}) if is_closed else words
    name: Unit = "phrases" if is_closed else "words"
    candidates = by_errors(counts)
    entries, unusable = usable(candidates, pronouncer, limit)
    notes = []
    if not writes_spaces(log.language):
        notes.append("The word error rate counts characters.")
    if log.tags:
        notes.append(f"Marks that are not words were removed: {_quoted(sorted(log.tags))}.")
    if unusable:
        notes.append(f"Left out as too long or not pronounceable: {_quoted(unusable)}.")
    if len(entries) + len(unusable) < len(candidates):
        notes.append(
            f"Of {len(candidates):,} {name}, the {len(entries):,} with the most errors are used."
        )
    return ConfusionCounts(name, counts, tabulate(counts, entries), word_errors, tuple(notes))


def by_errors(counts: Counts) -> list[str]:
    """Everything said or heard: first by its errors, then by how often it was right."""
    wrong: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for (said, heard), times in counts.items():
        tally = right if said == heard else wrong
        tally[said] += times
        tally[heard] += times
    return sorted(wrong.keys() | right.keys(), key=lambda text: (-wrong[text], -right[text], text))


def tabulate(counts: Mapping[tuple[str, str], int], entries: list[str]) -> ConfusionMatrix:
    numbers = {entry: number for number, entry in enumerate(entries)}
    table = np.zeros((len(entries), len(entries)))
    for (said, heard), times in counts.items():
        if said in numbers and heard in numbers:
            table[numbers[said], numbers[heard]] = times
    return ConfusionMatrix(entries, table)


def usable(texts: Iterable[str], pronouncer: Pronouncer, limit: int) -> tuple[list[str], list[str]]:
    """The first `limit` texts that can be compared, and those passed over on the way."""
    kept: list[str] = []
    refused: list[str] = []
    for text in texts:
        if len(kept) == limit:
            break
        words = text.split()
        try:
            is_usable = len(words) <= MAX_PHRASE_WORDS and bool(pronouncer.entries(words))
        except Unpronounceable:
            is_usable = False
        (kept if is_usable else refused).append(text)
    return kept, refused


def _quoted(texts: list[str]) -> str:
    return listed([repr(text[:40]) for text in texts])


def interpretation_counts(log: Log) -> tuple[Counts, dict[str, Counter[str]], int]:
    """Confusions of interpretations, the utterances of each, and how many meanings are unknown.

    Where the log does not say what a heard text meant, it means what it most often did when said.
    """
    utterances: dict[str, Counter[str]] = defaultdict(Counter)
    for trial, times in log.trials.items():
        if trial.interpretation and trial.said:
            utterances[trial.interpretation][trial.said] += times
    uses = sorted((n, name, text) for name, said in utterances.items() for text, n in said.items())
    usual_meaning = {text: name for _, name, text in uses}
    is_logged = any(trial.heard_interpretation for trial in log.trials)
    counts: Counts = Counter()
    unknown = 0
    for (said, heard, meaning, heard_meaning), times in log.trials.items():
        if not meaning:
            continue
        if is_logged or not heard:
            counts[meaning, heard_meaning] += times
        elif heard == said or heard in utterances.get(meaning, ()):
            counts[meaning, meaning] += times
        elif heard in usual_meaning:
            counts[meaning, usual_meaning[heard]] += times
        else:
            unknown += times
    return counts, dict(utterances), unknown


def tokens(text: str, language: str) -> list[str]:
    """What an error rate counts: words, or characters where the language has no spaces."""
    return text.split() if writes_spaces(language) else re.findall(r"[a-z']+|\S", text)


def _is_closed(phrases: Counts) -> bool:
    said = {text for text, _ in phrases}
    wrong = [(heard in said, n) for (text, heard), n in phrases.items() if heard not in ("", text)]
    known = sum(times for is_known, times in wrong if is_known)
    is_short = all(text.count(" ") < MAX_PHRASE_WORDS for text in said)
    return is_short and known >= _CLOSED_SHARE * sum(times for _, times in wrong)


def _align_words(phrases: Counts, language: str) -> tuple[Counts, int]:
    """Matches and substitutions, and the number of word errors.

    Beside an insertion or a deletion it is arbitrary which word replaced which, so such
    substitutions count only as errors.
    """
    counts: Counts = Counter()
    errors = 0
    for (said_text, heard_text), times in phrases.items():
        said, heard = tokens(said_text, language), tokens(heard_text, language)
        pairs: list[tuple[str, str]] = []
        edits = Levenshtein.editops(said, heard)
        errors += len(edits) * times
        i = j = 0
        for a, b, size in edits.as_matching_blocks():
            if a - i != b - j:
                i, j = a, b
            elif a > i and not writes_spaces(language):  # One character is seldom a word.
                pairs.append(("".join(said[i:a]), "".join(heard[j:b])))
                i, j = a, b
            pairs += zip(said[i : a + size], heard[j : b + size], strict=True)
            i, j = a + size, b + size
        if times == 1:
            counts.update(pairs)
        else:
            for pair in pairs:
                counts[pair] += times
    return counts, errors
