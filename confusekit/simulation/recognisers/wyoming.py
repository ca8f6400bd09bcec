"""A Wyoming server for speech to text, such as Whisper or Speech-to-Phrase in Home Assistant."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from confusekit.errors import InputError
from confusekit.lexicon.languages import resolve_language
from confusekit.simulation.audio import RATE
from confusekit.simulation.extra import digest, require
from confusekit.simulation.listening import Listener
from confusekit.simulation.recognisers.recogniser import Failure

SCHEMES = ("tcp://", "wyoming://", "unix://")
_DEFAULT_PORT = 10300
_CHUNK_BYTES = 2048


class WyomingRecogniser:
    # A server takes utterances in turn, and waiting in its queue would count as being slow.
    is_parallel = False
    is_repeatable = False

    def __init__(self, address: str, listener: Listener, timeout: float) -> None:
        self.name, self._timeout = address, timeout
        self._clients, self._audio, self._asr, info = (
            require(f"wyoming.{module}") for module in ("client", "audio", "asr", "info")
        )
        try:
            self._url = urlsplit(address)
            self._port = self._url.port or _DEFAULT_PORT
        except ValueError as error:
            raise InputError(f"{address!r} is no address: {error}") from None
        if not (self._url.path if self._url.scheme == "unix" else self._url.hostname):
            raise InputError(f"{address!r} names no server; expected tcp://HOST:PORT")
        programs = self._ask([info.Describe()], "info").get("asr")
        if not programs:
            raise Failure("is a Wyoming server, but not one for speech to text")
        try:
            codes = [c for p in programs for model in p["models"] for c in model["languages"]]
        except (LookupError, TypeError):
            codes = []
        self._language = _language_code(listener.language, codes)
        self.identity = digest(address, programs)

    def transcribe(self, pcm: bytes, context: int) -> str:
        audio, form = self._audio, (RATE, 2, 1)
        chunks = (pcm[start : start + _CHUNK_BYTES] for start in range(0, len(pcm), _CHUNK_BYTES))
        events = [
            self._asr.Transcribe(language=self._language),
            audio.AudioStart(*form),
            *(audio.AudioChunk(*form, chunk) for chunk in chunks),
            audio.AudioStop(),
        ]
        text = self._ask(events, "transcript").get("text")
        if not isinstance(text, str):
            raise Failure("sent a transcript without text")
        return text

    def close(self) -> None:
        pass

    def _ask(self, events: Iterable[Any], answer: str) -> Any:
        """Each request has a connection of its own, as in Home Assistant."""
        try:
            return asyncio.run(asyncio.wait_for(self._exchange(events, answer), self._timeout))
        except TimeoutError:
            raise Failure(f"did not answer in {self._timeout:g} s; see --timeout") from None
        except (OSError, EOFError) as error:
            raise Failure(f"cannot be reached: {error}") from None
        except (LookupError, TypeError, AttributeError):
            raise Failure("does not speak the Wyoming protocol") from None

    async def _exchange(self, events: Iterable[Any], answer: str) -> Any:
        if self._url.scheme == "unix":
            client = self._clients.AsyncUnixClient(self._url.path)
        else:
            client = self._clients.AsyncTcpClient(self._url.hostname, self._port)
        async with client:
            for event in events:
                await client.write_event(event.event())
            while event := await client.read_event():
                if event.type == answer:
                    return {**event.data}
                if event.type == "error":
                    raise Failure(f"reported an error: {str(event.data.get('text'))[:200]}")
        raise Failure(f"gave no {answer}: it hung up, or does not speak the Wyoming protocol")


def _language_code(language: str, codes: list[str]) -> str:
    """The server's own code for the language, or for one of its regions."""
    base, related = language.partition("-")[0], []
    for code in map(str, codes):
        with suppress(InputError):
            if (own := resolve_language(code)).partition("-")[0] == base:
                related.append((own != language, code))
    if codes and not related:
        raise Failure(f"has no model for {language}")
    return min(related)[1] if related else {"cmn": "zh"}.get(base, base)
