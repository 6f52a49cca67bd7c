"""A row of 32 numbers as one value inside a kernel, so that a whole loop can keep it in registers.

numba vectorises only innermost loops, and through memory. LLVM fits these rows to any processor.
A row holds float32, or int16, of which a register takes twice as many.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, models, register_model

from analysis.kernels import inlined

WIDTH = 32
CACHE_LINE = 64  # bytes
GREATEST = 2**15 - 1  # of int16
FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
SHORTS = ir.VectorType(ir.IntType(16), WIDTH)
LONGS = ir.VectorType(ir.IntType(32), WIDTH)


class Lanes(types.Type):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.whole = name == "int16 lanes"


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, SHORTS if kind.whole else FLOATS)


REAL, WHOLE = Lanes("float32 lanes"), Lanes("int16 lanes")
LANES_OF = {types.float32: REAL, types.int16: WHOLE}


def aligned(kind: type, *shape: int) -> Any:
    """Zeros, in rows that do not straddle the cache's lines."""
    size = int(np.prod(shape)) * WIDTH
    room: Any = np.zeros(size + CACHE_LINE, kind)
    start = (-room.ctypes.data % CACHE_LINE) // room.itemsize
    return room[start : start + size].reshape(*shape, WIDTH)


def _code(emit: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, builder, signature, values: emit(builder, *values)


def _call(builder: Any, name: str, *values: Any) -> Any:
    kind = ir.FunctionType(values[0].type, [value.type for value in values])
    return builder.call(get_or_insert_function(builder.module, kind, name), values)


def _row(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    rows = signature.args[0]
    data = context.make_array(rows)(context, builder, values[0]).data
    vector = context.get_value_type(LANES_OF[rows.dtype])
    return builder.gep(builder.bitcast(data, vector.as_pointer()), [values[1]])


@intrinsic
def load(_: Any, rows: Any, index: Any) -> Any:
    """The row of this number, counted through all of a contiguous array."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row(context, builder, signature, values), align=2)

    return LANES_OF[rows.dtype](rows, types.intp), build


@intrinsic
def store(_: Any, rows: Any, index: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _row(context, builder, signature, values), align=2)

    return types.none(rows, types.intp, LANES_OF[rows.dtype]), build


@intrinsic
def entry(_: Any, array: Any, index: Any) -> Any:
    """Counted through all of a contiguous array, with no test for a negative index."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, values[0]).data
        return builder.load(builder.gep(data, [values[1]]))

    return array.dtype(array, types.intp), build


def _everywhere(builder: Any, number: Any, lanes: int = WIDTH) -> Any:
    empty = ir.VectorType(number.type, lanes)(None)
    first = builder.insert_element(empty, number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes)(None))


@intrinsic
def real(_: Any, number: Any) -> Any:
    """The number in every lane."""
    return REAL(types.float32), _code(_everywhere)


@intrinsic
def whole(_: Any, number: Any) -> Any:
    return WHOLE(types.int16), _code(_everywhere)


@inlined
def paired(number: int) -> int:
    """An int16 in both halves of an int32, which is the quickest to spread over the lanes."""
    return number * 2**16 + number % 2**16


@intrinsic
def in_pairs(_: Any, number: Any) -> Any:
    """A `paired` number in every lane."""

    def emit(builder: Any, number: Any) -> Any:
        return builder.bitcast(_everywhere(builder, number, WIDTH // 2), SHORTS)

    return WHOLE(types.int32), _code(emit)


@intrinsic
def as_real(_: Any, lanes: Any) -> Any:
    return REAL(WHOLE), _code(lambda builder, a: builder.sitofp(a, FLOATS))


@intrinsic
def as_whole(_: Any, lanes: Any) -> Any:
    """Rounded towards 0. The values must fit."""
    return WHOLE(REAL), _code(lambda builder, a: builder.fptosi(a, SHORTS))


@intrinsic
def plus(_: Any, a: Any, b: Any) -> Any:
    if a.whole:
        return a(a, a), _code(lambda builder, a, b: builder.add(a, b))
    return a(a, a), _code(lambda builder, a, b: builder.fadd(a, b, flags=["contract"]))


@intrinsic
def minus(_: Any, a: Any, b: Any) -> Any:
    if a.whole:
        return a(a, a), _code(lambda builder, a, b: builder.sub(a, b))
    return a(a, a), _code(lambda builder, a, b: builder.fsub(a, b, flags=["contract"]))


@intrinsic
def capped_plus(_: Any, a: Any, b: Any) -> Any:
    """A sum that stops at the greatest int16."""
    name = f"llvm.sadd.sat.v{WIDTH}i16"
    return WHOLE(WHOLE, WHOLE), _code(lambda builder, a, b: _call(builder, name, a, b))


@intrinsic
def excess(_: Any, a: Any, b: Any) -> Any:
    """a - b, or 0 if b is greater. Neither may be negative."""
    name = f"llvm.usub.sat.v{WIDTH}i16"
    return WHOLE(WHOLE, WHOLE), _code(lambda builder, a, b: _call(builder, name, a, b))


@intrinsic
def magnitude(_: Any, a: Any) -> Any:
    def emit(builder: Any, a: Any) -> Any:
        return builder.select(_reaches(builder, a, SHORTS(None)), a, builder.neg(a))

    return WHOLE(WHOLE), _code(emit)


@intrinsic
def times(_: Any, a: Any, b: Any) -> Any:
    return REAL(REAL, REAL), _code(lambda builder, a, b: builder.fmul(a, b, flags=["contract"]))


def _pick(builder: Any, a: Any, b: Any, lanes: range) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(ir.IntType(32), len(lanes))(list(lanes)))


@intrinsic
def upper_product(_: Any, a: Any, b: Any) -> Any:
    """a x b / 65,536, rounded down. LLVM often misses that x86 has an instruction for it."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        features = context.codegen().magic_tuple()[2].split(",")
        if "+avx512bw" in features:
            return _call(builder, "llvm.x86.avx512.pmulh.w.512", *values)
        if "+avx2" in features:
            halves = [
                _call(
                    builder, "llvm.x86.avx2.pmulh.w", *(_pick(builder, v, v, half) for v in values)
                )
                for half in (range(WIDTH // 2), range(WIDTH // 2, WIDTH))
            ]
            return _pick(builder, halves[0], halves[1], range(WIDTH))
        product = builder.mul(*(builder.sext(value, LONGS) for value in values))
        return builder.trunc(builder.ashr(product, LONGS([16] * WIDTH)), SHORTS)

    return WHOLE(WHOLE, WHOLE), build


@intrinsic
def over(_: Any, a: Any, b: Any) -> Any:
    return REAL(REAL, REAL), _code(lambda builder, a, b: builder.fdiv(a, b))


@intrinsic
def root(_: Any, a: Any) -> Any:
    return REAL(REAL), _code(lambda builder, a: _call(builder, f"llvm.sqrt.v{WIDTH}f32", a))


def _reaches(builder: Any, a: Any, b: Any) -> Any:
    if a.type == SHORTS:
        return builder.icmp_signed(">=", a, b)
    return builder.fcmp_ordered(">=", a, b)


@intrinsic
def where_reaches(_: Any, a: Any, bar: Any, then: Any, otherwise: Any) -> Any:
    """`then` in the lanes where a >= bar."""

    def emit(builder: Any, a: Any, bar: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(_reaches(builder, a, bar), then, otherwise)

    return then(a, a, then, then), _code(emit)


@intrinsic
def where_zero(_: Any, a: Any, then: Any, otherwise: Any) -> Any:
    def emit(builder: Any, a: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.icmp_signed("==", a, SHORTS(None)), then, otherwise)

    return then(WHOLE, then, then), _code(emit)


@intrinsic
def reaching(_: Any, a: Any, bar: Any) -> Any:
    """One bit for each lane where a >= bar."""

    def emit(builder: Any, a: Any, bar: Any) -> Any:
        bits = builder.bitcast(_reaches(builder, a, bar), ir.IntType(WIDTH))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(a, a), _code(emit)


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    return types.int64(types.int64), _code(lambda builder, a: builder.cttz(a, ir.IntType(1)(0)))
