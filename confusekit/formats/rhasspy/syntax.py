"""Parses one line of Rhasspy's template language."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from confusekit.errors import InputError, Position
from confusekit.files.nodes import MAX_DEPTH

Kind = Literal["word", "wildcard", "rule", "slot", "range", "sequence", "choice", "output", "tag"]

_PLAIN = r"[^][(){}<>|\s]"
_TOKEN = re.compile(
    rf"""(?P<sign>[][()|])
    | <(?P<rule>[^<>]*)>
    | \{{(?P<tag>[^{{}}]*)\}}
    | :(?P<output>\([^()]*\)|(?:(?!!){_PLAIN})*)
    | (?P<converter>!{_PLAIN}*)
    | (?P<word>(?:(?![:!]){_PLAIN})+)
    | (?P<stray>\S)""",
    re.VERBOSE,
)
RANGE = re.compile(r"(?:\$rhasspy/number,)?(-?\d{1,18})(?:\.\.|,)(-?\d{1,18})(?:,(\d{1,18}))?")
_CLOSER = {"(": ")", "[": "]"}


@dataclass(frozen=True, eq=False, slots=True)
class Part:
    """An `output` replaces what its item puts out by `text`; a `tag` names that as a slot."""

    kind: Kind
    text: str
    position: Position
    items: "tuple[Part, ...]" = ()


def parse_line(text: str, start: Position) -> Part:
    # For each open bracket: its sign, and its alternatives so far.
    stack: list[tuple[str, list[list[Part]]]] = [("", [[]])]
    for token in _TOKEN.finditer(text):
        position = start._replace(column=start.column + token.start())
        kind, row = token.lastgroup or "", stack[-1][1][-1]
        content = token[kind]
        if kind == "word":
            row.append(_word(content, position))
        elif kind == "rule":
            row.append(Part("rule", content.strip(), position))
        elif kind == "output":
            is_attached = row and not text[token.start() - 1].isspace()
            said = row.pop() if is_attached else Part("sequence", "", position)
            row.append(_with_output(said, content))
        elif kind == "tag":
            slot, colon, value = content.partition("!")[0].partition(":")
            if not row or not slot.strip():
                raise InputError(f"the tag {token[0]} needs a name, and words before it", position)
            said = _with_output(row.pop(), value) if colon else row.pop()
            row.append(Part("tag", slot.strip(), position, (said,)))
        elif content == "|":
            stack[-1][1].append([])
        elif content in _CLOSER:
            stack.append((content, [[]]))
            if len(stack) > MAX_DEPTH:
                raise InputError(f"nesting is over the limit of {MAX_DEPTH} levels", position)
        elif content == _CLOSER.get(stack[-1][0]):
            opener, rows = stack.pop()
            stack[-1][1][-1].append(_group([*rows, []] if opener == "[" else rows, position))
        elif kind != "converter":
            raise InputError(f"unbalanced template: unexpected {content!r} in {text!r}", position)
    if len(stack) > 1:
        raise InputError(f"unbalanced template: {stack[-1][0]!r} is not closed in {text!r}", start)
    return _group(stack[0][1], start)


def _word(text: str, position: Position) -> Part:
    if RANGE.fullmatch(text) and (".." in text or text[0] == "$"):
        return Part("range", text, position)
    if text[0] == "$" and text[1:]:
        return Part("slot", text[1:], position)
    return Part("wildcard" if text == "*" else "word", text, position)


def _with_output(said: Part, output: str) -> Part:
    return Part("output", " ".join(output.strip("() ").split()), said.position, (said,))


def _group(rows: list[list[Part]], position: Position) -> Part:
    empty = Part("sequence", "", position)
    items = tuple(row[0] if len(row) == 1 else replace(empty, items=tuple(row)) for row in rows)
    return items[0] if len(items) == 1 else Part("choice", "", position, items)
