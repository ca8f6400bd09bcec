"""Any program that prints the text of a WAV file."""

import os
import shlex
import shutil
from pathlib import Path

from confusekit.errors import InputError
from confusekit.simulation.extra import digest
from confusekit.simulation.listening import Listener
from confusekit.simulation.recognisers.processes import Processes
from confusekit.simulation.recognisers.recogniser import MAX_TRANSCRIPT_BYTES, Failure, wav_file

PLACEHOLDER = "{wav}"


class CommandRecogniser:
    is_parallel, is_repeatable = True, False

    def __init__(self, command: str, listener: Listener, timeout: float) -> None:
        self.name, self._processes = command, Processes()
        try:
            self._arguments = shlex.split(
                command.replace("\\", "\\\\") if os.sep == "\\" else command
            )
        except ValueError as error:
            raise InputError(f"the recogniser's command cannot be read: {error}") from None
        if not self._arguments or not shutil.which(self._arguments[0]):
            raise InputError(
                f"unknown recogniser {command!r}; expected pocketsphinx, a Wyoming server such as "
                f"tcp://localhost:10300, or a program on the PATH, as in 'transcribe {PLACEHOLDER}'"
            )
        if PLACEHOLDER not in command:
            self._arguments.append(PLACEHOLDER)
        # An edited script is another recogniser.
        edits = [os.stat(word).st_mtime_ns for word in self._arguments if os.path.isfile(word)]  # noqa: PTH113, PTH116
        self.identity = digest(command, Path.cwd(), edits)

    def transcribe(self, pcm: bytes, context: int) -> str:
        with wav_file(pcm) as path:
            process = self._processes.start([a.replace(PLACEHOLDER, path) for a in self._arguments])
            try:
                process.input.close()
                text = process.output.read(MAX_TRANSCRIPT_BYTES)
                if len(text) == MAX_TRANSCRIPT_BYTES:
                    raise Failure("printed far more than a transcript")
                if process.popen.wait():
                    raise process.failure()
            finally:
                self._processes.end(process)
        return text.decode(errors="replace")

    def close(self) -> None:
        self._processes.close()
