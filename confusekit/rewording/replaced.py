"""What `--replace` names: intents, sentences, and the values or lists of slots."""

from collections.abc import Iterable
from typing import NamedTuple

from confusekit.compiled_grammar import Compilation
from confusekit.confusions.model import Parsed
from confusekit.errors import InputError
from confusekit.files.nodes import unknown
from confusekit.grammar import tree
from confusekit.grammar.context import Condition, Context
from confusekit.lexicon.words import Words, split_words
from confusekit.rewording.checking import index_of
from confusekit.rewording.derivations import text_key
from confusekit.rewording.rivals import Purpose


class Name(NamedTuple):
    """One way to say a slot's value, as a file has it."""

    slot: str
    value: str
    words: Words
    text: tree.Text


def names_of(compiled: Compilation) -> list[Name]:
    """Numbers are spelled by rule, and so are no names."""
    slots = (node for node in compiled.nodes if isinstance(node, tree.Slot))
    found: dict[object, Name] = {}
    for slot in {(slot.name, id(slot.values)): slot for slot in slots}.values():
        for value in slot.values:
            for text in _whole_texts(value.spoken):
                if text.position and (words := split_words(text.text, compiled.grammar.language)):
                    name = Name(slot.name, value.value, words, text)
                    found.setdefault((slot.name, text_key(text)), name)
    return list(found.values())


def _whole_texts(node: tree.Expression) -> list[tree.Text]:
    """The texts that say all of a node on their own."""
    parts = [
        part
        for part in tree.children(node)
        if not isinstance(part, tree.Tag)
        and not (isinstance(part, tree.Text) and part.text.isspace())
    ]
    if isinstance(node, tree.Choice) or (isinstance(node, tree.Sequence) and len(parts) == 1):
        return [text for part in parts for text in _whole_texts(part)]
    return [node] if isinstance(node, tree.Text) else []


class Replaced:
    """Each text is an intent, else a value or a way to say one, else a slot, else a sentence."""

    def __init__(self, compiled: Compilation, texts: Iterable[str], states: Iterable[str]) -> None:
        self.compiled, self.contexts = compiled, _in_states(states, compiled.competition.contexts)
        self.intents: list[str] = []
        self.names: list[Name] = []
        self.sentences: list[Parsed] = []
        for text in texts:
            self._add(text)

    @property
    def labels(self) -> tuple[str, ...]:
        values = (f"{name.slot}={name.value}" for name in self.names)
        meanings = (str(parse.interpretation) for _, parse in self.sentences)
        return tuple(sorted({*self.intents, *values, *meanings}))

    @property
    def purpose(self) -> Purpose:
        outcomes = self.compiled.acceptor.outcomes if self.intents else ()
        own = [outcome for outcome in outcomes if outcome.intent in self.intents]
        return Purpose(
            intents=frozenset(self.intents),
            meanings=frozenset(parse.interpretation for _, parse in self.sentences),
            values=frozenset((name.slot, name.value) for name in self.names),
            outcomes=(*own, *(parse.outcome for _, parse in self.sentences)),
            contexts=self.contexts,
        )

    def _add(self, text: str) -> None:
        compiled = self.compiled
        intents, names = compiled.part(index_of).by_intent, compiled.part(names_of)
        words, (slot, _, value) = split_words(text, compiled.grammar.language), text.rpartition("=")
        values = [n for n in names if n.words == words] or [
            name for name in names if name.value == value and slot in ("", name.slot)
        ]
        values = values or [name for name in names if name.slot == text]
        if text in intents:
            self.intents.append(text)
        elif values:
            self.names += values
        elif parses := compiled.parses(words):
            self.sentences += (Parsed(words, parse) for parse in parses)
        else:
            known = dict.fromkeys([*intents, *(name.value for name in names)])
            raise InputError(unknown("intent, sentence or name to replace", text, known))


def _in_states(states: Iterable[str], contexts: Iterable[Context]) -> tuple[Context, ...]:
    wanted = []
    for state in states:
        cases = (case for context in contexts for case in context.cases)
        known = sorted({value for case in cases for key, value, _ in case if key == "state"})
        if state not in known:
            raise InputError(unknown("state", state, known))
        wanted.append(Context.any_of([Condition("state", state)]))
    return tuple(wanted)
