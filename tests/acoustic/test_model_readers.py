import dataclasses
import json
import random
import re
import shutil
import struct
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pytest

from confusekit.acoustic.compiled_model import shipped_model
from confusekit.acoustic.divergence import state_divergences
from confusekit.acoustic.inventory import Inventory
from confusekit.acoustic.loading import cached_model, read_model
from confusekit.errors import InputError
from confusekit.evaluation.models import compile_model, inspect_model
from confusekit.files import text as text_files

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
TRANSITIONS = "<TRANSP> 3 0 1 0 0 .5 .5 0 0 0"


def one_state_hmm(name, state):
    return f'~h "{name}" <BEGINHMM> <NUMSTATES> 3 <STATE> 2 {state} {TRANSITIONS} <ENDHMM>\n'


def test_every_format_gives_the_same_model(model_folder, tiny):
    model = read_model(model_folder)
    mixtures = [mixture for (mixture,) in model.states]
    assert np.allclose([m.codebook.means for m in mixtures], tiny.means, atol=1e-5)
    assert np.allclose([m.codebook.variances for m in mixtures], tiny.variances)
    assert np.allclose([m.weights for m in mixtures], tiny.weights, atol=0.01)
    assert [phone.frames for phone in model.phones] == pytest.approx([6, 6, 6])
    inventory = Inventory(model, "en-us")
    assert inventory.states(["b", "ˈɑ"]) == [6, 7, 0, 1]
    assert inventory.states(["ˈɑ", "b", "ɑ"]) == [0, 1, 2, 3, 0, 1]


def test_any_file_stands_for_its_model(model_folder):
    for path in [*model_folder.iterdir(), model_folder.parent]:
        assert read_model(path).state_count == 8


def test_a_compiled_model_keeps_contexts_and_divergences(model_folder, tmp_path):
    compile_model(model_folder, tmp_path / "m.npz")
    compiled = read_model(tmp_path / "m.npz")
    assert Inventory(compiled, "en-us").states(["b", "ɑ"]) == [6, 7, 0, 1]
    for name in ("kl", "bhattacharyya"):
        expected = state_divergences(read_model(model_folder).states, name)
        assert np.array_equal(compiled.tables[name], expected)


@pytest.mark.parametrize("name", ["units-1.npz", "tree-1.npz"])
def test_a_compiled_model_of_version_1_opens(name, tiny):
    model = read_model(Path(__file__).parent / "fixtures" / name)
    assert Inventory(model, "en-us").states(["b", "ɑ"]) == [6, 7, 0, 1]
    states = read_model(tiny.write("htk")).states
    for divergence in ("kl", "bhattacharyya"):
        expected = state_divergences(states, divergence)
        assert np.allclose(model.tables[divergence], expected, rtol=1e-3)


def test_a_truncated_file_is_named(model_folder):
    for path in sorted(model_folder.iterdir()):
        whole = path.read_bytes()
        if path.name != "tiedlist":
            for size in range(0, len(whole) - 9, len(whole) // 25 + 1):
                path.write_bytes(whole[:size])
                with pytest.raises(InputError, match=re.escape(str(model_folder))):
                    read_model(model_folder)
        path.write_bytes(whole)


def damaged(data, generator):
    at = generator.randrange(len(data))
    new = generator.choice(
        [generator.randbytes(1), b"\xff\xff\xff\x7f", b"\xff" * 4, bytes(4), b"9" * 12, b"-", b" "]
    )
    return data[:at] + new + data[at + generator.choice([len(new), len(new), 0, 20]) :]


@pytest.fixture
def traced(monkeypatch):
    """Call it for the most bytes allocated at once. Reading reserves the limit for a file."""
    monkeypatch.setattr(text_files, "MAX_FILE_BYTES", 2**20)
    yield lambda: tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()


def test_a_declared_size_is_not_allocated(tiny, tmp_path, traced):
    compile_model(tiny.write("kaldi"), tmp_path / "m.npz")
    with (
        zipfile.ZipFile(tmp_path / "m.npz") as old,
        zipfile.ZipFile(tmp_path / "x.npz", "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"(8, 8), }      ", b"(9999, 9999), }"))
    tracemalloc.start()
    with pytest.raises(InputError, match="damaged"):
        read_model(tmp_path / "x.npz")
    assert traced() < 10**7


def test_damage_gives_a_message_or_a_usable_model(model_folder, tmp_path, traced):
    compiled = tmp_path / "m.npz"
    compile_model(model_folder, compiled)
    generator, refused = random.Random(0), 0
    tracemalloc.start()
    for path in [*sorted(model_folder.iterdir()), compiled]:
        whole = path.read_bytes()
        for _ in range(50):
            path.write_bytes(damaged(whole, generator))
            try:
                model = read_model(compiled if path == compiled else model_folder)
                Inventory(model, "en-us").states(["b", "ɑ", "b"])
            except InputError:
                refused += 1
                continue
            for name in ("kl", "bhattacharyya"):
                assert np.isfinite(state_divergences(model.states, name)).all()
        path.write_bytes(whole)
    assert refused > 60 and traced() < 2 * 10**7


def test_a_flipped_bit_fails_the_sphinx_checksum(tiny):
    path = tiny.write("sphinx") / "means"
    data = bytearray(path.read_bytes())
    data[-12] ^= 1
    path.write_bytes(data)
    with pytest.raises(InputError, match="checksum is wrong"):
        read_model(path)


@pytest.mark.parametrize("format", ["kaldi", "text kaldi"])
def test_a_neural_kaldi_model_is_called_so(tiny, format):
    with pytest.raises(InputError, match="is a neural model"):
        read_model(tiny.write(format, states="<Nnet3>"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("m/model.onnx", b"\x08\x07", "is a neural model"),
        ("m/final.mdl", b"\0B<Nnet3> ", "is a neural model"),
        ("m/hmmdefs", b"~o\n:\x12\0\x01", "binary HTK model"),
        ("m/hmmdefs", one_state_hmm("a", "<MEAN> 1 0 <INVCOVAR> 1 1"), "full covariances"),
        ("m/hmmdefs", "\n" + one_state_hmm("a", '~s "x"'), ":2: ~s 'x' is used but not defined"),
        ("m/hmmdefs", one_state_hmm("a", "<MEAN> 1 0 <VARIANCE> 1 0"), "a variance is not"),
        ("m/hmmdefs", one_state_hmm("a", "<MEAN> 999999999 0"), "declares 999,999,999"),
        ("m/notes.txt", "hello", "holds no acoustic model"),
    ],
)
def test_unusable_models_say_why(write, name, content, message):
    with pytest.raises(InputError, match=message):
        read_model(write(name, content).parent)


def test_htk_streams_tied_mixtures_and_escaped_names(write):
    text = '~u "zero" <MEAN> 1 0 ~v "one" <VARIANCE> 1 1\n'
    text += "".join(f'~m "mix{n}" <MEAN> 1 {n} ~v "one"\n' for n in (1, 2, 3))
    state = "<NUMMIXES> 3 1 <SWEIGHTS> 2 1 0.5 <STREAM> 1 <TMIX> mix 0.2*2 0.6 <STREAM> 2 {} ~v one"
    text += one_state_hmm(r"\311\221", state.format('~u "zero"'))
    text += one_state_hmm("b", state.format("<MEAN> 1 2"))
    model = read_model(write("hmmdefs", text))
    assert [phone.name for phone in model.phones] == ["ɑ", "b"]
    assert model.states[0][0].codebook is model.states[1][0].codebook
    assert model.states[0][0].weights == pytest.approx([0.2, 0.2, 0.6])
    assert state_divergences(model.states, "kl")[0, 1] == pytest.approx(0.5 * 2, rel=1e-4)


def test_htk_word_internal_triphones_use_biphones_at_the_ends(write):
    names = ["aa", "b", "b+aa", "b-aa+b", "aa-b"]
    text = "".join(one_state_hmm(name, "<MEAN> 1 0 <VARIANCE> 1 1") for name in names)
    inventory = Inventory(read_model(write("hmmdefs", text)), "en-us")
    assert inventory.states(["b", "ɑ", "b"]) == [2, 3, 4]
    assert inventory.states(["b"]) == [1]


@pytest.mark.parametrize(
    ("names", "phones", "expected"),
    [
        ("AH2 AH1 AH0 B", "ˈə ə", "AH1 AH0"),
        ("AX AH DX TD T AXR ER", "ə ˈə t ɚ ˈɚ", "AX AH T AXR ER"),
        ("ah_B ah_E ah_I ah_S", "ə ə ə", "ah_B ah_I ah_E"),
        ("ah_B ah_E ah_I ah_S", "ə", "ah_S"),
        ("t ʃ ə ʌ ɾ", "tʃ ˈə ə", "t ʃ ʌ ə"),
        ("tS @ V", "tʃ ˈə", "tS V"),
    ],
)
def test_the_best_fitting_phone_is_chosen(write, names, phones, expected):
    text = "".join(one_state_hmm(name, "<MEAN> 1 0 <VARIANCE> 1 1") for name in names.split())
    states = Inventory(read_model(write("hmmdefs", text)), "en-us").states(phones.split())
    assert [names.split()[state] for state in states] == expected.split()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("format", ["htk", "text kaldi"])
def test_text_models_as_windows_saves_them(tiny, format, encoding):
    folder = tiny.write(format)
    for path in folder.iterdir():
        path.write_text(path.read_text() + "\n\n", encoding, newline="\r\n")
    assert Inventory(read_model(folder), "en-us").states(["b", "ɑ"]) == [6, 7, 0, 1]


def test_several_models_in_a_folder_are_listed(write):
    write("exp/mono/final.mdl", "")
    with pytest.raises(InputError, match=r"several models.*mono.*tri1"):
        read_model(write("exp/tri1/final.mdl", "").parent.parent)


def test_a_model_is_read_again_only_when_it_changes(tiny):
    folder = tiny.write("htk")
    first = cached_model(folder)
    assert cached_model(folder) is first
    (folder / "tiedlist").write_text("AA\n")
    assert cached_model(folder) is not first


def test_compiled_files_of_newer_versions_or_with_pickles_are_refused(tmp_path):
    header = np.frombuffer(json.dumps({"confusekit_model": 2}).encode(), np.uint8)
    np.savez(tmp_path / "new.npz", header=header)
    with pytest.raises(InputError, match="format version 2"):
        read_model(tmp_path / "new.npz")
    np.savez(tmp_path / "pickled.npz", header=np.array([{}], object))
    with pytest.raises(InputError, match="not a model"):
        read_model(tmp_path / "pickled.npz")


def test_model_command_inspects_and_compiles(run, tiny, tmp_path):
    folder, table = tiny.write("sphinx"), tmp_path / "m.npz"
    assert re.search(r"states +8 \(triphones\).*AA +ɑ +6\.0", run("model", folder).stdout, re.S)
    assert run("model", folder, "--compile", table, "--monophones").exit_code == 0
    summary = json.loads(run("model", table, "--format", "json").stdout)
    assert (summary["states"], summary["context_width"]) == (6, 1)
    assert "126 (monophones)" in run("model").stdout
    means = (folder / "means").read_bytes()
    assert run("model", folder, "--compile", folder / "means").exit_code == 2
    assert (folder / "means").read_bytes() == means


def test_the_shipped_table_is_what_the_en_us_model_gives(en_us):
    states = np.arange(6, 126, 13)
    model = read_model(en_us)
    for name, table in shipped_model().tables.items():
        computed = state_divergences([model.states[state] for state in states], name)
        assert np.allclose(table[np.ix_(states, states)], computed, rtol=1e-4)


def test_triphone_states_are_those_that_pocketsphinx_aligns(en_us):
    from pocketsphinx import Decoder

    inventory = Inventory(cached_model(en_us), "en-us")
    noise = np.random.default_rng(0).normal(0, 2000, 16000).astype(np.int16).tobytes()
    beams = dict.fromkeys(("beam", "pbeam", "wbeam"), 0.0)
    decoder = Decoder(lm=None, dict=None, bestpath=False, loglevel="FATAL", **beams)
    for word, arpabet, ipa in [
        ("kitchen", "K IH CH AH N", "k ˈɪ tʃ ə n"),
        ("oh", "OW", "ˈoʊ"),
        ("unseen", "ZH NG ZH OY", "ʒ ŋ ʒ ˈɔɪ"),
    ]:
        decoder.add_word(word, arpabet)
        for prepare in (lambda: decoder.set_align_text(word), decoder.set_alignment):  # noqa: B023
            prepare()
            decoder.start_utt()
            decoder.process_raw(noise, full_utt=True)
            decoder.end_utt()
        alignment = decoder.get_alignment()
        aligned = [int(s.name) for w in alignment if w.name == word for p in w for s in p]
        assert inventory.states(ipa.split()) == aligned


@pytest.mark.parametrize(
    ("name", "states", "gaussians", "context_width"),
    [
        ("htk_mixtures_small", 35, 70, 1),
        ("htk_prosodylab_en", 207, 207, 1),
        ("htk_voxforge_howto", 125, 125, 3),
        ("kaldi_digits/mono", 70, 135, 1),
        ("kaldi_digits/tri1", 40, 134, 3),
        ("sphinx_rm1", 1935, 15480, 3),
        ("sphinx_tidigits_semi", 670, 1024, 3),
    ],
)
def test_real_models(data, name, states, gaussians, context_width):
    model = inspect_model(data / "models" / name)
    assert (model.states, model.gaussians, model.context_width) == (
        states,
        gaussians,
        context_width,
    )
    is_understood = all(phone.ipa or phone.is_silence for phone in model.phones)
    assert is_understood == (model.alphabet != "own names") == (name != "htk_mixtures_small")


def test_htk_variances_give_the_constants_that_htk_wrote(data):
    path = data / "models" / "htk_mixtures_small" / "hmmdefs"
    written = np.array(re.findall(r"<GCONST> (\S+)", path.read_text()), float)
    variances = np.concatenate([m.codebook.variances for (m,) in read_model(path).states])
    assert np.allclose(np.sort(np.log(2 * np.pi * variances).sum(1)), np.sort(written), atol=1e-3)


def test_kaldi_gaussians_and_tree_agree_with_what_kaldi_derived_from_them(data):
    path = data / "models" / "kaldi_digits" / "tri1" / "final.mdl"
    model, raw = read_model(path), path.read_bytes()
    starts = [match.end() for match in re.finditer(rb"<GCONSTS> FV \x04", raw)]
    for start, ((codebook, weights, _),) in zip(starts, model.states, strict=True):
        terms = np.log(2 * np.pi * codebook.variances) + codebook.means**2 / codebook.variances
        written = np.frombuffer(raw, "<f4", len(weights), start + 4)
        assert np.allclose(np.log(weights) - terms.sum(1) / 2, written, atol=1e-2)

    listed = raw.partition(b"<Triples> ")[2].partition(b"</Triples>")[0][5:]
    triples, generator = set(struct.iter_unpack("<" + "xi" * 3, listed)), random.Random(0)
    for _ in range(500):
        phones = generator.choices(range(len(model.phones)), k=3)
        states = model.tying.states_at(phones, 1, 0)
        assert states and {(phones[1] + 1, *each) for each in enumerate(states)} <= triples


def test_four_bit_weights_belong_to_the_right_states(data):
    model = read_model(data / "models" / "sphinx_tidigits_semi")
    table = state_divergences(model.states, "bhattacharyya")
    # A triphone's middle state is nearest to its monophone's, not to the states beside that.
    middles = model.tying.states[:, 2]
    own = middles[model.tying.units[:, 2]]
    nearest = table[middles[:, None], own[:, None] + [-1, 0, 1]].argmin(axis=1)
    assert np.mean(nearest == 1) > 0.8


def test_a_whole_word_model_uses_each_words_own_phones(data):
    model = read_model(data / "models" / "sphinx_tidigits_semi")
    inventory = Inventory(model, "en-us")
    for word, phones in {"nine": "n ˈaɪ n", "seven": "s ˈɛ v ə n", "one": "w ˈə n"}.items():
        rows = np.isin(model.tying.states, inventory.states(phones.split())).any(axis=1)
        assert {model.phones[p].name.split("_")[1] for p in model.tying.units[rows, 2]} == {word}


def zipped(folder):
    return shutil.make_archive(folder.parent / "model", "zip", folder.parent, folder.name)


def test_a_zip_reads_as_its_folder(model_folder):
    inside, outside = inspect_model(zipped(model_folder)), inspect_model(model_folder)
    assert dataclasses.replace(inside, files=()) == dataclasses.replace(outside, files=())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("meta.yaml", "phones: [o]"),
        ("meta.yaml", "phones: !!set {o: null}"),
        ("meta.json", '{"phones": ["o"]}'),
    ],
)
def test_the_aligner_numbers_silences_and_then_phones(tiny, name, text):
    folder = tiny.write("kaldi")
    (folder / "phones.txt").unlink()
    (folder / name).write_text(text)
    assert [phone.name for phone in inspect_model(zipped(folder)).phones] == ["sil", "spn", "o"]
    (folder / name).write_text(
        text.replace("o]", "o, u]").replace('"o"', '"o", "u"').replace("l}", "l, u: null}")
    )
    with pytest.raises(InputError, match=f"{name}:1.*2 phones do not fit the model's 3"):
        inspect_model(folder)
