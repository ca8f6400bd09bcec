"""Reads what a tag assigns, without running it."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

# Stands for the name of the rule that was matched last.
LATEST = "$$"

_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
# Scanning also takes a string that is never closed, so that it reads no text twice.
_OPENED_STRING = r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
_PATH = r"(?:[^\W\d]|\$)[\w$]*+(?:\.[\w$]+)*+"
_COMMENT = re.compile(rf"({_OPENED_STRING})|//[^\n]*|/\*.*?(?:\*/|$)", re.S)
_INDEX = re.compile(r"""(?<=[\w$])\[\s*["']([\w$]+)["']\s*]""")
# In Sun's dialect `$` is the rule that was matched last.
_LATEST = re.compile(r"\b(?:rules|meta)\.latest\(\s*\)|(?<![\w$])\$\.\$(?:value|tokens)")
_OWN_WORDS = re.compile(r"meta\.current\(\s*\)\.text|(?<![\w.$])(\$\._?text|SWI_literal)|\$tokens")
_TOKEN = re.compile(rf"{_OPENED_STRING}|{_PATH}|\d[\w.]*|\n|\S")
_EMPTY = re.compile(r"""new (Object|Array|String)(\(\))?|\{\}|\[\]|""|''|null|undefined""")
# Names for a rule's whole value in SISR, its drafts, and Microsoft's, Nuance's and Sun's dialects.
_WHOLE_VALUE = ("out", "$", "this", "_value", "$value", "SWI_meaning")
_PLUMBING = ("+", "(", ")", '""', "''", "parseInt", "parseFloat", "Number", "String")


class Assignment(NamedTuple):
    """`slot` is a property path, empty for the whole value of the rule."""

    slot: str
    value: str = ""
    # The rules whose values go into the slot, each with the property that is taken.
    reads: tuple[tuple[str, str], ...] = ()
    overwrites: bool = False


def literal(text: str) -> list[Assignment]:
    text = " ".join(text.split())
    value = text[1:-1] if re.fullmatch(_STRING, text) else text
    return [Assignment("", value)] if value else []


def reads_own_words(script: str) -> bool:
    return bool(_OWN_WORDS.search(script))


def is_script(text: str) -> bool:
    return bool(re.search(r"[=(]|\$\$|\brules\.|^\s*(var\s|/[/*]|\$[^\W\d])", text))


def assignments(script: str, rules: Collection[str]) -> list[Assignment]:
    """`rules` were matched before the tag. Text that is no script is a literal."""
    if not is_script(script):
        return literal(script.strip().removesuffix(";"))
    script = _COMMENT.sub(lambda match: match[1] or " ", script)
    script = _LATEST.sub(LATEST, _INDEX.sub(r".\1", script))
    found: list[Assignment] = []
    for tokens in _split(_TOKEN.findall(script), ";\n"):
        if tokens[0] == "var" and "=" not in tokens:
            continue
        tokens = tokens[tokens[0] == "var" :]
        if tokens[1:2] == ["="] and tokens[2:3] != ["="]:
            found += _assign(_slot(tokens[0]), tokens[2:], rules, overwrites=True)
        elif tokens[1:3] == ["+", "="]:
            found += _assign(_slot(tokens[0]), tokens[3:], rules)
        elif tokens[0].endswith(".push"):
            found += _assign(_slot(tokens[0].removesuffix(".push")), tokens[2:-1], rules)
        else:
            found += _assign("", tokens, rules)
    return found


def _split(tokens: list[str], separators: str) -> Iterator[list[str]]:
    """Split outside brackets. A line that ends in an operator goes on."""
    part: list[str] = []
    depth = 0
    for token in tokens:
        depth += (token in "([{") - (token in ")]}")
        if token in separators and depth <= 0 and part and part[-1] not in "=+-*/,?:":
            yield part
            part = []
        elif token != "\n" and (part or token not in separators):
            part.append(token)
    if part:
        yield part


def _assign(
    slot: str, tokens: list[str], rules: Collection[str], overwrites: bool = False
) -> Iterator[Assignment]:
    source = _source(tokens)
    if _EMPTY.fullmatch(source) or reads_own_words(source):
        return
    if tokens[:1] == ["{"] and tokens[2:3] == [":"] and tokens[-1] == "}":
        for entry in _split(tokens[1:-1], ","):
            key = entry[0].strip("\"'")
            yield from _assign(join_path(slot, key), entry[2:], rules, overwrites)
        return
    reads, rest = [], []
    for token in tokens:
        if read := _read(token, rules):
            reads.append(read)
        elif re.fullmatch(_PATH, token) and _slot(token.removesuffix(".concat")) == slot:
            overwrites = False
        elif token not in _PLUMBING:
            rest.append(token)
    # What is computed stands as its own source text: equal scripts mean the same, others differ.
    is_plain = len(set(reads)) == len(reads) and len(rest) <= (0 if reads else 1)
    value = "".join(rest) if is_plain else source
    if is_plain and re.fullmatch(_STRING, value):
        value = " ".join(value[1:-1].split())
    if value or reads:
        yield Assignment(slot, value, tuple(reads), overwrites)


def _source(tokens: list[str]) -> str:
    """The tokens in one spelling, whatever their spacing and quotation marks."""
    spelled = (f'"{t[1:-1]}"' if len(t) > 1 and t[0] == "'" else t for t in tokens)
    return "".join(f"{token} " if token == "new" else token for token in spelled)


def _read(token: str, rules: Collection[str]) -> tuple[str, str] | None:
    """`rules.city`, `$city`, `city.name`, `meta.city.text` and `$$` all read a rule."""
    first, _, rest = token.partition(".")
    if first in ("rules", "meta") and rest:
        name, _, rest = rest.partition(".")
    else:
        name = first if first == LATEST else first.removeprefix("$")
    return (name, "" if rest in ("text", "_text") else _slot(rest)) if name in rules else None


def _slot(path: str) -> str:
    return ".".join(part for part in path.split(".") if part not in _WHOLE_VALUE)


def join_path(*parts: str) -> str:
    return ".".join(filter(None, parts))
