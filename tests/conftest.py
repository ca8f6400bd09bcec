import os
from itertools import product
from pathlib import Path

import pytest
from click.testing import CliRunner

from confusekit.cli.main import cli
from confusekit.measures.costs import Sound

REPOSITORY = Path(__file__).parent.parent
DATA = Path(os.environ.get("CONFUSEKIT_DATA", REPOSITORY.parent / "shared" / "data"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Where the data is present or was asked for, a test of it must run."""
    report = yield
    expected = DATA.is_dir() or "CONFUSEKIT_DATA" in os.environ
    was_skipped = report.skipped and not hasattr(report, "wasxfail")
    if was_skipped and expected and "data" in item.fixturenames:
        report.outcome, report.longrepr = "failed", f"may not be skipped: {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def data():
    """The folder of real grammars, lexicons, models and confusions, which is not shipped."""
    if not DATA.is_dir():
        pytest.skip("needs the third-party data sets; set CONFUSEKIT_DATA to their folder")
    return DATA


@pytest.fixture(scope="session")
def repository():
    return REPOSITORY


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file into a fresh current folder and return its relative path."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def run():
    """Run the command line; the result has `exit_code`, `stdout` and `stderr`."""
    return lambda *arguments: CliRunner().invoke(
        cli, list(map(str, arguments)), catch_exceptions=False
    )


@pytest.fixture(scope="session")
def reference_distance():
    """The textbook edit distance, tried on every pair of pronunciations."""

    def sounds(pronouncer, phrase):
        words = [entry.pronunciations for entry in pronouncer.entries(phrase.split())]
        return [
            [
                Sound(phone.lstrip("ˈ"), phone[0] == "ˈ", index == 0, index == len(word) - 1)
                for word in choice
                for index, phone in enumerate(word)
            ]
            for choice in product(*words)
        ]

    def edit(measure, a, b):
        substitution, gap = (
            ((table * measure.scale).round() / measure.scale).tolist()
            for table in measure.costs(a + b)
        )
        row = [sum(gap[len(a) : len(a) + j]) for j in range(len(b) + 1)]
        for i in range(len(a)):
            above, row = row, [row[0] + gap[i]]
            for j in range(len(b)):
                heard = len(a) + j
                row.append(
                    min(
                        above[j] + substitution[i][heard],
                        above[j + 1] + gap[i],
                        row[j] + gap[heard],
                    )
                )
        return row[-1] / (max(len(a), len(b)) if measure.divides_by_length else 1)

    def distance(scorer, a, b):
        lefts, rights = sounds(scorer.pronouncer, a), sounds(scorer.pronouncer, b)
        there = min(edit(scorer.measure, x, y) for x, y in product(lefts, rights))
        back = min(edit(scorer.measure, y, x) for x, y in product(lefts, rights))
        return (there + back) / 2

    return distance
