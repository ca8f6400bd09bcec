"""Plays trials to a recogniser on several threads, and watches that it answers."""

import queue
import threading
import time
from collections.abc import Callable, Generator, Sequence

from confusekit.simulation.recognisers.recogniser import Failure, Recogniser
from confusekit.simulation.speaking import Trial

_POLL_SECONDS = 0.2
# A longer gap between two polls means that we were suspended, which is not the recogniser's fault.
_LONGEST_GAP_SECONDS = 1


class Player:
    def __init__(
        self,
        recogniser: Recogniser,
        audio: Callable[[Trial], bytes],
        context: Callable[[Trial], int],
        workers: int,
        timeout: float,
    ) -> None:
        self._recogniser, self._audio, self._context = recogniser, audio, context
        self._workers, self._timeout = workers, timeout
        self._turns = threading.Semaphore(workers if recogniser.is_parallel else 1)
        self._clock, self._last_poll = 0.0, time.monotonic()
        # When each thread that is waiting for a transcript began to.
        self._waiting: dict[threading.Thread, float] = {}

    def play(self, trials: Sequence[Trial]) -> Generator[tuple[Trial, str]]:
        """Each trial with its transcript, as they come. Raises `Failure`."""
        waiting, stop = list(reversed(trials)), threading.Event()
        done: queue.SimpleQueue[tuple[Trial, str] | BaseException] = queue.SimpleQueue()

        def work() -> None:
            try:
                while not stop.is_set() and (trial := _pop(waiting)):
                    done.put((trial, self._transcribe(trial, stop)))
            except BaseException as error:
                done.put(error)
                stop.set()

        # As daemons, so that a function that never returns does not keep the program alive.
        threads = [threading.Thread(target=work, daemon=True) for _ in trials[: self._workers]]
        for thread in threads:
            thread.start()
        try:
            for _ in trials:
                yield self._next(done)
        finally:
            stop.set()
            for thread in threads:
                while thread.is_alive() and thread not in self._waiting:
                    thread.join(_POLL_SECONDS)

    def _transcribe(self, trial: Trial, stop: threading.Event) -> str:
        pcm, thread = self._audio(trial), threading.current_thread()
        while not self._turns.acquire(timeout=_POLL_SECONDS):
            if stop.is_set():
                raise Failure("was stopped")
        try:
            if stop.is_set():
                raise Failure("was stopped")
            self._waiting[thread] = self._clock
            return self._recogniser.transcribe(pcm, self._context(trial))
        finally:
            self._waiting.pop(thread, None)
            self._turns.release()

    def _next(
        self, done: "queue.SimpleQueue[tuple[Trial, str] | BaseException]"
    ) -> tuple[Trial, str]:
        while True:
            before, self._last_poll = self._last_poll, time.monotonic()
            self._clock += min(self._last_poll - before, _LONGEST_GAP_SECONDS)
            if any(self._clock - t > self._timeout for t in self._waiting.copy().values()):
                raise Failure(f"did not answer in {self._timeout:g} s; see --timeout")
            try:
                result = done.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if isinstance(result, BaseException):
                raise result
            return result


def _pop(trials: list[Trial]) -> Trial | None:
    try:
        return trials.pop()
    except IndexError:
        return None
