"""The voices that the user names, or those that suit the language."""

import os
from collections.abc import Sequence
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.simulation.extra import require
from confusekit.simulation.voices import espeak, piper
from confusekit.simulation.voices.voice import Voice


def choose_voices(
    names: Sequence[str | os.PathLike[str]], language: str, notes: list[str]
) -> list[Voice]:
    voices = [voice for name in names for voice in _named(os.fspath(name), language)]
    return list({voice.name: voice for voice in voices}.values()) or _default(language, notes)


def _named(name: str, language: str) -> Sequence[Voice]:
    kind, _, variant = name.partition("+")
    if kind in (espeak.NAME, "espeak-ng"):
        return [
            espeak.EspeakVoice(language, v) for v in ([variant] if variant else espeak.VARIANTS)
        ]
    path = Path(name)
    if path.is_dir():
        if not (files := sorted(path.rglob("*.onnx"))):
            raise InputError("holds no Piper voice (.onnx)", Position(name))
    elif path.is_file():
        files = [path.with_suffix("") if path.suffix == ".json" else path]
    elif piper.HUB_NAME.fullmatch(name):
        files = [piper.download_voice(name)]
    else:
        raise InputError(
            f"unknown voice {name!r}; expected espeak, a Piper voice such as en_US-john-medium, "
            "or an .onnx file or a folder of them"
        )
    return [voice for file in files for voice in piper.piper_voices(file, language)]


def _default(language: str, notes: list[str]) -> list[Voice]:
    require("piper")
    require("huggingface_hub")
    voices: list[Voice] = []
    faults = []
    try:
        names = piper.default_names(language)
    except InputError as error:
        names, faults = [], [str(error)]
    for name in names:
        try:
            voices += _named(name, language)
        except InputError as error:
            faults.append(str(error))
    if not voices:
        cause = faults[0] if faults else f"Piper has no voice for {language}"
        notes.append(f"espeak-ng spoke, since {cause}.")
    elif faults:
        notes.append(f"A voice was left out, since {faults[0]}.")
    return voices or list(_named(espeak.NAME, language))
