"""The wheel, installed read-only outside the checkout, as someone without a clone has it."""

import importlib.util
import json
import os
import secrets
import shutil
import socket
import stat
import subprocess
import sys
import time
import urllib.request
import zipfile
from pathlib import Path

import psutil
import pytest
from packaging.metadata import Metadata
from sizes import full_only

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted(path.name for path in ROOT.glob("notebooks/[0-9][0-9]-*.ipynb"))
STRAYS = (
    "notebooks/.ipynb_checkpoints/00-the-game-checkpoint.ipynb",
    "notebooks/00-the-game-Copy1.ipynb",
    "notebooks/Untitled.ipynb",
    "docs/.ipynb_checkpoints/hands-checkpoint.md",
    "mjlab/.ipynb_checkpoints/__init__-checkpoint.py",
)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip(verb, *arguments):
    run(sys.executable, "-m", "pip", verb, "--no-deps", "--disable-pip-version-check", *arguments)


def stamps(folder):
    return {path: path.stat().st_mtime_ns for path in (folder, *folder.rglob("*"))}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a copy of the checkout, littered as working in JupyterLab litters one."""
    source = tmp_path_factory.mktemp("source")
    for name in "mjlab", "notebooks", "docs", "tests":
        shutil.copytree(ROOT / name, source / name)
    for name in "pyproject.toml", "hatch_build.py", "README.md":
        shutil.copy(ROOT / name, source)
    for name in STRAYS:
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).write_text("{}")
    offline = ["--no-build-isolation", "--no-index"] * bool(importlib.util.find_spec("hatchling"))
    pip("wheel", *offline, "--wheel-dir", source / "dist", source)
    (built,) = source.glob("dist/*.whl")
    return built


@pytest.fixture(scope="module")
def install(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("install") / "麻雀 の site"
    pip("install", "--no-index", "--target", folder, wheel)
    modes = {path: stat.S_IMODE(path.stat().st_mode) for path in stamps(folder)}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    yield folder
    for path, mode in modes.items():
        path.chmod(mode)


@pytest.fixture
def user(install, tmp_path):
    """Options for a process in an empty folder, with this environment's other packages."""
    (tmp_path / "empty").mkdir()
    env = os.environ | {"PYTHONPATH": str(install), "PYTHONIOENCODING": "utf-8"}
    env["MJLAB_CACHE"] = str(tmp_path / "牌 cache")
    for name in "_CONFIG", "_DATA", "_RUNTIME", "LAB_SETTINGS", "LAB_WORKSPACES":
        env[f"JUPYTER{name}_DIR"] = str(tmp_path / name)
    before = stamps(install)
    yield {"cwd": tmp_path / "empty", "env": env}
    assert stamps(install) == before  # permissions alone would not stop root


@pytest.fixture
def mjlab(install):
    return shutil.which("mjlab", path=install / "bin")


def test_the_wheel_holds_the_package_and_the_book_and_no_more(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    package = (path.relative_to(ROOT) for path in ROOT.glob("mjlab/**/*") if path.is_file())
    book = (
        path.relative_to(ROOT / "notebooks")
        for path in ROOT.glob("notebooks/mjbook/**/*")
        if path.is_file()
    )
    beside = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("docs/tiles/*")]
    beside += [*ROOT.glob("notebooks/lessons/[!.]*"), *ROOT.glob("notebooks/explorers/*")]
    litter = {"__pycache__", ".ipynb_checkpoints"}
    assert names == {
        *(path.as_posix() for path in package if litter.isdisjoint(path.parts)),
        *(path.as_posix() for path in book if litter.isdisjoint(path.parts)),
        *(f"mjlab/book/notebooks/{name}" for name in NOTEBOOKS),
        *(f"mjlab/book/{path.relative_to(ROOT).as_posix()}" for path in beside),
    }


@full_only
def test_the_wheels_copy_runs_and_caches_its_kernels_elsewhere(install, user):
    code = (
        "import mjlab; from mjlab.cli.book.handouts import BOOK;"
        "print(mjlab.__file__, BOOK, mjlab.shanten('123456789m11p23s'), sep='\\n')"
    )
    package, book, shanten = run(sys.executable, "-c", code, **user).splitlines()
    assert Path(package).parent == Path(book).parent == install / "mjlab" and shanten == "0"
    assert list(Path(user["env"]["MJLAB_CACHE"]).rglob("*.kernel"))


@full_only
def test_the_doctor_finds_all_well(mjlab, user):
    out = run(mjlab, "doctor", "--quick", **user)
    assert f"{len(NOTEBOOKS)} notebooks" in out and "All is well." in out
    assert not list(user["cwd"].iterdir())


@full_only
def test_jupyterlab_serves_the_notebooks_and_compiles_until_it_ends(mjlab, user, tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = user["env"]["JUPYTER_TOKEN"] = secrets.token_hex(16)
    direct, log = urllib.request.build_opener(urllib.request.ProxyHandler({})), tmp_path / "log"

    def get(path):
        with direct.open(f"http://127.0.0.1:{port}/{path}?token={token}", timeout=60) as answer:
            return answer.read().decode()

    with log.open("wb") as file:
        command = [mjlab, "lab", "我的 notebooks", "--no-browser", "--port", str(port)]
        process = subprocess.Popen(command, stdout=file, stderr=file, **user)
    try:
        for _ in range(1200):
            if f"127.0.0.1:{port}/lab" in (said := log.read_text("utf-8", "replace")):
                break
            assert process.poll() is None, said
            time.sleep(0.1)
        else:
            pytest.fail(said)
        assert "anywidget" in get("lab")
        listed = sorted(entry["name"] for entry in json.loads(get("api/contents"))["content"])
        assert listed == [*NOTEBOOKS, "docs", "lessons"]
        served = json.loads(get(f"api/contents/{NOTEBOOKS[0]}"))
        assert served["writable"] and served["content"]["cells"][0]["source"].startswith("# ")
        assert (user["cwd"] / "我的 notebooks" / NOTEBOOKS[0]).is_file()
        (compiler,) = (
            one for one in psutil.Process(process.pid).children() if "warm" in str(one.cmdline())
        )
    finally:
        process.kill()  # the compiler must end even so
        process.wait(60)
    for _ in range(300):
        if not compiler.is_running() or compiler.status() == psutil.STATUS_ZOMBIE:
            return
        time.sleep(0.1)
    compiler.kill()
    pytest.fail("the compiler outlived JupyterLab")


@pytest.mark.parametrize(("machine", "allowed"), [("x86_64", False), ("arm64", True)])
def test_an_intel_mac_gets_a_numba_that_has_a_wheel(wheel, machine, allowed):
    with zipfile.ZipFile(wheel) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith("METADATA"))
        wanted = Metadata.from_email(archive.read(name)).requires_dist
    mac = {"sys_platform": "darwin", "platform_machine": machine, "extra": ""}
    numba = [one for one in wanted if one.name == "numba"]
    bounds = [one.specifier for one in numba if not one.marker or one.marker.evaluate(mac)]
    assert all("0.62.1" in bound for bound in bounds)
    assert all("0.63.0" in bound for bound in bounds) == allowed
