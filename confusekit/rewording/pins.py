"""Finds the candidates that the user has pinned."""

from confusekit.errors import InputError
from confusekit.files.nodes import unknown
from confusekit.lexicon.words import split_words
from confusekit.rewording.candidates import Candidate, Need


def pinned_by(pin: str, candidates: list[Candidate]) -> list[int]:
    """A pin is `NAME=WORDING`, else a wording, else a name whose first wording stays."""
    name, _, text = pin.rpartition("=")
    found = [n for n in _worded(text, candidates) if _is_named(candidates[n].need, name)]
    found = found or _worded(pin, candidates)
    if len(names := sorted({str(candidates[number].need) for number in found})) > 1:
        raise InputError(f"the pin {pin!r} fits {' and '.join(names[:3])}; write it NAME=WORDING")
    firsts: dict[Need, int] = {}
    for number in found or (n for n, c in enumerate(candidates) if _is_named(c.need, pin)):
        firsts.setdefault(candidates[number].need, number)
    if not firsts:
        known = dict.fromkeys(text for c in candidates for text in (c.text, str(c.need)))
        raise InputError(unknown("wording or name to pin", pin, known))
    return list(firsts.values())


def _worded(text: str, candidates: list[Candidate]) -> list[int]:
    """The candidates that are written so or, failing that, can be said so."""
    words = split_words(text)
    written = [n for n, c in enumerate(candidates) if split_words(c.text) == words]
    return written or [n for n, c in enumerate(candidates) if words in c.sentences]


def _is_named(need: Need, name: str) -> bool:
    return name.strip() in (str(need), need.meaning.intent or None)
