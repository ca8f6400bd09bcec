"""Short cuts through numba's compiler, for the loops over arrays that kernels consist of.

They change how long compiling takes, and not what the machine code computes.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.postproc import PostProcessor
from numba.core.types.functions import BaseFunction
from numba.extending import intrinsic

_call_types: dict[object, Any] = {}


@contextmanager
def remembering_call_types() -> Iterator[None]:
    """numba tries some twenty templates each time that it meets `+` or `[]`. Hold its lock."""
    patched: Any = BaseFunction
    resolve = patched.get_call_type

    def remembered(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
        key = function, tuple(arguments), tuple(dict(keywords).items())
        if key not in _call_types:
            _call_types[key] = resolve(function, context, arguments, keywords)
        return _call_types[key]

    patched.get_call_type = remembered
    try:
        yield
    finally:
        patched.get_call_type = resolve


@contextmanager
def without_lifetimes(function: object) -> Iterator[None]:
    """numba works out where variables live after most passes, but only needs it to free them."""
    patched: Any = PostProcessor
    run = patched.run

    def run_lazily(processor: Any, emit_dels: bool = False, **options: bool) -> None:
        code = processor.func_ir
        if emit_dels or code.func_id.func is not function or not code.variable_lifetime:
            run(processor, emit_dels, **options)

    patched.run = run_lazily
    try:
        yield
    finally:
        patched.run = run


def _extreme(relation: str) -> Any:
    def typed(typing: Any, a: Any, b: Any) -> Any:
        kind = typing.unify_types(types.unliteral(a), types.unliteral(b))

        def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
            if isinstance(kind, types.Float):
                compare = builder.fcmp_ordered
            else:
                is_signed = getattr(kind, "signed", False)
                compare = builder.icmp_signed if is_signed else builder.icmp_unsigned
            first, second = values
            return builder.select(compare(relation, second, first), second, first)

        is_ordered = isinstance(kind, types.Integer | types.Float | types.Boolean)
        return (kind(kind, kind), build) if is_ordered else None

    return intrinsic(typed)


@register_pass(mutates_CFG=False, analysis_only=False)
class SimpleExtremes(FunctionPass):  # type: ignore[misc]
    """`min` and `max` of two numbers, for which numba would compile a function for each type."""

    _name = "confusekit_simple_extremes"
    _REPLACEMENTS = ((min, _extreme("<")), (max, _extreme(">")))

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for assignment in assignments(state):
            call = assignment.value
            if getattr(call, "op", "") == "call" and len(call.args) == 2:
                for called in state.func_ir._definitions[call.func.name]:
                    for built_in, replacement in self._REPLACEMENTS:
                        if isinstance(called, ir.Global) and called.value is built_in:
                            called.value = replacement
        return True


def assignments(state: Any) -> Iterator[Any]:
    for block in state.func_ir.blocks.values():
        yield from block.find_insts(ir.Assign)
