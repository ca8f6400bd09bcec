"""What a user's lexicon holds, whatever its format."""

from collections.abc import Iterable, KeysView
from typing import NamedTuple

from confusekit.errors import InputError, Position
from confusekit.lexicon.words import fold
from confusekit.phonetics.alphabets import Alphabet, read_phones
from confusekit.phonetics.ipa import Pronunciation, UnknownPhone

MAX_PRONUNCIATIONS = 200
MAX_LEXEME_LENGTH = 2000
# A Lexeme's fields. The garbage collector skips plain tuples, which halves the time to load.
Record = tuple[str, str, Alphabet | None, str, int]


class Lexeme(NamedTuple):
    """A spelling with its phones as written; without an alphabet, with words said in its place."""

    spelling: str
    text: str
    alphabet: Alphabet | None
    file: str
    line: int

    def error(self, cause: str) -> InputError:
        return InputError(cause, Position(self.file, self.line))

    def phones(self, language: str) -> tuple[Pronunciation, ...]:
        try:
            phones = read_phones(self.text, self.alphabet or "IPA", language)
        except UnknownPhone as error:
            raise self.error(f"{error.cause} (the pronunciation of {self.spelling!r})") from None
        if not all(phones):
            raise self.error(f"{self.spelling!r} has no phones")
        return tuple(dict.fromkeys(phones))


class Lexicon:
    """Lexemes by folded word. Their phones are read only when the word is asked for."""

    def __init__(self, name: str, records: Iterable[Record], language: str) -> None:
        self.name = name
        self._words: dict[str, tuple[Record, ...]] = {}
        self._phrases: dict[str, list[Record]] = {}
        marked: dict[str, tuple[Record, ...]] = {}
        for record in records:
            if len(record[0]) + len(record[1]) > MAX_LEXEME_LENGTH:
                cause = f"this entry is over the limit of {MAX_LEXEME_LENGTH} characters"
                raise Lexeme(*record).error(cause)
            word, table = record[0].lower(), self._words
            if not (word.isascii() and word.isalpha()) or "I" in record[0]:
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
