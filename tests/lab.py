"""A real JupyterLab on loopback, driven by a real Chromium."""

import contextlib
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = os.environ.get("MJLAB_CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
FLAGS = ["gpu", "quic", "background-networking", "component-update", "sync"]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},  # keeps every cell in the page
}


@contextlib.contextmanager
def server(scratch, theme="Light", install=False):
    """`make lab` in a copy of the clone, so that autosave cannot change the originals.

    It uses the environment of these tests, unless it is to `install` one of its own.
    """
    root = scratch / "root"
    for name in "notebooks", "docs", "figures", "mjlab":
        shutil.copytree(NOTEBOOKS.parent / name, root / name)
    for name in "Makefile", "pyproject.toml", "hatch_build.py", "README.md":
        shutil.copy(NOTEBOOKS.parent / name, root)
    token = secrets.token_hex(16)
    env = os.environ | {"JUPYTER_TOKEN": token}
    for name in "CONFIG", "DATA", "RUNTIME", "LAB_SETTINGS", "LAB_WORKSPACES":
        env[f"JUPYTER{'' if 'LAB' in name else '_'}{name}_DIR"] = str(scratch / name)
    themes = {"apputils-extension/themes": {"theme": f"JupyterLab {theme}"}}
    for name, settings in (SETTINGS | themes).items():
        file = scratch / "LAB_SETTINGS" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(settings))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = [
        *("--no-browser", "--ip=127.0.0.1", f"--port={port}", "--ServerApp.port_retries=0"),
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    command = ["make", "lab", "VENV=.venv", f"ARGS={' '.join(options)}"]
    if not install:
        command += ["--assume-old=.venv/.base", f"BIN={Path(sys.executable).parent}"]
    base, direct = f"http://127.0.0.1:{port}", urllib.request.ProxyHandler({})
    with (scratch / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=root, env=env, stdout=log, stderr=log)
    try:
        for _ in range(6000):
            assert process.poll() is None, (scratch / "log").read_text()
            with contextlib.suppress(OSError):
                urllib.request.build_opener(direct).open(f"{base}/api/status?token={token}").close()
                break
            time.sleep(0.1)
        yield lambda name: f"{base}/lab/workspaces/{name[:2]}/tree/notebooks/{name}?token={token}"
    finally:
        process.terminate()  # make passes this on to the server
        process.wait(60)


@contextlib.contextmanager
def running(url, number, folder=NOTEBOOKS):
    """A page on which the notebook with this number has been run from top to bottom."""
    (path,) = folder.glob(f"{number}-*.ipynb")
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    with opened(url, path.name) as page:
        choose(page, "Run", "Run All Cells")
        prompts = page.locator(".jp-CodeCell .jp-InputPrompt")
        if any("explore" in "".join(cell["source"]) for cell in cells):
            expect(page.locator(".mj-explorer").first).to_be_attached(timeout=600_000)
        expect(prompts.filter(has_text="*")).to_have_count(0, timeout=600_000)
        last = sum(cell["cell_type"] == "code" for cell in cells)
        expect(prompts.nth(last - 1)).to_have_text(f"[{last}]:")
        warnings = page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')
        assert not warnings.count(), warnings.all_inner_texts()
        yield page


@contextlib.contextmanager
def opened(url, name, width=1280, height=1800):
    """A notebook's page, as wide as a laptop's screen and tall enough for any explorer."""
    outside, tracebacks = [], []

    def listen(frame):
        """A callback's traceback reaches no cell, but the kernel does send it."""
        frame = frame if isinstance(frame, str) else frame.decode(errors="replace")
        if '"traceback":' in frame:
            tracebacks.append(frame[-2000:])

    def block(route):
        outside.append(route.request.url)
        route.abort()

    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{flag}" for flag in FLAGS)]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(120_000)
        expect.set_options(timeout=120_000)
        page.route(lambda address: not address.startswith(("http://127.0.0.1", "blob:")), block)
        page.on("websocket", lambda channel: channel.on("framereceived", listen))
        page.goto(url(name))
        # Only the status bar waits for a kernel; Run All before that runs nothing.
        status = page.locator("#jp-main-statusbar")
        expect(status).to_contain_text("| Idle")
        yield page
        assert not outside, outside
        assert not tracebacks, tracebacks
        choose(page, "Kernel", "Shut Down Kernel")  # or all of them hold their memory to the end
        expect(status).to_contain_text("No Kernel")
        browser.close()


def choose(page, menu, *items):
    page.locator(".lm-MenuBar-itemLabel").get_by_text(menu, exact=True).click()
    for item in items:
        page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def switch_theme(page, theme):
    choose(page, "Settings", "Theme", f"JupyterLab {theme}")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
    expect(page.locator("#jupyterlab-splash")).to_have_count(0)


@contextlib.contextmanager
def answered(explorer):
    """What is done inside must make the kernel write to the explorer. Waits until it is done."""
    explorer.evaluate(
        """explorer => {
            delete explorer.dataset.heard;
            const watch = new MutationObserver(() => {
                explorer.dataset.heard = "yes";
                watch.disconnect();
            });
            for (const part of explorer.querySelectorAll(".widget-html-content"))
                watch.observe(part, { childList: true });
        }"""
    )
    yield
    expect(explorer).to_have_attribute("data-heard", "yes", timeout=30_000)
    expect(explorer.get_by_text("Working…")).to_have_count(0)


def nudge(explorer, name, key="ArrowRight"):
    explorer.locator(f".mj-{name} .noUi-handle").press(key)


def type_in(explorer, name, text):
    box = explorer.locator(f".mj-{name} input").first
    box.fill(text)
    box.press("Enter")


def follow_links_to_docs(url, name):
    """Click each of a notebook's links to the docs, and return how many there were."""
    with opened(url, name) as page:
        notebook = page.locator(".jp-NotebookPanel")
        expect(notebook.locator(".jp-RenderedMarkdown h1")).to_be_visible()
        source = (NOTEBOOKS / name).read_text(encoding="utf-8")
        targets = re.findall(r"\]\(\.\./docs/([\w.]+)", source)
        for target in dict.fromkeys(targets):
            notebook.locator(f'a[href*="docs/{target}"]').first.click()
            title = (NOTEBOOKS.parent / "docs" / target).read_text("utf-8").partition("\n")[0]
            heading = page.locator(".jp-MarkdownViewer h1").filter(visible=True)
            expect(heading).to_contain_text(title.lstrip("# "), timeout=30_000)
            page.locator(".lm-DockPanel-tabBar .lm-TabBar-tab", has_text=name).click()
    return len(targets)


def open_a_record(url, root):
    """Notebook 14, with a record in place of its own match."""
    (path,) = root.glob("notebooks/14-*.ipynb")
    record = Path(__file__).with_name("released") / "match.jsonl"
    text = path.read_text(encoding="utf-8").replace("PATH = None", f"PATH = '{record}'")
    path.with_name("41-with-a-record.ipynb").write_text(text, encoding="utf-8")
    with running(url, "41", path.parent) as page:
        expect(page.locator(".jp-OutputArea", has_text="9 hands from 1 file")).to_have_count(1)
