"""The transcripts of a run so far, from which it resumes."""

import json
from collections.abc import Mapping
from contextlib import suppress

from confusekit.phonetics.package_data import package_version
from confusekit.simulation.extra import cache_file

_VERSION = 2


class Journal:
    """A cache: one that cannot be read or written only costs time."""

    def __init__(self, *identity: object) -> None:
        self._path = cache_file("trials", _VERSION, package_version("confusekit"), *identity)

    def read(self) -> dict[str, str]:
        transcripts = {}
        with suppress(OSError):
            for line in self._path.read_bytes().split(b"\n"):
                with suppress(ValueError, TypeError):  # A line may have been cut short.
                    transcripts.update(json.loads(line))
        return transcripts

    def add(self, transcripts: Mapping[str, str]) -> bool:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("a") as file:
                file.write("\n" + json.dumps(transcripts))
        except OSError:
            return False
        return True

    def discard(self) -> None:
        with suppress(OSError):
            self._path.unlink()
