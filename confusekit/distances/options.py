"""From the keywords of a library call to the objects that do the work."""

import os
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypedDict, Unpack, cast

from confusekit.distances.scorer import Scorer
from confusekit.formats.loading import PathLike, Paths, as_paths
from confusekit.grammar.model import DEFAULT_LANGUAGE, Grammar
from confusekit.lexicon.languages import resolve_language
from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.measures.costs import Measure, WarpMeasure
from confusekit.measures.options import MeasureOptions
from confusekit.measures.registry import DEFAULT_MEASURE, MEASURES, foreign_options, load_measure

MEASURE_FILES = ("features", "matrix", "model", "calibration")
_FILE_OPTIONS = frozenset(["lexicon", *MEASURE_FILES])
_NOT_FOR_MEASURES = ("language", "lexicon", "measure", "workers")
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
    grammar: Grammar | None,
    language: str | None,
    lexicon: Paths | None,
    phone_names: frozenset[str] = frozenset(),
) -> Pronouncer:
    """The user's lexicons come before those that the grammar names."""
    if grammar is None:
        return Pronouncer(language or DEFAULT_LANGUAGE, as_paths(lexicon), (), phone_names)
    lexicons = [*as_paths(lexicon), *grammar.lexicons]
    return Pronouncer(language or grammar.language, lexicons, grammar.pronunciations, phone_names)


def make_scorer(grammar: Grammar | None = None, /, **options: Unpack[ScoringOptions]) -> Scorer:
    return _scorers(grammar, options, [options])[0]


def _scorers(
    grammar: Grammar | None, options: ScoringOptions, for_each: list[ScoringOptions]
) -> list[Scorer]:
    """They share a pronouncer, whose lexicons may be in the phone names of a measure's model."""
    language = options.get("language") or (grammar.language if grammar else DEFAULT_LANGUAGE)
    measures = [_measure(own, resolve_language(language)) for own in for_each]
    names = frozenset().union(*(m.phone_names for m in measures if isinstance(m, WarpMeasure)))
    pronouncer = make_pronouncer(grammar, language, options.get("lexicon"), names)
    return [Scorer(pronouncer, measure, options.get("workers")) for measure in measures]


def _measure(options: ScoringOptions, language: str) -> Measure:
    measure = options.get("measure")
    if measure is not None and not isinstance(measure, str):
        return measure
    settings: dict[str, Any] = {k: v for k, v in options.items() if k not in _NOT_FOR_MEASURES}
    settings |= {name: Path(settings[name]) for name in MEASURE_FILES if settings.get(name)}
    return load_measure(measure, MeasureOptions(**settings), language)


def options_for(measure: str, options: ScoringOptions) -> ScoringOptions:
    """With this measure, and without the options of others."""
    foreign = dict.fromkeys(foreign_options(measure, options))
    return cast(ScoringOptions, {**options, **foreign, "measure": measure})


def scorers_for(options: ScoringOptions) -> list[Scorer]:
    """One for the chosen measure, else one for each with its own options, the default first."""
    if options.get("measure"):
        return [make_scorer(**options)]
    return _scorers(None, options, [options_for(name, options) for name in _DEFAULT_FIRST])


def shared_scorer(options: ScoringOptions) -> Scorer:
    """For calls in a loop: the same scorer for as long as the options and their files stay."""
    if _FILE_OPTIONS.isdisjoint(options):
        return _cached_scorer(tuple(options.items()), ()) if options else _default_scorer()
    settings: dict[str, Any] = dict(options)
    files = [settings[name] for name in MEASURE_FILES if settings.get(name)]
    if settings.get("lexicon") is not None:
        settings["lexicon"] = tuple(as_paths(settings["lexicon"]))
        files += settings["lexicon"]
    return _cached_scorer(tuple(settings.items()), tuple(map(_version, files)))


_default_scorer = cache(make_scorer)


@lru_cache(8)
def _cached_scorer(settings: tuple[tuple[str, Any], ...], file_versions: object) -> Scorer:
    return make_scorer(**dict(settings))


def _version(path: PathLike) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)  # noqa: PTH116 (a Path costs more than the call that it guards)
    except OSError:
        return None  # The file's reader names the fault.
    return status.st_ino, status.st_mtime_ns, status.st_size
