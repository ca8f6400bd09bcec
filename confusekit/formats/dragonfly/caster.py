"""What Caster adds to Dragonfly: rules that `get_rule` hands over, to be enabled by voice."""

from collections.abc import Iterator
from typing import NamedTuple

from confusekit.errors import Position
from confusekit.formats.dragonfly.objects import Made
from confusekit.formats.python.project import Project
from confusekit.formats.python.values import Class, Function, Scope, Unknown


class CasterRule(NamedTuple):
    rule: Made
    details: Made
    position: Position

    @property
    def chains(self) -> bool:
        return self.details.get("ccrtype") is not None

    @property
    def switch(self) -> str:
        """The name under which it is enabled for every app. A companion goes with its rule."""
        name = self.rule.class_name
        if getattr(self.details.get("ccrtype"), "name", "") == "GLOBAL" or name.endswith("Non"):
            return name.removesuffix("Non")
        return ""

    @property
    def spoken_name(self) -> object:
        return self.rule.get("pronunciation") if self.chains else self.details.get("name")


def caster_rules(project: Project, modules: list[Scope]) -> Iterator[CasterRule]:
    for module in modules:
        if isinstance(getter := module.names.get("get_rule"), Function):
            match project.apply(getter):
                case (Class() as rule, Unknown() as details):
                    made = Made.of(project.instantiate(rule, [], {}))
                    yield CasterRule(made, Made.of(details), rule.scope.position(rule.node))
