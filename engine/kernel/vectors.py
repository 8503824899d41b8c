"""One layer's sums: a plain definition, and the same in the processor's vector registers."""

from math import gcd
from typing import Any

from llvmlite import ir
from numba import float32, void
from numba.core import cgutils
from numba.extending import intrinsic, overload

_FLOAT = ir.FloatType()
_INDEX = ir.IntType(32)


def add_weighted(sums: Any, start: Any, inputs: Any, weights: Any, least: float) -> None:
    """Set `sums` to `start + inputs @ weights`, or `least` if that is more. Many inputs are 0."""
    sums[:] = start
    for value, row in zip(inputs, weights, strict=True):
        if value != 0:
            sums += value * row
    sums[sums < least] = least


def _in_registers(typing: Any, sums: Any, start: Any, inputs: Any, weights: Any, least: Any) -> Any:
    height, width = weights.shape
    # LLVM takes a vector apart, number by number, unless its length is a power of two.
    lanes = gcd(width, 32)
    pieces, mask_type = range(0, width, lanes), ir.IntType(max(height, 64))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        to, begin, values, rows = (
            context.make_array(kind)(context, builder, array).data
            for kind, array in zip(signature.args[:4], args[:4], strict=True)
        )

        def place(numbers: Any, offset: int, length: int = lanes) -> Any:
            first = builder.gep(numbers, [_INDEX(offset)])
            return builder.bitcast(first, ir.VectorType(_FLOAT, length).as_pointer())

        def load(numbers: Any, offset: int, length: int = lanes) -> Any:
            return builder.load(place(numbers, offset, length), align=4)

        def spread(value: Any) -> Any:
            first = builder.insert_element(ir.VectorType(_FLOAT, lanes)(None), value, _INDEX(0))
            return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, lanes)(None))

        # A bit for each input in use costs less than an unpredictable branch.
        every = load(values, 0, height)
        are_used = builder.fcmp_unordered("!=", every, every.type(None))
        in_use = builder.zext(builder.bitcast(are_used, ir.IntType(height)), mask_type)
        left = cgutils.alloca_once_value(builder, in_use)
        totals = {at: cgutils.alloca_once_value(builder, load(begin, at)) for at in pieces}
        with cgutils.for_range(builder, builder.ctpop(in_use)):
            mask = builder.load(left)
            builder.store(builder.and_(mask, builder.sub(mask, mask_type(1))), left)
            index = builder.trunc(builder.cttz(mask, cgutils.true_bit), _INDEX)
            value = spread(builder.load(builder.gep(values, [index])))
            row = builder.gep(rows, [builder.mul(index, _INDEX(width))])
            for at, total in totals.items():
                weighted = builder.fmul(value, load(row, at))
                builder.store(builder.fadd(builder.load(total), weighted), total)
        floor = spread(args[-1])
        for at, total in totals.items():
            result = builder.load(total)
            result = builder.select(builder.fcmp_ordered("<", result, floor), floor, result)
            builder.store(result, place(to, at), align=4)

    return void(sums, start, inputs, weights, float32), emit


_compiled = intrinsic(_in_registers)
overload(add_weighted, jit_options={"forceinline": True})(
    lambda sums, start, inputs, weights, least: (
        lambda sums, start, inputs, weights, least: _compiled(sums, start, inputs, weights, least)
    )
)
