"""Eight searches side by side: one cache line holds a node's value in each of them.

Numba does not turn short fixed loops into vector instructions, so the few that the searches need
are given here as LLVM vectors, which compile for any processor. They work inside kernels only.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from coscout.arrays import Float64s

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_INT = ir.IntType(32)


def lane_table(rows: int) -> Float64s:
    """Zeros, `rows` by `LANES`, with no row split across two cache lines."""
    room = np.zeros((rows + 1) * LANES)
    start = -room.ctypes.data % (8 * LANES) // 8
    return room[start : start + rows * LANES].reshape(rows, LANES)


class _LanesType(types.Type):
    pass


_lanes = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
_instruction: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


def _element(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(builder.bitcast(array.data, kind.as_pointer()), [arguments[1]])


@_instruction
def row_of(typing: Any, table: Any, row: Any) -> Any:
    """`table[row]`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_element(context, builder, signature, arguments, _VECTOR), align=8)

    return _lanes(table, types.uint64), build


@_instruction
def set_row(typing: Any, table: Any, row: Any, values: Any) -> Any:
    """`table[row] = values`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _element(context, builder, signature, arguments, _VECTOR), 8)

    return types.void(table, types.uint64, _lanes), build


@_instruction
def every_lane(typing: Any, value: Any) -> Any:
    """One number in all lanes."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], _INT(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))

    return _lanes(types.float64), build


@_instruction
def plus(typing: Any, one: Any, other: Any) -> Any:
    return _lanes(_lanes, _lanes), lambda context, builder, _, both: builder.fadd(*both)


@_instruction
def times(typing: Any, one: Any, other: Any) -> Any:
    return _lanes(_lanes, _lanes), lambda context, builder, _, both: builder.fmul(*both)


@_instruction
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start to bring `array[index]` into the cache. An index past the end does no harm."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kind = context.get_data_type(signature.args[0].dtype)
        element = _element(context, builder, signature, arguments, kind)
        address = builder.bitcast(element, cgutils.voidptr_t)
        shape = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        read, keep_close, data = _INT(0), _INT(3), _INT(1)
        builder.call(function, [address, read, keep_close, data])

    return types.void(array, types.uint64), build


@_instruction
def trailing_zeros(typing: Any, word: Any) -> Any:
    """The place of the lowest bit that is set."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return types.int64(types.uint64), build
