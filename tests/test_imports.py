"""What import-linter cannot see: circles between modules, and which names are used."""

import ast
import graphlib
import json
import re
from pathlib import Path

import pytest

import mjlab
import mjlab.show

ROOT = Path(__file__).parents[1]
PAGES = [path for path in ROOT.glob("docs/*.md") if path.stem != "development"]
DOCS = "\n".join(path.read_text("utf-8") for path in PAGES)
CODE_IN_DOCS = " ".join(re.findall(r"```.*?```|`[^`\n]+`", DOCS, re.S))
BOOK = sorted(
    [
        *ROOT.glob("notebooks/mjbook/**/*.py"),
        *ROOT.glob("notebooks/*.ipynb"),
        *ROOT.glob("notebooks/lessons/*.ipynb"),
    ]
)


def tree_of(path):
    text = path.read_text("utf-8")
    if path.suffix == ".ipynb":
        cells = json.loads(text)["cells"]
        text = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    return ast.parse(text)


def imports_in(tree):
    """Each module of the library with a name taken from it, within functions too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "mjlab":
            yield from ((node.module, one.name) for one in node.names)
        elif isinstance(node, ast.Import):
            yield from (one.name.rsplit(".", 1) for one in node.names if "mjlab." in one.name)


def is_documented(module, name):
    if module in ("mjlab", "mjlab.show"):
        return name in {"mjlab": [*mjlab.__all__, "show"], "mjlab.show": mjlab.show.__all__}[module]
    return all(re.search(rf"\b{re.escape(word)}\b", CODE_IN_DOCS) for word in (module, name))


def test_no_modules_import_each_other_in_a_circle():
    paths = {
        ".".join(p.relative_to(ROOT).with_suffix("").parts): p for p in ROOT.glob("mjlab/**/*.py")
    }
    graph = {
        name: {found for pair in imports_in(tree_of(path)) for found in (pair[0], ".".join(pair))}
        for name, path in paths.items()
    }
    assert "mjlab.show.seats" in graph["mjlab.game.position"]  # a lazy import is seen
    graphlib.TopologicalSorter(graph).prepare()


def test_every_exported_name_is_in_the_docs():
    names = [*mjlab.__all__, *mjlab.show.__all__]
    assert not [name for name in names if not re.search(rf"\b{name}\b", CODE_IN_DOCS)]


@pytest.mark.parametrize("path", BOOK, ids=lambda path: path.stem)
def test_the_book_uses_documented_names_only(path):
    assert not is_documented("mjlab.runs.linking", "link")
    tree = tree_of(path)
    assert not [pair for pair in imports_in(tree) if not is_documented(*pair)]
    private = [
        ast.unparse(node)
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
        and re.fullmatch(r"_(?!asdict|replace|fields).*[^_]", node.attr)
        and ast.unparse(node.value) not in ("self", "cls")
    ]
    assert not private
