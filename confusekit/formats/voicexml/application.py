"""The commands of a set of pages, each active in the states that its scope covers."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from confusekit.errors import InputError, Position
from confusekit.files.project import is_file, referenced_file
from confusekit.files.xml import local_name
from confusekit.formats.language_choice import base_language, one_language
from confusekit.formats.rules import document as build
from confusekit.formats.rules.document import Document
from confusekit.formats.rules.filler import Filler
from confusekit.formats.rules.linking import Linker, is_dtmf, locate
from confusekit.formats.rules.meaning import without_meaning
from confusekit.formats.rules.reading import (
    RuleReader,
    listed_notes,
    looks_english,
    rule_commands,
    used_by_others,
)
from confusekit.formats.unknown_commands import kept_apart
from confusekit.formats.voicexml import grammars
from confusekit.formats.voicexml.grammars import PageGrammar
from confusekit.formats.voicexml.scopes import Page, children, language_of, name_of, property_of
from confusekit.grammar.context import Condition, Context
from confusekit.grammar.model import Command, Grammar, ReadOptions
from confusekit.grammar.tree import Expression, Opaque, Rule, Text, any_of
from confusekit.lexicon.words import split_words

_UNIVERSALS = ("help", "cancel", "exit")
MAX_APPROXIMATE_WORDS = 30


@dataclass(eq=False)
class _Entry:
    """Something that the caller can say, before its rules are linked."""

    page: Page
    # `None` for a grammar file that no page names.
    element: Any
    language: str
    states: list[str]
    rules: list[Rule] = field(default_factory=list)
    document: Document | None = None


class Application:
    def __init__(
        self, page_files: list[Path], grammar_files: list[Path], options: ReadOptions
    ) -> None:
        self._options, self.linker = options, Linker()
        self._supplied = set(options.slots(options.language_or(None)))
        self._listings: dict[str, list[str]] = defaultdict(list)
        self._pages = self._with_roots(page_files)
        self._entries = [entry for page in self._pages for entry in self._entries_of(page)]
        given = [self.linker.add_file(path, grammars.parse_file) for path in grammar_files]
        self.linker.link()
        self._entries += list(self._unused(given))

    def grammar(self) -> Grammar:
        start = self._pages[0].file.path
        if not self._entries:
            note = f"no menu, link or field in {start} has anything to say, only keys at most"
            return Grammar((), self._options.language_or(None), "VoiceXML", notes=(note,))
        tagged = ((base_language(entry.language), entry) for entry in self._entries)
        _, entries, notes = one_language(tagged, self._options.language, start)
        codes = Counter(entry.language for entry in entries if entry.language)
        language = self._options.language_or(
            max(codes, key=codes.__getitem__, default=None), Position(str(start), 1)
        )
        reader = RuleReader(self.linker, language, self._options)
        # The grammars of one field or form are read together: their tags are rivals.
        together: dict[Any, list[_Entry]] = defaultdict(list)
        for entry in entries:
            owner: Any = entry if entry.element is None else entry.element
            is_grammar = owner is not entry and local_name(owner) == "grammar"
            together[owner.getparent() if is_grammar else owner].append(entry)
        commands = [c for group in together.values() for c in _commands(group, reader, language)]
        if language.startswith("en"):
            commands += _universal_commands(self._pages, reader)
        if not (codes or self._options.language or looks_english(c.body for c in commands)):
            notes += (f"no page has xml:lang, so {language} is assumed; see --language",)
        grammar = Grammar(
            tuple(map(kept_apart, commands)),
            language,
            "VoiceXML",
            "where a choice or link leads, or the value that a field gets",
            notes=(*notes, *listed_notes(self._listings)),
        )
        used = self.linker.reach({entry.document for entry in entries if entry.document})
        documents = [d for d in self.linker.documents if d in used and not is_dtmf(d)]
        return reader.describe(grammar, documents, {r for entry in entries for r in entry.rules})

    def _with_roots(self, files: list[Path]) -> list[Page]:
        by_path = {path.resolve(): Page.read(path) for path in files}
        for page in list(by_path.values()):
            root, position = page.file.root, page.file.position(page.file.root)
            if address := root.get("application", "").strip().partition("#")[0]:
                uri, is_local = locate(address, page.base)
                if not is_local or not is_file(page.file.path.parent / uri):
                    heading = "application roots that are not here, so their links are not read"
                    self._listings[heading].append(address)
                    continue
                path = referenced_file(uri, position)
                if path.resolve() not in by_path:
                    by_path[path.resolve()] = Page.read(path)
                by_path[path.resolve()].leaves.append(page)
        top = Path(os.path.commonpath([path.parent for path in by_path]))
        for path, page in by_path.items():
            page.find_states(path.relative_to(top).as_posix())
        return list(by_path.values())

    def _entries_of(self, page: Page) -> Iterator[_Entry]:
        for element in page.listeners():
            if not (states := [state.name for state in page.states_of(element)]):
                continue
            kind, language = local_name(element), language_of(element)
            new = partial(_Entry, page, element, states=states)
            inner = [element] if kind == "grammar" else []
            inner += children(element, "grammar") if kind in ("choice", "link") else []
            read = (grammars.read_grammar(g, page, self.linker, self._supplied) for g in inner)
            found = list(filter(None, read))
            if kind == "field" and (built_in := self._type_of(element, page)):
                found.append(built_in)
            for grammar in found:
                yield new(grammar.language, rules=grammar.rules, document=grammar.document)
            # A choice's own grammar replaces its text.
            if kind in ("choice", "option") and not found and _phrase(element, page):
                yield new(language)

    def _unused(self, documents: list[Document]) -> Iterator[_Entry]:
        """A page that a server makes may still use these, so each is a state of its own."""
        used = self.linker.reach({entry.document for entry in self._entries if entry.document})
        others = [d for d in documents if d not in used and not is_dtmf(d)]
        parts = used_by_others(others, self.linker)
        for document in others:
            if document not in parts:
                file, rules = str(document.path), grammars.entry_rules(document)
                self._listings["named by no page, so each is checked alone"].append(file)
                yield _Entry(
                    self._pages[0], None, document.setting("language"), [file], rules, document
                )

    def _type_of(self, element: Any, page: Page) -> PageGrammar | None:
        if not (kind := element.get("type", "").strip()) or kind.startswith("builtin:dtmf"):
            return None
        uri = kind if kind.startswith("builtin:") else f"builtin:grammar/{kind}"
        position = page.file.position(element)
        return grammars.stand_in(uri, "", position, language_of(element), self.linker)


def _commands(entries: list[_Entry], reader: RuleReader, language: str) -> Iterator[Command]:
    page, element = entries[0].page, entries[0].element
    if element is None:
        interpreter, context = reader.interpreter(entries[0].rules), _context(entries[0].states)
        yield from (
            replace(c, context=context) for c in rule_commands(entries[0].rules, interpreter)
        )
        return
    leads_away = local_name(element) in ("choice", "link")
    rules = [rule for entry in entries for rule in entry.rules]
    interpreter = reader.interpreter([] if leads_away else rules)
    item = element if local_name(element) == "field" else element.getparent()
    is_input = local_name(item) not in ("form", "menu", "vxml")
    slot = item.get("slot") or name_of(item) if is_input else ""
    if leads_away:
        intent = key = _destination(element, page)
    else:
        intent = key = name_of(item.getparent() if is_input else item)
    for entry in entries:
        # Of a field's and its form's grammars, the field's gets a text that both accept.
        context = replace(_context(entry.states), priority=int(is_input and not leads_away))
        new = partial(Command, intent, context=context, override_key=key)
        for rule in entry.rules:
            is_own = rule.position.file == str(page.file.path) or not leads_away
            position = rule.position if is_own else page.file.position(element)
            if leads_away:
                yield new(without_meaning(rule, reader.fill), position)
            else:
                body = interpreter.interpret(rule, slot)
                is_stand_in = isinstance(rule.body, Opaque) and not entry.document
                yield new(body, (is_stand_in and reader.built_ins.place_of(body)) or position)
        if not entry.rules:
            parts = _phrase(element, page)
            said = " ".join(part.text.strip() for part in parts if isinstance(part, Text))
            value = () if leads_away else ((slot, element.get("value") or said),)
            is_approximate = element.get("accept", item.get("accept")) == "approximate"
            body = _subphrases(parts, language) if is_approximate else build.sequence(parts)
            yield new(body, page.file.position(element), value)


def _context(states: list[str]) -> Context:
    return Context.any_of(Condition("state", state) for state in states)


def _destination(element: Any, page: Page) -> str:
    """Choices and links that lead to one place mean the same."""
    parts = ("next", "expr", "event", "eventexpr", "message", "messageexpr")
    target = " ".join(filter(None, (element.get(name, "").strip() for name in parts)))
    if target.startswith("#") and page.leaves:
        return page.file.path.name + target
    return target or name_of(element)


def _phrase(element: Any, page: Page) -> list[Text | Opaque]:
    """The element's text, through any markup for the prompt."""
    if local_name(element) == "value":
        return [Opaque(None, page.file.position(element), element.get("expr") or "value")]
    if local_name(element) in ("grammar", "desc"):
        return []

    def words(text: str | None, owner: Any, part: int) -> list[Text]:
        is_spoken = text and split_words(text)
        return [build.words(text or "", page.file.position(owner, part))] if is_spoken else []

    parts: list[Text | Opaque] = [*words(element.text, element, 1)]
    for child in element:
        parts += (*_phrase(child, page), *words(child.tail, child, 2))
    return parts


def _subphrases(parts: list[Text | Opaque], language: str) -> Expression:
    """`accept="approximate"`: any run of the words. A run of filler alone names no choice."""
    words: list[Text | Opaque] = []
    for part in parts:
        words += _each_word(part) if isinstance(part, Text) else [part]
    if len(words) > MAX_APPROXIMATE_WORDS:
        cause = f"an approximate phrase is over the limit of {MAX_APPROXIMATE_WORDS} words"
        raise InputError(cause, parts[0].position)
    filler = Filler(language)
    runs = (words[i:j] for i in range(len(words)) for j in range(i + 1, len(words) + 1))
    return any_of(
        build.sequence(run)
        for run in runs
        if run == words or any(isinstance(w, Text) and filler.content(w.text) for w in run)
    )


def _each_word(text: Text) -> Iterator[Text]:
    position = text.position
    for word in text.text.split():
        yield build.words(word, position)
        position = position and position._replace(column=position.column + len(word) + 1)


def _universal_commands(pages: list[Page], reader: RuleReader) -> Iterator[Command]:
    """The platform's own commands, where the property `universals` turns them on."""
    states = [state for page in pages for state in page.states if not state.is_modal]
    settings = {state.name: property_of(state.element, "universals", "none") for state in states}
    for word in _UNIVERSALS:
        if active := [name for name, on in settings.items() if word in on or "all" in on]:
            text = reader.built_ins.word(word)
            yield Command(word, text, text.position or Position(""), context=_context(active))
