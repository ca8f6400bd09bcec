"""What Dialogflow ES and CX share: entities, and an agent's choice of language."""

import re
from collections.abc import Callable
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, read_nodes
from confusekit.files.project import files_under, project_root, require_inside
from confusekit.files.text import read_keywords
from confusekit.formats.bots.bot import Bot, apart, entries, field
from confusekit.formats.language_choice import one_language
from confusekit.formats.passages import Passage
from confusekit.formats.registry import FolderClaim
from confusekit.grammar.model import Grammar, ReadOptions
from confusekit.grammar.tree import Expression, Opaque, Slot, any_of, spaced

# `@entity` or `@entity:alias`, in a composite entity or an old template.
_REFERENCE = re.compile(r"(?<!\w)@([\w.-]*\w)(?::([\w-]*\w))?")


class Agent(Bot):
    """The agent whose `agent.json` is at `path`."""

    def __init__(
        self, engine: str, path: Path, options: ReadOptions, default_key: str, others_key: str
    ) -> None:
        settings = read_nodes(path)
        default = settings.require(default_key)
        codes = [node.text() for node in (default, *entries(settings, others_key))]
        named = ((code, code) for code in codes)
        self.code = one_language(named, options.language or codes[0], path)[0]
        super().__init__(engine, options.language_or(self.code, default.position), options)
        if codes[1:] and not options.language:
            self.note(f"read {self.code} of {len(codes)} languages; --language picks another")
        self._folder, self._root = path.parent, project_root(path)
        self._files = files_under(path.parent)
        self._composites: dict[str, list[Passage]] = {}
        self._expanded: dict[tuple[str, str], Expression] = {}

    def documents(self, pattern: str) -> dict[Path, Node]:
        """The agent's JSON files whose paths, without the suffix, fit the regular expression."""
        fits = re.compile(rf"{pattern}\.json", re.IGNORECASE).fullmatch
        found = [path for path in self._files if fits(path.relative_to(self._folder).as_posix())]
        for path in found:
            require_inside(path, self._root, Position(str(path)))
        return {path: read_nodes(path) for path in found}

    def define_entity(self, name: str, rows: list[Node]) -> None:
        """Only synonyms are matched; the value counts only where there is none."""
        values = [
            (
                field(row, "value").text().strip(),
                list(map(self.passage, entries(row, "synonyms") or [row.require("value")])),
            )
            for row in rows
        ]
        self._composites[name] = [
            way for _, ways in values for way in ways if _REFERENCE.search(way.text)
        ]
        plain = [
            (value, [way for way in ways if not _REFERENCE.search(way.text)])
            for value, ways in values
        ]
        self.define(name, plain)

    def slot(self, name: str, kind: str, position: Position) -> Expression:
        kind = kind.removeprefix("@")
        known = super().slot(name, kind, position)
        if self.is_supplied(name, kind):
            return known
        if kind.startswith("sys.") and self.types.get(kind):
            # The agent's values only extend Google's own.
            return any_of([known, Opaque(name, position, kind)])
        if not self._composites.get(kind):
            return known
        if (name, kind) not in self._expanded:
            # An entity that contains itself is open there.
            self._expanded[name, kind] = Opaque(name, position, kind)
            ways = list(map(self.template, self._composites[kind]))
            self._expanded[name, kind] = any_of([known, *ways] if isinstance(known, Slot) else ways)
        return self._expanded[name, kind]

    def template(self, text: Passage) -> Expression:
        parts: list[Expression] = []
        for words, match in text.split(_REFERENCE):
            if words.text.strip():
                parts.append(words.spoken())
            if match:
                parts.append(self.slot(match[2] or match[1], match[1], text.position))
        return spaced(parts)


def agent_claim(files: list[Path], keyword: str, parts: str) -> FolderClaim:
    """Each `agent.json` that has the keyword, with its files whose paths fit `parts`."""
    agents, side_files = [], []
    for agent in (path for path in files if path.name == "agent.json"):
        inside = {p.relative_to(agent.parent): p for p in files if agent.parent in p.parents}
        if any(name.parts[0] == "intents" for name in inside):
            require_inside(agent, project_root(agent), Position(str(agent)))
            if keyword in read_keywords(agent):
                agents.append(agent)
                side_files += [p for name, p in inside.items() if re.match(parts, name.as_posix())]
    return FolderClaim(agents, side_files)


def read_agents(
    paths: list[Path], options: ReadOptions, read_agent: Callable[[Path, ReadOptions], Grammar]
) -> Grammar:
    for path in paths:
        if path.name != "agent.json":
            raise InputError(
                "this is one file of a Dialogflow agent; give the folder or zip that holds "
                "agent.json and intents/",
                Position(str(path), 1),
            )
    return apart({path.parent: read_agent(path, options) for path in paths}, "agent")
