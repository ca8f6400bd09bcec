"""Reads a proposed wording as a template over a grammar's own slots and rules."""

from functools import cached_property
from itertools import islice

from confusekit.automata.acceptor import compile_grammar
from confusekit.compiled_grammar import Compilation
from confusekit.errors import InputError, Position
from confusekit.files.nodes import Node, unknown
from confusekit.grammar import tree
from confusekit.grammar.model import Command, Grammar
from confusekit.grammar.templates import Templates
from confusekit.lexicon.words import Words, split_words

MAX_SENTENCES = 1000
MAX_WORDS = 40


class PhraseTemplates(Templates):
    def __init__(self, compiled: Compilation) -> None:
        super().__init__({}, lambda name, _, place: self._find("slot", name, self._slots, place))
        self._compiled = compiled

    def sentences(self, text: str) -> list[Words]:
        """Everything that the text can say."""
        place = Position(f"the phrase {text[:60]!r}")
        language = self._compiled.grammar.language
        if not split_words(text):
            raise InputError("it has nothing to pronounce", place)
        command = Command("", self.parse(Node(text, place)), place)
        grammar = Grammar((command,), language, self._compiled.grammar.format)
        found = list(islice(compile_grammar(grammar).sentences(), MAX_SENTENCES + 1))
        if len(found) > MAX_SENTENCES:
            cause = f"it has over {MAX_SENTENCES:,} sentences, the limit; write a value for a slot"
            raise InputError(cause, place)
        if max(map(len, found)) > MAX_WORDS:
            raise InputError(f"it is over the limit of {MAX_WORDS} words", place)
        return found

    def rule(self, name: str, position: Position) -> tree.Rule:
        """A slot will do too, because that is what a Talon capture is read into."""
        rules = {
            node.name: node
            for node in reversed(self._compiled.nodes)
            if isinstance(node, tree.Rule)
        }
        return tree.Rule(name, position, self._find("rule", name, self._slots | rules, position))

    @cached_property
    def _slots(self) -> dict[str, tree.Expression]:
        slots: dict[str, tree.Expression] = {}
        for node in self._compiled.nodes:
            if isinstance(node, tree.Slot):
                slots.setdefault(node.name, node)
            elif isinstance(node, tree.Opaque):
                slots.setdefault(node.missing_list or node.slot or "*", node)
        return slots

    @staticmethod
    def _find(
        kind: str, name: str, known: dict[str, tree.Expression], place: Position
    ) -> tree.Expression:
        # Talon's `user.letter` fills the slot `letter`.
        if found := known.get(name) or known.get(name.rpartition(".")[2]):
            return found
        raise InputError(unknown(kind, name, known), place)
