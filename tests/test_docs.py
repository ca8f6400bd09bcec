"""The docs' examples run, and their links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import confusekit

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
# A block after `<!-- file: NAME -->` is saved under that name for the examples below it.
BLOCK = re.compile(r"(?:<!-- file: (\S+) -->\n)?```(\w+)\n(.*?)```", re.DOTALL)


def name(page):
    return str(page.relative_to(ROOT))


def has_examples(page):
    return any(kind in ("python", "console") for _, kind, _ in BLOCK.findall(page.read_text()))


def assert_shown(shown, output):
    """Each line occurs in the output, in order. `…` stands for anything."""
    position = 0
    for piece in filter(None, map(str.strip, re.split("[…\n]", shown))):
        position = output.find(piece, position)
        assert position >= 0, f"{piece!r} is not in:\n{output}"
        position += len(piece)


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=name)
def test_examples(page, write, run):
    for folder in ("grammars", "lexicons", "benchmarks/confusions"):
        shutil.copytree(ROOT / folder, folder)
    for file, kind, code in BLOCK.findall(page.read_text()):
        if file:
            write(file, code)
        elif kind == "python":
            exec(compile(code, name(page), "exec"), {})
        elif kind == "console":
            before, *steps = re.split(r"^\$ confusekit ", code, flags=re.MULTILINE)
            assert not before
            for command, _, shown in (step.partition("\n") for step in steps):
                result = run(*shlex.split(command))
                assert result.exit_code == bool(re.search(r"\d errors?\b(?! in )", shown)), (
                    result.output
                )
                assert_shown(shown, result.output)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())
    ):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_each_public_name_exists_and_is_documented():
    page = (ROOT / "docs" / "library.md").read_text()
    for public in confusekit.__all__:
        assert getattr(confusekit, public).__name__ == public
        assert f"`{public}" in page
