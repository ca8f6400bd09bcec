"""How much of a Talon or Dragonfly set is read, and how long that takes.

python benchmarks/talon_coverage.py FOLDER...    # a clone of talonhub/community, for one
"""

import gc
import sys
import time
from collections import Counter

from confusekit import load_grammar
from confusekit.errors import Position
from confusekit.grammar.tree import Opaque, nodes_under


def report(folder: str) -> None:
    start = time.process_time()
    grammar = load_grammar(folder)
    seconds = time.process_time() - start
    # A command counts once however many contexts it has, and as unread if it is in any of them.
    unread: dict[Position, set[str]] = {}
    for command in grammar.commands:
        nodes = nodes_under([command.body])
        names = {n.missing_list for n in nodes if isinstance(n, Opaque) and n.missing_list}
        unread.setdefault(command.position, set()).update(names)
    count = sum(map(bool, unread.values()))
    print(
        f"{folder}: {count} of {len(unread):,} commands keep an unread list or capture "
        f"({count / len(unread):.2%}); read in {seconds:.2f} s of CPU"
    )
    by_list = Counter(name for names in unread.values() for name in sorted(names))
    print("  " + ", ".join(f"{name} ({number})" for name, number in by_list.most_common()))


if __name__ == "__main__":
    gc.set_threshold(200_000)  # As the command line does.
    for argument in sys.argv[1:]:
        report(argument)
