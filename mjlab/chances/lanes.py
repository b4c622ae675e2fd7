"""Vectors for kernels: one variable holds a value from each of many deals, one deal a lane.

numba widens small integers to 64 bits and gives up vectorising a loop that touches many rows.
These are LLVM's portable vectors, so the same code becomes AVX2, SSE or NEON. Arithmetic wraps
in the lanes' own type, and a comparison gives -1 (every bit set) for true and 0 for false.
"""

import operator
from collections.abc import Callable

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from mjlab.runs.layout import Internal

Vector = Internal  # a value in each lane


class Lanes(types.Type):
    def __init__(self, dtype: Internal, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype}, {count})")


def _llvm(lanes: Lanes) -> Internal:
    return ir.VectorType(ir.IntType(lanes.dtype.bitwidth), lanes.count)


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Internal, lanes: Lanes) -> None:
        super().__init__(manager, lanes, _llvm(lanes))


def _instruction(typed: Callable[..., Internal]) -> Internal:
    return intrinsic(prefer_literal=True)(typed)


def _row(
    context: Internal, builder: Internal, signature: Internal, args: Internal, lanes: Lanes
) -> Internal:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    row = context.cast(builder, args[1], signature.args[1], types.intp)
    return row_address(builder, data, row, _llvm(lanes))


def row_address(builder: Internal, data: Internal, row: Internal, vector: Internal) -> Internal:
    """llvmlite is dropping pointers that name their target, so this serves either sort."""
    if not data.type.is_opaque:
        data = builder.bitcast(data, ir.PointerType(vector))
    return builder.gep(data, [row], source_etype=vector)


@_instruction
def load(_: Internal, array: Internal, row: Internal, count: Internal) -> Internal:
    """A row of a contiguous array that has `count` columns, a constant."""
    lanes = Lanes(array.dtype, count.literal_value)

    def emit(context: Internal, builder: Internal, signature: Internal, args: Internal) -> Internal:
        address = _row(context, builder, signature, args, lanes)
        return builder.load(address, align=1, typ=_llvm(lanes))

    return lanes(array, row, count), emit


@_instruction
def store(_: Internal, array: Internal, row: Internal, lanes: Internal) -> Internal:
    def emit(context: Internal, builder: Internal, signature: Internal, args: Internal) -> None:
        builder.store(args[2], _row(context, builder, signature, args, lanes), align=1)

    return types.none(array, row, lanes), emit


@_instruction
def convert(_: Internal, lanes: Internal, to: Internal) -> Internal:
    """The same lanes in another width: cut to the low bits, or padded with zeros."""
    result = Lanes(to.dtype, lanes.count)
    how = "trunc" if to.dtype.bitwidth < lanes.dtype.bitwidth else "zext"
    return result(lanes, to), lambda c, b, s, a: getattr(b, how)(a[0], _llvm(result))


@_instruction
def view(_: Internal, lanes: Internal, to: Internal) -> Internal:
    """The same bits, read as lanes of another type."""
    result = Lanes(to.dtype, lanes.count * lanes.dtype.bitwidth // to.dtype.bitwidth)
    return result(lanes, to), lambda c, b, s, a: b.bitcast(a[0], _llvm(result))


@_instruction
def total(_: Internal, lanes: Internal) -> Internal:
    """The sum of all the lanes, read as unsigned."""

    def emit(context: Internal, builder: Internal, signature: Internal, args: Internal) -> Internal:
        wide = ir.VectorType(ir.IntType(32), lanes.count)
        name = f"llvm.vector.reduce.add.v{lanes.count}i32"
        add = builder.module.declare_intrinsic(name, fnty=ir.FunctionType(wide.element, [wide]))
        return builder.call(add, [builder.zext(args[0], wide)])

    return types.int32(lanes), emit


def _teach(
    function: Internal, emit: Callable[[Internal, Internal, Internal, Internal], Internal]
) -> None:
    """Let `function` take lanes, and either like lanes or one integer for all of them."""

    def result(left: Internal, right: Internal) -> Internal:
        fits = isinstance(left, Lanes) and (right == left or isinstance(right, types.Integer))
        return left if fits else None

    def lower(
        context: Internal, builder: Internal, signature: Internal, args: Internal
    ) -> Internal:
        (left, right), (a, b) = signature.args, args
        if right != left:
            one = context.cast(builder, b, right, left.dtype)
            first = builder.insert_element(a, one, ir.IntType(32)(0))
            b = builder.shuffle_vector(first, a, ir.VectorType(ir.IntType(32), left.count)(None))
        compare = builder.icmp_signed if left.dtype.signed else builder.icmp_unsigned
        return emit(builder, compare, a, b)

    type_callable(function)(lambda _: result)
    lower_builtin(function, Lanes, Lanes)(lower)
    lower_builtin(function, Lanes, types.Integer)(lower)


def smaller(a: Vector, b: Vector) -> Vector:
    return min(a, b)


def larger(a: Vector, b: Vector) -> Vector:
    return max(a, b)


_teach(operator.add, lambda make, _, a, b: make.add(a, b))
_teach(operator.sub, lambda make, _, a, b: make.sub(a, b))
_teach(operator.mul, lambda make, _, a, b: make.mul(a, b))
_teach(operator.and_, lambda make, _, a, b: make.and_(a, b))
_teach(operator.or_, lambda make, _, a, b: make.or_(a, b))
_teach(operator.xor, lambda make, _, a, b: make.xor(a, b))
_teach(operator.lshift, lambda make, _, a, b: make.shl(a, b))
_teach(operator.rshift, lambda make, _, a, b: make.lshr(a, b))
_teach(operator.eq, lambda make, compare, a, b: make.sext(compare("==", a, b), a.type))
_teach(operator.gt, lambda make, compare, a, b: make.sext(compare(">", a, b), a.type))
_teach(smaller, lambda make, compare, a, b: make.select(compare("<", a, b), a, b))
_teach(larger, lambda make, compare, a, b: make.select(compare(">", a, b), a, b))
