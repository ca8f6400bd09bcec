"""Edits in YAML files whose scalars are templates: native grammars and Home Assistant's."""

from bisect import bisect_right
from functools import cached_property
from typing import Any, NamedTuple

import yaml

from confusekit.remedy import Edit
from confusekit.rewording.editing.brackets import Brackets
from confusekit.rewording.editing.plain import Edits, Span


class _Scalar(NamedTuple):
    node: Any
    parent: Any
    # The keys that lead to it.
    keys: tuple[str, ...]


class Yaml(Brackets):
    def scope(self, offset: int) -> Span:
        return _span(self._scalar_at(offset).node)

    def template(self, offset: int) -> Span:
        node = self._scalar_at(offset).node
        start, end = _span(node)
        if node.style in ("|", ">"):
            return Span(self.draft.line_around(start)[1], end)
        return Span(start + 1, end - 1) if node.style else Span(start, end)

    def escaped(self, wording: str, offset: int) -> str:
        return wording.replace("'", "''") if self._scalar_at(offset).node.style == "'" else wording

    def drop_entry(self, offset: int) -> Edits:
        node, parent, _ = self._scalar_at(offset)
        if not isinstance(parent, yaml.SequenceNode) or len(parent.value) < 2:
            return ()
        items = list(map(_span, parent.value))
        if items != sorted(items) or self.text[_span(node).start] == "&":
            return ()  # An alias stands here, or may stand for this.
        if parent.flow_style:
            commas = [self.text.find(",", item.end) for item in items[:-1]]
            return self.removal_from_list(items, commas, parent.value.index(node))
        start, end = _span(node)
        end = start + len(self.text[start:end].rstrip())
        after = self.text[end : self.draft.line_around(end)[1]]
        gap = len(after) - len(after.lstrip())
        return self.removal(self.text.rfind("-", 0, start), end + gap)

    def keeping_value(self, edit: Edit, tokens: list[Span]) -> Edits:
        node, parent, keys = self._scalar_at(tokens[0].start)
        start, end = _span(node)
        old, new = self.text[start:end], self.edited(start, end, edit)
        if not isinstance(parent, yaml.SequenceNode):
            # A key, or a field that names the value, is said only for want of another wording.
            return (edit,) if keys and keys[-1] not in ("value", "name", "out") else ()
        if keys[-1:] == ("values",) and keys[-3:-2] == ("lists",):
            return (self.draft.edit(start, end, f"{{in: {new}, out: {old}}}"),)
        if keys[:1] == ("slots",) and keys[2:] in ((), ("values",)):
            return (self.draft.edit(start, end, f"{{value: {old}, say: {new}}}"),)
        return (edit,)

    def _scalar_at(self, offset: int) -> _Scalar:
        scalars = self._scalars
        return scalars[max(bisect_right(scalars, offset, key=lambda s: _span(s.node).start) - 1, 0)]

    @cached_property
    def _scalars(self) -> list[_Scalar]:
        loader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        stack = [_Scalar(root, None, ()) for root in yaml.compose_all(self.text, loader)]
        seen: dict[int, _Scalar] = {}
        while stack:
            node, _, keys = entry = stack.pop()
            if seen.setdefault(id(node), entry) is not entry:
                continue
            if isinstance(node, yaml.SequenceNode):
                stack += [_Scalar(item, node, keys) for item in reversed(node.value)]
            elif isinstance(node, yaml.MappingNode):
                for key, item in reversed(node.value):
                    stack += _Scalar(item, node, (*keys, key.value)), _Scalar(key, node, ())
        scalars = (entry for entry in seen.values() if isinstance(entry.node, yaml.ScalarNode))
        return sorted(scalars, key=lambda entry: _span(entry.node))


def _span(node: Any) -> Span:
    return Span(node.start_mark.index, node.end_mark.index)
