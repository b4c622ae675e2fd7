"""The book's figures. Each is the output of a chapter's cell that is tagged `figure:NAME`."""

import ast
import contextlib
import io
import re
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from mjlab.cli.book.handouts import figure_name, notebooks, title
from mjlab.runs import files
from mjlab.runs.inputs import plain, unknown
from mjlab.show.style import SIGNATURE, Picture

# By format: what to sign a file with, and how that reads in it. No date, or bytes would change.
_SIGNED: dict[str, tuple[dict[str, Any], str]] = {
    "png": ({"Software": SIGNATURE}, f"Software\0{SIGNATURE}"),
    "svg": ({"Creator": SIGNATURE, "Date": None}, f"<dc:title>{SIGNATURE}</dc:title>"),
    "pdf": ({"Creator": SIGNATURE, "CreationDate": None}, f"/Creator ({SIGNATURE})"),
    "csv": ({}, "format_version,mjlab_version"),
}
CSV_VERSION = 1
_GALLERY_MARK = "<!-- Written by `mjlab figures`. -->"


def all_figures() -> list[str]:
    names = (figure_name(stem, cell) for stem, one in notebooks().items() for cell in one["cells"])
    return [name for name in names if name]


def draw(names: list[str]) -> Iterator[tuple[str, Picture]]:
    """Run each chapter as far as the last of these figures in it."""
    for stem, notebook in notebooks().items():
        cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
        wanted = [n for n, cell in enumerate(cells, 1) if figure_name(stem, cell) in names]
        scope, drawn = dict[str, Any](), []
        # A chapter may print, and may save a file where it is run.
        with (
            tempfile.TemporaryDirectory() as empty,
            contextlib.chdir(empty),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            for cell in cells[: max(wanted, default=0)]:
                output = _run("".join(cell["source"]), stem, scope)
                if (name := figure_name(stem, cell)) and name in names:
                    drawn.append((name, output))
        yield from drawn


def _run(source: str, file: str, scope: dict[str, Any]) -> Any:
    """As a notebook runs a cell: the value of its last line, if that has one."""
    tree = ast.parse(source)
    last = tree.body[-1]
    if not isinstance(last, ast.Expr):
        return exec(compile(tree, file, "exec"), scope)
    exec(compile(ast.Module(tree.body[:-1], []), file, "exec"), scope)
    return eval(compile(ast.Expression(last.value), file, "eval"), scope)


def chosen(wanted: Iterable[str]) -> list[str]:
    """The figures with these names or chapter numbers; with none, all."""
    found, known = [], all_figures()
    for given in wanted:
        stem = plain(Path(given).stem).replace("_", "-")
        some = [name for name in known if stem == name or stem.zfill(2) == name[:2]]
        if not some:
            raise ValueError(unknown("figure", given, known, "(see mjlab figures --list)"))
        found += some
    return list(dict.fromkeys(found or known))


def _gallery(captions: dict[str, str]) -> str:
    how = "`mjlab figures NAME` rebuilds one: see [Figures](../docs/figures.md)."
    parts = [_GALLERY_MARK, "# Figures", how]
    for stem, notebook in notebooks().items():
        parts.append(f"## [{stem[:2]} {title(notebook)}](../notebooks/{stem}.ipynb)")
        for name in (name for name in captions if name[:2] == stem[:2]):
            caption = re.sub(r"[\[\]*_<]", r"\\\g<0>", captions[name])
            parts += [f"![{caption}]({name}.png)", f"`{name}`. {caption}"]
    return "\n\n".join(parts) + "\n"


def _content(picture: Picture, form: str) -> bytes:
    if form == "csv":
        numbers: Any = picture.numbers
        unlabelled = isinstance(numbers.index, pd.RangeIndex) and not numbers.index.name
        return files.to_csv(numbers.reset_index(drop=unlabelled), CSV_VERSION).encode()
    image = io.BytesIO()
    picture.savefig(image, format=form, dpi=130, metadata=_SIGNED[form][0])
    return image.getvalue()


def _keep(path: Path, content: bytes) -> str:
    if path.exists() and path.read_bytes() == content:
        return f"{path} (unchanged)"
    return str(files.write(path, content, overwrite=True))


def rebuild(folder: files.Where, names: list[str], form: str = "png") -> Iterator[str]:
    """Draw these figures into the folder, yielding a line of progress for each.

    A whole set of PNG files gets a gallery too.
    """
    folder, mark = files.check_folder(folder), _SIGNED[form][1]
    paths, captions = {name: folder / f"{name}.{form}" for name in names}, {}
    marks, gallery = dict.fromkeys(paths.values(), mark), folder / "README.md"
    if form == "png" and len(names) == len(all_figures()):
        marks[gallery] = _GALLERY_MARK
    for path, mark in marks.items():
        if path.exists() and (path.is_dir() or mark.encode() not in path.read_bytes()):
            raise ValueError(f"{path} was not made by mjlab: move it, or choose another --folder")
    folder.mkdir(parents=True, exist_ok=True)
    for number, (name, picture) in enumerate(draw(names), 1):
        captions[name] = picture.alt
        yield f"[{number}/{len(paths)}] {_keep(paths[name], _content(picture, form))}"
    if gallery in marks:
        yield _keep(gallery, _gallery(captions).encode())
