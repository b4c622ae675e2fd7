"""The book and its manual as a site, built by Sphinx from the saved notebooks."""

import base64
import importlib.util
import itertools
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from mjlab.cli.book import handouts
from mjlab.runs import files
from mjlab.runs.inputs import how_to_install

_NEEDS = "sphinx", "myst_nb", "sphinx_book_theme", "sphinx-mathjax-offline"
_SETTINGS = {
    "project": "mjlab",
    "extensions": ["myst_nb", "sphinx-mathjax-offline"],
    "nb_execution_mode": "off",
    "myst_enable_extensions": ["dollarmath"],
    "myst_heading_anchors": 3,
    "highlight_language": "python",
    "suppress_warnings": ["myst.header", "misc.highlighting_failure"],
    "html_title": "mjlab: the mathematics of mahjong",
    "html_theme": "sphinx_book_theme",
    "html_theme_options": {"footer_content_items": [], "navbar_persistent": []},
    "html_context": {"default_mode": "light"},  # the figures are on white
    "html_sourcelink_suffix": "",
    "html_use_index": False,
    "html_show_search_summary": False,  # a page that is opened from disk cannot fetch another
}
_LINK = r"\[([^]]+)\]\((%s[^)#]+)\)"


def pages(student: bool = False) -> dict[str, bytes]:
    """Every file of the site, by its path."""
    if not all(map(importlib.util.find_spec, _NEEDS)):
        raise ValueError(f"export needs the extra `site`: {how_to_install(*_NEEDS)}")
    copies = handouts.handouts(student)
    docs = {name: content for name, content in copies.items() if name.startswith("docs/")}
    with tempfile.TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "built")
        for name, content in (docs | _sources(student)).items():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_bytes(content)
        build = ["-P", "-m", "sphinx", "--quiet", "--doctree-dir", f"{scratch}/trees"]
        if subprocess.run([sys.executable, *build, source, built]).returncode:
            raise ValueError("Sphinx could not build the site: see its message above")
        made = {
            path.relative_to(built).as_posix(): path.read_bytes()
            for path in sorted(built.rglob("[!.]*"))
            if path.is_file()
        }
    downloads = {f"_sources/{name}": one for name, one in copies.items()}
    return {name: downloads.get(name, content) for name, content in made.items()}


def _sources(student: bool) -> dict[str, bytes]:
    found = {}
    for name, notebook in handouts.notebooks().items():
        cells = handouts.without_solutions(notebook) if student else notebook["cells"]
        found[f"{name}.ipynb"] = json.dumps(notebook | {"cells": _to_read(name, cells)}).encode()
    found |= {f"figures/{name}.png": png for name, png in handouts.saved_figures().items()}
    found["conf.py"] = "".join(f"{key} = {value!r}\n" for key, value in _SETTINGS.items()).encode()
    return found | {"index.md": _front_page().encode()}


def _to_read(chapter: str, cells: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """With a picture in the place of each explorer, and no verdict on an untried exercise."""
    numbers, pictures = itertools.count(1), handouts.BOOK / "notebooks" / "explorers"
    for cell in cells:
        if "exercise" in cell["metadata"].get("tags", []):
            cell["outputs"] = []
        for output in cell.get("outputs", []):
            words = "".join(output.get("data", {}).get("text/plain", ""))
            if "to use the explorer" in words:
                path = pictures / f"{chapter[:2]}-{next(numbers)}.png"
                image = f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"
                output["data"]["text/html"] = (
                    f'<img src="{image}" alt="The explorer, as it opens">'
                    f"<p><em>This is a picture. {words}</em></p>"
                )
    return cells


def _front_page() -> str:
    """The README's opening, picture and findings, and the contents in its order."""
    readme = files.read_text(handouts.BOOK / "README.md")
    sections = dict(re.findall(r"(?ms)^## ([^\n]+)\n(.*?)(?=^## |\Z)", readme))
    parts = readme.split("\n\n")[:2]
    parts += [f"## {name}\n{sections[name]}" for name in ("Findings", "The book")]
    rows = re.findall(r"(?m)^\| \*\*(\w+).*?\|(.*)", sections["The book"])
    trees = {part: re.findall(_LINK % "notebooks/", links) for part, links in rows}
    trees["Manual"] = re.findall(_LINK % "docs/", sections["Manual"])
    for caption, links in trees.items():
        entries = "".join(f"{title} <{path.rpartition('.')[0]}>\n" for title, path in links)
        parts.append(f"```{{toctree}}\n:hidden:\n:caption: {caption}\n{entries}```")
    return re.sub(r"(?<=[(<])notebooks/", "", "\n\n".join(parts))
