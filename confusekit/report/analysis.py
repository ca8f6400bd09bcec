"""An analysis on a terminal: the verdict, then what to do. The method is one step further in."""

from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from confusekit.confusions.concern import counts, is_settled
from confusekit.figures import counted, how_often
from confusekit.report import verdict
from confusekit.report.finding_words import some_of
from confusekit.report.findings import in_brief, in_full
from confusekit.report.observations import log_lines
from confusekit.report.places import grammar_name
from confusekit.report.terminal import labelled, literal
from confusekit.results import Finding, Report

_SHOWN = 5
_AT_RISK = 3
_MORE = "For more: --top N, --sort distance, --verbose (phones, sources), --format html."


def render_report(report: Report, verbose: bool = False, full: int | None = None) -> RenderableType:
    """The first `full` findings in full and the others in a line each, unless `verbose`."""
    grammar, concerns = report.grammar, verdict.concerns(report)
    title = f"{grammar_name(grammar)}: {', '.join(verdict.sizes(grammar))} ({report.language})"
    numbered = list(enumerate(concerns, 1))
    whole = len(numbered) if verbose else full or _SHOWN
    blocks: list[Sequence[RenderableType]] = [
        [literal(title)],
        list(_verdict(report, verbose)),
        *([in_full(*entry, report, verbose)] for entry in numbered[:whole]),
        [_table(numbered[whole:], report)] if numbered[whole:] else [],
    ]
    if verbose:
        if others := [finding for finding in report.findings if not counts(finding)]:
            blocks.append([Text("Not counted, since they are far apart or harmless:", "bold")])
            numbered = list(enumerate(others, len(concerns) + 1))
            blocks += ([in_full(*entry, report, verbose)] for entry in numbered)
        rows = [*_coherence(report), *verdict.method(report)]
        blocks.append([labelled((label, literal(text)) for label, text in rows if text)])
    blocks.append(list(_closing(report, verbose)))
    return Group(*[line for block in blocks if block for line in (Text(), *block)][1:])


def _verdict(report: Report, verbose: bool) -> Iterator[RenderableType]:
    yield literal(verdict.verdict(report), "bold")
    if report.log:
        yield from map(literal, log_lines(report.log))
    if not verdict.concerns(report):
        if report.findings:
            yield literal(verdict.overall(report))
    elif commands := verdict.commands_at_risk(report)[: None if verbose else _AT_RISK]:
        yield Text("Most at risk:")
        for command in commands:
            name = verdict.intent_label(command)
            label = f'{name}, as in "{command.example}"' if name else f'"{command.example}"'
            yield Padding.indent(literal(f"{label}: misheard {how_often(command.rate)}"), 4)
    yield from (literal(caveat, "yellow") for caveat in verdict.caveats(report))


def _table(numbered: list[tuple[int, Finding]], report: Report) -> Table:
    table = Table(
        Column(justify="right", no_wrap=True),
        Column("said / heard ", overflow="fold"),
        Column("how often ", no_wrap=True),
        Column("in 1,000 ", no_wrap=True),
        *([Column("in the log ", no_wrap=True)] if report.log else []),
        Column("where", overflow="fold"),
        box=None,
        padding=(0, 1, 0, 0),
        header_style="dim",
    )
    for number, finding in numbered:
        table.add_row(f"{number:>2}.", *in_brief(finding, report))
    return table


def _closing(report: Report, verbose: bool) -> Iterator[RenderableType]:
    if notes := verdict.notes(report):
        yield labelled((("note:", literal(note)) for note in notes), "dim", gap=1)
    if settled := not verbose and sum(map(is_settled, report.findings)):
        yield Text(f"Left out: {counted(settled, 'overlap')} that the engine settles itself.")
    close = (finding for finding in verdict.concerns(report) if finding.risk != "low")
    if any(remedy.edits for finding in close for remedy in finding.remedies):
        yield Text("`confusekit fix` proposes edits to your files for the closest pairs.")
    if not verbose:
        yield Text(_MORE, "dim")


def _coherence(report: Report) -> list[tuple[str, str]]:
    coherence, grammar = report.coherence, report.grammar
    words = (f"{p.a.text} / {p.b.text} {p.distance:.2f}" for p in report.word_pairs[:_SHOWN])
    loosest = (f"{inner.interpretation} {inner.mean:.2f}" for inner in report.least_coherent[:2])
    guessed = some_of([guess.word for guess in grammar.guessed_words], 2 * _SHOWN)
    if verdict.mostly_guessed(grammar):
        guessed = f"{len(grammar.guessed_words):,} of {counted(grammar.words, 'word')}"
    basis = f", in a sample of {coherence.sentences} sentences" if coherence.sampled else ""

    def figures(kind: str, mean: float | None, label: str, extreme: float | None) -> str:
        if mean is None or extreme is None:
            return f"{kind} none"
        return f"{kind} mean {mean:.2f}, {label} {extreme:.2f}"

    outer = ("sentences", coherence.outer_grammar), ("words", coherence.outer_vocabulary)
    inner = ("sentences", coherence.inner_grammar), ("words", coherence.inner_vocabulary)
    between = "; ".join(figures(kind, c.mean, "min", c.min) for kind, c in outer)
    within = "; ".join(figures(kind, c.mean, "max", c.max) for kind, c in inner)
    return [
        ("Closest words", ", ".join(words)),
        ("Clusters", "; ".join(" ".join(cluster) for cluster in report.clusters[:_SHOWN])),
        ("Outer coherence", f"{between} (distances between meanings{basis}; higher is better)"),
        ("Inner coherence", f"{within} (distances within a meaning{basis}; lower is better)"),
        ("Least coherent", ", ".join(loosest)),
        ("Guessed", guessed and f"{guessed} (see `confusekit pronounce`)"),
    ]
