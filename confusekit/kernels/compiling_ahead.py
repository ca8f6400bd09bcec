"""Lets other cores compile the kernels that a first run is about to need.

numba compiles one kernel at a time, when it is first called. `first_run.jsonl` lists those of each
command that searches a grammar, the largest first. Copies of the process start on those that are
missing while the run reads its files, and leave their machine code in the cache. They only save
time: the run compiles whatever they have not.
"""

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from numba.core.registry import cpu_target

from confusekit.kernels.signatures import as_line, compile_line, from_line
from confusekit.process_copies import copy_process, end_process

if sys.platform != "win32":
    import fcntl

FIRST_RUN = Path(__file__).with_name("first_run.jsonl")
_MOST_COPIES = 3
_BLAS = "scipy.linalg.cython_blas"


class _Copies:
    """Whoever compiles kernel `n` locks byte `n` of a file. A lock ends with its process."""

    def __init__(self, lines: list[str], claims: IO[bytes]) -> None:
        self._lines, self._claims = lines, claims
        self._untried = iter(range(len(lines)))
        self._processes: list[int] = []

    def start(self) -> None:
        if process := copy_process():
            self._processes.append(process)
            return
        try:
            for number, line in enumerate(self._lines):
                if self._claim(number):
                    compile_line(line)
                    fcntl.lockf(self._claims, fcntl.LOCK_UN, 1, number)
        finally:
            os._exit(0)

    def await_kernel(self, line: str) -> None:
        if line in self._lines:
            wanted = self._lines.index(line)
            while not self._claim(wanted):
                if (other := next(self._untried, None)) is None:
                    self._claim(wanted, wait=True)
                elif self._claim(other):
                    compile_line(self._lines[other])

    def stop(self) -> None:
        for process in self._processes:
            end_process(process)

    def _claim(self, number: int, wait: bool = False) -> bool:
        try:
            fcntl.lockf(self._claims, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB), 1, number)
        except (BlockingIOError, PermissionError):
            return False
        return True


_active: list[_Copies] = []


@contextmanager
def compiling_ahead(command: str, cores: int) -> Iterator[None]:
    """Only for a process that `may_copy_process`."""
    if sys.platform != "linux" or cores == 1 or not (lines := _missing(command)):
        yield
        return
    _import_compiler()
    with tempfile.TemporaryFile() as claims:
        copies = _Copies(lines, claims)
        try:
            with suppress(OSError):
                for _ in range(min(cores - 1, len(lines), _MOST_COPIES)):
                    copies.start()
                _active.append(copies)
            yield
        finally:
            _active.clear()
            copies.stop()


def await_kernel(line: str) -> None:
    """Called before a kernel is compiled. If a copy is at it, compile others meanwhile."""
    for copies in _active:
        copies.await_kernel(line)


def _missing(command: str) -> list[str]:
    missing = []
    for entry in map(json.loads, FIRST_RUN.read_text().splitlines()):
        if command in entry["commands"]:
            # A line may no longer fit its kernel, and no folder may be writable.
            with suppress(ImportError, AttributeError, OSError, RuntimeError, ValueError):
                kernel, signature = from_line(line := as_line(entry["kernel"]))
                if not kernel._cache.file(signature).exists():
                    missing.append(line)
    return missing


def _import_compiler() -> None:
    """Once for all copies. Half the time would go on BLAS, which only `np.convolve` would use."""
    if is_hidden := _BLAS not in sys.modules:
        sys.modules[_BLAS] = None  # type: ignore[assignment]
    try:
        cpu_target.target_context.refresh()
    finally:
        if is_hidden:
            del sys.modules[_BLAS]
