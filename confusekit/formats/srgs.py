"""SRGS, whose XML and ABNF files may refer to each other."""

import re
from pathlib import Path

from confusekit.formats.rules import parsing, srgs_abnf, srgs_xml
from confusekit.formats.rules.reading import read_rules
from confusekit.grammar.model import Grammar, ReadOptions


def claims(path: Path, text: str) -> bool:
    return srgs_xml.claims(path, text) or srgs_abnf.claims(path, text)


def resembles(path: Path, text: str) -> bool:
    if path.suffix.lower() == ".xml":
        return bool(
            re.search(r"<grammar\b", text, re.I) and re.search(r"<(one-of|ruleref)\b", text)
        )
    return path.suffix.lower() == ".srgs" or bool(re.search(r"^\s*(root|public)\s+\$", text, re.M))


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    return read_rules(paths, parsing.parse_srgs, options)
