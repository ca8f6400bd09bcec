"""Opens a user's lexicon in whichever format it has."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.text import read_text
from confusekit.lexicon.formats.lines import read_lines, read_table
from confusekit.lexicon.lexemes import Lexeme, Lexicon, Record
from confusekit.lexicon.words import split_words
from confusekit.phonetics.alphabets import Alphabet, recognise_alphabet

INLINE = "grammar"


def load_lexicon(path: Path, language: str) -> Lexicon:
    if path.suffix.lower() in (".pls", ".xml"):
        from confusekit.lexicon.formats.pls import read_pls

        return _lexicon(str(path), read_pls(path, language), language)
    if path.suffix.lower() in (".csv", ".tsv"):
        return _lexicon(str(path), read_table(path, language), language)
    return _text_lexicon(read_text(path), str(path), language)


def inline_lexicon(inline: Sequence[tuple[str, str, Position]], language: str) -> Lexicon:
    """The pronunciations written in a grammar: IPA, or ARPAbet where it is in capitals."""
    lexemes = []
    for word, text, position in inline:
        is_arpabet = text.isupper() and recognise_alphabet(text.split(), "en") == "ARPAbet"
        alphabet: Alphabet = "ARPAbet" if is_arpabet else "IPA"
        lexemes.append(Lexeme(word, text, alphabet, position.file, position.line))
        lexemes[-1].phones(language)
        if not split_words(word):
            raise InputError(f"{word!r} is not a word", position)
    return Lexicon(INLINE, lexemes, language)


# Keyed by content, so that a library call in a loop parses a file once and still sees its edits.
@lru_cache(maxsize=4)
def _text_lexicon(text: str, file: str, language: str) -> Lexicon:
    return _lexicon(file, read_lines(text, file, language), language)


def _lexicon(file: str, lexemes: Sequence[Record], language: str) -> Lexicon:
    if not lexemes:
        raise InputError("this lexicon has no pronunciations", Position(file))
    return Lexicon(file, lexemes, language)
