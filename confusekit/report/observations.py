"""What a log shows beside the forecast, in words."""

from confusekit.figures import counted
from confusekit.observations import LogRow, LogSummary, Observation, Rate

STATUS_STYLES = {
    "confirmed": "bold red",
    "missed": "bold magenta",
    "not seen": "green",
    "not tried": "dim",
}


def _figure(number: float) -> str:
    """Two digits are all that a few hundred errors give."""
    return f"{number:.0f}" if number >= 9.5 else f"{number:.1f}".removesuffix(".0")


def _interval(rate: Rate, scale: int, unit: str = "") -> str:
    value, low, high = (_figure(share * scale) for share in rate)
    return f"{value}{unit} ({low} to {high})"


def rate_lines(errors: Rate, forecast: float, rejections: Rate) -> list[str]:
    lines = [
        f"Heard as another command: {_interval(errors, 100, '%')}; "
        f"the forecast was {_figure(100 * forecast)}%."
    ]
    if rejections.value:
        lines.append(f"Heard as no command: {_interval(rejections, 100, '%')}.")
    return lines


def log_lines(log: LogSummary) -> list[str]:
    outside = f", and {log.outside:,} that the grammar lacks" if log.outside else ""
    head = f"The log has {counted(log.utterances, 'utterance')} of this grammar{outside}."
    return [head, *rate_lines(log.error_rate, log.forecast_error_rate, log.rejection_rate)]


def status_text(observed: Observation) -> str:
    return "missed by the forecast" if observed.status == "missed" else observed.status


def observation_text(observed: Observation) -> str:
    if observed.status == "not tried":
        return "none of its sentences was said"
    forecast = _figure(1000 * observed.forecast)
    return (
        f"{times(observed.errors)}: {_interval(observed.measured, 1000)} in 1,000 commands, "
        f"forecast {'under 0.1' if forecast == '0' else forecast}"
    )


def row_text(row: LogRow) -> str:
    heard = row.heard if len(row.heard) <= 80 else row.heard[:80] + "…"
    return f'"{row.said}" → ' + (f'"{heard}"' if heard else "nothing") + f", {times(row.count)}"


def times(count: int) -> str:
    return {0: "never", 1: "once", 2: "twice"}.get(count, f"{count:,} times")
