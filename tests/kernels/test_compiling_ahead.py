"""Other processes compile the kernels of a first run."""

import importlib
import subprocess
import sys
import time

import numpy as np
import pytest

from confusekit import compiling_ahead, kernels
from confusekit.kernels.signatures import from_line, signature_line

TOY = "from confusekit.kernels import kernel\n" + "".join(
    f"@kernel\ndef add{n}(cells):\n    return cells[0] + {n}\n" for n in range(4)
)


@pytest.fixture
def toy(write, tmp_path, monkeypatch):
    write("ahead_toy.py", TOY)
    lines = "".join(f'["ahead_toy:add{n}","int64 1 C"]\n' for n in range(4))
    monkeypatch.setattr(compiling_ahead, "FIRST_RUN", write("first_run.jsonl", lines))
    monkeypatch.setattr(kernels, "thread_count", lambda workers: 2)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("ahead_toy")
    del sys.modules["ahead_toy"]


def test_a_later_kernel_comes_from_another_process(toy, tmp_path):
    with compiling_ahead.compiling_ahead():
        assert toy.add0(np.arange(1)) == 0
        give_up = time.monotonic() + 120
        while not any(tmp_path.rglob("*add3*.nbc")) and time.monotonic() < give_up:
            time.sleep(0.05)
        assert [add(np.arange(1)) for add in (toy.add3, toy.add2, toy.add1)] == [3, 2, 1]
    assert toy.add3.stats.cache_hits and not toy.add0.stats.cache_hits


@pytest.mark.parametrize("fault", ["print()\ninput()\nraise SystemExit(1)", "raise SystemExit(1)"])
def test_the_run_compiles_what_a_failed_process_did_not(toy, monkeypatch, fault):
    monkeypatch.setattr(compiling_ahead, "_SERVE", fault)
    with compiling_ahead.compiling_ahead():
        assert [getattr(toy, f"add{n}")(np.arange(1)) for n in range(4)] == [0, 1, 2, 3]


def test_the_list_of_kernels_is_up_to_date(repository):
    script = repository / "benchmarks" / "first_run_kernels.py"
    called = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    lines = compiling_ahead.FIRST_RUN.read_text().splitlines()
    assert set(lines) == set(called.stdout.splitlines()), f"run {script} --write"
    assert [signature_line(*from_line(line)) for line in lines] == lines
