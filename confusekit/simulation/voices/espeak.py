"""espeak-ng's own voices: robotic, but there in every language, with nothing to download."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import espeakng_loader

from confusekit.errors import InputError
from confusekit.phonetics.package_data import package_version
from confusekit.simulation.audio import Samples, from_pcm, resampled
from confusekit.simulation.voices.voice import Cue

NAME = "espeak"
VARIANTS = ("m3", "f2", "m7", "f4")


class EspeakVoice:
    def __init__(self, language: str, variant: str) -> None:
        variants = Path(espeakng_loader.get_data_path(), "voices", "!v")
        if variant not in {path.name for path in variants.iterdir()}:
            raise InputError(f"espeak-ng has no variant {variant!r}; try {', '.join(VARIANTS)}")
        self.name, self._voice = f"{NAME}+{variant}", f"{language}+{variant}"
        self.identity = f"{NAME} {package_version('espeakng_loader')} {self._voice}"

    def prompt(self, cues: Sequence[Cue]) -> str | None:
        return None if any(cue.phones for cue in cues) else " ".join(cue.text for cue in cues)

    def synthesize(self, prompt: str) -> Samples:
        program = Path(__file__).with_name("espeak_program.py")
        paths = espeakng_loader.get_library_path(), espeakng_loader.get_data_path()
        command = [sys.executable, "-I", "-S", str(program), *paths, self._voice]
        done = subprocess.run(command, input=prompt.encode(), capture_output=True, check=False)
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip()[-200:]
            raise InputError(f"espeak-ng could not say {prompt!r}: {cause}")
        return resampled(from_pcm(done.stdout[4:]), int.from_bytes(done.stdout[:4], "little"))
