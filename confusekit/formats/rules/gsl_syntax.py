"""Parses GSL: `[a b]` is a choice, `(a b)` a sequence, and a name with a capital letter a rule."""

import re
from pathlib import Path
from typing import Any

from confusekit.files.text import read_text
from confusekit.formats.rules import document as build
from confusekit.formats.rules import notation
from confusekit.formats.rules.document import GSL, VOID, Document
from confusekit.grammar.tree import Expression

_SYNTAX = r"""
start: item+
item: OPERATOR? (WORD | QUOTED | URI | choice | sequence) VARIABLE? WEIGHT? COMMANDS*
!choice: "[" item* "]"
!sequence: "(" item* ")"
OPERATOR: "?" | "*" | "+"
WORD: /[^\s;:~?*+<>()\[\]{}"]+/
QUOTED: /"[^"]*"/
URI: /<[^<>\s]+>/
VARIABLE: /:\w+/
WEIGHT: /~[\d.]+/
COMMANDS: /\{[^{}]*\}/
%ignore /\s+/
%ignore /;[^\n]*/
"""
_COUNTS = {"?": "0-1", "*": "0-", "+": "1-"}
_SLOT = re.compile(r"""<\s*([\w.-]+)\s+((?:"[^"]*"|[^">])*)>""")
_RETURN = re.compile(r"return\s*\((.*)\)", re.S)


def claims(path: Path, text: str) -> bool:
    """Other languages use the suffix too."""
    start = re.sub(r";[^\n]*", "", text[:4096]).lstrip()
    has_suffix = path.suffix.lower() in (".gsl", ".grammar")
    return text.startswith(";GSL") or (has_suffix and is_gsl(start))


def is_gsl(text: str) -> bool:
    return bool(re.match(r"\.[A-Z]|([A-Z][\w.-]*(:public)?\s*)?[\[(]", text)) and "|" not in text


def parse(path: Path, keywords: str) -> Document:
    return parse_text(read_text(path), path)


def parse_text(text: str, path: Path) -> Document:
    """Rules, each a name and its body; or one body, as a VoiceXML page may hold."""
    document = Document(path, GSL)
    items = notation.parse(text, path, _SYNTAX).children
    if len(items) % 2 or not all(_rule_name(item.children[0]) for item in items[::2]):
        position = notation.position_of(next(items[0].scan_values(bool)), document)
        body = build.sequence(_item(item, document)[0] for item in items)
        document.define("main", True, body, position)
        return document
    for head, item in zip(items[::2], items[1::2], strict=True):
        name = head.children[0]
        is_public = name.startswith(".") or ":public" in head.children
        position = notation.position_of(name, document)
        document.define(str(name), is_public, _item(item, document)[0], position)
    document.public = document.public or document.unreferenced()
    return document


def _rule_name(part: Any) -> bool:
    return getattr(part, "type", "") == "WORD" and bool(re.search("[A-Z]", part))


def _item(item: Any, document: Document) -> tuple[Expression, float]:
    operator, weight = None, 1.0
    parts: list[Expression] = []
    for part in item.children:
        kind = getattr(part, "type", "")
        if not kind:
            inner = [_item(child, document) for child in part.children[1:-1]]
            is_choice = part.data == "choice"
            parts.append(build.choice(inner) if is_choice else build.sequence(i for i, _ in inner))
            continue
        position = notation.position_of(part, document)
        if kind == "OPERATOR":
            operator = _COUNTS[part], position
        elif kind == "URI":
            source, _, name = part[1:-1].partition("#")
            parts.append(document.refer(source, name, position))
        elif _rule_name(part):
            parts.append(document.refer("", str(part), position))
        elif kind in ("WORD", "QUOTED"):
            is_key = part.startswith("dtmf-")
            parts.append(VOID if is_key else build.words(part.strip('"'), position))
        elif kind == "VARIABLE" and isinstance(parts[0], build.Reference):
            parts[0].variable = part[1:]
        elif kind == "WEIGHT":
            weight = build.weight(part[1:], position)
        elif kind == "COMMANDS":
            parts.append(document.tag(_script(part[1:-1])))
    body = build.sequence(parts)
    return build.repeat(body, operator[0], None, operator[1]) if operator else body, weight


def _script(commands: str) -> str:
    """`<size big> return($n)` as the script `out.size = "big"; out = $n`."""
    assigned = [(f"out.{name.replace('-', '_')}", value) for name, value in _SLOT.findall(commands)]
    assigned += [("out", value) for value in _RETURN.findall(commands)]
    lines = []
    for slot, written in assigned:
        value = written.strip().replace("$return", "$$").replace("$string", "$tokens")
        lines.append(f"{slot} = {value}" if re.search(r'["$]', value) else f'{slot} = "{value}"')
    return "; ".join(lines) or commands
