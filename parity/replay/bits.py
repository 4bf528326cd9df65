"""Machine instructions that numba has no name for."""

from typing import Any

from llvmlite import ir
from numba import extending, types

FEW = 32
# Its own annotation keeps the first parameter, which callers do not pass.
intrinsic: Any = extending.intrinsic


@intrinsic
def count_ones(typing_context: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, words: builder.ctpop(words[0])


@intrinsic
def lowest_one(typing_context: Any, word: Any) -> Any:
    """The position of the lowest set bit of a word that is not 0."""

    def generate(context: Any, builder: Any, signature: Any, words: Any) -> Any:
        return builder.cttz(words[0], context.get_constant(types.boolean, True))

    return types.uint64(types.uint64), generate


@intrinsic
def count_lower(typing_context: Any, keys: Any, key: Any) -> Any:
    """How many of the first `FEW` of some int32 keys are under `key`, by vector comparisons."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(32), FEW)
        data = context.make_array(keys)(context, builder, arguments[0]).data
        others = builder.load(builder.bitcast(data, vector.as_pointer()), align=4)
        first = builder.insert_element(vector(ir.Undefined), arguments[1], ir.IntType(32)(0))
        lower = builder.icmp_signed("<", others, builder.shuffle_vector(first, first, vector(None)))
        return builder.ctpop(builder.bitcast(lower, ir.IntType(FEW)))

    return types.uint32(keys, types.uint32), generate
