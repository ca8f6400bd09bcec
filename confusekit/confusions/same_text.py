"""Where the two parses of one text part."""

from confusekit.compiled_grammar import Compilation
from confusekit.confusions.model import Parsed
from confusekit.grammar.numbers import is_number


def parting_words(compiled: Compilation, a: Parsed, b: Parsed) -> str:
    """The words that fill the slots of one intent in two ways.

    Empty where any words would do: between intents, for numbers, and in a slot that is repeated.
    """
    if a.intent != b.intent or a.words != b.words:
        return ""
    differing = set(a.parse.interpretation.slots) ^ set(b.parse.interpretation.slots)
    pieces = []
    for side in (a, b):
        filling = [piece for piece in compiled.match(*side).pieces if piece.value]
        values = {piece.value for piece in filling if piece.value}
        if len(dict(values)) < len(values):
            return ""
        pieces += [
            piece for piece in filling if piece.value in differing and piece.start < piece.end
        ]
    if all(piece.value and is_number(piece.value[1]) for piece in pieces):
        return ""
    sentence = compiled.matcher.separator.join(a.words)
    return sentence[min(p.start for p in pieces) : max(p.end for p in pieces)].strip()
