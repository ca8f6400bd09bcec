"""Draw 100 of the wordings that `suggest` proposes for the six command sets, and count the good.

`wording_labels.tsv` is model-labelled: 1 where a wording keeps the meaning and sounds natural.
"""

import random
from pathlib import Path

from listening import SETS, commands_of

from confusekit import CompiledGrammar

LABELS = Path(__file__).with_name("wording_labels.tsv")
SIZE = 100


def main() -> None:
    proposed, served, total = [], 0, 0
    for name in SETS:
        grammar = CompiledGrammar.from_phrases(commands := commands_of(name))
        for command in commands:
            candidates = grammar.suggest(replace=command, top=1).candidates
            proposed += [f"{name}\t{command}\t{candidate.text}" for candidate in candidates]
            served, total = served + bool(candidates), total + 1
    labels = dict(line.rsplit("\t", 1) for line in LABELS.read_text().splitlines())
    sample = random.Random(0).sample(proposed, SIZE)
    for row in sample:
        if row not in labels:
            print(f"unlabelled\t{row}")
    print(f"{served} of {total} commands get {len(proposed)} wordings")
    print(f"{sum(labels.get(row) == '1' for row in sample)} of {SIZE} are good")


if __name__ == "__main__":
    main()
