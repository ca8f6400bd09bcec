"""An evaluation for the terminal."""

import math
from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from confusekit.evaluation.evaluation import Evaluation, Ranking, Score
from confusekit.figures import counted
from confusekit.report.terminal import literal

_BAR_WIDTH = 30


def render_evaluation(evaluation: Evaluation) -> RenderableType:
    return Group(*_parts(evaluation))


def _parts(evaluation: Evaluation) -> Iterator[RenderableType]:
    sizes = counted(evaluation.utterances, "utterance"), counted(evaluation.words, "word")
    yield literal(f"{evaluation.log}: {', '.join(sizes)}", "bold")
    rates = (
        f"words {evaluation.word_error_rate:.1%}, sentences {evaluation.sentence_error_rate:.1%}"
    )
    if evaluation.interpretation_error_range:
        least, most = evaluation.interpretation_error_range
        rates += f", interpretations {least:.1%}" + f" to {most:.1%}" * (most > least)
    yield Text(f"Error rates: {rates}")
    for ranking in evaluation.rankings:
        yield Text(
            f"\n{counted(ranking.errors, 'error')} among {ranking.entries:,} {ranking.unit}",
            style="bold",
        )
        yield _scores(ranking)
        yield Text(f"Capture by chance: {ranking.chance_capture:.1%}")
    for ranking in evaluation.rankings[:1]:
        for score in ranking.scores:
            yield Text(f"\nErrors a pair of {ranking.unit}, by {score.measure} distance", "bold")
            yield _plot(score)
    if evaluation.commonest_confusions:
        yield Text("\nCommonest confusions", style="bold")
        for said, heard, errors in evaluation.commonest_confusions:
            yield literal(f"{errors:7,}  {said} → {heard}")
    yield Text()
    for note in evaluation.notes:
        yield literal(note, "yellow")
    yield literal(
        f"{evaluation.language}; pronunciations: {', '.join(evaluation.pronunciation_sources)}",
        "dim",
    )


def _scores(ranking: Ranking) -> Table:
    table = Table("measure", box=None, pad_edge=False)
    for heading in ("capture", "AUC", "rank correlation", "reciprocal rank"):
        table.add_column(heading, justify="right")
    for score in ranking.scores:
        figures = score.auc, score.rank_correlation, score.mean_reciprocal_rank
        cells = ["-" if math.isnan(figure) else f"{figure:.3f}" for figure in figures]
        table.add_row(literal(score.measure), f"{score.capture:.1%}", *cells)
    return table


def _plot(score: Score) -> Table:
    table = Table(box=None, pad_edge=False)
    for heading in ("distance", "pairs", "errors a pair"):
        table.add_column(heading, justify="right")
    tallest = max(item.errors_per_pair for item in score.bins)
    for item in score.bins:
        table.add_row(
            f"{item.low:.2f} to {item.high:.2f}",
            f"{item.pairs:,}",
            f"{item.errors_per_pair:.3f}",
            Text("█" * round(_BAR_WIDTH * item.errors_per_pair / tallest), style="cyan"),
        )
    return table
