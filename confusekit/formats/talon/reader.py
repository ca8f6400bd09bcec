"""Talon's `.talon` and `.talon-list` files. Its Python files are neither run nor read."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.formats.language_choice import base_language
from confusekit.formats.talon.actions import (
    Action,
    read_action,
    unify_arguments,
    unify_calls,
)
from confusekit.formats.talon.captures import LARGEST_NUMBER
from confusekit.formats.talon.contexts import Contexts
from confusekit.formats.talon.files import Declaration, TalonFile, read_file
from confusekit.formats.talon.lists import Binding, Lists
from confusekit.formats.talon.rules import Anchors, Reference, parse_rule, references
from confusekit.grammar.context import ALWAYS, Context
from confusekit.grammar.model import Command, Grammar, ReadOptions
from confusekit.grammar.tree import Choice, Expression, Repeat, Sequence, Slot, Tag


def claims(path: Path, text: str) -> bool:
    return path.suffix.lower() in (".talon", ".talon-list")


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    files = list(map(read_file, paths))
    command_files = [file for file in files if file.declarations and not file.list_name]
    language = _language(command_files or files, options)
    contexts = Contexts(files, options.context, language)
    lists = Lists(files, contexts, options.slots(language), language)
    commands: list[Command] = []
    inactive = []
    sources = command_files or list(_lists_as_commands(files))
    actions = unify_arguments({d: _action(d) for file in sources for d in file.declarations})
    for file in sources:
        context = contexts.of_commands(file) if command_files else ALWAYS
        if not context.cases:
            inactive.append(file.position.file)
        for declaration in file.declarations:
            action = actions[declaration]
            commands += _commands(declaration, action, context, lists, chains=bool(command_files))
    if inactive and not commands:
        raise InputError("no command is active in that context", Position(inactive[0]))
    unused = (f.list_name for f in files if f.list_name and f.list_name not in lists.used)
    notes = (
        _note("no Talon file names this context", contexts.unknown_settings),
        _note("never active, so left out", () if options.context else inactive),
        _note("lists that no command is known to use", unused),
        _note("list entries with nothing to pronounce", map(str, lists.silent_entries)),
        f"<number> stands for 0 to {LARGEST_NUMBER}" if "number" in lists.used else "",
    )
    return Grammar(
        unify_calls(commands),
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
    if lines[0] and len({line and base_language(line.value) for line in lines}) == 1:
        return options.language_or(lines[0].value, lines[0].position)
    return options.language_or(None)


def _lists_as_commands(files: list[TalonFile]) -> Iterator[TalonFile]:
    """Without any command, the entries of the lists are what is compared."""
    for name, file in {file.list_name: file for file in files if file.list_name}.items():
        variable = Reference(name, is_capture=False).variable
        rule = Declaration(f"{{{name}}}", variable, file.position)
        yield TalonFile(file.position, declarations=[rule])


def _action(declaration: Declaration) -> Action:
    return read_action(declaration.meaning, {r.variable for r in references(declaration.spoken)})


def _commands(
    declaration: Declaration, action: Action, context: Context, lists: Lists, chains: bool
) -> Iterator[Command]:
    """One command for each version of the lists, and for each way in which it is anchored."""
    rule, _, position = declaration
    used = references(rule)
    defaults = {name: Tag(name, value) for name, value in action.defaults.items() if value}

    def bodies(binding: Binding) -> dict[Anchors, Expression]:
        def resolve(reference: Reference, place: Position) -> Expression:
            return lists.resolve(reference, action.slot_of(reference.variable), binding, place)

        return parse_rule(rule, position, resolve, defaults)

    for where, binding in lists.variants(used, context, position):
        for anchors, body in bodies(binding).items():
            if where.cases and _can_be_said(body):
                yield Command(
                    action.intent,
                    body,
                    position,
                    # `git status$` beside `git {command}` is a special case made on purpose.
                    context=Context(where.cases, where.priority + (anchors.end and not used)),
                    leads_chain=chains and not anchors.end,
                    ends_chain=chains and not anchors.start,
                )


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


def _note(subject: str, names: Iterable[str]) -> str:
    found = sorted(set(names))
    more = f" and {len(found) - 3} more" if found[3:] else ""
    return f"{subject}: {', '.join(found[:3])}{more}" if found else ""
