"""Nuance's Grammar Specification Language, which many VoiceXML platforms take."""

from pathlib import Path

from confusekit.formats.rules import gsl_syntax
from confusekit.formats.rules.reading import read_rules
from confusekit.grammar.model import Grammar, ReadOptions

claims = gsl_syntax.claims


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    return read_rules(paths, gsl_syntax.parse, options)
