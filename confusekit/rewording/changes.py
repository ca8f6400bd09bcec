"""The changes to a grammar that could make one of its sentences sound different."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from confusekit.grammar import tree
from confusekit.grammar.model import SlotValues
from confusekit.grammar.tree import Expression
from confusekit.lexicon.words import Words
from confusekit.rewording.derivations import Derivation, Leaf, Step, is_silent, text_key
from confusekit.rewording.thesaurus import Replacement, Rewrite, thesaurus_for
from confusekit.rewording.tree_index import NO_MEANING, TreeIndex

_MOST_SYNONYMS = 4
_EXPECTED_RANK = 6
_ALPHABET = 13
_FEW_FILES = 5
_NAME_PARTS = re.compile(r"[A-Z]?[a-z]+")


@dataclass(frozen=True, eq=False)
class Change:
    """A change that makes `source` into `result`, a sentence of the same meaning.

    `leaves` are the texts that it touches. After a rewording they say `wordings`; a rewording
    that would not fit every sentence of its template has none.
    """

    kind: Literal["drop", "require", "reword", "say"]
    source: Derivation
    result: Words
    old: Words
    new: Words
    leaves: tuple[tree.Text, ...]
    # The slot values that those texts stand for.
    outputs: SlotValues = ()
    wordings: tuple[Words, ...] = ()
    # Other sentences that it makes, each with the sentence that it was.
    others: tuple[tuple[Derivation, Words], ...] = ()
    # How far from the most natural choice it is.
    rank: int = 0


class Changes:
    def __init__(self, index: TreeIndex) -> None:
        self.index, self.language = index, index.grammar.language
        self.thesaurus = thesaurus_for(self.language)

    def drops(self, source: Derivation, span: range) -> Iterator[Change]:
        """Of the alternatives that hold words of the span, once for each synonym that stays."""
        for leaf in _leaves_in(source, span):
            if self._is_expected(source.words[leaf.start : leaf.end]):
                continue
            path = (*source.steps[leaf.number].path, leaf.node)
            forks = [n for n, node in enumerate(path[:-1]) if not isinstance(node, tree.Sequence)]
            outputs = source.outputs_of(leaf)
            if not forks:
                others = self._other_templates(source)
                for other in others[:_MOST_SYNONYMS]:
                    rank = int(source.command.position < others[0].command.position)
                    texts = source.words, other.words
                    yield Change("drop", source, other.words, *texts, (leaf.node,), rank=rank)
                continue
            fork, item = path[forks[-1]], path[forks[-1] + 1]
            start, end = source.extent(leaf.number, forks[-1])
            synonyms = self._synonyms_in(fork, item) if leaf.is_whole else []
            for synonym in synonyms[:_MOST_SYNONYMS]:
                slots = dict(source.meaning.slots)
                steps = list(self.index.say(synonym, path[: forks[-1] + 1], slots, {}))
                old, new = self._words(source, source.steps[start:end]), self._words(source, steps)
                result = source.spliced(start, end, steps).words
                rank = int(item is tree.children(fork)[0])
                yield Change("drop", source, result, old, new, (leaf.node,), outputs, rank=rank)

    def requirements(self, source: Derivation) -> Iterator[Change]:
        """Of the optional words that the sentence leaves out and no other template shares."""
        for filled, leaf, choice in self._fillings(source):
            if leaf.is_whole and self.index.shapes(choice) == NO_MEANING:
                is_own = filled.steps[leaf.number].branch[-2:-1] == (choice,)
                uses = self.index.uses(leaf.node) if is_own else []
                if len(uses) == 1 or (uses and filled.outputs_of(leaf)):
                    added = filled.words[leaf.start :][: len(filled.words) - len(source.words)]
                    outputs = filled.outputs_of(leaf)
                    yield Change("require", source, filled.words, (), added, (leaf.node,), outputs)

    def rewordings(self, source: Derivation, span: range) -> Iterator[Change]:
        """From the thesaurus, of words in the span; of any words if it is empty."""
        for rewrite in self._rewrites(source):
            if span and rewrite.matched.isdisjoint(span):
                continue
            matched = [leaf for leaf in source.leaves if _covers(leaf, rewrite.matched)]
            if not matched:
                continue
            result = rewrite.applied(source.words)
            first, last = min(rewrite.matched), max(rewrite.matched) + 1
            first = min(first, rewrite.replacements[0].start)
            last = max(last, rewrite.replacements[-1].end)
            old, new = (
                source.words[first:last],
                result[first : last + len(result) - len(source.words)],
            )
            wordings = _in_leaves(source, rewrite)
            others = self._everywhere(source, wordings, rewrite)
            leaves = list(wordings) or matched
            yield Change(
                "reword",
                source,
                result,
                old,
                new,
                tuple(leaf.node for leaf in leaves),
                source.outputs_of(leaves[0]),
                () if others is None else tuple(wordings.values()),
                others or (),
                rewrite.rank + _EXPECTED_RANK * self._is_expected(old),
            )

    def widened(self, change: Change) -> Change:
        """A rewording, made in the other templates of its intent and file too."""
        if change.outputs or not change.wordings or not (place := change.leaves[0].position):
            return change
        texts = dict(
            zip(
                map(text_key, change.leaves),
                zip(change.leaves, change.wordings, strict=True),
                strict=True,
            )
        )
        for command in self.index.by_intent[change.source.command.intent]:
            source = (
                self.index.sentence(command, {}) if command.position.file == place.file else None
            )
            if source and set(change.old) <= set(source.words):
                for other in self.rewordings(source, range(0)):
                    is_alike = _difference(other) == _difference(change) and not other.outputs
                    if is_alike and texts.keys().isdisjoint(map(text_key, other.leaves)):
                        for leaf, words in zip(other.leaves, other.wordings, strict=False):
                            texts[text_key(leaf)] = leaf, words
        leaves, wordings = zip(*texts.values(), strict=True)
        return replace(change, leaves=leaves, wordings=wordings)

    def renamed(self, source: Derivation, leaf: Leaf, words: Words, rank: int = 0) -> Change:
        """The leaf says these words instead, wherever it is used."""
        others = (
            (use, _with(use, {twin: words}))
            for use in self.index.uses(leaf.node)
            if (twin := _twin(use, leaf))
        )
        old, outputs = source.words[leaf.start : leaf.end], source.outputs_of(leaf)
        result = _with(source, {leaf: words})
        return Change(
            "reword",
            source,
            result,
            old,
            words,
            (leaf.node,),
            outputs,
            (words,),
            tuple(others),
            rank,
        )

    def letter_words(self, source: Derivation, span: range) -> Iterator[Change]:
        """Other words for a letter of a spelling alphabet."""
        for leaf in _leaves_in(source, span):
            path = source.steps[leaf.number].path
            slot = next((node for node in reversed(path) if isinstance(node, tree.Slot)), None)
            names = [value.value for value in slot.values] if slot else self.index.by_intent
            letter = [*(value for _, value in source.outputs_of(leaf)), source.command.intent][0]
            if not (leaf.is_whole and len(letter) == 1 and letter.isalpha()):
                continue
            # Sizes and axes have letters for names too, but are few.
            if sum(len(name) == 1 for name in names) >= _ALPHABET or (
                slot and "letter" in slot.name
            ):
                words = (word for word in self.thesaurus.short_words if word[0] == letter.lower())
                yield from (self.renamed(source, leaf, (word,)) for word in words)

    def synonyms(self, source: Derivation) -> Iterator[Change]:
        """Wordings that the grammar has already."""
        others = [other.words for other in self.index.synonyms(source)]
        others += (change.result for change in self.drops(source, range(len(source.words))))
        for words in dict.fromkeys(others):
            if words != source.words:
                yield Change("say", source, words, source.words, words, ())

    def _is_expected(self, words: Words) -> bool:
        return " ".join(words) in self.thesaurus.expected

    def _rewrites(self, source: Derivation) -> list[Rewrite]:
        nearby = {part.lower() for part in _NAME_PARTS.findall(str(source.meaning))}
        vocabulary = self.index.vocabulary(source.command.position.file)
        is_large = len(self.index.texts) > _FEW_FILES
        return self.thesaurus.rewrites(source.words, nearby, vocabulary, is_large)

    def _everywhere(
        self, source: Derivation, wordings: dict[Leaf, Words], rewrite: Rewrite
    ) -> tuple[tuple[Derivation, Words], ...] | None:
        """The short sentences that the new wordings make; `None` if they do not fit one of them.

        They fit where the thesaurus offers them too, with or without each optional word.
        """
        if not wordings:
            return None
        uses = self.index.uses(next(iter(wordings)).node)
        fuller = [filled for filled, _, _ in self._fillings(source)]
        made, is_name = [], rewrite.is_anywhere and source.outputs_of(next(iter(wordings)))
        for other in (*uses, *fuller):
            twins = {_twin(other, leaf): words for leaf, words in wordings.items()}
            result = _with(other, {twin: words for twin, words in twins.items() if twin})
            if not is_name and all(r.applied(other.words) != result for r in self._rewrites(other)):
                return None
            made.append((other, result))
        return tuple(made[: len(uses)])

    def _fillings(self, source: Derivation) -> Iterator[tuple[Derivation, Leaf, tree.Choice]]:
        """The sentence with each optional part said, the first text of that part, and the part."""
        for number, (node, path) in enumerate(source.steps):
            if isinstance(node, tree.Choice):
                for item in [item for item in node.items if not is_silent(item)][:1]:
                    steps = list(self.index.say(item, (*path, node), {}, {}))
                    filled = source.spliced(number, number + 2, steps)
                    new = [leaf for leaf in filled.leaves if 0 <= leaf.number - number < len(steps)]
                    yield from ((filled, leaf, node) for leaf in new[:1])

    def _synonyms_in(self, fork: Expression, item: Expression) -> list[Expression]:
        """The other alternatives that say something, and can mean all that the item can."""
        others: Iterable[Expression] = fork.items if isinstance(fork, tree.Choice) else ()
        if isinstance(fork, tree.Slot):
            own = next(value.value for value in fork.values if value.spoken is item)
            others = (value.spoken for value in fork.values if value.value == own)
        index = self.index
        return [
            other
            for other in others
            if other is not item
            and index.length(other)
            and index.shapes(other) >= index.shapes(item)
        ]

    def _other_templates(self, source: Derivation) -> list[Derivation]:
        """Sentences of the templates that can say all that the source's template can."""
        own = source.command
        if any(c.position == own.position and c is not own for c in self.index.grammar.commands):
            return []
        return [
            other
            for other in self.index.synonyms(source)
            if other.command.fixed_slots == own.fixed_slots
            and self.index.shapes(other.command.body) >= self.index.shapes(own.body)
        ]

    def _words(self, source: Derivation, steps: Iterable[Step]) -> Words:
        return Derivation(source.command, tuple(steps), self.language).words


def _difference(change: Change) -> tuple[set[str], set[str]]:
    return set(change.old) - set(change.new), set(change.new) - set(change.old)


def _leaves_in(source: Derivation, span: range) -> list[Leaf]:
    return [leaf for leaf in source.leaves if _covers(leaf, frozenset(span))]


def _covers(leaf: Leaf, places: frozenset[int]) -> bool:
    return not places.isdisjoint(range(leaf.start, leaf.end))


def _twin(other: Derivation, leaf: Leaf) -> Leaf | None:
    """The same text of a file in another sentence."""
    return next((t for t in other.leaves if text_key(t.node) == text_key(leaf.node)), None)


def _with(source: Derivation, wordings: dict[Leaf, Words]) -> Words:
    replacements = (Replacement(leaf.start, leaf.end, words) for leaf, words in wordings.items())
    return Rewrite(tuple(sorted(replacements)), frozenset(), 0).applied(source.words)


def _in_leaves(source: Derivation, rewrite: Rewrite) -> dict[Leaf, Words]:
    """What each text must say; nothing unless they are whole words that are said together."""
    parts: dict[Leaf, list[Replacement]] = {}
    for start, end, words in rewrite.replacements:
        # New words alone join the text that they touch, one that was looked up if there is one.
        touched = [leaf for leaf in source.leaves if leaf.start <= start <= leaf.end]
        touched.sort(key=lambda leaf: not _covers(leaf, rewrite.matched))
        leaves = _leaves_in(source, range(start, end)) if start < end else touched[:1]
        if not leaves:
            return {}
        for leaf in leaves:
            inside = max(start, leaf.start) - leaf.start, min(end, leaf.end) - leaf.start
            parts.setdefault(leaf, []).append(Replacement(*inside, words * (leaf is leaves[0])))
    branches = {source.steps[leaf.number].branch for leaf in parts}
    if len(branches) > 1 or not all(leaf.is_whole for leaf in parts):
        return {}
    return {
        leaf: rewrite._replace(replacements=tuple(own)).applied(source.words[leaf.start : leaf.end])
        for leaf, own in parts.items()
    }
