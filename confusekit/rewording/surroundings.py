"""The grammar that a choice of wordings must live in."""

from collections.abc import Iterable
from pathlib import Path

from confusekit.compiled_grammar import Compilation
from confusekit.grammar.model import Grammar
from confusekit.lexicon.words import Words
from confusekit.rewording.candidates import Candidate, Need
from confusekit.rewording.checking import index_of
from confusekit.rewording.naming import among_names, in_sentences
from confusekit.rewording.replaced import Name, Replaced, names_of
from confusekit.rewording.rivals import Near, Rivals

_RIVALS = 5
# Rivals count up to this many times the medium threshold.
_REACH = 2


def rivals_around(
    compiled: Compilation, candidates: list[Candidate], replace: Iterable[str], listing: Grammar
) -> list[list[Near]]:
    """For each candidate, its nearest rivals among what the choice does not replace.

    A candidate replaces the intent or value of its name, and itself if the grammar has its file.
    """
    replaced, names = Replaced(compiled, replace, ()), compiled.part(names_of)
    given = list(replaced.names)
    intents = {command.intent for command in compiled.grammar.commands}
    own: dict[Need, list[Name]] = {}
    files = {Path(file).resolve() for file in compiled.part(index_of).texts}
    is_inside = any(Path(file).resolve() in files for file in {c.position.file for c in candidates})
    # In a phrase list, a name is only the phrase again.
    are_named = is_inside or not listing.is_phrase_list
    for need in dict.fromkeys(candidate.need for candidate in candidates if are_named):
        intent, slots = need.meaning
        if intent in intents and not need.is_entry:
            replaced.intents.append(intent)
        else:
            value = slots[0][1] if need.is_entry or need.list_number else intent
            own[need] = [name for name in names if name.value == value]
            replaced.names += own[need]
    purpose, radius = replaced.purpose, _REACH * compiled.scorer.measure.thresholds.medium
    rivals = Rivals(compiled, purpose)
    others = [name for name in names if name[:2] not in purpose.values]

    def near(words: Words, name: Name | None) -> list[Near]:
        if not name:
            return rivals.nearest(words, _RIVALS, radius)
        beside = [other for other in others if other.slot == name.slot]
        return [
            *among_names(compiled, words, beside, _RIVALS, radius),
            *in_sentences(compiled, words, name, purpose, _RIVALS, radius, most=1),
        ]

    found = []
    for candidate in candidates:
        name = next(iter(own.get(candidate.need) or given), None)
        nears = (each for words in candidate.sentences for each in near(words, name))
        found.append(rivals.best(nears, _RIVALS))
    return found
