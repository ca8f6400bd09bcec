"""Short cuts through numba's compiler, for the loops over arrays that kernels consist of.

They change how long compiling takes, and not what the machine code computes.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba import types
from numba.core import ir
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.core.types.functions import BaseFunction
from numba.extending import intrinsic

# Expressions that hand on what exists, and so allocate nothing.
_BORROWING = frozenset(
    [
        *("getattr", "getitem", "static_getitem", "build_tuple", "exhaust_iter"),
        *("getiter", "iternext", "pair_first", "pair_second", "cast", "null"),
    ]
)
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
        for assignment in _assignments(state):
            call = assignment.value
            if getattr(call, "op", "") == "call" and len(call.args) == 2:
                for called in state.func_ir._definitions[call.func.name]:
                    for built_in, replacement in self._REPLACEMENTS:
                        if isinstance(called, ir.Global) and called.value is built_in:
                            called.value = replacement
        return True


class _Lower(Lower):  # type: ignore[misc]
    """Finds a cell in a few instructions, where numba unpacks the whole array each time."""

    def lower_getitem(
        self, kind: Any, expression: Any, array: Any, index: Any, signature: Any
    ) -> Any:
        if not (address := self._address(array, index)):
            return super().lower_getitem(kind, expression, array, index, signature)
        cell = self.typeof(array.name).dtype
        value = self.context.unpack_value(self.builder, cell, address)
        return self.context.cast(self.builder, value, cell, kind)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        if not (address := self._address(array, index)):
            return super().lower_setitem(array, index, value, signature)
        cell = self.typeof(array.name).dtype
        return self.context.pack_value(self.builder, cell, self._cast_var(value, cell), address)

    def _address(self, array: Any, index: Any) -> Any:
        """`None` unless it is one number in a C-contiguous array."""
        builder, kind, indices = self.builder, self.typeof(array.name), self.typeof(index.name)
        is_tuple = isinstance(indices, types.BaseTuple)
        kinds = list(indices) if is_tuple else [indices]
        if not (
            isinstance(kind, types.Array)
            and (kind.layout, kind.ndim, kind.aligned) == ("C", len(kinds), True)
            and isinstance(kind.dtype, types.Number | types.Boolean)
            and all(isinstance(one, types.Integer) for one in kinds)
            and not self.context.enable_boundscheck
        ):
            return None
        fields, given = self.loadvar(array.name), self.loadvar(index.name)
        field = self.context.data_model_manager[kind].get_field_position
        offset = None
        for axis, one in enumerate(kinds):
            place = builder.extract_value(given, axis) if is_tuple else given
            place = self.context.cast(builder, place, one, types.intp)
            size = builder.extract_value(fields, [field("shape"), axis])
            if one.signed and getattr(one, "literal_value", -1) < 0:
                from_end = builder.icmp_signed("<", place, place.type(0))
                place = builder.select(from_end, builder.add(place, size), place)
            offset = builder.add(builder.mul(offset, size), place) if offset else place
        return builder.gep(builder.extract_value(fields, field("data")), [offset], inbounds=True)


@register_pass(mutates_CFG=True, analysis_only=False)
class LeanLowering(NativeLowering):  # type: ignore[misc]
    """A kernel that allocates nothing does not count references either."""

    _name = "confusekit_lean_lowering"
    lowering_class = _Lower

    def run_pass(self, state: Any) -> Any:
        results = [
            state.typemap[assignment.target.name]
            for assignment in _assignments(state)
            if isinstance(assignment.value, ir.Expr) and assignment.value.op not in _BORROWING
        ]
        if not any(_is_counted(state, kind) for kind in {*results, state.return_type}):
            state.targetctx = state.targetctx.subtarget(enable_nrt=False)
        return super().run_pass(state)


def _is_counted(state: Any, kind: Any) -> bool:
    return bool(state.targetctx.data_model_manager[kind].contains_nrt_meminfo())


def _assignments(state: Any) -> Iterator[Any]:
    for block in state.func_ir.blocks.values():
        yield from block.find_insts(ir.Assign)
