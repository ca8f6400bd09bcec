"""Reads a page's `<grammar>` elements, inline or external, in the notations that platforms take."""

import re
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from confusekit.errors import InputError, Position
from confusekit.files.project import is_file, referenced_file
from confusekit.files.text import read_keywords, read_text
from confusekit.formats.rules import document as build
from confusekit.formats.rules import gsl_syntax, jsgf_syntax, srgs_abnf, srgs_xml
from confusekit.formats.rules.document import LITERAL, Document, Reference
from confusekit.formats.rules.linking import Linker, is_dtmf, locate, root_of, rule_in
from confusekit.formats.rules.parsing import parser_for
from confusekit.formats.rules.reading import active_rules
from confusekit.formats.voicexml.scopes import Page, language_of
from confusekit.grammar.tree import Rule, Tag, Text

# A server makes these when they are asked for.
_PROGRAM = re.compile(r"\.(php\d?|jspx?|aspx?|ashx|cgi|pl|py|rb|cfm|do)$|(^|/)[^./]*$", re.I)
_LIST_TYPES = ("isolated", "verbio-text", "text/plain")


class PageGrammar(NamedTuple):
    rules: list[Rule]
    language: str
    document: Document | None = None


def is_served(path: str) -> bool:
    """Whether only the web server knows which file, if any, this is."""
    return path.startswith("/") or bool(_PROGRAM.search(path))


def read_grammar(
    element: Any, page: Page, linker: Linker, supplied: Collection[str]
) -> PageGrammar | None:
    """`None` if it has nothing to say. `--slots` has the names `supplied`."""
    position, language = page.file.position(element), language_of(element)
    source, media_type = element.get("src", "").strip(), element.get("type", "").lower()
    is_setting = source.startswith(("builtin:dtmf", "property:"))
    if element.get("mode") == "dtmf" or "dtmf" in media_type or is_setting:
        return None
    address, _, rule_name = source.partition("#")
    uri, is_local = locate(address, page.base)
    if computed := element.get("srcexpr") or element.get("expr"):
        name = re.sub(r"\W+", "_", computed).strip("_")
        return stand_in(f"srcexpr={computed}", name, position, language, linker)
    if source and (not is_local or is_served(uri)):
        return stand_in(uri, rule_name, position, language, linker)
    if source and not is_file(page.file.path.parent / uri):
        if (name := rule_name or Path(uri).stem) in supplied:
            return stand_in(uri, name, position, language, linker)
        cause = f"there is no file {uri}; add it, or give its phrases as {name!r} in --slots"
        raise InputError(cause, position)
    if source:
        parse = partial(parse_file, media_type=media_type)
        document = linker.add_file(referenced_file(uri, position), parse)
    elif len(element):
        document = linker.add(srgs_xml.parse_element(page.file, element))
    elif text := (element.text or "").strip():
        start = page.file.position(element, 1)
        # Padded, so that the parsers count lines and columns as in the page.
        padded = "\n" * (start.line - 1) + " " * (start.column - 1) + text
        document = linker.add(_parse_text(padded, media_type, start))
    else:
        return None
    if is_dtmf(document):
        return None
    if not source and page.base:
        document.declared.setdefault("base", Text(page.base, position))
    rules = _named_rules(document, rule_name, position)
    return PageGrammar(rules, document.setting("language") or language, document)


def stand_in(uri: str, name: str, position: Position, language: str, linker: Linker) -> PageGrammar:
    return PageGrammar([Rule(uri, position, linker.stand_in(uri, name, position))], language)


def parse_file(path: Path, media_type: str = "") -> Document:
    keywords = read_keywords(path)
    if keywords.lstrip().startswith("<?xml"):
        return srgs_xml.parse(path)
    parse = parser_for(path, keywords)
    # VoiceXML 1.0 takes JSGF without a header.
    if parse and (parse is not jsgf_syntax.parse or jsgf_syntax.has_header(keywords)):
        return parse(path, keywords)
    if not media_type and path.suffix.lower() == ".txt":
        media_type = "text/plain"
    return _parse_text(read_text(path), media_type, Position(str(path), 1))


def _named_rules(document: Document, name: str, position: Position) -> list[Rule]:
    if name:
        user = Document(Path(position.file), document.format)
        return [rule_in(document, Reference(name, position), user)]
    return entry_rules(document)


def entry_rules(document: Document) -> list[Rule]:
    """Some platforms need no rule to be public."""
    if "root" in document.declared:
        return [root_of(document, None)]
    return list((document.public or document.unreferenced()).values()) or active_rules(document)


def _parse_text(text: str, media_type: str, start: Position) -> Document:
    """By its header, else by its type, else by its look."""
    path, content = Path(start.file), text.lstrip()
    if content.upper().startswith("#ABNF"):
        return srgs_abnf.parse_text(text, path)
    if jsgf_syntax.has_header(content) or re.search(r"<[^<>\s]+>\s*=", content):
        return jsgf_syntax.parse_text(text, path)
    is_gsl = content.startswith(";") or gsl_syntax.is_gsl(content)
    if "gsl" in media_type or (is_gsl and not media_type):
        return gsl_syntax.parse_text(text, path)
    if media_type.endswith(_LIST_TYPES):
        return _parse_list(text, start)
    if "jsgf" in media_type or "srgs" in media_type or not media_type:
        return jsgf_syntax.parse_expansion(text, start)
    raise InputError(f"a grammar of type {media_type} cannot be read; write it as SRGS", start)


def _parse_list(text: str, start: Position) -> Document:
    """One phrase a line, after its value and a tab if it has one."""
    document, alternatives = Document(Path(start.file), "word list"), []
    for number, line in enumerate(text.split("\n"), 1):
        value, _, phrase = line.strip().rpartition("\t")
        if phrase:
            said = build.words(phrase, Position(start.file, number, line.rindex(phrase) + 1))
            alternatives.append((build.sequence([said, Tag(LITERAL, value or phrase)]), 1.0))
    document.define("main", True, build.choice(alternatives), start)
    return document
