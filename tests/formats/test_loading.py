"""Which format reads a file, and the sources that are not files."""

import zipfile

import pytest

from confusekit import (
    InputError,
    check,
    grammar_from_phrases,
    grammar_from_text,
    load_grammar,
    match_sentence,
)
from confusekit.files import archives

NATIVE = "intents:\n  go: [begin]\n"


def zipped(write, files):
    with zipfile.ZipFile(path := write("export.zip", b""), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("b.yaml", "Intents:\n  a: [a]\n", "did you mean 'intents'"),
        ("b.yml", "language: en\nintnets:\n  a: [a]\n", "did you mean 'intents'"),
        ("b.yaml", "intent:\n  a: [a]\n", "did you mean 'intents'"),
        ("b.yaml", "intents\n  a: [a]\n", "not valid YAML"),
        ("b.json", '{"Intents": {"a": ["a"]}}', "did you mean 'intents'"),
        ("b.gram", "#JSFG V1.0;\npublic <a> = a;", "must start with"),
        ("b.gram", "ABNF 1.0;\nroot $a;\n$a = a;", "first line"),
        ("b.xml", "<Grammar><rule id='a'><one-of/></rule></Grammar>", "starts with <grammar"),
        ("b.xml", '<GRAMMAR LANGID="409"><RULE NAME="a"/></GRAMMAR>', "SAPI 5"),
        ("b.json", '{"luis_schema_version": "7.0.0", "intents": []}', "LUIS"),
        ("b.json", '{"invocation": "a", "intents": {"A": {"phrases": ["a"]}}}', "jovo build"),
        ("b.json", '{"intents": [], "dialog_nodes": []}', "Watson"),
        ("b.yaml", "type: intent\nname: a\nutterances:\n  - a\n", "Snips"),
        ("b.msg", "MRCP/2.0 90 RECOGNIZE 1\nContent-Type: application/srgs+xml\n", "MRCP"),
    ],
)
def test_a_file_that_looks_like_a_grammar_is_never_passed_over(write, name, content, message):
    write("app/a.yaml", NATIVE)
    for source in (write(f"app/{name}", content), "app"):
        with pytest.raises(InputError, match=rf"app/{name}:\d+: .*{message}"):
            load_grammar(source)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("b.yam", "intents:\n  halt: [halt]\n"),
        ("b.jsfg", "#JSGF V1.0;\ngrammar b;\npublic <b> = halt;"),
        ("b.yaml", "  intents:\n    halt: [halt]\n"),
        ("b.csv", "Phrase;Intent\nhalt;stop\n"),
    ],
)
def test_a_grammar_beside_another_is_read(write, name, content):
    write("app/a.yaml", NATIVE)
    write(f"app/{name}", content)
    assert match_sentence(load_grammar("app"), "halt")


def test_other_files_are_passed_over_and_secrets_stay_shut(write):
    write("app/a.yaml", NATIVE)
    write("app/compose.yaml", "version: 3\ncontents:\n  - a\nevents:\n  - b\n")
    write("app/dict.json", '{"intents": ["a"], "invocation": ["b"], "phrases": ["c"]}')
    write("app/a.rhn", b"\0")
    write("app/usage.csv", "phrase,count\nbegin,3\n")
    write("app/secrets.yaml", "intents:\n  password: [swordfish]\n")
    grammar = load_grammar("app")
    assert [command.intent for command in grammar.commands] == ["go"]
    assert grammar.notes == (
        "not read as grammars: app/compose.yaml, app/dict.json, app/usage.csv",
    )


def test_a_grammar_saved_as_txt_is_no_phrase_list(write):
    assert load_grammar(write("a.txt", "#JSGF V1.0;\ngrammar a;\npublic <a> = a;")).format == "JSGF"


def test_two_formats_that_claim_a_file_need_a_choice(write):
    model = '"languageModel": {"intents": [{"name": "A", "samples": ["halt"]}]}'
    path = write("a.json", f'{{{model}, "intents2": {{"data": [{{"sentences": []}}]}}}}')
    with pytest.raises(InputError, match=r"a\.json:1: .*home-assistant or alexa.*--input-format"):
        load_grammar(path)
    assert match_sentence(load_grammar(path, input_format="alexa"), "halt")


def test_an_unknown_input_format_lists_the_known_ones(write):
    with pytest.raises(InputError, match="voicexml"):
        load_grammar(write("a.yaml", NATIVE), input_format="word")


def test_a_zip_has_positions_and_references(write):
    files = {
        "g\\main.gram": "#JSGF V1.0;\ngrammar main;\nimport <part.*>;\npublic <a> = go <b>;",
        "g/part.gram": "#JSGF V1.0;\ngrammar part;\npublic <b> = home;",
        "__MACOSX/g/x.yaml": "intents: [",
    }
    grammar = load_grammar(zipped(write, files))
    assert [str(command.position) for command in grammar.commands] == ["export.zip/g/main.gram:4"]
    assert match_sentence(grammar, "go home")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"../a.yaml": NATIVE}, "leads outside the zip"),
        ({"a.yaml": f"lexicons: [../beside.dict]\n{NATIVE}"}, "leads outside the project"),
        ({"a.yaml": NATIVE + "#" * 2000}, "unpacks to more than|over the limit"),
        ({"a.png": ""}, "holds no grammar"),
    ],
)
def test_a_zip_keeps_to_the_limits(write, monkeypatch, files, message):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1000)
    write("beside.dict", "")
    with pytest.raises(InputError, match=message):
        load_grammar(zipped(write, files))


def test_a_broken_zip_is_refused(write):
    with pytest.raises(InputError, match=r"a\.zip: cannot be read as a zip"):
        load_grammar(write("a.zip", "PK"))


@pytest.mark.parametrize(
    "text",
    [
        "intents:\n  a: [grüß]",
        '{\n\t"intents": {"a": ["grüß"]}}',
        "#JSGF V1.0 ISO8859-1;\ngrammar a;\npublic <a> = grüß;",
        '<?xml version="1.0" encoding="latin1"?><vxml><menu><choice>grüß</choice></menu></vxml>',
    ],
)
def test_the_format_of_a_text_is_detected(text):
    grammar = grammar_from_text(text)
    assert match_sentence(grammar, "grüß")
    assert grammar.commands[0].position.file == "<text>"


def test_a_text_in_no_known_format_is_not_taken_for_phrases():
    with pytest.raises(InputError, match="not a known grammar format"):
        grammar_from_text("Intents:\n  a: [a]")


def test_phrases_in_memory():
    grammar = grammar_from_phrases(["# one", "", "(two)"], language="de")
    assert [(c.intent, c.position.line) for c in grammar.commands] == [("# one", 1), ("(two)", 3)]
    with pytest.raises(InputError, match="<phrases>:2: expected text"):
        grammar_from_phrases(["one", None])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.yaml", "intents:\n  play: ['play {song}']\n  next: [play next]"),
        (
            "a.yaml",
            "language: en\nintents:\n  A: {data: [{sentences: ['play {song}']}]}\n"
            "  B: {data: [{sentences: [play next]}]}",
        ),
        ("sentences.ini", "[Play]\nplay $song{song}\n[Next]\nplay next"),
        ("a.talon", "play {song}: insert(song)\nplay next: key(n)"),
    ],
)
def test_a_supplied_slot_can_be_a_wildcard(write, name, content):
    grammar = load_grammar(write(name, content), slots={"song": {"wildcard": True}})
    assert match_sentence(grammar, "play some jazz")
    assert [problem.rule for problem in check(grammar).problems] == ["wildcard"]
