"""One file of named rules, as parsed: its references are still open and its tags unread."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from confusekit.errors import InputError, Position
from confusekit.grammar import tree
from confusekit.grammar.model import InlinePronunciation
from confusekit.grammar.tree import NOTHING, Choice, Expression, Opaque, Rule, Tag, Text

JSGF, ABNF, XML, GSL = "JSGF", "SRGS ABNF", "SRGS XML", "GSL"
# Until tags are read, a `Tag` holds its whole text, and one of these in place of a slot.
LITERAL, SCRIPT = "literal", "script"
VOID = Choice(())
_SPECIAL: dict[str, Expression] = {"NULL": NOTHING, "VOID": VOID}


@dataclass(eq=False, slots=True)
class Reference(Rule):
    """One use of the rule `name` in the grammar `source`. Linking makes that rule its body.

    An empty `source` is the same file; an empty `name` is the root rule.
    """

    source: str = ""
    media_type: str | None = None
    # Another name by which tags read its value.
    variable: str = ""


@dataclass(frozen=True, eq=False, slots=True)
class WeightedRepeat(tree.Repeat):
    """A repeat with the chance of one more round."""

    chance: float


@dataclass(eq=False)
class Document:
    path: Path
    format: str
    # "language", "mode", "root", "base", "tag-format" and JSGF's "grammar", each with its place.
    declared: dict[str, Text] = field(default_factory=dict)
    rules: dict[str, Rule] = field(default_factory=dict)
    public: dict[str, Rule] = field(default_factory=dict)
    references: list[Reference] = field(default_factory=list)
    imports: list[Reference] = field(default_factory=list)
    lexicons: list[Text] = field(default_factory=list)
    pronunciations: list[InlinePronunciation] = field(default_factory=list)
    other_languages: list[Text] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # The example sentences of each rule.
    examples: dict[str, list[str]] = field(default_factory=dict)

    def setting(self, name: str) -> str:
        return self.declared.get(name, NOTHING).text

    def declare(self, name: str, value: str, position: Position) -> None:
        if name in self.declared:
            raise InputError(f"{name!r} is declared twice", position)
        if name == "mode" and value not in ("voice", "dtmf"):
            raise InputError(f"the mode is voice or dtmf, not {value!r}", position)
        self.declared[name] = Text(value, position)

    def define(self, name: str, is_public: bool, body: Expression, position: Position) -> None:
        if self.special(name, position):
            raise InputError(f"{name} is a special rule and cannot be defined", position)
        if name in self.rules:
            first = self.rules[name].position.line
            raise InputError(f"the rule {name!r} is already defined on line {first}", position)
        self.rules[name] = Rule(name, position, body)
        if is_public:
            self.public[name] = self.rules[name]

    def unreferenced(self) -> dict[str, Rule]:
        used = {reference.name for reference in self.references}
        return {name: rule for name, rule in self.rules.items() if name not in used}

    def special(self, name: str, position: Position) -> Expression | None:
        if self.format == GSL:
            return None
        if name == "GARBAGE" and self.format != JSGF:
            return tree.optional(Opaque(None, position))
        return _SPECIAL.get(name)

    def refer(
        self, source: str, name: str, position: Position, media_type: str | None = None
    ) -> Reference:
        self.references.append(Reference(name, position, source=source, media_type=media_type))
        return self.references[-1]

    def tag(self, text: str) -> Tag:
        return Tag(LITERAL if self.setting("tag-format").endswith("-literals") else SCRIPT, text)


def words(text: str, position: Position | None) -> Text:
    """Tokens are whole words, so they get spaces around them."""
    return Text(f" {' '.join(text.split())} ", position)


def sequence(items: Iterable[Expression]) -> Expression:
    """Nested sequences become one."""
    flat: list[Expression] = []
    for item in items:
        if isinstance(item, tree.Sequence):
            flat += item.items
        elif item is not NOTHING:
            flat.append(item)
    return tree.Sequence(tuple(flat)) if len(flat) > 1 else flat[0] if flat else NOTHING


def choice(alternatives: list[tuple[Expression, float]]) -> Expression:
    if len(alternatives) < 2:
        return alternatives[0][0] if alternatives else VOID
    items, weights = zip(*alternatives, strict=True)
    return Choice(items, weights if len(set(weights)) > 1 else None)


def weight(text: str, position: Position) -> float:
    number = re.fullmatch(r"((?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?)[fFdD]?", text.strip())
    if not number or math.isinf(float(number[1])):
        raise InputError(f"a weight is a number such as 2 or 0.5, not {text!r}", position)
    return float(number[1])


def repeat(item: Expression, counts: str, chance: str | None, position: Position) -> Expression:
    """`counts` is "2", "2-5" or "2-"; `chance` is that of one more round."""
    found = re.fullmatch(r"(\d{1,9})\s*(-\s*(\d{1,9})?)?", counts.strip())
    if not found:
        raise InputError(f"a repeat is written 2, 2-5 or 2-, not {counts!r}", position)
    minimum = int(found[1])
    maximum = int(found[3]) if found[3] else None if found[2] else minimum
    probability = 0.5 if chance is None else weight(chance, position)
    if maximum is not None and maximum < minimum:
        raise InputError(f"the repeat {counts!r} ends before it starts", position)
    if probability > 1:
        raise InputError(f"a repeat probability is at most 1, not {chance}", position)
    if maximum == 0:
        return NOTHING
    if maximum == 1:
        return item if minimum else choice([(item, probability), (NOTHING, 1 - probability)])
    if chance is None or minimum == maximum:
        return tree.Repeat(item, minimum, maximum, position)
    return WeightedRepeat(item, minimum, maximum, position, probability)
