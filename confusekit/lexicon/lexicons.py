"""A user's lexicon: its lexemes by word."""

from collections.abc import Iterable, KeysView, Sequence
from contextlib import suppress
from itertools import chain

from confusekit.lexicon.dictionary import OR
from confusekit.lexicon.lexemes import Lexeme, Record
from confusekit.lexicon.words import fold
from confusekit.phonetics.alphabets import as_ipa
from confusekit.phonetics.inventory import canonical_texts, other_readings
from confusekit.phonetics.ipa import UnknownPhone

MAX_PRONUNCIATIONS = 200
MAX_LEXEME_LENGTH = 2000


class Lexicon:
    """Lexemes by folded word. Their phones are read when the word is first asked for."""

    def __init__(
        self, name: str, records: Sequence[Record], language: str, is_models: bool = False
    ) -> None:
        self.name, self._language = name, language
        # Whether it is written in the phone names of the acoustic model in use.
        self.is_models = is_models
        self.has_own_names = bool(records) and records[0][2] == "own names"
        self._words: dict[str, tuple[Record, ...]] = {}
        self._phrases: dict[str, list[Record]] = {}
        self._transcriptions: dict[str, str] = {}
        marked: dict[str, tuple[Record, ...]] = {}
        is_dotless = fold("I", language) != "i"
        for record in records:
            if len(record[0]) + len(record[1]) > MAX_LEXEME_LENGTH:
                cause = f"this entry is over the limit of {MAX_LEXEME_LENGTH} characters"
                raise Lexeme(*record).error(cause)
            word, table = record[0].lower(), self._words
            if is_dotless or not (word.isascii() and word.isalpha()):
                folded = fold(record[0].strip(), language)
                if len(parts := folded.split()) != 1:
                    for part in dict.fromkeys(parts):
                        self._phrases.setdefault(part, []).append(record)
                    continue
                word, table = parts[0], table if folded == parts[0] else marked
            if word not in table:
                table[word] = (record,)
            elif len(table[word]) < MAX_PRONUNCIATIONS:
                table[word] += (record,)
            else:
                cause = f"{word!r} is over the limit of {MAX_PRONUNCIATIONS} pronunciations"
                raise Lexeme(*record).error(cause)
        # "in." (inch) folds to "in", but must not change how a listed "in" is said.
        for word in marked.keys() - self._words.keys():
            self._words[word] = marked[word]

    @property
    def words(self) -> KeysView[str]:
        return self._words.keys()

    def mentioned(self, words: Iterable[str]) -> list[str]:
        """Those of the words that are listed, alone or in a phrase."""
        return [word for word in words if word in self._words or word in self._phrases]

    def lexemes(self, word: str) -> list[Lexeme]:
        return [Lexeme(*record) for record in self._words.get(word, ())]

    def phrases(self, word: str, limit: int) -> list[Lexeme]:
        """The first lexemes of several words that the word is part of."""
        return [Lexeme(*record) for record in self._phrases.get(word, ())[:limit]]

    def transcriptions(self, words: Sequence[str]) -> list[str | None]:
        """Each word's variants as text, with `OR` between them, read in bulk and only once.

        `None` for a word that is not listed, or that must be read lexeme by lexeme.
        """
        found = list(map(self._transcriptions.get, words))
        if None in found:
            new = [w for w, text in zip(words, found, strict=True) if not text and w in self._words]
            # Lexeme by lexeme, the error gets its line.
            with suppress(UnknownPhone):
                self._transcribe(new)
            return list(map(self._transcriptions.get, words)) if new else found
        return found

    def _transcribe(self, words: Sequence[str]) -> None:
        groups = list(map(self._words.__getitem__, words))
        records = [record for group in groups for record in group]
        alphabets = {record[2] for record in records}
        if len(alphabets) != 1 or self.has_own_names or not (alphabet := alphabets.pop()):
            return
        ipas = as_ipa([record[1] for record in records], alphabet)
        others = {
            n: more for n, ipa in enumerate(ipas) if (more := other_readings(ipa, self._language))
        }
        texts = canonical_texts([*ipas, *chain(*others.values())], self._language)
        if " " in texts:
            return
        further = iter(texts[len(ipas) :])
        others = {n: [next(further) for _ in more] for n, more in others.items()}
        start = 0
        for word, group in zip(words, groups, strict=True):
            if len(group) == 1 and start not in others:
                self._transcriptions[word] = texts[start]
            else:
                own = range(start, start + len(group))
                variants = chain(texts[start : own.stop], *(others.get(n, ()) for n in own))
                self._transcriptions[word] = OR.join(dict.fromkeys(variants))
            start += len(group)
