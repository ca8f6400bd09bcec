from collections.abc import Iterator

from confusekit.lexicon import dictionary
from confusekit.lint.inspection import Inspection
from confusekit.lint.results import Identity
from confusekit.lint.rule import Complaint, Rule, Violation, quoted
from confusekit.listing import listed
from confusekit.results import GuessedWord

# A file with more guessed words than this gets one problem for them all.
GUESSES_IN_A_FILE = 5


def violations(inspection: Inspection) -> Iterator[Violation]:
    compiled = inspection.compiled
    summary = compiled.summary
    # Without a dictionary, guessing is the normal way, unless the user has forbidden it.
    if (
        compiled.scorer.pronouncer.language != dictionary.LANGUAGE
        and len(summary.guessed_words) > summary.words / 2
        and inspection.severity(RULE.name) != "error"
    ):
        inspection.notes.append(
            "most words are in no lexicon and were pronounced from their spelling"
        )
        return
    for guess in summary.guessed_words:
        if guess.position.file not in summary.built_in_files:
            yield Violation(Identity("guessed", (guess.word,)))


def complaints(inspection: Inspection, new: list[Violation]) -> Iterator[Complaint]:
    words = {violation.identity.words[0] for violation in new}
    by_file: dict[str, list[GuessedWord]] = {}
    for guess in inspection.compiled.summary.guessed_words:
        if guess.word in words:
            by_file.setdefault(guess.position.file, []).append(guess)
    for group in by_file.values():
        for some in [group] if len(group) > GUESSES_IN_A_FILE else [[one] for one in group]:
            first = min(some, key=lambda guess: guess.position)
            names = listed([quoted([guess.word]) for guess in some])
            message = (
                f"{len(some):,} words of this file are in no lexicon and were guessed: {names}"
                if len(some) > 1
                else f"{names} is in no lexicon; guessed /{first.phones}/"
            )
            yield Complaint(message, first.position, [Identity("guessed", (g.word,)) for g in some])


RULE = Rule(
    "guessed-pronunciation",
    "warning",
    "A word is in no lexicon",
    "Correct the spelling, or give the word's phones in a lexicon.",
    complaints,
    violations,
)
