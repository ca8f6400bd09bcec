"""JSGF, the Java Speech Grammar Format."""

import re
from pathlib import Path

from confusekit.formats.rules import jsgf_syntax
from confusekit.formats.rules.reading import read_rules
from confusekit.grammar.model import Grammar, ReadOptions

claims = jsgf_syntax.claims


def resembles(path: Path, text: str) -> bool:
    return bool(re.search(r"^\s*public\s*<[^<>\n]+>\s*=", text, re.MULTILINE))


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    return read_rules(paths, jsgf_syntax.parse, options)
