"""The examples in the user docs are what a release promises, so each page's are run in order."""

import re
from pathlib import Path

import pytest

from mjlab.cli.book import catalogue

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    """A block marked `py` is a fragment, or needs something of the reader's own."""
    return re.findall(r"(?ms)^```python\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.stem)
def test_its_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scope = {"__name__": "example"}
    for number, example in enumerate(examples(page)):
        # A pattern is read from its source, so an example must be in a file.
        (file := tmp_path / f"example_{number}.py").write_text(example, encoding="utf-8")
        exec(compile(example, file, "exec"), scope)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [*PAGES, *sorted(ROOT.glob("notebooks/**/[0-9]*.ipynb"))], ids=lambda page: page.stem
)
def test_its_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", page.read_text(encoding="utf-8"))
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_catalogue_is_the_librarys():
    for path, text in catalogue.pages().items():
        assert (ROOT / "docs" / path).read_text(encoding="utf-8") == text, "run: make figures"
