import json
import subprocess
import sys

import pytest

from mjlab.cli import doctor, main
from mjlab.runs.sources import cache_folder

LEFT_OUT = """
import sys
from mjlab.cli import main
status = main(["doctor"])
for name, module in list(sys.modules.items()):
    for thing in vars(module).values() if name.startswith("mjlab.") else ():
        compiled = getattr(thing, "dispatcher", thing)
        if type(compiled).__name__ == "CPUDispatcher" and not getattr(thing, "inline", False):
            if compiled.targetoptions.get("inline") == "always":  # a macro
                continue
            print("ready" if compiled.overloads else "LEFT", name, compiled.__name__)
sys.exit(status)
"""


def test_it_leaves_no_kernel_to_compile():
    done = subprocess.run([sys.executable, "-c", LEFT_OUT], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "All is well." in done.stdout
    assert done.stdout.count("\nready ") > 100
    left = {tuple(line.split()[1:]) for line in done.stdout.splitlines() if line[:4] == "LEFT"}
    # A second run loads neither what `simulate` has absorbed nor what found the aims that it kept.
    assert {name for _, name in left} <= {"count", "_aligned", "_show"}
    assert all(list(cache_folder(module).glob(f"{name}-*.kernel")) for module, name in left)


def blocked_cache(patch, folder):
    (folder / "file").touch()
    patch.setenv("MJLAB_CACHE", str(folder / "file" / "cache"))


def foreign_kernel(patch, folder):
    (spec := folder / "kernels" / "python3").mkdir(parents=True)
    fields = {"argv": [str(folder / "python")], "display_name": "Other", "language": "python"}
    (spec / "kernel.json").write_text(json.dumps(fields))
    patch.setenv("JUPYTER_PATH", str(folder))


def needing(line):
    return lambda patch, _: patch.setattr(doctor.importlib.metadata, "requires", lambda _: [line])


@pytest.mark.parametrize(
    ("harm", "mend"),
    [
        (blocked_cache, "set MJLAB_CACHE"),
        (foreign_kernel, "another Python"),
        (needing("numba>=99"), f"too old; run {sys.executable} -m pip install --upgrade"),
        (needing("jansou<100,>=99"), "jansou 0."),
        (needing("absent>=1"), "absent does not load"),
        (lambda patch, _: patch.setattr(doctor.numba.config, "DISABLE_JIT", 1), "unset NUMBA"),
        (
            lambda patch, _: patch.setattr(doctor, "notebooks", dict),
            "notebooks or docs are missing",
        ),
    ],
)
def test_it_says_what_to_mend(monkeypatch, tmp_path, capsys, harm, mend):
    harm(monkeypatch, tmp_path)
    assert main(["doctor", "--quick"]) == 1
    (line,) = [line for line in capsys.readouterr().out.splitlines() if "MEND" in line]
    assert mend in line
