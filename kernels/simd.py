"""A sum of table slices that stays in vector registers, which Numba's own loops will not do."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

BLOCK = 32  # LLVM splits this into whatever vectors the processor has


@intrinsic
def sum_of_slices(
    _: Any,
    out: Any,
    at: Any,
    table: Any,
    shift: Any,
    starts: Any,
    origin: Any,
    stride: Any,
    weights: Any,
    row: Any,
    count: Any,
) -> Any:
    """out[at + x] = the sum of weights[row + k] * table[starts[origin + k * stride] + shift + x].

    For every x below BLOCK, summing over k below `count`. The arrays are flat and contiguous.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _, at, _, shift, _, origin, stride, _, row, count = arguments
        vector = ir.VectorType(ir.DoubleType(), BLOCK)

        def address(argument: int, index: Any, length: int = 1) -> Any:
            array = context.make_array(signature.args[argument])(
                context, builder, arguments[argument]
            )
            if context.enable_boundscheck:
                for end in (index, builder.add(index, index.type(length - 1))):
                    cgutils.do_boundscheck(context, builder, end, array.nitems)
            pointer = builder.gep(array.data, [index])
            return pointer if length == 1 else builder.bitcast(pointer, vector.as_pointer())

        total = cgutils.alloca_once_value(builder, vector(None))
        first_lane = ir.VectorType(ir.IntType(32), BLOCK)(None)
        with cgutils.for_range(builder, count) as loop:
            weight = builder.load(address(7, builder.add(row, loop.index)))
            weight = builder.insert_element(vector(None), weight, ir.IntType(32)(0))
            weight = builder.shuffle_vector(weight, weight, first_lane)
            which = builder.add(origin, builder.mul(loop.index, stride))
            start = builder.add(builder.load(address(4, which)), shift)
            values = builder.load(address(2, start, BLOCK), align=8)
            term = builder.fmul(weight, values, flags=["contract"])
            builder.store(builder.fadd(builder.load(total), term, flags=["contract"]), total)
        builder.store(builder.load(total), address(0, at, BLOCK), align=8)
        return context.get_dummy_value()

    index, floats, indices = types.int64, types.float64[::1], types.int64[::1]
    given = floats, index, floats, index, indices, index, index, floats, index, index
    return types.void(*given), generate
