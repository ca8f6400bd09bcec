"""The action of a Talon command, in a form that is the same however the action was typed."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from confusekit.formats.talon.files import STRING, Declaration, unquote
from confusekit.grammar.model import Command
from confusekit.grammar.tree import Slot, nodes_under

MAX_INTENT_LENGTH = 80

# `key` takes its argument without quotes, so a # or a quotation mark in there is a key.
_KEYS = rf"key\((?!\s*(?:{STRING})\s*\))(?:.*?\)(?=[ \t]*(?:#|\n|\Z))|.*)"
_TOKEN = re.compile(rf"""{_KEYS}|{STRING}|["'#].*|[\w.]+|\n|\S""")
_CALL = re.compile(rf"([\w.]+)\((\w+|{STRING})\)")
_DEFAULT = re.compile(rf"\b(\w+) or (\d+\b|{STRING})")
# An old name of a command shows this notice, and then does what the new name does.
_NOTICE = "user.deprecate_command("
_ARGUMENT = "value"


class Action(NamedTuple):
    intent: str
    # The variables that the action reads, each with what stands in when it is not spoken.
    defaults: dict[str, str | None]
    # The name that the intent gives to its one variable, if that is not the variable's own.
    argument: str = ""

    def slot_of(self, variable: str) -> str | None:
        return (self.argument or variable) if variable in self.defaults else None


def read_action(script: str, variables: Collection[str]) -> Action:
    """`variables` are the last parts of the names of the rule's lists and captures."""
    lines: list[list[str]] = [[]]
    for token, following in pairwise([*_TOKEN.findall(script), ""]):
        if token == "\n":
            lines.append([])
        elif token[0] != "#":
            lines[-1].append(_plain(token, () if following == "(" else variables))
    statements = [_statement(tokens) for tokens in lines if tokens]
    kept = [line for line in statements if not line.startswith(_NOTICE)] or statements
    text = "; ".join(_join_keys(kept, variables)) or "skip()"
    defaults = {name: unquote(value) for name, value in _DEFAULT.findall(text)}
    names = {re.sub(r"_(list|\d+)$", "", name) for name in re.findall(r"\w+", text)}
    names.update(re.findall(r"\w+", text))
    return Action(_shortened(text), {v: defaults.get(v) for v in variables if v in names})


def unify_arguments(actions: dict[Declaration, Action]) -> dict[Declaration, Action]:
    """`key(letter)` and `key(symbol)` are one action, `key(value)`: only the value counts."""
    calls = {
        declaration: call
        for declaration, action in actions.items()
        if (call := _CALL.fullmatch(action.intent)) and [*action.defaults] == [call[2]]
    }
    spellings = Counter(function for function, _ in {call.groups() for call in calls.values()})
    return actions | {
        declaration: actions[declaration]._replace(
            intent=f"{call[1]}({_ARGUMENT})", argument=_ARGUMENT
        )
        for declaration, call in calls.items()
        if spellings[call[1]] > 1
    }


def unify_calls(commands: list[Command]) -> tuple[Command, ...]:
    """Give `go("up")` the meaning of `go(direction)` where that list has the value `up`.

    `insert` is left as written: any text is likely to be in some list.
    """
    calls = {c: call for c in commands if (call := _CALL.fullmatch(c.intent))}
    literal = {call[1] for call in calls.values() if call[2][0] == '"'} - {"insert"}
    general: dict[tuple[str, str], tuple[str, str]] = {}
    for command, call in calls.items():
        for node in nodes_under([command.body]) if call[1] in literal else ():
            if isinstance(node, Slot) and node.name == call[2]:
                for value in node.values:
                    general.setdefault((call[1], value.value), (command.intent, node.name))
    unified = {}
    for command, call in calls.items():
        if call[2][0] == '"' and (found := general.get((call[1], unquote(call[2])))):
            slots = ((found[1], unquote(call[2])),)
            unified[command] = replace(command, intent=found[0], fixed_slots=slots)
    return tuple(unified.get(command, command) for command in commands)


def _plain(token: str, variables: Collection[str]) -> str:
    if token.startswith("key("):
        return f"key({' '.join(token[4:-1].split())})"
    if token[0] in "\"'" and len(token) > 1:
        return '"' + unquote(token).replace('"', '\\"').replace("\n", "\\n") + '"'
    name = token.removeprefix("user.")
    return name if name in variables else token


def _statement(tokens: list[str]) -> str:
    if tokens[0][0] == '"':
        tokens = ["insert", "(", *tokens, ")"]
    if len(tokens) == 4 and tokens[2][0] == '"':
        name, text = tokens[0].removeprefix("auto_"), unquote(tokens[2])
        if name in ("insert", "key") and re.fullmatch(r"\{\w+\}", text):
            return f"{name}({text[1:-1]})"
        if name == "key":
            return f"key({' '.join(text.split())})"
    pieces = []
    for before, token in pairwise(["(", *tokens]):
        is_call = token == "(" and before[-1].isalnum()
        pieces.append(token if before == "(" or token in ",)" or is_call else f" {token}")
    return "".join(pieces).removeprefix("auto_" if tokens[0] == "auto_insert" else "")


def _join_keys(statements: list[str], variables: Collection[str]) -> list[str]:
    """`key(a)` then `key(b)` is `key(a b)`. A variable must stand alone to be one."""
    runs: list[list[str]] = []
    in_run = False
    for line in statements:
        is_keys = line.startswith("key(") and line[4:-1] not in variables
        if not (is_keys and in_run):
            runs.append([])
        runs[-1].append(line)
        in_run = is_keys
    return [f"key({' '.join(k[4:-1] for k in run)})" if run[1:] else run[0] for run in runs]


def _shortened(text: str) -> str:
    if len(text) <= MAX_INTENT_LENGTH:
        return text
    return f"{text[: MAX_INTENT_LENGTH - 12]}... {hashlib.sha256(text.encode()).hexdigest()[:8]}"
