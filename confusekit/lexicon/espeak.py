"""espeak-ng through phonemizer: always the bundled library, so that every machine agrees."""

import threading
from functools import cache
from typing import Any

from confusekit.errors import InputError

# espeak-ng keeps its state in globals.
_LOCK = threading.Lock()


def transcribe(text: str, language: str) -> str:
    """espeak-ng's IPA, as it writes it: phonemes between underscores, with language flags."""
    with _LOCK:
        engine = _engine()
        if engine.voice is None or engine.voice.language != language:
            engine.set_voice(language)
        ipa: str = engine.text_to_phonemes(text)
        return ipa


def version() -> str:
    with _LOCK:
        return ".".join(map(str, _engine().version))


@cache
def _engine() -> Any:
    import espeakng_loader
    from phonemizer.backend.espeak.wrapper import EspeakWrapper

    # A subclass, so that the program around us keeps its own settings for phonemizer.
    wrapper: Any = type("Wrapper", (EspeakWrapper,), {})
    try:
        wrapper.set_library(espeakng_loader.get_library_path())
        wrapper.set_data_path(espeakng_loader.get_data_path())
        return wrapper()
    except RuntimeError as error:
        raise InputError(
            f"espeak-ng cannot be loaded; reinstall espeakng-loader: {error}"
        ) from None
