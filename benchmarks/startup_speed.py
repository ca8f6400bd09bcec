"""Time whole processes on small input, beside the start of panphon."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import ROOT, Process, Row, confusekit, dictionary_words, print_rows, python, speedup

PANPHON = "import panphon.distance as d; d.Distance()"


def _cold(*arguments: object) -> Process:
    """The quicker of two runs without compiled kernels."""
    with tempfile.TemporaryDirectory() as folder:
        return min(
            python(*arguments, repeats=1, env={"NUMBA_CACHE_DIR": f"{folder}/{run}"})
            for run in range(2)
        )


def rows() -> Iterator[Row]:
    peer = python("-c", PANPHON, repeats=5).seconds
    with tempfile.TemporaryDirectory() as name:
        folder, words = Path(name), dictionary_words(200)
        phrases = folder / "phrases.txt"
        phrases.write_text("".join(f"{words[n]} {words[n + 100]}\n" for n in range(100)))
        job = "-m", "confusekit", "analyze", phrases
        for state, own in ("warm", python(*job, repeats=5)), ("cold", _cold(*job)):
            work = f"`analyze`, 100 phrases, {state}"
            yield work, str(own), f"panphon starts in {peer:.2f} s", speedup(own.seconds, peer)
        home = ROOT / "grammars" / "smart-home.yaml"
        yield "`analyze smart-home.yaml`, cold", str(_cold(*job[:3], home)), "", ""
        for command in (
            ("analyze", home),
            ("check", home),
            ("suggest", home, "lights out"),
            ("compare", "fifteen", "fifty"),
            ("pronounce", "tomato"),
        ):
            shown = " ".join(getattr(part, "name", part) for part in command)
            yield f"`{shown}`", str(confusekit(*command)), "", ""


if __name__ == "__main__":
    print_rows(rows())
