"""Writes a kernel in fewer LLVM instructions than numba does, most of which LLVM would delete."""

from functools import partial
from typing import Any

from llvmlite.ir import InsertValue, IRBuilder
from numba import types
from numba.core import cgutils, ir
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler_machinery import register_pass
from numba.core.ir_utils import check_and_legalize_ir
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering

from confusekit.kernels.passes import assignments
from confusekit.kernels.unboxing import BorrowingAPI

# Expressions that hand on what exists, and so allocate nothing.
_BORROWING = frozenset(
    [
        *("getattr", "getitem", "static_getitem", "build_tuple", "exhaust_iter"),
        *("getiter", "iternext", "pair_first", "pair_second", "cast", "null"),
    ]
)


class _Builder(IRBuilder):  # type: ignore[misc]
    """Takes a field from where it was put in, so that most structures are never built."""

    def extract_value(self, whole: Any, path: Any, name: str = "") -> Any:
        for index in path if isinstance(path, list | tuple) else [path]:
            while isinstance(whole, InsertValue) and whole.indices[0] != index:
                whole = whole.aggregate
            is_known = isinstance(whole, InsertValue) and len(whole.indices) == 1
            whole = whole.value if is_known else super().extract_value(whole, index)
        return whole

    def drop_unused_structures(self) -> None:
        blocks, used = self.function.blocks, set()
        steps = [step for block in blocks for step in block.instructions]
        waiting = [step for step in steps if not isinstance(step, InsertValue)]
        while waiting:
            used.add(id(step := waiting.pop()))
            for operand in (*step.operands, *(way[0] for way in getattr(step, "incomings", ()))):
                if isinstance(operand, InsertValue) and id(operand) not in used:
                    waiting.append(operand)
        for block in blocks:
            block.instructions = [step for step in block.instructions if id(step) in used]


class _Lower(Lower):  # type: ignore[misc]
    def setup_function(self, description: Any) -> None:
        super().setup_function(description)
        self.builder.__class__ = _Builder

    def post_lower(self) -> None:
        super().post_lower()
        self.builder.drop_unused_structures()

    def _find_singly_assigned_variable(self) -> None:
        """These need no memory. numba only finds those that are used within one block."""
        if self.context.enable_nrt:
            super()._find_singly_assigned_variable()
        else:
            self._singly_assigned_vars = _set_once(self.func_ir.blocks)
            self._blk_local_varmap: dict[str, Any] = {}

    def alloca_lltype(self, name: str, kind: Any, datamodel: Any = None) -> Any:
        """Without asking LLVM for a size that only a debugger needs."""
        return cgutils.alloca_once(self.builder, kind, name=name)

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
        """`None` unless it is one number in a C-contiguous array. numba would unpack the array."""
        builder, kind, indices = self.builder, self.typeof(array.name), self.typeof(index.name)
        is_tuple = isinstance(indices, types.BaseTuple)
        kinds = list(indices) if is_tuple else [indices]
        if not (
            isinstance(kind, types.Array)
            and kinds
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
            for assignment in assignments(state)
            if isinstance(assignment.value, ir.Expr) and assignment.value.op not in _BORROWING
        ]
        if not any(_is_counted(state, kind) for kind in {*results, state.return_type}):
            state.targetctx = state.targetctx.subtarget(enable_nrt=False)
            state.targetctx.get_python_api = partial(BorrowingAPI, state.targetctx)
        else:
            check_and_legalize_ir(state.func_ir, state.flags)  # Says where references end.
        return super().run_pass(state)


def _is_counted(state: Any, kind: Any) -> bool:
    return bool(state.targetctx.data_model_manager[kind].contains_nrt_meminfo())


def _set_once(blocks: dict[int, Any]) -> set[str]:
    """The variables with one assignment, which comes before each use on every path."""
    dominators = compute_cfg_from_blocks(blocks).dominators()
    homes: dict[str, int] = {}
    others = set()
    for label, block in sorted(blocks.items()):
        for statement in block.body:
            target = statement.target if isinstance(statement, ir.Assign) else None
            for variable in statement.list_vars():
                if variable is not target and homes.get(variable.name) not in dominators[label]:
                    others.add(variable.name)
            if target is not None:
                if target.name in homes:
                    others.add(target.name)
                homes[target.name] = label
    return homes.keys() - others
