"""From SRGS or JSGF files to a grammar: which rules are active, and what the report is told."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.files.project import referenced_file
from confusekit.formats.rules.document import JSGF, Document, Reference
from confusekit.formats.rules.linking import Linker, Parse, is_dtmf, locate, root_of
from confusekit.formats.rules.meaning import Interpreter
from confusekit.grammar.model import Command, Grammar, ReadOptions, merge
from confusekit.grammar.slots import SlotLists
from confusekit.grammar.tree import Expression, Rule, Sequence, Tag, Text, children, nodes_under
from confusekit.lexicon import dictionary
from confusekit.lexicon.words import split_words

# One intent for all rules, so that a tag means the same through whichever rule it is reached.
INTENT = "result"
_SHOWN = 5


def read_rules(paths: list[Path], parse: Parse, options: ReadOptions) -> Grammar:
    linker = Linker(paths, parse)
    spoken = [document for document in linker.given if not is_dtmf(document)]
    if not spoken:
        cause = "this is a DTMF grammar: it has keys to press and nothing to say"
        raise InputError(cause, linker.given[0].declared["mode"].position)
    reach = {document: _reach(document, linker) for document in spoken}
    parts = {used for user in spoken for used in reach[user] if user not in reach.get(used, ())}
    active = {document: _active_rules(document) for document in spoken if document not in parts}
    languages = {document: _language(document, options) for document in active}
    language = next(iter(languages.values()))
    roots = [rule for rules in active.values() for rule in rules]
    lists = SlotLists(options.slots(language)).values
    interpreter = Interpreter(roots, language, lists)
    grammar = merge(
        [
            Grammar(tuple(_commands(rules, interpreter)), languages[document], document.format)
            for document, rules in active.items()
        ]
    )
    used = [document for document in linker.documents if not is_dtmf(document)]
    lexicons = [(*locate(item.text, d), item.position) for d in used for item in d.lexicons]
    listings = {
        "DTMF grammars are left out": (str(d.path) for d in linker.given if is_dtmf(d)),
        "read only where other grammars use them": (str(d.path) for d in spoken if d in parts),
        "not fetched; give their values with --slots": (
            f"{name} ({uri})" for name, uri in linker.not_fetched.items() if name not in lists
        ),
        "lexicons not fetched": (uri for uri, is_local, _ in lexicons if not is_local),
        f"pronounced as {language} though marked otherwise": _other_languages(used, language),
        "optional words taken as filler (a tag makes them count)": (
            text.text.strip() for text in _texts(interpreter.fillers)
        ),
        "alternatives taken as synonyms, as no tag tells them apart": (
            " | ".join(text.text.strip() for text in texts[:3]) + f" ({texts[0].position})"
            for texts in (_texts([node]) for node in dict.fromkeys(interpreter.synonyms))
        ),
    }
    is_assumed = not options.language and not any("language" in d.declared for d in active)
    if is_assumed and not _looks_english(roots):
        note = f"the header has no locale, so {language} is assumed; see --language"
        next(iter(active)).notes.append(note)
    return replace(
        grammar,
        meaning=_meaning(interpreter),
        text_is_meaning=not interpreter.flow.assignments,
        lexicons=tuple(
            dict.fromkeys(referenced_file(uri, at) for uri, local, at in lexicons if local and at)
        ),
        notes=(*_notes(listings), *dict.fromkeys(note for d in used for note in d.notes)),
    )


def _reach(document: Document, linker: Linker) -> set[Document]:
    """The file, and all that it uses directly or through others."""
    found, pending = {document}, [document]
    while pending:
        new = linker.uses[pending.pop()] - found
        found |= new
        pending += new
    return found


def _active_rules(document: Document) -> list[Rule]:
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
    if document.format != JSGF and not options.language:
        cause = "an SRGS grammar must declare its language; add it, or give --language"
        raise InputError(cause, Position(str(document.path), 1))
    return options.language_or(None)


def _looks_english(roots: list[Rule]) -> bool:
    words = list({word for text in _texts(roots) for word in split_words(text.text)})
    return 4 * dictionary.transcriptions(words).count("") <= len(words)


def _commands(rules: list[Rule], interpreter: Interpreter) -> Iterator[Command]:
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
    own = documents[0].setting("language") or language
    expected = {code.lower().replace("_", "-").partition("-")[0] for code in (own, language)}
    for document in documents:
        for mark in (*document.other_languages, document.declared.get("language")):
            if mark and mark.text.lower().replace("_", "-").partition("-")[0] not in expected:
                yield f"{mark.text} ({mark.position})"


def _notes(listings: Mapping[str, Iterable[str]]) -> Iterator[str]:
    for heading, items in listings.items():
        if found := list(dict.fromkeys(items)):
            more = f" and {len(found) - _SHOWN} more" if found[_SHOWN:] else ""
            yield f"{heading}: {', '.join(found[:_SHOWN])}{more}"
