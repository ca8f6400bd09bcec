"""Lists that put an article or an ending on the values of another list."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from confusekit.files.nodes import Node, unknown
from confusekit.grammar.model import SuppliedValue
from confusekit.grammar.tree import Sequence, Text, any_of

MAX_STEPS = 3
MAX_OUTPUTS = 30
MAX_REPEATS = 3
_VALUE = "{value}"
_MATCHED_CHARACTERS = 100


class TransformedLists:
    """`values` holds the supplied lists and those made from them."""

    def __init__(
        self, sections: Mapping[str, Node], supplied: Mapping[str, tuple[SuppliedValue, ...]]
    ) -> None:
        self.values = dict(supplied)
        self._templates: dict[str, str] = {}
        known = sections["transformations"].mapping()
        for name, node in sections["transformed_lists"].mapping().items():
            source, steps = node.require("source").text(), []
            for step in node.require("transformations").items():
                if step.text() not in known:
                    raise step.error(unknown("transformation", step.text(), known))
                steps.append(known[step.text()].items())
            if len(steps) > MAX_STEPS:
                raise node.error(f"over the limit of {MAX_STEPS} transformations for a list")
            if supplied.get(source):
                self.values[name] = tuple(_transformed(value, steps) for value in supplied[source])
                self._templates[name] = f"{{{name}:{source}}}"
            else:
                forms = (form.replace(_VALUE, f"{{{source}}}") for form in _forms(None, steps))
                self._templates[name] = f"({'|'.join(forms)})"

    def rewrite(self, template: Node) -> Node:
        """The template in hassil's terms: a transformed list fills the slot of its source."""
        text = re.sub(r"\{(\w+)\}", lambda m: self._templates.get(m[1], m[0]), template.text())
        return replace(template, value=text)


def _transformed(value: SuppliedValue, steps: list[list[Node]]) -> SuppliedValue:
    halves = (form.partition(_VALUE) for form in _forms(value.value, steps))
    ways = (Sequence((Text(before), value.spoken, Text(after))) for before, _, after in halves)
    return value._replace(spoken=any_of(ways))


def _forms(value: str | None, steps: list[list[Node]]) -> list[str]:
    """Texts around `{value}`. For a value that is not known, those of every case."""
    forms = [_VALUE]
    for cases in steps:
        outputs = (
            output.replace(_VALUE, form)
            for form in forms
            for output in _outputs(value and form.replace(_VALUE, value), cases)
        )
        forms = list(dict.fromkeys(outputs)) or forms
        if len(forms) > MAX_OUTPUTS:
            raise cases[0].error(f"over the limit of {MAX_OUTPUTS} forms of a value")
    return forms


def _outputs(text: str | None, cases: list[Node]) -> Iterator[str]:
    for case in cases:
        pattern = case.mapping(("match", "outputs")).get("match")
        if text is None or pattern is None or _matches(pattern, text):
            for output in case.require("outputs").items():
                if output.text().count(_VALUE) != 1:
                    raise output.error(f"an output needs {_VALUE} once")
                yield output.text()
            if text is not None:
                return


def _matches(pattern: Node, text: str) -> bool:
    # Python's matcher has no time limit, so patterns that could backtrack for long are refused.
    source = pattern.text()
    if re.search(r"\)[*+{]", source) or len(re.findall(r"[*+?{(]", source)) > MAX_REPEATS:
        raise pattern.error(
            f"a pattern may have {MAX_REPEATS} repeats or groups, and no repeated group"
        )
    try:
        return bool(re.search(source, text[:_MATCHED_CHARACTERS], re.IGNORECASE))
    except (re.error, OverflowError) as error:
        raise pattern.error(f"not a valid pattern: {error}") from None
