"""A capture's rule, and which of the things said its function makes a value of."""

import ast
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from confusekit.errors import Position
from confusekit.formats.spoken_rule import (
    Alternative,
    Group,
    Part,
    Reference,
    Repeated,
    parts_of,
    references,
)
from confusekit.formats.talon import standard
from confusekit.formats.talon.files import TalonFile, full_name, read_rule, variable_of
from confusekit.grammar.tree import Text

# Where a standard capture stands.
BUILT_IN = Position("")


@dataclass(eq=False)
class Capture:
    name: str
    rule: Group
    scope: TalonFile
    # The definition in a module, which any in a context replaces.
    is_default: bool = False
    # The lists and captures in it whose values count; `None` for all.
    variables: set[str] | None = None
    # What each of the rule's own words adds to the value. Words that are not here add nothing.
    words: dict[Text, str] = field(default_factory=dict)

    def reads(self, reference: Reference) -> bool:
        return self.variables is None or variable_of(reference) in self.variables


class Captures:
    """Which captures there are, and which of them are wildcards."""

    def __init__(self, declared: Iterable[Capture], supplied: Iterable[str]) -> None:
        self._defined: dict[str, list[Capture]] = {}
        for capture in declared:
            if capture.name not in standard.NUMBERS:
                self._defined.setdefault(capture.name, []).append(capture)
        for name in supplied:
            self._defined.pop(name, None)
            self._defined.pop(f"user.{name}", None)
        self._is_wildcard = dict.fromkeys(standard.WILDCARDS, True)

    def versions(self, name: str) -> list[Capture]:
        if name not in self._defined:
            text = standard.NUMBERS.get(name) or standard.CAPTURES.get(name, f"{{{name}}}")
            rule = read_rule(text, lambda _: BUILT_IN)
            words = [part for part in parts_of(rule) if isinstance(part, Text)]
            capture = Capture(name, rule, TalonFile(BUILT_IN), words=dict.fromkeys(words, "minus"))
            self._defined[name] = [capture]
        return self._defined[name]

    def is_wildcard(self, reference: Reference) -> bool:
        name = full_name(reference.name)
        if reference.is_capture and name not in self._is_wildcard:
            self._is_wildcard[name] = False  # A capture may refer to itself.
            rules = (capture.rule for capture in self.versions(name))
            self._is_wildcard[name] = all(takes_any_words(r, self.is_wildcard) for r in rules)
        return reference.is_capture and self._is_wildcard[name]


def read_function(capture: Capture, function: ast.FunctionDef) -> None:
    """Sets `variables` and `words` by what the function takes from its match, `m`.

    If it sees the words, each counts. If it only passes a value on, none does. Otherwise the
    words tell this capture from others, and alternatives among them are synonyms.
    """
    match = next((argument.arg for argument in function.args.args), "")
    nodes = list(ast.walk(function))
    uses = {node for node in nodes if isinstance(node, ast.Name) and node.id == match}
    names: set[str] = set()
    synonyms: dict[str, str] = {}
    for node in nodes:
        match node:
            case (
                ast.Attribute(value=use, attr=name)
                | ast.Call(
                    func=ast.Name(id="hasattr" | "getattr"),
                    args=[use, ast.Constant(value=str(name)), *_],
                )
            ) if use in uses:
                names |= {name, re.sub(r"_(list|\d+)$", "", name)}
                uses.remove(use)
            case ast.Subscript(value=use, slice=ast.Constant(value=int(index))) if use in uses:
                if found := _reference_at(capture.rule, index):
                    names.add(variable_of(found))
                    uses.remove(use)
            case ast.Compare(comparators=[ast.List(elts=items) | ast.Tuple(elts=items)]):
                texts = [str(item.value) for item in items if isinstance(item, ast.Constant)]
                synonyms |= dict.fromkeys(texts, texts[0])
    capture.variables = None if uses else names
    if uses:
        spoken = (part for part in parts_of(capture.rule) if isinstance(part, Text))
        capture.words = {
            text: synonyms.get(text.text.strip(), text.text.strip()) for text in spoken
        }
    elif not all(_is_passed_on(n.value, match) for n in nodes if isinstance(n, ast.Return)):
        capture.words = _keywords(capture.rule)


def _is_passed_on(value: ast.expr | None, match: str) -> bool:
    return bool(value and re.fullmatch(rf"(int\(|str\()?{match}\.\w+\)?", ast.unparse(value)))


def _reference_at(rule: Group, index: int) -> Reference | None:
    """The list or capture that `m[index]` always is."""
    items = rule.alternatives[0].items[: index + 1]
    is_fixed = not rule.alternatives[1:] and all(isinstance(item, Reference) for item in items)
    return references(rule)[index] if is_fixed and index < len(items) else None


def _keywords(part: Part) -> dict[Text, str]:
    if isinstance(part, Text):
        return {part: part.text.strip()}
    if isinstance(part, Repeated):
        return _keywords(part.item)
    if isinstance(part, Reference) or (part.is_optional and not references(part)):
        return {}
    found = {
        t: w for a in part.alternatives for item in a.items for t, w in _keywords(item).items()
    }
    if not references(part) and all(len(a.items) == 1 for a in part.alternatives):
        return dict.fromkeys(found, next(iter(found.values()), ""))
    return found


def takes_any_words(part: Part, is_wildcard: Callable[[Reference], bool]) -> bool:
    """Whether one way to say it is a wildcard alone, which covers every other way."""
    if isinstance(part, Repeated):
        return takes_any_words(part.item, is_wildcard)
    if isinstance(part, Group):
        needed = ([i for i in a.items if not _is_optional(i)] for a in part.alternatives)
        return any(len(items) == 1 and takes_any_words(items[0], is_wildcard) for items in needed)
    return isinstance(part, Reference) and is_wildcard(part)


def without_trailing_words(rule: Group, is_wildcard: Callable[[Reference], bool]) -> Group:
    """Drops what may follow a closing wildcard, since the wildcard takes those words as well."""

    def shortened(alternative: Alternative) -> Alternative:
        items = list(alternative.items)
        while items and _is_optional(items[-1]):
            items.pop()
        ends_open = items and isinstance(items[-1], Reference) and is_wildcard(items[-1])
        return Alternative(tuple(items)) if ends_open else alternative

    return Group(tuple(map(shortened, rule.alternatives)))


def _is_optional(part: Part) -> bool:
    if isinstance(part, Repeated):
        return not part.minimum or _is_optional(part.item)
    return isinstance(part, Group) and part.is_optional
