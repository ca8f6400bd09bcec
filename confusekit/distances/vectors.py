"""Vector registers for kernels. LLVM splits a vector into as many as the processor needs.

numba's own vectoriser keeps every intermediate row in memory, and checks for overlap each time.
"""

from collections.abc import Callable
from typing import Any, NewType, cast

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

LANES = 128

Vector = NewType("Vector", object)
# A C-contiguous array of integers, read as a list of rows of `LANES`.
Rows = NDArray[Any]


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, cell: Any) -> None:
        self.cell = cell
        super().__init__(f"vector({cell})")


register_model(_VectorType)(
    lambda manager, kind: models.PrimitiveModel(
        manager, kind, ir.VectorType(ir.IntType(kind.cell.bitwidth), LANES)
    )
)


def _address(context: Any, builder: Any, kind: Any, rows: Any, row: Any) -> Any:
    data = context.make_array(kind)(context, builder, rows).data
    vector = context.get_value_type(_VectorType(kind.dtype))
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [row])


def _filled(builder: Any, like: Any, number: Any) -> Any:
    first = ir.Constant(ir.IntType(32), 0)
    vector = builder.insert_element(like, builder.trunc(number, like.type.element), first)
    return builder.shuffle_vector(
        vector, vector, ir.Constant(ir.VectorType(first.type, LANES), None)
    )


def _load(_: Any, rows: Any, row: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, rows, *values), align=1)

    return _VectorType(rows.dtype)(rows, types.int64), build


def _store(_: Any, rows: Any, row: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, rows, *values[:2]), align=1)

    return types.void(rows, types.int64, vector), build


def _plus(_: Any, a: Any, b: Any) -> Any:
    is_vector = isinstance(b, _VectorType)

    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.add(values[0], values[1] if is_vector else _filled(builder, *values))

    return a(a, b if is_vector else types.int64), build


def _least(_: Any, a: Any, b: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.select(builder.icmp_signed("<", *values), *values)

    return a(a, b), build


def _any_at_most(_: Any, vector: Any, limit: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        within = builder.icmp_signed("<=", values[0], _filled(builder, *values))
        bits = builder.bitcast(within, ir.IntType(LANES))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(vector, types.int64), build


load = cast(Callable[[Rows, int], Vector], intrinsic(_load))
store = cast(Callable[[Rows, int, Vector], None], intrinsic(_store))
# A number must fit the vector's cells.
plus = cast(Callable[[Vector, Vector | int], Vector], intrinsic(_plus))
least = cast(Callable[[Vector, Vector], Vector], intrinsic(_least))
any_at_most = cast(Callable[[Vector, int], bool], intrinsic(_any_at_most))
