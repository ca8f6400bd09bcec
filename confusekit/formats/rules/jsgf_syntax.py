"""Parses JSGF."""

import re
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.formats.rules import notation
from confusekit.formats.rules.document import JSGF, Document, Reference, choice
from confusekit.grammar.tree import Expression

_GAP = r"(?:\s|//[^\n]*|/\*.*?\*/)*+"
# Sphinx4 needs no header. What follows the name tells such a file from a parser generator's.
_NO_HEADER = rf"grammar\s+[\w.-]+\s*;{_GAP}(?:import|public)?\s*<"
_START = re.compile(rf"{_GAP}(?:#JSGF|{_NO_HEADER})", re.IGNORECASE | re.S)
_HEADER = re.compile(
    rf"{_GAP}(?:#JSGF(?:\s*V?1\.0)?(?:[ \t]+([\w.:-]+))?(?:[ \t]+([\w-]+))?\s*;|{_NO_HEADER})",
    re.IGNORECASE | re.S,
)
_SYNTAX = (
    r"""
start: _HEADER? _SKIPPED* (name _SKIPPED*)? ((import | rule) _SKIPPED*)*
_HEADER.2: /#JSGF[^;]*;/i
// pocketsphinx skips these between statements, but still reads a rule after a "#".
_SKIPPED: /;|private\b|#((?!public\s*<)[^\n<])*|\/ +\*[^<]*?\*\//
name: "grammar" WORD ";"
import: "import" RULE ";"
rule: PUBLIC? RULE "=" alternatives ";"
_atom: WORD | QUOTED | RULE | group | optional
_operator: TAG | STAR
group: "(" alternatives ")"
PUBLIC: "public"
RULE: /<[ \t]*[^<>;\s][^<>;\n]*>/
WORD: /[^\s;=|*+<>()\[\]{}\/"]+/
QUOTED: /"(?:[^"\\\n]|\\.)*"/
TAG: /\{(?:[^}\\]|\\.)*\}/s
STAR: "*" | "+"
"""
    + notation.EXPANSIONS
)


def claims(path: Path, text: str) -> bool:
    return has_header(text) or path.suffix.lower() in (".jsgf", ".jsg")


def parse(path: Path, keywords: str) -> Document:
    if not (header := _HEADER.match(keywords)):
        cause = "the file must start with '#JSGF V1.0;' or, if it is SRGS, '#ABNF 1.0;'"
        raise InputError(cause, Position(str(path), 1))
    encoding, _ = _encoding_and_locale(header)
    # Java also writes ISO8859_1 and EUC_JP.
    return parse_text(notation.decoded(path, encoding and encoding.replace("_", "-")), path)


def has_header(text: str) -> bool:
    return bool(_START.match(text))


def parse_expansion(text: str, position: Position) -> Document:
    """The right side of a rule, which VoiceXML 1.0 takes in place of a grammar."""
    document = Document(Path(position.file), JSGF)
    parsed = notation.parse(text.rstrip().removesuffix(";"), document.path, _SYNTAX, "alternatives")
    document.define("main", True, notation.expansion(parsed, document), position)
    return document


def _encoding_and_locale(header: re.Match[str]) -> tuple[str | None, str | None]:
    encoding, locale = header.groups()
    # Some files name a locale without the encoding that should come before it.
    if encoding and not locale and re.fullmatch(r"[a-z]{2}([-_][A-Za-z]{2})?", encoding):
        return None, encoding
    return encoding, locale


def parse_text(text: str, path: Path) -> Document:
    document = Document(path, JSGF)
    if (header := _HEADER.match(text)) and (locale := _encoding_and_locale(header)[1]):
        document.declare("language", locale, Position(str(path), 1))
    notation.read_examples(text, document)
    for statement in notation.parse(text, path, _SYNTAX).children:
        token = statement.children[-2 if statement.data == "rule" else 0]
        name, position = token.strip("<> \t"), notation.position_of(token, document)
        if statement.data == "name":
            document.declare("grammar", name, position)
        elif statement.data == "rule":
            body = notation.expansion(statement.children[-1], document)
            _define(document, name.rpartition(".")[2], len(statement.children) == 3, body, position)
        else:
            source, _, rule = name.rpartition(".")
            if not source:
                raise InputError("an import is written <grammar.rule> or <grammar.*>", position)
            document.imports.append(Reference(rule, position, source=source))
    return document


def _define(
    document: Document, name: str, is_public: bool, body: Expression, position: Position
) -> None:
    """Engines accept a second definition, but differ in which one they keep."""
    if first := document.rules.pop(name, None):
        body = choice([(first.body, 1), (body, 1)])
        is_public |= name in document.public
        document.notes.append(f"{position}: <{name}> is defined again; each definition is read")
    document.define(name, is_public, body, first.position if first else position)
