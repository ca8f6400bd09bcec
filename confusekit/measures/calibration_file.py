"""Fitted parameters and thresholds as YAML: a user's calibration, and the defaults."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import yaml

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, read_nodes
from confusekit.files.outputs import present_text
from confusekit.measures.costs import Thresholds
from confusekit.measures.phone_tables import DATA

FORMAT_VERSION = 1
DEFAULTS = DATA / "defaults.yaml"
# The weights of `fused` for every language but English.
OTHER_LANGUAGES = DATA / "other-languages.yaml"
DIGITS = 3
MAX_WEIGHT = 10
# The option that is fitted for a measure, and the options that its value depends on.
PARAMETERS = {"articulatory": "alpha", "perceptual": "alpha", "hmm": "dtw_threshold"}
SETTINGS = {
    "articulatory": ("features",),
    "perceptual": ("matrix",),
    "hmm": ("model", "divergence", "dtw_power"),
}
_VERSION_KEY = "confusekit_calibration"

# The weights of `fused`, by term and then by what the term weighs.
Weights: TypeAlias = Mapping[str, Mapping[str, float]]


@dataclass(frozen=True)
class FittedMeasure:
    thresholds: Thresholds
    parameter: float | None = None
    settings: Mapping[str, str] = field(default_factory=dict)
    weights: Weights = field(default_factory=dict)


@dataclass(frozen=True)
class CalibrationFile:
    language: str
    source: str
    measures: Mapping[str, FittedMeasure]


def settings_of(name: str, options: Mapping[str, object]) -> dict[str, str]:
    """Files go by their names, so that a calibration can move with its project."""
    values = {key: options[key] for key in SETTINGS.get(name, ()) if options.get(key) is not None}
    return {key: Path(str(value)).name.removesuffix(".0") for key, value in values.items()}


def require_replaceable(path: Path) -> None:
    """A slip of the hand must not turn a log or a grammar into a calibration."""
    if (content := present_text(path)) and _VERSION_KEY not in content:
        raise InputError("exists and is not a calibration; name another file", Position(str(path)))


@cache
def default_calibration() -> CalibrationFile:
    return read_calibration(DEFAULTS)


@cache
def default_fused(language: str) -> FittedMeasure:
    is_english = language.partition("-")[0] == "en"
    calibration = default_calibration() if is_english else read_calibration(OTHER_LANGUAGES)
    return calibration.measures["fused"]


def read_calibration(path: Path) -> CalibrationFile:
    root = read_nodes(path)
    if not isinstance(root.value, dict) or _VERSION_KEY not in root.value:
        raise InputError("not a file from `confusekit calibrate`", Position(str(path), 1))
    version = root.require(_VERSION_KEY)
    if version.number() != FORMAT_VERSION:
        raise version.error(
            f"has format version {version.text()}, and this confusekit reads {FORMAT_VERSION}; "
            "upgrade confusekit or calibrate again"
        )
    entries = root.mapping([_VERSION_KEY, "language", "source", "measures"])
    measures = root.require("measures").mapping(["plain", *PARAMETERS, "fused"])
    return CalibrationFile(
        root.require("language").text(),
        entries["source"].text() if "source" in entries else "",
        {name: _read_measure(name, node) for name, node in measures.items()},
    )


def _read_measure(name: str, node: Node) -> FittedMeasure:
    own_keys = [PARAMETERS[name], "settings"] if name in PARAMETERS else ["weights"]
    entries = node.mapping(["thresholds", *(own_keys if name != "plain" else ())])
    limits = node.require("thresholds")
    limits.mapping(Thresholds._fields)
    thresholds = Thresholds(*(limits.require(key).number() for key in Thresholds._fields))
    if min(thresholds) < 0 or thresholds.high > thresholds.medium:
        raise limits.error("no threshold may be negative, nor high above medium")
    parameter = entries.get(PARAMETERS.get(name, ""))
    settings = entries["settings"].mapping(SETTINGS[name]) if "settings" in entries else {}
    terms = entries["weights"].mapping() if "weights" in entries else {}
    if parameter and not 0 <= parameter.number() <= (1 if name != "hmm" else math.inf):
        raise parameter.error(f"{PARAMETERS[name]} is out of range")
    return FittedMeasure(
        thresholds,
        parameter.number() if parameter else None,
        {key: value.text() for key, value in settings.items()},
        {term: {k: _weight(v) for k, v in row.mapping().items()} for term, row in terms.items()},
    )


def _weight(node: Node) -> float:
    if abs(node.number()) > MAX_WEIGHT:
        raise node.error(f"a weight must be from -{MAX_WEIGHT} to {MAX_WEIGHT}")
    return node.number()


def calibration_text(calibration: CalibrationFile) -> str:
    measures: dict[str, Any] = {}
    for name, fitted in calibration.measures.items():
        entries = {
            PARAMETERS.get(name, ""): fitted.parameter,
            "settings": dict(fitted.settings),
            "thresholds": fitted.thresholds._asdict(),
            "weights": {term: dict(row) for term, row in fitted.weights.items()},
        }
        measures[name] = {key: value for key, value in entries.items() if value not in (None, {})}
    document = {
        _VERSION_KEY: FORMAT_VERSION,
        "language": calibration.language,
        "source": calibration.source,
        "measures": measures,
    }
    return yaml.safe_dump(
        document, sort_keys=False, allow_unicode=True, default_flow_style=None, width=90
    )
