"""From the keywords of a library call to the objects that do the work."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Any, TypedDict, Unpack, cast

from confusekit.distances.scorer import Scorer
from confusekit.formats.loading import PathLike, Paths, as_paths
from confusekit.grammar.model import DEFAULT_LANGUAGE, Grammar
from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.measures.costs import Measure
from confusekit.measures.options import MeasureOptions
from confusekit.measures.registry import DEFAULT_MEASURE, MEASURES, foreign_options, load_measure

MEASURE_FILES = ("features", "matrix", "model", "calibration")
_DEFAULT_FIRST = tuple(dict.fromkeys([DEFAULT_MEASURE, *MEASURES]))


class ScoringOptions(TypedDict, total=False):
    """The keywords that every call with a measure takes."""

    language: str | None
    lexicon: Paths | None
    measure: str | Measure | None
    workers: int | None
    alpha: float | None
    features: PathLike | None
    matrix: PathLike | None
    model: PathLike | None
    divergence: str | None
    dtw_threshold: float | None
    dtw_power: float | None
    calibration: PathLike | None


def make_pronouncer(
    grammar: Grammar | None, language: str | None, lexicon: Paths | None
) -> Pronouncer:
    """The user's lexicons come before those that the grammar names."""
    if grammar is None:
        return Pronouncer(language or DEFAULT_LANGUAGE, as_paths(lexicon))
    lexicons = [*as_paths(lexicon), *grammar.lexicons]
    return Pronouncer(language or grammar.language, lexicons, grammar.pronunciations)


def make_scorer(grammar: Grammar | None = None, /, **options: Unpack[ScoringOptions]) -> Scorer:
    settings: dict[str, Any] = dict(options)
    pronouncer = make_pronouncer(
        grammar, settings.pop("language", None), settings.pop("lexicon", None)
    )
    measure, workers = settings.pop("measure", None), settings.pop("workers", None)
    if measure is None or isinstance(measure, str):
        settings |= {name: Path(settings[name]) for name in MEASURE_FILES if settings.get(name)}
        measure = load_measure(measure, MeasureOptions(**settings), pronouncer.language)
    return Scorer(pronouncer, measure, workers)


def options_for(measure: str, options: ScoringOptions) -> ScoringOptions:
    """With this measure, and without the options of others."""
    foreign = dict.fromkeys(foreign_options(measure, options))
    return cast(ScoringOptions, {**options, **foreign, "measure": measure})


def scorers_for(options: ScoringOptions) -> list[Scorer]:
    """One for the chosen measure, else one for each with its own options, the default first."""
    if options.get("measure"):
        return [make_scorer(**options)]
    scorers = [make_scorer(**options_for(name, options)) for name in _DEFAULT_FIRST]
    return [Scorer(scorers[0].pronouncer, scorer.measure, scorer.workers) for scorer in scorers]


def shared_scorer(options: ScoringOptions) -> Scorer:
    """For calls in a loop: the same scorer for as long as the options and their files stay."""
    settings: dict[str, Any] = dict(options)
    files = [settings[name] for name in MEASURE_FILES if settings.get(name)]
    if settings.get("lexicon") is not None:
        settings["lexicon"] = tuple(as_paths(settings["lexicon"]))
        files += settings["lexicon"]
    return _cached_scorer(tuple(settings.items()), tuple(map(_version, files)))


@lru_cache(8)
def _cached_scorer(settings: tuple[tuple[str, Any], ...], file_versions: object) -> Scorer:
    return make_scorer(**dict(settings))


def _version(path: PathLike) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)  # noqa: PTH116 (a Path costs more than the call that it guards)
    except OSError:
        return None  # The file's reader names the fault.
    return status.st_ino, status.st_mtime_ns, status.st_size
