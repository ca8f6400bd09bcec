"""From SRGS or JSGF files to a grammar: which rules are active, and what the report is told."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.project import referenced_file
from confusekit.files.text import read_keywords
from confusekit.formats.rules.built_ins import BuiltIns
from confusekit.formats.rules.document import ABNF, XML, Document, Reference
from confusekit.formats.rules.linking import Linker, is_dtmf, locate, root_of
from confusekit.formats.rules.meaning import Interpreter
from confusekit.formats.rules.parsing import Parse
from confusekit.grammar.model import Command, Grammar, ReadOptions, merge
from confusekit.grammar.slots import SlotLists
from confusekit.grammar.tree import (
    Expression,
    Opaque,
    Rule,
    Sequence,
    Slot,
    Tag,
    Text,
    children,
    nodes_under,
    spaced,
)
from confusekit.lexicon import dictionary
from confusekit.lexicon.words import split_words

# One intent for all rules, so that a tag means the same through whichever rule it is reached.
INTENT = "result"
_SHOWN = 5


class RuleReader:
    """Gives linked rules their meanings, and keeps what the report must say about them."""

    def __init__(self, linker: Linker, language: str, options: ReadOptions) -> None:
        self._linker, self._language = linker, language
        self._lists = SlotLists(options.slots(language)).values
        self._interpreters: list[Interpreter] = []
        self._not_fetched: list[str] = []
        self.built_ins = BuiltIns(language)

    def interpreter(self, rules: list[Rule]) -> Interpreter:
        """For rules that are active together."""
        self._interpreters.append(Interpreter(rules, self._language, self.fill))
        return self._interpreters[-1]

    def fill(self, opaque: Opaque, slot: str) -> Expression:
        """The user's values for a grammar that is not a local file, else the built-in ones."""
        if values := self._lists.get(opaque.missing_list or ""):
            return spaced([Slot(slot, values)])
        if uri := self._linker.elsewhere.get(opaque):
            if known := self.built_ins.expression(uri, slot, opaque.position):
                return known
            self._not_fetched.append(f"{opaque.missing_list} ({uri})")
        return spaced([replace(opaque, slot=slot)])

    def describe(
        self, grammar: Grammar, documents: list[Document], active: Collection[Rule]
    ) -> Grammar:
        """The grammar with the notes, lexicons and examples of the documents that it came from."""
        lexicons = [
            (*locate(item.text, d.setting("base")), item.position)
            for d in documents
            for item in d.lexicons
        ]
        interpreters, language = self._interpreters, self._language
        synonyms = dict.fromkeys(group for each in interpreters for group in each.synonyms)
        listings = {
            "not fetched; give their values with --slots": self._not_fetched,
            "read with the words that every platform takes; --slots can give yours": (
                self.built_ins.used
            ),
            "lexicons not fetched": (uri for uri, is_local, _ in lexicons if not is_local),
            f"pronounced as {language} though marked otherwise": (
                _other_languages(documents, language)
            ),
            "optional words taken as filler (a tag makes them count)": (
                text.text.strip() for each in interpreters for text in _texts(each.fillers)
            ),
            "tags taken as roles, whose words are the value": (
                each.flow.assignments[tag][0].value
                for each in interpreters
                for tag in each.flow.nodes
                if tag in each.roles.tags or tag in each.roles.labels
            ),
            "alternatives taken as synonyms, as no tag tells them apart": (
                " | ".join(text.text.strip() for text in texts[:3]) + f" ({texts[0].position})"
                for texts in synonyms
            ),
        }
        own_notes = dict.fromkeys(note for document in documents for note in document.notes)
        return replace(
            grammar,
            lexicons=tuple(
                dict.fromkeys(referenced_file(u, at) for u, local, at in lexicons if local and at)
            ),
            pronunciations=tuple(entry for d in documents for entry in d.pronunciations),
            notes=(*grammar.notes, *listed_notes(listings), *own_notes),
            examples=tuple(
                example
                for document in documents
                for name, examples in document.examples.items()
                if document.rules.get(name) in active
                for example in examples
            ),
            built_in_files=self.built_ins.used,
            assumed_synonyms=tuple(synonyms),
        )


def read_rules(paths: list[Path], parse: Parse, options: ReadOptions) -> Grammar:
    linker = Linker()
    given = [linker.add_file(path, lambda p: parse(p, read_keywords(p))) for path in paths]
    linker.link()
    spoken = [document for document in given if not is_dtmf(document)]
    if not spoken:
        cause = "this is a DTMF grammar: it has keys to press and nothing to say"
        raise InputError(cause, given[0].declared["mode"].position)
    parts = used_by_others(spoken, linker)
    active = {document: active_rules(document) for document in spoken if document not in parts}
    languages = {document: _language(document, options) for document in active}
    language = next(iter(languages.values()))
    roots = [rule for rules in active.values() for rule in rules]
    reader = RuleReader(linker, language, options)
    interpreter = reader.interpreter(roots)
    grammar = merge(
        [
            Grammar(tuple(rule_commands(rules, interpreter)), languages[document], document.format)
            for document, rules in active.items()
        ]
    )
    listings = {
        "DTMF grammars are left out": (str(d.path) for d in given if is_dtmf(d)),
        "read only where other grammars use them": (str(d.path) for d in spoken if d in parts),
    }
    is_assumed = not options.language and not any("language" in d.declared for d in active)
    if is_assumed and not looks_english(roots):
        note = f"the header has no locale, so {language} is assumed; see --language"
        next(iter(active)).notes.append(note)
    grammar = replace(
        grammar,
        meaning=_meaning(interpreter),
        text_is_meaning=not interpreter.flow.assignments,
        notes=tuple(listed_notes(listings)),
    )
    return reader.describe(grammar, [d for d in linker.documents if not is_dtmf(d)], set(roots))


def used_by_others(documents: list[Document], linker: Linker) -> set[Document]:
    """The files that one of these uses, and that do not use it in turn."""
    reach = {document: linker.reach({document}) for document in documents}
    return {used for user in documents for used in reach[user] if user not in reach.get(used, ())}


def active_rules(document: Document) -> list[Rule]:
    """The root, and the public rules that are not parts of it."""
    if "root" in document.declared:
        root = root_of(document, None)
        inside = set(nodes_under([root]))
        return [root, *(rule for rule in document.public.values() if rule not in inside)]
    if not document.public:
        cause = "no rule is public or the root, so nothing can be said"
        raise InputError(cause, Position(str(document.path), 1))
    return list(document.public.values())


def _language(document: Document, options: ReadOptions) -> str:
    declared = document.declared.get("language")
    if declared:
        return options.language_or(declared.text, declared.position)
    if document.format in (ABNF, XML) and not options.language:
        cause = "an SRGS grammar must declare its language; add it, or give --language"
        raise InputError(cause, Position(str(document.path), 1))
    return options.language_or(None)


def looks_english(roots: Iterable[Expression]) -> bool:
    words = list({word for text in _texts(roots) for word in split_words(text.text)})
    return 4 * dictionary.transcriptions(words).count("") <= len(words)


def rule_commands(rules: list[Rule], interpreter: Interpreter) -> Iterator[Command]:
    """Rules that put their own words around the same tags ("from X", "to X") differ by name."""
    carried = {rule: _carried(rule.body) & interpreter.flow.tagged for rule in rules}
    carriers = Counter(part for parts in carried.values() for part in parts)
    for rule in rules:
        intent = rule.name if any(carriers[part] > 1 for part in carried[rule]) else INTENT
        yield Command(intent, interpreter.interpret(rule), rule.position)


def _carried(body: Expression) -> set[Expression]:
    """The rules that a sequence refers to, if it has words but no tag of its own."""
    nodes: list[Expression] = [body] if isinstance(body, Sequence) else []
    for node in nodes:  # Grows to hold the whole body.
        nodes += () if isinstance(node, Reference) else children(node)
    kinds = set(map(type, nodes))
    is_carrier = Text in kinds and Tag not in kinds
    return {node.body for node in nodes if is_carrier and isinstance(node, Reference)}


def _meaning(interpreter: Interpreter) -> str:
    if not interpreter.flow.assignments:
        return "the alternatives chosen, optional filler aside"
    if interpreter.counted_words:
        return "the tags; where there is none, the alternatives chosen, optional filler aside"
    return "the tags"


def _texts(nodes: Iterable[Expression]) -> list[Text]:
    return [node for node in nodes_under(nodes) if isinstance(node, Text) and node.text.strip()]


def _other_languages(documents: list[Document], language: str) -> Iterator[str]:
    own = next((document.setting("language") for document in documents), "") or language
    expected = {code.lower().replace("_", "-").partition("-")[0] for code in (own, language)}
    for document in documents:
        for mark in (*document.other_languages, document.declared.get("language")):
            if mark and mark.text.lower().replace("_", "-").partition("-")[0] not in expected:
                yield f"{mark.text} ({mark.position})"


def listed_notes(listings: Mapping[str, Iterable[str]]) -> Iterator[str]:
    for heading, items in listings.items():
        if found := list(dict.fromkeys(items)):
            more = f" and {len(found) - _SHOWN} more" if found[_SHOWN:] else ""
            yield f"{heading}: {', '.join(found[:_SHOWN])}{more}"
