"""The shortest sentence of a template."""

from confusekit.grammar import tree
from confusekit.grammar.model import Command
from confusekit.lexicon.languages import writes_spaces
from confusekit.lexicon.words import Words, fold


class ShortestSentences:
    """Remembers the nodes that templates share."""

    def __init__(self, language: str) -> None:
        self.language, self.gap = language, "" if writes_spaces(language) else " "
        self._known: dict[int, str | None] = {}

    def __call__(self, command: Command) -> Words:
        """Empty if the template can be silent, or cannot be said."""
        with tree.nesting_limit(command.position):
            return tuple((self._text(command.body) or "").split())

    def _text(self, node: tree.Expression) -> str | None:
        if isinstance(node, tree.Text):
            return fold(node.text, self.language) + self.gap
        key = id(node.values if isinstance(node, tree.Slot) else node)
        if key not in self._known:
            self._known[key] = None  # The shortest way through a rule does not recur.
            self._known[key] = self._of_parts(node)
        return self._known[key]

    def _of_parts(self, node: tree.Expression) -> str | None:
        if isinstance(node, tree.Opaque):
            return f" {node.word} "
        parts = list(map(self._text, tree.children(node)))
        sayable = [part for part in parts if part is not None]
        if isinstance(node, tree.Choice | tree.Slot):
            return min(sayable, key=lambda text: (len(text.strip()), text), default=None)
        if isinstance(node, tree.Repeat):
            sayable, parts = sayable * node.minimum, parts * node.minimum
        if len(sayable) < len(parts):
            return None
        is_spaced = isinstance(node, tree.Permutation | tree.Repeat)
        return f" {' '.join(sayable)} " if is_spaced else "".join(sayable)
