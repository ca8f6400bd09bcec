import os
import shlex
import socket
import subprocess
import sys
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest
from wyoming.event import Event, read_event, write_event

from confusekit import InputError, RecogniserError, simulate
from confusekit.simulation.voices.piper import download_voice

ESPEAK = {"voices": ["espeak+m3", "espeak+f2"], "noise": "quiet", "workers": 2}
INFO = {"asr": [{"models": [{"languages": ["de_DE", "en_GB", "en_US"]}]}]}


@pytest.fixture
def piper():
    try:
        voice = download_voice("en_US-john-medium")
    except InputError as error:
        pytest.skip(str(error))
    return {"voices": voice, "noise": "quiet", "workers": 1}


def errors(result):
    return {(said, heard) for said, heard, _ in result.log if said != heard}


def python(code):
    return shlex.join([sys.executable, "-S", "-c", code])


def test_pocketsphinx_hears_the_grammar_and_suffers_in_noise(write):
    grammar = write("g.txt", "open the window\nclose the garage\nplay some music\nsensor 12\n")
    assert not errors(simulate(grammar, trials=8, **ESPEAK))
    loud = simulate(grammar, trials=12, **ESPEAK | {"noise": "babble", "snr": -15})
    assert loud.error_rate.value + loud.rejection_rate.value > 0.3


def test_pocketsphinx_listens_only_for_what_is_active(write):
    intents = "intents: {a: [write it down], b: [right it down], c: [cancel everything]}\n"
    together = simulate(write("g.yaml", intents), trials=9, **ESPEAK)
    apart = simulate(
        write("g.yaml", intents + "states: {x: [a, c], y: [b, c]}"), trials=9, **ESPEAK
    )
    assert errors(together) and not errors(apart)


BRAND = "pronunciations: {lite: l ˈi t eɪ}\nintents: {a: [lite], b: [light], c: [cancel it]}"


def test_piper_says_a_word_as_the_lexicon_does(write, piper):
    result = simulate(write("g.yaml", BRAND), trials=9, **piper)
    assert {said for said, _, _ in result.log} == {"lite", "light", "cancel it"}
    assert not errors(result)


def test_espeak_is_not_asked_for_a_word_that_it_would_mispronounce(write):
    result = simulate(write("g.yaml", BRAND), trials=6, **ESPEAK)
    assert {said for said, _, _ in result.log} == {"light", "cancel it"}
    assert any("lite" in note for note in result.notes)


def test_a_command_gets_a_wav_file(write, tones):
    grammar = write("g.txt", "lamp on\ndance\n")
    code = (
        "import array, sys, wave; s = array.array('h', wave.open(sys.argv[1]).readframes(7000));"
        "turns = sum(a < 0 <= b for a, b in zip(s[5400:], s[5401:]));"
        "print('Dance!' if turns > 100 else 'Lamp on.')"
    )
    for command in (python(code), python(code) + " {wav}"):
        result = simulate(grammar, recogniser=command, trials=4, **ESPEAK)
        assert result.trials == 4 and not errors(result)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import sys; sys.exit('no model')", "ended with status 1: no model"),
        ("import time; time.sleep(99)", "did not answer in 1 s"),
        ("while True: print('la' * 999)", "far more than a transcript"),
    ],
)
def test_a_broken_command(grammar, tones, code, message):
    with pytest.raises(RecogniserError, match=message):
        simulate(grammar, recogniser=python(code), timeout=1, **ESPEAK)


def wyoming_server(answer, info=INFO):
    class Handler(StreamRequestHandler):
        def handle(self):
            events = []
            while event := read_event(self.rfile):
                events.append(event)
                if event.type == "describe":
                    write_event(Event("info", info), self.wfile)
                elif event.type == "audio-stop" and answer(events, self.wfile):
                    return

    return ThreadingTCPServer(("127.0.0.1", 0), Handler)


def test_wyoming_asks_in_the_servers_own_language_code(grammar, tones, serve):
    def answer(events, file):
        assert events[0].data == {"language": "en_US"}
        text = tones.text_of_pcm(b"".join(event.payload or b"" for event in events))
        write_event(Event("transcript-chunk", {"text": text[:2]}), file)
        write_event(Event("transcript", {"text": text}), file)

    result = simulate(grammar, recogniser=serve(wyoming_server(answer)), trials=12, **ESPEAK)
    assert result.trials == 12 and not errors(result)


@pytest.mark.parametrize(
    ("answer", "info", "message"),
    [
        (lambda events, file: True, INFO, "hung up"),
        (lambda events, file: None, INFO, "did not answer in 0.5 s"),
        (lambda events, file: file.write(b"HTTP/1.1 400 Bad\r\n"), INFO, "Wyoming protocol"),
        (lambda events, file: file.write(b"[1]\n"), INFO, "Wyoming protocol"),
        (lambda events, file: write_event(Event("error", {"text": "full"}), file), INFO, "full"),
        (None, {"tts": [{}]}, "not one for speech to text"),
        (None, {"asr": [{"models": [{"languages": ["fr"]}]}]}, "no model for en-us"),
    ],
)
def test_a_broken_wyoming_server(grammar, tones, serve, answer, info, message):
    with pytest.raises(RecogniserError, match=message):
        simulate(grammar, recogniser=serve(wyoming_server(answer, info)), timeout=0.5, **ESPEAK)


def test_a_dead_wyoming_server(grammar):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(RecogniserError, match="cannot be reached"):
            simulate(grammar, recogniser=f"tcp://127.0.0.1:{unused.getsockname()[1]}", **ESPEAK)


@pytest.mark.skipif(
    "CONFUSEKIT_WHISPER_PYTHON" not in os.environ,
    reason="set CONFUSEKIT_WHISPER_PYTHON to a Python with torch, transformers and wyoming",
)
def test_whisper_behind_a_wyoming_server(write, piper):
    grammar = write("g.txt", "set a timer for fifteen minutes\nturn on the kitchen light\n")
    program = Path(__file__).with_name("whisper_server.py")
    command = [os.environ["CONFUSEKIT_WHISPER_PYTHON"], program]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = f"tcp://127.0.0.1:{int(server.stdout.readline())}"
            result = simulate(grammar, recogniser=address, trials=4, **piper)
        finally:
            server.kill()
    assert result.sentences == 2 and not errors(result)
