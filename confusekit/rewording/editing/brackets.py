"""Edits in notations that write `(a | b)` and `[optional]`: Talon, JSGF and ABNF."""

import re
from dataclasses import dataclass, field

from confusekit.grammar.tree import Text
from confusekit.remedy import Edit
from confusekit.rewording.editing.plain import Edits, Span, Syntax

_PLAIN_WORDS = re.compile(r"[\w' -]+")


@dataclass
class Group:
    """What stands between the bracket at `start` and the one at `end`."""

    start: int
    end: int = -1
    items: list[Span] = field(default_factory=list)
    bars: list[int] = field(default_factory=list)


class Brackets(Syntax):
    # A comment is group 1. Any other match is a sign, or something in which signs do not count.
    TOKEN = re.compile(r"(\0)|\\.|\{[^}]*\}|<[^>]*>|[\w']+|\S")
    OPENERS, CLOSERS = "([", ")]"

    def drop(self, leaf: Text) -> Edits:
        if not (tokens := self.tokens(leaf)):
            return ()
        offset = tokens[0].start
        group = next((group for group in self.groups(offset) if group.bars), None)
        if group is None:
            return self.drop_entry(offset)
        if len(group.items) <= len(group.bars):
            return ()  # An empty alternative makes the others optional.
        number = sum(bar < offset for bar in group.bars)
        kept = "".join(self.text[a:b] for n, (a, b) in enumerate(group.items) if n != number)
        whole = self.text[group.start : group.end + 1]
        is_bare = re.fullmatch(r"\([\w' |-]*\)[\s\"',\]]?", self.text[group.start : group.end + 2])
        if len(group.items) == 2 and is_bare and _PLAIN_WORDS.fullmatch(kept):
            return (self.draft.edit(group.start, group.start + len(whole), kept),)
        return self.removal_from_list(group.items, group.bars, number)

    def require(self, leaf: Text) -> Edits:
        tokens = self.tokens(leaf)
        groups = self.groups(tokens[0].start) if tokens else []
        if not groups or self.text[groups[0].start] != "[":
            return ()
        start, end = groups[0].start, groups[0].end
        inside = self.text[start + 1 : end]
        if _PLAIN_WORDS.fullmatch(inside):
            return (self.draft.edit(start, end + 1, inside.strip()),)
        return self.draft.edit(start, start + 1, "("), self.draft.edit(end, end + 1, ")")

    def drop_entry(self, offset: int) -> Edits:
        return ()

    def template(self, offset: int) -> Span:
        """The text around `offset` in which brackets count."""
        return self.scope(offset)

    def groups(self, offset: int) -> list[Group]:
        """Those around `offset`, the innermost first. The whole template is the last."""
        start, end = self.template(offset)
        found, stack, is_new = [], [Group(start - 1, end)], True
        for token in self.TOKEN.finditer(self.text, start, end):
            sign, group = token[0], stack[-1]
            if token[1]:
                continue
            if sign == "|":
                group.bars.append(token.start())
                is_new = True
                continue
            if sign in self.CLOSERS and stack[1:]:
                stack.pop().end, is_new = token.start(), False
                found += [group] if group.start < offset < group.end else []
                group = stack[-1]
            first = token.start() if is_new else group.items.pop().start
            group.items.append(Span(first, token.end()))
            if is_new := sign in self.OPENERS:
                stack.append(Group(token.start()))
        return [*found, stack[0]]


class Rules(Brackets):
    """JSGF and ABNF, where a rule's body stands between `=` and `;`."""

    TOKEN = re.compile(
        r"""(//[^\n]*|/\*.*?\*/)|\{!\{.*?\}!\}|\{(?:\\.|[^}])*\}|"(?:\\.|[^"])*"|<[^>]*>|[\w']+|\S""",
        re.S,
    )
    OPENERS, CLOSERS = "([=", ")];"

    def template(self, offset: int) -> Span:
        return Span(0, len(self.text))


class TalonCommands(Brackets):
    def scope(self, offset: int) -> Span:
        start, end = self.draft.line_around(offset)
        colon = self.text.find(":", start, end)
        return Span(start, end if colon < 0 else colon)

    def drop_entry(self, offset: int) -> Edits:
        """The command with the indented lines of its action."""
        start = self.draft.line_around(offset)[0]
        command = re.compile(r".*(\n+[ \t]+\S.*)*").match(self.text, start)
        return self.removal(*command.span()) if command and "#" not in command[0] else ()


class TalonList(Syntax):
    def scope(self, offset: int) -> Span:
        return TalonCommands(self.draft).scope(offset)

    def keeping_value(self, edit: Edit, tokens: list[Span]) -> Edits:
        start, end = tokens[0].start, tokens[-1].end
        if self.text[end : self.draft.line_around(end)[1]].strip():
            return (edit,)
        old = self.text[start:end]
        return (self.draft.edit(start, end, f"{self.edited(start, end, edit)}: {old}"),)
