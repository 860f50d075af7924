"""A block of `BLOCK` doubles whose arithmetic stays in vector registers, as Numba's loops do not.

A block is several short vectors, since LLVM handles one long vector badly unless its length is a
power of two. Blocks are read from, and written to, any place in a flat array.
"""

import functools
import operator
from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

BLOCK = 28
_WIDTH = 4
_DOUBLE, _INT = ir.DoubleType(), ir.IntType(32)
_VECTOR = ir.VectorType(_DOUBLE, _WIDTH)
_VECTORS = ir.ArrayType(_VECTOR, BLOCK // _WIDTH)


class _BlockType(types.Type):
    pass


_block, _flat = _BlockType(f"block{BLOCK}"), types.float64[::1]
register_model(_BlockType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTORS))


def _vectors(context: Any, builder: Any, kind: Any, value: Any) -> list[Any]:
    """A block's vectors; a plain number goes to every place."""
    if kind == _block:
        return cgutils.unpack_tuple(builder, value)
    number = context.cast(builder, value, kind, types.float64)
    first = builder.insert_element(_VECTOR(None), number, _INT(0))
    return [builder.shuffle_vector(first, first, ir.VectorType(_INT, _WIDTH)(None))] * len(_VECTORS)


def _joined(builder: Any, vectors: Iterable[Any]) -> Any:
    return cgutils.pack_array(builder, list(vectors))


def _arithmetic(instruction: str, *operators: Callable[[Any, Any], Any]) -> None:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sides = map(functools.partial(_vectors, context, builder), signature.args, values)
        return _joined(builder, map(getattr(builder, instruction), *sides))

    for each in operators:
        type_callable(each)(lambda _: lambda a, b: _block if _block in (a, b) else None)
        lower_builtin(each, _BlockType, _BlockType)(generate)
        lower_builtin(each, _BlockType, types.Number)(generate)
        lower_builtin(each, types.Number, _BlockType)(generate)


_arithmetic("fadd", operator.add, operator.iadd)
_arithmetic("fmul", operator.mul, operator.imul)
_arithmetic("fdiv", operator.truediv)


def _addresses(context: Any, builder: Any, values: Any) -> list[Any]:
    array, at = context.make_array(_flat)(context, builder, values[0]), values[1]
    if context.enable_boundscheck:
        for end in at, builder.add(at, at.type(BLOCK - 1)):
            cgutils.do_boundscheck(context, builder, end, array.nitems)
    first = builder.gep(array.data, [at])
    starts = (builder.gep(first, [_INT(k)]) for k in range(0, BLOCK, _WIDTH))
    return [builder.bitcast(start, _VECTOR.as_pointer()) for start in starts]


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        addresses = _addresses(context, builder, values)
        return _joined(builder, (builder.load(address, align=8) for address in addresses))

    return _block(_flat, types.int64), generate


@intrinsic
def store(_: Any, array: Any, at: Any, block: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        for part, address in enumerate(_addresses(context, builder, values)):
            builder.store(builder.extract_value(values[2], part), address, align=8)
        return context.get_dummy_value()

    return types.void(_flat, types.int64, _block), generate


@intrinsic
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Start to bring a block into the cache."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        fetch = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        for address in _addresses(context, builder, values)[::2]:
            line = builder.bitcast(address, cgutils.voidptr_t)
            builder.call(fetch, [line, _INT(0), _INT(3), _INT(1)])  # data to read, and to keep
        return context.get_dummy_value()

    return types.void(_flat, types.int64), generate


@intrinsic
def block_sum(_: Any, block: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        vector = functools.reduce(builder.fadd, cgutils.unpack_tuple(builder, values[0]))
        numbers = (builder.extract_element(vector, _INT(k)) for k in range(_WIDTH))
        return functools.reduce(builder.fadd, numbers)

    return types.float64(_block), generate


@intrinsic
def ramp(_: Any) -> Any:
    """The block 0, 1, 2, ..."""
    parts = [_VECTOR([float(k + j) for j in range(_WIDTH)]) for k in range(0, BLOCK, _WIDTH)]
    return _block(), lambda *_: _VECTORS(parts)


@intrinsic
def zeros(_: Any) -> Any:
    return _block(), lambda *_: _VECTORS(None)
