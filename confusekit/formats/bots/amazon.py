"""What Alexa and Lex share: samples with `{slot}`, built-in intents and extended types."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from confusekit.errors import Position
from confusekit.files.nodes import Node, read_nodes, unknown
from confusekit.formats.bots.bot import Bot, entries, field
from confusekit.formats.language_choice import base_language
from confusekit.formats.passages import Passage
from confusekit.grammar.context import Condition, Context
from confusekit.grammar.model import Command
from confusekit.grammar.tree import Choice, Expression, Opaque, Slot, spaced

BUILT_IN = "AMAZON."
_UTTERANCES = Path(__file__).with_name("amazon_intents.yaml")
_SLOT = re.compile(r"\{([^{}]*)\}")
# They take whatever nothing else does.
_FALLBACKS = ("AMAZON.FallbackIntent", "AMAZON.KendraSearchIntent", "AMAZON.QnAIntent")


class AmazonBot(Bot):
    def slot(self, name: str, kind: str, position: Position) -> Expression:
        known = super().slot(name, kind, position)
        is_own = isinstance(known, Slot) and known.values is self.types.get(kind)
        if is_own and kind.startswith(BUILT_IN):
            # The model's values only extend Amazon's own.
            return Choice((known, Opaque(name, position, kind)))
        return known

    def add_sample(
        self, intent: str, sample: Passage, slots: Mapping[str, str] | None, context: Context
    ) -> None:
        """`slots` gives each slot's type. Without it, every slot is open."""
        parts: list[Expression] = []
        for words, match in sample.split(_SLOT):
            if "{" in words.text or "}" in words.text:
                raise sample.error(f"unbalanced braces in {sample.text!r}")
            if words.text.strip():
                parts.append(words.spoken())
            if match:
                name = match[1].rpartition("|")[2].strip()  # Old models write {an example|Slot}.
                if slots is not None and name not in slots:
                    raise sample.error(unknown("slot", name, slots))
                position = sample.part(*match.span()).position
                parts.append(self.slot(name, slots[name] if slots else name, position))
        if parts:
            self.commands.append(Command(intent, spaced(parts), sample.position, context=context))

    def add_built_in(self, intent: str, signature: str) -> None:
        """The common utterances of the built-in intent `signature`, as the bot's `intent`."""
        # Only Amazon can change two that sound alike, so they compete with all but each other.
        context = Context.any_of([Condition("built-in", signature)])
        for utterance in entries(self._utterances, signature):
            self.built_in_files[utterance.position.file] = "Amazon's built-in intents"
            self.add_sample(intent, self.passage(utterance), {}, context)

    def note_silent(self, signatures: Mapping[str, str]) -> None:
        """Name the intents, given with the built-in ones behind them, that have no sentence."""
        heard = {command.intent for command in self.commands}
        for intent, signature in signatures.items():
            if intent not in heard and signature not in _FALLBACKS:
                self.leave_out("intents without samples", intent)

    @cached_property
    def _utterances(self) -> Node:
        return field(read_nodes(_UTTERANCES), base_language(self.language))
