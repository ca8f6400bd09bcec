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
SQUARE = 8
CACHE_LINE = 64

Vector = NewType("Vector", object)
# A C-contiguous array of integers, read as a list of rows of `LANES`.
Rows = NDArray[Any]
# The second operand is widened to the cells of the first, or is a number that fits them.
Operation = Callable[[Vector, Vector | int], Vector]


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


def _like(builder: Any, vector: Any, operand: Any) -> Any:
    if isinstance(operand.type, ir.VectorType):
        return builder.zext(operand, vector.type)
    first = ir.Constant(ir.IntType(32), 0)
    vector = builder.insert_element(vector, builder.trunc(operand, vector.type.element), first)
    return builder.shuffle_vector(
        vector, vector, ir.Constant(ir.VectorType(first.type, LANES), None)
    )


def _compare(builder: Any, kind: Any, relation: str, a: Any, b: Any) -> Any:
    return (builder.icmp_signed if kind.cell.signed else builder.icmp_unsigned)(relation, a, b)


def _load(_: Any, rows: Any, row: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, rows, *values), align=1)

    return _VectorType(rows.dtype)(rows, types.int64), build


def _store(_: Any, rows: Any, row: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, rows, *values[:2]), align=1)

    return types.void(rows, types.int64, vector), build


def _zeros(_: Any, rows: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, _: Any) -> Any:
        return ir.Constant(context.get_value_type(signature.return_type), None)

    return _VectorType(rows.dtype)(rows), build


def _operation(combine: Callable[[Any, Any, Any, Any], Any]) -> Operation:
    def typed(_: Any, a: Any, b: Any) -> Any:
        def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
            return combine(builder, a, values[0], _like(builder, *values))

        return a(a, b if isinstance(b, _VectorType) else types.int64), build

    return cast(Operation, intrinsic(typed))


def _first_at_most(_: Any, vector: Any, limits: Any, start: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        mask = ir.IntType(LANES)
        bits = builder.bitcast(_compare(builder, vector, "<=", *values[:2]), mask)
        from_start = builder.shl(mask(-1), builder.zext(values[2], mask))
        first = builder.cttz(builder.and_(bits, from_start), ir.IntType(1)(0))
        return builder.trunc(first, ir.IntType(64))

    return types.int64(vector, limits, types.int64), build


def _transpose_square(_: Any, source: Any, target: Any, row: Any, column: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> None:
        line = ir.VectorType(ir.IntType(source.dtype.bitwidth), SQUARE)

        def addresses(cells: Any, top: Any, left: Any) -> list[Any]:
            array = context.make_array(source)(context, builder, cells)
            width = builder.extract_value(array.shape, 1)
            corner = builder.gep(array.data, [builder.add(builder.mul(top, width), left)])
            starts = (
                builder.gep(corner, [builder.mul(width, width.type(n))]) for n in range(SQUARE)
            )
            return [builder.bitcast(start, line.as_pointer()) for start in starts]

        lines = [builder.load(at, align=1) for at in addresses(values[0], *values[2:])]
        half, picks = SQUARE // 2, ir.VectorType(ir.IntType(32), SQUARE)
        zips = [picks([n // 2 + n % 2 * SQUARE + at for n in range(SQUARE)]) for at in (0, half)]
        # Each round of zipping moves one bit of a cell's row into its column.
        for _round in range(half.bit_length()):
            pairs = zip(lines[:half], lines[half:], strict=True)
            lines = [builder.shuffle_vector(a, b, order) for a, b in pairs for order in zips]
        for cells, at in zip(lines, addresses(values[1], values[3], values[2]), strict=True):
            builder.store(cells, at, align=1)

    return types.void(source, source, types.int64, types.int64), build


def _stream_products(_: Any, integers: Any, factors: Any, target: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        count = CACHE_LINE * 8 // target.dtype.bitwidth
        addresses = []
        for kind, cells in zip(signature.args[:3], values, strict=False):
            first = builder.gep(context.make_array(kind)(context, builder, cells).data, values[3:])
            line = ir.VectorType(context.get_value_type(kind.dtype), count)
            addresses.append(builder.bitcast(first, line.as_pointer()))
        a, b = (builder.load(at, align=1) for at in addresses[:2])
        # As for single numbers, a float that is too narrow for the integer is widened.
        exact = b.type if integers.dtype.bitwidth <= 16 else ir.VectorType(ir.DoubleType(), count)
        products = builder.fmul(builder.sitofp(a, exact), builder.fpext(b, exact))
        step = builder.store(builder.fptrunc(products, b.type), addresses[2], align=CACHE_LINE)
        step.set_metadata("nontemporal", builder.module.add_metadata([ir.IntType(32)(1)]))

    return types.void(integers, target, target, types.int64), build


def _swap(_: Any, cells: Any, index: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        data = context.make_array(cells)(context, builder, values[0]).data
        return builder.atomic_rmw("xchg", builder.gep(data, [values[1]]), values[2], "acq_rel")

    return cells.dtype(cells, types.int64, cells.dtype), build


load = cast(Callable[[Rows, int], Vector], intrinsic(_load))
store = cast(Callable[[Rows, int, Vector], None], intrinsic(_store))
zeros = cast(Callable[[Rows], Vector], intrinsic(_zeros))
plus = _operation(lambda builder, _, a, b: builder.add(a, b))
minus = _operation(lambda builder, _, a, b: builder.sub(a, b))
least = _operation(
    lambda builder, kind, a, b: builder.select(_compare(builder, kind, "<", a, b), a, b)
)
greatest = _operation(
    lambda builder, kind, a, b: builder.select(_compare(builder, kind, ">", a, b), a, b)
)
# The first lane within its limit, from a lane below `LANES` on; `LANES` if there is none.
first_at_most = cast(Callable[[Vector, Vector, int], int], intrinsic(_first_at_most))
# `target[column + j, row + i] = source[row + i, column + j]` for `i` and `j` below `SQUARE`.
transpose_square = cast(Callable[[Rows, Rows, int, int], None], intrinsic(_transpose_square))
# `target[i] = integers[i] * factors[i]` for the cache line that starts at an index, uncached.
stream_products = cast(Callable[[Rows, Rows, Rows, int], None], intrinsic(_stream_products))
# Sets one cell and returns what it held, in one step that all threads see in the same order.
swap = cast(Callable[[Rows, int, int], int], intrinsic(_swap))
