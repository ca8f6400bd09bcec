"""The wordings that `fix` must leave as they are."""

from confusekit.compiled_grammar import Compilation
from confusekit.errors import InputError
from confusekit.files.nodes import unknown
from confusekit.lexicon.words import Words, split_words
from confusekit.rewording.changes import Change
from confusekit.rewording.checking import index_of
from confusekit.rewording.replaced import names_of


class Pins:
    """A pin is an intent or a slot's value, else words that must stay wherever they stand."""

    def __init__(self, compiled: Compilation, texts: list[str]) -> None:
        self.language = compiled.grammar.language
        self._names: set[str] = set()
        self._words: list[Words] = []
        self._made: set[Words] = set()
        for text in texts:
            known = {
                *compiled.part(index_of).by_intent,
                *(n.value for n in compiled.part(names_of)),
            }
            words = split_words(text, self.language)
            is_spoken = bool(words) and all(word in compiled.phones for word in words)
            if text not in known and not is_spoken:
                raise InputError(unknown("wording or name to pin", text, sorted(known)))
            self._names.add(text)
            self._words += [words] * is_spoken

    def allow(self, change: Change) -> bool:
        source = change.source
        owners = [value for _, value in change.outputs] or [source.command.intent]
        texts = [split_words(leaf.text, self.language) for leaf in change.leaves]
        if not self._names.isdisjoint(owners) or not self._made.isdisjoint(texts):
            return False
        for pin in self._words:
            if pin == source.words or pin in texts:
                return False
            if _holds(source.words, pin) and not _holds(change.result, pin):
                return False
            # The pinned sentence may be another one that needs these words.
            if change.old and _holds(pin, change.old) and any(_holds(pin, text) for text in texts):
                return False
        return True

    def keep(self, change: Change) -> None:
        """What was reworded once is not reworded again."""
        self._made.update(change.wordings)


def _holds(words: Words, part: Words) -> bool:
    return any(words[start : start + len(part)] == part for start in range(len(words)))
