"""Arranges parts of a report as the templates show them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from confusekit.confusions.concern import counts, level
from confusekit.confusions.spans import span_texts
from confusekit.errors import Position
from confusekit.measures.costs import Risk
from confusekit.report.places import grammar_name, own_root
from confusekit.report.verdict import commands_at_risk
from confusekit.results import Finding, GrammarSummary, HeatCell, PhrasePair, Report

_BARS = 8
# A folder with a shorter name, such as "en" or "src", says little without its parent.
_TELLING_LENGTH = 6


class Numbered(NamedTuple):
    number: int
    finding: Finding


class Cell(NamedTuple):
    """`level` is at least that of the finding whose example the cell holds."""

    id: str
    heat: HeatCell
    level: Risk
    findings: list[Numbered]


class Layout:
    def __init__(self, report: Report) -> None:
        self._report, self._root = report, own_root(report.grammar)
        # The findings that count come first, and have the same numbers as on a terminal.
        ordered = sorted(report.findings, key=lambda finding: not counts(finding))
        self.findings = [Numbered(*entry) for entry in enumerate(ordered, 1)]
        self.counted = [entry for entry in self.findings if counts(entry.finding)]
        self.title = title(report.grammar)
        intents = sorted({intent for finding in ordered for intent in finding.intents})
        self.intents = {intent: number for number, intent in enumerate(intents)}
        self.costliest = sorted(self.counted, key=lambda e: -e.finding.errors_per_1000)[:_BARS]
        self.commands = commands_at_risk(report)[:_BARS]

    def place(self, position: Position) -> str:
        """From the grammar's own folder, so that no path of the machine shows or is searched."""
        if position.file in self._report.grammar.built_in_files:
            return "built in"
        path = PurePath(position.file)
        if path.is_relative_to(self._root):
            path = PurePath(path.name) if path == self._root else path.relative_to(self._root)
        return str(position._replace(file=path.as_posix()))

    def places(self, finding: Finding) -> list[str]:
        return list(dict.fromkeys(self.place(side.position) for side in (finding.a, finding.b)))

    @cached_property
    def cells(self) -> list[Cell]:
        return list(map(self._cell, self._report.heat_map.cells))

    def grid(self) -> list[list[Cell | None]]:
        cells = {frozenset((cell.heat.a, cell.heat.b)): cell for cell in self.cells}
        numbers = range(len(self._report.heat_map.interpretations))
        return [[cells.get(frozenset((row, column))) for column in numbers] for row in numbers]

    def _cell(self, heat: HeatCell) -> Cell:
        a, b = (self._report.heat_map.interpretations[n] for n in (heat.a, heat.b))
        shown = self._by_meanings.get(frozenset((str(a), str(b))), [])
        related = [*shown, *self._causes(heat.closest, sorted((a.intent, b.intent)))]
        levels = {heat.risk, *(level(entry.finding) for entry in shown)}
        worst: Risk = "high" if "high" in levels else "medium" if "medium" in levels else "low"
        distinct = {entry.number: entry for entry in related}
        return Cell(f"cell-{heat.a}-{heat.b}", heat, worst, list(distinct.values()))

    def _causes(self, pairs: Sequence[PhrasePair], intents: list[str]) -> Iterable[Numbered]:
        """The findings that have the differing words, as their own or in their family."""
        for a, b in ((pair.a.text, pair.b.text) for pair in pairs):
            if a != b:
                spans = span_texts(tuple(a.split()), tuple(b.split()))
                yield from self._by_spans.get(frozenset(spans), [])
                continue
            for spans_, entries in self._by_spans.items():
                if all(f" {span} " in f" {a} " for span in spans_):
                    same = (entry for entry in entries if entry.finding.kind == "same-text")
                    yield from (e for e in same if tuple(intents) in e.finding.intent_pairs)

    @cached_property
    def _by_meanings(self) -> dict[frozenset[str], list[Numbered]]:
        found: dict[frozenset[str], list[Numbered]] = {}
        for entry in self.findings:
            meanings = str(entry.finding.a.meaning), str(entry.finding.b.meaning)
            found.setdefault(frozenset(meanings), []).append(entry)
        return found

    @cached_property
    def _by_spans(self) -> dict[frozenset[str], list[Numbered]]:
        found: dict[frozenset[str], list[Numbered]] = {}
        for entry in self.findings:
            for spans in (entry.finding.spans, *entry.finding.family):
                found.setdefault(frozenset(spans), []).append(entry)
        return found


def title(grammar: GrammarSummary) -> str:
    root = own_root(grammar)
    is_telling = root.suffix or len(root.name) >= _TELLING_LENGTH
    last = PurePath(*root.parts[-1 if is_telling else -2 :]).as_posix()
    return last if root.name else grammar_name(grammar)


def cell_label(distance: float) -> str:
    """Two digits, which is what a cell has room for."""
    digits = 2 if distance < 0.995 else 1 if distance < 9.95 else 0
    return f"{distance:.{digits}f}".removeprefix("0") if distance else "0"
