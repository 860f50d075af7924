"""Sending the walkers at a fork down its nine ways, each by its own draw.

A walker's draw has 32 bits, and its way is the number of the fork's thresholds that the draw
reaches. The first byte is its own, and nearly always decides. The rest are drawn once for all, and
the second byte is staggered from walker to walker, so that near ties do not all fall one way.

Sixteen walkers meet all eight thresholds in one comparison of 128 bytes, which LLVM cuts to fit
the processor. Draws and thresholds are signed, since AVX2 compares no other bytes.
"""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

THRESHOLDS, _ABREAST = 8, 16
WAYS = THRESHOLDS + 1
MOST_WALKERS = 62 * _ABREAST  # so that any four tallies add up within a byte
SHARED_BYTES = 4
_STAGGER = 7 * 256 // _ABREAST
_STRIDE = 2 * _ABREAST  # two sets of tallies, so that one's additions overlap the other's
_BYTE, _WORD = ir.IntType(8), ir.IntType(32)
# The threshold that each of the 128 bytes meets. In this order no shuffle crosses 128 bits.
_MET = [threshold for threshold in (0, 4, 1, 5, 2, 6, 3, 7) for _ in range(_ABREAST)]


def _constant(kind: Any, values: Iterable[int]) -> Any:
    listed = list(values)
    return ir.VectorType(kind, len(listed))(listed)


def _pick(builder: Any, places: Iterable[int], vector: Any, after: Any = None) -> Any:
    second = vector.type(None) if after is None else after
    return builder.shuffle_vector(vector, second, _constant(_WORD, places))


def _repeat(builder: Any, value: Any, count: int) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, 1)(None), value, _WORD(0))
    return _pick(builder, [0] * count, single)


def _view(builder: Any, vector: Any, kind: Any) -> Any:
    count = vector.type.count * vector.type.element.width // kind.width
    return builder.bitcast(vector, ir.VectorType(kind, count))


def has_masks(context: Any) -> bool:
    return "+avx512bw" in context.codegen().magic_tuple()[2]


def _minus_ones(context: Any, builder: Any) -> Any:
    """AVX-512 adds under a mask in one instruction, but only if LLVM cannot see what it adds."""
    value = _BYTE(-1)
    if has_masks(context):
        value = builder.asm(ir.FunctionType(_BYTE, [_BYTE]), "", "=r,0", [value], False)
    return _repeat(builder, value, len(_MET))


def _below(builder: Any, abreast: Any, limits: Any) -> Any:
    """Whether each of sixteen bytes is below its limit, for each threshold."""
    return builder.icmp_signed(
        "<", _pick(builder, [*range(_ABREAST)] * THRESHOLDS, abreast), limits
    )


def _limits(builder: Any, thresholds: Any, shared: Any) -> Any:
    """What a walker's own byte must be below, for its whole draw to be below each threshold."""
    shared = _repeat(builder, shared, THRESHOLDS)
    last_bytes = builder.and_(shared, _constant(_WORD, [0xFFFF] * THRESHOLDS))
    rounded = builder.add(thresholds, last_bytes)
    signed = _view(builder, builder.xor(rounded, _constant(_WORD, [1 << 23] * THRESHOLDS)), _BYTE)
    first, second = (_pick(builder, (4 * met + byte for met in _MET), signed) for byte in (3, 2))
    stagger = _constant(_BYTE, (walker * _STAGGER % 256 for walker in range(_ABREAST)))
    drawn = builder.add(_pick(builder, [2] * _ABREAST, _view(builder, shared, _BYTE)), stagger)
    return builder.add(first, builder.zext(_below(builder, drawn, second), first.type))


def _totals(builder: Any, tallies: Any) -> Any:
    """For each threshold in order, minus the sum of its sixteen tallies."""

    def fold(a: Any, b: Any, places: list[int]) -> Any:
        a, b = _view(builder, a, _WORD), _view(builder, b, _WORD)
        halves = (_pick(builder, (at + half for at in places), a, b) for half in (0, 2))
        return builder.add(*(_view(builder, half, _BYTE) for half in halves))

    a, b, c, d = (_pick(builder, range(at, at + 32), tallies) for at in range(0, 128, 32))
    by_word, by_pair = [0, 8, 1, 9, 4, 12, 5, 13], [0, 1, 8, 9, 4, 5, 12, 13]
    sums = _view(
        builder, builder.neg(fold(fold(a, b, by_word), fold(c, d, by_word), by_pair)), _WORD
    )
    for step in ((8, 0x00FF00FF), (16, 0xFFFF)):
        shift, mask = (_constant(_WORD, [each] * THRESHOLDS) for each in step)
        sums = builder.add(builder.and_(sums, mask), builder.and_(builder.lshr(sums, shift), mask))
    return sums


@intrinsic
def split(_: Any, thresholds: Any, fork: Any, draws: Any, at: Any, walkers: Any) -> Any:
    """How many of 1 to `MOST_WALKERS` walkers take each way of `thresholds[fork]`.

    It uses `SHARED_BYTES` from `draws[at]` on, then a byte for each walker, and looks at up to 31
    more. The last way must have a chance of at least 1/256.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _, fork, _, at, walkers = arguments
        index = at.type

        def load(argument: int, start: Any, kind: Any, length: int) -> Any:
            array = context.make_array(signature.args[argument])
            array = array(context, builder, arguments[argument])
            if context.enable_boundscheck:
                for end in (start, builder.add(start, index(length - 1))):
                    cgutils.do_boundscheck(context, builder, end, array.nitems)
            pointer = builder.gep(array.data, [start])
            return builder.load(builder.bitcast(pointer, kind.as_pointer()), align=1)

        def own_bytes(start: Any, skip: int) -> Any:
            start = builder.add(start, index(SHARED_BYTES + skip))
            return load(2, start, ir.VectorType(_BYTE, _ABREAST), _ABREAST)

        row = builder.mul(fork, index(THRESHOLDS))
        row = load(0, row, ir.VectorType(_WORD, THRESHOLDS), THRESHOLDS)
        limits = _limits(builder, row, load(2, at, _WORD, SHARED_BYTES))
        minus_ones = _minus_ones(context, builder)

        def hits(abreast: Any) -> Any:
            return builder.select(_below(builder, abreast, limits), minus_ones, limits.type(None))

        # The tallies begin with the last walkers, padded with bytes that are below no limit.
        whole = builder.and_(builder.sub(walkers, index(1)), index(-_STRIDE))
        rest = _repeat(builder, builder.trunc(builder.sub(walkers, whole), _BYTE), _ABREAST)
        stop, tallies = builder.add(at, whole), {}
        for skip in (0, _ABREAST):
            real = builder.icmp_signed("<", _constant(_BYTE, range(skip, skip + _ABREAST)), rest)
            last = builder.select(real, own_bytes(stop, skip), _constant(_BYTE, [127] * _ABREAST))
            tallies[skip] = cgutils.alloca_once_value(builder, hits(last))
        with cgutils.for_range_slice(builder, at, stop, index(_STRIDE)) as (start, _):
            for skip, tally in tallies.items():
                builder.store(builder.add(builder.load(tally), hits(own_bytes(start, skip))), tally)

        below = _totals(builder, builder.add(*map(builder.load, tallies.values())))
        between = builder.sub(below, _pick(builder, [THRESHOLDS, *range(THRESHOLDS - 1)], below))
        counts = [builder.extract_element(between, _WORD(way)) for way in range(THRESHOLDS)]
        below_last = builder.extract_element(below, _WORD(THRESHOLDS - 1))
        counts.append(builder.sub(builder.trunc(walkers, _WORD), below_last))
        return context.make_tuple(builder, signature.return_type, counts)

    whole = types.int64
    given = types.int32[:, ::1], whole, types.int8[::1], whole, whole
    return types.UniTuple(types.uint32, WAYS)(*given), generate
