"""What every reader must do. A format's sample is the folder `samples/NAME`."""

import os
import random
import re
import shutil
from pathlib import Path

import pytest

from confusekit import InputError, grammar_from_text, load_grammar, match_sentence, sample_sentences
from confusekit.formats.registry import FORMATS
from confusekit.grammar.tree import Text, nodes_under

SAMPLES = Path(__file__).parent / "samples"
MUTATIONS = int(os.environ.get("CONFUSEKIT_MUTATIONS", "25"))
SIGNS = [bytes([sign]) for sign in b"()[]{}<>|;:,=*$@#&-\"'\\/\n\t\0\xff"]
VALUES = [
    b"null",
    b"[]",
    b"{}",
    b"[[1]]",
    b'""',
    b'"{"',
    b"-1",
    b"9" * 30,
    b'"\\u0000"',
    "²".encode(),
]


@pytest.fixture(params=FORMATS, ids=lambda known: known.name)
def sample(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copytree(SAMPLES / request.param.name, request.param.name))


def files_of(sample):
    return sorted(path for path in sample.rglob("*") if path.is_file())


def outline(grammar):
    """The intents and texts, with the names and lines of their files."""
    texts = nodes_under(command.body for command in grammar.commands)
    return [(command.intent, command.position.line) for command in grammar.commands], [
        (node.text, node.position and (Path(node.position.file).name, node.position.line))
        for node in texts
        if isinstance(node, Text)
    ]


def test_it_is_detected_and_can_be_named(sample):
    assert outline(load_grammar(sample)) == outline(load_grammar(sample, input_format=sample.name))


def test_the_docs_name_it(sample, repository):
    assert f"`{sample.name}`" in (repository / "docs/formats/README.md").read_text("utf-8")


def test_its_sentences_match_it(sample):
    grammar = load_grammar(sample)
    sentences = sample_sentences(grammar, 5)
    assert sentences
    assert all(match_sentence(grammar, text) for text, _ in sentences)


def test_every_command_has_a_file_and_line(sample):
    grammar = load_grammar(sample)
    for command in grammar.commands:
        if command.position.file not in grammar.built_in_files:
            assert Path(command.position.file).is_file()
            assert command.position.line > 0


def test_a_zip_is_read_like_its_folder(sample):
    archive = Path(shutil.make_archive("export", "zip", ".", sample.name)).name
    expected = outline(load_grammar(sample))
    shutil.rmtree(sample)
    grammar = load_grammar(archive)
    assert outline(grammar) == expected
    assert any(c.position.file.startswith(f"export.zip/{sample}/") for c in grammar.commands)


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
def test_a_byte_order_mark_and_other_line_ends_change_nothing(sample, line_end):
    expected = outline(load_grammar(sample))
    for path in files_of(sample):
        if b"\0" not in (data := path.read_bytes()):
            path.write_bytes(b"\xef\xbb\xbf" + data.replace(b"\n", line_end))
    assert outline(load_grammar(sample)) == expected


def test_text_in_memory_is_read_like_its_file(sample):
    path = next(p for p in files_of(sample) if b"\0" not in p.read_bytes())
    text, expected = path.read_text(encoding="utf-8"), outline(load_grammar(sample))
    if files_of(sample) != [path]:
        pytest.skip("the sample is a project of several files")
    path.unlink()
    assert outline(grammar_from_text(text, name=path)) == expected
    assert grammar_from_text(text, sample.name).commands


def mutated(data, generator):
    """One slip: a value of another shape, or a stretch dropped, repeated or replaced."""
    tokens = re.findall(rb'"[^"\n]*":?|\w+|\s+|.', data, re.S)
    values = [at for at, token in enumerate(tokens) if re.fullmatch(rb'".*"|\w+', token)]
    # These mostly keep the syntax whole, and so reach past the parser.
    if values and generator.random() < 0.5:
        at = generator.choice(values)
        tokens[at] = generator.choice([*VALUES, tokens[generator.choice(values)]])
        return b"".join(tokens)
    at = generator.randrange(len(tokens))
    stretch = tokens[at : at + generator.choice([1, 1, 1, 2, 5, 20, 1000])]
    others = [[], stretch * 2, [generator.choice(SIGNS)], [generator.choice(tokens)]]
    return b"".join(tokens[:at] + generator.choice(others) + tokens[at + len(stretch) :])


def test_a_damaged_file_is_read_or_refused_with_its_place(sample):
    generator, refused = random.Random(sample.name), 0
    for _ in range(MUTATIONS):
        path = generator.choice(files_of(sample))
        whole = path.read_bytes()
        path.write_bytes(damaged := mutated(whole or b" ", generator))
        try:
            load_grammar(sample, input_format=generator.choice([None, sample.name]))
        except InputError as error:
            refused += 1
            assert error.position, (error, damaged)
        path.write_bytes(whole)
    assert refused < MUTATIONS
