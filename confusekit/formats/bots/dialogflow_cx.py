"""Dialogflow CX: an agent exported as a JSON package."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from confusekit.files.nodes import Node
from confusekit.formats.bots.bot import Mention, entries, field
from confusekit.formats.bots.dialogflow import Agent, agent_claim, read_agents
from confusekit.formats.passages import Passage
from confusekit.formats.registry import FolderClaim
from confusekit.grammar.context import ALWAYS, Condition, Context
from confusekit.grammar.model import Grammar, ReadOptions

_AGENT_KEY = '"defaultLanguageCode"'
_FOLDERS = (
    "intents|entityTypes|flows|agentTransitionRouteGroups|webhooks|testCases|generativeSettings|"
    "generators|playbooks|tools"
)


class _Page(NamedTuple):
    name: str
    # Those of its own routes, its flow's, and their route groups.
    intents: set[str]
    parameters: list[Node]


def claims(path: Path, text: str) -> bool:
    return (_AGENT_KEY in text and '"displayName"' in text) or (
        '"trainingPhrases"' in text and '"parts"' in text
    )


def claim_folder(folder: Path, files: list[Path]) -> FolderClaim:
    return agent_claim(files, _AGENT_KEY, f"({_FOLDERS})/")


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    return read_agents(paths, options, _read_agent)


def _read_agent(path: Path, options: ReadOptions) -> Grammar:
    agent = Agent("Dialogflow CX", path, options, "defaultLanguageCode", "supportedLanguageCodes")
    for entity, rows in _with_rows(agent, "entityTypes", "entities"):
        if field(entity, "kind").text() != "KIND_REGEXP":
            agent.define_entity(_name(entity), rows)
    pages = list(_pages(agent))
    # An intent that takes an entity's value alone is tried before the form.
    bare: set[tuple[str, str]] = set()
    for intent, phrases in _with_rows(agent, "intents", "trainingPhrases"):
        name = _name(intent)
        where = Context.any_of(Condition("page", p.name) for p in pages if name in p.intents)
        if not phrases:
            continue
        if field(intent, "isFallback").is_true():
            agent.leave_out("the negative examples of fallback intents", name)
        elif pages and not where.cases:
            agent.leave_out("intents that no route uses", name)
        else:
            for parts in (_parts(agent, intent, phrase) for phrase in phrases):
                agent.add_example(name, parts, where if pages else ALWAYS)
                if len(parts) == 1 and isinstance(parts[0], Mention):
                    bare.add((name, parts[0].kind))
    for page in pages:
        for parameter in page.parameters:
            name, kind = _name(parameter), field(parameter, "entityType").text()
            if not any((intent, kind) in bare for intent in page.intents):
                turn = frozenset({Condition("page", page.name), Condition("parameter", name)})
                value = agent.slot(name, kind, parameter.position)
                agent.add_answer(page.name, value, parameter.position, Context(frozenset({turn})))
    return agent.grammar()


def _name(node: Node) -> str:
    return node.require("displayName").text()


def _with_rows(agent: Agent, folder: str, key: str) -> list[tuple[Node, list[Node]]]:
    """Each definition in the folder, with its rows for the language."""
    files = agent.documents(rf"{folder}/[^/]*/{key}/{re.escape(agent.code)}")
    rows = {path.parent.parent: node for path, node in files.items()}
    found = [
        (node, entries(rows.pop(path.parent), key) if path.parent in rows else [])
        for path, node in agent.documents(rf"{folder}/[^/]*/[^/]*").items()
    ]
    for owner, node in rows.items():
        raise node.error(f"{owner.name}.json, which this file belongs to, is missing")
    return found


def _parts(agent: Agent, intent: Node, phrase: Node) -> list[Passage | Mention]:
    kinds = {
        parameter.require("id").text(): field(parameter, "entityType").text()
        for parameter in entries(intent, "parameters")
    }
    parts: list[Passage | Mention] = []
    for part in entries(phrase, "parts"):
        words, slot = agent.passage(field(part, "text")), field(part, "parameterId").text()
        parts.append(Mention(words, slot, kinds.get(slot) or slot) if slot else words)
    return parts


def _pages(agent: Agent) -> Iterator[_Page]:
    shared = agent.documents("agentTransitionRouteGroups/[^/]*")
    groups = agent.documents("flows/[^/]*/transitionRouteGroups/[^/]*")
    pages = agent.documents("flows/[^/]*/pages/[^/]*")
    for path, flow in agent.documents("flows/[^/]*/[^/]*").items():
        own = (node for at, node in groups.items() if at.parent.parent == path.parent)
        usable = {_name(group): group for group in (*shared.values(), *own)}
        everywhere = _routed(flow, usable)
        yield _Page(f"{_name(flow)}/Start Page", everywhere, [])
        for page in (node for at, node in pages.items() if at.parent.parent == path.parent):
            parameters = entries(field(page, "form"), "parameters")
            yield _Page(
                f"{_name(flow)}/{_name(page)}", everywhere | _routed(page, usable), parameters
            )


def _routed(owner: Node, groups: dict[str, Node]) -> set[str]:
    """The intents of the routes of a flow or page, and of its route groups."""
    used = entries(owner, "transitionRouteGroups") + entries(owner, "agentTransitionRouteGroups")
    holders = [owner, *(groups[name.text()] for name in used if name.text() in groups)]
    routes = (route for holder in holders for route in entries(holder, "transitionRoutes"))
    return {field(route, "intent").text() for route in routes}
