"""Dragonfly grammars and Caster rules, read from their Python without running it."""

import copy
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from confusekit.errors import Position
from confusekit.files.text import read_keywords
from confusekit.formats.conditions import either, share_of_time
from confusekit.formats.dragonfly.caster import CasterRule, caster_rules
from confusekit.formats.dragonfly.contexts import Contexts, one_at_a_time, within
from confusekit.formats.dragonfly.elements import MOST_NUMBERS, Elements
from confusekit.formats.dragonfly.entries import Entries, Entry
from confusekit.formats.dragonfly.objects import RULES, Made, script_of
from confusekit.formats.python.project import Project, project_files
from confusekit.formats.python.source import place_of
from confusekit.formats.python.values import Class, Unknown
from confusekit.formats.registry import FolderClaim
from confusekit.formats.scripts import intent_of, note
from confusekit.formats.spoken_rule import references
from confusekit.formats.unknown_commands import kept_apart
from confusekit.grammar.context import ALWAYS, Context
from confusekit.grammar.model import Command, Grammar, ReadOptions
from confusekit.grammar.slots import SlotLists
from confusekit.grammar.tree import Text, spaced

_LIBRARIES = (
    "dragonfly",
    "aenea",
    "breathe",
    *(
        f"castervoice.lib.{name}"
        for name in ("actions", "const", "context", "control", "ctrl", "merge", "settings")
    ),
)
_HAS_RULES = re.compile(
    r"(?ms)\A(?=.*?^\s*(?:from|import)\s*(?:dragonfly|castervoice|aenea|breathe))"
    r"(?=.*?(?:(?:Mapping|Merge|Compound|Basic)Rule[(,)]|\.add_(?:rule|commands)\(|def get_rule\())"
)
# An action of these alone reads only the extras that it names.
_PLAIN_ACTIONS = {"Key", "Text", "Mouse", "Pause", "Repeat", "Paste"}
_REPEAT = re.compile(r' \* Repeat\((?:extra=)?"(\w+)"\)$')
_COUNT = "count"
_TIMES = f" * {_COUNT}"


class _Root(NamedTuple):
    rule: Any
    context: Context
    position: Position
    chains: bool = False
    # The name of a rule or grammar that is off until it is enabled.
    switch: str = ""


def claims(path: Path, text: str) -> bool:
    return path.suffix == ".py" and bool(_HAS_RULES.search(text))


def claim_folder(folder: Path, files: list[Path]) -> FolderClaim:
    code = project_files(files, _HAS_RULES)
    tests = [path for path in code if {"test", "tests"} & set(path.relative_to(folder).parts)]
    return FolderClaim([path for path in code if path not in tests], tests)


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    language = options.language_or(None)
    project = Project(paths, _LIBRARIES)
    # A setting has its default, and a copy of an element may be given another name.
    project.models |= dict.fromkeys(("Item", "dragonfly.Item"), lambda default, *_, **__: default)
    project.models["copy.copy"] = _copied
    modules = [project.load(path) for path in paths if _HAS_RULES.search(read_keywords(path))]
    caster = list(caster_rules(project, modules))
    contexts = Contexts((effect.value for effect in project.effects), options.context)
    entries = Entries()
    found = [
        (root, list(entries.of(root.rule, root.position, root.chains)))
        for root in _roots(project, caster, contexts, entries)
    ]
    elements = Elements(project.effects, options.slots(language), language)
    commands = [_command(entry, where, elements) for entry, where in _placed(found, contexts)]
    notes = (
        note("rules with commands that only running them would tell", map(str, entries.unread)),
        f"a range stands for its first {MOST_NUMBERS} numbers" if elements.cuts_a_range else "",
    )
    return Grammar(
        (*_named(commands), *_enabling(caster), *_unread(entries.unread, options, language)),
        language,
        "Caster" if caster else "Dragonfly",
        meaning="the action with the values of its extras",
        notes=tuple(filter(None, notes)),
    )


def _roots(
    project: Project, caster: list[CasterRule], contexts: Contexts, entries: Entries
) -> Iterator[_Root]:
    """The rules that an engine is given; then any that those did not lead to."""
    for found in caster:
        context = contexts.of(found.details.value)
        yield _Root(found.rule.value, context, found.position, found.chains, found.switch)
    disabled = {e.target.parent for e in project.effects if e.target.name == "disable"}
    for effect in project.effects:
        if effect.key is None and effect.target.name == "add_rule":
            rule, grammar = effect.value.argument(0, "rule"), Made.of(effect.target.parent)
            if Made.of(rule).get("exported") is not False:
                context = contexts.of(grammar.get("context"))
                switch = Path(effect.position.file).stem if grammar.value in disabled else ""
                yield _Root(rule, context, effect.position, switch=switch)
        elif effect.key is None and effect.target.name == "add_commands":
            chains = Made.of(effect.value).get("ccr") is not False
            yield _Root(effect.value, ALWAYS, effect.position, chains)
    bases = {base for own in project.classes for base in own.bases if isinstance(base, Class)}
    for own in project.classes:
        made = Made.of(own)
        is_rule = made.kind in RULES and (made.get("mapping") or made.get("spec"))
        if is_rule and own not in entries.seen | bases and made.get("exported") is not False:
            yield _Root(own, ALWAYS, own.scope.position(own.node))


def _placed(
    found: list[tuple[_Root, list[Entry]]], contexts: Contexts
) -> Iterator[tuple[Entry, Context]]:
    """Each command once, though many grammars put the same ones into a rule for each app."""
    specs: dict[str, set[str]] = {}
    for root, entries in found:
        for entry in entries if root.switch else ():
            specs.setdefault(root.switch, set()).add(entry.words)
    exclusive = one_at_a_time(specs)
    places: dict[tuple[object, ...], tuple[Entry, list[Context]]] = {}
    for root, entries in found:
        context = within(root.context, contexts.of(Made.of(root.rule).get("context")))
        context = within(context, exclusive.get(root.switch, ALWAYS))
        for entry in entries:
            extras = entry.owner.extras()
            used = (script_of(extras.get(r.name), 8) for r in references(entry.spec))
            key = entry.position, entry.words, entry.script, entry.leads_chain, *used
            places.setdefault(key, (entry, []))[1].append(context)
    for entry, where in places.values():
        yield entry, ALWAYS if ALWAYS in where else either(where)


def _command(entry: Entry, context: Context, elements: Elements) -> Command:
    script, counter = entry.script, None
    # What a repeat's extra is called makes no difference.
    if (repeat := _REPEAT.search(script)) and f"({repeat[1]})" not in script:
        script, counter = script[: repeat.start()] + _TIMES, repeat[1]
    calls = set(re.findall(r"(\w+)\(", re.sub(r'"(?:\\.|[^"\\])*"', "", script)))
    is_plain = calls and calls <= _PLAIN_ACTIONS and not entry.owner.get("_process_recognition")

    def slot_of(name: str) -> str | None:
        if name == counter:
            return _COUNT
        return name if not is_plain or f"({name})" in script or f'"{name}"' in script else None

    defaults = entry.owner.get("defaults")
    body = elements.spec(
        entry.spec, entry.owner.extras(), slot_of, defaults if isinstance(defaults, dict) else None
    )
    return Command(
        script,
        body,
        entry.position,
        context=context,
        leads_chain=entry.leads_chain,
        ends_chain=entry.ends_chain,
        weight=share_of_time(context),
    )


def _named(commands: list[Command]) -> Iterator[Command]:
    """An action that is repeated elsewhere means that repeat, with a count of 1."""
    scripts = {command.intent for command in commands}
    for command in commands:
        if command.intent + _TIMES in scripts:
            command = replace(command, intent=command.intent + _TIMES, fixed_slots=((_COUNT, "1"),))
        if command.context.cases:
            yield replace(command, intent=intent_of(command.intent))


def _enabling(rules: list[CasterRule]) -> Iterator[Command]:
    """Caster makes two commands for each rule."""
    for found in rules:
        if isinstance(name := found.spoken_name, str):
            position = place_of(name, found.position)
            for verb in ("enable", "disable"):
                body = spaced([Text(verb), Text(str(name), position)])
                yield Command(f"{verb}({found.rule.class_name})", body, position, weight=0.05)


def _unread(places: list[Position], options: ReadOptions, language: str) -> Iterator[Command]:
    """A slot named after its file stands for the specs that could not be worked out."""
    lists = SlotLists(options.slots(language))
    for name, position in {Path(place.file).stem: place for place in reversed(places)}.items():
        body = lists.resolve(name, "command", position)
        yield kept_apart(Command(name, body, position, weight=0.05))


def _copied(value: Any) -> Any:
    if not isinstance(value, Unknown):
        return NotImplemented
    twin = copy.copy(value)
    twin.attributes = dict(value.attributes)
    return twin
