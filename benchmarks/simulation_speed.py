"""One `confusekit simulate` on 50 commands, with the voices downloaded and nothing else cached."""

import os
import sys
import tempfile
import time
from pathlib import Path

from timing import ROOT, Row, print_rows, python

GRAMMAR = ROOT / "benchmarks" / "confusions" / "commands" / "media" / "vocab.txt"


def rows() -> list[Row]:
    from confusekit.simulation.voices import piper

    for name in piper.default_names("en-us"):
        piper.download_voice(name)
    with tempfile.TemporaryDirectory() as folder:
        shares = Path(folder, "shares")
        run = python(__file__, shares, repeats=1)
        own, voices, recogniser = map(float, shares.read_text().split())
    others = f"CPU: voices {voices:.1f} s, PocketSphinx {recogniser:.1f} s, confusekit {own:.1f} s"
    share = f"{own / (own + voices + recogniser):.0%} is confusekit's"
    return [("`simulate`, 1,000 trials of 50 commands", f"{run.seconds:.0f} s", others, share)]


def run_command(shares: Path) -> None:
    """Write the CPU seconds of confusekit, start-up included, of the voices and of the decoders."""
    import platformdirs

    from confusekit.cli.main import cli
    from confusekit.simulation.voices.piper import PiperVoice

    platformdirs.user_cache_dir = lambda name: str(shares.parent)
    speaking, synthesize = [], PiperVoice.synthesize

    def timed(voice: PiperVoice, prompt: str) -> object:
        start = time.thread_time()
        samples = synthesize(voice, prompt)
        speaking.append(time.thread_time() - start)
        return samples

    PiperVoice.synthesize = timed
    cli(["simulate", str(GRAMMAR)], standalone_mode=False)
    decoding = os.times().children_user + os.times().children_system
    shares.write_text(f"{time.process_time() - sum(speaking)} {sum(speaking)} {decoding}")


if __name__ == "__main__":
    run_command(Path(sys.argv[1])) if sys.argv[1:] else print_rows(rows())
