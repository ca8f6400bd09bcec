"""Ranked candidates, and the sound-alikes of a wake word, on a terminal."""

from rich.console import Group, RenderableType
from rich.text import Text

from confusekit.listing import listed
from confusekit.measures.costs import Risk
from confusekit.report.findings import RISK_STYLES, aligned_phones
from confusekit.report.terminal import literal
from confusekit.rewording.provenance import Provenance
from confusekit.rewording.sound_alikes import SoundAlikes
from confusekit.rewording.suggesting import Rival, Suggestion, Suggestions

_RELATIONS = {
    "same-text": "already taken by",
    "homophones": "sounds the same as",
    "wildcard": "swallowed by the wildcard of",
    "sounds-alike": "nearest",
    "chain": "sounds like two commands in a row,",
}
_ORIGINS = {"grammar": "in the grammar already", "free choice": "a free choice"}


def risk_label(risk: Risk, distance: float) -> Text:
    return Text(f"{risk:<6} {distance:5.2f}", RISK_STYLES[risk])


def provenance_lines(provenance: Provenance, *details: tuple[str, str]) -> list[Text]:
    guessed = listed(provenance.guessed, 10)
    measure = (
        f"{provenance.measure} ({provenance.measure_description}), confusekit {provenance.version}"
    )
    rows = [
        *details,
        ("Guessed", guessed and f"{guessed} (see `confusekit pronounce`)"),
        *(("Note", note) for note in provenance.notes),
        ("Measure", measure),
        (
            "Pronunciations",
            f"{', '.join(provenance.pronunciation_sources)} ({provenance.language})",
        ),
    ]
    return [Text.assemble((f"{label}: ", "bold"), literal(text)) for label, text in rows if text]


def render_suggestions(result: Suggestions) -> RenderableType:
    lines: list[Text] = []
    if not result.candidates:
        lines += [Text("No safe wording was found; give some of your own to try.", "bold"), Text()]
    elif result.candidates[0].origin == "given":
        lines += [Text("Safest first, by the distance to the nearest rival", "bold"), Text()]
        for number, suggestion in enumerate(result.candidates, 1):
            lines += [*_suggestion_lines(number, suggestion, result.built_in_files), Text()]
    else:
        lines += [Text("Safe wordings, the shortest and most natural first", "bold"), Text()]
        width = max(len(suggestion.text) for suggestion in result.candidates) + 2
        lines += [
            *(_proposal_line(n, s, width) for n, s in enumerate(result.candidates, 1)),
            Text(),
        ]
    replaced = "Replaces", listed(result.replaced, 4)
    search = "Search", "exact" if result.exact else "not exact; see the note"
    return Group(*lines, *provenance_lines(result.basis, replaced, search))


def _proposal_line(number: int, suggestion: Suggestion, width: int) -> Text:
    syllables = f"{suggestion.syllables} syllable{'s' * (suggestion.syllables != 1)}"
    facts = [syllables, *filter(None, [_ORIGINS.get(suggestion.origin)])]
    facts += [f'nearest "{r.sentence.text}" {r.distance:.2f}' for r in suggestion.rivals[:1]]
    text = literal(f'"{suggestion.text}"'.ljust(width), "bold")
    return Text.assemble(f"{number:>2}. ", text, "  ", literal(", ".join(facts)))


def render_sound_alikes(result: SoundAlikes) -> RenderableType:
    lines = []
    for title, entries in (("Words", result.words), ("Two-word phrases", result.phrases)):
        lines.append(literal(f'{title} that sound like "{result.text}"', "bold"))
        width = max((len(entry.text) for entry in entries), default=0)
        for entry in entries:
            also = f"  (also {listed(entry.spellings, 3)})" if entry.spellings else ""
            risk, text = risk_label(entry.risk, entry.distance), literal(entry.text.ljust(width))
            lines.append(
                Text.assemble("  ", risk, "  ", text, literal(f"  {entry.phones}{also}", "dim"))
            )
        lines += [Text()] if entries else [Text("  none"), Text()]
    return Group(*lines, *provenance_lines(result.basis))


def _suggestion_lines(number: int, suggestion: Suggestion, names: dict[str, str]) -> list[Text]:
    head = f"{number:>2}. ", literal(f'"{suggestion.text}"', "bold"), "  "
    if not suggestion.rivals:
        return [Text.assemble(*head, "nothing competes with it")]
    nearest, *others = suggestion.rivals
    risk = f"{nearest.risk} risk, {nearest.distance:.2f}", RISK_STYLES[nearest.risk]
    lines = [Text.assemble(*head, risk), _rival_line(_RELATIONS[nearest.kind], nearest, names)]
    if nearest.kind not in ("same-text", "wildcard"):
        texts = nearest.said, nearest.sentence.text
        for phones, text in zip(aligned_phones(nearest.alignment), texts, strict=True):
            lines.append(Text.assemble("      ", phones, " ", literal(text)))
    return lines + [_rival_line(f"then {rival.distance:.2f}", rival, names) for rival in others]


def _rival_line(relation: str, rival: Rival, names: dict[str, str]) -> Text:
    sentence = rival.sentence
    meaning = "" if str(sentence.meaning) == sentence.text else f"  {sentence.meaning}"
    place = literal(names.get(sentence.file) or str(sentence.position), "cyan")
    return Text.assemble(literal(f'    {relation} "{sentence.text}"  '), place, literal(meaning))
