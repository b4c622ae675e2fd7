"""Copies of the notebooks and the docs, for someone to work in."""

import base64
import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mjlab.runs import files
from mjlab.runs.progress import warn

_PACKAGE = Path(__file__).parents[2]
# A wheel carries the notebooks and docs inside the package; a clone has them beside it.
BOOK = _PACKAGE / "book" if (_PACKAGE / "book").is_dir() else _PACKAGE.parent
LEDGER, VERSION = ".mjlab.json", 1


def _relinked(path: Path) -> str:
    """A file's text, for a folder that has the notebooks at its top and no source code."""
    text = re.sub(r"(\]\(|\]: )\.\./notebooks/", r"\1../", files.read_text(path))
    text = re.sub(r"(\]\(|\]: )\.\./docs/", r"\1docs/", text)
    return re.sub(r"\[[^][\n]*\]\(\.\./(mjlab/[^)\n]*)\)", r"`\1`", text)


def notebooks() -> dict[str, dict[str, Any]]:
    """Each notebook by its name without the suffix, in order."""
    paths = sorted((BOOK / "notebooks").glob("[0-9][0-9]-*.ipynb"))
    return {path.stem: json.loads(_relinked(path)) for path in paths}


def lessons() -> dict[str, dict[str, Any]]:
    """Each lesson's notebook, by its name without the suffix."""
    paths = sorted((BOOK / "notebooks" / "lessons").glob("[0-9]-*.ipynb"))
    return {path.stem: json.loads(files.read_text(path)) for path in paths}


def figure_name(chapter: str, cell: dict[str, Any]) -> str | None:
    tags = cell["metadata"].get("tags", [])
    return next((f"{chapter[:2]}-{tag[7:]}" for tag in tags if tag.startswith("figure:")), None)


def saved_figures() -> dict[str, bytes]:
    """Each figure as a PNG file, as its chapter was saved with it."""
    return {
        name: base64.b64decode("".join(cell["outputs"][-1]["data"]["image/png"]))
        for chapter, notebook in notebooks().items()
        for cell in notebook["cells"]
        if (name := figure_name(chapter, cell))
    }


def docs() -> dict[str, str]:
    return {path.stem: _relinked(path) for path in sorted((BOOK / "docs").glob("*.md"))}


def title(notebook: dict[str, Any]) -> str:
    return "".join(notebook["cells"][0]["source"]).partition("\n")[0].lstrip("# ")


def without_solutions(notebook: dict[str, Any]) -> list[dict[str, Any]]:
    """The other cells."""
    cells = notebook["cells"]
    return [cell for cell in cells if "solution" not in cell["metadata"].get("tags", [])]


def for_students(notebook: dict[str, Any]) -> dict[str, Any]:
    """The notebook without its solutions or outputs."""
    blank: dict[str, Any] = {"outputs": [], "execution_count": None}
    cells = [
        cell | blank if cell["cell_type"] == "code" else cell
        for cell in without_solutions(notebook)
    ]
    return notebook | {"cells": cells}


def is_students(folder: Path) -> bool:
    """Whether most notebooks in a folder have exercises and no solutions."""
    texts = [path.read_bytes() for path in folder.glob("[0-9][0-9]-*.ipynb") if path.is_file()]
    return 2 * sum(b'"exercise"' in t and b'"solution"' not in t for t in texts) > len(texts)


def handouts(student: bool) -> dict[str, bytes]:
    """The notebooks, with the lessons and the docs in folders beside them, by path."""
    texts = {f"docs/{name}.md": text for name, text in docs().items()}
    texts |= {f"docs/tiles/{one.name}": one.read_text() for one in BOOK.glob("docs/tiles/*.svg")}
    every = notebooks() | {f"lessons/{name}": lesson for name, lesson in lessons().items()}
    for name, notebook in every.items():
        copy = for_students(notebook) if student else notebook
        texts[f"{name}.ipynb"] = json.dumps(copy, indent=1, ensure_ascii=False) + "\n"
    return {name: text.encode() for name, text in texts.items()}


def hand_out(folder: files.Where, contents: dict[str, bytes]) -> Iterator[tuple[Path, bool]]:
    """Write these files, but over none that was changed since mjlab wrote it.

    Yields each path, and whether it now holds the given content. What mjlab wrote earlier and no
    longer hands out is deleted, unless it was changed.
    """
    folder = Path(folder).expanduser()
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file: name a folder")
    try:
        written = dict(files.read_json(folder / LEDGER, "ledger", VERSION)["files"])
    except (ValueError, KeyError, TypeError):  # without it, every file counts as the user's own
        written = {}
    before = dict(written)
    try:
        for name, content in contents.items():
            path, wanted = folder / name, _digest(content)
            found = _digest(path.read_bytes()) if path.is_file() else None
            ours = found in (wanted, written.get(name)) if found else not path.exists()
            ours = ours and not path.is_symlink()  # mjlab makes no links
            if ours and found != wanted:
                path.parent.mkdir(parents=True, exist_ok=True)
                files.write(path, content, overwrite=True)
            if ours:
                written[name] = wanted
            yield path, ours
        # Several commands may share one folder, so each retires only its own.
        commands = set(map(_command_of, contents))
        for name in [name for name in written if name not in contents]:
            if _command_of(name) in commands:
                _retire(folder, name, written.pop(name))
    finally:
        if written != before:
            text = files.to_json("ledger", VERSION, {"files": written})
            files.write(folder / LEDGER, text, overwrite=True)


def _command_of(name: str) -> str:
    if name.endswith(("-slides.html", "-notes.html", "sheet.html")):
        return "lessons"
    return "export" if name.startswith("_") or name.endswith((".html", ".js", ".inv")) else "lab"


def _retire(folder: Path, name: str, digest: str) -> None:
    path = folder / name
    inside = path.resolve().is_relative_to(folder.resolve()) and not path.is_symlink()
    if inside and path.is_file() and _digest(path.read_bytes()) == digest:
        path.unlink()
    elif path.exists():
        warn(f"Kept your own {path}. It is no longer part of the book.")


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
