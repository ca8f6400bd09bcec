"""What both reports say about one finding."""

import re
from collections.abc import Sequence
from itertools import accumulate, cycle, pairwise
from typing import TypeAlias

from confusekit.confusions.concern import is_settled
from confusekit.confusions.spans import differing_spans
from confusekit.figures import errors_in_1000, how_often, per_1000
from confusekit.lexicon.languages import writes_spaces
from confusekit.lexicon.words import fold
from confusekit.listing import listed
from confusekit.remedy import Remedy
from confusekit.results import Finding, GrammarSummary, Sentence

# A sentence in pieces, each with whether the other sentence lacks it.
Stretches: TypeAlias = list[tuple[str, bool]]

_LIST_WIDTH = 100
_FORECASTS = {
    "sounds-alike": "{0} is heard as {1} {often}",
    "homophones": "{0} sounds exactly like {1}, and is heard as it {often}",
    "same-text": "{0} has two meanings; expect the wrong one {often}",
    "chain": "{0} is heard as two commands in a row, {1}, {often}",
    "wildcard": "{0} is taken as the free text of {1} {often}",
}
_SETTLED = {
    "chain": "{0} is also two commands in a row, but the engine chooses the single one",
    "wildcard": "{0} also fits the free text of {1}, but the engine prefers fixed words",
}
KIND_NAMES = {
    "sounds-alike": "similar sounds",
    "homophones": "homophones",
    "same-text": "two meanings",
    "chain": "two commands in a row",
    "wildcard": "taken as free text",
}


def word_pair(a: str, b: str) -> str:
    """What is said, then what is heard."""
    if a == b:
        return f'"{a}"'
    return f'"{a}" / "{b}"' if a and b else f'"{a}" lost' if a else f'"{b}" added'


def headline(finding: Finding) -> str:
    kind = "" if finding.kind == "sounds-alike" else f" ({KIND_NAMES[finding.kind]})"
    return word_pair(*finding.spans) + kind


def forecast(finding: Finding, language: str) -> list[str | Stretches]:
    """One sentence, in which the examples stand apart so that they can be marked."""
    template = (_SETTLED if is_settled(finding) else _FORECASTS)[finding.kind]
    sides = marked(finding.a.text, finding.b.text, language)
    parts = re.split(r"\{(\d)\}", template.replace("{often}", how_often(finding.rate)))
    return [sides[int(part)] if part.isdigit() else part for part in parts if part]


def cost(finding: Finding) -> str:
    return "harmless" if is_settled(finding) else errors_in_1000(finding.errors_per_1000)


def gain(remedy: Remedy) -> str:
    """Empty where the figures would not show a change."""
    before, after = per_1000(remedy.errors_before), per_1000(remedy.errors_after)
    return "" if before == after else f"errors go from {before} to {after}"


def side_labels(finding: Finding) -> tuple[str, str]:
    return ("means", "or") if finding.kind == "same-text" else ("said", "heard")


def meaning(side: Sentence, grammar: GrammarSummary) -> str:
    """Empty if it only repeats the words. A grammar's only intent tells nothing apart."""
    if grammar.intents == 1 and side.slots:
        values = ", ".join(f"{slot}={value}" for slot, value in side.slots.items())
        return "" if list(side.slots.values()) == [side.text] else values
    return "" if str(side.meaning) == side.text else str(side.meaning)


def other_intents(finding: Finding) -> list[str]:
    return [name for name in finding.intents if name not in (finding.a.intent, finding.b.intent)]


def some_of(names: Sequence[str], shown: int = 4) -> str:
    """As many as fit on a line, and the number of the rest."""
    widths = accumulate(len(name) + 2 for name in names[:shown])
    return listed(names, max(1, sum(width <= _LIST_WIDTH for width in widths)))


def marked(a: str, b: str, language: str) -> list[Stretches]:
    """Both sentences as typed."""
    word = r"\S+" if writes_spaces(language) else r"\S"
    sides = [list(re.finditer(word, text)) for text in (a, b)]
    spans = differing_spans(
        *(tuple(fold(token[0], language).strip() or " " for token in side) for side in sides)
    )
    stretches = []
    for number, (text, tokens) in enumerate(zip((a, b), sides, strict=True)):
        cuts = [0]
        for start, end in (pair[number] for pair in spans):
            cuts += [tokens[start].start(), tokens[end - 1].end()] if start < end else []
        pieces = (text[start:end] for start, end in pairwise([*cuts, len(text)]))
        stretches.append(list(zip(pieces, cycle((False, True)))))
    return stretches
