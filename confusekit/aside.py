"""Lets another core build an object and answer questions about it.

Python's threads share one core, so a copy of the process does the work. The copy only saves time:
where there is none, or it fails in any way, the work is done here, and raises here what it raises.
"""

import os
import pickle
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from io import BufferedReader, BufferedWriter
from typing import Generic, NoReturn, TypeVar, cast

from confusekit.process_copies import copy_process, end_process, has_copies, may_copy_process

Subject = TypeVar("Subject")
Answer = TypeVar("Answer")


class Aside(Generic[Subject]):
    """Must be closed. Questions and answers are pickled."""

    def __init__(self, build: Callable[[], Subject], cores: int) -> None:
        self._subject, self._cleanup = cache(build), ExitStack()
        self._pipes: tuple[BufferedWriter, BufferedReader] | None = None
        # Copies that compile kernels keep the cores busy, and may wait for this process's locks.
        if cores > 1 and may_copy_process() and not has_copies():
            with suppress(OSError):
                self._start()

    def ask(self, question: Callable[[Subject], Answer]) -> Callable[[], Answer]:
        """Gives a function that waits for the answer. Call it once, before asking again."""
        if self._pipes:
            with suppress(BrokenPipeError):
                self._pipes[0].write(pickle.dumps(question))
                self._pipes[0].flush()

        def answer() -> Answer:
            if self._pipes:
                with suppress(EOFError, pickle.UnpicklingError):
                    return cast(Answer, pickle.load(self._pipes[1]))
                self.close()
            return question(self._subject())

        return answer

    def close(self) -> None:
        self._pipes = None
        with suppress(BrokenPipeError):
            self._cleanup.close()

    def _start(self) -> None:
        # The copy is ended at any point, and so cannot remove its own temporary files.
        scratch = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="confusekit-"))
        (questions, to_copy), (from_copy, answers) = self._pipe(), self._pipe()
        if not (process := copy_process()):
            self._serve(questions, answers, (to_copy, from_copy), scratch)
        self._cleanup.callback(end_process, process)
        questions.close()
        answers.close()
        self._pipes = to_copy, from_copy

    def _pipe(self) -> tuple[BufferedReader, BufferedWriter]:
        reading, writing = os.pipe()
        enter = self._cleanup.enter_context
        return enter(os.fdopen(reading, "rb")), enter(os.fdopen(writing, "wb"))

    def _serve(
        self,
        questions: BufferedReader,
        answers: BufferedWriter,
        other_ends: tuple[BufferedWriter, BufferedReader],
        scratch: str,
    ) -> NoReturn:
        try:
            tempfile.tempdir = scratch
            for end in other_ends:
                end.close()
            subject = self._subject()
            while True:
                answers.write(pickle.dumps(pickle.load(questions)(subject)))
                answers.flush()
        finally:
            os._exit(0)
