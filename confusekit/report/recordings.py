"""What the recordings confuse, as text."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from confusekit.evaluation.recordings import RecordingsReport, Sweep
from confusekit.report.terminal import literal

# A wider matrix would not fit a terminal; its errors are listed instead.
_WIDEST_MATRIX = 14
_NOTHING = "(none)"


def render_recordings(report: RecordingsReport) -> RenderableType:
    speakers = f" by {len(report.speakers)} speakers" if len(report.speakers) > 1 else ""
    pairs = _table("a", "b", *map(_number, ("distance", "a heard as b", "b heard as a")))
    for pair in report.closest_pairs:
        counts = str(pair.a_heard_as_b), str(pair.b_heard_as_a)
        pairs.add_row(literal(pair.a), literal(pair.b), f"{pair.distance:.2f}", *counts)
    is_small = len(report.commands) <= _WIDEST_MATRIX
    return Group(
        Text(
            f"{report.files} recordings of {len(report.commands)} commands{speakers}. "
            "First takes are the templates.\n"
            f"{len(report.mistakes)} of {report.trials} other takes are misheard "
            f"({report.error_rate:.1%}) at TH = {report.dtw_threshold:g}, p = {report.dtw_power:g}."
        ),
        _heading("Confusion matrix (rows said, columns heard)" if is_small else "Confusions"),
        _matrix(report) if is_small else _confusion_list(report),
        _heading("Closest pairs"),
        pairs,
        *_sweep("Error rate against the threshold", "TH", report.thresholds),
        *_sweep("Error rate against the power", "p", report.powers),
    )


def _heading(text: str) -> Text:
    return Text(f"\n{text}", style="bold")


def _table(*columns: Column | str) -> Table:
    return Table(*columns, box=None, pad_edge=False, collapse_padding=True)


def _number(header: Text | str) -> Column:
    return Column(header, justify="right")


def _matrix(report: RecordingsReport) -> Table:
    """Long names would not fit above the columns, so they are numbered."""
    is_short = max(map(len, report.commands)) <= 3
    keys = report.commands if is_short else [str(n + 1) for n in range(len(report.commands))]
    headers = [*keys, *[_NOTHING] * any(row[-1] for row in report.confusions)]
    table = _table("", *(_number(literal(header)) for header in headers))
    for key, command, row in zip(keys, report.commands, report.confusions, strict=True):
        name = command if is_short else f"{key:>2} {command}"
        table.add_row(literal(name), *(str(count or ".") for count in row[: len(headers)]))
    return table


def _confusion_list(report: RecordingsReport) -> Table:
    table = _table("said", _number("right"), "heard instead")
    for said, row in zip(report.commands, report.confusions, strict=True):
        counts = dict(zip((*report.commands, _NOTHING), row, strict=True))
        others = [
            f"{heard} ({count})" for heard, count in counts.items() if count and heard != said
        ]
        table.add_row(literal(said), str(counts[said]), literal(", ".join(others)))
    return table


def _sweep(title: str, name: str, sweep: Sweep) -> Iterator[RenderableType]:
    yield _heading(title)
    table = _table(name, *(_number(f"{value:g}") for value in sweep.values))
    table.add_row("%", *(f"{100 * rate:.1f}" for rate in sweep.error_rates))
    yield table
    if sweep.held_out_error_rate is None:
        yield Text(f"Choosing {name} on some takes and scoring it on others needs a third take.")
    else:
        chosen = " and ".join(f"{value:g}" for value in sweep.chosen)
        yield Text(
            f"{name} chosen on each half of the takes ({chosen}), scored on the other: "
            f"{sweep.held_out_error_rate:.1%}"
        )
