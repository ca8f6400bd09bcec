"""A simulation for the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from confusekit.figures import counted
from confusekit.listing import listed
from confusekit.report.finding_words import headline
from confusekit.report.observations import (
    STATUS_STYLES,
    observation_text,
    rate_lines,
    row_text,
    status_text,
)
from confusekit.report.terminal import literal
from confusekit.results import Finding
from confusekit.simulation.results import Simulation

_SHOWN = 5


def render_simulation(simulation: Simulation) -> RenderableType:
    return Group(*_lines(simulation))


def _lines(result: Simulation) -> Iterator[Text]:
    speech = "synthetic speech" if result.synthetic else "recorded speech"
    yield literal(
        f"{result.recogniser}: {counted(result.trials, 'trial')} of "
        f"{counted(result.sentences, 'sentence')}, "
        f"{speech}, {' or '.join(result.noise)}",
        "bold",
    )
    yield from map(
        Text, rate_lines(result.error_rate, result.forecast_error_rate, result.rejection_rate)
    )
    happened = [f for f in result.findings if f.observed and f.observed.errors]
    for number, finding in enumerate(happened, 1):
        yield Text()
        yield from _finding_lines(number, finding, len(result.voices))
    shown = {finding.cause for finding in happened}
    yield from _section(
        "Also missed by the forecast",
        [
            row_text(finding.observed.examples[0])
            for finding in result.missed
            if finding.observed and finding.cause not in shown
        ],
    )
    yield from _section(
        "Forecast, but not heard in these trials",
        [
            f"{headline(finding)}  {observation_text(finding.observed)}"
            for finding in result.findings
            if finding.observed and finding.cause not in shown
        ],
    )
    yield from _section("Heard as no command", list(map(row_text, result.rejections)))
    yield from _section(
        "Set aside: one voice is misheard even without noise, and the others are not",
        [
            f'"{said}" → ' + (f'"{heard[:80]}"' if heard else "nothing") + f", by {voice}"
            for said, voice, heard in result.mispronunciations
        ],
    )
    yield Text()
    yield from (literal(note, "yellow") for note in result.notes)
    if result.synthetic:
        voices = [f"{v.name} {v.errors + v.rejections:,} of {v.trials:,}" for v in result.voices]
        yield literal(f"Misheard, by voice: {listed(voices)}", "dim")
        yield Text(
            "The speech is synthetic. The intervals (95%) hold for these voices only.", "dim"
        )


def _finding_lines(number: int, finding: Finding, voices: int) -> Iterator[Text]:
    observed = finding.observed
    assert observed
    status = Text(status_text(observed), STATUS_STYLES[observed.status])
    yield Text.assemble(f"{number:>2}. ", literal(headline(finding), "bold"), "  ", status)
    is_one_voice = len(observed.voices) == 1 < min(voices, observed.errors)
    only = f"; only with {observed.voices[0]}" if is_one_voice else ""
    yield literal(f"    {observation_text(observed)}{only}")
    yield from (literal(f"    {row_text(row)}") for row in observed.examples)
    for side in (finding.a, finding.b):
        place = literal(str(side.position), "cyan")
        yield Text.assemble("    ", place, "  ", literal(str(side.meaning)))


def _section(title: str, lines: list[str]) -> Iterator[Text]:
    if lines:
        yield Text(f"\n{title}", "bold")
        yield from (literal(f"    {line}") for line in lines[:_SHOWN])
        if len(lines) > _SHOWN:
            yield Text("    and more, which --format json lists", "dim")
