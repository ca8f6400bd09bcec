"""Replaces methods of numba's while it compiles a kernel, where they would repeat their work.

They change how long compiling takes, and not what the machine code computes.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core.postproc import PostProcessor
from numba.core.typeinfer import ConstraintNetwork, TypeVarMap
from numba.core.types.functions import BaseFunction

_get_call_type: Any = BaseFunction.get_call_type
_post_process: Any = PostProcessor.run
_propagate: Any = ConstraintNetwork.propagate
_call_types: dict[object, Any] = {}


@contextmanager
def short_cuts(function: object) -> Iterator[None]:
    """Hold numba's lock."""

    def post_process(processor: Any, emit_dels: bool = False, **options: bool) -> None:
        """numba works out how long variables live after most passes, to use it after one."""
        code = processor.func_ir
        if emit_dels or code.func_id.func is not function or not code.variable_lifetime:
            _post_process(processor, emit_dels, **options)

    with (
        _replaced(BaseFunction, "get_call_type", _remembered_call_type),
        _replaced(ConstraintNetwork, "propagate", _propagate_changes),
        _replaced(PostProcessor, "run", post_process),
    ):
        yield


@contextmanager
def _replaced(owner: type, name: str, method: object) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, method)
    try:
        yield
    finally:
        setattr(owner, name, before)


def _remembered_call_type(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
    """numba tries some twenty templates each time that it meets `+` or `[]`."""
    key = function, tuple(arguments), tuple(dict(keywords).items())
    if key not in _call_types:
        _call_types[key] = _get_call_type(function, context, arguments, keywords)
    return _call_types[key]


class _WatchedVariables(TypeVarMap):  # type: ignore[misc]
    """Notes the type that each variable had when it was first read."""

    read: dict[Any, Any]

    def __getitem__(self, name: str) -> Any:
        variable = super().__getitem__(name)
        self.read.setdefault(variable, variable.type)
        return variable


def _propagate_changes(network: Any, inferer: Any) -> list[Exception]:
    """Until no type changes, numba types every statement again. Only those that saw one need it."""
    variables, errors, alone = inferer.typevars, [], ConstraintNetwork()
    variables.__class__ = _WatchedVariables
    seen = vars(network).setdefault("seen", {})
    for rule in network.constraints:
        if rule in seen and all(variable.type is kind for variable, kind in seen[rule].items()):
            continue
        alone.constraints, variables.read = [rule], {}
        if failures := _propagate(alone, inferer):
            errors += failures
            seen.pop(rule, None)
        else:
            seen[rule] = variables.read
            if isinstance(result := getattr(rule, "dst", getattr(rule, "target", None)), str):
                seen[rule][variables[result]] = variables[result].type
    variables.__class__ = TypeVarMap
    return errors
