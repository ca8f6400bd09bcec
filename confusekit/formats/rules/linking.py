"""Joins each reference to its rule, and reads the local files that references lead to."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from confusekit.errors import InputError, Position
from confusekit.files.nodes import unknown
from confusekit.files.project import is_file, referenced_file
from confusekit.formats.rules.document import ABNF, JSGF, XML, Document, Reference
from confusekit.formats.rules.parsing import parse_referenced
from confusekit.grammar.tree import Expression, Opaque, Rule

_MEDIA_TYPES = {"application/srgs+xml": XML, "application/srgs": ABNF}
_SCHEME = re.compile(r"(?!file:)[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)
# VoiceXML's types, and any under a platform's own heading.
_BUILTIN = re.compile(r"builtin:(\w+/\w|(boolean|currency|date|digits|number|phone|time)\b)")


class Linker:
    def __init__(self) -> None:
        self._by_path: dict[Path, Document] = {}
        self._files: dict[tuple[Document, str], Document] = {}
        self.documents: list[Document] = []
        self.uses: dict[Document, set[Document]] = {}
        # What stands for each grammar that is not a local file, with its URI.
        self.elsewhere: dict[Opaque, str] = {}

    def add(self, document: Document) -> Document:
        """A grammar that is part of another file."""
        self.documents.append(document)
        return document

    def add_file(self, path: Path, parse: Callable[[Path], Document]) -> Document:
        if path.resolve() not in self._by_path:
            self._by_path[path.resolve()] = self.add(parse(path))
        return self._by_path[path.resolve()]

    def link(self) -> None:
        """Join the references of all that was added, and of the files that they lead to."""
        for document in self.documents:  # Grows as files are found.
            if document in self.uses:
                continue
            self.uses[document] = set()
            if "root" in document.declared:
                root_of(document, None)
            imports = [(item, self._jsgf_grammar(item, document)) for item in document.imports]
            for item, source in imports:
                if item.name != "*":
                    rule_in(source, item, document)
            for reference in document.references:
                reference.body = (
                    self._jsgf_rule(reference, document, imports)
                    if document.format == JSGF
                    else self._srgs_rule(reference, document)
                )

    def reach(self, documents: set[Document]) -> set[Document]:
        """The files, and all that they use directly or through others."""
        found, pending = set(documents), list(documents)
        while pending:
            new = self.uses[pending.pop()] - found
            found |= new
            pending += new
        return found

    def stand_in(self, uri: str, name: str, position: Position) -> Opaque:
        """For a grammar that is not a local file. `--slots` can fill it by its name."""
        if uri.startswith("grammar:dictation"):
            return Opaque("", position)
        file = PurePosixPath(uri.partition("?")[0].rpartition(":")[2])
        opaque = Opaque("", position, name or file.stem or "remote")
        self.elsewhere[opaque] = uri
        return opaque

    def _load(self, file: str, position: Position, user: Document) -> Document:
        if (user, file) not in self._files:
            parse = partial(parse_referenced, used_at=position)
            self._files[user, file] = self.add_file(referenced_file(file, position), parse)
        self.uses[user].add(self._files[user, file])
        return self._files[user, file]

    def _srgs_rule(self, reference: Reference, document: Document) -> Expression:
        position = reference.position
        if not reference.source:
            return rule_in(document, reference, document)
        uri, is_local = locate(reference.source, document.setting("base"))
        if not is_local:
            return self._elsewhere(uri, reference)
        source = self._load(uri, position, document)
        if _MEDIA_TYPES.get(reference.media_type or "", source.format) != source.format:
            raise InputError(f"{uri} is {source.format}, not {reference.media_type}", position)
        if is_dtmf(source) != is_dtmf(document):
            raise InputError(f"{uri} has another mode; voice and DTMF rules do not mix", position)
        if reference.name:
            return rule_in(source, reference, document)
        root = root_of(source, position)
        reference.name = root.name
        return root

    def _elsewhere(self, uri: str, reference: Reference) -> Opaque:
        if uri.startswith("builtin:") and not _BUILTIN.match(uri):
            raise InputError(f"unknown built-in grammar {uri!r}", reference.position)
        opaque = self.stand_in(uri, reference.name, reference.position)
        reference.name = opaque.missing_list or reference.name
        return opaque

    def _jsgf_rule(
        self, reference: Reference, document: Document, imports: list[tuple[Reference, Document]]
    ) -> Rule:
        name, qualifier = reference.name, reference.source
        if _is_called(document.setting("grammar"), qualifier) and name in document.rules:
            return document.rules[name]
        sources = {
            source: item.source
            for item, source in imports
            if item.name in (name, "*")
            and name in source.public
            and _is_called(item.source, qualifier)
        }
        if len(sources) > 1:
            ways = " or ".join(f"<{source}.{name}>" for source in sources.values())
            raise InputError(f"<{name}> is ambiguous; write {ways}", reference.position)
        if sources:
            return next(iter(sources)).public[name]
        source = self._jsgf_grammar(reference, document) if qualifier else document
        return rule_in(source, reference, document)

    def _jsgf_grammar(self, reference: Reference, user: Document) -> Document:
        """The file where the grammar's name says it is, else a given file that declares it."""
        name = reference.source
        for file in _jsgf_files(name, user.setting("grammar")):
            if is_file(user.path.parent / file):
                return self._load(file, reference.position, user)
        declaring = [other for other in self._by_path.values() if other.setting("grammar") == name]
        if len(declaring) != 1:
            expected = user.path.parent / f"{name.replace('.', '/')}.gram"
            cause = f"cannot find the grammar {name!r}; expected it in {expected}"
            raise InputError(cause, reference.position)
        self.uses[user].add(declaring[0])
        return declaring[0]


def is_dtmf(document: Document) -> bool:
    return document.setting("mode") == "dtmf"


def locate(uri: str, base: str) -> tuple[str, bool]:
    """The URI with the base applied, and whether it is the path of a local file."""
    is_relative = not _SCHEME.match(uri) and not uri.startswith("file:")
    if is_relative and (_SCHEME.match(base) or not uri.startswith("/")):
        uri = base[: base.rfind("/") + 1] + uri
    if _SCHEME.match(uri):
        return uri, False
    path = unquote(re.sub(r"^file:(//(localhost)?)?", "", uri).partition("?")[0])
    return path.replace("\0", "%00"), True


def root_of(document: Document, used_at: Position | None) -> Rule:
    if not (root := document.declared.get("root")):
        raise InputError(f"{document.path} declares no root rule; name a rule after '#'", used_at)
    if root.text not in document.rules:
        raise InputError(unknown("root rule", root.text, document.rules), root.position)
    return document.rules[root.text]


def rule_in(source: Document, reference: Reference, user: Document) -> Rule:
    name = reference.name
    if name not in source.rules:
        where = "" if source is user else f"in {source.path}: "
        raise InputError(where + unknown("rule", name, source.rules), reference.position)
    if source is not user and name not in source.public:
        raise InputError(f"the rule {name!r} in {source.path} is not public", reference.position)
    return source.rules[name]


def _is_called(grammar: str, qualifier: str) -> bool:
    return qualifier in ("", grammar, grammar.rpartition(".")[2])


def _jsgf_files(name: str, own_name: str) -> Iterator[str]:
    """Packages are folders, counted from the importing file or from the top of its package."""
    nested = name.replace(".", "/")
    for stem in (nested, "../" * own_name.count(".") + nested, name, name.rpartition(".")[2]):
        for suffix in (".gram", ".jsgf", ".jsg"):
            yield stem + suffix
