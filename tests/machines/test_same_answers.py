"""One seed gives one answer, whatever the processor, the C library and NumPy's vector paths."""

import ast
import math
import re

import numba
import numpy as np
import pytest
from elsewhere import EXPECTED, ROOT, fingerprint
from hypothesis import given
from hypothesis import strategies as st

from mjlab.runs.arithmetic import dot, exp, log, power, powers, total

ROUNDED_DIFFERENTLY = (
    *("exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "pow", "cbrt", "hypot"),
    *("sin", "cos", "tan", "tanh", "erf", "lgamma"),
)
# Compiled code that calls one of these functions of the C library gets this in its place.
TRAPS = f"""
import ctypes, os, sys, numba
from llvmlite import binding
numba.njit(lambda: 0)()  # numba names the real functions when it first compiles
traps = []
for name in [name + size for name in {ROUNDED_DIFFERENTLY} for size in ("", "f")]:
    def trap(name=name):
        print("a kernel called", name, file=sys.stderr, flush=True)
        os._exit(1)
    traps.append(ctypes.CFUNCTYPE(None)(trap))
    binding.add_symbol(name, ctypes.cast(traps[-1], ctypes.c_void_p).value)
"""


def test_the_fingerprint_holds_and_no_kernel_calls_the_c_librarys_maths():
    assert fingerprint(first=TRAPS)[0] == EXPECTED


def test_the_traps_would_catch_such_a_call():
    kernel = "import math, numba; numba.njit(lambda x: math.exp(x))(1.5)"
    with pytest.raises(AssertionError, match="a kernel called exp"):
        fingerprint("chances", first=TRAPS + kernel)


DECIDING = (
    *(f"mjlab/{part}/**/*.py" for part in ("decisions", "game", "players", "table")),
    *(f"mjlab/studies/**/{name}.py" for name in ("selfplay", "training", "thumb", "rollouts")),
)
UNSAFE = {*ROUNDED_DIFFERENTLY, "power", "dot", "matmul", "einsum", "convolve", "linalg"}


def matching(*globs):
    """A glob that matches nothing would pass every check."""
    found = {glob: list(ROOT.glob(glob)) for glob in globs}
    assert all(found.values()), found
    return [path for paths in found.values() for path in paths]


def test_a_glob_must_match():
    with pytest.raises(AssertionError):
        matching("mjlab/*.py", "mjlab/nowhere/*.py")


def unsafe_arithmetic(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(ast.Name("np" | "math"), name) if name in UNSAFE:
                yield ast.unparse(node)
            case ast.BinOp(_, ast.MatMult()) if ast.unparse(node) not in WHOLE_NUMBERS:
                yield ast.unparse(node)
            case ast.BinOp(ast.Constant(int()), ast.Pow(), ast.Constant(int())):
                pass
            case ast.BinOp(_, ast.Pow()) if ast.unparse(node) not in WHOLE_NUMBERS:
                yield ast.unparse(node)


WHOLE_NUMBERS = {
    *("count ** 2", "game.ranks ** n", "self.ranks ** self.turns", "len(self.hands) ** 2"),
    *("(walls[1] - walls[0]) ** 2", "own @ self.wins"),
}


def test_python_that_decides_keeps_to_safe_arithmetic():
    assert len([*unsafe_arithmetic("np.exp(a) @ 0.6 ** b + 10**6")]) == 3
    found = {path: [*unsafe_arithmetic(path.read_text("utf-8"))] for path in matching(*DECIDING)}
    assert not {name: uses for name, uses in found.items() if uses}


def test_no_sort_leaves_the_order_of_ties_to_the_processor():
    unstable = re.compile(r"\b(argsort|sort_values)\((?![^\n]*stable)")
    paths = matching("mjlab/**/*.py", "notebooks/mjbook/*.py", "notebooks/*.ipynb")
    assert not [path.name for path in paths if unstable.search(path.read_text("utf-8"))]


@pytest.fixture(scope="module")
def in_a_kernel():
    return numba.njit(lambda x, y: (exp(x), log(y), power(y, 0.45)))


@given(st.floats(-700, 700), st.floats(1e-300, 1e300))
def test_exp_and_log_are_accurate_and_the_same_in_kernels(in_a_kernel, x, y):
    assert abs(exp(x) - math.exp(x)) <= 2 * math.ulp(math.exp(x))
    assert abs(log(y) - math.log(y)) <= 2 * math.ulp(math.log(y))
    assert power(y, 0.45) == pytest.approx(y**0.45, rel=1e-12)
    assert in_a_kernel(x, y) == (exp(np.array([x, 0]))[0], log(np.array([y, 1]))[0], power(y, 0.45))


def test_sums_go_strictly_in_order():
    assert total([1e16, *[1.0] * 100, -1e16]) == 0
    assert dot([[1, 2], [3, 4]], [10, 1]).tolist() == [12, 34]
    assert powers(0.5, 3).tolist() == [1, 0.5, 0.25]
