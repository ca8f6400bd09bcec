"""Rewrites a kernel before numba types it, into code that is quicker to compile."""

from collections.abc import Iterator
from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.extending import intrinsic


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
