import itertools
import threading
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import soundfile

from confusekit import InputError, RecogniserError, evaluate, simulate
from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.simulation.planning import plan_trials
from confusekit.simulation.voices.cues import Prompter
from confusekit.simulation.voices.espeak import EspeakVoice

OPTIONS = {"voices": ["espeak+m3", "espeak+f2"], "trials": 120}


def mishearing(tones, changes):
    return lambda path: changes.get(text := tones.text(path), text)


def errors(result):
    return {(said, heard) for said, heard, _ in result.log if said != heard}


def test_transcripts_are_read_back_into_meanings(grammar, tones):
    changes = {
        "lamp on": "Light on.",
        "wait fifteen": "Wait 15!",
        "wait fourteen": "wait 15",
        "dance": "France",
    }
    result = simulate(grammar, recogniser=mishearing(tones, changes), **OPTIONS)
    assert errors(result) == {
        ("lamp on", "light on"),
        ("wait fourteen", "wait fifteen"),
        ("dance", "france"),
    }
    counts = {said: count for said, _, count in result.log}
    assert sum(voice.errors for voice in result.voices) == counts["wait fourteen"]
    assert sum(voice.rejections for voice in result.voices) == counts["dance"]
    assert result.synthetic and result.trials == 120
    result.save_log("log.csv")
    assert evaluate("log.csv", measure="plain").utterances == 120
    with pytest.raises(InputError, match="other than a log"):
        result.save_log(grammar)


def test_a_command_that_is_not_active_is_no_error(write, tones):
    intents = "intents: {on: [lamp on], off: [lamp off], dance: [dance]}\n"
    grammar = write("g.yaml", intents + "states: {a: [on, off], b: [dance]}")
    result = simulate(grammar, recogniser=mishearing(tones, {"dance": "lamp on"}), **OPTIONS)
    assert result.error_rate.value == 0 < result.rejection_rate.value


def test_the_seed_decides_the_audio_whatever_the_threads(grammar, tones):
    def audio(**options):
        files = set()

        def recognise(path):
            files.add(Path(path).read_bytes())
            return tones.text(path)

        simulate(grammar, recogniser=recognise, noise=["room", "telephone"], **OPTIONS, **options)
        return files

    first = audio(workers=1)
    spoken = len(tones.spoken)
    assert audio(workers=3) == first and len(first) > 120
    assert len(tones.spoken) == spoken
    assert not audio(seed=1) & first


def test_weighted_rates_are_unbiased():
    generator = np.random.default_rng(0)
    sentences = [(f"s{number}",) for number in range(40)]
    chances = dict(zip(sentences, generator.dirichlet(np.full(40, 0.5)), strict=True))
    risks = dict(zip(sentences, generator.random(40) ** 8, strict=True))
    estimates, raw = [], []
    for seed in range(600):
        plan = plan_trials(chances, risks, lambda words: ["a", "b"], 2, 30, seed)
        assert len(plan) == 30
        estimates.append(sum(w * risks[t.said] * (t.voice == "a") for t, w in plan.items()))
        raw.append(np.mean([risks[t.said] * (t.voice == "a") for t in plan]))
    truth = sum(chances[words] * risks[words] for words in sentences) / 2
    assert np.mean(estimates) == pytest.approx(truth, rel=0.04)
    assert np.mean(raw) > 1.3 * truth


def test_what_one_voice_says_wrongly_is_no_confusion(grammar, tones):
    tones.slips["espeak+f2", "lamp on"] = "dance"
    result = simulate(grammar, recogniser=tones.text, **OPTIONS)
    assert result.mispronunciations == (("lamp on", "espeak+f2", "dance"),)
    assert not errors(result)


def test_a_close_pair_counts_even_with_one_voice(grammar, tones):
    tones.slips["espeak+f2", "lamp on"] = "lamp off"
    result = simulate(grammar, recogniser=tones.text, **OPTIONS)
    assert result.findings[0].observed.voices == ("espeak+f2",)
    assert not result.mispronunciations


@pytest.mark.parametrize(
    ("language", "word", "prompt"),
    [
        ("de", "15", "fünfzehn"),
        ("ja", "電気", "でんき"),
        ("ko", "불", "불"),
        ("cmn", "打开空调", "打开空调"),
        ("cmn", "调高", None),
    ],
)
def test_a_voice_gets_what_it_can_read(language, word, prompt):
    cues = Prompter(Pronouncer(language)).cues((word,))
    assert EspeakVoice(language, "m3").prompt(cues) == prompt


def test_a_run_resumes_after_an_interruption(grammar, tones):
    calls = itertools.count()

    def recognise(path):
        if next(calls) == 80:
            raise KeyboardInterrupt
        return tones.text(path)

    with pytest.raises(KeyboardInterrupt):
        simulate(grammar, recogniser=recognise, **OPTIONS)
    result = simulate(grammar, recogniser=recognise, **OPTIONS)
    assert (so_far := next(calls)) < 140
    assert "interrupted" in result.notes[-1]
    # The recogniser may have changed since a run that was finished.
    assert simulate(grammar, recogniser=recognise, **OPTIONS).log == result.log
    assert next(calls) > so_far + 120


def test_a_recogniser_that_starts_to_babble_spoils_no_trial(grammar, tones):
    calls, babble = itertools.count(), ["la la " * 9999]

    def recognise(path):
        return babble[0] if next(calls) > 40 and babble else tones.text(path)

    with pytest.raises(RecogniserError, match=r"understood 0 of .* \d+ trials are kept"):
        simulate(grammar, recogniser=recognise, **OPTIONS)
    babble.clear()
    assert not errors(simulate(grammar, recogniser=recognise, **OPTIONS))


@pytest.mark.parametrize(
    ("recogniser", "message"),
    [
        (lambda path: 1 / 0, "raised ZeroDivisionError"),
        (lambda path: {"text": "dance"}, "returned dict"),
        (lambda path: "dance", "it gave 'dance'"),
        (lambda path: None, "understood 0"),
        (lambda path: threading.Event().wait(3), "did not answer in 0.3 s"),
    ],
)
def test_a_broken_function(grammar, tones, recogniser, message):
    with pytest.raises(RecogniserError, match=message):
        simulate(grammar, recogniser=recogniser, timeout=0.3, **OPTIONS)


@pytest.mark.parametrize(
    ("files", "source"),
    [
        ({"r/lamp_on_1.wav": 0, "r/dance_1.wav": 1}, "r"),
        ({"r/lamp on-a1B2c3D4.flac": 0, "r/dance-00aa11bb.flac": 1}, "r"),
        ({"r/a.wav": 0, "r/b.wav": 1, "r/a.txt": "Lamp on.", "r/b.txt": "dance\n"}, "r"),
        (
            {"r/a.wav": 0, "r/b.wav": 1, "l.csv": "file,text\nr/a.wav,lamp on\nr/b.wav,dance"},
            "l.csv",
        ),
        (
            {"wav/x/a.wav": 0, "wav/b.wav": 1, "etc/t": "<s> LAMP ON </s> (a)\n<s> DANCE </s> (b)"},
            "etc/t",
        ),
    ],
)
def test_recordings(grammar, tones, write, files, source):
    for name, content in files.items():
        path = write(name, str(content))
        if isinstance(content, int):
            soundfile.write(path, tones.tone(["lamp on", "dance"][content])[::2] / 2, 8000)
    result = simulate(grammar, recogniser=tones.text, audio=source, noise=["quiet", "room"])
    assert Counter(result.log) == {("dance", "dance", 2): 1, ("lamp on", "lamp on", 2): 1}
    assert not result.synthetic


def test_the_users_noise_is_added_at_the_given_level(grammar, tones):
    soundfile.write("hum.wav", np.sin(np.arange(16000) * 2 * np.pi * 100 / 16000) / 9, 16000)
    ratios = []

    def recognise(path):
        samples = soundfile.read(path)[0]
        ratios.append(10 * np.log10(samples[5400:7000].var() / samples[:3200].var()))
        return tones.text(path)

    simulate(grammar, recogniser=recognise, noise="hum.wav", snr=20, **OPTIONS)
    assert np.median(ratios) == pytest.approx(20, abs=1.5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"noise": "rom"}, "the noise must be quiet, room"),
        ({"noise": "g.yaml"}, "g.yaml: is broken"),
        ({"voices": "jon"}, "unknown voice"),
        ({"voices": "espeak+zz"}, "no variant"),
        ({"voices": "."}, "no Piper voice"),
        ({"trials": 0}, "trials must be"),
        ({"recogniser": "pocketsfinx"}, "unknown recogniser"),
        ({"recogniser": "tcp://"}, "names no server"),
        ({"language": "de"}, "English only"),
    ],
)
def test_bad_options(grammar, options, message):
    with pytest.raises(InputError, match=message):
        simulate(grammar, **OPTIONS | options)
