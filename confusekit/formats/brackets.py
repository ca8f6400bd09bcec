"""Templates of words, bracketed alternatives and references, in a notation that a format gives."""

import re
from collections.abc import Callable
from typing import NamedTuple

from confusekit.files.nodes import MAX_DEPTH
from confusekit.formats.passages import Passage
from confusekit.grammar.tree import NOTHING, Expression, Sequence, any_of

_OPENERS = {")": "(", "]": "["}


class Notation(NamedTuple):
    separator: str
    # The bracket whose content may be left out.
    optional: str
    reference: str
    # What stands on both sides of a bracket: a space, or nothing where brackets may split a word.
    padding: Expression = NOTHING

    def parse(self, template: Passage, resolve: Callable[[Passage], Expression]) -> Expression:
        """`resolve` gives what may be said for a reference."""
        signs = re.compile(rf"(?P<reference>{self.reference})|[][(){re.escape(self.separator)}]")
        # Each open bracket, with the alternatives in it so far.
        groups: list[tuple[str, list[list[Expression]]]] = [("", [[]])]
        for words, match in template.split(signs):
            opener, ways = groups[-1]
            if words.text:
                ways[-1].append(words.spoken())
            if not match:
                break
            if match["reference"]:
                ways[-1].append(resolve(template.part(*match.span())))
            elif match[0] == self.separator:
                ways.append([])
            elif match[0] not in _OPENERS:
                groups.append((match[0], [[]]))
                if len(groups) > MAX_DEPTH:
                    raise template.error(f"nesting is over the limit of {MAX_DEPTH} levels")
            elif _OPENERS[match[0]] == opener:
                groups.pop()
                group = _alternatives([*ways, []] if opener == self.optional else ways)
                groups[-1][1][-1] += self.padding, group, self.padding
            else:
                raise template.error(f"{match[0]!r} closes nothing in {template.text!r}")
        if groups[1:]:
            raise template.error(f"{groups[-1][0]!r} is not closed in {template.text!r}")
        return _alternatives(groups[0][1])


def _alternatives(ways: list[list[Expression]]) -> Expression:
    return any_of(way[0] if len(way) == 1 else Sequence(tuple(way)) for way in ways)
