"""Other processes compile the kernels of a first run."""

import importlib
import json
import os
import subprocess
import sys
import time

import numpy as np
import pytest

from confusekit.kernels import compiling_ahead
from confusekit.kernels.signatures import as_line, from_line, signature_line

TOY = "from confusekit.kernels import kernel\n" + "".join(
    f"@kernel\ndef add{n}(cells):\n    return cells[0] + {n}\n" for n in range(4)
)


@pytest.fixture
def toy(write, tmp_path, monkeypatch):
    write("ahead_toy.py", TOY)
    lines = "".join(
        as_line({"commands": ["add"], "kernel": [f"ahead_toy:{name}", "int64 1 C"]}) + "\n"
        for name in ("gone", "add1", "add2", "add3")
    )
    monkeypatch.setattr(compiling_ahead, "FIRST_RUN", write("first_run.jsonl", lines))
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("ahead_toy")
    del sys.modules["ahead_toy"]


@pytest.mark.skipif(sys.platform != "linux", reason="only there is the process copied")
def test_a_later_kernel_comes_from_another_process(toy, tmp_path):
    with compiling_ahead.compiling_ahead("add", cores=2):
        assert toy.add0(np.arange(1)) == 0
        give_up = time.monotonic() + 120
        while not any(tmp_path.rglob("*add1*.nbc")) and time.monotonic() < give_up:
            time.sleep(0.05)
        assert [add(np.arange(1)) for add in (toy.add3, toy.add2, toy.add1)] == [3, 2, 1]
    assert toy.add1.stats.cache_hits and not toy.add0.stats.cache_hits


def test_the_run_compiles_what_a_failed_process_did_not(toy, monkeypatch):
    run, compile_line = os.getpid(), compiling_ahead.compile_line
    monkeypatch.setattr(
        compiling_ahead,
        "compile_line",
        lambda line: compile_line(line) if os.getpid() == run else os._exit(1),
    )
    with compiling_ahead.compiling_ahead("add", cores=2):
        assert [getattr(toy, f"add{n}")(np.arange(1)) for n in range(4)] == [0, 1, 2, 3]


def test_no_process_starts_unless_a_kernel_of_the_command_is_missing(toy, monkeypatch):
    monkeypatch.delattr(os, "fork", raising=False)
    with compiling_ahead.compiling_ahead("another", cores=2):
        assert [add(np.arange(1)) for add in (toy.add1, toy.add2, toy.add3)] == [1, 2, 3]
    with compiling_ahead.compiling_ahead("add", cores=2):
        assert toy.add0(np.arange(1)) == 0


def test_the_list_of_kernels_is_up_to_date(repository):
    script = repository / "benchmarks" / "first_run_kernels.py"
    called = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    lines = compiling_ahead.FIRST_RUN.read_text().splitlines()
    assert set(lines) == set(called.stdout.splitlines()), f"run {script} --write"
    kernels = [as_line(json.loads(line)["kernel"]) for line in lines]
    assert [signature_line(*from_line(line)) for line in kernels] == kernels
