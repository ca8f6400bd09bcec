"""Parses XML with external entities and the network off."""

import re
from bisect import bisect_right
from pathlib import Path
from typing import Any

from confusekit.errors import InputError, Position
from confusekit.files.text import read_bytes, read_text

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"

_ASIDE = r"<!--.*?-->|<\?.*?\?>"
_QUOTED = r""""[^"]*"|'[^']*'"""
_DECLARATION = rf"""<!(?!--)(?:[^>["']|{_QUOTED})*+[>[]"""
_FIRST_ELEMENT = re.compile(rf"(?:[\s\]>]|{_ASIDE}|{_DECLARATION})*+<(?:\w+:)?([\w-]+)", re.S)
_MARKUP = re.compile(
    rf"""{_ASIDE}|<!\[CDATA\[.*?]]>|{_DECLARATION}"""
    rf"""|(<(?:[^>"']|{_QUOTED})*+>)(?:\s|{_ASIDE})*+(?=(<!\[CDATA\[\s*)?)""",
    re.S,
)
_ATTRIBUTE = re.compile(rf"([\w:-]+)\s*=\s*({_QUOTED})")


def root_name(text: str) -> str:
    """The name of the first element, without parsing; empty if the text is not XML."""
    found = _FIRST_ELEMENT.match(text)
    return found[1] if found else ""


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def read_xml(path: Path) -> Any:
    """The root element, without comments. libxml2 limits nesting and entity expansion."""
    from lxml import etree

    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(read_bytes(path), parser)
    except etree.XMLSyntaxError as error:
        position = Position(str(path), error.lineno or 1)
        raise InputError(f"not valid XML: {error.msg}", position) from None
    entity: Any
    for entity in root.iter(etree.Entity):
        position = Position(str(path), entity.sourceline or 1)
        raise InputError(f"the entity {entity.text} is not expanded; write its text out", position)
    return root


class XmlFile:
    """A parsed file with exact positions. lxml knows only the line of a start tag."""

    def __init__(self, path: Path) -> None:
        self.path, self.root = path, read_xml(path)
        self._source = read_text(path, self.root.getroottree().docinfo.encoding or "utf-8")
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", self._source))]
        offsets, elements = _offsets(self._source), list(self.root.iter())
        if len(offsets) != len(elements):
            raise InputError("the encoding is unclear; save as UTF-8", Position(str(path), 1))
        self._offsets = dict(zip(elements, offsets, strict=True))

    def position(self, element: Any, part: int = 0) -> Position:
        """Where the element (0), its text (1) or the text after it (2) starts."""
        return self._at(self._offsets[element][part])

    def position_in_attribute(self, element: Any, name: str, text: str, skip: int) -> Position:
        """Where `text` stands in the attribute's value, `skip` or more characters into it."""
        start, end, _ = self._offsets[element]
        for found in _ATTRIBUTE.finditer(self._source, start, end):
            if found[1] == name:
                offset = self._source.find(text, found.start(2) + 1 + skip, found.end(2))
                return self._at(max(offset, found.start(2)))
        return self._at(start)

    def _at(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset)
        return Position(str(self.path), line, offset - self._line_starts[line - 1] + 1)


def _offsets(source: str) -> list[list[int]]:
    """Where each element, its text and its tail start."""
    found: list[list[int]] = []
    unclosed: list[list[int]] = []
    for match in _MARKUP.finditer(source):
        if not (tag := match[1]):
            continue
        after = max(match.end(), match.end(2))
        if tag[1] != "/":
            found.append([match.start(), after, after])
            if tag[-2] != "/":
                unclosed.append(found[-1])
        elif unclosed:
            unclosed.pop()[2] = after
    return found
