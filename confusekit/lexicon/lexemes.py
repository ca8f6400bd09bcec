"""One entry of a user's lexicon, whatever its format."""

from typing import NamedTuple

from confusekit.errors import InputError, Position
from confusekit.phonetics.alphabets import Alphabet, is_silence, read_phones, without_position
from confusekit.phonetics.ipa import Pronunciation, UnknownPhone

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

    def names(self) -> list[str]:
        """Its phones as an acoustic model names them."""
        return [without_position(name) for name in self.text.split() if not is_silence(name)]
