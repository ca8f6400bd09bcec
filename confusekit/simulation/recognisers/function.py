"""A Python function from the path of a WAV file to text."""

import marshal
from collections.abc import Callable

from confusekit.simulation.extra import digest
from confusekit.simulation.recognisers.recogniser import Failure, wav_file


class FunctionRecogniser:
    is_parallel = is_repeatable = False

    def __init__(self, function: Callable[[str], str | None]) -> None:
        self._function = function
        self.name = getattr(function, "__name__", type(function).__name__)
        code = getattr(function, "__code__", None)
        self.identity = digest(marshal.dumps(code, 2) if code else repr(function))

    def transcribe(self, pcm: bytes, context: int) -> str:
        with wav_file(pcm) as path:
            try:
                text = self._function(path)
            except Exception as error:
                raise Failure(f"raised {error!r}") from error
        if not isinstance(text, str | None):
            raise Failure(f"returned {type(text).__name__}, not text")
        return text or ""

    def close(self) -> None:
        pass
