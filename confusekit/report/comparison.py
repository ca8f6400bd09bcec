"""A comparison on a terminal."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from confusekit.distances.comparing import Comparison, Measured
from confusekit.report.findings import RISK_STYLES, aligned_phones
from confusekit.report.terminal import literal


def render_comparison(comparison: Comparison) -> RenderableType:
    alignment = next((m.alignment for m in comparison.measures if m.alignment), ())
    rows = zip(aligned_phones(alignment), (comparison.a, comparison.b), strict=True)
    lines = [Text.assemble(phones, " ", literal(text, "bold")) for phones, text in rows]
    lines += [Text("These are homophones.", "bold red")] if comparison.homophones else []
    measures = Table("measure", "distance", "risk", "because", box=None, pad_edge=False)
    for measured in comparison.measures:
        risk = Text(measured.risk, RISK_STYLES[measured.risk])
        measures.add_row(
            measured.measure, f"{measured.distance:.3f}", risk, literal(_reason(measured))
        )
    words = Table("word", "phones", "source", box=None, pad_edge=False)
    for word in comparison.words:
        source = word.source + (" (guessed)" if word.guessed else "")
        words.add_row(*map(literal, (word.word, ", ".join(word.pronunciations), source)))
    return Group(*lines, Text(), measures, Text(), words)


def _reason(measured: Measured) -> str:
    parts = [f"{c.a or '-'}/{c.b or '-'} {c.cost:.2f}" for c in measured.alignment if c.a != c.b]
    if matches := sum(column.cost for column in measured.alignment if column.a == column.b):
        parts.append(f"equal phones {matches:.2f}")
    if measured.a_heard_as_b != measured.b_heard_as_a:
        parts.append(
            f"mean of {measured.a_heard_as_b:.3f} and {measured.b_heard_as_a:.3f} the other way"
        )
    return ", ".join(parts) if measured.alignment else ", ".join([measured.description, *parts])
