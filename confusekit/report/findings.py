"""One finding, and one alignment, on a terminal."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.text import Text

from confusekit.confusions.concern import level
from confusekit.distances.edits import AlignedPhones
from confusekit.figures import one_in, per_1000
from confusekit.report import finding_words as words
from confusekit.report.observations import STATUS_STYLES, observation_text, row_text, status_text
from confusekit.report.places import instructions, place
from confusekit.report.terminal import labelled, literal, printable
from confusekit.report.verdict import mostly_guessed
from confusekit.results import Finding, GrammarSummary, Report, Sentence

RISK_STYLES = {"high": "bold red", "medium": "yellow", "low": "dim"}
_BRIEF_WIDTH = 100


def aligned_phones(alignment: Sequence[AlignedPhones]) -> tuple[Text, Text]:
    """Two rows of equal width. Differing phones stand in brackets, and a gap is a dash."""
    rows = Text(), Text()
    for column in alignment:
        phones = [printable(phone or "-") for phone in (column.a, column.b)]
        width = max(map(cell_len, phones))
        for row, phone in zip(rows, phones, strict=True):
            padded = phone + " " * (width - cell_len(phone))
            if column.a == column.b:
                row.append(f"{padded} ")
            else:
                row.append(f"[{padded}]", "bold red").append(" ")
    return rows


def in_full(number: int, finding: Finding, report: Report, verbose: bool) -> RenderableType:
    title = Text.assemble(literal(words.headline(finding), "bold"), f": {words.cost(finding)}")
    example = Text()
    for part in words.forecast(finding, report.language):
        example += Text(part) if isinstance(part, str) else _quoted(part)
    facts = labelled(_facts(finding, report.grammar, verbose), "dim", least_width=5)
    return labelled([(f"{number:>2}.", Group(title, example, facts))], gap=1)


def in_brief(finding: Finding, report: Report) -> tuple[Text, ...]:
    """The words, the rate, the errors, and a place that the user can edit if there is one."""
    grammar, seen = report.grammar, finding.observed
    side = min(finding.a, finding.b, key=lambda side: side.file in grammar.built_in_files)
    family = f" +{len(finding.family)}" if finding.family else ""
    return (
        literal(f"{words.headline(finding)}{family} "),
        Text(one_in(finding.rate)),
        Text(per_1000(finding.errors_per_1000)),
        *([Text(status_text(seen) if seen else "")] if report.log else []),
        literal(place(side.position, grammar), "cyan"),
    )


def _quoted(stretches: words.Stretches) -> Text:
    pieces = (literal(text, "bold red" if differs else "") for text, differs in stretches)
    return Text.assemble('"', *pieces, '"')


def _facts(finding: Finding, grammar: GrammarSummary, verbose: bool) -> Iterator[tuple[str, Text]]:
    def cut(text: str) -> str:
        is_whole = verbose or len(text) <= _BRIEF_WIDTH
        return text if is_whole else f"{text[:_BRIEF_WIDTH]}…"

    def where(side: Sentence) -> Text:
        meaning = cut(words.meaning(side, grammar))
        return literal(place(side.position, grammar), "cyan") + literal(meaning and f"  {meaning}")

    yield from zip(words.side_labels(finding), map(where, (finding.a, finding.b)), strict=True)
    if finding.context:
        yield "when", literal(cut(finding.context))
    if seen := finding.observed:
        status = Text(status_text(seen), STATUS_STYLES[seen.status])
        yield "log", status + literal(f"; {observation_text(seen)}")
        yield from (("", literal(row_text(row))) for row in seen.examples[: None if verbose else 1])
    if finding.family:
        pairs = [words.word_pair(*spans) for spans in finding.family]
        yield "also", literal(words.some_of(pairs, 8 if verbose else 3))
    if finding.guessed and not mostly_guessed(grammar):
        guessed = words.some_of([f'"{word}"' for word in finding.guessed])
        yield "note", literal(f"the pronunciation of {guessed} is a guess")
    for remedy in finding.remedies[: None if verbose else 1]:
        at = place(remedy.position, grammar) if remedy.position else ""
        is_obvious = at == place(finding.a.position, grammar) == place(finding.b.position, grammar)
        aside = "; ".join(filter(None, ("" if is_obvious else at, words.gain(remedy))))
        yield "fix", literal(remedy.text, "green") + literal(aside and f" ({aside})")
    yield from (("edit", literal(how)) for how in instructions(finding, grammar))
    if verbose:
        yield from _details(finding)


def _details(finding: Finding) -> Iterator[tuple[str, Text]]:
    if others := words.other_intents(finding):
        yield "intents", literal(f"also affects {words.some_of(others, 8)}")
    risk = level(finding)
    yield "risk", Text(f"{risk}, distance {finding.distance:.2f}", RISK_STYLES[risk])
    if finding.alignment:
        rows = zip(("phones", ""), aligned_phones(finding.alignment), finding.spans, strict=True)
        yield from ((label, phones + literal(f" {span}")) for label, phones, span in rows)
