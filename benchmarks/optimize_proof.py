"""Count a recogniser's errors on wordings chosen by `optimize` and in two other ways.

All choose from the thesaurus, within one budget of syllables. The command sets are model-written
and the speech is synthetic. Needs the `simulate` extra.
"""

from itertools import accumulate, pairwise

import numpy as np
from listening import SETS, Measured, commands_of, mean, measured, ratio
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

import confusekit
from confusekit.distances.options import make_scorer
from confusekit.measures.costs import Thresholds
from confusekit.rewording.choosing import Budget, Group, choose
from confusekit.rewording.rates import confusion_rates
from confusekit.rewording.syllables import count_syllables
from confusekit.rewording.thesaurus import thesaurus_for

LENGTH = 1.2
# One letter apart counts as a high risk, and two as a medium one.
SPELLING_THRESHOLDS = Thresholds(1, 2, 2)
PRONOUNCER = make_scorer().pronouncer


def syllables(texts: list[str]) -> list[int]:
    return [count_syllables(PRONOUNCER, text.split()) for text in texts]


def candidates_of(commands: list[str]) -> dict[str, list[str]]:
    """Each command, and the thesaurus's wordings that no other command has."""
    vocabulary, taken = set(" ".join(commands).split()), set(commands)
    candidates = {}
    for command in commands:
        words = tuple(command.split())
        rewrites = thesaurus_for("en").rewrites(words, (), vocabulary)
        others = [text for r in rewrites if (text := " ".join(r.applied(words))) not in taken]
        candidates[command] = [command, *others]
        taken.update(others)
    return candidates


def choices(commands: list[str]) -> dict[str, list[str]]:
    candidates = candidates_of(commands)
    capacity = int(LENGTH * sum(syllables(commands)))
    lists = {f"command {n}": some for n, some in enumerate(candidates.values())}
    own = list(confusekit.optimize(lists, syllables=capacity / len(commands)).choice.values())
    texts = [text for some in candidates.values() for text in some]
    bounds = pairwise(accumulate(map(len, candidates.values()), initial=0))
    groups = [Group(start, stop, 1) for start, stop in bounds]
    budget = Budget(np.array(syllables(texts)), sum(syllables(own)))
    distances = cdist(texts, texts, scorer=Levenshtein.distance).astype(np.float32)
    np.fill_diagonal(distances, np.inf)
    spelling = confusion_rates(distances, SPELLING_THRESHOLDS)
    letters = np.array([len(text.replace(" ", "")) for text in texts], float)
    found = {
        "longest": choose(0 * spelling, groups, letters.max() - letters, budget),
        "Levenshtein": choose(spelling, groups, None, budget),
    }
    return {way: [texts[n] for n in chosen.items] for way, chosen in found.items()} | {
        "optimize": own
    }


def main() -> None:
    errors: dict[str, list[Measured]] = {}
    for name in SETS:
        row = []
        for way, wordings in choices(commands_of(name)).items():
            errors.setdefault(way, []).append(measured(wordings, ["espeak"]))
            row.append(f"{way} {errors[way][-1]}, {sum(syllables(wordings))} syllables")
        print(name, *row, sep=" | ", flush=True)
    means = {way: mean(rates) for way, rates in errors.items()}
    print("mean", *(f"{way} {rate}" for way, rate in means.items()), sep=" | ")
    for way in ("longest", "Levenshtein"):
        print(f"optimize / {way}:", ratio(means["optimize"], means[way]))


if __name__ == "__main__":
    main()
