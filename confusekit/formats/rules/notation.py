"""Parses the two text notations, ABNF and JSGF, whose expansions differ only in their signs."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

from confusekit.errors import InputError, Position
from confusekit.files.text import read_text
from confusekit.formats.rules import document as build
from confusekit.formats.rules.document import JSGF, Document
from confusekit.grammar.tree import NOTHING, Expression, Tag, Text, optional

EXPANSIONS = r"""
alternatives: alternative ("|" alternative)*
alternative: WEIGHT? _item+
_item: _atom | _operator
optional: "[" alternatives "]"
WEIGHT: /\/[^\/*;\n]+\//
%ignore /\s+/
%ignore /\/\/[^\n]*/
%ignore /\/\*.*?\*\//s
"""
# Dictionary words of Sphinx and Kaldi for a sentence's ends and a pause.
_SILENCE = re.compile(r'"<(/?s|sil)>"')
_DOCUMENTED_RULE = re.compile(
    r"/\*\*((?:[^*]|\*(?!/))*+)\*/\s*(?:public|private)?\s*(<[^<>]+>|\$[^\s=]+)\s*="
)
_CLOSING = {"{": "}", '"': '"'}


def decoded(path: Path, encoding: str | None) -> str:
    # A stray byte does no harm in a comment. `expansion` refuses one in a rule.
    text = read_text(path, encoding or "utf-8", errors="replace")
    if ";" not in text:
        cause = f"this is not {encoding or 'UTF-8'} text; save the file as UTF-8"
        raise InputError(cause, Position(str(path), 1))
    return text


def parse(text: str, path: Path, syntax: str, start: str = "start") -> Any:
    """The parse tree of the text."""
    import lark

    try:
        return _parser(syntax, start).parse(text)
    except lark.UnexpectedInput as error:
        position = Position(str(path), max(error.line, 1), max(error.column, 1))
        raise InputError(_syntax_error(error, text), position) from None


def read_examples(text: str, document: Document) -> None:
    """The `@example` lines of the comment above each rule. One that names a rule is no sentence."""
    if "@example" not in text:
        return
    for comment, name in _DOCUMENTED_RULE.findall(text):
        paragraphs = re.split(r"@(?=[a-z]+\s)", re.sub(r"(?m)^\s*\*+", " ", comment))
        found = (p.replace('"', " ").split() for p in paragraphs[1:] if not re.search("[<$]", p))
        document.examples[name.strip("$<> \t")] = [
            " ".join(words[1:]) for words in found if words[0] == "example" and words[1:]
        ]


@cache
def _parser(syntax: str, start: str) -> Any:
    import lark

    return lark.Lark(syntax, parser="lalr", maybe_placeholders=False, start=start)


def _syntax_error(error: Any, text: str) -> str:
    token = getattr(error, "token", None)
    if token is not None and token.type == "$END":
        return "the file ends inside a statement; a ';' or a closing bracket is missing"
    sign = str(error.char if token is None else token)[:40]
    rest = text[error.pos_in_stream :]
    if name := re.match(r"<[^\s<>=;|()\[\]]*(?=[^<>;\n]*([<;\n]|$))", rest):
        return f"'>' is missing after {name[0][:40]!r}"
    if sign in _CLOSING and _CLOSING[sign] not in rest[1:]:
        return f"{_CLOSING[sign]!r} is missing after this {sign!r}"
    if sign == "=":
        return "unexpected '='; the statement before this rule may lack its ';'"
    if sign in (";", "|", ")", "]"):
        return f"unexpected {sign!r}; something before it is empty, or brackets do not match"
    if sign in ("*", "+", "?"):
        return f"unexpected {sign!r}; ABNF writes repeats as <0->, <1-> and <0-1>"
    return f"unexpected {sign!r}"


def position_of(token: Any, document: Document) -> Position:
    return Position(str(document.path), token.line, token.column)


def expansion(alternatives: Any, document: Document) -> Expression:
    weighted = []
    for alternative in alternatives.children:
        parts, weight = alternative.children, 1.0
        if getattr(parts[0], "type", "") == "WEIGHT":
            weight = build.weight(parts[0][1:-1], position_of(parts[0], document))
            parts = parts[1:]
        items: list[Expression] = []
        for part in parts:
            _add(part, items, document)
        # In JSGF an alternative of weight zero cannot be spoken.
        if weight or document.format != JSGF:
            weighted.append((build.sequence(_join_words(items)), weight))
    return build.choice(weighted)


def _join_words(items: list[Expression]) -> Iterator[Expression]:
    """The words that follow each other on a line become one text."""
    for line, run in groupby(items, _line_of):
        if line is None:
            yield from run
        else:
            texts = [item for item in run if isinstance(item, Text)]
            yield build.words("".join(text.text for text in texts), texts[0].position)


def _line_of(item: Expression) -> int | None:
    return item.position.line if isinstance(item, Text) and item.position else None


def _add(part: Any, items: list[Expression], document: Document) -> None:
    """Append an item, or apply an operator to the last one."""
    if not isinstance(part, str):
        inner = expansion(part.children[0], document) if part.children else NOTHING
        items.append(optional(inner) if part.data == "optional" else inner)
        return
    kind, text, position = part.type, str(part), position_of(part, document)  # type: ignore[attr-defined]
    if "\ufffd" in text:
        cause = "this text is not in the header's encoding (UTF-8 if it names none)"
        raise InputError(f"{cause}; save the file as UTF-8", position)
    if kind in ("REPEAT", "STAR", "LANGUAGE") and not items:
        raise InputError(f"nothing stands before {text!r}", position)
    match kind:
        case "WORD":
            items.append(build.words(text, position))
        case "QUOTED" if not _SILENCE.fullmatch(text):
            items.append(build.words(_unescaped(text[1:-1], document), position))
        case "TAG":
            is_long = document.format != JSGF and text.startswith("{!{")
            items.append(document.tag(_unescaped(text[3:-3] if is_long else text[1:-1], document)))
        case "RULE":
            source, _, name = text.strip("$<> \t").rpartition(".")
            special = None if source else document.special(name, position)
            items.append(special or document.refer(source, name, position))
        case "URI_RULE":
            uri, _, media_type = text[2:-1].partition(">~<")
            source, _, name = uri.strip().partition("#")
            items.append(document.refer(source, name, position, media_type or None))
        case "STAR":
            # A JSGF tag belongs to the item before it, and is repeated with it.
            start = len(items) - 1
            while start and isinstance(items[start], Tag):
                start -= 1
            counts = "0-" if text == "*" else "1-"
            items[start:] = [build.repeat(build.sequence(items[start:]), counts, None, position)]
        case "REPEAT":
            counts, _, chance = text[1:-1].partition("/")
            items[-1] = build.repeat(items[-1], counts, chance.strip("/ ") or None, position)
        case "LANGUAGE":
            document.other_languages.append(Text(text[1:].strip(), position))


def _unescaped(text: str, document: Document) -> str:
    return re.sub(r"\\(.)", r"\1", text) if document.format == JSGF else text
