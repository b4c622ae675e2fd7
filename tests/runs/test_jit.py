"""The kernel cache, in new processes, on a toy package built round the real `runs`."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sizes import full_only

import mjlab.runs

CALLER = """
from mjlab.middle import FACTOR
from mjlab.runs.jit import kernel

@kernel
def scaled(x):
    return FACTOR * x
"""


def python(code, folder):
    env = os.environ | {"MJLAB_CACHE": str(folder / "cache"), "MJLAB_QUIET": "0"}
    command = [sys.executable, "-B", "-c", code]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip(), "compiling" in done.stderr


@pytest.fixture
def call(tmp_path):
    """Returns what the toy kernel printed, and whether it had to be compiled."""
    package = tmp_path / "mjlab"
    shutil.copytree(Path(mjlab.runs.__file__).parent, package / "runs")
    (package / "__init__.py").touch()
    (package / "caller.py").write_text(CALLER)
    (package / "middle.py").write_text("from mjlab.constants import FACTOR")
    (package / "constants.py").write_text("FACTOR = 2")
    return lambda: python("from mjlab.caller import scaled; print(scaled(10))", tmp_path)


def test_only_an_edit_to_an_imported_module_recompiles(call, tmp_path):
    assert call() == ("20", True)
    (tmp_path / "mjlab" / "unrelated.py").write_text("FACTOR = 5")
    assert call() == ("20", False)
    (tmp_path / "mjlab" / "constants.py").write_text("FACTOR = 3")
    assert call() == ("30", True)


def flipped(content):
    return content[:2000] + bytes(byte ^ 1 for byte in content[2000:2008]) + content[2008:]


@full_only
@pytest.mark.parametrize("damage", [lambda content: content[:40], lambda _: b"", flipped])
def test_a_damaged_cache_mends_itself(call, tmp_path, damage):
    call()
    (file,) = (tmp_path / "cache").rglob("scaled-*.kernel")
    file.write_bytes(damage(file.read_bytes()))
    assert call() == ("20", True)
    assert call() == ("20", False)


@full_only
def test_a_kill_during_a_write_leaves_nothing_half_made(call, tmp_path):
    dying = "import os; os.fsync = lambda _: os._exit(0)"
    assert python(f"{dying}\nfrom mjlab.caller import scaled; print(scaled(1))", tmp_path)[0] == ""
    assert [file.suffix for file in (tmp_path / "cache").glob("*/*")] == [".part"]
    assert call() == ("20", True)
    assert call() == ("20", False)


@full_only
def test_two_processes_can_start_at_once_on_an_empty_cache(call, tmp_path):
    # Each waits for the other just before it writes, and they compile different signatures.
    code = """
import os, pathlib, time
def meet(_):
    pathlib.Path(f"met{{os.getpid()}}").touch()
    for _ in range(600):
        time.sleep(0.1 * (len(list(pathlib.Path().glob("met*"))) < 2))
os.fsync = meet
from mjlab.caller import scaled
print(scaled({}), scaled({}))
"""
    orders = code.format(10, 0.25), code.format(0.25, 10)
    with ThreadPoolExecutor(2) as pool:
        first = list(pool.map(python, orders, [tmp_path] * 2))
    assert first == [("20 0.5", True), ("0.5 20", True)]
    assert python(orders[0], tmp_path) == ("20 0.5", False)


@full_only
def test_a_cache_that_cannot_be_written_costs_only_time(call, tmp_path):
    (tmp_path / "cache").write_text("a file in the way, which stops even root")
    assert call() == ("20", True)


def test_importing_compiles_and_draws_nothing(tmp_path):
    code = """
import sys
from numba.core import event
with event.install_recorder("numba:compile") as compiled:
    import mjlab, mjlab.cli
print(len(compiled.buffer), "matplotlib" in sys.modules)
"""
    assert python(code, tmp_path) == ("0 False", False)
    assert not (tmp_path / "cache").exists()
