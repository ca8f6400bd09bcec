"""Lets other cores compile the kernels that a first run is about to need.

numba compiles one kernel at a time, when it is first called. `first_run.jsonl` lists those of a
search in the order of their calls. Once the run has to compile one of them, further processes work
through the rest from the end, and leave their machine code in the cache. They only save time: the
run compiles whatever they have not.
"""

import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

FIRST_RUN = Path(__file__).with_name("kernels") / "first_run.jsonl"
_MOST_PROCESSES = 3
_SERVE = "from confusekit.kernels import compile_lines; compile_lines()"


class _Processes:
    def __init__(self) -> None:
        self._waiting: list[str] | None = None
        self._taken: dict[str, threading.Event] = {}
        self._processes: list[subprocess.Popen[bytes]] = []
        self._lock = threading.Lock()

    def await_kernel(self, line: str, cores: int) -> None:
        with self._lock:
            if self._waiting is None and line in (lines := FIRST_RUN.read_text().splitlines()):
                self._waiting = lines[lines.index(line) + 1 :]
                with suppress(OSError):
                    for _ in range(min(cores - 1, len(self._waiting) // 3, _MOST_PROCESSES)):
                        self._start()
            if self._waiting and line in self._waiting:
                self._waiting.remove(line)
        if line in self._taken:
            self._taken[line].wait()

    def stop(self) -> None:
        for process in self._processes:
            process.kill()
            process.wait()

    def _start(self) -> None:
        # -P keeps the current folder, which may be a stranger's, off the path.
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
        )
        self._processes.append(process)
        threading.Thread(target=self._feed, args=[process], daemon=True).start()

    def _feed(self, process: subprocess.Popen[bytes]) -> None:
        """The process writes a line whenever it is ready for another kernel."""
        assert process.stdin and process.stdout
        done = threading.Event()
        with suppress(OSError), process.stdin, process.stdout:
            while process.stdout.readline():
                done.set()
                with self._lock:
                    if not self._waiting:
                        break
                    line = self._waiting.pop()
                    done = self._taken[line] = threading.Event()
                process.stdin.write(f"{line}\n".encode())
        done.set()


_active: list[_Processes] = []


@contextmanager
def compiling_ahead() -> Iterator[None]:
    """For the command line. A library should not start processes unasked."""
    _active.append(_Processes())
    try:
        yield
    finally:
        _active.pop().stop()


def await_kernel(line: str, cores: int) -> None:
    """Called before a kernel is compiled. If another process is at it, wait for that one."""
    for processes in _active:
        processes.await_kernel(line, cores)
