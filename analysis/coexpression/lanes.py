"""A row of float32 as one value inside a kernel, so that a whole loop can keep it in registers.

numba vectorises only innermost loops, and through memory. LLVM fits these rows to any processor.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from models.arrays import Floats

WIDTH = 32
CACHE_LINE = 64  # bytes
FLOAT_BYTES = 4
VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


class Lanes(types.Type):
    pass


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, VECTOR)


LANES = Lanes("lanes")


def aligned(*shape: int) -> Floats:
    """Zeros, in rows that do not straddle the cache's lines."""
    size = int(np.prod(shape)) * WIDTH
    room = np.zeros(size + CACHE_LINE // FLOAT_BYTES, np.float32)
    start = (-room.ctypes.data % CACHE_LINE) // FLOAT_BYTES
    return room[start : start + size].reshape(*shape, WIDTH)


def _row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(builder.bitcast(data, VECTOR.as_pointer()), [values[1]])


@intrinsic
def load(_: Any, rows: Any, index: Any) -> Any:
    """rows[index], of a contiguous array."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row(context, builder, signature, values), align=FLOAT_BYTES)

    return LANES(rows, types.intp), build


@intrinsic
def store(_: Any, rows: Any, index: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _row(context, builder, signature, values), align=FLOAT_BYTES)

    return types.none(rows, types.intp, LANES), build


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """The number in every lane."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(VECTOR(None), values[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return LANES(types.float32), build


@intrinsic
def plus(_: Any, a: Any, b: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.fadd(*values)

    return LANES(LANES, LANES), build


@intrinsic
def less_product(_: Any, total: Any, a: Any, b: Any) -> Any:
    """total - a * b"""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        product = builder.fmul(values[1], values[2], flags=["contract"])
        return builder.fsub(values[0], product, flags=["contract"])

    return LANES(LANES, LANES, LANES), build


@intrinsic
def any_reaches(_: Any, lanes: Any, bar: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">=", *values), ir.IntType(WIDTH))
        return builder.icmp_unsigned("!=", bits, bits.type(0))

    return types.boolean(LANES, LANES), build
