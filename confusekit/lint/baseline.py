"""The file of known problems: JSON, sorted, one identity a line."""

import json
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TypeAlias

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, read_nodes
from confusekit.files.text import write_whole
from confusekit.lint.results import Identity, canonical

# Hidden, so that it is not taken for a grammar when it lies in a grammar's folder.
DEFAULT_NAME = ".confusekit-baseline.json"
FORMAT_VERSION = 1
_VERSION_KEY = "confusekit_baseline"
# A file that is not named .json is read as YAML, which does not allow these unescaped.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")

# For each grammar's name, its known problems and where the file lists them.
Baseline: TypeAlias = dict[str, dict[Identity, Position]]


def read_baseline(path: Path) -> Baseline:
    root = read_nodes(path)
    if root.value == "":
        return {}
    if not isinstance(root.value, dict) or _VERSION_KEY not in root.value:
        raise InputError("not a baseline from `confusekit check`", Position(str(path), 1))
    version = root.require(_VERSION_KEY)
    if version.number() != FORMAT_VERSION:
        raise version.error(
            f"has format version {version.text()}, and this confusekit reads {FORMAT_VERSION}; "
            "upgrade confusekit"
        )
    root.mapping([_VERSION_KEY, "grammars"])
    return {
        name: {_identity(entry): entry.position for entry in entries.items()}
        for name, entries in root.require("grammars").mapping().items()
    }


def write_baseline(path: Path, known: Mapping[str, Collection[Identity]]) -> None:
    sections = (
        f"\n    {_json(name)}: ["
        + ",".join(f"\n      {_json(_entry(identity))}" for identity in sorted(known[name]))
        + "\n    ]"
        for name in sorted(known)
    )
    grammars = ",".join(sections)
    text = f'{{\n  "{_VERSION_KEY}": {FORMAT_VERSION},\n  "grammars": {{{grammars}\n  }}\n}}\n'
    write_whole(path, text)


def _entry(identity: Identity) -> dict[str, object]:
    if identity.kind != "confusion":
        return {identity.kind: identity.words[0]}
    return {"words": identity.words, "between": identity.intents}


def _identity(node: Node) -> Identity:
    for kind in ("guessed", "slot"):
        if kind in node.mapping():
            return Identity(kind, canonical([node.mapping([kind])[kind].text()]))
    node.mapping(["words", "between"])
    words, intents = (
        canonical(item.text() for item in node.require(key).items()) for key in ("words", "between")
    )
    if len(words) not in (0, 2) or len(intents) != 2:
        raise node.error("expected two words, or none, between two intents")
    return Identity("confusion", words, intents)


def _json(data: object) -> str:
    text = json.dumps(data, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match.group()):04x}", text)
