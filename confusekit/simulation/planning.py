"""Shares the trials among the sentences, with weights that keep every rate unbiased."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from pathlib import Path

import numpy as np

from confusekit.errors import InputError
from confusekit.evaluation.understanding import Understanding
from confusekit.forecast.forecaster import Forecaster
from confusekit.lexicon.words import Words, is_opaque
from confusekit.listing import listed
from confusekit.simulation.extra import digest
from confusekit.simulation.options import Settings
from confusekit.simulation.speaking import Speaker, Trial

DEFAULT_TRIALS, TRIALS_A_SENTENCE = 1000, 40


def spoken_trials(
    forecaster: Forecaster, speaker: Speaker, settings: Settings, notes: list[str]
) -> dict[Trial, float]:
    """Of the likely sentences that the voices can say."""
    shares = {words: likelihood.share for words, likelihood in forecaster.said.items()}
    whole = {words: share for words, share in shares.items() if not any(map(is_opaque, words))}
    if not whole:
        raise InputError("each sentence has a wildcard or a slot without values; see --slots")
    if len(whole) < len(shares):
        left = 1 - sum(whole.values()) / sum(shares.values())
        notes.append(
            f"Sentences with a wildcard or a slot without values were not spoken: {left:.0%} of "
            "what is said. --slots gives values."
        )
    unsaid = speaker.unsayable({word for words in whole for word in words})
    chances = {words: share for words, share in whole.items() if unsaid.isdisjoint(words)}
    named = listed(sorted(map(repr, unsaid)))
    if not chances:
        raise InputError(f"the voices would mispronounce {named}; try other voices, or --audio")
    if unsaid:
        notes.append(f"Not spoken, since the voices would mispronounce them: {named}.")
    risks = dict(zip(forecaster.hearing.sentences, forecaster.risks().tolist(), strict=True))
    trials = settings.trials or min(DEFAULT_TRIALS, TRIALS_A_SENTENCE * len(chances))
    return plan_trials(
        chances,
        risks,
        lambda w: list(speaker.prompts(w)),
        len(speaker.noises),
        trials,
        settings.seed,
    )


def recorded_trials(
    recordings: Mapping[Path, str],
    understanding: Understanding,
    settings: Settings,
    notes: list[str],
) -> dict[Trial, float]:
    """Each recording once in each noise; or, for a number of trials, all about equally often."""
    said = {path: understanding.words(text) for path, text in recordings.items()}
    foreign = [path for path, words in said.items() if not understanding.meanings(words)]
    texts = listed(list(dict.fromkeys(repr(" ".join(said[path])) for path in foreign)), 3)
    if len(foreign) == len(said):
        raise InputError(f"no recording says a sentence of the grammar; they say {texts}")
    if foreign:
        notes.append(f"{len(foreign):,} recordings are left out, since the grammar lacks {texts}.")
    pairs = list(product(sorted(said.keys() - set(foreign)), range(len(settings.noise_names))))
    order = np.random.default_rng(settings.seed).permutation(len(pairs))
    numbered = (divmod(number, len(pairs)) for number in range(settings.trials or len(pairs)))
    chosen = ((pairs[int(order[place])], turn) for turn, place in numbered)
    return {Trial(said[path], str(path), noise, turn): 1.0 for (path, noise), turn in chosen}


def plan_trials(
    chances: Mapping[Words, float],
    risks: Mapping[Words, float],
    voices: Callable[[Words], Sequence[str]],
    noises: int,
    trials: int,
    seed: int,
) -> dict[Trial, float]:
    """Trials in random order, each with the share of all speech that it stands for.

    A sentence gets trials in proportion to its chance of being said and to the root of its forecast
    risk, which is Neyman's allocation. The mean risk is added to each, so that a sentence which the
    forecast takes for safe is tried too. The weights are Horvitz and Thompson's.
    """
    generator = np.random.default_rng(seed)
    ordered = sorted(chances)
    sentences = [ordered[number] for number in generator.permutation(len(ordered))]
    chance = np.array([chances[words] for words in sentences], float)
    chance /= chance.sum()
    risk = np.array([risks.get(words, 0.0) for words in sentences])
    need = chance * np.sqrt(risk + (chance @ risk or 1))
    expected = trials * need / need.sum()
    # Systematic sampling: each count is its expectation, rounded up or down.
    ends = np.floor(np.cumsum(expected) + generator.random()).clip(max=trials).astype(int)
    planned = []
    for number, count in enumerate(np.diff(ends, prepend=0).tolist()):
        if count and (names := voices(words := sentences[number])):
            weight = chance[number] / (count if expected[number] >= 1 else expected[number])
            first = int(digest(seed, words), 16)
            for repetition in range(count):
                turn, voice = divmod(first + repetition, len(names))
                planned.append(
                    (Trial(words, names[voice], turn % noises, repetition), float(weight))
                )
    return dict(planned[number] for number in generator.permutation(len(planned)))
