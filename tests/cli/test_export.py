import base64
import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest

from mjlab.cli import main
from mjlab.cli.book import handouts
from mjlab.cli.book.pages import pages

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

    def images(self, formulas):
        return [
            a for tag, a in self.tags if tag == "img" and (a.get("class") == "formula") == formulas
        ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export") / "麻雀 pages"
    assert main(["export", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def site(folder):
    return {path: Page(path.read_text(encoding="utf-8")) for path in folder.rglob("*.html")}


def test_the_index_leads_to_every_notebook_and_doc(folder, site):
    links, count = site[folder / "index.html"].every("href"), len(NOTEBOOKS)
    assert links[:count] == [f"{name}.html" for name in sorted(NOTEBOOKS)]
    assert set(links[count:]) == {f"docs/{path.stem}.html" for path in ROOT.glob("docs/*.md")}


def test_every_relative_link_finds_its_page_and_heading(site):
    links = [(path, to) for path, page in site.items() for to in page.every("href")]
    broken = []
    for path, link in (pair for pair in links if "://" not in pair[1]):
        name, _, anchor = link.partition("#")
        target = site.get((path.parent / name).resolve() if name else path)
        if not target or (anchor and anchor not in target.every("id")):
            broken.append((path.name, link))
    assert len(links) > 100 and not broken, broken


def test_no_page_runs_or_fetches_anything(site):
    for page in site.values():
        for tag, attributes in page.tags:
            assert tag not in ("script", "link", "iframe", "object", "embed", "base")
            assert not any(name.startswith(("on", "srcset")) for name in attributes)
        assert all(source.startswith("data:image/") for source in page.every("src"))
        assert not re.search(r"@import|url\((?!.?data:)", page.source)


def test_all_the_code_is_there_and_every_figure_has_words(folder, site):
    for name, cells in NOTEBOOKS.items():
        page, code = site[folder / f"{name}.html"], [c for c in cells if c["cell_type"] == "code"]
        assert all("".join(cell["source"]) in page.text for cell in code)
        drawn = sum("image/png" in one.get("data", {}) for cell in code for one in cell["outputs"])
        figures = [a for a in page.images(False) if a["src"].startswith("data:image/png")]
        assert len(figures) >= drawn > 0
        assert all(len(a["alt"].split()) > 3 and "<" not in a["alt"][0] for a in figures)
        assert all("alt" in attributes for attributes in page.images(False))


def test_every_formula_is_drawn_and_keeps_its_tex(folder, site):
    found = 0
    for name, cells in NOTEBOOKS.items():
        prose = "".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
        formulas = site[folder / f"{name}.html"].images(True)
        assert [a["alt"] for a in formulas] == re.findall(r"\$+([^$]+)\$+", prose)
        assert all(b"<use" in base64.b64decode(a["src"].split(",")[1]) for a in formulas)
        found += len(formulas)
    assert found


def test_code_and_what_it_prints_stay_text(monkeypatch):
    cells = [
        {"cell_type": "markdown", "source": "# A & B"},
        {
            "cell_type": "code",
            "metadata": {},
            "source": "'<u>in'",
            "outputs": [{"text": ["<u>out"]}],
        },
    ]
    monkeypatch.setattr(handouts, "notebooks", lambda: {"00-a": {"cells": cells}})
    monkeypatch.setattr(handouts, "docs", dict)
    page = Page(pages()["00-a.html"].decode())
    assert all(words in page.text for words in ("A & B", "<u>in", "<u>out"))


def test_a_second_export_changes_nothing_and_keeps_a_changed_page(folder, site, capsys):
    (folder / "index.html").write_text("mine")
    before = {path: path.stat().st_mtime_ns for path in site}
    assert main(["export", str(folder)]) == 0
    assert {path: path.stat().st_mtime_ns for path in site} == before
    assert capsys.readouterr().out.count("Kept your own") == 1


def test_a_bar_in_a_table_stands_alone(folder):
    page = (folder / "docs" / "patterns.html").read_text(encoding="utf-8")
    assert "|" in page and "\\|" not in page


def test_students_get_pages_without_solutions(tmp_path, monkeypatch):
    cells = [
        {"cell_type": "markdown", "metadata": {"tags": tags}, "source": text}
        for text, tags in [
            ("# A", []),
            ("The question", ["exercise"]),
            ("The answer", ["solution"]),
        ]
    ]
    monkeypatch.setattr(handouts, "notebooks", lambda: {"00-a": {"cells": cells}})
    monkeypatch.setattr(handouts, "docs", dict)
    for options in [], ["--student"]:
        assert main(["export", str(tmp_path), *options]) == 0
        page = (tmp_path / "00-a.html").read_text(encoding="utf-8")
        assert "The question" in page and ("The answer" in page) == (not options)
