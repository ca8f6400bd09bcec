"""What a baseline or an earlier commit knows, and whether that covers a violation."""

import hashlib
from base64 import b64encode
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import islice, product

from confusekit.automata.pair_search import Example
from confusekit.automata.shared_texts import TextSet
from confusekit.confusions.candidates import Coverage
from confusekit.confusions.verify import confusions_of
from confusekit.errors import Position
from confusekit.grammar.shortest import ShortestSentences
from confusekit.lexicon.words import Words
from confusekit.lint.inspection import Inspection
from confusekit.lint.results import Identity, canonical
from confusekit.lint.rule import Violation

_LONGEST_NAME = 32
_SENTENCES_AN_INTENT = 8
# Of the texts that two intents newly share, this many are tried: the others may be overridden.
_TEXTS_TRIED = 200


@dataclass
class Known:
    """Identities name intents by *labels*. Their sentences let a label follow a renamed intent."""

    identities: dict[Identity, Position | None] = field(default_factory=dict)
    # For each label, a sentence of each of its templates.
    commands: dict[str, list[Words]] = field(default_factory=dict)
    # For the identity of two commands that share texts, those texts. Without them, any.
    texts: dict[Identity, TextSet] = field(default_factory=dict)
    # The words of the user's files. `None` where the commands were not recorded either.
    vocabulary: set[str] | None = None

    @classmethod
    def of(cls, inspection: Inspection, violations: Iterable[Violation]) -> "Known":
        grammar = inspection.compiled.grammar
        shortest = ShortestSentences(grammar.language)
        sentences: dict[str, set[Words]] = {}
        for command in grammar.commands:
            if command.position.file not in grammar.built_in_files:
                sentences.setdefault(command.intent, set()).update(
                    filter(None, [shortest(command)])
                )
        known = cls(vocabulary=inspection.own_words)
        for intent, some in sentences.items():
            chosen = sorted(some, key=lambda words: (len(words), words))[:_SENTENCES_AN_INTENT]
            known.commands[_label(intent)] = sorted(chosen)
        for violation in violations:
            kind, words, intents = violation.identity
            labelled = Identity(kind, words, tuple(sorted(map(_label, intents))))
            known.identities[labelled] = None
            if _shares_texts(violation):
                texts = inspection.shared_texts(violation.intents)
                known.texts[labelled] = texts.union(known.texts.get(labelled))
        return known


@lru_cache(2**14)
def _label(intent: str) -> str:
    """The name, or for a script or a long name a short hash."""
    (name,) = canonical([intent])
    if len(name) <= _LONGEST_NAME and "(" not in name:
        return name
    digest = hashlib.blake2b(name.encode(errors="replace"), digest_size=4).digest()
    return "#" + b64encode(digest).decode()[:5]


def _shares_texts(violation: Violation) -> bool:
    confusion = violation.confusion
    return bool(confusion and confusion.kind == "same-text" and len(set(violation.intents)) > 1)


class Coverer:
    """Matches what is known with the present grammar."""

    def __init__(self, known: Known, inspection: Inspection) -> None:
        self.known, self.inspection = known, inspection
        self.used: set[Identity] = set()
        self._labels: dict[str, set[str]] = {}
        for label, sentences in known.commands.items():
            for words in sentences:
                holders = {
                    _label(parse.outcome.intent) for parse in inspection.compiled.parses(words)
                }
                # A copied sentence makes a new command. One that moved takes its label along.
                for holder in () if label in holders else holders:
                    if words not in known.commands.get(holder, ()):
                        self._labels.setdefault(holder, set()).add(label)
        self._label_pairs = cache(self._pairs)

    def uncovered(self, violations: Iterable[Violation]) -> list[Violation]:
        if not self.known.identities:
            return list(violations)
        new = [found for violation in violations for found in self._uncovered(violation)]
        return new if self.known.vocabulary is not None else list(self._unless_renamed(new))

    def novelty(self, span: str, intent: str) -> int:
        """Higher for a side with a word that is new, or of a command that is."""
        if (vocabulary := self.known.vocabulary) is None:
            return 0
        has_new_word = not vocabulary.issuperset(
            self.inspection.own_words.intersection(span.split())
        )
        label = _label(intent)
        is_known = label in self.known.commands or label in self._labels
        is_known |= intent not in self.inspection.own_intents
        return 2 * has_new_word + (not is_known)

    def _pairs(self, intents: tuple[str, ...]) -> set[tuple[str, ...]]:
        names = ({name, _label(name), *self._labels.get(_label(name), ())} for name in intents)
        return {tuple(sorted(labels)) for labels in product(*names)}

    def _uncovered(self, violation: Violation) -> Iterator[Violation]:
        kind, words, intents = violation.identity
        identities = self.known.identities
        found = [
            i for labels in self._label_pairs(intents) if (i := (kind, words, labels)) in identities
        ]
        entries = [Identity(*identity) for identity in found]
        self.used.update(entries)
        if not entries:
            yield violation
        elif _shares_texts(violation) and self.known.vocabulary is not None:
            recorded = [self.known.texts[entry] for entry in entries if entry in self.known.texts]
            yield from islice(self._newly_shared(violation, recorded), 1)

    def _newly_shared(self, violation: Violation, recorded: list[TextSet]) -> Iterator[Violation]:
        inspection, compiled = self.inspection, self.inspection.compiled
        for text in islice(
            inspection.shared_texts(violation.intents).without(recorded), _TEXTS_TRIED
        ):
            for a, b in product(compiled.acceptor.unmasked(text), repeat=2):
                for found in confusions_of(compiled, Example(a, b, 0, a), "command", Coverage()):
                    if found.intents == violation.intents and inspection.is_own(found):
                        yield violation._replace(confusion=found)

    def _unless_renamed(self, violations: Collection[Violation]) -> Iterator[Violation]:
        """Without sentences to go by, an entry whose intent is gone stands for one other pair."""
        present = {name for v in violations for name in v.identity.intents}
        present.update(canonical(o.intent for o in self.inspection.compiled.acceptor.outcomes))
        stale: dict[object, list[Identity]] = {}
        for entry in self.known.identities:
            if entry not in self.used and not present.issuperset(entry.intents):
                kept = tuple(name for name in entry.intents if name in present)
                stale.setdefault((*entry[:2], kept, len(set(entry.intents))), []).append(entry)
        renamed: set[Identity] = set()
        for violation in violations:
            kind, words, intents = identity = violation.identity
            for kept in () if identity in renamed else (intents[:1], intents[1:], ()):
                if entries := stale.get((kind, words, kept, len(set(intents)))):
                    self.used.add(entries.pop())
                    renamed.add(identity)
                    break
            if identity not in renamed:
                yield violation
