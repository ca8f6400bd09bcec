"""Speaks standard input with espeak-ng: `LIBRARY DATA VOICE` to a sample rate and 16-bit samples.

A program of its own, because the library carries state from one utterance to the next.
"""

import ctypes
import sys

_SYNCHRONOUS, _UTF8, _RATE_PARAMETER, _WORDS_A_MINUTE = 2, 1, 1, 155


def main(library: str, data: str, voice: str) -> None:
    espeak, output = ctypes.CDLL(library), sys.stdout.buffer

    def write(samples: int, count: int, events: int) -> int:
        output.write(ctypes.string_at(samples, 2 * count) if samples and count else b"")
        return 0

    callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)(write)
    rate = espeak.espeak_Initialize(_SYNCHRONOUS, 0, data.encode(), 0)
    language, _, variant = voice.partition("+")
    if rate <= 0 or not _choose_voice(espeak, language, variant):
        sys.exit(f"espeak-ng has no voice {voice}")
    output.write(rate.to_bytes(4, "little"))
    espeak.espeak_SetSynthCallback(callback)
    espeak.espeak_SetParameter(_RATE_PARAMETER, _WORDS_A_MINUTE, 0)
    espeak.espeak_ng_SetRandSeed(ctypes.c_long(1))
    text = sys.stdin.buffer.read()
    espeak.espeak_Synth(text, ctypes.c_size_t(len(text) + 1), 0, 0, 0, _UTF8, None, None)


class _Voice(ctypes.Structure):
    _fields_ = (
        *((field, ctypes.c_char_p) for field in ("name", "languages", "identifier")),
        ("rest", ctypes.c_char * 24),
    )


def _choose_voice(espeak: ctypes.CDLL, language: str, variant: str) -> bool:
    """A variant attaches to the name of a voice's file, which is not always its language."""
    if espeak.espeak_SetVoiceByProperties(ctypes.byref(_Voice(languages=language.encode()))):
        return False
    espeak.espeak_GetCurrentVoice.restype = ctypes.POINTER(_Voice)
    file = espeak.espeak_GetCurrentVoice().contents.identifier.partition(b"+")[0]
    return not (variant and espeak.espeak_SetVoiceByName(file + b"+" + variant.encode()))


if __name__ == "__main__":
    main(*sys.argv[1:])
