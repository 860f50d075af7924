"""A number for each of `LANES` simulated seasons, with arithmetic that works on all at once.

Numba vectorises a loop over seasons only with its sums kept in memory. This type is an LLVM vector,
so sums stay in registers, and LLVM splits it to fit any processor. A table of such numbers is a
float32 array of shape (rows, LANES).
"""

import operator
from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from .jit import subroutine

LANES = 32
Lanes = Any
# Constants are passed as NumPy scalars: Numba would compile a function again for each literal.
Whole = int | np.int64
_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)
_CACHE_LINE = 64


class _LanesType(types.Type):
    pass


_lanes = _LanesType(f"lanes{LANES}")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


def _spread(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """A value as a vector: a plain number goes to every lane."""
    if kind == _lanes:
        return value
    single = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_FLOATS(ir.Undefined), single, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _vectors(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    return [_spread(context, builder, *pair) for pair in zip(signature.args, values, strict=True)]


def _operation(emit: Callable[..., Any], result: Any = _lanes) -> Any:
    """An intrinsic from `emit(builder, *vectors)`, which takes lanes and plain numbers alike."""

    def typed(*kinds: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return emit(builder, *_vectors(context, builder, signature, values))

        return result(*kinds), generate

    by_arity = (
        lambda context, a: typed(a),
        lambda context, a, b: typed(a, b),
        lambda context, a, b, c: typed(a, b, c),
        lambda context, a, b, c, d: typed(a, b, c, d),
    )
    return intrinsic(by_arity[emit.__code__.co_argcount - 2])


def _call(builder: Any, name: str, *values: Any) -> Any:
    shape = ir.FunctionType(_FLOATS, [_FLOATS] * len(values))
    function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, values)


def _all_within(builder: Any, a: Any, limit: Any) -> Any:
    mask = ir.IntType(LANES)
    within = builder.bitcast(builder.fcmp_ordered("<=", a, limit), mask)
    return builder.icmp_signed("==", within, mask(-1))


def _exponent_bits(builder: Any, a: Any) -> Any:
    """The power of two, still shifted, that brings `a` between sqrt(1/2) and sqrt(2)."""
    from_root_half = builder.sub(builder.bitcast(a, _INTEGERS), _INTEGERS([0x3F3504F3] * LANES))
    return builder.and_(from_root_half, _INTEGERS([-(1 << 23)] * LANES))


every = _operation(lambda builder, a: a)
absolute = _operation(lambda builder, a: _call(builder, "fabs", a))
root = _operation(lambda builder, a: _call(builder, "sqrt", a))
floor = _operation(lambda builder, a: _call(builder, "floor", a))
multiply_add = _operation(lambda builder, a, b, c: _call(builder, "fmuladd", a, b, c))
larger = _operation(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
smaller = _operation(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
# if_above(a, b, yes, no); a NaN is above nothing.
if_above = _operation(
    lambda builder, a, b, yes, no: builder.select(builder.fcmp_ordered(">", a, b), yes, no)
)
all_within = _operation(_all_within, types.boolean)  # a <= limit in every lane, and none is NaN
_exponent = _operation(
    lambda builder, a: builder.sitofp(
        builder.ashr(_exponent_bits(builder, a), _INTEGERS([23] * LANES)), _FLOATS
    )
)
_mantissa = _operation(
    lambda builder, a: builder.bitcast(
        builder.sub(builder.bitcast(a, _INTEGERS), _exponent_bits(builder, a)), _FLOATS
    )
)


def _overload_arithmetic(instruction: str, *operators: Callable[[Any, Any], Any]) -> None:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*_vectors(context, builder, signature, values))

    for each in operators:
        type_callable(each)(lambda context: lambda a, b: _lanes if _lanes in (a, b) else None)
        for other in (types.Number, types.Boolean):
            lower_builtin(each, _LanesType, other)(generate)
            lower_builtin(each, other, _LanesType)(generate)
        lower_builtin(each, _LanesType, _LanesType)(generate)


_overload_arithmetic("fadd", operator.add, operator.iadd)
_overload_arithmetic("fsub", operator.sub, operator.isub)
_overload_arithmetic("fmul", operator.mul, operator.imul)
_overload_arithmetic("fdiv", operator.truediv)


def _row_pointer(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    table = context.make_array(signature.args[0])(context, builder, values[0])
    row = context.cast(builder, values[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        rows, width = cgutils.unpack_tuple(builder, table.shape)
        cgutils.do_boundscheck(context, builder, row, rows, 0)
        cgutils.do_boundscheck(context, builder, row.type(LANES - 1), width, 1)
    start = builder.gep(table.data, [builder.mul(row, row.type(LANES))])
    return builder.bitcast(start, _FLOATS.as_pointer())


_TABLE = types.Array(types.float32, 2, "C")


@intrinsic
def load(typing: Any, table: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_row_pointer(context, builder, signature, values), align=4)

    return (_lanes(table, row), generate) if table == _TABLE else None


@intrinsic
def store(typing: Any, table: Any, row: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _spread(context, builder, signature.args[2], values[2])
        builder.store(vector, _row_pointer(context, builder, signature, values), align=4)
        return context.get_dummy_value()

    return (types.none(table, row, value), generate) if table == _TABLE else None


@intrinsic
def add(typing: Any, table: Any, row: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = _row_pointer(context, builder, signature, values)
        vector = _spread(context, builder, signature.args[2], values[2])
        builder.store(builder.fadd(builder.load(pointer, align=4), vector), pointer, align=4)
        return context.get_dummy_value()

    return (types.none(table, row, value), generate) if table == _TABLE else None


@intrinsic
def plain_loops(typing: Any) -> Any:
    """Keep LLVM from unrolling or vectorising the loops of the function that calls this.

    Where loops are short or already work on lanes, that doubles the compile time for no gain.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.function.attributes.add("optsize")
        return context.get_dummy_value()

    return types.none(), generate


@subroutine
def logarithm(a: Lanes) -> Lanes:
    """The natural logarithm of positive numbers, to single precision."""
    mantissa = _mantissa(a)
    t = (mantissa - 1.0) / (mantissa + 1.0)
    square = t * t
    series = multiply_add(multiply_add(square, 2 / 7, 2 / 5), square, 2 / 3)
    return multiply_add(_exponent(a), 0.6931471805599453, multiply_add(series, square, 2.0) * t)


@subroutine
def normal_distribution(a: Lanes) -> Lanes:
    """Phi, to about 1e-6 (Abramowitz and Stegun 26.2.19)."""
    x = smaller(absolute(a), 6.0)
    base = multiply_add(multiply_add(x, 0.000005383, 0.0000488906), x, 0.0000380036)
    base = multiply_add(multiply_add(base, x, 0.0032776263), x, 0.0211410061)
    base = multiply_add(multiply_add(base, x, 0.049867347), x, 1.0)
    for _ in range(4):
        base *= base
    return if_above(a, 0.0, 1.0 - 0.5 / base, 0.5 / base)


def new_tables(*heights: int) -> list[np.ndarray]:
    """Unfilled tables whose rows start on cache lines: split loads take twice as long."""
    flat = np.empty(sum(heights) * LANES + _CACHE_LINE // 4, np.float32)
    skip = -flat.__array_interface__["data"][0] % _CACHE_LINE // 4
    rows = flat[skip : skip + sum(heights) * LANES].reshape(-1, LANES)
    return [
        rows[end - height : end] for end, height in zip(accumulate(heights), heights, strict=True)
    ]
