"""Reads a kernel's arguments in place. The dispatcher has checked their types already.

numba copies each array's description through a call, checks it again, and prepares for a failure.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core.pythonapi import NativeValue, PythonAPI


class BorrowingAPI(PythonAPI):  # type: ignore[misc]
    """Only for a kernel that counts no references."""

    def to_native_value(self, kind: Any, value: Any) -> Any:
        if isinstance(kind, types.Array):
            return NativeValue(self._array(kind, value))
        if isinstance(kind, types.BaseTuple) and all(isinstance(one, types.Array) for one in kind):
            items = [
                self.to_native_value(one, self.tuple_getitem(value, index)).value
                for index, one in enumerate(kind)
            ]
            return NativeValue(self.context.make_tuple(self.builder, kind, items))
        return super().to_native_value(kind, value)

    def _array(self, kind: Any, value: Any) -> Any:
        builder, model = self.builder, self.context.data_model_manager[kind]
        whole = model.get_value_type()
        *_, size, data, sizes, _ = whole.elements
        header = ir.ArrayType(ir.IntType(8), object.__basicsize__)
        # The start of numpy's `PyArrayObject`: its cells, dimensions, shape and strides.
        layout = ir.LiteralStructType([header, data, ir.IntType(32), *[sizes.as_pointer()] * 2])
        fields = builder.load(builder.bitcast(value, layout.as_pointer()))
        shape, strides = (builder.load(builder.extract_value(fields, n)) for n in (3, 4))
        count = size(1)
        for axis in range(kind.ndim):
            count = builder.mul(count, builder.extract_value(shape, axis))
        array = whole(None)
        for name, field in {
            "nitems": count,
            "itemsize": size(self.context.get_abi_sizeof(data.pointee)),
            "data": builder.extract_value(fields, 1),
            "shape": shape,
            "strides": strides,
        }.items():
            array = builder.insert_value(array, field, model.get_field_position(name))
        return array
