"""Lets other cores compile the kernels that a first run is about to need.

numba compiles one kernel at a time, when it is first called. `first_run.jsonl` lists those of a
search: the one that is called first, and then the others by size. When the run has to compile the
first, copies of the process start on the largest, and leave their machine code in the cache. They
only save time: the run compiles whatever they have not.
"""

import os
import signal
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

if sys.platform != "win32":
    import fcntl

FIRST_RUN = Path(__file__).with_name("kernels") / "first_run.jsonl"
_MOST_COPIES = 3


class _Copies:
    """Whoever compiles kernel `n` locks byte `n` of a file. A lock ends with its process."""

    def __init__(self) -> None:
        self._lines: list[str] = []
        self._untried: Iterator[int] = iter(())
        self._processes: list[int] = []

    def await_kernel(self, line: str, cores: int, compile_line: Callable[[str], None]) -> None:
        if not self._lines and cores > 1:
            first, *others = FIRST_RUN.read_text().splitlines()
            if line == first:
                self._start(others, min(cores - 1, _MOST_COPIES), compile_line)
        if line in self._lines:
            wanted = self._lines.index(line)
            while not self._claim(wanted):
                if (other := next(self._untried, None)) is None:
                    self._claim(wanted, wait=True)
                elif self._claim(other):
                    compile_line(self._lines[other])

    def stop(self) -> None:
        for process in self._processes:
            with suppress(OSError):
                os.kill(process, signal.SIGKILL)
                os.waitpid(process, 0)
        if self._lines:
            self._claims.close()

    def _start(self, lines: list[str], count: int, compile_line: Callable[[str], None]) -> None:
        self._claims = tempfile.TemporaryFile()  # noqa: SIM115 (`stop` closes it)
        self._lines, self._untried = lines, iter(range(len(lines)))
        for _ in range(count):
            # The only other thread draws the progress bar, and a copy needs none of its locks.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                process = os.fork()
            if process:
                self._processes.append(process)
                continue
            try:
                _active.clear()
                for number, line in enumerate(lines):
                    if self._claim(number):
                        compile_line(line)
                        fcntl.lockf(self._claims, fcntl.LOCK_UN, 1, number)
            finally:
                os._exit(0)

    def _claim(self, number: int, wait: bool = False) -> bool:
        try:
            fcntl.lockf(self._claims, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB), 1, number)
        except (BlockingIOError, PermissionError):
            return False
        return True


_active: list[_Copies] = []


@contextmanager
def compiling_ahead() -> Iterator[None]:
    """For the command line, since a library should not start processes unasked.

    Only on Linux is a copy of a process safe to use.
    """
    copies = _Copies()
    if sys.platform == "linux":
        _active.append(copies)
    try:
        yield
    finally:
        _active.clear()
        copies.stop()


def await_kernel(line: str, cores: int, compile_line: Callable[[str], None]) -> None:
    """Called before a kernel is compiled. If a copy is at it, compile others meanwhile."""
    for copies in _active:
        copies.await_kernel(line, cores, compile_line)
