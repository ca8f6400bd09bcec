"""Each change that is offered, made in the file and read again."""

import random
import subprocess
from pathlib import Path

import pytest

from confusekit import InputError, load_grammar, match_sentence
from confusekit.grammar.matching import Matcher
from confusekit.grammar.tree import nodes_under
from confusekit.rewording.changes import Changes
from confusekit.rewording.derivations import derive
from confusekit.rewording.editing import draft as drafts
from confusekit.rewording.editing.editor import Editor
from confusekit.rewording.editing.rereading import is_faithful
from confusekit.rewording.tree_index import TreeIndex

NATIVE = """\
# Café: lock or block?
rules:
  card: (card|visa)  # both are used
slots:
  room: [cellar, "living room", 'attic']
  state:
    on: [on]
    off:
      - off   # the usual one
      - out
intents:
  lock: ["(lock|freeze|bar) [my] <card>", secure it]
  agree: 'correct'
  light:
    - "[the] {room} light {state}"
    - >-
      switch the {room} (lamp|bulb)
      {state}
  stop:
    - Stop!
    - halt now
"""
HOME = """\
language: en
intents:
  Erase:
    data:
      - sentences:
          - "(delete|wipe) [all] {thing}"
          - forget {thing}
lists:
  thing:
    values:
      - "photos"
      - in: (movies|clips)
        out: video
"""
TALON = """\
app: editor
-
# Save often.
(save | store) [the] file: edit.save()
keep it:
    edit.save()

delete {user.thing}: user.delete(thing)
"""
TALON_LIST = "list: user.thing\n-\nphoto\nfolder: dir\ndirectory: dir\n"
JSGF = """\
#JSGF V1.0;
grammar g;
public <command> = <verb> [the] (sofa | lamp);
<verb> = ( delete   // a | b
         | /* rare */ wipe
         | scrap ) {DELETE}
       | /2/ open {OPEN};
""".replace("/2/ ", "")
ABNF = "#ABNF 1.0;\nlanguage en-US;\nroot $c;\n$c = (stop | halt) [now] {s} | help {h};\n"
XML = """\
<?xml version="1.0" encoding="UTF-8"?>
<grammar xmlns="http://www.w3.org/2001/06/grammar" version="1.0" xml:lang="en-US" root="c">
  <rule id="c"><!-- delete -->
    <one-of>
      <item>
        <one-of>
          <item>delete</item>
          <item weight="2">wipe</item>
        </one-of>
        <item repeat="0-1" repeat-prob="0.3">the</item> photo <tag>out="d"</tag>
      </item>
      <item>help<tag>out="h"</tag></item>
    </one-of>
  </rule>
</grammar>
"""
TABLE = 'intent,phrase\nstop,stop\nstop,"halt, now"\nremove,delete the photo\n'
PROJECTS = {
    "native": {"g.yaml": NATIVE},
    "home": {"custom_sentences/en/g.yaml": HOME},
    "talon": {"g.talon": TALON, "thing.talon-list": TALON_LIST},
    "jsgf": {"g.jsgf": JSGF},
    "abnf": {"g.abnf": ABNF},
    "xml": {"g.grxml": XML},
    "table": {"g.csv": TABLE},
    "phrases": {"g.txt": "# Commands\nStop\nDelete the photo\nhelp"},
}


def index_of(path="."):
    grammar = load_grammar(path)
    return TreeIndex(grammar, nodes_under(command.body for command in grammar.commands))


def changes_of(index, sentence):
    match = match_sentence(index.grammar, sentence)[0]
    words = tuple(sentence.split())
    source = derive(Matcher("en-us"), match.command, words, match.interpretation)
    changes, span = Changes(index), range(len(words))
    return [
        *changes.drops(source, span),
        *changes.requirements(source),
        *changes.rewordings(source, span),
    ]


def edited(index, change):
    editor = Editor(index)
    edits = editor.edits(change)
    return editor.drafts[edits[0].position.file].with_edits(edits) if edits else None


@pytest.mark.parametrize(
    ("project", "sentence", "kind", "words", "old", "new"),
    [
        ("native", "lock card", "drop", "lock", "(lock|freeze|bar)", "(freeze|bar)"),
        ("native", "bar card", "drop", "bar", "(lock|freeze|bar)", "(lock|freeze)"),
        ("native", "lock visa", "drop", "visa", "(card|visa)  #", "card  #"),
        ("native", "secure it", "drop", "secure it", '<card>", secure it]', '<card>"]'),
        ("native", "halt now", "drop", "halt now", "    - halt now\n", ""),
        ("native", "attic light off", "drop", "off", "- off   # the", "# the"),
        ("native", "lock card", "require", "my", "[my]", "my"),
        ("native", "stop", "reword", "stop that", "Stop!", "Stop that!"),
        ("native", "correct", "reword", "that's right", "'correct'", "'that''s right'"),
        ("native", "attic light on", "reword", "loft", "'attic'", "{value: 'attic', say: 'loft'}"),
        ("native", "switch the attic bulb on", "drop", "bulb", "(lamp|bulb)", "lamp"),
        ("home", "wipe photos", "reword", "images", '"photos"', '{in: "images", out: "photos"}'),
        ("home", "wipe movies", "reword", "films", "(movies|", "(films|"),
        ("home", "forget photos", "drop", "forget photos", "          - forget {thing}\n", ""),
        ("talon", "store file", "drop", "store", "(save | store)", "save"),
        ("talon", "keep it", "drop", "keep it", "keep it:\n    edit.save()\n", ""),
        ("talon", "delete photo", "reword", "image", "photo\n", "image: photo\n"),
        ("talon", "delete folder", "drop", "folder", "folder: dir\n", ""),
        ("jsgf", "scrap sofa", "drop", "scrap", "| scrap )", " )"),
        ("jsgf", "open sofa", "require", "the", "[the]", "the"),
        ("abnf", "halt", "drop", "halt", "(stop | halt)", "stop"),
        ("xml", "wipe photo", "drop", "wipe", '          <item weight="2">wipe</item>\n', ""),
        ("xml", "wipe photo", "require", "the", ' repeat="0-1" repeat-prob="0.3"', ""),
        ("xml", "help", "reword", "get help", "<item>help", "<item>get help"),
        ("table", "halt now", "drop", "halt now", 'stop,"halt, now"\n', ""),
        ("table", "stop", "reword", "stop it", "stop,stop", "stop,stop it"),
        ("phrases", "delete the photo", "reword", "erase", "Delete", "Erase"),
    ],
)
def test_only_those_words_change(write, project, sentence, kind, words, old, new):
    for name, text in PROJECTS[project].items():
        write(name, text)
    index = index_of()
    offered = (change for change in changes_of(index, sentence) if change.kind == kind)
    change = next(c for c in offered if " ".join(c.old if kind == "drop" else c.new) == words)
    draft = edited(index, change)
    assert draft.data.decode() == PROJECTS[project][draft.file].replace(old, new)


def saved_somehow(text, chance):
    encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16"])
    if encoding == "utf-16":
        text = text.replace("UTF-8", "UTF-16")
    text = text.rstrip("\n") if chance.random() < 0.5 else text
    return text.replace("\n", chance.choice(["\n", "\r\n"])).encode(encoding)


def sentences_of(index):
    uses = (use for texts in index.texts.values() for text in texts for use in index.uses(text))
    return sorted({" ".join(use.words) for use in uses if "{" not in "".join(use.words)})


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("project", PROJECTS)
def test_random_edits_keep_every_meaning_and_apply_as_patches(write, project, seed):
    chance, made = random.Random(seed), 0
    for name, text in PROJECTS[project].items():
        write(name, saved_somehow(text, chance))
    for _ in range(8):
        index = index_of()
        offered = changes_of(index, chance.choice(sentences_of(index)))
        if not offered or not (draft := edited(index, change := chance.choice(offered))):
            continue
        patch = drafts.unified_diff({draft.file: (draft.original, draft.data)})
        subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch, check=True)
        assert Path(draft.file).read_bytes() == draft.data
        after, made = index_of(), made + 1
        assert is_faithful(index, after, [change])
        meanings = [
            m.interpretation for m in match_sentence(after.grammar, " ".join(change.result))
        ]
        assert meanings
        assert change.source.meaning in meanings or project in ("phrases", "jsgf")
        assert draft.text.count("#") == drafts.Draft("", draft.original).text.count("#")
    assert made


def test_a_declared_encoding_is_kept(write):
    text = "#JSGF V1.0 ISO8859-1 de;\ngrammar g;\n// Tür\npublic <c> = hilfe | tür aufmachen;\n"
    write("g.jsgf", text.encode("latin-1"))
    index = index_of()
    leaf = next(text for text in index.texts["g.jsgf"] if "auf" in text.text)
    (source,) = index.uses(leaf)
    change = next(c for c in Changes(index).rewordings(source, range(2)) if c.new == ("öffnen",))
    assert edited(index, change).data == text.replace("aufmachen", "öffnen").encode("latin-1")


def test_a_rewording_that_fits_only_some_sentences_is_not_written(write):
    write("g.yaml", "intents:\n  stop: ['stop [the music]']\n")
    index = index_of()
    offered = {" ".join(change.result): change for change in changes_of(index, "stop")}
    assert edited(index, offered["stop now"]) is None


def test_an_edit_that_loses_a_meaning_is_noticed(write):
    write("g.yaml", "slots: {room: [attic, hall]}\nintents: {go: 'go to {room}'}\n")
    before = index_of()
    change = next(c for c in changes_of(before, "go to attic") if c.new == ("loft",))
    write("g.yaml", "slots: {room: [loft, hall]}\nintents: {go: 'go to {room}'}\n")
    assert not is_faithful(before, index_of(), [change])


def test_all_files_are_written_or_none(write, monkeypatch):
    a, b = write("a.txt", "a"), write("b.txt", "b")
    with pytest.raises(InputError, match="has changed"):
        drafts.write_all({"a.txt": (b"a", b"x"), "b.txt": (b"stale", b"y")})
    write_whole = drafts.write_whole

    def full_disk(path, data):
        if path == b:
            raise InputError("cannot be written")
        write_whole(path, data)

    monkeypatch.setattr(drafts, "write_whole", full_disk)
    with pytest.raises(InputError, match="cannot be written"):
        drafts.write_all({"a.txt": (b"a", b"x"), "b.txt": (b"b", b"y")})
    assert (a.read_text(), b.read_text()) == ("a", "b")
