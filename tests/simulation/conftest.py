import threading
import wave

import numpy as np
import pytest

from confusekit.simulation.audio import RATE
from confusekit.simulation.voices.espeak import EspeakVoice
from confusekit.simulation.voices.voice import speak

GRAMMAR = """
slots:
  minutes: {range: [14, 15]}
intents:
  on: [lamp on, light on]
  off: [lamp off]
  wait: ["wait {minutes}"]
  dance: [dance]
"""
SENTENCES = ["lamp on", "light on", "lamp off", "wait fourteen", "wait fifteen", "dance"]


@pytest.fixture(autouse=True)
def fresh_cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_dir", lambda name: str(tmp_path / "cache"))
    speak.cache_clear()


@pytest.fixture
def grammar(write):
    return write("g.yaml", GRAMMAR)


class Tones:
    """Stands for speech: each sentence is a pitch, so that a test knows what was said."""

    def __init__(self):
        self.spoken = []
        # What a voice says in place of a sentence.
        self.slips = {}

    def tone(self, text):
        hertz = 400 * 1.4 ** SENTENCES.index(text)
        return np.sin(2 * np.pi * hertz * np.arange(RATE // 4) / RATE).astype(np.float32)

    def text(self, path):
        with wave.open(path) as file:
            assert file.getparams()[:3] == (1, 2, RATE)
            return self.text_of_pcm(file.readframes(file.getnframes()))

    def text_of_pcm(self, pcm):
        samples = np.frombuffer(pcm, "<i2")
        hertz = np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)
        return SENTENCES[round(np.log(hertz / 400) / np.log(1.4))]


@pytest.fixture
def tones(monkeypatch):
    tones = Tones()

    def synthesize(voice, prompt):
        tones.spoken.append((voice.name, prompt))
        return tones.tone(tones.slips.get((voice.name, prompt), prompt))

    monkeypatch.setattr(EspeakVoice, "synthesize", synthesize)
    return tones


@pytest.fixture
def serve():
    """Start a server of the standard library's on loopback; returns its address."""
    servers = []

    def start(server):
        servers.append(server)
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return f"tcp://127.0.0.1:{server.server_address[1]}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
