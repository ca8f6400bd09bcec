"""What the speed scripts share: clocks, a row of the table, and seeded words."""

import os
import random
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

# The work, confusekit's figure, the peer's, and their ratio.
Row = tuple[str, str, str, str]
ROOT = Path(__file__).parent.parent
REPEATS = 3


class Process(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def seconds(job: Callable[[], object], repeats: int = REPEATS) -> float:
    """The best of a few runs, so that compiling is left out. The collector stays on."""
    return min(timeit.repeat(job, "import gc; gc.enable()", number=1, repeat=repeats))


def python(
    *arguments: object, repeats: int = REPEATS, env: Mapping[str, str] | None = None
) -> Process:
    """The quickest of a few new processes."""
    # An installed package has its bytecode, whatever this shell says.
    runs, env = [], {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **(env or {})}
    for _ in range(repeats):
        start = time.perf_counter()
        command = [sys.executable, *map(str, arguments)]
        with tempfile.TemporaryFile("w+") as messages:
            child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=messages, env=env)
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
            # Status 1 is the lint's way to say that it found something.
            if child.returncode > ("check" in arguments) or child.returncode < 0:
                messages.seek(0)
                raise SystemExit(f"{' '.join(command)} failed:\n{messages.read()}")
        size = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        runs.append(Process(time.perf_counter() - start, size))
    return min(runs)


def confusekit(*arguments: object, repeats: int = REPEATS) -> Process:
    return python("-m", "confusekit", *arguments, repeats=repeats)


def speedup(own: float, peer: float) -> str:
    ratio = peer / own
    return f"{ratio:,.1f}×" if ratio >= 1 else f"{ratio:.2f}×"


def dictionary_words(count: int | None = None, seed: int = 0) -> list[str]:
    """A seeded sample of CMUdict's words, or all of them."""
    from confusekit.lexicon import dictionary

    words = dictionary.words()
    return words if count is None else random.Random(seed).sample(words, count)


def print_rows(rows: Iterable[Row]) -> None:
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)
