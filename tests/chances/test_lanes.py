import numba
import numpy as np
import pytest
from llvmlite import ir

from mjlab.chances.lanes import convert, larger, load, row_address, smaller, store, total, view


@numba.njit
def operate(rows, out):
    a, b = load(rows, 0, 16), load(rows, 1, 16)
    results = (a + b, a - b, a * b, a & b, a | b, a ^ b, a << 3, a >> 3, a + 5, a == b, a > b)
    for row, lanes in enumerate((*results, smaller(a, b), larger(a, b))):
        store(out, row, lanes)


@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.uint64])
def test_operators_are_numpys(dtype):
    rng, limits = np.random.default_rng(0), np.iinfo(dtype)
    for _ in range(100):
        a, b = rows = rng.integers(limits.min, limits.max, (2, 16), dtype, endpoint=True)
        rows[:, :3] = [[limits.min, limits.max, 7], [limits.max, limits.min, 7]]
        out = np.empty((13, 16), dtype)
        operate(rows, out)
        shifted = (a.view(f"u{a.itemsize}") >> 3).view(dtype)  # zeros come in, whatever the sign
        expected = [a + b, a - b, a * b, a & b, a | b, a ^ b, a << 3, shifted, a + 5]
        expected += [-(a == b).astype(dtype), -(a > b).astype(dtype), rows.min(0), rows.max(0)]
        assert out.tolist() == [row.tolist() for row in expected]


def test_changes_of_type_are_numpys():
    @numba.njit
    def recast(words, narrow, wide, halves):
        lanes = load(words, 0, 16)
        store(narrow, 0, convert(lanes, np.int8))
        store(wide, 0, convert(lanes, np.uint32))
        store(halves, 0, view(lanes, np.int8))
        return total(lanes)

    words = np.random.default_rng(0).integers(-(2**15), 2**15, 16, np.int16)
    narrow, wide, halves = np.empty(16, np.int8), np.empty(16, np.uint32), np.empty(32, np.int8)
    assert recast(words, narrow, wide, halves) == words.view(np.uint16).sum()
    assert (narrow == words.astype(np.int8)).all()
    assert (wide == words.view(np.uint16)).all()
    assert (halves == words.view(np.int8)).all()


def test_a_row_is_found_through_a_pointer_that_names_no_target():
    vector, module = ir.VectorType(ir.IntType(8), 64), ir.Module()
    function = ir.Function(module, ir.FunctionType(vector, [ir.PointerType(), ir.IntType(64)]), "f")
    builder = ir.IRBuilder(function.append_basic_block())
    builder.ret(builder.load(row_address(builder, *function.args, vector), typ=vector))
    assert "getelementptr <64 x i8>, ptr" in str(module) and "*" not in str(module)
