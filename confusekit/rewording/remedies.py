"""What to do about each finding, in order of preference."""

from collections.abc import Sequence
from contextlib import closing
from copy import copy

from confusekit.aside import Aside
from confusekit.compiled_grammar import Compilation
from confusekit.confusions.group import number_family
from confusekit.confusions.model import Confusion
from confusekit.confusions.rank import errors_of
from confusekit.errors import Position
from confusekit.grammar.tree import Text
from confusekit.lexicon.words import WILDCARD, Words
from confusekit.remedy import Remedy, RemedyKind
from confusekit.rewording.changes import Change
from confusekit.rewording.checking import Checked, Checker, Side
from confusekit.rewording.editing.draft import Draft
from confusekit.rewording.editing.editor import Editor
from confusekit.rewording.editing.plain import Edits, in_case_of
from confusekit.rewording.naturalness import is_natural

MOST_REMEDIES = 3
_MOST_WORDINGS = 3
KINDS = ("drop", "require", "reword", "say")


class Remedies:
    """Reads each file once, so one of these serves one report."""

    def __init__(self, checker: Checker, drafts: dict[str, Draft] | None = None) -> None:
        self.compiled, self.checker = checker.compiled, checker
        self.editor = Editor(checker.index, drafts)

    def __call__(self, cause: Sequence[Confusion]) -> tuple[Remedy, ...]:
        """For the confusions of one finding, of which the first is its example."""
        checker, found = self.checker, []
        sides, is_risk = checker.sides(cause[0]), cause[0].distance <= checker.threshold
        for side in sides:
            for changes in checker.candidates(side):
                # The wording that is listed first is only worth dropping for a real risk.
                changes = [c for c in changes if is_risk or c.kind != "drop" or not c.rank]
                if checked := next(checker.safe(changes, side), None):
                    found.append(checked._replace(change=checker.changes.widened(checked.change)))
        if not found and sides and not is_about_numbers(self.compiled, cause[0]):
            found += self._other_wording(sides[0])
        found.sort(key=lambda checked: (KINDS.index(checked.change.kind), checked.cost))
        remedies = []
        for checked in found:
            cured = [cause[0], *(c for c in cause[1:] if _is_touched(checked.change, c))]
            remedies.append(self.remedy(checked, self.editor.edits(checked.change), cause, cured))
        remedies = [r for r in remedies if r.errors_after < r.errors_before or not r.errors_before]
        remedies = sorted({r.text: r for r in remedies}.values(), key=lambda r: not r.edits)
        if all(remedy.kind == "say" for remedy in remedies):
            remedies += self.last_resorts(cause, sides)
        return tuple(remedies[:MOST_REMEDIES])

    def remedy(
        self, checked: Checked, edits: Edits, cause: Sequence[Confusion], cured: list[Confusion]
    ) -> Remedy:
        change, before = checked.change, errors_of(cause)
        # The new words are said as often as the old, and meet rivals at lower odds.
        odds = sum(self.checker.odds(c.a.words, c.heard) for c in cured)
        share = min(checked.odds / odds, 1) if odds else 1
        after = before - (1 - share) * errors_of(cured)
        kind, old, new, text = self._described(change)
        position = change.leaves[0].position if change.leaves else None
        errors = 1000 * before, 1000 * max(after, 0)
        return Remedy(kind, text, old, new, position, edits, *errors, checked.syllables)

    def last_resorts(self, cause: Sequence[Confusion], sides: list[Side]) -> list[Remedy]:
        """Where no checked change was found. The recogniser's errors stay as they are."""
        example, errors = cause[0], 1000 * errors_of(cause)
        a, b = example.spans

        def advice(kind: RemedyKind, text: str, after: float, place: Position | None) -> Remedy:
            return Remedy(kind, text, "", "", place, (), errors, after)

        if is_about_numbers(self.compiled, example):
            place = self._own_place(sides, templates=True)
            pair = f'"{" ".join(example.a.words)}" can be heard as "{" ".join(example.heard)}"'
            pair = f'"{a}" can be heard as "{b}"' if a and b else pair
            found = [advice("confirm", f"Confirm the number, since {pair}.", errors, place)]
            if a and b and place:
                text = f'Narrow the range so that it lacks "{a}" or "{b}".'
                left = sum(other.errors for other in cause if other.words != example.words)
                found.append(advice("narrow", text, 1000 * left, place))
            return found
        if example.kind != "wildcard" and (name := self._name_in_built_in(sides)):
            old, where = " ".join(name.text.split()), self._how(name.position)
            text = f'Give "{old}" a {"more distinct" if " " in old else "longer"} name{where}.'
            text = f'Keep "{old}" for one meaning only{where}.' if a == b else text
            return [Remedy("rename", text, old, "", name.position, (), errors, errors)]
        place = self._own_place(sides)
        if example.kind == "wildcard":
            text = "Give the command with the wildcard a word of its own, or ask which is meant."
        elif a == b:
            text = f'Keep "{a}" for one meaning only, or ask which is meant.'
        else:
            said, heard = self._joined(example.a.words), self._joined(example.heard)
            said, heard = (a, b) if a and b else (said, heard)
            other = ", or find other words for one of them" if place else ""
            text = f'Confirm before acting on "{heard}", which may have been "{said}"{other}.'
        return [advice("confirm", f"{text[:-1]}{self._how(place)}.", errors, place)]

    def _other_wording(self, side: Side) -> list[Checked]:
        """Who cannot edit the grammar can still say something else."""
        synonyms = self.checker.changes.synonyms(side.source)
        changes = [change for change in synonyms if is_natural(change, self.compiled.grammar)]
        risky = set(side.source.words[side.span.start : side.span.stop])
        changes.sort(key=lambda c: (risky <= set(c.result), self.checker.syllables(c)))
        checked = next(self.checker.safe(changes[:_MOST_WORDINGS], side), None)
        return [checked] if checked else []

    def _own_place(self, sides: list[Side], templates: bool = False) -> Position | None:
        places = (
            side.source.command.position if templates else leaf.node.position
            for side in sides
            for leaf in (side.source.leaves if templates else side.differing_leaves)
        )
        built_in = self.compiled.grammar.built_in_files
        return next((place for place in places if place and place.file not in built_in), None)

    def _name_in_built_in(self, sides: list[Side]) -> Text | None:
        """The user's name in the engine's own sentence, to which nobody can add a question."""
        built_in = self.compiled.grammar.built_in_files
        names = (
            leaf.node
            for side in sides
            if side.source.command.position.file in built_in
            for leaf in side.differing_leaves
        )
        own = [name for name in names if name.position and name.position.file not in built_in]
        return min(own, key=lambda name: len(name.text), default=None)

    def _how(self, place: Position | None) -> str:
        """An aside on how to change a file that a program owns."""
        how = self.compiled.grammar.managed_files.get(place.file) if place else None
        return f" ({how})" if how else ""

    def _described(self, change: Change) -> tuple[RemedyKind, str, str, str]:
        old, new, result = map(self._joined, (change.old, change.new, change.result))
        if change.kind == "say":
            return "say", old, new, f'Say "{new}" in place of "{old}".'
        leaf = change.leaves[0]
        where = self._how(leaf.position)
        if change.kind == "drop":
            return "drop", old, new, f'Drop "{old}"; "{new}" means the same{where}.'
        if change.kind == "require":
            return "require", old, new, f'Make "{new}" required, as in "{result}".'
        if change.wordings == (change.new,) or (change.outputs and len(change.wordings) == 1):
            old, new = (
                " ".join(leaf.text.split()),
                in_case_of(leaf.text.strip(), change.wordings[0]),
            )
            if where or any(old == value for _, value in change.outputs):
                return "rename", old, new, f'Rename "{old}" to "{new}"{where}.'
        if not change.wordings:
            source = self._joined(change.source.words)
            text = f'Change "{source}" to "{result}", in a template of its own.'
            return "reword", old, new, text
        return "reword", old, new, f'Change "{old}" to "{new}"{where}.'

    def _joined(self, words: Words) -> str:
        return self.compiled.matcher.separator.join(words).replace(WILDCARD, "…")


def remedies_of(
    compiled: Compilation, causes: Sequence[Sequence[Confusion]], cores: int
) -> list[tuple[Remedy, ...]]:
    """For each cause. Another core may take every second one."""
    remedies, sources = Remedies(Checker(compiled)), compiled.scorer.pronouncer.used
    # The shortest sentence of a recursive rule depends on which was asked for before.
    cores = 1 if compiled.acceptor.unfolder.cut_recursion else cores

    def every_second() -> tuple[list[tuple[Remedy, ...]], set[str]]:
        return [remedies(cause) for cause in causes[1::2]], sources

    found: list[tuple[Remedy, ...]] = [()] * len(causes)
    with closing(Aside(every_second, cores)) as aside:
        answer = aside.ask(copy)
        found[::2] = map(remedies, causes[::2])
        found[1::2], other_sources = answer()
    sources.update(other_sources)
    return found


def is_about_numbers(compiled: Compilation, confusion: Confusion) -> bool:
    """Two meanings of one text are no misheard number, whatever words they hold."""
    family = None if confusion.kind == "same-text" else number_family(compiled, confusion)
    return family not in (None, "against words")


def _is_touched(change: Change, confusion: Confusion) -> bool:
    """Whether a side differs in the words that the change is about, for the same meaning."""
    old = set(change.old or change.source.words)
    sides = [(confusion.a, confusion.spans[0]), *((b, confusion.spans[1]) for b in confusion.b)]
    for (words, parse), span in sides:
        meaning = parse.interpretation
        is_own = (
            set(change.outputs) <= set(meaning.slots)
            if change.outputs
            else meaning.intent == change.source.command.intent
        )
        if is_own and old <= set(words) and (not span or not old.isdisjoint(span.split())):
            return True
    return False
