"""Mends what the lint would report, and reads the result again before anything is written."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Unpack

from confusekit.arguments import several
from confusekit.compiled_grammar import Compilation, GrammarOptions, Progress, no_progress
from confusekit.confusions.group import group
from confusekit.confusions.model import Confusion
from confusekit.confusions.rank import errors_of
from confusekit.errors import InputError, Position
from confusekit.files.text import held_in_memory
from confusekit.forecast.estimates import estimated
from confusekit.forecast.forecaster import Forecaster
from confusekit.formats.loading import PathLike, Paths
from confusekit.grammar.model import Grammar
from confusekit.grammar.tree import nesting_limit
from confusekit.lexicon.words import split_words
from confusekit.lint.inspection import Inspection
from confusekit.lint.results import Severity
from confusekit.lint.settings import Target
from confusekit.remedy import Remedy
from confusekit.rewording.checking import Checker, index_of
from confusekit.rewording.editing.draft import Draft, unified_diff, write_all
from confusekit.rewording.editing.plain import Edits
from confusekit.rewording.editing.rereading import is_faithful
from confusekit.rewording.lint_pairs import target_of, unaccepted
from confusekit.rewording.pinning import Pins
from confusekit.rewording.planning import QUICK_PAIRS, Planned, Planner
from confusekit.rewording.provenance import Provenance, grammar_notes, provenance_of
from confusekit.rewording.remedies import Remedies, is_about_numbers
from confusekit.rewording.syllables import count_syllables
from confusekit.tabular import Tabular

DEFAULT_LENGTH = 1.3
# However short a grammar is, its wordings may grow by this many syllables.
_LEAST_SYLLABLES = 3
# Each round searches the whole grammar, so one with more nodes than this gets a single round.
_ROUNDS, _SMALL_GRAMMAR = 4, 5000
_MOST_BY_HAND = 20
_MANY_TEMPLATES = 1000


@dataclass(frozen=True, repr=False)
class Fix(Tabular):
    """What `fix` changed, and what is left.

    Attributes:
        diff: A unified diff for `git apply`; empty if there is nothing to write. Bytes that are
            not UTF-8 are escaped as in `os.fsdecode`.
        remedies: Those that the diff makes, placed in the files as they were.
        by_hand: The best remedy for each of the worst causes that are left.
        files: Those that the diff changes.
        written: Whether the files were changed.
        can_edit: Whether any of the grammar's files is in a format that `fix` writes.
        pairs: The lint's pairs of wordings, before and after.
        number_pairs: How many of the pairs that are left are between numbers.
        syllables: In all the wordings that the user's files hold, before and after.
    """

    diff: str
    remedies: tuple[Remedy, ...]
    by_hand: tuple[Remedy, ...]
    files: tuple[str, ...]
    written: bool
    can_edit: bool
    pairs: tuple[int, int]
    number_pairs: int
    syllables: tuple[int, int]
    basis: Provenance

    def to_rows(self) -> list[dict[str, object]]:
        """A row for each remedy, those in the diff first."""
        return [
            {
                "in_diff": bool(remedy.edits),
                "place": str(remedy.position or ""),
                **{
                    name: value
                    for name, value in vars(remedy).items()
                    if name not in ("position", "edits")
                },
            }
            for remedy in (*self.remedies, *self.by_hand)
        ]

    def _headline(self) -> str:
        return f"{len(self.remedies):,} remedies leave {self.pairs[1]:,} of {self.pairs[0]:,} pairs"


class _State(NamedTuple):
    """The grammar with the edits so far, and its confusions, the worst first."""

    compiled: Compilation
    drafts: dict[str, Draft]
    confusions: list[Confusion]
    shortfall: str

    @property
    def is_small(self) -> bool:
        return len(self.compiled.nodes) <= _SMALL_GRAMMAR


def fix(
    source: Compilation | Grammar | Paths,
    /,
    *,
    write: bool = False,
    pin: Iterable[str] = (),
    max_length: float | None = None,
    threshold: float | None = None,
    config: PathLike | None = None,
    progress: Progress | None = None,
    **options: Unpack[GrammarOptions],
) -> Fix:
    """Choose remedies for the pairs that `check` reports, and make them in the files.

    Args:
        source: Files and folders, or a `CompiledGrammar` of them.
        write: Change the files, all or none. Without it they are left alone.
        pin: Wordings, intents and slot values that must stay as they are.
        max_length: The most that the wordings may grow, as a factor on their syllables.
            Default: 1.3, or three syllables if that is more.
        threshold: The greatest distance that is mended. Default: the lint's or, with over
            1,000 templates of your own, that of a high risk.
        config: The lint's settings, whose accepted pairs are left alone. Default: the nearest.
        progress: Called with the current step and the share done.
        **options: Those of `CompiledGrammar`.

    Returns:
        The `diff`, the `remedies` in it, and those left to make `by_hand`.

    Raises:
        InputError: A file or an option cannot be used, or a file cannot be written.
    """
    if max_length is not None and not max_length >= 1:
        raise InputError(f"the greatest length is a factor of at least 1, not {max_length}")
    progress = progress or no_progress
    target, compiled = target_of(source, config, threshold, options, progress)
    with nesting_limit(compiled.grammar.commands[0].position):
        searched, notes = _within_reach(target, compiled, is_given=threshold is not None)
        fixer = _Fixer(target, searched, Pins(compiled, several(pin)), progress)
        first = fixer.inspected(compiled, {})
        before = _syllables(compiled)
        usual = max(before * (DEFAULT_LENGTH - 1), _LEAST_SYLLABLES)
        last = fixer.mended(first, (before * (max_length - 1) if max_length else usual) + 1e-9)
        by_hand = fixer.by_hand(last)
    contents = {file: (draft.original, draft.data) for file, draft in last.drafts.items()}
    if write:
        write_all(contents)
    else:
        by_hand = [_in_original(remedy, last.drafts) for remedy in by_hand]
    if fixer.made and not first.is_small and len(first.confusions) > QUICK_PAIRS:
        notes.append("the pairs with the most expected errors come first; run it again for more")
    notes += [*filter(None, [first.shortfall]), *grammar_notes(compiled)]
    return Fix(
        diff=unified_diff(contents).decode(errors="surrogateescape"),
        remedies=tuple(sorted(fixer.made, key=lambda remedy: remedy.position or Position(""))),
        by_hand=tuple(by_hand),
        files=tuple(sorted(contents)),
        written=write and bool(contents),
        can_edit=fixer.remedies(first).editor.can_edit(),
        pairs=(_pair_count(first), _pair_count(last)),
        number_pairs=len({c.words for c in last.confusions if is_about_numbers(last.compiled, c)}),
        syllables=(before, _syllables(last.compiled)),
        basis=provenance_of(compiled.scorer, (split_words(r.new) for r in fixer.made), notes),
    )


def _within_reach(
    target: Target, compiled: Compilation, is_given: bool
) -> tuple[Target, list[str]]:
    """A large command set has more pairs than anyone would reword, so its worst come first."""
    grammar, thresholds = compiled.grammar, compiled.scorer.measure.thresholds
    own = sum(command.position.file not in grammar.built_in_files for command in grammar.commands)
    lint = thresholds.lint if target.threshold is None else target.threshold
    if is_given or own <= _MANY_TEMPLATES or lint <= thresholds.high:
        return target, []
    note = (
        f"with over {_MANY_TEMPLATES:,} templates, only the high risks between single commands are "
        f"mended; --threshold {lint:g} takes on all that `check` reports"
    )
    severities: dict[str, Severity] = {**target.severities, "chain": "off"}
    return replace(target, threshold=thresholds.high, severities=severities), [note]


class _Fixer:
    def __init__(self, target: Target, searched: Target, pins: Pins, progress: Progress) -> None:
        """Pairs are sought as in `searched`, but new words must be safe as in `target`."""
        self.searched = searched
        self.target, self.pins, self.progress = target, pins, progress
        self.made: list[Remedy] = []

    def inspected(self, compiled: Compilation, drafts: dict[str, Draft]) -> _State:
        target = self.searched
        lint = Inspection(compiled, target.threshold, target.severity, None, self.progress)
        confusions = [estimated(compiled, confusion) for confusion in unaccepted(target, lint)]
        confusions.sort(key=lambda confusion: -confusion.errors)
        return _State(compiled, drafts, confusions, lint.shortfall)

    def remedies(self, state: _State) -> Remedies:
        checker = Checker(state.compiled, self.target.threshold, self.pins.allow)
        return Remedies(checker, state.drafts)

    def mended(self, state: _State, syllables: float) -> _State:
        for _ in range(_ROUNDS if state.is_small else 1):
            self.progress("choosing remedies", 0.5)
            remedies = self.remedies(state)
            if not remedies.editor.can_edit():
                break
            planner = Planner(remedies, state.confusions, is_quick=not state.is_small)
            plan, after = self._verified(state, planner, syllables, remedies.editor.drafts)
            if not plan:
                break
            for checked, edits, cures in plan:
                self.made.append(
                    _in_original(remedies.remedy(checked, edits, cures, cures), state.drafts)
                )
                self.pins.keep(checked.change)
            state, syllables = after, syllables - sum(planned.added for planned in plan)
        return state

    def by_hand(self, state: _State) -> list[Remedy]:
        causes = group(state.compiled, state.confusions)
        causes.sort(key=lambda cause: -errors_of(cause))
        remedies, found = self.remedies(state), list[Remedy]()
        for cause in causes[:_MOST_BY_HAND]:
            options = [*remedies(cause)]
            if options[0].kind == "confirm" and state.is_small:
                # What does not end the pair may still help its likeliest sentences.
                options[:0] = remedies(_by_likeliest(state.compiled, cause))
            if any(_repeats(option, other) for option in options for other in found):
                continue
            options += remedies.last_resorts(cause, remedies.checker.sides(cause[0]))
            fitting = (o for o in options if not any(_contradicts(o, other) for other in found))
            if (remedy := next(fitting, None)) and not any(_repeats(remedy, r) for r in found):
                found.append(replace(remedy, edits=()))
        return found

    def _verified(
        self, state: _State, planner: Planner, syllables: float, opened: dict[str, Draft]
    ) -> tuple[list[Planned], _State]:
        """A plan of which no part loses a meaning or makes a new pair, and the state after it."""
        plan, barred = planner.plan(syllables, set()), set[Edits]()
        known = {confusion.words for confusion in state.confusions}
        while plan:
            if not (edited := _edited(state, plan, opened)):
                faulty = _unfaithful(state, plan, opened)
            else:
                after = self.inspected(*edited)
                new = [c for c in after.confusions if c.words not in known]
                if not (faulty := [planned for planned in plan if _is_behind(planned, new)]):
                    return plan, after
            is_first = not barred and state.is_small
            barred.update(planned.edits for planned in faulty)
            rest = [planned for planned in plan if planned.edits not in barred]
            plan = planner.plan(syllables, barred) if is_first else rest
        return [], state


def _edited(
    state: _State, plan: list[Planned], opened: dict[str, Draft]
) -> tuple[Compilation, dict[str, Draft]] | None:
    """`None` if the files cannot be read after the edits, or say something else."""
    drafts, edits = dict(state.drafts), [edit for planned in plan for edit in planned.edits]
    for file in {edit.position.file for edit in edits}:
        drafts[file] = opened[file].with_edits(e for e in edits if e.position.file == file)
    try:
        with held_in_memory({Path(file): draft.data for file, draft in drafts.items()}):
            compiled = state.compiled.reread()
    except InputError:
        return None
    before, after = state.compiled.part(index_of), compiled.part(index_of)
    changes = [planned.checked.change for planned in plan]
    return (compiled, drafts) if is_faithful(before, after, changes) else None


def _unfaithful(state: _State, plan: list[Planned], opened: dict[str, Draft]) -> list[Planned]:
    """The parts of a faulty plan that are to blame, found by halving it."""
    if len(plan) == 1:
        return plan
    halves = plan[: len(plan) // 2], plan[len(plan) // 2 :]
    faulty = [half for half in halves if not _edited(state, half, opened)]
    return [part for half in faulty for part in _unfaithful(state, half, opened)] or halves[1]


def _is_behind(planned: Planned, confusions: list[Confusion]) -> bool:
    """Whether one of them differs in words that the change brought, or next to those it took."""
    change = planned.checked.change
    if change.kind == "drop":
        return False
    wordings = [set(words) for words in change.wordings or (change.new,)]
    brought = set(change.result) - set(change.source.words)
    for confusion in confusions:
        spans = confusion.spans[0], *confusion.spans[1:] * len(confusion.b)
        for (words, _), span in zip((confusion.a, *confusion.b), spans, strict=True):
            is_new = words == change.result or not brought.isdisjoint(span.split())
            if is_new and all(wording <= set(words) for wording in wordings):
                return True
    return False


def _by_likeliest(compiled: Compilation, cause: list[Confusion]) -> list[Confusion]:
    """The cause with the example that `analyze` gives it."""
    first = cause[0]
    same = (
        c for c in compiled.part(_likeliest) if (c.words, c.intents) == (first.words, first.intents)
    )
    return [next(same, first)._replace(errors=first.errors), *cause[1:]]


def _likeliest(compiled: Compilation) -> list[Confusion]:
    found = Forecaster(compiled).worst(_MOST_BY_HAND, lambda confusion: True)
    return sorted(found, key=lambda confusion: -confusion.errors)


def _repeats(a: Remedy, b: Remedy) -> bool:
    """Whether both say the same, or do away with the same words."""
    if a.old and a.old.casefold() == b.old.casefold():
        return a.position == b.position or (a.text == b.text and not a.new)
    return (a.text, a.position) == (b.text, b.position)


def _contradicts(a: Remedy, b: Remedy) -> bool:
    """Whether one does away with the words that the other counts on."""
    return any(x.old and x.old.casefold() == y.new.casefold() for x, y in ((a, b), (b, a)))


def _in_original(remedy: Remedy, drafts: dict[str, Draft]) -> Remedy:
    def placed(position: Position) -> Position:
        return drafts[position.file].in_original(position) if position.file in drafts else position

    edits = tuple(replace(edit, position=placed(edit.position)) for edit in remedy.edits)
    return replace(remedy, position=remedy.position and placed(remedy.position), edits=edits)


def _pair_count(state: _State) -> int:
    return len({confusion.words for confusion in state.confusions})


def _syllables(compiled: Compilation) -> int:
    grammar, texts = compiled.grammar, compiled.part(index_of).texts
    own = {(t.position, t.text) for f in texts if f not in grammar.built_in_files for t in texts[f]}
    words = (word for _, text in own for word in split_words(text, grammar.language))
    # A part of a word, such as a plural's ending, is not in the vocabulary.
    return count_syllables(compiled.scorer.pronouncer, filter(compiled.phones.__contains__, words))
