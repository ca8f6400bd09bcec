"""The programs that a recogniser starts."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, cast

from confusekit.simulation.recognisers.recogniser import Failure


class Process:
    """It has a session of its own, so that Ctrl-C reaches only us, and we end all its children."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        pipe = subprocess.PIPE
        try:
            self.popen = subprocess.Popen(
                arguments, stdin=pipe, stdout=pipe, stderr=self._errors, start_new_session=True
            )
        except OSError as error:
            self._errors.close()
            raise Failure(f"could not be started: {error.strerror}") from None
        self.input = cast(IO[bytes], self.popen.stdin)
        self.output = cast(IO[bytes], self.popen.stdout)

    def failure(self) -> Failure:
        """Its exit status and its last words."""
        status = self.popen.wait()
        self._errors.seek(max(self._errors.seek(0, os.SEEK_END) - 300, 0))
        last = self._errors.read().decode(errors="replace").strip().splitlines()[-1:]
        return Failure(": ".join([f"ended with status {status}", *last]))

    def kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self.popen.kill()
            elif self.popen.returncode is None:
                os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()
        for file in (self.input, self.output, self._errors):
            with suppress(OSError):
                file.close()


class Processes:
    """Those that are running. None starts after `close`."""

    def __init__(self) -> None:
        self._running: set[Process] = set()
        self._lock, self._is_closed = threading.Lock(), False

    def start(self, arguments: Sequence[str]) -> Process:
        with self._lock:
            if self._is_closed:
                raise Failure("was stopped")
            self._running.add(process := Process(arguments))
        return process

    def end(self, process: Process) -> None:
        with self._lock:
            self._running.discard(process)
        process.kill()

    def close(self) -> None:
        with self._lock:
            self._is_closed, running = True, list(self._running)
        for process in running:
            self.end(process)
