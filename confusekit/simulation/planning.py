"""Shares the trials among the sentences, with weights that keep every rate unbiased."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from confusekit.lexicon.words import Words
from confusekit.simulation.speaking import Trial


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
        if count:
            words = sentences[number]
            names = voices(words)
            weight = chance[number] / (count if expected[number] >= 1 else expected[number])
            first = int(generator.integers(len(names) * noises))
            for repetition in range(count):
                turn, voice = divmod(first + repetition, len(names))
                planned.append(
                    (Trial(words, names[voice], turn % noises, repetition), float(weight))
                )
    return dict(planned[number] for number in generator.permutation(len(planned)))
