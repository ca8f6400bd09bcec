"""Edits in a file with one entry a line, and what all syntaxes share."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from confusekit.grammar.tree import Text
from confusekit.lexicon.words import Words, split_words
from confusekit.remedy import Edit
from confusekit.rewording.editing.draft import Draft

Edits = tuple[Edit, ...]
_SIGNS_AROUND = re.compile(r"(\W*)(.*?)([.,!?]*)", re.S)


class Span(NamedTuple):
    start: int
    end: int


class Syntax:
    """Each method gives no edits where it is not sure of them."""

    def __init__(self, draft: Draft) -> None:
        self.draft, self.text = draft, draft.text

    def reword(self, leaf: Text, new: Words, value: str | None = None) -> Edits:
        """Make the text say `new`. `value` is what it stands for, if that is spelled like it."""
        if not (tokens := self.tokens(leaf)):
            return ()
        typed = leaf.text.split()
        start, end, wording = _changed(typed, new)
        if not self.draft.can_hold(wording):
            return ()
        if start == end:
            last = tokens[-1].end - len(typed[-1]) + len(typed[-1].rstrip(".!?"))
            at = tokens[start].start if start < len(tokens) else last
            span, wording = Span(at, at), f"{wording} " if start < len(tokens) else f" {wording}"
        elif wording or len(tokens) == end - start:
            span = Span(tokens[start].start, tokens[end - 1].end)
        elif start:
            span = Span(tokens[start - 1].end, tokens[end - 1].end)
        else:
            span = Span(tokens[0].start, tokens[end].start)
        edit = self.draft.edit(*span, self.escaped(wording, span.start))
        return (edit,) if value is None else self.keeping_value(edit, tokens)

    def drop(self, leaf: Text) -> Edits:
        """Remove the innermost alternative that holds the text, else its entry."""
        tokens = self.tokens(leaf)
        return self.removal(*self.draft.line_around(tokens[0].start)) if tokens else ()

    def require(self, leaf: Text) -> Edits:
        """Make the optional part that holds the text a required one."""
        return ()

    def keeping_value(self, edit: Edit, tokens: list[Span]) -> Edits:
        """The edit, and where the words gave the value, a statement of the old one."""
        return (edit,)

    def edited(self, start: int, end: int, edit: Edit) -> str:
        """A stretch of the text as it reads after an edit inside it."""
        at = self.draft.offset(edit.position)
        return self.text[start:at] + edit.new + self.text[at + len(edit.old) : end]

    def escaped(self, wording: str, offset: int) -> str:
        return wording

    def scope(self, offset: int) -> Span:
        """Where a text that is said to start at `offset` must lie."""
        return Span(*self.draft.line_around(offset))

    def tokens(self, leaf: Text) -> list[Span]:
        """Where each of the text's words is typed; nothing if that is not certain."""
        if not leaf.position or not leaf.text.strip():
            return []
        offset = self.draft.offset(leaf.position)
        typed = (
            re.escape(token).replace("'", "(?:''?|&apos;)").replace(r"\&", "&(?:amp;)?")
            for token in leaf.text.split()
        )
        pattern = re.compile(r"(?<!\w)(" + r')[\s"]+('.join(typed) + r")(?!\w)")
        found = list(pattern.finditer(self.text, offset, self.scope(offset).end))
        if not found or (found[1:] and self.text[offset : found[0].start()].strip("\"' \t\n")):
            return []
        return [Span(*found[0].span(number + 1)) for number in range(pattern.groups)]

    def removal(self, start: int, end: int) -> Edits:
        """With its lines, if nothing else stands on them."""
        first, last = self.draft.line_around(start)[0], self.draft.line_around(end)[1]
        if not (self.text[first:start] + self.text[end:last]).strip():
            start, end = first, min(last + 1, len(self.text))
        return (self.draft.edit(start, end, ""),)

    def removal_from_list(self, items: Sequence[Span], signs: Sequence[int], number: int) -> Edits:
        """An item and one of the separators at `signs`. A comment between them stays."""
        item, sign = items[number], signs[max(number - 1, 0)]
        if number and not self.text[items[number - 1].end : item.start].strip(" \t|,"):
            return self.removal(items[number - 1].end, item.end)
        if not number and not self.text[item.end : items[1].start].strip(" \t\n|,"):
            return self.removal(item.start, items[1].start)
        if number < len(signs) and "\n" not in self.text[item.end : signs[number]]:
            sign = signs[number]
        first, second = sorted([item, Span(sign, sign + 1)])
        if not self.text[first.end : second.start].strip():
            return self.removal(first.start, second.end)
        return self.removal(*first) + self.removal(*second)


def _changed(typed: list[str], new: Words) -> tuple[int, int, str]:
    """The tokens that do not stay, and their replacement in their letter case and punctuation."""
    start, end = 0, len(typed)
    while start < end and (same := split_words(typed[start])) == new[: len(same)]:
        start, new = start + 1, new[len(same) :]
    while start < end and (same := split_words(typed[end - 1])) == new[len(new) - len(same) :]:
        end, new = end - 1, new[: len(new) - len(same)]
    wording = in_case_of(" ".join(typed), new, start == 0)
    signs = _SIGNS_AROUND.fullmatch(" ".join(typed[start:end]))
    return start, end, f"{signs[1]}{wording}{signs[3]}" if signs and wording else wording


def in_case_of(model: str, words: Words, is_first: bool = True) -> str:
    """The words in capitals, in title case or as a sentence, like the model."""
    text, initials = " ".join(words), [token[0] for token in model.split() if token[0].isalpha()]
    if model.isupper() and len(model) > 3:
        return text.upper()
    if initials and all(map(str.isupper, initials)) and model[-1] not in ".!?":
        return " ".join(word.capitalize() for word in words)
    return text.capitalize() if is_first and model[:1].isupper() else text
