"""Edits in the XML form of SRGS."""

import re
from functools import cached_property
from typing import NamedTuple

from confusekit.grammar.tree import Text
from confusekit.rewording.editing.plain import Edits, Span, Syntax

_MARKUP = re.compile(
    r"""<!--.*?-->|<!\[CDATA\[.*?]]>|<(/?)(?:\w+:)?([\w-]+)(?:[^>"']|"[^"]*"|'[^']*')*+>""", re.S
)
_OPTIONAL = re.compile(r"""\s+repeat\s*=\s*["']0\s*-\s*1["']""")
_CHANCE = re.compile(r"""\s+repeat-prob\s*=\s*["'][^"']*["']""")


class _Element(NamedTuple):
    name: str
    parent: str
    start_tag: Span
    end: int


class Xml(Syntax):
    def scope(self, offset: int) -> Span:
        return Span(offset, self.text.find("<", offset))

    def drop(self, leaf: Text) -> Edits:
        item = next((e for e in self._around(leaf) if e.parent == "one-of"), None)
        if item is None or "<!--" in self.text[item.start_tag.start : item.end]:
            return ()
        return self.removal(item.start_tag.start, item.end)

    def require(self, leaf: Text) -> Edits:
        for element in self._around(leaf):
            if optional := _OPTIONAL.search(self.text, *element.start_tag):
                found = optional, _CHANCE.search(self.text, *element.start_tag)
                return tuple(self.draft.edit(*match.span(), "") for match in found if match)
        return ()

    def _around(self, leaf: Text) -> list[_Element]:
        """The innermost first."""
        tokens = self.tokens(leaf)
        return [e for e in self._elements if tokens and e.start_tag.end <= tokens[0].start < e.end]

    @cached_property
    def _elements(self) -> list[_Element]:
        closed: list[_Element] = []
        opened: list[re.Match[str]] = []
        for tag in _MARKUP.finditer(self.text):
            if tag[1] and opened:
                start = opened.pop()
                parent = opened[-1][2] if opened else ""
                closed.append(_Element(start[2], parent, Span(*start.span()), tag.end()))
            elif tag[2] and not tag[0].endswith("/>"):
                opened.append(tag)
        return closed
