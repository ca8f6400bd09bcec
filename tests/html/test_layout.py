from dataclasses import replace

import pytest

from confusekit.library import analyze
from confusekit.report.finding_words import marked
from confusekit.report.html import layout, render_html


@pytest.mark.parametrize(
    ("a", "b", "language", "expected"),
    [
        ("Lights on!", "lights off", "en-us", ["Lights [on!]", "lights [off]"]),
        ("phones hide", "phone side", "en-us", ["[phones hide]", "[phone side]"]),
        ("ninety", "ninety two", "en-us", ["ninety", "ninety [two]"]),
        ("a to b", "c to d", "en-us", ["[a] to [b]", "[c] to [d]"]),
        ("Stop.", "stop", "en-us", ["Stop.", "stop"]),
        ("打开灯", "打开门", "cmn", ["打开[灯]", "打开[门]"]),
    ],
)
def test_the_differing_words_are_marked(a, b, language, expected):
    assert expected == [
        "".join(f"[{text}]" if differs else text for text, differs in side)
        for side in marked(a, b, language)
    ]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["a/b/home.yaml"], "home.yaml"),
        (["x/sentences/en/a.yaml", "x/sentences/en/ab/c.yaml"], "sentences/en"),
        (["x/community/a.talon", "x/community/b.talon"], "community"),
        (["a.yaml", "/b.yaml"], "2 files"),
        (["/site-packages/en.json"], "home-assistant:en"),
        (["/site-packages/en.json", "mine.yaml"], "mine.yaml"),
    ],
)
def test_titles(files, expected, write):
    grammar = analyze(write("one.txt", "hello\n")).grammar
    built_in = {"/site-packages/en.json": "home-assistant:en"}
    assert layout.title(replace(grammar, files=files, built_in_files=built_in)) == expected


def test_cell_labels():
    labels = map(layout.cell_label, [0, 0.824, 0.999, 1.76, 9.97, 42.4])
    assert list(labels) == ["0", ".82", "1.0", "1.8", "10", "42"]


def test_control_characters_and_undecodable_names_are_written_as_escapes(write):
    report = analyze(write("words.txt", "pick\npit\n"))
    grammar = replace(report.grammar, files=("caf\udce9\u202e\x1b.txt",))
    assert (
        rb"<title>caf\udce9\u202e\x1b.txt" in render_html(replace(report, grammar=grammar)).encode()
    )
