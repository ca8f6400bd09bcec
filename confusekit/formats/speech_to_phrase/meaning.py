"""What a sentence without an intent means.

Speech-to-Phrase hands its transcript to Home Assistant, so Home Assistant's own sentences decide:
"on" and "off" lead to two intents, "what's" and "what is" to one.
"""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from confusekit.errors import InputError, Position
from confusekit.files.text import read_text
from confusekit.formats.home_assistant.conditions import Requirement
from confusekit.formats.home_assistant.definitions import HOME_LISTS, built_in_file
from confusekit.formats.home_assistant.scope import Scope
from confusekit.grammar import tree
from confusekit.grammar.model import Interpretation
from confusekit.grammar.tree import Expression, any_of

MAX_WORDINGS = 2000
MAX_PARTS = 2000
# Stand-ins that no template contains.
_STAND_IN = "qx"


class Meanings:
    def __init__(self, language: str, scope: Scope) -> None:
        from hassil.intents import Intents

        path = built_in_file(language)
        self._intents = Intents.from_dict(json.loads(read_text(path))) if path else None
        self._language, self._scope = language, scope
        self._recognised: dict[tuple[str, str, frozenset[str]], Interpretation | None] = {}
        self._sizes: dict[Expression, int] = {}
        self._own_intents: dict[tuple[str, ...], str] = {}
        self._unrecognised: dict[Position, None] = {}

    def notes(self) -> tuple[str, ...]:
        if self._intents is None:
            return (
                f"home-assistant-intents lacks {self._language}, "
                "so each wording counts as a meaning",
            )
        if not self._unrecognised:
            return ()
        return (
            "templates with a wording that Home Assistant's built-in intents do not understand: "
            f"{len(self._unrecognised)}, such as {next(iter(self._unrecognised))}",
        )

    def split(
        self, template: Expression, requirements: list[Requirement], position: Position
    ) -> Iterator[tuple[Expression, Interpretation]]:
        """The parts of a template that differ in meaning. Each choice is tried by itself."""
        if self._size(template) > MAX_PARTS:
            cause = f"with its rules, the template is over the limit of {MAX_PARTS:,} parts"
            raise InputError(cause, position)
        domain = next((r.values[0] for r in requirements if r.key == "domain"), "")
        items = template.items if isinstance(template, tree.Sequence) else (template,)
        choices = [self._wordings(item, position) for item in items]
        usual = [wordings[0] for wordings in choices]
        classes = []
        for index, wordings in enumerate(choices):
            alike: dict[Interpretation, list[Expression]] = {}
            for wording in wordings:
                tried = tree.Sequence((*usual[:index], wording, *usual[index + 1 :]))
                alike.setdefault(self._meaning(tried, domain), []).append(wording)
            classes.append([any_of(found) for found in alike.values()])
        for row in _product(classes, position):
            meaning = self._meaning(row, domain)
            if not any(self._recognise(row, domain, full) for full in (False, True)):
                self._unrecognised[position] = None
            yield row, meaning

    def _size(self, node: Expression) -> int:
        if node not in self._sizes:
            self._sizes[node] = 1 + sum(map(self._size, tree.children(node)))
        return self._sizes[node]

    def _wordings(self, node: Expression, position: Position) -> list[Expression]:
        """The node with each required choice made. Optional words stay as they are."""
        if isinstance(node, tree.Rule):
            return self._wordings(node.body, position)
        if isinstance(node, tree.Sequence):
            return [*_product([self._wordings(item, position) for item in node.items], position)]
        if isinstance(node, tree.Choice) and (
            self._scope.binder.references(node) or not _is_optional(node)
        ):
            lists = [self._wordings(item, position) for item in node.items]
            _check_count(sum(map(len, lists)), position)
            return [wording for wordings in lists for wording in wordings]
        return [node]

    def _meaning(self, node: Expression, domain: str) -> Interpretation:
        for full in (False, True):
            if found := self._recognise(node, domain, full):
                return found
        words = self._example(node, False, shown=True).lower().split()
        return Interpretation(self._own_intents.setdefault(tuple(sorted(words)), " ".join(words)))

    def _example(self, node: Expression, full: bool, shown: bool = False) -> str:
        """A sentence with all optional words or none. Lists are `shown` by name, or filled."""
        match node:
            case tree.Text():
                return node.text
            case tree.Opaque() if shown:
                return f"{{{node.slot}}}"
            case tree.Opaque():
                bound = None if node.slot in HOME_LISTS else self._scope.bind(node, ())
                slots = [n for n in tree.nodes_under([bound or node]) if isinstance(n, tree.Slot)]
                if not slots:
                    return f" {_STAND_IN}{node.slot} "
                first = slots[0].values[0]
                return first.value if first.value.isdigit() else self._example(first.spoken, full)
            case tree.Choice():
                skip = not full and _is_optional(node)
                return "" if skip else self._example(node.items[0], full, shown)
        joiner = " " if isinstance(node, tree.Permutation) else ""
        return joiner.join(self._example(item, full, shown) for item in tree.children(node))

    def _recognise(self, node: Expression, domain: str, full: bool) -> Interpretation | None:
        spoken = frozenset(found.slot or "" for found in self._scope.binder.references(node))
        key = " ".join(self._example(node, full).split()), domain, spoken
        if key not in self._recognised:
            self._recognised[key] = self._ask_hassil(*key)
        return self._recognised[key]

    def _ask_hassil(self, text: str, domain: str, spoken: frozenset[str]) -> Interpretation | None:
        """The intent, with the slots that the template's own lists do not fill."""
        from hassil.intents import SlotList, TextSlotList
        from hassil.recognize import recognize_best

        if self._intents is None:
            return None
        contexts = {"name": {"domain": domain}} if domain else {}
        lists: dict[str, SlotList] = {
            name: TextSlotList.from_tuples([(_STAND_IN + name, name, contexts.get(name, {}))])
            for name in HOME_LISTS
        }
        result = recognize_best(
            text, self._intents, lists, intent_context={"area": "here"}, best_slot_name="name"
        )
        if result is None:
            return None
        fixed = [
            entity
            for entity in result.entities_list
            if entity.name not in spoken and not re.fullmatch(rf"\s*{_STAND_IN}\w*\s*", entity.text)
        ]
        if any(entity.is_wildcard for entity in fixed):
            return None
        marks = (
            (e.name, f"{e.value:g}" if isinstance(e.value, float) else str(e.value)) for e in fixed
        )
        return Interpretation.from_outputs(result.intent.name, marks)


def _is_optional(node: tree.Choice) -> bool:
    return any(isinstance(item, tree.Text) and not item.text.strip() for item in node.items)


def _product(lists: Sequence[list[Expression]], position: Position) -> Iterator[tree.Sequence]:
    _check_count(prod(map(len, lists)), position)
    return map(tree.Sequence, product(*lists))


def _check_count(count: int, position: Position) -> None:
    if count > MAX_WORDINGS:
        raise InputError(f"the template is over the limit of {MAX_WORDINGS:,} wordings", position)
