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

    For every x below BLOCK, summing over k below an even `count`. The arrays are flat, in C order.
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

        # Two sums, of even and odd terms, so that one's additions overlap the other's.
        sums = [cgutils.alloca_once_value(builder, vector(None)) for _ in range(2)]
        first_lane = ir.VectorType(ir.IntType(32), BLOCK)(None)
        with cgutils.for_range_slice(builder, count.type(0), count, count.type(2)) as (even, _):
            for total, k in zip(sums, (even, builder.add(even, count.type(1))), strict=True):
                weight = builder.load(address(7, builder.add(row, k)))
                weight = builder.insert_element(vector(None), weight, ir.IntType(32)(0))
                weight = builder.shuffle_vector(weight, weight, first_lane)
                start = builder.load(address(4, builder.add(origin, builder.mul(k, stride))))
                values = builder.load(address(2, builder.add(start, shift), BLOCK), align=8)
                term = builder.fmul(weight, values, flags=["contract"])
                builder.store(builder.fadd(builder.load(total), term, flags=["contract"]), total)
        builder.store(builder.fadd(*map(builder.load, sums)), address(0, at, BLOCK), align=8)
        return context.get_dummy_value()

    index, floats, indices = types.int64, types.float64[::1], types.int64[::1]
    given = floats, index, floats, index, indices, index, index, floats, index, index
    return types.void(*given), generate
