import json
import re
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

import pytest
from lab import CHROMIUM
from playwright.sync_api import expect, sync_playwright
from sizes import full_only

from mjlab.cli import main

ROOT = Path(__file__).parents[2]
NOTEBOOKS = {
    path.stem: json.loads(path.read_bytes())["cells"]
    for path in ROOT.glob("notebooks/[0-9][0-9]-*.ipynb")
}


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.source, self.tags, self.text = source, [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.text += text

    def every(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "麻雀 pages"
    assert main(["export", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def site(folder):
    return {path: Page(path.read_text(encoding="utf-8")) for path in folder.rglob("*.html")}


def test_the_front_page_has_the_findings_and_leads_to_everything_in_order(folder, site):
    front = site[folder / "index.html"]
    links = list(dict.fromkeys(link for link in front.every("href") if link.endswith(".html")))
    assert [link for link in links if link[0].isdigit()] == [f"{n}.html" for n in sorted(NOTEBOOKS)]
    assert {f"docs/{path.stem}.html" for path in ROOT.glob("docs/*.md")} <= set(links)
    assert all(word in front.text for word in ("Findings", "Chance", "Price", "Choice"))
    assert any(source.endswith(".png") for source in front.every("src"))


def test_no_link_is_dead_and_nothing_comes_from_outside(site):
    broken, count = [], 0
    for path, page in site.items():
        if "_static" in path.parts:  # the theme's templates
            continue
        fetched = page.every("src") + [a["href"] for tag, a in page.tags if tag == "link"]
        assert not [source for source in fetched if re.match(r"(https?:)?//", source)]
        assert "xref myst" not in page.source  # a link that Sphinx could not follow
        for link in page.every("href") + page.every("src"):
            if re.match(r"\w+:", link):
                continue
            name, _, anchor = unquote(link).partition("#")
            target, count = (
                (path.parent / name.split("?")[0]).resolve() if name else path,
                count + 1,
            )
            if not target.is_file() or (anchor and anchor not in site[target].every("id")):
                broken.append((path.name, link))
    assert count > 1000 and not broken, broken


def test_a_chapter_has_its_code_solutions_explorers_and_download(folder, site):
    for name, cells in NOTEBOOKS.items():
        page, code = site[folder / f"{name}.html"], [c for c in cells if c["cell_type"] == "code"]
        assert all("".join(cell["source"]) in page.text for cell in code)
        assert page.source.count("<summary>Solution") == str(cells).count("<summary>Solution") > 0
        explorers = str(cells).count("to use the explorer")
        assert page.every("alt").count("The explorer, as it opens") == explorers > 0
        assert "Not tried" not in page.text and f"_sources/{name}.ipynb" in page.every("href")
        download = json.loads((folder / "_sources" / f"{name}.ipynb").read_bytes())["cells"]
        assert [cell.get("outputs") for cell in download] == [cell.get("outputs") for cell in cells]


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_from_disk_it_sets_formulas_and_searches_and_asks_for_nothing(folder):
    with sync_playwright() as playwright:
        page, outside = playwright.chromium.launch(executable_path=CHROMIUM).new_page(), []
        page.route(
            re.compile("^http"), lambda route: (outside.append(route.request), route.abort())
        )
        page.goto((folder / "05-add-or-multiply.html").as_uri())
        expect(page.locator("mjx-container").first).to_be_visible(timeout=60_000)
        page.goto(f"{(folder / 'search.html').as_uri()}?q=furiten")
        found = page.locator("#search-results").get_by_text("Reading a river").first
        expect(found).to_be_visible(timeout=60_000)
    assert not outside


@full_only
def test_a_students_site_loses_the_solutions_and_keeps_a_changed_page(tmp_path, capfd):
    assert main(["export", str(tmp_path)]) == 0
    (tmp_path / "index.html").write_text("mine")
    assert main(["export", str(tmp_path), "--student"]) == 0
    said = capfd.readouterr()
    assert said.out.count("Kept your own") == 1 and not said.err
    assert (tmp_path / "index.html").read_text() == "mine"
    files = [*tmp_path.glob("*.html"), *tmp_path.glob("_sources/*.ipynb")]
    assert not [path for path in files if b"<summary>Solution" in path.read_bytes()]


def test_without_the_extra_it_says_what_to_install(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    assert main(["export", str(tmp_path / "site")]) == 2
    assert "myst_nb" in capsys.readouterr().err and not (tmp_path / "site").exists()
