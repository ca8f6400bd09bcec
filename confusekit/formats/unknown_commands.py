"""Commands of which no word is known, such as a remote grammar."""

from dataclasses import replace

from confusekit.grammar.context import Condition, Context
from confusekit.grammar.model import Command
from confusekit.grammar.tree import Opaque, Text, nodes_under


def kept_apart(command: Command) -> Command:
    """Open slots align with each other, but two unknown commands are not therefore one text."""
    nodes = nodes_under([command.body])
    names = [node.missing_list for node in nodes if isinstance(node, Opaque) and node.missing_list]
    if len(names) != 1 or any(isinstance(node, Text) and node.text.strip() for node in nodes):
        return command
    alone = Context.any_of([Condition("unread", names[0])])
    return replace(command, context=command.context & alone)
