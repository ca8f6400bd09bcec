"""YAML, JSON and Python data as nodes that keep each scalar's text and position."""

import difflib
import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from confusekit.errors import InputError, Position
from confusekit.files.text import read_text

MAX_DEPTH = 100
MAX_ALIASED_NODES = 1_000_000
QUOTE_ADVICE = "put a template that starts with [, { or another sign in quotes"
_TOO_DEEP = f"nesting is over the limit of {MAX_DEPTH} levels"
_ADVICE = (
    (re.compile(r" *\t"), "indent with spaces"),
    (re.compile(r"```"), "remove the Markdown fence"),
    (re.compile(r"""\s*(- +|[^\s"'#][^:]*: +)[\[{*%@&]"""), QUOTE_ADVICE),
)


@dataclass(frozen=True, slots=True)
class Node:
    """Text, a list or a mapping. The accessors refuse a node of another shape."""

    value: "str | list[Node] | dict[str, Node]"
    position: Position
    key_position: Position | None = None
    # Of text: its YAML tag, such as "!include", and whether it stands in quotes.
    tag: str = ""
    quoted: bool = False

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.position)

    def text(self) -> str:
        if not isinstance(self.value, str):
            raise self.error(f"expected text; {QUOTE_ADVICE}")
        return self.value

    def number(self) -> float:
        if not re.fullmatch(r"[-+]?(\d{1,18}(\.\d*)?|\.\d+)", self.text().strip()):
            raise self.error(f"expected a number, not {self.text()!r}")
        return float(self.text())

    def is_true(self) -> bool:
        return self.text().lower() in ("true", "yes", "on")

    def items(self) -> "list[Node]":
        """A list's items. Lone text is a list of one, and an empty value a list of none."""
        if isinstance(self.value, dict):
            raise self.error(f"expected a list; {QUOTE_ADVICE}")
        if isinstance(self.value, str):
            return [self] if self.value else []
        return self.value

    def mapping(self, keys: Collection[str] | None = None) -> "dict[str, Node]":
        """A mapping's entries. With `keys`, any other key is an error."""
        if self.value == "":
            return {}
        if not isinstance(self.value, dict):
            raise self.error("expected a mapping (name: value)")
        for key, node in self.value.items():
            if keys is not None and key not in keys:
                raise InputError(unknown("key", key, keys), node.key_position or node.position)
        return self.value

    def require(self, key: str) -> "Node":
        if key not in self.mapping():
            raise self.error(f"{key!r} is missing")
        return self.mapping()[key]


def unknown(kind: str, name: str, known: Collection[str]) -> str:
    """The message for a name that is not defined, with the likeliest correction."""
    close = difflib.get_close_matches(name.lower(), list(known), n=1)
    if close:
        return f"unknown {kind} {name!r}; did you mean {close[0]!r}?"
    choices = f"; expected {', '.join(known)}" if 0 < len(known) <= 12 else ""
    return f"unknown {kind} {name!r}{choices}"


def read_nodes(path: Path, last_key_wins: bool = False) -> Node:
    """Read a JSON file, or any other as YAML. A key given twice is an error by default."""
    text, file = read_text(path), str(path)
    try:
        is_json = path.suffix.lower() == ".json" or (not path.suffix and _JSON_START.match(text))
        events = _json_events(text, file) if is_json else _yaml_events(text, file)
        return _Composer(events, file, last_key_wins).document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error, text, file) from None
    except yaml.YAMLError as error:
        raise InputError(str(error).splitlines()[0], Position(file, 1)) from None


def nodes_from_data(data: object, name: str, depth: int = 0) -> Node:
    """Nodes for data built in Python; `name` stands where a file name would."""
    position = Position(name)
    if depth > MAX_DEPTH:
        raise InputError(_TOO_DEEP, position)
    if isinstance(data, Mapping):
        entries = {str(key): nodes_from_data(item, name, depth + 1) for key, item in data.items()}
        return Node(entries, position)
    if isinstance(data, list | tuple):
        return Node([nodes_from_data(item, name, depth + 1) for item in data], position)
    if isinstance(data, bool):
        return Node(str(data).lower(), position)
    return Node("" if data is None else str(data), position)


# What an event is ("text", "[", "{", "end" or "alias"), its text, its anchor and its position;
# then its tag, and whether it is quoted.
_Event = tuple[str, str, str | None, Position, str, bool]

_YAML_KINDS = {
    yaml.ScalarEvent: "text",
    yaml.SequenceStartEvent: "[",
    yaml.MappingStartEvent: "{",
    yaml.SequenceEndEvent: "end",
    yaml.MappingEndEvent: "end",
    yaml.AliasEvent: "alias",
}
_JSON_START = re.compile(r'[\s\[{]*[\[{]\s*"')
_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[][{}\n]|[^][{}\s,:]+')


def _yaml_events(text: str, file: str) -> Iterator[_Event]:
    # Events, unlike composed nodes, let the nesting limit apply before libyaml's stack overflows.
    event: Any
    for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        if kind := _YAML_KINDS.get(type(event)):
            position = Position(file, event.start_mark.line + 1, event.start_mark.column + 1)
            if kind == "text":
                quoted = event.style in ("'", '"')
                yield kind, event.value, event.anchor, position, event.tag or "", quoted
            else:
                yield kind, "", getattr(event, "anchor", None), position, "", False


def _json_events(text: str, file: str) -> Iterator[_Event]:
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg}", Position(file, error.lineno)) from None
    except RecursionError:
        raise InputError(_TOO_DEEP, Position(file, 1)) from None
    line, line_start = 1, 0
    for match in _JSON_TOKEN.finditer(text):
        token = match.group()
        if token == "\n":
            line, line_start = line + 1, match.end()
            continue
        position = Position(file, line, match.start() - line_start + 1)
        if token in ("[", "{", "]", "}"):
            yield token if token in "[{" else "end", "", None, position, "", False
        elif token[0] == '"':
            yield (
                "text",
                json.loads(token).encode(errors="replace").decode(),
                None,
                position,
                "",
                True,
            )
        else:
            yield "text", "" if token == "null" else token, None, position, "", False


class _Composer:
    def __init__(self, events: Iterator[_Event], file: str, last_key_wins: bool) -> None:
        self.events, self.file, self.last_key_wins = events, file, last_key_wins
        self.anchors: dict[str, tuple[Node, int]] = {}
        self.size = self.aliased = 0

    def document(self) -> Node:
        documents = [node for event in self.events if (node := self.node(event, 0)).value != ""]
        if len(documents) > 1:
            raise documents[1].error("a second YAML document starts here; use one a file")
        return documents[0] if documents else Node("", Position(self.file, 1))

    def node(self, event: _Event, depth: int) -> Node:
        kind, text, anchor, position, tag, quoted = event
        if depth > MAX_DEPTH:
            raise InputError(_TOO_DEEP, position)
        if kind == "alias":
            return self.alias(anchor, position)
        size_before = self.size
        self.size += 1
        if kind == "text":
            node = Node(text, position, None, tag, quoted)
        else:
            children = []
            while (event := next(self.events))[0] != "end":
                children.append(self.node(event, depth + 1))
            node = Node(
                children if kind == "[" else _pair_up(children, self.last_key_wins), position
            )
        if anchor:
            self.anchors[anchor] = node, self.size - size_before
        return node

    def alias(self, anchor: str | None, position: Position) -> Node:
        if anchor not in self.anchors:
            raise InputError(f"unknown alias *{anchor}; {QUOTE_ADVICE}", position)
        node, size = self.anchors[anchor]
        self.size += size
        self.aliased += size
        if self.aliased > MAX_ALIASED_NODES:
            raise InputError(
                f"aliases expand past the limit of {MAX_ALIASED_NODES:,} values", position
            )
        return node


def _pair_up(children: list[Node], last_key_wins: bool) -> dict[str, Node]:
    entries: dict[str, Node] = {}
    merged: dict[str, Node] = {}
    for key, node in zip(children[::2], children[1::2], strict=True):
        name = key.text()
        if name == "<<":
            for other in node.value if isinstance(node.value, list) else [node]:
                merged = other.mapping() | merged
        elif name in entries and not last_key_wins:
            first = entries[name].key_position or node.position
            raise key.error(f"duplicate key {name!r}, first given on line {first.line}")
        else:
            entries[name] = Node(node.value, node.position, key.position, node.tag, node.quoted)
    return merged | entries


def _syntax_error(error: yaml.MarkedYAMLError, text: str, file: str) -> InputError:
    lines = text.split("\n")
    places = [mark.line for mark in (error.problem_mark, error.context_mark) if mark] or [0]
    problem = f"not valid YAML: {error.problem}"
    if "nesting" in problem:
        return InputError(_TOO_DEEP, Position(file, places[0] + 1))
    for pattern, advice in _ADVICE:
        for place in places:
            if pattern.match(lines[min(place, len(lines) - 1)]):
                return InputError(f"{problem}; {advice}", Position(file, place + 1))
    return InputError(problem, Position(file, places[0] + 1))
