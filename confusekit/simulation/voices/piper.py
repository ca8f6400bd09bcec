"""Piper's neural voices, from a file or by name from their hub."""

import json
import re
import threading
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from confusekit.errors import InputError, Position
from confusekit.files.text import read_text
from confusekit.lexicon.languages import resolve_language
from confusekit.lexicon.scripts.readers import script_reader
from confusekit.phonetics.ipa import STRESS
from confusekit.simulation.audio import Samples, resampled
from confusekit.simulation.extra import digest, require
from confusekit.simulation.voices.voice import Cue

HUB = "rhasspy/piper-voices"
HUB_NAME = re.compile(r"(([a-z]{2,3})_[A-Z]{2})-(\w+)-(x_low|low|medium|high)")
_ENGLISH = ("en_US-ljspeech-medium", "en_US-john-medium")
_DEFAULT_VOICES, _SPEAKERS_A_MODEL = 3, 4
_QUALITIES = ("medium", "low", "high", "x_low")
# The voices were trained on espeak-ng's way of writing these English vowels.
_ESPEAK_VOWELS = {"ˈə": "ˈʌ", "ˈɚ": "ˈɜː", **{f"ˈ{vowel}": f"ˈ{vowel}ː" for vowel in "iuɑɔ"}}


class _Model:
    """Loaded when it first has to speak, which with a full cache is never."""

    def __init__(self, path: Path) -> None:
        self.path, self._lock = path, threading.Lock()
        self._voice: Any = None
        settings = path.with_name(path.name + ".json")
        text = read_text(settings)
        try:
            self.config = require("piper.config").PiperConfig.from_dict(json.loads(text))
            self.identity = digest(text, path.stat().st_size, path.stat().st_mtime_ns)
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, AttributeError, OSError):
            raise InputError("is not a Piper voice", Position(str(path))) from None

    def voice(self) -> Any:
        with self._lock:
            if self._voice is None:
                runtime = require("onnxruntime")
                runtime.disable_telemetry_events()
                options = runtime.SessionOptions()
                options.intra_op_num_threads = options.inter_op_num_threads = 1
                try:
                    session = runtime.InferenceSession(
                        str(self.path), options, providers=["CPUExecutionProvider"]
                    )
                except Exception:  # onnxruntime's errors share no narrower base.
                    raise InputError("is not a Piper voice", Position(str(self.path))) from None
                self._voice = require("piper").PiperVoice(session, self.config)
        return self._voice


class PiperVoice:
    def __init__(self, model: _Model, speaker: int | None) -> None:
        self._model, self._speaker = model, speaker
        self.name = model.path.stem + ("" if speaker is None else f":{speaker}")
        self._takes_phones = not script_reader(resolve_language(model.config.espeak_voice))
        self.identity = f"piper {model.identity} {speaker}"

    def prompt(self, cues: Sequence[Cue]) -> str | None:
        config, words = self._model.config, []
        vowels = _ESPEAK_VOWELS if config.espeak_voice.startswith("en") else {}
        for text, phones in cues:
            ipa = "".join(vowels.get(phone, phone) for phone in phones)
            ipa = unicodedata.normalize("NFD", _with_one_main_stress(ipa))
            if ipa and not (self._takes_phones and set(ipa) <= config.phoneme_id_map.keys()):
                return None
            words.append(f"[[{ipa}]]" if ipa else text)
        return " ".join(words) + ("[[.]]" if words[-1].endswith("]]") else ".")

    def synthesize(self, prompt: str) -> Samples:
        # The model's own randomness cannot be seeded for one utterance, so it is turned off.
        settings = require("piper").SynthesisConfig(self._speaker, 1.1, 0.0, 0.0)
        chunks = [c.audio_float_array for c in self._model.voice().synthesize(prompt, settings)]
        return resampled(np.concatenate([*chunks, [0.0]]), self._model.config.sample_rate)


def _with_one_main_stress(ipa: str) -> str:
    first, mark, rest = ipa.partition(STRESS)
    return first + mark + rest.replace(STRESS, "ˌ")


def piper_voices(path: Path, language: str) -> list[PiperVoice]:
    """The voice in an `.onnx` file, or a few of its speakers if it has many."""
    model = _Model(path)
    if model.config.phoneme_type != "espeak":
        cause = "this voice reads text in a way of its own, which cannot be checked"
        raise InputError(cause, Position(path.name))
    own = resolve_language(model.config.espeak_voice, Position(str(path)))
    if own.partition("-")[0] != language.partition("-")[0]:
        cause = f"this voice speaks {own}, but the grammar is in {language}"
        raise InputError(cause, Position(path.name))
    speakers = model.config.num_speakers
    if speakers == 1:
        return [PiperVoice(model, None)]
    count = min(speakers, _SPEAKERS_A_MODEL)
    return [PiperVoice(model, number * speakers // count) for number in range(count)]


def download_voice(name: str) -> Path:
    locale, family, speaker, quality = HUB_NAME.findall(name)[0]
    file = f"{family}/{locale}/{speaker}/{quality}/{name}.onnx"
    _hub_file(file + ".json")
    return _hub_file(file)


def default_names(language: str) -> list[str]:
    """A few of the hub's voices for the language, its own region first."""
    if language == "en-us":
        return list(_ENGLISH)
    ranked = []
    for name in json.loads(read_text(_hub_file("voices.json"))):
        with suppress(InputError):
            if (match := HUB_NAME.fullmatch(name)) and (
                own := resolve_language(match[1])
            ).partition("-")[0] == language.partition("-")[0]:
                ranked.append((own != language, _QUALITIES.index(match[4]), name, match[3]))
    by_speaker: dict[str, str] = {}
    for *_, name, speaker in sorted(ranked):
        by_speaker.setdefault(speaker, name)
    return list(by_speaker.values())[:_DEFAULT_VOICES]


def _hub_file(file: str) -> Path:
    """Once it has been downloaded, no connection is made."""
    hub = require("huggingface_hub")
    try:
        known = hub.try_to_load_from_cache(HUB, file)
        return Path(known if isinstance(known, str) else hub.hf_hub_download(HUB, file))
    except Exception:  # The hub's errors, those of its HTTP client, and the disk's.
        raise InputError(f"{Path(file).name} could not be downloaded from {HUB}") from None
