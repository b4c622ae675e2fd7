"""Kernels that call routines by name, in new processes, on a toy package round the real `runs`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from sizes import full_only

import mjlab.runs
from mjlab.game.masks import copies

MODULES = {
    "__init__": "",
    "low": """
from mjlab.runs.jit import routine

@routine
def square(x):
    if x < 0:
        raise ValueError("below zero")
    return x * x
""",
    "middle": """
from mjlab.low import square
from mjlab.runs.jit import inlined, routine

@inlined
def next_square(x):
    return square(x + 1)

@routine
def squares(values):
    total = 0
    for value in values:
        total += next_square(value)
    return total
""",
    "top": """
from mjlab.middle import squares
from mjlab.runs.jit import kernel

@kernel
def doubled(values):
    return 2 * squares(values)
""",
}

SCRIPT = """
import numpy as np
from mjlab.low import square
from mjlab.middle import squares
from mjlab.top import doubled

print(doubled(np.array([1, 2, 200], np.int16)))
try:
    doubled(np.array([-5], np.int16))
except ValueError as error:
    print(error)
compiled = square.dispatcher, squares.dispatcher, doubled.dispatcher
print(*(one.py_func.__name__ for one in compiled if one.stats.cache_misses), sep=",")
"""


def compiled_by_a_run(folder):
    """Checks the answer, and an error from two calls down. Returns what was not in the cache."""
    env = os.environ | {"MJLAB_CACHE": str(folder / "cache")}
    command = [sys.executable, "-B", "-c", SCRIPT]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    answer, error, compiled = done.stdout.splitlines()
    assert (int(answer), error) == (2 * (2**2 + 3**2 + 201**2), "below zero")
    return compiled


@pytest.fixture(scope="module")
def warm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linking")
    shutil.copytree(Path(mjlab.runs.__file__).parent, folder / "mjlab" / "runs")
    for name, text in MODULES.items():
        (folder / "mjlab" / f"{name}.py").write_text(text)
    assert compiled_by_a_run(folder) == "square,squares,doubled"
    return folder


def test_a_new_process_links_from_the_cache(warm):
    assert compiled_by_a_run(warm) == ""


@full_only
@pytest.mark.parametrize(("name", "kept"), [("square", None), ("square", 40), ("squares", 40)])
def test_only_a_lost_or_damaged_routine_is_compiled_again(warm, tmp_path, name, kept):
    folder = shutil.copytree(warm, tmp_path / "copy")
    (file,) = (folder / "cache").rglob(f"{name}-*.kernel")
    if kept is None:
        file.unlink()
    else:
        file.write_bytes(file.read_bytes()[:kept])
    assert compiled_by_a_run(folder) == name


def test_python_is_refused_an_inlined_routine_instead_of_crashing():
    with pytest.raises(TypeError, match="only kernels can call copies"):
        copies(1, (1, 0, 0, 0))


@full_only
@pytest.mark.parametrize(
    ("change", "waits"),
    [
        ("llvmlite.binding.add_symbol = None", "the first time"),
        ("del numba.core.typing.templates.AbstractTemplate", "the first time"),
        ("del numba.core.caching.CompileResultCacheImpl", "at every start"),
    ],
)
def test_a_numba_with_other_internals_costs_only_time(warm, tmp_path, change, waits):
    first = f"import llvmlite.binding, numba; numba.njit(lambda: 0)(); {change}\n"
    env = os.environ | {"MJLAB_CACHE": str(tmp_path), "MJLAB_QUIET": "0"}
    command = [sys.executable, "-B", "-c", first + SCRIPT]
    done = subprocess.run(command, cwd=warm, env=env, capture_output=True, text=True)
    assert done.stdout.splitlines()[:2] == [str(2 * (2**2 + 3**2 + 201**2)), "below zero"]
    assert done.stderr.count(f"compiling takes longer, {waits}") == 1
