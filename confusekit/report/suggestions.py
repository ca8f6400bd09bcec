"""Ranked candidates, and the sound-alikes of a wake word, on a terminal."""

from rich.console import Group, RenderableType
from rich.text import Text

from confusekit.measures.costs import Risk
from confusekit.report.finding_words import some_of
from confusekit.report.findings import RISK_STYLES, aligned_phones
from confusekit.report.terminal import literal
from confusekit.rewording.basis import Basis
from confusekit.rewording.sound_alikes import SoundAlikes
from confusekit.rewording.suggesting import Rival, Suggestion, Suggestions

_RELATIONS = {
    "same-text": "already taken by",
    "homophones": "sounds the same as",
    "sounds-alike": "nearest",
    "chain": "sounds like two commands in a row,",
}


def risk_label(risk: Risk, distance: float) -> Text:
    return Text(f"{risk:<6} {distance:5.2f}", RISK_STYLES[risk])


def basis_lines(basis: Basis, *details: tuple[str, str]) -> list[Text]:
    guessed = some_of(basis.guessed, 10)
    measure = f"{basis.measure} ({basis.measure_description}), confusekit {basis.version}"
    rows = [
        *details,
        ("Guessed", guessed and f"{guessed} (see `confusekit pronounce`)"),
        *(("Note", note) for note in basis.notes),
        ("Measure", measure),
        ("Pronunciations", f"{', '.join(basis.pronunciation_sources)} ({basis.language})"),
    ]
    return [Text.assemble((f"{label}: ", "bold"), literal(text)) for label, text in rows if text]


def render_suggestions(result: Suggestions) -> RenderableType:
    lines = [Text("Safest first, by the distance to the nearest rival", "bold"), Text()]
    for number, suggestion in enumerate(result.candidates, 1):
        lines += [*_suggestion_lines(number, suggestion), Text()]
    replaced = "Replaces", some_of(result.replaced)
    inexact = "not exact: candidates from the default measure were ranked again"
    search = "Search", "exact" if result.exact else inexact
    return Group(*lines, *basis_lines(result.basis, replaced, search))


def render_sound_alikes(result: SoundAlikes) -> RenderableType:
    lines = []
    for title, entries in (("Words", result.words), ("Two-word phrases", result.phrases)):
        lines.append(literal(f'{title} that sound like "{result.text}"', "bold"))
        width = max((len(entry.text) for entry in entries), default=0)
        for entry in entries:
            also = f"  (also {some_of(entry.spellings, 3)})" if entry.spellings else ""
            risk, text = risk_label(entry.risk, entry.distance), literal(entry.text.ljust(width))
            lines.append(
                Text.assemble("  ", risk, "  ", text, literal(f"  {entry.phones}{also}", "dim"))
            )
        lines += [Text()] if entries else [Text("  none"), Text()]
    return Group(*lines, *basis_lines(result.basis))


def _suggestion_lines(number: int, suggestion: Suggestion) -> list[Text]:
    head = f"{number:>2}. ", literal(f'"{suggestion.text}"', "bold"), "  "
    if not suggestion.rivals:
        return [Text.assemble(*head, "nothing competes with it")]
    nearest, *others = suggestion.rivals
    risk = f"{nearest.risk} risk, {nearest.distance:.2f}", RISK_STYLES[nearest.risk]
    lines = [Text.assemble(*head, risk), _rival_line(_RELATIONS[nearest.kind], nearest)]
    if nearest.kind != "same-text":
        texts = nearest.said, nearest.sentence.text
        for phones, text in zip(aligned_phones(nearest.alignment), texts, strict=True):
            lines.append(Text.assemble("      ", phones, " ", literal(text)))
    return lines + [_rival_line(f"then {rival.distance:.2f}", rival) for rival in others]


def _rival_line(relation: str, rival: Rival) -> Text:
    sentence = rival.sentence
    meaning = "" if str(sentence.meaning) == sentence.text else f"  {sentence.meaning}"
    place = literal(str(sentence.position), "cyan")
    return Text.assemble(literal(f'    {relation} "{sentence.text}"  '), place, literal(meaning))
