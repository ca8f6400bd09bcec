"""Splits a template into its wordings: one for each way through its alternatives.

Optional filler and slots stay in a wording, which then stands for several sentences.
"""

from collections.abc import Hashable, Iterable, Sequence
from itertools import islice, permutations, product
from math import prod
from typing import NamedTuple

from confusekit.errors import InputError, Position
from confusekit.grammar import tree
from confusekit.grammar.model import SlotValues
from confusekit.grammar.tree import Expression
from confusekit.lexicon.languages import writes_spaces

MAX_WORDINGS = 20_000
# A wording with more sentences is judged by this many, the shortest among them.
SAMPLE = 8
_FILLERS_SHOWN = 3


class Form(NamedTuple):
    """A wording, or a part of one."""

    shown: str
    sentences: tuple[str, ...]
    # What it adds to the meaning. A slot's value is its name in braces.
    outputs: SlotValues = ()
    position: Position | None = None
    sampled: bool = False
    # The values that each slot may take, and how often. Only wordings of one scope are synonyms.
    scope: frozenset[Hashable] = frozenset()

    @property
    def can_be_silent(self) -> bool:
        return not self.sentences[0].strip()


_SPACE = Form(" ", (" ",))


def require_few(count: int, position: Position | None = None) -> None:
    if count > MAX_WORDINGS:
        cause = f"there are more than the limit of {MAX_WORDINGS:,} wordings to choose from"
        raise InputError(f"{cause}; list the candidates in a file of their own", position)


class Splitter:
    def __init__(self, language: str) -> None:
        self.gap = "" if writes_spaces(language) else " "
        # One slot for each list of values that was met.
        self.lists: dict[int, tree.Slot] = {}
        self._known: dict[Expression, list[Form]] = {}
        self._open: set[tree.Rule] = set()
        # What a rule says inside itself, and the rules that were met there before that was known.
        self._stand_ins: dict[tree.Rule, list[Form]] = {}
        self._missed: set[tree.Rule] = set()

    def wordings(self, node: Expression) -> list[Form]:
        forms = self._forms(node)
        while learned := [rule for rule in self._missed if self._known.get(rule)]:
            for rule in learned:
                first, name = self._known[rule][0], f"<{rule.name}>"
                outputs = ((rule.name, name),) if any(f.outputs for f in self._known[rule]) else ()
                self._stand_ins[rule] = [Form(f" {name} ", first.sentences, outputs, sampled=True)]
            self._missed.clear()
            self._known.clear()
            forms = self._forms(node)
        return forms

    def _forms(self, node: Expression) -> list[Form]:
        if isinstance(node, tree.Rule) and node in self._open:
            if node not in self._stand_ins:
                self._missed.add(node)
            return self._stand_ins.get(node, [])
        if node not in self._known:
            self._known[node] = self._split(node)
        return self._known[node]

    def _split(self, node: Expression) -> list[Form]:
        match node:
            case tree.Text():
                position = node.position if node.text.strip() else None
                return [Form(node.text, (node.text + self.gap,), position=position)]
            case tree.Tag():
                return [Form("", ("",), ((node.slot, node.value),))]
            case tree.Opaque():
                outputs = ((node.slot, node.word),) if node.slot else ()
                return [Form(node.word, (f" {node.word} ",), outputs)]
            case tree.Rule():
                self._open.add(node)
                forms = self._forms(node.body)
                self._open.remove(node)
                return forms
            case tree.Sequence():
                return _in_a_row(list(map(self._forms, node.items)))
            case tree.Choice():
                return _one_of(map(self._forms, node.items))
            case tree.Slot():
                return self._slot(node)
            case tree.Permutation():
                orders = permutations(map(self._forms, node.items))
                return _one_of(_in_a_row(_spaced(order)) for order in orders)
            case tree.Repeat():
                return self._repeat(node)

    def _repeat(self, node: tree.Repeat) -> list[Form]:
        """The fewest turns that say something stand for all."""
        counts = range(node.minimum, max(node.minimum, node.maximum != 0) + 1)
        item = self._forms(node.item)
        forms = _one_of(_in_a_row(_spaced([item] * count)) for count in counts)
        if node.maximum == counts[-1]:
            return forms
        return [
            form._replace(
                sampled=True, scope=form.scope | {(m, node.maximum) for m in form.outputs}
            )
            for form in forms
        ]

    def _slot(self, slot: tree.Slot) -> list[Form]:
        self.lists.setdefault(id(slot.values), slot)
        ways = [forms for value in slot.values[:SAMPLE] if (forms := self._forms(value.spoken))]
        # Each value's first way comes before any second way.
        said = [forms[0].sentences[0] for forms in ways]
        said += (sentence for forms in ways for form in forms for sentence in form.sentences)
        said = list(dict.fromkeys(said))
        sampled = max(len(said), len(slot.values)) > SAMPLE
        sampled |= any(form.sampled for forms in ways for form in forms)
        name = f"{{{slot.name}}}"
        scope = frozenset({(slot.name, frozenset(value.value for value in slot.values))})
        form = Form(name, tuple(said[:SAMPLE]), ((slot.name, name),), None, sampled, scope)
        return [form] if said else []


def _spaced(parts: Iterable[list[Form]]) -> list[list[Form]]:
    return [[_SPACE], *(piece for part in parts for piece in (part, [_SPACE]))]


def _in_a_row(parts: list[list[Form]]) -> list[Form]:
    require_few(prod(map(len, parts)))
    return list(map(_joined, product(*parts)))


def _joined(parts: Sequence[Form]) -> Form:
    ways = [part.sentences for part in parts]
    too_many = prod(map(len, ways)) > SAMPLE
    sample = (tuple(way[number % len(way)] for way in ways) for number in range(SAMPLE))
    return Form(
        "".join(part.shown for part in parts),
        tuple(dict.fromkeys(map("".join, sample if too_many else product(*ways)))),
        tuple(output for part in parts for output in part.outputs),
        next((part.position for part in parts if part.position and not part.can_be_silent), None),
        too_many or any(part.sampled for part in parts),
        frozenset().union(*(part.scope for part in parts)),
    )


def _one_of(alternatives: Iterable[list[Form]]) -> list[Form]:
    """Where one alternative is silence, those that mean the same are filler, not wordings."""
    forms: list[Form] = []
    for alternative in alternatives:
        forms += alternative
        require_few(len(forms))
    silent = next((form for form in forms if form.can_be_silent), None)
    if silent is None or len(forms) == 1:
        return forms
    filler = [form for form in forms if form.outputs == silent.outputs]
    names = [name for form in filler if (name := " ".join(form.shown.split()))]
    listed = "|".join(names[:_FILLERS_SHOWN] + ["…"] * bool(names[_FILLERS_SHOWN:]))
    before, after = (
        " " * any(f.shown[end].isspace() for f in filler if f.shown.strip()) for end in (0, -1)
    )
    said = dict.fromkeys(way for form in (silent, *filler) for way in form.sentences)
    merged = silent._replace(
        shown=f"{before}[{listed}]{after}" if names else silent.shown,
        sentences=tuple(islice(said, SAMPLE)),
        sampled=len(said) > SAMPLE or any(form.sampled for form in filler),
    )
    return [merged, *(form for form in forms if form.outputs != silent.outputs)]
