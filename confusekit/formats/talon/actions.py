"""The action of a Talon command, in a form that is the same however the action was typed."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from confusekit.formats.talon.files import STRING, unquote
from confusekit.grammar.model import Command
from confusekit.grammar.tree import Expression, Rule, Slot, Text, Value, children

# `key` takes its argument without quotes, so a # or a quotation mark in there is a key.
_KEYS = rf"key\((?!\s*(?:{STRING})\s*\))(?:.*?\)(?=[ \t]*(?:#|\n|\Z))|.*)"
_TOKEN = re.compile(rf"""{_KEYS}|{STRING}|["'#].*|[\w.]+|\n|\S""")
_DEFAULT = re.compile(rf"\b(\w+) or (-?\d+\b|{STRING})")
_NAME = re.compile(rf"{STRING}|(?<![\w.])\w+(?![\w(.])")
_INSERTION = re.compile(r'insert\((?:"((?:\\.|[^"\\])*)"|(\w+)(?: or "")?)\)')
_LITERAL = rf"(-?\d+|{STRING})"
# An old name of a command shows this notice, and then does what the new name does.
_NOTICE = "user.deprecate_command("
_ARGUMENT_OF = {"key()": "keys", "insert()": "text"}
# The first call's name, with the first letter of a text that it is given.
_OPENING = re.compile(r'^[^(]*(?:\("\w)?')
_HOLE = re.compile("\0(\\d+)\0")


class Action(NamedTuple):
    # The script with a numbered hole for each variable, since only their values count.
    shape: str
    # The variables that it reads, in the order of the holes.
    variables: tuple[str, ...]
    # What stands in for a variable that is not spoken.
    defaults: dict[str, str]
    is_deprecated: bool


class Script(NamedTuple):
    """What all actions of one shape are called, and the slots that their variables fill."""

    text: str
    slots: tuple[str, ...]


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
    text = "; ".join(_join_texts(_join_keys(kept, variables), variables)) or "skip()"
    read: dict[str, int] = {}

    def hole(match: re.Match[str]) -> str:
        name = match[0]
        if name[0] in "\"'":
            return re.sub(r"\{[^{}]*\}", lambda field: _NAME.sub(hole, field[0]), name)
        variable = name if name in variables else re.sub(r"_(list|\d+)$", "", name)
        if variable not in variables:
            return name
        return f"\0{read.setdefault(variable, len(read))}\0{name.removeprefix(variable)}"

    shape = _NAME.sub(hole, text) if variables else text
    defaults = (
        {name: unquote(value) for name, value in _DEFAULT.findall(text)} if " or " in text else {}
    )
    return Action(shape, tuple(read), defaults, kept != statements)


def name_scripts(actions: Iterable[Action]) -> dict[str, Script]:
    """By shape. `key(letter)` and `key(symbol)` are one script, which is called `key(keys)`."""
    spellings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for action in actions:
        spellings[action.shape][action.variables] += 1
    return {shape: _script(shape, counts) for shape, counts in spellings.items()}


def _script(shape: str, spellings: Counter[tuple[str, ...]]) -> Script:
    slots = min(spellings, key=lambda names: (-spellings[names], len("".join(names)), names))
    if len(spellings) > 1 and (argument := _ARGUMENT_OF.get(_HOLE.sub("", shape))):
        slots = (argument,)
    return Script(_HOLE.sub(lambda hole: slots[int(hole[1])], shape), slots)


def unify_calls(commands: list[Command], scripts: dict[str, Script]) -> list[Command]:
    """Give `go("up", 2)` the meaning of `go(way, count)` where those can have these values."""
    shapes = {script.text: shape for shape, script in scripts.items() if script.slots}
    lists: dict[str, dict[tuple[str, int], tuple[Value, ...]]] = {}
    for command in commands:
        for slot in _slots_in(command.body) if command.intent in shapes else ():
            lists.setdefault(command.intent, {})[slot.name, id(slot.values)] = slot.values
    by_opening: dict[str, list[str]] = {}
    for intent in lists:
        opening = _OPENING.findall(_HOLE.sub("", shapes[intent].partition("{")[0]))[0]
        by_opening.setdefault(opening, []).append(intent)

    @cache
    def values(intent: str, slot: str) -> set[str]:
        return {
            v.value for (name, _), found in lists[intent].items() if name == slot for v in found
        }

    def unified(command: Command) -> Command:
        call, opening = command.intent.partition("(")[0], _OPENING.findall(command.intent)[0]
        for intent in (*by_opening.get(opening, ()), *by_opening.get(call, ())):
            names = scripts[shapes[intent]].slots
            match = _pattern(shapes[intent]).fullmatch(command.intent)
            if match and len(match.groups()) == len(names):
                found = zip(names, match.groups(), strict=True)
                slots = tuple((name, unquote(text)) for name, text in found if text)
                if slots and all(value in values(intent, name) for name, value in slots):
                    return replace(command, intent=intent, fixed_slots=slots)
        return command

    return [command if command.intent in shapes else unified(command) for command in commands]


def _slots_in(node: Expression) -> list[Slot]:
    """Those in a capture that refers to itself aside."""
    if isinstance(node, Slot):
        return [node]
    inner = () if isinstance(node, Rule) else children(node)
    return [slot for child in inner if not isinstance(child, Text) for slot in _slots_in(child)]


@lru_cache(4096)
def _pattern(shape: str) -> re.Pattern[str]:
    """Matches the script with a value in place of each argument and each field of a text."""
    if _HOLE.sub("", shape) == "key()":
        return re.compile(r"key\((.+)\)")
    argument = rf"(?<=[( ])\0\d+\0(?: or (?:-?\d+|{STRING}))?(?=[,)])"
    # A key such as ctrl-a reads best as it is, and many fields would take long to match.
    field = r"\{\0\d+\0\}" if not shape.startswith("key(") and shape.count("{") <= 3 else "(?!)"
    pieces = (map(re.escape, re.split(field, part)) for part in re.split(argument, shape))
    return re.compile(_LITERAL.join(map('([^"]*?)'.join, pieces)))


def _plain(token: str, variables: Collection[str]) -> str:
    if token.startswith("key("):
        return f"key({' '.join(token[4:-1].split()).removeprefix('user.')})"
    if token[0] in "\"'" and len(token) > 1:
        text = unquote(token).replace("{user.", "{")
        return '"' + text.replace('"', '\\"').replace("\n", "\\n") + '"'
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


def _join_texts(statements: list[str], variables: Collection[str]) -> list[str]:
    """`insert("cd ")` then `insert(path)` is `insert("cd {path}")`."""
    joined: list[str] = []
    last = None
    for line in statements:
        match = _INSERTION.fullmatch(line)
        text = match and (f"{{{match[2]}}}" if match[2] in variables else match[1])
        if text is not None and last is not None:
            text = last + text
            joined[-1] = f'insert("{text}")'
        else:
            joined.append(line)
        last = text
    return joined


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
