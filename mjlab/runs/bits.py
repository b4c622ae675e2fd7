"""Single instructions on 64-bit masks, for kernels."""

from numba import types
from numba.extending import intrinsic

from mjlab.runs.layout import Internal


def _popcount(_: Internal, mask: Internal) -> Internal:
    return types.int64(types.int64), lambda context, builder, _, args: builder.ctpop(args[0])


def _emit_lowest(context: Internal, builder: Internal, _: Internal, args: Internal) -> Internal:
    return builder.cttz(args[0], context.get_constant(types.boolean, False))


def _lowest(_: Internal, mask: Internal) -> Internal:
    return types.int64(types.int64), _emit_lowest


def _pop_lowest(_: Internal, mask: Internal) -> Internal:
    def emit(context: Internal, builder: Internal, signature: Internal, args: Internal) -> Internal:
        (bits,) = args
        rest = builder.and_(bits, builder.sub(bits, bits.type(1)))
        number = _emit_lowest(context, builder, signature, args)
        return context.make_tuple(builder, signature.return_type, (number, rest))

    return types.UniTuple(types.int64, 2)(types.int64), emit


popcount = intrinsic(_popcount)  # how many bits are set
lowest = intrinsic(_lowest)  # the number of the lowest set bit
pop_lowest = intrinsic(_pop_lowest)  # that number, and the mask without that bit
