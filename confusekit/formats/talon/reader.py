"""A Talon set: its `.talon` and `.talon-list` files, and what its Python declares."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from confusekit.errors import InputError, Position
from confusekit.formats.language_choice import base_language
from confusekit.formats.python.project import project_files
from confusekit.formats.registry import PYTHON, FolderClaim
from confusekit.formats.scripts import intent_of, note
from confusekit.formats.spoken_rule import Alternative, Group, Reference, references, to_tree
from confusekit.formats.talon.actions import Action, Script, name_scripts, read_action, unify_calls
from confusekit.formats.talon.captures import Captures, takes_any_words
from confusekit.formats.talon.contexts import Contexts
from confusekit.formats.talon.expansion import Expansion
from confusekit.formats.talon.files import Declaration, TalonFile, read_file, read_rule, variable_of
from confusekit.formats.talon.lists import Binding, Lists
from confusekit.formats.talon.modes import own_modes
from confusekit.formats.talon.python import IMPORTS_TALON, Declared, read_python
from confusekit.formats.talon.standard import LARGEST_NUMBER
from confusekit.grammar.context import ALWAYS, Context
from confusekit.grammar.model import Command, Grammar, ReadOptions
from confusekit.grammar.tree import Choice, Expression, Repeat, Sequence, Slot, Tag, Text

_SUFFIXES = (".talon", ".talon-list")
_WEIGHT_OF_AN_OLD_NAME = 0.1
_VERSIONS_IN_FULL = 2


class _Parsed(NamedTuple):
    declaration: Declaration
    rule: Group
    action: Action


def claims(path: Path, text: str) -> bool:
    is_python = path.suffix == ".py" and bool(IMPORTS_TALON.search(text))
    return is_python or path.suffix.lower() in _SUFFIXES


def claim_folder(folder: Path, files: list[Path]) -> FolderClaim:
    own = [path for path in files if path.suffix.lower() in _SUFFIXES]
    code = project_files(files, IMPORTS_TALON, r"from (dragonfly|castervoice)\b") if own else ()
    return FolderClaim([*own, *code])


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    code = [path for path in paths if path.suffix.lower() in PYTHON]
    declared = read_python(code) if code else Declared()
    own = [read_file(path) for path in paths if path.suffix.lower() not in PYTHON]
    files = own + declared.files
    command_files = [file for file in own if file.declarations and not file.list_name]
    language = _language(command_files or own, options)
    supplied = options.slots(language)
    captures = Captures(declared.captures, (name for name in supplied if supplied[name]))
    parsed = {
        file: list(map(_parse, file.declarations))
        for file in command_files or _lists_as_commands(files)
    }
    modes = own_modes(
        files,
        [*declared.mode_scripts, *(d.meaning for file in command_files for d in file.declarations)],
        [
            f
            for f in parsed
            if any(takes_any_words(p.rule, captures.is_wildcard) for p in parsed[f])
        ],
    )
    scopes = [capture.scope for capture in declared.captures]
    contexts = Contexts(files + scopes, options.context, language, modes)
    lists = Lists(files, declared, captures, contexts, supplied, language)
    scripts = name_scripts(p.action for found in parsed.values() for p in found)
    commands: list[Command] = []
    inactive = []
    for file, found in parsed.items():
        context = contexts.of_commands(file) if command_files else ALWAYS
        if not context.cases:
            inactive.append(file.position.file)
            continue
        for command in found:
            script = scripts[command.action.shape]
            commands += _commands(command, script, context, lists, chains=bool(command_files))
    if inactive and not commands:
        raise InputError("no command is active in that context", Position(inactive[0]))
    in_rules = {r.name for capture in declared.captures for r in references(capture.rule)}
    unused = {file.list_name for file in own if file.list_name} - lists.used - in_rules
    notes = (
        note("no Talon file names this context", contexts.unknown_settings),
        note("never active, so left out", () if options.context else inactive),
        note("lists that no command is known to use", () if options.context else unused),
        note("list entries with nothing to pronounce", map(str, lists.silent_entries)),
        note("too large to compare in every combination of their parts", lists.abridged),
        f"<number> stands for 0 to {LARGEST_NUMBER}" if "number" in lists.used else "",
    )
    return Grammar(
        tuple(
            command
            if (name := intent_of(command.intent)) == command.intent
            else replace(command, intent=name)
            for command in unify_calls(commands, scripts)
        ),
        language,
        "Talon",
        meaning="the action with its list values",
        notes=tuple(filter(None, notes)),
    )


def _language(files: list[TalonFile], options: ReadOptions) -> str:
    """A file without a `language` line is English, so one language must be named by all."""
    lines = [
        next((line for line in file.header if line.key == "language" and not line.negated), None)
        for file in files
    ]
    if lines and lines[0] and len({line and base_language(line.value) for line in lines}) == 1:
        return options.language_or(lines[0].value, lines[0].position)
    return options.language_or(None)


def _lists_as_commands(files: list[TalonFile]) -> Iterator[TalonFile]:
    """Without any command, the entries of the lists are what is compared."""
    for name, file in {file.list_name: file for file in files if file.list_name}.items():
        rule = Declaration(f"{{{name}}}", name.rpartition(".")[2], file.position)
        yield TalonFile(file.position, declarations=[rule])


def _parse(declaration: Declaration) -> _Parsed:
    file, line, column = declaration.position
    rule = read_rule(declaration.spoken, lambda offset: Position(file, line, column + offset))
    variables = set(map(variable_of, references(rule)))
    return _Parsed(declaration, rule, read_action(declaration.meaning, variables))


def _commands(
    parsed: _Parsed, script: Script, context: Context, lists: Lists, chains: bool
) -> Iterator[Command]:
    """One command for each version of the lists, and for each way in which it is anchored."""
    (spoken, _, position), rule, action = parsed
    slots = dict(zip(action.variables, script.slots, strict=True))

    def left_out(group: Group) -> Tag | None:
        inside = list(map(variable_of, references(group)))
        default = action.defaults.get(inside[0]) if len(inside) == 1 else None
        return Tag(slots[inside[0]], default) if default and inside[0] in slots else None

    def body(ways: list[Alternative], binding: Binding, is_familiar: bool) -> Expression:
        def leaf(part: Text | Reference) -> Expression:
            if isinstance(part, Text):
                return part
            expansion = Expansion(
                part, slots.get(variable_of(part)), binding, lists.captures, is_familiar
            )
            lists.abridged |= {part.name} if expansion.is_abridged else set()
            return expansion.tree

        return to_tree(Group(tuple(ways)), leaf, left_out)

    by_anchors: dict[tuple[bool, bool], list[Alternative]] = {}
    for way in _alternatives(rule):
        by_anchors.setdefault((way.starts, way.ends), []).append(way)
    for number, (share, where, binding) in enumerate(lists.variants(rule, context, position)):
        for (starts, ends), ways in by_anchors.items():
            if _can_be_said(said := body(ways, binding, number >= _VERSIONS_IN_FULL)):
                yield Command(
                    script.text,
                    said,
                    position,
                    context=where,
                    leads_chain=chains and not ends,
                    ends_chain=chains and not starts,
                    # Talon replaces a command only by one that is typed the same.
                    override_key=spoken.strip(),
                    weight=share * _WEIGHT_OF_AN_OLD_NAME**action.is_deprecated,
                )


def _alternatives(rule: Group) -> Iterator[Alternative]:
    """Brackets around a whole alternative do not hide the anchors in it."""
    for way in rule.alternatives:
        match way:
            case Alternative((Group(is_optional=False) as inner,), False, False):
                yield from _alternatives(inner)
            case _:
                yield way


def _can_be_said(node: Expression) -> bool:
    """False if it needs a list that is empty."""
    match node:
        case Sequence():
            return all(map(_can_be_said, node.items))
        case Choice():
            return any(map(_can_be_said, node.items))
        case Repeat():
            return not node.minimum or _can_be_said(node.item)
    return not isinstance(node, Slot) or bool(node.values)
