"""The whole analysis of a grammar."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from importlib.metadata import version
from itertools import islice
from typing import Any, TypedDict, TypeVar, get_args

from confusekit.arguments import several
from confusekit.coherence.classes import Classes
from confusekit.coherence.heat_map import heat_map
from confusekit.coherence.vocabulary import WordSearch, clusters
from confusekit.compiled_grammar import Compilation, Progress
from confusekit.confusions import pipeline
from confusekit.confusions.describe import describe, has_own_side, sentence_pair
from confusekit.confusions.group import Cause, group
from confusekit.confusions.intent_examples import intent_examples
from confusekit.confusions.model import Confusion, Parsed
from confusekit.confusions.rank import Sort, rank
from confusekit.confusions.selection import Selection
from confusekit.confusions.spans import span_texts
from confusekit.errors import InputError
from confusekit.evaluation.log_join import LogJoin
from confusekit.files.nodes import unknown
from confusekit.forecast.forecaster import Forecaster
from confusekit.forecast.usage import usage_of
from confusekit.grammar.tree import nesting_limit
from confusekit.kernels import started
from confusekit.logs.reading import LogSource, read_log
from confusekit.results import GrammarSummary, Report, SentencePair
from confusekit.rewording.remedies import remedies_of
from confusekit.rewording.rivals import nearest_search

First = TypeVar("First")
Second = TypeVar("Second")

DEFAULT_TOP, MAX_TOP = 20, 10**12
# A family's errors are a sum of many small pairs, which a short list would otherwise cut off.
_FEWEST_SUMMED = 100
# A grammar with no more is analysed too quickly to gain from other cores.
_FEW_EDGES = 2000


class AnalysisOptions(TypedDict, total=False):
    """The keywords of `analyze`, which `CompiledGrammar.analyze` explains."""

    top: int
    sort: Sort | None
    usage: LogSource | None
    log: LogSource | None
    files: Iterable[str]
    intents: Iterable[str]
    slot_names: Iterable[str]
    kinds: Iterable[str]
    numbers: bool
    seed: int


def analyze(compiled: Compilation, options: AnalysisOptions, progress: Progress) -> Report:
    top, measure = options.get("top", DEFAULT_TOP), compiled.scorer.measure
    # The forecast rests on the default measure, so another is only chosen for its own order.
    sort = options.get("sort") or ("expected" if measure.additive else "distance")
    if not 1 <= top <= MAX_TOP:
        raise InputError(f"top must be from 1 to {MAX_TOP:,}, not {top}")
    if sort not in get_args(Sort):
        raise InputError(unknown("sort", sort, get_args(Sort)))
    selection = _selection(options)
    keep = selection.test(compiled)
    with nesting_limit(compiled.grammar.commands[0].position):
        progress("forecasting", 0.25)
        # Mistakes in these files are told before the search.
        usage = None if (source := options.get("usage")) is None else usage_of(compiled, source)
        join = _log_join(compiled, options.get("log"))
        summed = max(top + 12, _FEWEST_SUMMED) if sort == "expected" or join else 0

        def forecast() -> tuple[Forecaster, list[Confusion], Classes]:
            """One job, because both of its samples fill in the grammar's weights."""
            forecaster = Forecaster(compiled, usage)
            worst = forecaster.worst(summed, keep) if summed else []
            return forecaster, worst, Classes(compiled, options.get("seed", 0))

        def survey() -> tuple[GrammarSummary, WordSearch]:
            surveyed = compiled.summary, WordSearch(compiled, top)
            compiled.part(nearest_search)  # For the remedies.
            return surveyed

        searched, (forecaster, worst, classes), (summary, words) = _side_by_side(
            compiled, lambda: pipeline.closest(compiled, top, keep, progress), forecast, survey
        )
        closest = rank(group(compiled, map(_in_sorted_order, searched.confusions)), "distance")
        found = [confusion for cause in closest for confusion in cause]
        rated = list(forecaster.rated(found, keep_direction=sort == "distance"))
        rated = forecaster.joined(worst, rated)
        if join:
            rated = join.joined(forecaster, rated, keep)
        causes = _own_first(compiled, rank(group(compiled, rated), sort), sort)[:top]
        progress("finding remedies", 0.7)
        remedies = remedies_of(compiled, causes, _workers(compiled))
        findings = tuple(
            replace(
                join.finding(cause) if join else describe(compiled, cause),
                remedies=its_remedies,
                intent_examples=intent_examples(compiled, cause),
            )
            for cause, its_remedies in zip(causes, remedies, strict=True)
        )
        pairs = _sentence_pairs(compiled, [cause[0] for cause in closest], top)
        progress("measuring coherence", 0.8)
        heat = heat_map(classes, [*(cause[0] for cause in causes), *found], top)
        interpretation_pairs = classes.interpretation_pairs(heat, pairs, top)
    progress("comparing words", 0.9)
    word_pairs = words.closest(cause[0].spans for cause in closest)
    least = (min((pair.distance for pair in some), default=None) for some in (pairs, word_pairs))
    return Report(
        version=version("confusekit"),
        language=compiled.scorer.pronouncer.language,
        measure=measure.name,
        measure_description=measure.description,
        thresholds=measure.thresholds,
        pronunciation_sources=compiled.scorer.pronouncer.sources(),
        exact=searched.exact,
        bounds=searched.bounds,
        grammar=summary,
        forecast=forecaster.summary(top),
        sort=sort,
        coherence=classes.coherence(*least),
        findings=findings,
        sentence_pairs=pairs,
        word_pairs=tuple(word_pairs[:top]),
        interpretation_pairs=interpretation_pairs,
        heat_map=heat,
        inner_sentence_pairs=classes.inner_sentence_pairs(top),
        inner_word_pairs=classes.inner_word_pairs(top),
        least_coherent=classes.least_coherent(top),
        clusters=clusters(word_pairs, measure.thresholds.high, top),
        log=join.summary() if join else None,
        filters=selection.in_words(),
    )


def _workers(compiled: Compilation) -> int:
    return compiled.scorer.workers if len(compiled.search.network.edges) > _FEW_EDGES else 1


def _side_by_side(
    compiled: Compilation,
    search: Callable[[], pipeline.Searched],
    first: Callable[[], First],
    second: Callable[[], Second],
) -> tuple[pipeline.Searched, First, Second]:
    """The search is mostly in kernels, so that Python can do other stages meanwhile."""
    # A warp notes each phrase that loses pronunciations, and the search must report only its own.
    has_edits = compiled.scorer.edits.measure is compiled.scorer.measure
    jobs: list[Callable[[], Any]] = [first, second]
    with started(jobs, _workers(compiled) if has_edits else 1) as results:
        return search(), results[0](), results[1]()


def _log_join(compiled: Compilation, source: LogSource | None) -> LogJoin | None:
    if source is None:
        return None
    log = read_log(source, language=compiled.grammar.language, spelling=compiled.spelling)
    return LogJoin(compiled, log.pairs())


def _selection(options: AnalysisOptions) -> Selection:
    given = (options.get("files", ()), options.get("intents", ()), options.get("slot_names", ()))
    files, intents, slots, kinds = (
        tuple(several(some)) for some in (*given, options.get("kinds", ()))
    )
    return Selection(files, intents, slots, kinds, options.get("numbers", True))


def _in_sorted_order(confusion: Confusion) -> Confusion:
    is_sorted = (confusion.spans[0], confusion.a) <= (confusion.spans[1], confusion.b[0])
    return confusion if is_sorted or not confusion.is_reversible else confusion.reversed()


def _own_first(compiled: Compilation, causes: list[Cause], sort: Sort) -> list[Cause]:
    """In a project that adds to built-in sentences, the risks that its owner can edit go first."""
    grammar, medium = compiled.grammar, compiled.scorer.measure.thresholds.medium
    built_in = grammar.built_in_files
    is_project = grammar.managed_files or any(
        c.position.file not in built_in for c in grammar.commands
    )
    if sort == "distance" or not (built_in and is_project):
        return causes

    def is_own_risk(example: Confusion) -> bool:
        is_risk = example.distance <= medium and not example.is_settled
        return is_risk and has_own_side(compiled, example)

    return sorted(causes, key=lambda cause: not is_own_risk(cause[0]))


def _sentence_pairs(
    compiled: Compilation, examples: list[Confusion], top: int
) -> tuple[SentencePair, ...]:
    """Of a phrase list, every pair; else one for each cause."""
    if not compiled.grammar.is_phrase_list:
        return tuple(sentence_pair(compiled, example) for example in examples[:top])
    sentences, parses = compiled.sentences, compiled.parses
    texts = (
        (sentences[p.first], sentences[p.second])
        for p in compiled.scorer.pairs_by_distance(sentences)
    )
    others = (
        Confusion("sounds-alike", Parsed(a, x), (Parsed(b, y),), b, span_texts(a, b), 0)
        for a, b in texts
        for x, y in islice(compiled.competition.rivals(parses(a), parses(b)), 1)
    )
    same = [example for example in examples if example.kind == "same-text"]
    return tuple(sentence_pair(compiled, c) for c in [*same, *islice(others, top)][:top])
