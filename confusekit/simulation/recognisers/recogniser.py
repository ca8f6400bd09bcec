"""What a recogniser is."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from confusekit.simulation.audio import to_wav

# No command is this long; a transcript that is has been cut off.
MAX_TRANSCRIPT_BYTES = 2**16


class Failure(Exception):
    """Why a recogniser gave no transcript, as the end of a sentence that starts with its name."""


class Recogniser(Protocol):
    name: str
    # Trials of a run that was interrupted are kept only while this stays the same.
    identity: str
    # Whether it may hear several utterances at once.
    is_parallel: bool
    # Whether the identity tells all about it, so that the trials of a finished run hold too.
    is_repeatable: bool

    def transcribe(self, pcm: bytes, context: int) -> str:
        """The text of 16-bit mono audio at 16 kHz, or "" for none. Raises `Failure`.

        `context` numbers the part of the grammar that is active, for one that listens for it.
        """

    def close(self) -> None:
        """End whatever it started, even in the middle of `transcribe`."""


@contextmanager
def wav_file(pcm: bytes) -> Iterator[str]:
    with TemporaryDirectory(prefix="confusekit-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "utterance.wav")
        path.write_bytes(to_wav(pcm))
        yield str(path)
