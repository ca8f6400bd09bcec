"""An analysis on a terminal."""

from rich.console import Group, RenderableType
from rich.text import Text

from confusekit.report.findings import finding_lines, some_of
from confusekit.report.terminal import literal
from confusekit.results import GrammarSummary, Report

_SHOWN = 5


def render_report(report: Report) -> RenderableType:
    grammar = report.grammar
    counts = (grammar.intents, "intent"), (grammar.sentences, "sentence"), (grammar.words, "word")
    files = grammar.files[0] if len(grammar.files) == 1 else counted(len(grammar.files), "file")
    sizes = ", ".join(counted(*count) for count in counts if count != (1, "intent"))
    lines = [literal(f"{files}: {sizes} ({report.language})", "bold"), Text()]
    for number, finding in enumerate(report.findings, 1):
        lines += [*finding_lines(number, finding, not _mostly_guessed(grammar)), Text()]
    if not report.findings:
        lines += [Text("No two competing sentences with different meanings were found."), Text()]
    for label, text in _details(report):
        if text:
            lines.append(Text.assemble((f"{label}: ", "bold"), literal(text)))
    return Group(*lines)


def counted(number: int, noun: str) -> str:
    digits = str(number) if number < 10**300 else ""
    shown = f"{number:,}" if number < 10**15 else f"{number:.1e}" if digits else "over 1e+300"
    return f"{shown} {noun}{'' if number == 1 else 's'}"


def completeness(report: Report) -> str:
    bounds = report.bounds
    if not report.exact:
        parts = ["not exact: candidates from the default measure were ranked again"]
    elif bounds.distance is None:
        parts = ["exact"]
    else:
        parts = [f"exact up to distance {bounds.distance:.2f}"]
    parts += ["the work budget ran out there"] if bounds.budget_exhausted else []
    parts += [f"open repeats followed {bounds.repeats} times"] if bounds.repeats else []
    parts += [f"recursion followed {bounds.recursion} deep"] if bounds.recursion else []
    return "; ".join(parts)


def opacity(grammar: GrammarSummary) -> str:
    if not grammar.opaque_slots:
        return ""
    missing, wildcards = (
        [s.name for s in grammar.opaque_slots if s.wildcard == kind] for kind in (False, True)
    )
    share = grammar.opaque_sentences / grammar.sentences
    parts = [f"{share:.1%} of the sentences hold a wildcard or a slot without values"]
    parts += (
        [f"no values for {some_of(missing, _SHOWN)} (supply them with --slots)"] if missing else []
    )
    parts += [f"free text in {some_of(wildcards, _SHOWN)}"] if wildcards else []
    return "; ".join(parts)


def _mostly_guessed(grammar: GrammarSummary) -> bool:
    """In a language without a dictionary, a guess is nothing to point at."""
    return len(grammar.guessed_words) > max(2 * _SHOWN, grammar.words / 2)


def _details(report: Report) -> list[tuple[str, str]]:
    coherence, grammar = report.coherence, report.grammar
    words = (f"{p.a.text} / {p.b.text} {p.distance:.2f}" for p in report.word_pairs[:_SHOWN])
    loosest = (f"{inner.interpretation} {inner.mean:.2f}" for inner in report.least_coherent[:2])
    guessed = some_of([guess.word for guess in grammar.guessed_words], 2 * _SHOWN)
    if _mostly_guessed(grammar):
        guessed = f"{len(grammar.guessed_words):,} of {counted(grammar.words, 'word')}"
    basis = f" (a sample of {coherence.sentences})" if coherence.sampled else ""

    def figures(kind: str, mean: float | None, label: str, extreme: float | None) -> str:
        return (
            f"{kind} none"
            if mean is None or extreme is None
            else f"{kind} mean {mean:.2f}, {label} {extreme:.2f}"
        )

    outer = ("sentences", coherence.outer_grammar), ("words", coherence.outer_vocabulary)
    inner = ("sentences", coherence.inner_grammar), ("words", coherence.inner_vocabulary)
    return [
        ("Closest words", ", ".join(words)),
        ("Clusters", "; ".join(" ".join(cluster) for cluster in report.clusters[:_SHOWN])),
        (
            f"Outer coherence{basis}",
            "; ".join(figures(kind, c.mean, "min", c.min) for kind, c in outer),
        ),
        (
            f"Inner coherence{basis}",
            "; ".join(figures(kind, c.mean, "max", c.max) for kind, c in inner),
        ),
        ("Least coherent", ", ".join(loosest)),
        ("Search", completeness(report)),
        ("Meaning", grammar.meaning),
        ("Opaque", opacity(grammar)),
        ("Guessed", guessed and f"{guessed} (see `confusekit pronounce`)"),
        *(("Note", note) for note in grammar.notes),
        (
            "Measure",
            f"{report.measure} ({report.measure_description}), confusekit {report.version}",
        ),
        ("Pronunciations", ", ".join(report.pronunciation_sources)),
    ]
