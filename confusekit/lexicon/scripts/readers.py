"""Which languages have a reader of their own, and what a reader is."""

import re
from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

_MODULES = {"cmn": "mandarin", "cmn-latn-pinyin": "mandarin", "ja": "japanese", "ko": "korean"}


class ScriptReader(NamedTuple):
    # The package whose data or rules it uses.
    source: str
    # Finds the stretches of a word that it reads. The rest is said as in any language.
    stretch: re.Pattern[str]
    # A stretch in the IPA, the likeliest way first; nothing if a letter of it is unknown.
    read: Callable[[str], list[str]]
    # A stretch's likeliest reading, in letters that espeak-ng reads rightly.
    respell: Callable[[str], str] = str


def script_reader(language: str) -> ScriptReader | None:
    if language not in _MODULES:
        return None
    reader: ScriptReader = import_module(f"{__package__}.{_MODULES[language]}").READER
    return reader


def respelled(word: str, language: str) -> str:
    """For a voice: Japanese as kana, and Mandarin as pinyin with tone numbers and spaces."""
    reader = script_reader(language)
    return (
        reader.stretch.sub(lambda found: reader.respell(found[0]), word).strip() if reader else word
    )
