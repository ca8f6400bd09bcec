"""What both reports say about the whole grammar."""

import re

from confusekit.confusions.concern import FREQUENT, counts, is_settled
from confusekit.figures import counted, errors_in_1000, one_in, percent
from confusekit.report.finding_words import some_of
from confusekit.results import CommandRisk, Finding, GrammarSummary, Report

_NAMED = 5
_BASES = {
    "usage": "your usage data",
    "examples": "the examples in the grammar's files",
    "default": "a guess that favours natural wordings and round numbers; --usage gives real ones",
}


def concerns(report: Report) -> list[Finding]:
    return list(filter(counts, report.findings))


def verdict(report: Report) -> str:
    if concerns(report):
        return overall(report)
    if report.filters:
        return "No finding passes the filters."
    settled = {frozenset((f.a.text, f.b.text)) for f in report.findings if is_settled(f)}
    close = (pair for pair in report.sentence_pairs if pair.risk != "low")
    if any(frozenset((pair.a.text, pair.b.text)) not in settled for pair in close):
        return "Only rarely said commands sound alike; --sort distance lists them."
    is_partial = (
        report.grammar.unread_templates or report.bounds.cut_short or _stopped_early(report)
    )
    return f"No commands sound alike{', as far as they could be checked' if is_partial else ''}."


def overall(report: Report) -> str:
    forecast = report.forecast
    errors = errors_in_1000(forecast.errors_per_1000, 1 if forecast.errors_per_1000 < 1 else 2)
    return f"Expect {'about ' if errors[0].isdigit() else ''}{errors}, in {forecast.condition}."


def sizes(grammar: GrammarSummary) -> list[str]:
    found = (grammar.intents, "intent"), (grammar.sentences, "sentence"), (grammar.words, "word")
    return [counted(*count) for count in found if count != (1, "intent")]


def commands_at_risk(report: Report) -> list[CommandRisk]:
    """Nothing for a grammar of one intent, whose rate is the verdict itself."""
    return list(report.forecast.commands) if report.grammar.intents > 1 else []


def intent_label(command: CommandRisk) -> str:
    """Empty if the intent is a script or only repeats the words."""
    is_name = re.fullmatch(r"[\w .:/-]+", command.intent)
    return command.intent if is_name and command.intent.lower() != command.example else ""


def caveats(report: Report) -> list[str]:
    """What the verdict leaves out."""
    grammar, usage, found = report.grammar, report.forecast.usage, []
    if report.filters:
        found.append(
            f"The findings are filtered ({'; '.join(report.filters)}); "
            "the overall figures are for the whole grammar."
        )
    if grammar.unread_templates:
        missing = [slot.name for slot in grammar.opaque_slots if not slot.wildcard]
        found.append(
            f"{percent(grammar.unread_templates / grammar.templates)} of the commands "
            f"({grammar.unread_templates:,} of {grammar.templates:,}) could not be read in full: "
            f"there are no values for {some_of(missing, _NAMED)}. Supply them with --slots FILE."
        )
    if usage and usage.outside:
        examples = ", ".join(f'"{text}"' for text in usage.outside_examples[:3])
        found.append(
            f"The grammar lacks {usage.outside:,} of the {counted(usage.utterances, 'utterance')} "
            f"in the usage data, such as {examples}."
        )
    if _stopped_early(report):
        found.append("The search reached its limit on work, so some close pairs may be missing.")
    return found


def notes(report: Report) -> list[str]:
    """What the reader of the files assumed, and the limits that the search reached."""
    return [*report.grammar.notes, *report.bounds.in_words()]


def _stopped_early(report: Report) -> bool:
    bounds = report.bounds
    return bounds.budget_exhausted and (bounds.distance or 0) < report.thresholds.medium


def method(report: Report) -> list[tuple[str, str]]:
    """How the figures came about, with a label each."""
    forecast, bounds, limits = report.forecast, report.bounds, report.thresholds
    if not report.exact:
        search = "not exact: candidates from the default measure were ranked again"
    else:
        search = "exact" + (
            "" if bounds.distance is None else f" up to distance {bounds.distance:.2f}"
        )
    search += "; the limit on work was reached there" if bounds.budget_exhausted else ""
    summed = "all" if forecast.complete else "the likeliest"
    wildcards = [slot.name for slot in report.grammar.opaque_slots if slot.wildcard]
    rows = [
        (
            "Forecast",
            f"summed over {summed} {counted(forecast.sentences, 'sentence')}; "
            f"how often each is said comes from {_BASES[forecast.basis]}",
        ),
        (
            "Risk",
            f"high up to distance {limits.high:.2f} and for homophones, "
            f"medium up to {limits.medium:.2f} or if misheard at least {one_in(FREQUENT)}; "
            "low risks are not counted",
        ),
        ("Search", search),
        ("Meaning", report.grammar.meaning),
        ("Free text", some_of(wildcards, _NAMED)),
        ("Measure", f"{report.measure} ({report.measure_description})"),
        ("Pronunciations", ", ".join(report.pronunciation_sources)),
        ("Version", f"confusekit {report.version}"),
    ]
    return [(label, text) for label, text in rows if text]


def mostly_guessed(grammar: GrammarSummary) -> bool:
    """In a language without a dictionary, a guess is nothing to point at."""
    return len(grammar.guessed_words) > max(2 * _NAMED, grammar.words / 2)
