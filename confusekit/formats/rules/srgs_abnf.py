"""The ABNF form of the W3C's Speech Recognition Grammar Specification."""

import re
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.formats.rules import notation
from confusekit.formats.rules.document import ABNF, Document
from confusekit.grammar.tree import Text

_HEADER = re.compile(r"#ABNF +1\.0(?: +([\w.:-]+))? *;[ \t]*(?:[\r\n]|$)")
_SYNTAX = (
    r"""
start: _HEADER (setting | lexicon | meta | script)* rule*
_HEADER: /#ABNF[^;]*;/
!setting: ("language" | "mode") WORD ";" | "root" RULE ";" | ("tag-format" | "base") URI ";"
lexicon: "lexicon" URI ";"
!meta: ("meta" | "http-equiv") STRING "is" STRING ";"
script: TAG ";"
rule: SCOPE? RULE "=" alternatives ";"
_atom: WORD | QUOTED | RULE | URI_RULE | TAG | group | optional
_operator: REPEAT | LANGUAGE
group: "(" alternatives? ")"
SCOPE: "public" | "private"
RULE: /\$[^\s;=|*+?!$<>()\[\]{}\/".]+/
URI: /<[^<>\n]+>(~<[^<>\n]+>)?/
URI_RULE: "$" URI
WORD: /[^\s;=|*+?!$<>()\[\]{}\/"]+/
QUOTED: /"[^"]*"/
STRING: /"[^"]*"|'[^']*'/
TAG: /\{!\{.*?\}!\}|\{(?!!\{)[^}]*\}/s
REPEAT: /<[^<>;]*>/
LANGUAGE: /!\s*[A-Za-z][\w-]*/
"""
    + notation.EXPANSIONS
)


def claims(path: Path, text: str) -> bool:
    return text.lstrip()[:5].upper() == "#ABNF" or path.suffix.lower() == ".abnf"


def parse(path: Path, keywords: str) -> Document:
    if not (header := _HEADER.match(keywords.lstrip())):
        cause = "the first line must be '#ABNF 1.0;' or, with an encoding, '#ABNF 1.0 UTF-8;'"
        raise InputError(cause, Position(str(path), 1))
    return parse_text(notation.decoded(path, header[1]), path)


def parse_text(text: str, path: Path) -> Document:
    document, meta_base = Document(path, ABNF), None
    notation.read_examples(text, document)
    for statement in notation.parse(text, path, _SYNTAX).children:
        parts = statement.children
        position = notation.position_of(parts[0], document)
        if statement.data == "setting":
            document.declare(str(parts[0]), parts[1].strip("$<>"), position)
        elif statement.data == "lexicon":
            document.lexicons.append(Text(parts[0][1:].partition(">")[0], position))
        elif statement.data == "meta" and parts[0] == "meta" and parts[1][1:-1] == "base":
            meta_base = Text(parts[3][1:-1], position)
        elif statement.data == "rule":
            body = notation.expansion(parts[-1], document)
            document.define(parts[-2][1:], parts[0] == "public", body, position)
    if meta_base:
        document.declared.setdefault("base", meta_base)
    return document
