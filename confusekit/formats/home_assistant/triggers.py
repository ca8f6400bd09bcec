"""Turns the sentence triggers of automations into commands."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from confusekit.formats.home_assistant.blocks import BUILT_IN, CUSTOM
from confusekit.formats.home_assistant.configuration import Trigger
from confusekit.formats.home_assistant.definitions import Definitions
from confusekit.formats.home_assistant.home import normal
from confusekit.formats.home_assistant.lists import INLINE_RANGE
from confusekit.formats.home_assistant.scope import Scope
from confusekit.grammar.context import ALWAYS, Condition, Context
from confusekit.grammar.model import Command
from confusekit.grammar.tree import Choice, Expression, Opaque, Permutation, Sequence, Tag, Text

# Home Assistant tries the triggers before any intent. One that is not in use takes nothing.
_ACTIVE, _IDLE = 2 * CUSTOM, BUILT_IN - 1


def trigger_commands(triggers: Iterable[Trigger], language: str) -> Iterator[Command]:
    scope = Scope(Definitions(()), language, {})

    def fill(reference: Opaque) -> Expression:
        """Triggers know no lists: all but a range of numbers is a wildcard."""
        if INLINE_RANGE.fullmatch(reference.missing_list or ""):
            return scope.bind(reference, ())
        return Opaque(reference.slot, reference.position)

    for sentence, automation, trigger_id, is_awaited, is_idle, tested in triggers:
        if sentence.tag:
            body: Expression = Opaque(None, sentence.position, sentence.text())
        else:
            body = scope.binder.bind(_marked(scope.parse(sentence), tested), fill)
        when = Context.any_of([Condition("waiting", automation)]) if is_awaited else ALWAYS
        yield Command(
            automation,
            body,
            sentence.position,
            (("trigger", trigger_id),) if trigger_id else (),
            Context(when.cases, _IDLE if is_idle else _ACTIVE),
        )


def _marked(node: Expression, tested: tuple[str, ...]) -> Expression:
    """Words that the automation looks for are part of the meaning."""
    if isinstance(node, Sequence | Choice | Permutation):
        return replace(node, items=tuple(_marked(item, tested) for item in node.items))
    said = f" {normal(node.text)} " if isinstance(node, Text) else ""
    tags = [
        Tag("says", words) for words in tested if normal(words) and f" {normal(words)} " in said
    ]
    return Sequence((node, *tags)) if tags else node
