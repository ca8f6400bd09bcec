"""The XML form of the W3C's Speech Recognition Grammar Specification."""

from pathlib import Path
from typing import Any

from confusekit.errors import InputError, Position
from confusekit.files.xml import XML_BASE, XML_LANG, XmlFile, root_name
from confusekit.formats.rules import document as build
from confusekit.formats.rules.document import XML, Document
from confusekit.grammar.model import InlinePronunciation
from confusekit.grammar.tree import NOTHING, Expression, Text, optional
from confusekit.phonetics.alphabets import as_ipa
from confusekit.phonetics.ipa import UnknownPhone

NAMESPACE = "http://www.w3.org/2001/06/grammar"
_SRGS = f"{{{NAMESPACE}}}"
_SCHEMA = "{http://www.w3.org/2001/XMLSchema-instance}schemaLocation"
_SAPI = "{http://schemas.microsoft.com/Speech/2002/06/SRGSExtensions}"
_PRON, _ALPHABET = f"{_SAPI}pron", f"{_SAPI}alphabet"
# Where SAPI's English phones differ from UPS in more than letter case. Its stress follows a vowel.
_SAPI_PHONES = {"rho": "rho"} | dict.fromkeys("12-", ".")
_SETTINGS = {XML_LANG: "language", XML_BASE: "base"} | {
    name: name for name in ("mode", "root", "tag-format")
}


def claims(path: Path, text: str) -> bool:
    return path.suffix.lower() == ".grxml" or root_name(text) == "grammar"


def parse(path: Path) -> Document:
    file = XmlFile(path)
    root, position = file.root, file.position(file.root)
    if any(name.lower() == "langid" for name in root.attrib):
        raise InputError("this is SAPI 5's own grammar format; convert it to SRGS", position)
    # VoiceXML platforms ask for no namespace or version. The W3C's schema does.
    is_strict = _SCHEMA in root.attrib
    if root.tag != f"{_SRGS}grammar" and (is_strict or root.tag != "grammar"):
        raise InputError(f'an SRGS file starts with <grammar xmlns="{NAMESPACE}" ...>', position)
    if root.get("version", "" if is_strict else "1.0") != "1.0":
        raise InputError('<grammar> needs version="1.0"', position)
    return parse_element(file, root)


def parse_element(file: XmlFile, grammar: Any) -> Document:
    """A `<grammar>`. In a VoiceXML page it may be in the page's namespace."""
    return _Parser(file, str(grammar.tag).removesuffix("grammar")).grammar(grammar)


class _Parser:
    def __init__(self, file: XmlFile, namespace: str) -> None:
        self.document, self.file = Document(file.path, XML), str(file.path)
        self.position, self.namespace = file.position, namespace

    def name(self, element: Any) -> str:
        """An element of another namespace keeps that in braces before its name."""
        return str(element.tag).removeprefix(_SRGS).removeprefix(self.namespace)

    def grammar(self, root: Any) -> Document:
        document = self.document
        position = self.position(root)
        for attribute, name in _SETTINGS.items():
            if value := root.get(attribute, "").strip():
                document.declare(name, value, position)
        for child in self.only_elements(root, "<rule>"):
            name, position = self.name(child), self.position(child)
            if name == "rule":
                self.rule(child)
            elif name == "lexicon":
                document.lexicons.append(Text(self.require(child, "uri"), position))
            elif name == "meta" and child.get("name") == "base":
                document.declared.setdefault("base", Text(child.get("content", ""), position))
            elif name not in ("meta", "metadata", "tag") and not name.startswith("{"):
                raise InputError(f"<{name}> cannot stand directly in <grammar>", position)
        return document

    def rule(self, element: Any) -> None:
        name, position = self.require(element, "id"), self.position(element)
        scope = element.get("scope", "private")
        if scope not in ("public", "private"):
            raise InputError(f"the scope is public or private, not {scope!r}", position)
        body = self.content(element)
        if body is NOTHING and all(self.name(child) == "example" for child in element):
            raise InputError(f"the rule {name!r} is empty", position)
        examples = (child.text or "" for child in element if self.name(child) == "example")
        said = (" ".join(example.replace('"', " ").split()) for example in examples)
        self.document.examples[name] = list(filter(None, said))
        self.document.define(name, scope == "public", body, position)

    def content(self, element: Any) -> Expression:
        items = [self.words(element.text, element, 1)]
        for child in element:
            items += self.expansion(child), self.words(child.tail, child, 2)
        return self.with_tag(element, *items)

    def with_tag(self, element: Any, *items: Expression) -> Expression:
        """Nuance grammars keep the `tag` attribute of the specification's drafts."""
        tags = [self.document.tag(element.get("tag"))] if "tag" in element.attrib else []
        return build.sequence([*items, *tags])

    def words(self, text: str | None, element: Any, part: int) -> Expression:
        if not text or text.isspace():
            return NOTHING
        return build.words(text.replace('"', " "), self.position(element, part))

    def expansion(self, element: Any) -> Expression:
        """Some platforms take `repeat` on other elements than `<item>` too."""
        once = self.once(element)
        if "repeat" not in element.attrib:
            return once
        counts, chance = element.get("repeat"), element.get("repeat-prob")
        return build.repeat(once, counts, chance, self.position(element))

    def once(self, element: Any) -> Expression:
        name, position = self.name(element), self.position(element)
        if language := element.get(XML_LANG):
            self.document.other_languages.append(Text(language, position))
        match name:
            case "item":
                return self.content(element)
            case "token":
                self.pronunciations(element)
                return self.content(element)
            case "one-of":
                return self.with_tag(element, self.one_of(element))
            case "ruleref":
                return self.with_tag(element, self.reference(element, position))
            case "tag":
                return self.document.tag("".join(element.itertext()))
            case "example":
                return NOTHING
        if not name.startswith("{"):
            raise InputError(f"<{name}> cannot stand in a rule", position)
        if name.endswith("}subset"):
            self.document.notes.append(f"{self.file}: a <subset> is read as its whole phrase")
            return self.content(element)
        self.document.notes.append(
            f"{self.file}: <{name.partition('}')[2]}> is not SRGS; its content is read as optional"
        )
        return optional(self.content(element))

    def pronunciations(self, token: Any) -> None:
        """Microsoft's `sapi:pron`: one or several, in IPA, UPS or SAPI's own phones."""
        word, position = " ".join((token.text or "").split()), self.position(token)
        for phones in filter(str.strip, token.get(_PRON, "").split(";")):
            alphabet = token.getroottree().getroot().get(_ALPHABET, "")
            try:
                if alphabet.lower() != "ipa" and phones.isascii():
                    names = [_SAPI_PHONES.get(name, name.upper()) for name in phones.split()]
                    phones = as_ipa([" ".join(names)], "UPS")[0]
                self.document.pronunciations.append(InlinePronunciation(word, phones, position))
            except UnknownPhone as error:
                self.document.notes.append(
                    f"{position}: {word!r} is pronounced from its spelling: {error.cause}"
                )

    def one_of(self, element: Any) -> Expression:
        alternatives = []
        for item in self.only_elements(element, "<item>"):
            position = self.position(item)
            if self.name(item) != "item":
                raise InputError("<one-of> holds only <item> elements", position)
            weight = build.weight(item.get("weight", "1"), position)
            alternatives.append((self.expansion(item), weight))
        if not alternatives:
            raise InputError("<one-of> needs at least one <item>", self.position(element))
        return build.choice(alternatives)

    def reference(self, element: Any, position: Position) -> Expression:
        if ("special" in element.attrib) == ("uri" in element.attrib):
            raise InputError("<ruleref> needs either uri or special", position)
        if "uri" in element.attrib:
            source, _, name = self.require(element, "uri").partition("#")
            return self.document.refer(source, name, position, element.get("type"))
        if special := self.document.special(element.get("special"), position):
            return special
        raise InputError("a special rule is NULL, VOID or GARBAGE", position)

    def only_elements(self, parent: Any, home: str) -> list[Any]:
        for text, element, part in [(parent.text, parent, 1), *((c.tail, c, 2) for c in parent)]:
            if text and not text.isspace():
                cause = f"the text {text.strip()[:40]!r} stands outside any {home}"
                raise InputError(cause, self.position(element, part))
        return list(parent)

    def require(self, element: Any, attribute: str) -> str:
        if value := str(element.get(attribute, "")).strip():
            return value
        cause = f"<{self.name(element)}> needs the attribute {attribute}"
        raise InputError(cause, self.position(element))
