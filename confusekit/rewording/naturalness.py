"""Whether people would go along with a change, judged by how common its words are."""

from confusekit.confusions.spans import shared_ends
from confusekit.grammar.model import Grammar
from confusekit.lexicon.frequencies import frequencies
from confusekit.lexicon.words import Words, is_opaque
from confusekit.rewording.changes import Change

# Shares of running text: of a word such as "to" or "my", of a rare one, and of an unlisted one.
_FUNCTION_WORD, _RARE, _UNLISTED = 1e-3, 1e-5, 3e-7
# A synonym that is rarer by more than this factor is not what people would say instead.
_MOST_RARER = 10


def is_natural(change: Change, grammar: Grammar) -> bool:
    # A trained engine still takes a wording that its examples have lost.
    if grammar.is_training_data:
        return change.kind == "reword" and bool(change.outputs)
    if change.kind == "reword":
        return True
    new = _rarest(change.new, grammar.language)
    if change.kind == "require":
        # Inside a sentence, a word with a sense of its own narrows the next: "the [desk] light".
        is_inside = all(shared_ends(change.source.words, change.result)) and not change.outputs
        return new >= (_FUNCTION_WORD if is_inside else _RARE)
    return new * _MOST_RARER >= min(_rarest(change.old, grammar.language), _FUNCTION_WORD)


def _rarest(words: Words, language: str) -> float:
    """In a language without frequencies, all words pass for common."""
    known = frequencies(language)
    shares = (known.get(word, _UNLISTED) for word in words if known and not is_opaque(word))
    return min(shares, default=1)
