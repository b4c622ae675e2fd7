"""`mjlab doctor`."""

import argparse
import functools
import importlib
import importlib.metadata
import importlib.util
import os
import platform
import re
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import numba

from mjlab.cli.book.handouts import docs, notebooks
from mjlab.cli.warming import WARM_UPS
from mjlab.runs.executors import cores
from mjlab.runs.files import check_folder
from mjlab.runs.inputs import how_to_install
from mjlab.runs.jit import aids
from mjlab.runs.sources import cache_root
from mjlab.runs.version import __version__
from mjlab.studies.stored import study, study_names

ABOUT = "check the installation, and compile every kernel ahead of time"
REINSTALL = "install mjlab again, as the README shows"
ROOM = 100_000_000  # bytes that the cache may need
_MODULES = {"fonttools": "fontTools", "pillow": "PIL"}
_EXTRAS = {"cluster": "distributed", "site": "myst_nb", "hub": "jupyterhub"}


class Ailment(Exception):
    """What is wrong, and how to mend it."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="only check; compile nothing")


def python() -> str:
    if sys.maxsize < 2**32:
        raise Ailment("this Python is 32-bit: install a 64-bit one")
    return f"{platform.python_version()} on {platform.system()}, with {cores()} cores"


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def packages() -> str:
    wanted = [line for line in importlib.metadata.requires("mahjong-lab") or () if ";" not in line]
    for line in wanted:
        name, least = re.findall(r"([\w.-]+).*>=([\d.]+)", line)[0]
        mend = how_to_install("--upgrade", line)
        try:
            found = importlib.metadata.version(name)
            importlib.import_module(_MODULES.get(name, name))
        except Exception as error:  # a broken package can raise anything
            raise Ailment(f"{name} does not load ({error}); {mend}") from None
        if _numbers(found) < _numbers(least):
            raise Ailment(f"{name} {found} is too old; {mend}")
    absent = [extra for extra, module in _EXTRAS.items() if not importlib.util.find_spec(module)]
    extras = f"; optional extras not installed: {', '.join(absent)}" if absent else ""
    return f"all {len(wanted)} load, with numba {numba.__version__}{extras}"


def compiler() -> str:
    if numba.config.DISABLE_JIT:
        raise Ailment("numba is switched off: unset NUMBA_DISABLE_JIT")
    if not aids().linking:
        return "numba is on, but mjlab was not made for this version: compiling will be slow"
    return "numba is on"


def cache() -> str:
    root, mend = cache_root(), "set MJLAB_CACHE to another folder"
    try:
        check_folder(root).mkdir(parents=True, exist_ok=True)
    except ValueError:
        raise Ailment(f"cannot write to {root}, so every start compiles again: {mend}") from None
    if shutil.disk_usage(root).free < ROOM:
        raise Ailment(f"{root} has under {ROOM // 10**6} MB free: make room, or {mend}")
    return str(root)


def jupyter() -> str:
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_core.paths import jupyter_path

    kernel = KernelSpecManager().get_kernel_spec("python3")
    program = Path(kernel.argv[0])  # Jupyter takes a bare name to mean its own Python
    if program.is_absolute() and program.parent.resolve() != Path(sys.executable).parent.resolve():
        raise Ailment(
            f"notebooks would run in another Python, {program}: delete {kernel.resource_dir}"
        )
    for name, folder in ("jupyterlab_widgets", "@jupyter-widgets"), ("anywidget", "anywidget"):
        if not any(Path(place, folder).is_dir() for place in jupyter_path("labextensions")):
            mend = how_to_install("--force-reinstall", "--no-deps", name)
            raise Ailment(f"JupyterLab cannot show the explorers; {mend}")
    return "its kernel is this Python, and it has the widgets"


def contents() -> str:
    if not notebooks() or not docs():
        raise Ailment(f"the notebooks or docs are missing: {REINSTALL}")
    studies = [*map(study, study_names())]
    return f"mjlab {__version__}, {len(notebooks())} notebooks and {len(studies)} stored studies"


CHECKS = {
    "Python": python,
    "Packages": packages,
    "Compiler": compiler,
    "Cache": cache,
    "JupyterLab": jupyter,
    "Contents": contents,
}


def _passes(label: str, check: Callable[[], object]) -> bool:
    print(f"{label}: ", end="", flush=True)
    try:
        print(f"ok, {check()}")
    except Exception as error:  # one failure must not hide the others
        known = isinstance(error, Ailment)
        cause = f"{type(error).__name__}: {str(error)[:300]}; {REINSTALL}"
        print(f"MEND: {error if known else cause}")
        return False
    return True


def _timed(work: Callable[[], object]) -> str:
    start = time.monotonic()
    work()
    return f"{time.monotonic() - start:.0f} s"


def run(args: argparse.Namespace) -> int:
    passed = [_passes(label, check) for label, check in CHECKS.items()]
    if not args.quick and not numba.config.DISABLE_JIT:
        print("Compiling. The first time, this takes a few minutes.")
        with patch.dict(os.environ, MJLAB_QUIET="1"):  # their own bars would break the lines
            for number, (label, work) in enumerate(WARM_UPS.items(), 1):
                step = f"[{number}/{len(WARM_UPS)}] {label}"
                passed.append(_passes(step, functools.partial(_timed, work)))
    print("All is well." if all(passed) else "Mend what is marked above, and run this again.")
    return int(not all(passed))
