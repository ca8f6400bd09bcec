"""Rasa's NLU training data: YAML, and the Markdown and JSON of Rasa 1."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, read_nodes
from confusekit.files.project import is_file, project_root, referenced_file, require_inside
from confusekit.files.text import read_keywords
from confusekit.formats.bots.bot import Bot, Mention, apart, entries, field, typed_words
from confusekit.formats.bots.system_types import ASSUMED_RANGES
from confusekit.formats.language_choice import one_language
from confusekit.formats.passages import Passage, Passages, lines_of
from confusekit.formats.registry import FolderClaim
from confusekit.grammar.context import ALWAYS, Condition, Context
from confusekit.grammar.model import Grammar, ReadOptions
from confusekit.lexicon.words import fold

_KINDS = ("intent", "synonym", "lookup", "regex")
_DATA = re.compile(
    r"""^["']?nlu["']?:\s*(#.*\n\s*)*-\s*(intent|synonym|lookup|regex|examples)\b"""
    r"""|^##\s*(intent|synonym|lookup|regex):|"rasa_nlu_data"\s*:""",
    re.MULTILINE,
)
_FLOWS = re.compile(r"^flows\s*:", re.MULTILINE)
_PROJECT_FILES = re.compile(
    r"(data|domain|tests)/.*\.(ya?ml|md|json|txt)$|(config|domain|endpoints|credentials)[^/]*\.ya?ml$"
)
_PAST_LATIN_1 = re.compile(r"(?<!\S)\S*[^\s\x00-\xff]\S*")
_HEADING = re.compile(r"##\s*(\w+):(.*)")
_ANNOTATION = re.compile(
    r"\[(?P<words>[^][]+)\](?:\((?P<entity>[^:)]+)(?::(?P<value>[^)]+))?\)|(?P<json>\{[^}]+\}|\[\{.*?\}\s*\]))"
)
_ONLY_FLOWS = (
    "this Rasa CALM project has flows and no NLU examples, so there are no sentences to compare; "
    "write what users say in a table with the header phrase,intent"
)


class _Section(NamedTuple):
    kind: str
    name: str
    examples: list[Passage]


class _Example(NamedTuple):
    intent: str
    parts: list[Passage | Mention]
    # The values that annotations give to words, by the words in lower case.
    synonyms: dict[str, str]


def claims(path: Path, text: str) -> bool:
    return bool(_DATA.search(text) or ("steps:" in text and _FLOWS.search(text)))


def claim_folder(folder: Path, files: list[Path]) -> FolderClaim:
    """A project's training data. Its stories, tests and settings are no grammars."""
    training: list[Path] = []
    side_files: list[Path] = []
    for home in (path.parent for path in files if path.name == "config.yml"):
        inside = {p.relative_to(home).as_posix(): p for p in files if home in p.parents}
        own = {name: path for name, path in inside.items() if _PROJECT_FILES.match(name)}
        if not any(name.startswith("domain") for name in own):
            continue
        for path in (path for name, path in own.items() if name.startswith("data/")):
            require_inside(path, project_root(folder), Position(str(path)))
            text = read_keywords(path)
            if claims(path, text) or re.search(r"^nlu\s*:", text, re.MULTILINE):
                training.append(path)
        if training and home in training[-1].parents:
            side_files += own.values()
    return FolderClaim(training, side_files)


def read(paths: list[Path], options: ReadOptions) -> Grammar:
    projects: dict[Path | None, list[Path]] = {}
    for path in paths:
        projects.setdefault(_config_of(path), []).append(path)
    codes = (
        (field(read_nodes(config), "language").text() if config else "", config)
        for config in projects
    )
    code, chosen, notes = one_language(codes, options.language, paths[0])
    language = options.language_or(code, Position(str(chosen[0] or paths[0])))
    if not code and not options.language:
        notes = (f"no config.yml names a language, so {language} is assumed; see --language",)
    grammars = {}
    for config in chosen:
        bot = Bot("Rasa", language, options)
        bot.notes += notes
        _read_project(bot, projects[config])
        grammars[config.parent if config else projects[config][0]] = bot.grammar()
    return apart(grammars, "assistant")


def _config_of(path: Path) -> Path | None:
    root = project_root(path)
    for above in (path.parent / ("../" * depth) for depth in range(4)):
        if above.resolve().is_relative_to(root) and is_file(above / "config.yml"):
            name = (above / "config.yml").relative_to(path.parent)
            config = referenced_file(name, Position(str(path)))
            if re.search(r"^(pipeline|policies|recipe)\b", read_keywords(config), re.MULTILINE):
                return config
    return None


def _read_project(bot: Bot, paths: list[Path]) -> None:
    sections: list[_Section] = []
    examples: list[_Example] = []
    flows: dict[str, Node] = {}
    for path in paths:
        if path.suffix.lower() == ".md":
            sections += _markdown_sections(path)
        elif "rasa_nlu_data" in (root := read_nodes(path)).mapping():
            sections += _json_sections(root.require("rasa_nlu_data"))
            examples += _json_examples(root.require("rasa_nlu_data"))
        else:
            sections += _yaml_sections(bot, root)
            flows |= field(root, "flows").mapping()
    for kind, name, lines in sections:
        if kind == "intent":
            examples += (_annotated(name, line) for line in lines)
    if flows and not (examples or any(section.examples for section in sections)):
        raise InputError(_ONLY_FLOWS, next(iter(flows.values())).key_position)
    for name, flow in flows.items():
        if "nlu_trigger" not in flow.mapping():
            bot.leave_out("flows without example sentences", name)
    examples = _sayable(bot, examples)
    context = _define_entities(bot, sections, examples)
    for example in examples:
        bot.add_example(example.intent, example.parts, context)


def _sayable(bot: Bot, examples: list[_Example]) -> list[_Example]:
    """Examples are gathered from real chats, so a few may be in another language's letters."""
    texts = ["".join(typed_words(part).text for part in e.parts) for e in examples]
    unusual = {text: _PAST_LATIN_1.findall(fold(text)) for text in texts}
    if not 0 < sum(map(bool, unusual.values())) < len(unusual) / 10:
        return examples
    from confusekit.lexicon.pronouncer import Pronouncer, Unpronounceable

    pronouncer, kept = Pronouncer(bot.language), []
    for example, text in zip(examples, texts, strict=True):
        try:
            pronouncer.entries(unusual[text])
            kept.append(example)
        except Unpronounceable:
            bot.leave_out(f"examples that cannot be said in {bot.language}", repr(text))
    return kept


def _define_entities(bot: Bot, sections: list[_Section], examples: list[_Example]) -> Context:
    """An entity's values are its annotated words and its lookup table, mapped by the synonyms.

    Returns the context of the examples.
    """
    value_of = {words: value for e in examples for words, value in e.synonyms.items()}
    synonyms: dict[str, list[Passage]] = {}
    said: dict[str, list[Passage]] = {}
    lone_tables: dict[str, Position] = {}
    for part in (part for example in examples for part in example.parts):
        if isinstance(part, Mention):
            said.setdefault(part.kind, []).append(part.words.stripped())
    for kind, name, lines in sections:
        if kind == "synonym":
            value_of |= {line.text.lower(): name for line in lines}
            synonyms.setdefault(name.lower(), []).extend(lines)
        elif kind == "lookup" and lines:
            if name not in said:
                lone_tables[name] = lines[0].position
            said.setdefault(name, []).extend(lines)
    for entity, ways in said.items():
        if entity not in ASSUMED_RANGES:
            values = [(value_of.get(w.text.lower(), w.text).lower(), [w]) for w in ways]
            used = dict.fromkeys(value for value, _ in values)
            bot.define(entity, values + [(value, synonyms.get(value, [])) for value in used])
    # No example says where these words are used, so they compete only with each other.
    for name, position in lone_tables.items():
        where = Context.any_of([Condition("lookup", name)])
        bot.add_answer(f"lookup {name}", bot.slot(name, name, position), position, where)
    return Context.any_of([Condition("lookup", "none")]) if lone_tables else ALWAYS


def _yaml_sections(bot: Bot, root: Node) -> Iterator[_Section]:
    passage = bot.passage
    for item in entries(root, "nlu"):
        kind = next((kind for kind in _KINDS if kind in item.mapping()), None)
        if not kind:
            raise item.error(f"expected one of {', '.join(_KINDS)}")
        examples = field(item, "examples")
        if isinstance(examples.value, list):
            texts = (e.require("text") if isinstance(e.value, dict) else e for e in examples.value)
            lines = [passage(text).stripped() for text in texts]
        else:
            lines = []
            for line in passage(examples).lines():
                if line.text[0] == "-":
                    lines.append(line.part(1).stripped())
                elif line.text[0] != "#":
                    bot.leave_out("lines that Rasa skips for lack of a '-'", str(line.position))
        yield _Section(kind, item.require(kind).text(), lines)


def _markdown_sections(path: Path) -> list[_Section]:
    sections: list[_Section] = []
    for line in lines_of(path):
        line = line.part(0, len(line.text.partition("<!--")[0])).stripped()
        if heading := _HEADING.match(line.text):
            sections.append(_Section(heading[1], heading[2].strip(), []))
        elif sections and line.text.startswith(("-", "*", "+")):
            sections[-1].examples.append(line.part(1).stripped())
        elif sections and sections[-1].kind == "lookup" and line.text:
            sections[-1].examples.extend(_lookup_file(line))
    return sections


def _lookup_file(name: Passage) -> list[Passage]:
    """Rasa finds it from the folder where it runs, which is the project's."""
    data = Path(name.position.file)
    home = (_config_of(data) or data).parent
    return lines_of(referenced_file(home.resolve() / name.text, name.position))


def _json_sections(data: Node) -> Iterator[_Section]:
    passage = Passages().of
    for synonym in entries(data, "entity_synonyms"):
        ways = list(map(passage, entries(synonym, "synonyms")))
        yield _Section("synonym", synonym.require("value").text(), ways)
    for table in entries(data, "lookup_tables"):
        elements = table.require("elements")
        is_inline = isinstance(elements.value, list)
        ways = (
            list(map(passage, elements.items())) if is_inline else _lookup_file(passage(elements))
        )
        yield _Section("lookup", table.require("name").text(), ways)


def _json_examples(data: Node) -> Iterator[_Example]:
    passage = Passages().of
    for node in entries(data, "common_examples"):
        text, at = passage(node.require("text")), 0
        example = _Example(field(node, "intent").text() or "no intent", [], {})
        for entity in sorted(entries(node, "entities"), key=lambda e: e.require("start").number()):
            start, end = (int(entity.require(key).number()) for key in ("start", "end"))
            if not 0 <= start < end <= len(text.text):
                raise entity.error(f"{start} to {end} is not a part of {text.text!r}")
            if start >= at:
                example.parts.append(text.part(at, start))
                fields = {key: value.text() for key, value in entity.mapping().items()}
                _mention(example, text.part(start, end), fields)
                at = end
        example.parts.append(text.part(at))
        yield example


def _annotated(intent: str, line: Passage) -> _Example:
    example = _Example(intent, [], {})
    for words, match in line.split(_ANNOTATION):
        example.parts.append(words)
        if match:
            fields = _json_fields(match["json"], line) if match["json"] else match.groupdict("")
            _mention(example, line.part(*match.span("words")), fields)
    return example


def _json_fields(text: str, line: Passage) -> dict[str, str]:
    """Of several entities on the same words, the first."""
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise line.error(f"the annotation {text} is not valid JSON") from None
    return {key: str(value) for key, value in (data[0] if text[0] == "[" else data).items()}


def _mention(example: _Example, words: Passage, fields: dict[str, str]) -> None:
    if not (entity := fields.get("entity", "").strip()):
        raise words.error(f"the annotation of {words.text!r} names no entity")
    slot = ".".join(filter(None, (entity, fields.get("role"), fields.get("group"))))
    example.parts.append(Mention(words, slot, entity))
    if fields.get("value"):
        example.synonyms[words.text.strip().lower()] = fields["value"]
