"""Single instructions on 64-bit masks, for kernels."""

from typing import Any

from numba import types
from numba.extending import intrinsic


def _popcount(_: Any, mask: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, _, args: builder.ctpop(args[0])


def _lowest(_: Any, mask: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), emit


popcount = intrinsic(_popcount)  # how many bits are set
lowest = intrinsic(_lowest)  # the number of the lowest set bit
