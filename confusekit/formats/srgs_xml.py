"""The XML form of the W3C's Speech Recognition Grammar Specification."""

import re
from bisect import bisect_right
from pathlib import Path
from typing import Any

from confusekit.errors import InputError, Position
from confusekit.files.text import read_text
from confusekit.formats.rules import document as build
from confusekit.formats.rules.document import XML, Document
from confusekit.grammar.tree import NOTHING, Expression, Text, optional

NAMESPACE = "http://www.w3.org/2001/06/grammar"
_SRGS = f"{{{NAMESPACE}}}"
_XML = "{http://www.w3.org/XML/1998/namespace}"
_SCHEMA = "{http://www.w3.org/2001/XMLSchema-instance}schemaLocation"
_SETTINGS = {f"{_XML}lang": "language", f"{_XML}base": "base"} | {
    name: name for name in ("mode", "root", "tag-format")
}
_ASIDE = r"<!--.*?-->|<\?.*?\?>"
_QUOTED = r""""[^"]*"|'[^']*'"""
_DECLARATION = rf"""<!(?!--)(?:[^>["']|{_QUOTED})*+[>[]"""
_FIRST_ELEMENT = re.compile(rf"(?:[\s\]>]|{_ASIDE}|{_DECLARATION})*+<(?:\w+:)?grammar[\s>/]", re.S)
_MARKUP = re.compile(
    rf"""{_ASIDE}|<!\[CDATA\[.*?]]>|{_DECLARATION}"""
    rf"""|(<(?:[^>"']|{_QUOTED})*+>)(?:\s|{_ASIDE})*+""",
    re.S,
)


def claims(path: Path, text: str) -> bool:
    return path.suffix.lower() == ".grxml" or bool(_FIRST_ELEMENT.match(text))


def parse(path: Path) -> Document:
    from confusekit.files.xml import read_xml

    root = read_xml(path)
    return _Parser(path, root).grammar(root)


class _Parser:
    def __init__(self, path: Path, root: Any) -> None:
        self.document, self.file = Document(path, XML), str(path)
        source = read_text(path, root.getroottree().docinfo.encoding or "utf-8")
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", source))]
        offsets = _offsets(source)
        elements = list(root.iter())
        if len(offsets) != len(elements):
            raise InputError("the encoding is unclear; save as UTF-8", Position(self.file, 1))
        self.offsets = dict(zip(elements, offsets, strict=True))

    def position(self, element: Any, part: int = 0) -> Position:
        """Where the element (0), its text (1) or the text after it (2) starts."""
        offset = self.offsets[element][part]
        line = bisect_right(self.line_starts, offset)
        return Position(self.file, line, offset - self.line_starts[line - 1] + 1)

    def grammar(self, root: Any) -> Document:
        document, position = self.document, self.position(root)
        if any(name.lower() == "langid" for name in root.attrib):
            raise InputError("this is SAPI 5's own grammar format; convert it to SRGS", position)
        # VoiceXML platforms ask for no namespace or version. The W3C's schema does.
        is_strict = _SCHEMA in root.attrib
        if root.tag != f"{_SRGS}grammar" and (is_strict or root.tag != "grammar"):
            cause = f'an SRGS file starts with <grammar xmlns="{NAMESPACE}" ...>'
            raise InputError(cause, position)
        if root.get("version", "" if is_strict else "1.0") != "1.0":
            raise InputError('<grammar> needs version="1.0"', position)
        for attribute, name in _SETTINGS.items():
            if value := root.get(attribute, "").strip():
                document.declare(name, value, position)
        for child in self.only_elements(root, "<rule>"):
            name, position = _name(child), self.position(child)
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
        if body is NOTHING and all(_name(child) == "example" for child in element):
            raise InputError(f"the rule {name!r} is empty", position)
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
        name, position = _name(element), self.position(element)
        if language := element.get(f"{_XML}lang"):
            self.document.other_languages.append(Text(language, position))
        match name:
            case "item" | "token":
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

    def one_of(self, element: Any) -> Expression:
        alternatives = []
        for item in self.only_elements(element, "<item>"):
            position = self.position(item)
            if _name(item) != "item":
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
        cause = f"<{_name(element)}> needs the attribute {attribute}"
        raise InputError(cause, self.position(element))


def _name(element: Any) -> str:
    """An element of another namespace keeps that in braces before its name."""
    return str(element.tag).removeprefix(_SRGS)


def _offsets(source: str) -> list[list[int]]:
    """Where each element, its text and its tail start. lxml knows only the line of a start tag."""
    found: list[list[int]] = []
    unclosed: list[list[int]] = []
    for match in _MARKUP.finditer(source):
        if not (tag := match[1]):
            continue
        if tag[1] != "/":
            found.append([match.start(), match.end(), match.end()])
            if tag[-2] != "/":
                unclosed.append(found[-1])
        elif unclosed:
            unclosed.pop()[2] = match.end()
    return found
