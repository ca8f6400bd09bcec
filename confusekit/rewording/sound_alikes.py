"""The dictionary words and two-word phrases that sound like a wake word."""

import gzip
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeAlias, Unpack

import numpy as np

from confusekit.automata.phrase_costs import PhraseCosts
from confusekit.distances.options import ScoringOptions, make_scorer
from confusekit.distances.scorer import Scorer, smallest
from confusekit.errors import InputError
from confusekit.lexicon.words import Words, split_words
from confusekit.measures.costs import Risk
from confusekit.rewording.phrase_templates import MAX_WORDS
from confusekit.rewording.provenance import Provenance, provenance_of
from confusekit.tabular import Tabular

DEFAULT_TOP = 15
MAX_TOP = 1000
COMMON_WORDS = Path(__file__).with_name("common_words.txt.gz")
# The commonest words compete on their distance alone. From there on the handicap grows with the
# logarithm of the rank, to this share of the medium threshold for a word that is not listed.
_EVERYDAY_RANK, _UNLISTED_RANK, _HANDICAP = 1000, 100_000, 0.6
# So that "hey" with each of its rhymes does not fill the list.
_PHRASES_A_WORD = 3
_RERANKED = 10
_SHORTLIST = 400


@dataclass(frozen=True)
class SoundAlike:
    """`spellings` are the other words with just these phones."""

    text: str
    phones: str
    distance: float
    risk: Risk
    spellings: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class SoundAlikes(Tabular):
    """Each list has the closest first."""

    text: str
    words: tuple[SoundAlike, ...]
    phrases: tuple[SoundAlike, ...]
    basis: Provenance

    def to_rows(self) -> list[dict[str, object]]:
        """A row for each word, and then for each phrase."""
        entries = (*self.words, *self.phrases)
        return [vars(entry) | {"spellings": ", ".join(entry.spellings)} for entry in entries]

    def _headline(self) -> str:
        return f"{len(self.words)} words and {len(self.phrases)} phrases like {self.text!r}"


# A word or two, as the numbers of their pronunciations.
_Heard: TypeAlias = tuple[int, ...]


def sound_alikes(
    phrase: str, /, *, top: int = DEFAULT_TOP, rare: bool = False, **options: Unpack[ScoringOptions]
) -> SoundAlikes:
    """The dictionary words and two-word phrases that could trigger a wake word.

    Args:
        phrase: The wake word.
        top: How many words, and how many phrases.
        rare: Unless true, a rare word must be closer than a common one to be listed.
        **options: Those of `distance`.

    Raises:
        InputError: The phrase or an option cannot be used, or the language has no dictionary.
    """
    scorer = make_scorer(**options)
    said = split_words(phrase, scorer.pronouncer.language)
    if not 1 <= len(said) <= MAX_WORDS:
        raise InputError(f"a wake word has 1 to {MAX_WORDS} words, and {phrase[:60]!r} has not")
    if not 1 <= top <= MAX_TOP:
        raise InputError(f"top must be from 1 to {MAX_TOP:,}, not {top}")
    search = _Dictionary(scorer, said, rare)
    count = top if scorer.measure.additive else top * _RERANKED
    words, phrases = (
        search.describe(found, top) for found in (search.words(count), search.phrases(count))
    )
    notes = ["the default measure chose the entries that this one ranks"] * (count > top)
    return SoundAlikes(phrase, words, phrases, provenance_of(scorer, [said], notes))


@cache
def _frequency_ranks() -> dict[str, int]:
    words = gzip.decompress(COMMON_WORDS.read_bytes()).decode().split()
    return {word: rank for rank, word in enumerate(words)}


class _Dictionary:
    """Holds each word's cost against every start, and every end, of the wake word."""

    def __init__(self, scorer: Scorer, said: Words, rare: bool) -> None:
        self.scorer, self.said = scorer, said
        language, self.alphabet = scorer.pronouncer.language, scorer.additive.edits.alphabet
        vocabulary = scorer.pronouncer.vocabulary()
        if not vocabulary:
            raise InputError(f"there is no dictionary for {language}; give one with --lexicon")
        ranks = _frequency_ranks() if language.startswith("en") else {}
        self.vocabulary = sorted(vocabulary, key=lambda word: ranks.get(word, _UNLISTED_RANK))
        self.strings = strings = self.alphabet.encode(self.vocabulary)
        self.handicaps = np.zeros(len(strings.owners))
        if ranks and not rare:
            rank = np.array([ranks.get(word, _UNLISTED_RANK) for word in self.vocabulary])
            rarity = np.log(np.maximum(rank / _EVERYDAY_RANK, 1)) / np.log(
                _UNLISTED_RANK / _EVERYDAY_RANK
            )
            medium = scorer.additive.measure.thresholds.medium * self.alphabet.measure.scale
            self.handicaps = (_HANDICAP * medium * rarity)[strings.owners]
        costs = PhraseCosts(self.alphabet, said, strings)
        numbers = np.arange(len(strings.owners))
        steps = np.stack([0 * numbers, numbers, numbers], axis=1)
        self.starts = costs.lower(steps, costs.at(0), costs.rows(len(steps)), 1)
        self.ends = costs.lower(steps, costs.at(costs.last), costs.rows(len(steps)), -1)
        self.whole = self.ends[:, 0]

    def words(self, count: int) -> list[_Heard]:
        """The best pronunciations, none with the word or the phones of a better one."""
        scores = np.where(self.whole == 0, 0, self.whole + self.handicaps)
        found: list[_Heard] = []
        seen: set[tuple[str, ...]] = set()
        for string in np.argsort(scores, kind="stable").tolist():
            if (words := self._words((string,))) != self.said:
                keys = {("", *words), self._phones(string)}
                found += [(string,)] if seen.isdisjoint(keys) else []
                seen |= keys
            if len(found) == count:
                break
        return found

    def phrases(self, count: int) -> list[_Heard]:
        """The best first and second words at each split, paired. Both must help."""
        size = max(_SHORTLIST, 2 * count)
        scores, pairs = [], []
        for node in range(self.starts.shape[1]):
            left, right = self.starts[:, node], self.ends[:, node]
            firsts, seconds = smallest(np.stack([left, right]) + self.handicaps, size)
            costs = left[firsts, None] + right[seconds]
            i, j = np.nonzero(costs < np.minimum(self.whole[firsts, None], self.whole[seconds]))
            pairs.append(np.stack([firsts[i], seconds[j]], axis=1))
            scores.append(costs[i, j] + self.handicaps[pairs[-1]].sum(axis=1))
        all_scores, all_pairs = np.concatenate(scores), np.concatenate(pairs)
        found: dict[tuple[str, ...], _Heard] = {}
        texts, uses = {self.said}, Counter[object]()
        for number in smallest(all_scores[None], 500 * size)[0]:
            entry = tuple(all_pairs[number].tolist())
            sounds = [(side, self._phones(n)) for side, n in enumerate(entry)]
            owners = [(side, int(self.strings.owners[n])) for side, n in enumerate(entry)]
            if any(uses[key] >= _PHRASES_A_WORD for key in (*owners, *sounds)):
                continue
            phones, words = sounds[0][1] + sounds[1][1], self._words(entry)
            if phones not in found and words not in texts:
                found[phones] = entry
                texts.add(words)
                uses.update([*owners, *sounds])
                if len(found) == count:
                    break
        return list(found.values())

    def describe(self, found: Iterable[_Heard], top: int) -> tuple[SoundAlike, ...]:
        def rank(entry: _Heard) -> tuple[bool, float]:
            words = self._words(entry)
            differs = not self.scorer.are_homophones(self.said, words)
            return differs, self.scorer.distance(self.said, words)

        return tuple(
            SoundAlike(
                " ".join(self._words(entry)),
                " ".join(phone for string in entry for phone in self._phones(string)),
                rank(entry)[1],
                self.scorer.risk(self.said, self._words(entry)),
                () if entry[1:] else self._spellings(entry[0]),
            )
            for entry in sorted(found, key=rank)[:top]
        )

    def _spellings(self, string: int) -> tuple[str, ...]:
        phones, (word,) = self._phones(string), self._words((string,))
        alike = np.flatnonzero(self.whole == self.whole[string]).tolist()
        owners = (self.strings.owners[n] for n in alike if self._phones(n) == phones)
        others = dict.fromkeys(self.vocabulary[owner] for owner in owners)
        return tuple(other for other in others if other != word and (other,) != self.said)

    def _words(self, entry: _Heard) -> Words:
        return tuple(self.vocabulary[self.strings.owners[string]] for string in entry)

    def _phones(self, string: int) -> tuple[str, ...]:
        start = self.strings.starts[string]
        sounds = self.strings.sounds[start : start + self.strings.lengths[string]]
        return tuple(map(self.alphabet.phone, sounds.tolist()))
