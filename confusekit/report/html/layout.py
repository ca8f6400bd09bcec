"""Arranges parts of a report as the template shows them."""

import re
from collections.abc import Sequence
from itertools import cycle, pairwise, takewhile
from pathlib import PurePath

from confusekit.confusions.spans import differing_spans
from confusekit.errors import Position
from confusekit.lexicon.languages import writes_spaces
from confusekit.lexicon.words import fold
from confusekit.results import Finding, HeatCell, HeatMap, Report, Sentence


def title(files: Sequence[str]) -> str:
    """The name of the file, or of the folder that holds them all."""
    levels = zip(*(PurePath(file).parts for file in files), strict=False)
    shared = [names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels)]
    return "/".join(shared[-1 if len(files) == 1 else -2 :]) or "Grammar"


def short_place(position: Position, files: Sequence[str]) -> str:
    """With its folder if the grammar has several files, whose names often repeat."""
    parts = PurePath(position.file).parts[-1 if len(files) == 1 else -2 :]
    return str(position._replace(file="/".join(parts)))


def marked(a: str, b: str, language: str) -> list[list[tuple[str, bool]]]:
    """Each sentence as typed, in stretches, with whether the other one lacks the stretch."""
    word = r"\S+" if writes_spaces(language) else r"\S"
    sides = [list(re.finditer(word, text)) for text in (a, b)]
    spans = differing_spans(*(tuple(fold(token[0]).strip() for token in side) for side in sides))
    stretches = []
    for number, (text, tokens) in enumerate(zip((a, b), sides, strict=True)):
        cuts = [0]
        for start, end in (pair[number] for pair in spans):
            cuts += [tokens[start].start(), tokens[end - 1].end()] if start < end else []
        pieces = (text[start:end] for start, end in pairwise([*cuts, len(text)]))
        stretches.append(list(zip(pieces, cycle((False, True)))))
    return stretches


def difference(side: Sentence, other: Sentence) -> str:
    """The part of a meaning that the other lacks, unless the sentence itself says it."""
    if side.intent != other.intent:
        return "" if fold(side.intent) == fold(side.text) else side.intent
    values = [
        f"{slot}={value}" for slot, value in side.slots.items() if other.slots.get(slot) != value
    ]
    return ", ".join(values + [f"no {slot}" for slot in other.slots if slot not in side.slots])


def grid(heat: HeatMap) -> list[list[HeatCell | None]]:
    cells = {frozenset((cell.a, cell.b)): cell for cell in heat.cells}
    numbers = range(len(heat.interpretations))
    return [[cells.get(frozenset((row, column))) for column in numbers] for row in numbers]


def cell_label(distance: float) -> str:
    """Two digits, which is what a cell has room for."""
    digits = 2 if distance < 0.995 else 1 if distance < 9.95 else 0
    return f"{distance:.{digits}f}".removeprefix("0") if distance else "0"


def findings_by_meanings(report: Report) -> dict[tuple[str, str], list[tuple[int, Finding]]]:
    """The numbered findings whose example has two meanings, under both orders of the two."""
    found: dict[tuple[str, str], list[tuple[int, Finding]]] = {}
    for number, finding in enumerate(report.findings, 1):
        a, b = str(finding.a.meaning), str(finding.b.meaning)
        found[b, a] = found.setdefault((a, b), [])
        found[a, b].append((number, finding))
    return found


def intent_numbers(findings: Sequence[Finding]) -> dict[str, int]:
    intents = sorted({intent for finding in findings for intent in finding.intents})
    return {intent: number for number, intent in enumerate(intents)}
