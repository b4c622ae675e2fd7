"""Other processors, other numbas and a new install. `make verify` runs these."""

import sys
import tomllib

import lab
import pytest
from elsewhere import EXPECTED, ROOT, fingerprint, run
from numpy._core._multiarray_umath import __cpu_dispatch__

PLAINEST = {
    "NUMBA_CPU_NAME": "generic",
    "NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__),
    "OPENBLAS_CORETYPE": "Nehalem",
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2",  # so that the C library rounds otherwise
}


def run_tests(*arguments, python=sys.executable, **variables):
    run(python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments, **variables)


def test_the_plainest_processor_gives_the_same_counts_and_notebooks(tmp_path):
    variables = PLAINEST | {"MJLAB_CACHE": str(tmp_path)}
    assert fingerprint(**variables)[0] == EXPECTED
    tests = ROOT / "tests/book/test_studies.py", ROOT / "tests/book/test_notebooks.py"
    run_tests(*tests, **variables, MJLAB_FULL="1")


def test_random_input_stays_within_bounds():
    checked = {"NUMBA_BOUNDSCHECK": "1"}
    stray = "from mjlab.runs.jit import _count_up; import numpy; _count_up(numpy.zeros(0, int))"
    with pytest.raises(AssertionError, match="IndexError"):
        run(sys.executable, "-c", stray, **checked)
    run_tests(ROOT / "tests/test_random_input.py", **checked, MJLAB_FULL="1")


def test_plain_njit_gives_the_same_answers(tmp_path):
    broken = "from mjlab.runs import linking; del linking.link"
    found, notes = fingerprint(first=broken, MJLAB_CACHE=str(tmp_path), MJLAB_QUIET="0")
    assert found == EXPECTED and "was not made for numba" in notes


def test_the_lowest_versions_that_we_declare(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lowest = [line.replace(">=", "==") for line in project["dependencies"] if ";" not in line]
    python = str(tmp_path / "venv" / "bin" / "python")
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(
        python, "-m", "pip", "install", "--disable-pip-version-check", *lowest, "pytest", "-e", ROOT
    )
    cache = {"MJLAB_CACHE": str(tmp_path / "cache"), "MJLAB_QUIET": "0"}
    found, notes = fingerprint(python=python, **cache)
    assert found == EXPECTED and "was not made for numba" not in notes
    path = f"{tmp_path / 'venv' / 'bin'}"
    some = (
        "--noconftest",
        "-k",
        "runs_and and (00 or 01 or 08)",
        ROOT / "tests/book/test_notebooks.py",
    )
    run_tests(*some, python=python, PATH=path, **cache)


@pytest.mark.skipif(not lab.CHROMIUM, reason="needs Chromium")
def test_make_lab_alone_is_enough(tmp_path):
    with lab.server(tmp_path, install=True) as url:
        lab.open_a_record(url, tmp_path / "root")
        assert lab.follow_links_to_docs(url, "14-your-own-games.ipynb")
        with lab.running(url, "01") as page:
            assert page.locator(".mj-explorer .mj-out img").count() == 2
