"""A kernel is compiled again when, and only when, something that went into it changes."""

import importlib
import sys

import pytest

MODULES = {
    "__init__": "",
    "limits": "STEP = 1\nSCALE = 1\nUNUSED = 1\n",
    "parts": """
from typing import NamedTuple
from confusekit.kernels import inlined
from toy import limits

class Pair(NamedTuple):
    low: int; high: int

@inlined
def scaled(x):
    return x * limits.SCALE + 0
""",
    "top": """
from confusekit.kernels import kernel
from toy.limits import STEP
from toy.parts import scaled

@kernel
def compute(pair):
    return scaled(pair.low) + STEP
""",
}


@pytest.fixture
def compute(write, tmp_path, monkeypatch):
    """Edits a small package, imports it anew, and gives its result and whether it was cached."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def after(old="", new=""):
        for name, text in MODULES.items():
            write(f"toy/{name}.py", text.replace(old, new))
        importlib.invalidate_caches()
        try:
            function = importlib.import_module("toy.top").compute
            pair = sys.modules["toy.parts"].Pair(low=10, high=20)
            return function(pair), bool(function.stats.cache_hits)
        finally:
            for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
                del sys.modules[name]

    return after


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("STEP = 1", "STEP = 2", (12, False)),
        ("SCALE = 1", "SCALE = 3", (31, False)),
        ("SCALE + 0", "SCALE + 5", (16, False)),
        ("low: int; high: int", "high: int; low: int", (11, False)),
        ("UNUSED = 1", "UNUSED = 2", (11, True)),
        ("@kernel", "# A comment.\n@kernel", (11, True)),
    ],
)
def test_after_an_edit(compute, old, new, expected):
    assert compute() == (11, False)
    assert compute(old, new) == expected


def test_a_damaged_file_is_compiled_again_and_old_code_is_removed(compute, tmp_path):
    compute()
    compute("STEP = 1", "STEP = 2")
    (file,) = tmp_path.rglob("*.nbc")
    file.write_bytes(file.read_bytes()[:100])
    assert compute("STEP = 1", "STEP = 2") == (12, False)
