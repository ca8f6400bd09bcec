"""The whole analysis of a grammar."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Unpack

from confusekit.coherence.classes import Classes
from confusekit.coherence.heat_map import heat_map
from confusekit.coherence.vocabulary import closest_words, clusters
from confusekit.compiled_grammar import Progress, Study
from confusekit.confusions.causes import CauseSearch
from confusekit.confusions.findings import Describer, describe_causes
from confusekit.distances.options import ScoringOptions
from confusekit.errors import InputError
from confusekit.formats.loading import Paths, Slots
from confusekit.grammar.model import Grammar
from confusekit.grammar.tree import nesting_limit
from confusekit.results import Report, SentencePair

DEFAULT_TOP, MAX_TOP = 20, 10**12


def analyze(
    source: Grammar | Paths,
    /,
    *,
    top: int = DEFAULT_TOP,
    slots: Slots = None,
    context: Iterable[str] = (),
    seed: int = 0,
    progress: Progress | None = None,
    **options: Unpack[ScoringOptions],
) -> Report:
    """Rank the confusions of a grammar, or of files and folders. Each list has `top` entries."""
    if not 1 <= top <= MAX_TOP:
        raise InputError(f"top must be from 1 to {MAX_TOP:,}, not {top}")
    study = Study(source, slots, context, progress, **options)
    with nesting_limit(study.grammar.commands[0].position):
        search = CauseSearch(study, top)
        findings = describe_causes(search, top)
        pairs = tuple(SentencePair(f.a, f.b, f.distance, f.risk) for f in findings)
        if study.grammar.is_phrase_list:
            pairs = tuple(map(Describer(study).pair, search.pairs[:top]))
        study.progress("measuring coherence", 0.8)
        classes = Classes(study, seed)
        interpretation_pairs = classes.interpretation_pairs(pairs, top)
        heat = heat_map(classes, (search.causes[f.cause].example for f in findings), top)
    study.progress("comparing words", 0.9)
    word_pairs = closest_words(study, top, (finding.spans for finding in findings))
    measure = study.scorer.measure
    closest = (min((pair.distance for pair in some), default=None) for some in (pairs, word_pairs))
    return Report(
        version=version("confusekit"),
        language=study.scorer.pronouncer.language,
        measure=measure.name,
        measure_description=measure.description,
        thresholds=measure.thresholds,
        pronunciation_sources=study.scorer.pronouncer.sources(),
        exact=search.exact,
        bounds=search.bounds,
        grammar=study.summary(),
        coherence=classes.coherence(*closest),
        findings=findings,
        sentence_pairs=pairs,
        word_pairs=tuple(word_pairs[:top]),
        interpretation_pairs=interpretation_pairs,
        heat_map=heat,
        inner_sentence_pairs=classes.inner_sentence_pairs(top),
        inner_word_pairs=classes.inner_word_pairs(top),
        least_coherent=classes.least_coherent(top),
        clusters=clusters(word_pairs, measure.thresholds.high, top),
    )
