"""Time the exact search of real grammars, beside hassil's listing of a million sentences.

Talon is timed if CONFUSEKIT_TALON names a checkout of talonhub/community.
"""

import json
import os
import tempfile
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import home_assistant_intents
import yaml
from hassil import Intents, TextSlotList
from hassil.sample import sample_intents
from timing import ROOT, Row, confusekit, print_rows, seconds

LISTED = 1_000_000


def rows() -> Iterator[Row]:
    jobs = {}
    for language in ("en", "de", "es", "fr", "it", "nl", "pl", "sv", "tr"):
        jobs[language] = f"home-assistant:{language}", "--slots", _home(language)
    if talon := os.environ.get("CONFUSEKIT_TALON"):
        jobs["Talon"] = (talon,)
    for name, arguments in jobs.items():
        report, own = _report(*arguments), confusekit("analyze", *arguments, repeats=2)
        exact = f"exact to {report['bounds']['distance']:.2f}" if report["exact"] else "not exact"
        size = f"{report['grammar']['sentences']:.0e} sentences"
        peer = f"hassil lists a million in {_hassil_seconds():.1f} s" if name == "en" else ""
        yield f"`analyze`, {_source(name)}: {size}, {exact}", str(own), peer, ""
    for name in (name for name in ("en", "Talon") if name in jobs):
        yield f"`check`, {_source(name)}", str(confusekit("check", *jobs[name], repeats=2)), "", ""
    for measure in ("plain", "articulatory", "perceptual", "hmm"):
        own = confusekit("analyze", *jobs["en"], "--measure", measure, repeats=1)
        yield f"`analyze --measure {measure}`, {_source('en')}", str(own), "", ""
    own = confusekit("analyze", *jobs["en"], "--format", "html", repeats=1)
    yield f"`analyze --format html`, {_source('en')}", str(own), "", ""


def _source(name: str) -> str:
    return "talonhub/community" if name == "Talon" else f"Home Assistant {name}"


def _home(language: str) -> Path:
    """A language without a home of its own gets the English one."""
    own = ROOT / "benchmarks" / "homes" / f"{language}.yaml"
    return own if own.exists() else ROOT / "grammars" / "home-slots.yaml"


def _report(*arguments: object) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "report.json")
        options = "--format", "json", "--output", output
        confusekit("analyze", *arguments, *options, repeats=1)
        return json.loads(output.read_text())


def _hassil_seconds() -> float:
    """English with the same home. Loading is left out of hassil's time."""
    intents = Intents.from_dict(home_assistant_intents.get_intents("en"))
    home = yaml.safe_load(_home("en").read_text())
    lists = {name: TextSlotList.from_strings(list(values)) for name, values in home.items()}
    return seconds(
        lambda: deque(islice(sample_intents(intents, lists, language="en"), LISTED), maxlen=0), 1
    )


if __name__ == "__main__":
    confusekit("analyze", ROOT / "grammars" / "smart-home.yaml", repeats=1)  # Compiles the kernels.
    print_rows(rows())
