"""Picks the parser for a file that another grammar or a VoiceXML page refers to."""

from collections.abc import Callable
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.text import read_keywords
from confusekit.formats.rules import gsl_syntax, jsgf_syntax, srgs_abnf, srgs_xml
from confusekit.formats.rules.document import Document

SUFFIXES = (".grxml", ".xml", ".srgs", ".abnf", ".gram", ".jsgf", ".jsg", ".gsl", ".grammar")
# From the file and its keywords, which hold the header that names its encoding.
Parse = Callable[[Path, str], Document]


def parse_srgs(path: Path, keywords: str) -> Document:
    first = keywords.lstrip()[:1]
    is_xml = first == "<" or (path.suffix.lower() in (".grxml", ".xml") and first != "#")
    return srgs_xml.parse(path) if is_xml else srgs_abnf.parse(path, keywords)


def parser_for(path: Path, keywords: str) -> Parse | None:
    if jsgf_syntax.claims(path, keywords):
        return jsgf_syntax.parse
    if srgs_xml.claims(path, keywords) or srgs_abnf.claims(path, keywords):
        return parse_srgs
    return gsl_syntax.parse if gsl_syntax.claims(path, keywords) else None


def parse_referenced(path: Path, used_at: Position) -> Document:
    keywords = read_keywords(path)
    if parse := parser_for(path, keywords):
        return parse(path, keywords)
    if keywords.lstrip().startswith("<"):
        return srgs_xml.parse(path)  # It says what is wrong.
    raise InputError(f"{path} is not an SRGS or JSGF grammar", used_at)
