"""VoiceXML pages, with the grammar files of their folder."""

from pathlib import Path

from confusekit.errors import Position
from confusekit.files.project import project_root, require_inside
from confusekit.files.text import read_keywords
from confusekit.files.xml import root_name
from confusekit.formats.registry import FolderClaim
from confusekit.formats.rules.parsing import SUFFIXES, parser_for
from confusekit.grammar.model import Grammar, ReadOptions


def claims(path: Path, text: str) -> bool:
    return path.suffix.lower() == ".vxml" or root_name(text) == "vxml"


def claim_folder(folder: Path, files: list[Path]) -> FolderClaim:
    """Beside pages, a grammar file is active only where a page uses it."""

    def keywords(path: Path) -> str:
        require_inside(path, project_root(path), Position(str(path)))
        return read_keywords(path)

    pages = [p for p in files if p.suffix.lower() in (".vxml", ".xml") and claims(p, keywords(p))]
    others = (p for p in files if p.suffix.lower() in SUFFIXES and p not in pages)
    return FolderClaim(pages and [*pages, *(p for p in others if parser_for(p, keywords(p)))])


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    from confusekit.formats.voicexml.application import Application

    pages = [path for path in paths if claims(path, read_keywords(path))] or paths
    return Application(pages, [path for path in paths if path not in pages], options).grammar()
