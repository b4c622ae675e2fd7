"""The shared server of docs/teaching.md, on loopback. It needs root, to make accounts."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import lab
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from mjlab.runs.sources import cache_root

HUB, LEARNERS = lab.NOTEBOOKS.parent / "hub", 6
LESSON = "lessons/1-kongs-and-pungs.ipynb"
pytestmark = pytest.mark.skipif(
    os.geteuid() or not (lab.CHROMIUM and shutil.which("npm")),
    reason="needs root, Chromium and npm",
)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture(scope="module")
def room():
    """The hub's address, each learner's password, and the cache. One more account is no learner."""
    group = f"mjlab{secrets.token_hex(3)}"
    *names, outsider = [f"{group}-{number}" for number in range(LEARNERS + 1)]
    with tempfile.TemporaryDirectory() as scratch, contextlib.ExitStack() as undo:
        # As in the recipe, since other accounts may be unable to read the Python that runs this.
        subprocess.run(["/usr/bin/python3", "-m", "venv", scratch], check=True)
        env = os.environ | {"PATH": f"{scratch}/bin:{os.environ['PATH']}", "MJLAB_CLASS": group}
        cache = env["MJLAB_CACHE"] = str(shutil.copytree(cache_root(), Path(scratch, "cache")))
        proxy = ["npm", "install", "--global", "--prefix", scratch, "configurable-http-proxy"]
        for command in proxy, ["pip", "install", f"{HUB.parent}[hub]"], ["mjlab", "doctor"]:
            subprocess.run(command, env=env, check=True, capture_output=True)
        subprocess.run(["chmod", "-R", "a+rX,go-w", scratch], check=True)

        undo.callback(subprocess.run, ["groupdel", group])
        for name in *names, outsider:
            undo.callback(
                subprocess.run, ["userdel", "--force", "--remove", name], stderr=subprocess.DEVNULL
            )
        listed = subprocess.check_output([HUB / "add-learners", *names, outsider], env=env)
        subprocess.run(["gpasswd", "--delete", outsider, group], check=True)

        (state := Path(scratch, "state")).mkdir(0o700)
        port, api, own = free_port(), free_port(), free_port()
        command = ["jupyterhub", "-f", HUB / "jupyterhub_config.py", f"--port={port}"]
        command += [f"--JupyterHub.hub_port={own}"]
        command += [f"--ConfigurableHTTPProxy.api_url=http://127.0.0.1:{api}"]
        log = undo.enter_context((state / "log").open("w"))
        hub = subprocess.Popen(command, cwd=state, env=env, stdout=log, stderr=log)
        undo.callback(hub.wait, 120)
        undo.callback(hub.terminate)
        while "is now running" not in (said := (state / "log").read_text()):
            assert hub.poll() is None, said
            time.sleep(0.2)
        passwords = dict(line.split() for line in listed.decode().splitlines())
        yield f"http://127.0.0.1:{port}", passwords, cache


@pytest.fixture
def browser():
    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{flag}" for flag in lab.FLAGS)]
        expect.set_options(timeout=300_000)
        yield playwright.chromium.launch(executable_path=lab.CHROMIUM, args=flags)


def sign_in(browser, url, name, password):
    page = browser.new_context(viewport={"width": 1280, "height": 5000}).new_page()
    page.set_default_timeout(300_000)
    page.goto(f"{url}/hub/login?next=/hub/user-redirect/lab/tree/{LESSON}")
    page.locator("#username_input").fill(name)
    page.locator("#password_input").fill(password)
    page.locator("#login_submit").click(no_wait_after=True)
    return page


def as_learner(name, *command):
    return subprocess.run(["runuser", "-u", name, "--", *command], capture_output=True, text=True)


def test_only_a_learner_with_the_password_gets_in(room, browser):
    url, passwords, _ = room
    first, *_, outsider = passwords
    for name, password in (first, "a guess"), (outsider, passwords[outsider]):
        expect(sign_in(browser, url, name, password).locator(".login_error")).to_be_visible()


def test_a_learner_has_a_private_folder_and_cannot_change_the_cache(room):
    _, (first, second, *_), cache = room
    notebook = Path(f"~{first}/mjlab", LESSON).expanduser()
    own = as_learner(first, "cat", notebook).stdout
    assert "exercise" in own and "Solution" not in own
    assert "Permission denied" in as_learner(second, "cat", notebook).stderr
    assert "Permission denied" in as_learner(first, "touch", f"{cache}/mine").stderr


def test_six_learners_run_a_lesson_at_once(room, browser):
    url, passwords, _ = room
    names = list(passwords)[:LEARNERS]
    pages = [sign_in(browser, url, name, passwords[name]) for name in names]
    for page in pages:
        expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
    for page in pages:
        lab.choose(page, "Run", "Run All Cells")
    for page in pages:
        expect(page.get_by_text("Not tried.")).to_be_attached()
    for page in pages:
        deal, guess, *_ = page.locator(".mj-explorer").all()
        lab.nudge(deal, "turn")
        lab.type_in(guess, "guess", "3")
        expect(deal.get_by_alt_text("After turn 21")).to_be_attached()
        expect(guess).to_contain_text("On average a player gets")
        assert not page.locator('[data-mime-type="application/vnd.jupyter.stderr"]').count()

    theirs = [one for one in psutil.process_iter(["username"]) if one.info["username"] in names]
    shares = [one.memory_full_info() for one in theirs]
    own, resident = (sum(getattr(one, key) for one in shares) / LEARNERS for key in ("pss", "rss"))
    print(f"Each learner: {own / 1e6:.0f} MB, or {resident / 1e6:.0f} MB with shared pages in full")
    assert pages[1].request.get(f"{url}/user/{names[0]}/api/contents").status == 403
