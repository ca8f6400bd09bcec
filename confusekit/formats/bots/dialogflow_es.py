"""Dialogflow ES: the folder or zip of an exported agent."""

import re
from dataclasses import replace
from pathlib import Path

from confusekit.files.nodes import Node
from confusekit.formats.bots.bot import InputContexts, Mention, dialog, entries, field
from confusekit.formats.bots.dialogflow import Agent, agent_claim, read_agents
from confusekit.formats.passages import Passage
from confusekit.formats.registry import FolderClaim
from confusekit.grammar.context import Context
from confusekit.grammar.model import Command, Grammar, ReadOptions

_NORMAL_PRIORITY = 500_000


def claims(path: Path, text: str) -> bool:
    is_agent = '"language"' in text and ('"defaultTimezone"' in text or '"mlMinConfidence"' in text)
    return is_agent or ('"isTemplate"' in text and '"data"' in text)


def claim_folder(folder: Path, files: list[Path]) -> FolderClaim:
    parts = r"(intents|entities)/[^/]*\.json|(package|custom\w*Responses[\w-]*)\.json"
    return agent_claim(files, '"language"', parts)


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    return read_agents(paths, options, _read_agent)


def _read_agent(path: Path, options: ReadOptions) -> Grammar:
    agent = Agent("Dialogflow ES", path, options, "language", "supportedLanguages")
    for entity, rows in _with_rows(agent, "entities", "entries", "entries"):
        if not field(entity, "isRegexp").is_true():
            agent.define_entity(entity.require("name").text(), rows)
    intents = _with_rows(agent, "intents", "usersays", "userSays")
    contexts = InputContexts(
        [_inputs(intent) for intent, _ in intents], [_outputs(intent) for intent, _ in intents]
    )
    for intent, phrases in intents:
        name, given = intent.require("name").text(), field(intent, "priority")
        priority = int(given.number() if given.text() else 0) or _NORMAL_PRIORITY
        if field(intent, "fallbackIntent").is_true():
            if phrases:
                agent.leave_out("the negative examples of fallback intents", name)
        elif priority < 0:
            agent.leave_out("intents with the priority Ignore", name)
        else:
            where = contexts.needing(_inputs(intent)) & dialog()
            where = replace(where, priority=priority + where.priority)
            for phrase in phrases:
                _read_phrase(agent, name, phrase, where)
            if not phrases and not entries(intent, "events"):
                agent.leave_out("intents without training phrases", name)
            _read_prompts(agent, name, intent)
    return agent.grammar()


def _with_rows(agent: Agent, folder: str, infix: str, key: str) -> list[tuple[Node, list[Node]]]:
    """Each definition with its rows: from the file for the language, or inline in old exports."""
    rows = agent.documents(rf"{folder}/[^/]*_{infix}_{re.escape(agent.code)}")
    by_name = {path.stem.rpartition(f"_{infix}_")[0]: node for path, node in rows.items()}
    definitions = agent.documents(rf"{folder}/(?![^/]*_{infix}_[\w-]+\.json)[^/]*")
    found = [
        (node, by_name.pop(path.stem).items() if path.stem in by_name else entries(node, key))
        for path, node in definitions.items()
    ]
    for name, node in by_name.items():
        raise node.error(f"{name}.json, which this file belongs to, is missing")
    return found


def _responses(intent: Node, key: str) -> list[Node]:
    return [item for response in entries(intent, "responses") for item in entries(response, key)]


def _inputs(intent: Node) -> set[str]:
    return {context.text().lower() for context in entries(intent, "contexts")}


def _outputs(intent: Node) -> set[str]:
    return {
        context.require("name").text().lower()
        for context in _responses(intent, "affectedContexts")
        if field(context, "lifespan").text() != "0"
    }


def _read_phrase(agent: Agent, intent: str, phrase: Node, context: Context) -> None:
    parts: list[Passage | Mention] = []
    for part in entries(phrase, "data"):
        words, kind = agent.passage(field(part, "text")), field(part, "meta").text()
        if field(phrase, "isTemplate").is_true():
            agent.commands.append(
                Command(intent, agent.template(words), words.position, (), context)
            )
        elif kind in ("", "@sys.ignore"):
            parts.append(words)
        else:
            parts.append(Mention(words, field(part, "alias").text() or kind.lstrip("@"), kind))
    agent.add_example(intent, parts, context)


def _read_prompts(agent: Agent, intent: str, definition: Node) -> None:
    for parameter in _responses(definition, "parameters"):
        name, kind = parameter.require("name"), field(parameter, "dataType").text()
        if kind and field(parameter, "required").is_true():
            value = agent.slot(name.text(), kind, name.position)
            agent.add_answer(intent, value, name.position, dialog(f"{intent}.{name.text()}"))
