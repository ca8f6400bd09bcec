"""Lexicons with one pronunciation a line: CMUdict, Sphinx, Kaldi, HTK, MFA, MaryTTS and tables."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files import tables
from confusekit.lexicon.lexemes import Lexeme, Record
from confusekit.phonetics.alphabets import (
    Alphabet,
    alphabet_of_model,
    is_silence,
    recognise_alphabet,
    to_ipa,
    without_position,
)
from confusekit.phonetics.ipa import UnknownPhone, segments

# A line's number, its word and the rest of it.
Row = tuple[int, str, str]

# Past this many, phones are really whole pronunciations, and a sample of them is checked.
_MAX_CHECKED_TOKENS = 2000
# A lexicon is a model's if the model has more than this share of its phone names.
_MODELS_SHARE = 0.8
_COMMENT = re.compile(r"^(?:;;;|//|#(?!\S*\t)).*|[ \t]# .*|[ \t]functional$", re.MULTILINE)
_WORD_HEADING = re.compile(r"(?i)(word|wort|spelling|grapheme|orthography)s?")
_PHONES_HEADING = re.compile(r"(?i)phone(me)?s?|pronunciations?|ipa|aussprache|transcription")
_PROBABILITIES = re.compile(r"(?:(?:\d*[.,]\d+(?:e-?\d+)?|\de-\d+)(?:\s+|$))+")
_OUTPUT_SYMBOL = re.compile(r"\[([^\]]*)\]\s+(?=\S)")
_COMMA_AFTER_WORD = re.compile(r"[^\s,]+,(?!\d)")
_PHONE_NAME = re.compile(r"(s?ch|[sz]h|ng|gn|[a-z]+[0-5])(_[BIES])?")
_ESCAPE = re.compile(rb"\\([0-3][0-7][0-7]|.?)", re.DOTALL)
_VARIANT = re.compile(r"(?<=.)\(\d+\)$")


def line_rows(text: str) -> tuple[list[Row], bool]:
    """The rows, and whether they are in Zamia's form, with a semicolon on every line."""
    # Only lines with a sign of a comment go through the slow pattern.
    bare = [
        _COMMENT.sub("", line)
        if "#" in line or ";;;" in line or "//" in line or "functional" in line
        else line
        for line in text.split("\n")
    ]
    numbered = enumerate(map(str.strip, bare), 1)
    lines = [item for item in numbered if item[1].strip(",;")]
    return _split(lines), all(";" in line for _, line in lines)


def table_rows(path: Path) -> list[Row]:
    """A spreadsheet: columns found by their headings, or else the word and then its phones."""
    table = list(tables.read_rows(path))
    for index, (_, cells) in enumerate(table[:10]):
        if columns := _columns(cells):
            table = [
                (line, [row[column] if column < len(row) else "" for column in columns])
                for line, row in table[index + 1 :]
            ]
            break
    rows = [(line, word, " ".join(cells).strip()) for line, (word, *cells) in table]
    return [row for row in rows if row[1] or row[2]]


def _columns(cells: Sequence[str]) -> list[int]:
    """The columns of the word and of its phones, if the cells are headings."""
    found = [
        [index for index, cell in enumerate(cells) if heading.fullmatch(cell)]
        for heading in (_WORD_HEADING, _PHONES_HEADING)
    ]
    return [indices[0] for indices in found] if all(found) else []


def to_records(
    rows: list[Row], file: str, language: str, phone_names: frozenset[str], is_zamia: bool
) -> tuple[list[Record], bool]:
    """The lexemes, and whether they are written in `phone_names`, those of an acoustic model."""
    if rows and _columns(rows[0][1:]):
        rows = rows[1:]
    rows = _only_phones(rows)
    tokens = set(" ".join([row[2] for row in rows]).split())
    sample = _sample(tokens)
    silences = set(filter(is_silence, sample))
    speech = set(map(without_position, sample - silences))
    is_models = len(speech & phone_names) > _MODELS_SHARE * len(speech)
    alphabet = (
        alphabet_of_model(phone_names, language)
        if is_models
        else recognise_alphabet(sample, language)
    )
    faulty = {t for t in sample if alphabet != "own names" and not _is_valid(t, alphabet)}
    if is_models and not phone_names.isdisjoint(map(without_position, faulty)):
        alphabet, faulty = "own names", set()
    if not is_models and not alphabet.endswith("ARPAbet"):
        _refuse_respellings(rows, sample - silences, file, language)
        if alphabet.endswith("SAMPA"):
            _refuse_own_phone_set(rows, sample, file)
    # Only these files mean "a" by "a_1"; elsewhere "lamp_1" is a name of its own.
    stems = {row[1] for row in rows} if is_zamia or alphabet == "German ARPAbet" else ()
    records: list[Record] = []
    for line, word, phones in rows:
        # MaryTTS lists without phones the words that it leaves to its own rules.
        if not phones and alphabet == "SAMPA":
            continue
        if phones and silences and silences.issuperset(phones.split()):
            continue
        if not word.isalpha() and not (word := _spelling(word, stems)):
            raise InputError("these phones have no word", Position(file, line))
        records.append((word, phones, alphabet, file, line))
        if not phones or (faulty and not faulty.isdisjoint(phones.split())):
            Lexeme(*records[-1]).phones(language)  # Raises with the line and the cause.
    return records, is_models


def _split(lines: list[tuple[int, str]]) -> list[Row]:
    """Only a separator on every line can be trusted to end a spelling of several words."""
    for separator in "\t;,":
        is_cut = _COMMA_AFTER_WORD.match if separator == "," else re.compile(separator).search
        if all(is_cut(line) for _, line in lines):
            cut = [(number, *line.partition(separator)) for number, line in lines]
            rows = [(n, word.strip(), rest.strip(" \t;,")) for n, word, _, rest in cut]
            if separator != "\t" or not any(_has_phones_before_tab(row[1]) for row in rows):
                return rows
    return [
        (number, cells[0], cells[1] if len(cells) > 1 else "")
        for number, line in lines
        for cells in [line.split(None, 1)]
    ]


def _has_phones_before_tab(head: str) -> bool:
    return " " in head and re.search(r" (\[.*\]|[01]\.\d+)", head) is not None


def _only_phones(rows: list[Row]) -> list[Row]:
    """The rows without the columns that recognisers put between a word and its phones."""
    outputs = [_OUTPUT_SYMBOL.match(rest) if rest[:1] == "[" else None for _, _, rest in rows]
    if any(outputs):
        # Julius numbers its word classes and gives the word as the output symbol.
        is_julius = all(outputs) and all(row[1].isdecimal() for row in rows)
        rows = [
            (line, output[1] if is_julius else word, rest[output.end() :])
            if output
            else (line, word, rest)
            for (line, word, rest), output in zip(rows, outputs, strict=True)
        ]
    # Kaldi's align_lexicon repeats the word; lexiconp may give every probability as a bare 1.
    is_repeated = any(len(row[1]) > 1 for row in rows) and all(
        rest.split()[:1] == [word] for _, word, rest in rows
    )
    if is_repeated or all(re.match(r"(1|[01][.,]\d+)\s", row[2]) for row in rows):
        rows = [(line, word, "".join(rest.split(None, 1)[1:])) for line, word, rest in rows]
    cleaned: list[Row] = []
    for row in rows:
        line, word, rest = row
        if rest[:1].isalpha():
            cleaned.append(row)
        elif match := _PROBABILITIES.match(rest):
            cleaned.append((line, word, rest[match.end() :]))
        else:
            cleaned += [(line, word, text) for text in re.split(r"/,\s*/", rest.strip("/"))]
    return cleaned


def _spelling(word: str, stems: Collection[str]) -> str:
    """The word without its variant number and HTK's escapes."""
    stem, _, number = word.rpartition("_")
    if number.isdecimal() and len(number) == 1 and stem in stems:
        return stem
    if len(word) > 2 and word[0] == word[-1] == '"':
        word = word[1:-1]
    if "\\" in word:
        word = unescape_htk(word)
    return _VARIANT.sub("", word)


def unescape_htk(text: str) -> str:
    """HTK writes a byte outside ASCII in octal; older lexicons have them in Latin-1."""
    data = _ESCAPE.sub(lambda m: bytes([int(m[1], 8)]) if len(m[1]) == 3 else m[1], text.encode())
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("latin-1")


def _sample(tokens: set[str]) -> set[str]:
    """Tokens that between them hold every character in use."""
    if len(tokens) <= _MAX_CHECKED_TOKENS:
        return tokens
    ordered = sorted(tokens)
    text = f" {' '.join(ordered)} "
    places = [text.index(sign) for sign in set(text) - {" "}]
    covering = {text[text.rindex(" ", 0, at) + 1 : text.index(" ", at)] for at in places}
    return covering | set(ordered[:: len(ordered) // 200])


def _is_valid(token: str, alphabet: Alphabet) -> bool:
    try:
        segments(to_ipa(token, alphabet))
    except UnknownPhone:
        return False
    return True


def _is_spaced(rows: list[Row]) -> bool:
    return 2 * sum(" " in row[2] or "\t" in row[2] for row in rows) > len(rows)


def _refuse_own_phone_set(rows: list[Row], tokens: set[str], file: str) -> None:
    """A model's "sh", or "a1" for a stress or a tone, would pass as two phones of X-SAMPA."""
    names = {token for token in tokens if _PHONE_NAME.fullmatch(token)}
    if names and _is_spaced(rows):
        line, name = next((row[0], t) for row in rows for t in row[2].split() if t in names)
        raise InputError(
            f"{name!r} belongs to a phone set that is not known for this language; "
            "check --language, give the --model that it belongs to, or write the phones in the IPA",
            Position(file, line),
        )


def _refuse_respellings(rows: list[Row], tokens: set[str], file: str, language: str) -> None:
    """Plain letters are valid IPA and X-SAMPA, so a title or "hyoo" would pass as phones."""
    spelled = {token for token in tokens if re.fullmatch("[A-Z]?[-a-z]{4,}", token)}
    if not spelled:
        return
    has_no_phonetic_sign = all(re.fullmatch("[-a-z]+", token) for token in tokens)
    if _is_spaced(rows) or (has_no_phonetic_sign and language.startswith(("en", "de"))):
        line, token = next((row[0], t) for row in rows for t in row[2].split() if t in spelled)
        raise InputError(
            f"{token!r} is not a phone of ARPAbet, the IPA or X-SAMPA; put spaces between phones, "
            "and '# ' before a comment",
            Position(file, line),
        )
