"""Opens a user's lexicon in whichever format it has."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.text import read_bytes, read_text
from confusekit.lexicon.formats.lines import line_rows, table_rows, to_records
from confusekit.lexicon.lexemes import Lexeme, Record
from confusekit.lexicon.lexicons import Lexicon
from confusekit.lexicon.words import split_words
from confusekit.phonetics.alphabets import Alphabet, recognise_alphabet

INLINE = "grammar"


def load_lexicon(path: Path, language: str, phone_names: frozenset[str] = frozenset()) -> Lexicon:
    """`phone_names` are those of the acoustic model in use, which the lexicon may be written in."""
    return _parsed(read_bytes(path), path, language, phone_names)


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
def _parsed(content: bytes, path: Path, language: str, phone_names: frozenset[str]) -> Lexicon:
    file, is_models = str(path), False
    records: Sequence[Record]
    if path.suffix.lower() in (".pls", ".xml"):
        from confusekit.lexicon.formats.pls import read_pls

        records = read_pls(path, language)
    else:
        is_table = path.suffix.lower() in (".csv", ".tsv")
        rows, is_zamia = (table_rows(path), False) if is_table else line_rows(read_text(path))
        records, is_models = to_records(rows, file, language, phone_names, is_zamia)
    if not records:
        raise InputError("this lexicon has no pronunciations", Position(file))
    return Lexicon(file, records, language, is_models)
