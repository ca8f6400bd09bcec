"""No command writes over a file that it reads."""

import importlib
import os
from pathlib import Path

import pytest

from confusekit.cli.main import COMMANDS
from confusekit.errors import InputError
from confusekit.files.outputs import reserved
from confusekit.files.text import read_text

FILES = {
    "voice/g.yaml": "lexicons: [../my.dict]\nintents: {a: [pick it], b: ['pit {thing}']}\n",
    "voice/more.yaml": "intents: {c: [weather]}\n",
    "my.dict": "zorp Z AO1 R P\n",
    "things.yaml": "thing: [it]\n",
    "confusekit.toml": "paths = 'voice'\nslots = 'things.yaml'\n",
    ".confusekit-baseline.json": '{"confusekit_baseline": 1, "grammars": {}}\n',
    "log.csv": "said,heard\npick,pit\n",
    "replies/all.txt": "thanks\nNo problems.\n",
}


@pytest.fixture
def project(write):
    for name, text in FILES.items():
        write(name, text)
    Path("link.out").symlink_to("my.dict")
    os.link("things.yaml", "twin.out")


@pytest.mark.parametrize(
    "command",
    [
        "pronounce voice/g.yaml --guessed --format lexicon -o my.dict",
        "analyze voice -o voice/more.yaml",
        "analyze voice -o link.out",
        "analyze replies -o replies/all.txt",
        "optimize voice -o voice/../voice/g.yaml",
        "compare pick pit --lexicon my.dict -o my.dict",
        "check -o confusekit.toml",
        "check -o things.yaml --format json",
        "check -o twin.out --format sarif",
        "check -o .confusekit-baseline.json",
        "check --update-baseline --baseline new.json -o new.json",
        "evaluate log.csv -o log.csv",
        "calibrate log.csv -o log.csv",
    ],
)
def test_an_input_is_refused_as_output(project, run, command):
    result = run(*command.split())
    assert result.exit_code == 2 and "is an input of this command" in result.stderr
    assert {name: Path(name).read_text() for name in FILES} == FILES


def test_an_error_is_not_written_over_an_input_that_was_yet_to_be_read(project, write, run):
    write("voice/g.yaml", "lexicons: [../my.dict]\nintents: {a: ['(']}\n")
    result = run("check", "--format", "json", "-o", "my.dict")
    assert result.exit_code == 2 and '"passed": false' in result.stdout
    assert Path("my.dict").read_text() == FILES["my.dict"]


@pytest.mark.parametrize(
    "command",
    [
        "analyze voice -o voice/report.txt",
        "analyze voice --format json -o voice/report.json",
        "analyze voice --format html -o voice/report.html",
        "check voice -o voice/report.txt",
        "check voice --format github -o voice/report.txt",
        "check voice --format sarif -o voice/report.json",
    ],
)
def test_an_earlier_report_in_the_folder_is_replaced(project, run, command):
    first, second = run(*command.split()), run(*command.split())
    assert second.exit_code == first.exit_code != 2, second.stderr


@pytest.mark.parametrize("output", ["missing/out.txt", "voice", "my.dict/out.txt", "x" * 300])
def test_an_output_that_cannot_be_written_is_refused_before_the_input_is_read(project, run, output):
    result = run("analyze", "no-such-grammar.yaml", "-o", output)
    assert result.exit_code == 2 and f"{output}: cannot be written" in result.stderr


def test_a_device_can_be_written_to(project, run):
    assert run("analyze", "voice", "-o", os.devnull).exit_code == 0


def test_a_reader_cannot_swallow_the_refusal(write):
    path = write("a.txt", "mine")
    with pytest.raises(InputError, match="is an input"), reserved(path):
        try:
            read_text(path)
        except InputError:
            pytest.fail("a reader would pass over the file")
    assert read_text(path) == "mine"


@pytest.mark.parametrize("name", COMMANDS)
def test_each_output_option_has_the_name_that_is_guarded(name):
    command = importlib.import_module(f"confusekit.cli.{name}").command
    assert {option.name for option in command.params if "--output" in option.opts} <= {"output"}
