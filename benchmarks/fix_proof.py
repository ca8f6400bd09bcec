"""Count the lint's pairs, the syllables and a recogniser's errors before and after `fix`.

The command sets are model-written and the speech is synthetic. Needs the `simulate` extra.
"""

import argparse
import tempfile
from pathlib import Path

from listening import SETS, commands_of, mean, measured, ratio

import confusekit


def main(threshold: float | None) -> None:
    print("commands | lint's pairs | syllables | errors before | errors after")
    pairs, syllables, errors = [], [], []
    for name in SETS:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "commands.txt")
            path.write_text("\n".join(commands_of(name)))
            before = confusekit.fix(path).pairs[0]
            syllables.append(confusekit.fix(path, threshold=threshold, write=True).syllables)
            pairs.append((before, confusekit.fix(path).pairs[0]))
            errors.append((measured(commands_of(name)), measured(path.read_text().splitlines())))
        row = "{} → {}".format(*pairs[-1]), f"{syllables[-1][1] / syllables[-1][0]:.2f}×"
        print(name, *row, *errors[-1], sep=" | ", flush=True)
    old, new = map(sum, zip(*syllables, strict=True))
    before, after = map(mean, zip(*errors, strict=True))
    totals = "{} → {}".format(*map(sum, zip(*pairs, strict=True)))
    print("all", totals, f"{new / old:.2f}×", before, after, sep=" | ")
    print("errors after / before:", ratio(after, before))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threshold", type=float, help="That of `fix`. Default: the lint's.")
    main(parser.parse_args().threshold)
