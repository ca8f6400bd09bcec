"""SRGS, whose XML and ABNF files may refer to each other."""

from pathlib import Path

from confusekit.formats import srgs_abnf, srgs_xml
from confusekit.formats.rules.document import Document
from confusekit.formats.rules.notation import header_text
from confusekit.grammar.model import Grammar, ReadOptions


def claims(path: Path, text: str) -> bool:
    return srgs_xml.claims(path, text) or srgs_abnf.claims(path, text)


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    from confusekit.formats.rules.reading import read_rules

    return read_rules(paths, parse, options)


def parse(path: Path) -> Document:
    start = header_text(path)
    is_xml = start.startswith("<") or (
        path.suffix.lower() in (".grxml", ".xml") and start[:1] != "#"
    )
    return srgs_xml.parse(path) if is_xml else srgs_abnf.parse(path)
