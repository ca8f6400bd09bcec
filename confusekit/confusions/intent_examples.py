"""An example of a cause in each further intent that it affects."""

from collections.abc import Iterator
from itertools import islice

from confusekit.compiled_grammar import Compilation
from confusekit.confusions.candidates import Coverage
from confusekit.confusions.group import Cause
from confusekit.confusions.model import Confusion
from confusekit.confusions.verify import confusions_of

# The search's paths are candidates, and a few may be no confusion.
_TRIED = 5


def intent_examples(compiled: Compilation, cause: Cause) -> dict[str, tuple[str, str]]:
    """The words said and heard, for the intents that the cause's own example is not in."""
    found: dict[str, Confusion] = {}
    for confusion in cause:
        for intent in (confusion.a.intent, " + ".join(part.intent for part in confusion.b)):
            found.setdefault(intent, confusion)
    for confusion in cause:
        for intent in compiled.intents_in(confusion.paths.within()) if confusion.paths else ():
            if intent not in found and (
                example := next(_within(compiled, confusion, intent), None)
            ):
                found[intent] = example
    gap = compiled.matcher.separator
    return {
        intent: (gap.join(example.a.words), gap.join(example.heard))
        for intent, example in sorted(found.items())
        if intent not in cause[0].intents
    }


def _within(compiled: Compilation, confusion: Confusion, intent: str) -> Iterator[Confusion]:
    for example in islice(confusion.paths.examples(intent), _TRIED) if confusion.paths else ():
        for other in confusions_of(compiled, example, "command", Coverage()):
            if other.intents == (intent, intent):
                yield other if other.spans == confusion.spans else other.reversed()
