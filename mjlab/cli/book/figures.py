"""Every file in `figures/`, and how it is made."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from mjlab.cli.book.handouts import notebooks, title
from mjlab.runs import files
from mjlab.runs.inputs import plain, unknown
from mjlab.show import (
    chances,
    combining,
    danger,
    design,
    difficulty,
    equilibria,
    heuristics,
    jokers,
    learning,
    offers,
    points,
    rebalancing,
    records,
    scales,
    start,
    value,
    variants,
)
from mjlab.show.style import SIGNATURE, Picture

FIGURES: dict[str, Callable[[], Picture]] = {
    **start.FIGURES,
    **chances.FIGURES,
    **scales.FIGURES,
    **points.FIGURES,
    **combining.FIGURES,
    **design.FIGURES,
    **difficulty.FIGURES,
    **value.FIGURES,
    **danger.FIGURES,
    **equilibria.FIGURES,
    **heuristics.FIGURES,
    **learning.FIGURES,
    **variants.FIGURES,
    **jokers.FIGURES,
    **records.FIGURES,
    **offers.FIGURES,
    **rebalancing.FIGURES,
}


# By format: what to sign a file with, and how that reads in it. No date, or bytes would change.
_SIGNED: dict[str, tuple[dict[str, Any], str]] = {
    "png": ({"Software": SIGNATURE}, f"Software\0{SIGNATURE}"),
    "svg": ({"Creator": SIGNATURE, "Date": None}, f"<dc:title>{SIGNATURE}</dc:title>"),
    "pdf": ({"Creator": SIGNATURE, "CreationDate": None}, f"/Creator ({SIGNATURE})"),
}
_GALLERY_MARK = "<!-- Written by `mjlab figures`. -->"


def chosen(wanted: Iterable[str]) -> list[str]:
    """The figures with these names or notebook numbers; with none, all."""
    found = []
    for given in wanted:
        stem = plain(Path(given).stem).replace("_", "-")
        some = [name for name in FIGURES if stem == name or stem.zfill(2) == name[:2]]
        if not some:
            raise ValueError(unknown("figure", given, FIGURES, "(see mjlab figures --list)"))
        found += some
    return list(dict.fromkeys(found or FIGURES))


def _gallery(captions: dict[str, str]) -> str:
    how = "`mjlab figures NAME` rebuilds one: see [Commands](../docs/commands.md#mjlab-figures)."
    parts = [_GALLERY_MARK, "# Figures", how]
    for stem, notebook in notebooks().items():
        parts.append(f"## [{stem[:2]} {title(notebook)}](../notebooks/{stem}.ipynb)")
        for name in (name for name in captions if name[:2] == stem[:2]):
            caption = re.sub(r"[\[\]*_<]", r"\\\g<0>", captions[name])
            parts += [f"![{caption}]({name}.png)", f"`{name}`. {caption}"]
    return "\n\n".join(parts) + "\n"


def _keep(path: Path, content: bytes) -> str:
    if path.exists() and path.read_bytes() == content:
        return f"{path} (unchanged)"
    return str(files.write(path, content, overwrite=True))


def rebuild(folder: files.Where, names: list[str], form: str = "png") -> Iterator[str]:
    """Draw these figures into the folder, yielding a line of progress for each.

    A whole set of PNG files gets a gallery too.
    """
    folder, (metadata, mark) = files.check_folder(folder), _SIGNED[form]
    paths, captions = {name: folder / f"{name}.{form}" for name in names}, {}
    marks, gallery = dict.fromkeys(paths.values(), mark), folder / "README.md"
    if form == "png" and len(names) == len(FIGURES):
        marks[gallery] = _GALLERY_MARK
    for path, mark in marks.items():
        if path.exists() and (path.is_dir() or mark.encode() not in path.read_bytes()):
            raise ValueError(f"{path} was not made by mjlab: move it, or choose another --folder")
    folder.mkdir(parents=True, exist_ok=True)
    for number, (name, path) in enumerate(paths.items(), 1):
        picture, image = FIGURES[name](), io.BytesIO()
        picture.savefig(image, format=form, dpi=130, metadata=metadata)
        captions[name] = picture.alt
        yield f"[{number}/{len(paths)}] {_keep(path, image.getvalue())}"
    if gallery in marks:
        yield _keep(gallery, _gallery(captions).encode())
