"""Turns the sentence triggers of automations into commands."""

from collections.abc import Iterable, Iterator

from confusekit.formats.home_assistant.blocks import BUILT_IN, CUSTOM
from confusekit.formats.home_assistant.configuration import Trigger
from confusekit.formats.home_assistant.definitions import Definitions
from confusekit.formats.home_assistant.lists import INLINE_RANGE
from confusekit.formats.home_assistant.scope import Scope
from confusekit.grammar.context import ALWAYS, Condition, Context
from confusekit.grammar.model import Command
from confusekit.grammar.tree import Expression, Opaque

# Home Assistant tries the triggers before any intent. One that is not in use takes nothing.
_ACTIVE, _IDLE = 2 * CUSTOM, BUILT_IN - 1


def trigger_commands(triggers: Iterable[Trigger], language: str) -> Iterator[Command]:
    scope = Scope(Definitions(()), language, {})

    def fill(reference: Opaque) -> Expression:
        """Triggers know no lists: all but a range of numbers is a wildcard."""
        if INLINE_RANGE.fullmatch(reference.missing_list or ""):
            return scope.bind(reference, ())
        return Opaque(reference.slot, reference.position)

    for sentence, automation, trigger_id, is_awaited, is_idle in triggers:
        if sentence.tag:
            body: Expression = Opaque(None, sentence.position, sentence.text())
        else:
            body = scope.binder.bind(scope.parse(sentence), fill)
        when = Context.any_of([Condition("waiting", automation)]) if is_awaited else ALWAYS
        yield Command(
            automation,
            body,
            sentence.position,
            (("trigger", trigger_id),) if trigger_id else (),
            Context(when.cases, _IDLE if is_idle else _ACTIVE),
        )
