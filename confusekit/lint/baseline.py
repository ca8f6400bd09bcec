"""The file of known problems: JSON, sorted, one entry a line."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import TypeAlias

from confusekit.automata.shared_texts import TextSet
from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, read_nodes
from confusekit.files.text import write_whole
from confusekit.lint.known import Known
from confusekit.lint.results import Identity, canonical

# Hidden, so that it is not taken for a grammar when it lies in a grammar's folder.
DEFAULT_NAME = ".confusekit-baseline.json"
FORMAT_VERSION = 2
_VERSION_KEY = "confusekit_baseline"
# More shared texts are written as the states of their acceptor.
_TEXTS_LISTED = 20
# A file that is not named .json is read as YAML, which does not allow these unescaped.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
# Several pairs of words are written as each word with its rivals. No word holds a semicolon.
_OR = ";"
_KEYS = ("words", "like", "between", "within", "texts", "states", "wildcard")

# By the name of the grammar.
Baseline: TypeAlias = dict[str, Known]


def read_baseline(path: Path) -> Baseline:
    """Format 2 only adds kinds of entry, so one reader serves both."""
    root = read_nodes(path)
    if root.value == "":
        return {}
    if not isinstance(root.value, dict) or _VERSION_KEY not in root.value:
        raise InputError("not a baseline from `confusekit check`", Position(str(path), 1))
    version = root.require(_VERSION_KEY)
    if version.number() not in range(1, FORMAT_VERSION + 1):
        raise version.error(
            f"has format version {version.text()}, and this confusekit reads up to "
            f"{FORMAT_VERSION}; upgrade confusekit"
        )
    root.mapping([_VERSION_KEY, "grammars"])
    baseline = {}
    for name, entries in root.require("grammars").mapping().items():
        baseline[name] = known = Known()
        for entry in entries.items():
            _read_entry(entry, known)
    return baseline


def _read_entry(node: Node, known: Known) -> None:
    fields = node.mapping()
    for kind in ("guessed", "slot"):
        if kind in fields:
            identity = Identity(kind, canonical([node.mapping([kind])[kind].text()]))
            known.identities[identity] = node.position
            return
    if "untagged" in fields:
        for pair in _pairs(node.mapping(["untagged"])["untagged"]):
            known.identities[Identity("untagged", pair)] = node.position
        return
    if "vocabulary" in fields:
        words = node.mapping(["vocabulary"])["vocabulary"].text().split()
        known.vocabulary = {*words, *(known.vocabulary or ())}
        return
    if "commands" in fields:
        for label, said in node.mapping(["commands"])["commands"].mapping().items():
            known.commands[label] = [tuple(text.split()) for text in _texts(said)]
        return
    node.mapping(_KEYS)
    if "wildcard" in fields:
        for pair in _pairs(fields["wildcard"]):
            known.identities[Identity("wildcard", (), pair)] = node.position
        return
    if "like" in fields:
        rivals = fields["like"].mapping().items()
        spans = [canonical((word, one)) for word, some in rivals for one in some.text().split(_OR)]
    else:
        spans = _pairs(node.require("words")) or [()]
    commands = _pairs(fields["between"]) if "between" in fields else []
    commands += [(label, label) for label in _texts(fields["within"])] if "within" in fields else []
    if not commands:
        raise node.error("expected two words, or none, between two intents")
    identities = [Identity("confusion", words, pair) for words in spans for pair in commands]
    known.identities |= dict.fromkeys(identities, node.position)
    if "texts" in fields:
        texts = TextSet.of(tuple(text.split()) for text in _texts(fields["texts"]))
        known.texts |= dict.fromkeys(identities, texts)
    if "states" in fields:
        known.texts |= dict.fromkeys(identities, _text_set(fields["states"]))


def _texts(node: Node) -> list[str]:
    return [item.text() for item in node.items()]


def _pairs(node: Node) -> list[tuple[str, ...]]:
    """None, one pair, or for each first part a list of second parts."""
    if isinstance(node.value, dict):
        return [canonical((a, b)) for a, some in node.value.items() for b in _texts(some)]
    pairs = [canonical(_texts(node))] if node.items() else []
    if any(len(pair) != 2 for pair in pairs):
        raise node.error("expected two words, or none, between two intents")
    return pairs


def _text_set(node: Node) -> TextSet:
    """Each state lists, for each state that it leads to, the words that lead there."""
    states: list[dict[str, int]] = [{}]
    for state in node.items():
        rows = state.mapping()
        if not all(target.isdecimal() and int(target) < len(states) for target in rows):
            raise state.error("a state must lead to earlier ones")
        states.append({w: int(to) for to, words in rows.items() for w in words.text().split(" ")})
    return TextSet(states)


def write_baseline(path: Path, baseline: Mapping[str, Known]) -> None:
    sections = (
        f"\n    {_json(name)}: ["
        + ",".join(f"\n      {_json(entry)}" for entry in _entries(baseline[name]))
        + "\n    ]"
        for name in sorted(baseline)
    )
    grammars = ",".join(sections)
    text = f'{{\n  "{_VERSION_KEY}": {FORMAT_VERSION},\n  "grammars": {{{grammars}\n  }}\n}}\n'
    write_whole(path, text)


def _entries(known: Known) -> Iterator[dict[str, object]]:
    commands_of: dict[tuple[str, ...], list[tuple[str, ...]]] = {}
    for identity in (ordered := sorted(known.identities)):
        if identity in known.texts:
            yield {"words": [], "between": identity.intents, **_shared(known.texts[identity])}
        elif identity.kind == "confusion":
            commands_of.setdefault(identity.words, []).append(identity.intents)
    # The numbers of a list set the same values apart in each command that uses it.
    words_of: dict[tuple[tuple[str, ...], ...], list[tuple[str, ...]]] = {}
    for words, commands in commands_of.items():
        if not words:
            yield {"words": [], **_commands(commands)}
            continue
        within = tuple(pair for pair in commands if pair[0] == pair[1])
        for some in filter(None, (within, tuple(pair for pair in commands if pair[0] != pair[1]))):
            words_of.setdefault(some, []).append(words)
    for some, spans in words_of.items():
        if len(spans) == 1:
            yield {"words": spans[0], **_commands(some)}
            continue
        rivals = groupby(spans, lambda pair: pair[0])
        like = {word: _OR.join(pair[1] for pair in pairs) for word, pairs in rivals}
        yield {"like": like, **_commands(some)}
    for kind, words, intents in ordered:
        if kind != "confusion":
            yield {kind: intents or (words if words[1:] else words[0])}
    for _, labels in groupby(sorted(known.commands), lambda label: label[:2]):
        yield {"commands": {label: list(map(" ".join, known.commands[label])) for label in labels}}
    if known.vocabulary is not None:
        for _, row in groupby(sorted(known.vocabulary) or [""], lambda word: word[:1]):
            yield {"vocabulary": " ".join(row)}


def _commands(pairs: Sequence[tuple[str, ...]]) -> dict[str, object]:
    within = [a for a, b in pairs if a == b]
    apart = [(a, b) for a, b in pairs if a != b]
    by_first = {a: [b for _, b in some] for a, some in groupby(apart, lambda pair: pair[0])}
    between = apart[0] if len(apart) == 1 else by_first
    return {key: value for key, value in (("between", between), ("within", within)) if value}


def _shared(texts: TextSet) -> dict[str, object]:
    if texts.count <= _TEXTS_LISTED:
        return {"texts": sorted(map(" ".join, texts))}
    states = []
    for state in texts.states[1:]:
        rows = groupby(sorted(state, key=lambda word: (state[word], word)), state.__getitem__)
        states.append({str(target): " ".join(words) for target, words in rows})
    return {"states": states}


def _json(data: object) -> str:
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return _UNSAFE.sub(lambda match: f"\\u{ord(match.group()):04x}", text)
