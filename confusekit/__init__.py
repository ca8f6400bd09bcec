"""Find the commands in a speech grammar that a recogniser will confuse."""

import importlib
from typing import TYPE_CHECKING

from confusekit.errors import InputError, Position

if TYPE_CHECKING:
    from confusekit.automata.acceptor import count_sentences
    from confusekit.distances.calls import distance, distance_matrix, nearest
    from confusekit.distances.comparing import Comparison, compare
    from confusekit.evaluation.calibration import Calibration, calibrate
    from confusekit.evaluation.evaluation import Evaluation, evaluate
    from confusekit.evaluation.models import ModelSummary, compile_model, inspect_model
    from confusekit.evaluation.recordings import RecordingsReport, analyze_recordings
    from confusekit.formats.loading import (
        grammar_from_dict,
        grammar_from_phrases,
        grammar_from_text,
        load_grammar,
    )
    from confusekit.grammar.matching import match_sentence
    from confusekit.grammar.model import Grammar
    from confusekit.grammar.sampling import sample_sentences
    from confusekit.library import CompiledGrammar, analyze, simulate
    from confusekit.limits import Bounds, SearchLimits
    from confusekit.lint.checking import check
    from confusekit.lint.results import CheckResult, Problem
    from confusekit.pronunciations import Pronunciations, pronounce
    from confusekit.remedy import Remedy
    from confusekit.report.as_json import render_json
    from confusekit.report.html import render_html
    from confusekit.results import Finding, Forecast, Report, Sentence
    from confusekit.rewording.fixing import Fix, fix
    from confusekit.rewording.optimizing import Optimization, most_distinct, optimize
    from confusekit.rewording.sound_alikes import SoundAlikes, sound_alikes
    from confusekit.rewording.suggesting import Suggestions, suggest
    from confusekit.simulation.results import RecogniserError, Simulation

# Each name is imported when it is first used, which keeps `confusekit --help` quick.
_MODULES = {
    "library": ("simulate", "CompiledGrammar", "analyze"),
    "limits": ("Bounds", "SearchLimits"),
    "evaluation.calibration": ("Calibration", "calibrate"),
    "distances.comparing": ("Comparison", "compare"),
    "distances.calls": ("distance", "distance_matrix", "nearest"),
    "evaluation.evaluation": ("Evaluation", "evaluate"),
    "remedy": ("Remedy",),
    "rewording.fixing": ("Fix", "fix"),
    "rewording.optimizing": ("Optimization", "most_distinct", "optimize"),
    "rewording.sound_alikes": ("SoundAlikes", "sound_alikes"),
    "rewording.suggesting": ("Suggestions", "suggest"),
    "lint.checking": ("check",),
    "evaluation.models": ("ModelSummary", "compile_model", "inspect_model"),
    "pronunciations": ("Pronunciations", "pronounce"),
    "evaluation.recordings": ("RecordingsReport", "analyze_recordings"),
    "simulation.results": ("RecogniserError", "Simulation"),
    "results": ("Finding", "Forecast", "Report", "Sentence"),
    "lint.results": ("CheckResult", "Problem"),
    "automata.acceptor": ("count_sentences",),
    "formats.loading": (
        "grammar_from_dict",
        "grammar_from_phrases",
        "grammar_from_text",
        "load_grammar",
    ),
    "grammar.matching": ("match_sentence",),
    "grammar.model": ("Grammar",),
    "grammar.sampling": ("sample_sentences",),
    "report.as_json": ("render_json",),
    "report.html": ("render_html",),
}

__all__ = [
    "Bounds",
    "Calibration",
    "CheckResult",
    "Comparison",
    "CompiledGrammar",
    "Evaluation",
    "Finding",
    "Fix",
    "Forecast",
    "Grammar",
    "InputError",
    "ModelSummary",
    "Optimization",
    "Position",
    "Problem",
    "Pronunciations",
    "RecogniserError",
    "RecordingsReport",
    "Remedy",
    "Report",
    "SearchLimits",
    "Sentence",
    "Simulation",
    "SoundAlikes",
    "Suggestions",
    "analyze",
    "analyze_recordings",
    "calibrate",
    "check",
    "compare",
    "compile_model",
    "count_sentences",
    "distance",
    "distance_matrix",
    "evaluate",
    "fix",
    "grammar_from_dict",
    "grammar_from_phrases",
    "grammar_from_text",
    "inspect_model",
    "load_grammar",
    "match_sentence",
    "most_distinct",
    "nearest",
    "optimize",
    "pronounce",
    "render_html",
    "render_json",
    "sample_sentences",
    "simulate",
    "sound_alikes",
    "suggest",
]


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(importlib.import_module(f"confusekit.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'confusekit' has no attribute {name!r}")
