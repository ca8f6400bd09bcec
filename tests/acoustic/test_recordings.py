import json
import random
import sys

import numpy as np
import pytest

from confusekit.acoustic.audio import band_energies, read_speech
from confusekit.acoustic.utterances import find_utterances
from confusekit.distances.warp import frame_matrix
from confusekit.errors import InputError
from confusekit.evaluation.recordings import analyze_recordings, sweep

soundfile = pytest.importorskip("soundfile")
# A "word" is a tone that glides between two pitches.
GLIDES = {"up": (400, 2000), "down": (2000, 400), "rise": (550, 2400)}


def glide(word, rate=16000, seconds=0.4, seed=0):
    pitch = np.linspace(*GLIDES[word], int(rate * seconds))
    samples = np.pad(0.3 * np.sin(2 * np.pi * pitch.cumsum() / rate), rate // 2)
    return samples + np.random.default_rng(seed).normal(
        0, 1e-3 * (rate / 16000) ** 0.5, len(samples)
    )


@pytest.fixture
def folder(tmp_path):
    for index, word in enumerate(GLIDES):
        for take in range(3):
            samples = glide(word, seconds=0.4 + take / 20, seed=3 * index + take)
            soundfile.write(tmp_path / f"{word}_{take}.wav", samples, 16000)
    return tmp_path


def test_the_closest_pair_and_a_mislabelled_take(folder):
    soundfile.write(folder / "up_10.wav", glide("down"), 16000)
    report = analyze_recordings(folder)
    assert report.commands == ("down", "rise", "up")
    assert report.confusions == ((2, 0, 0, 0), (0, 2, 0, 0), (1, 0, 2, 0))
    assert (report.closest_pairs[0].a, report.closest_pairs[0].b) == ("rise", "up")
    assert [(m.file[-9:], m.heard) for m in report.mistakes] == [("up_10.wav", "down")]
    assert report.error_rate == report.thresholds.error_rates[0] == pytest.approx(1 / 7)
    assert report == analyze_recordings(folder, workers=1)


def test_ties_and_takes_without_a_path_are_errors(folder):
    assert analyze_recordings(folder, dtw_threshold=100).error_rate == 1
    soundfile.write(folder / "up_3.wav", glide("up", seconds=2), 16000)
    assert [mistake.heard for mistake in analyze_recordings(folder).mistakes] == [None]


def test_a_setting_is_scored_on_takes_that_did_not_choose_it():
    wrong = {0.0: np.array([1, 1, 0, 0], bool), 1.0: np.array([0, 0, 1, 0], bool)}
    result = sweep(wrong, np.array([True, True, False, False]))
    assert (result.error_rates, result.chosen) == ((0.5, 0.25), (1, 0))
    assert result.held_out_error_rate == 0.75
    assert sweep(wrong, np.ones(4, bool)).held_out_error_rate is None


@pytest.mark.parametrize(
    ("name", "rate", "gains", "subtype"),
    [
        ("a.wav", 8000, [1], "PCM_16"),
        ("a.flac", 44100, [1, -1], "PCM_24"),
        ("a.wav", 48000, [0, 0.05], "FLOAT"),
        ("a.WAV", 22050, [1] * 6, "PCM_32"),
    ],
)
def test_rate_channels_and_level_hardly_matter(folder, name, rate, gains, subtype):
    soundfile.write(folder / name, glide("up", rate)[:, None] * gains, rate, subtype)
    take, *templates = (
        band_energies(read_speech(folder / each), 4000) for each in (name, "up_0.wav", "down_0.wav")
    )
    same, other = frame_matrix([take], templates)[0]
    assert take.shape == (pytest.approx(42, abs=3), 17)
    assert same < other / 5


def test_end_points_pass_over_a_click_and_keep_a_weak_fricative(tmp_path):
    random = np.random.default_rng(0)
    samples = glide("up") + 0.002 * np.sin(np.arange(22400) * 2 * np.pi * 100 / 16000)
    samples[1000:1010] = 0.9
    soundfile.write(tmp_path / "click.wav", samples, 16000)
    assert len(read_speech(tmp_path / "click.wav").frames) == pytest.approx(42, abs=3)
    samples[6400:8000] += np.diff(random.normal(0, 0.006, 1601))
    soundfile.write(tmp_path / "hiss.wav", samples, 16000)
    assert len(read_speech(tmp_path / "hiss.wav").frames) == pytest.approx(52, abs=3)


def test_a_burst_counts_after_a_word_but_not_before(tmp_path):
    def frames(burst_at):
        samples = glide("up")
        samples[burst_at : burst_at + 300] += np.random.default_rng(0).normal(0, 0.015, 300)
        soundfile.write(tmp_path / "take.wav", samples, 16000)
        return len(read_speech(tmp_path / "take.wav").frames)

    assert frames(6000) == pytest.approx(42, abs=3)
    assert frames(16000) == pytest.approx(54, abs=3)


def test_every_silent_or_broken_file_is_named(folder, run):
    soundfile.write(folder / "up_3.wav", np.zeros(8000), 16000)
    soundfile.write(folder / "up_4.wav", np.random.default_rng(0).normal(0, 0.003, 8000), 16000)
    soundfile.write(folder / "up_5.wav", np.zeros(0), 16000)
    (folder / "up_6.wav").write_bytes((folder / "up_0.wav").read_bytes()[:25000])
    (folder / "up_7.m4a").write_bytes(b"not sound")
    result = run("recordings", folder)
    assert (result.exit_code, result.stdout) == (2, "")
    for message in (
        "3.wav: is silent",
        "4.wav: is silent",
        "5.wav: is silent",
        "6.wav: is truncated",
        "7.m4a: is broken",
    ):
        assert f"up_{message}" in result.stderr


@pytest.mark.parametrize("name", ["a.wav", "a.flac"])
def test_damaged_headers_give_a_message_or_finite_features(tmp_path, name):
    path, generator, refused = tmp_path / name, random.Random(0), 0
    soundfile.write(path, glide("up", 8000)[3000:8000], 8000)
    whole = path.read_bytes()
    for _ in range(100):
        at = generator.randrange(60)
        path.write_bytes(whole[:at] + generator.randbytes(2) + whole[at + 2 :])
        try:
            assert np.isfinite(band_energies(read_speech(path), 4000)).all()
        except InputError:
            refused += 1
    assert refused > 20


@pytest.mark.parametrize(
    ("files", "names", "expected"),
    [
        ("stop_1|Stop (2)|stop3|stop-take4|stop", None, "stop"),
        ("lights_on_1|lights off 1|go_1", None, "go|lights off|lights on"),
        ("all/yes/a|all/yes/b|all/no/c", None, "no|yes"),
        ("yes/1|yes/2|no/1|no/2", None, "no|yes"),
        ("yes/take_1|no/take_1|no/take_2", None, "no|yes"),
        ("0_al_0|0_bo_0|1_al_0|1_bo_0", None, "0 by al|0 by bo|1 by al|1 by bo"),
        ("go_on_al_1|go_al_1", "{command}_{speaker}_{take}", "go by al|go on by al"),
        ("x/al/go_on_1", "{speaker}/{command}_{take}.wav", "go on by al"),
    ],
)
def test_names(write, tmp_path, files, names, expected):
    for file in files.split("|"):
        write(f"{file}.wav", b"")
    write("._stop_1.wav", b"")
    found = {" by ".join(filter(None, take[1:])) for take in find_utterances(tmp_path, names)}
    assert found == set(expected.split("|"))


@pytest.mark.parametrize("pattern", ["{}_{}_1.wav", "{}/{}_1.wav"])
def test_names_that_may_hold_a_speaker_are_not_guessed(write, tmp_path, pattern):
    for first in ("fan", "light"):
        for second in ("on", "off"):
            write(pattern.format(first, second), b"")
    with pytest.raises(InputError, match="--names"):
        find_utterances(tmp_path)


def test_text_and_json(folder, run):
    text = run("recordings", folder).stdout
    assert "0 of 6 other takes are misheard" in text
    assert " 2 rise . 2 .\n" in text
    assert "scored on the other: 0.0%" in text
    report = json.loads(run("recordings", folder, "--format", "json", "--top", 1).stdout)
    assert [pair["a"] for pair in report["closest_pairs"]] == ["rise"]


def test_a_missing_extra_says_how_to_install_it(folder, run, monkeypatch):
    monkeypatch.setitem(sys.modules, "soundfile", None)
    result = run("recordings", folder)
    assert result.exit_code == 2
    assert "pip install soundfile" in result.stderr


def test_spoken_digits(data):
    report = analyze_recordings(data / "audio" / "fsdd")
    assert (len(report.commands), len(report.speakers), report.trials) == (10, 6, 840)
    assert report.error_rate < 0.1
