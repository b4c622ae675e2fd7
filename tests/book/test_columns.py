"""Each of the book's figures, drawn on a user's own figure as for a paper."""

import ast
import inspect
import itertools
import os

import matplotlib as mpl
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from sizes import size

from mjlab.cli.book.handouts import figure_name, notebooks
from mjlab.runs.files import to_csv

JOURNAL = {"font.family": "serif", "font.size": 7, "axes.titlesize": 8, "figure.titlesize": 8}
JOURNAL |= {"lines.markersize": 3.5, "lines.linewidth": 1}
# In inches. A picture of many tiles spans both columns.
WIDE = {"01-one-deal": 4, "08-belief": 3, "10-strategy": 6, "12-nearest-lines": 4}
TALL = {"06-listed-and-fair-values": 6, "09-ten-problems": 6, "12-counts": 4, "11-trials": 4}
CHAPTERS = [name for name in notebooks() if size(name[:2] in ("00", "03"), name[:2] != "14")]


def plots_of(chapter):
    """Each figure's name, with the function and arguments that its cell draws it by."""
    cells, scope = [c for c in notebooks()[chapter]["cells"] if c["cell_type"] == "code"], {}
    while not figure_name(chapter, cells[-1]):
        cells.pop()
    for cell in cells:
        tree = ast.parse("".join(cell["source"]))
        call = tree.body.pop().value if (name := figure_name(chapter, cell)) else None
        exec(compile(tree, chapter, "exec"), scope)
        if call:
            plot = eval(ast.unparse(call.func), scope)
            call.func = ast.parse("lambda *given, **named: (given, named)", mode="eval").body
            yield name, plot, *eval(ast.unparse(call), scope)


def boxes(texts):
    return [one.get_window_extent() for one in texts if one.get_visible() and one.get_text()]


def faults(figure):
    """Titles and labels that leave the page, and ticks that overprint."""
    for ax in figure.axes:
        for axis in (ax.xaxis, ax.yaxis) * ax.axison:
            low, high = sorted(axis.get_view_interval())
            ticks = [one.label1 for one in axis.get_major_ticks() if low <= one.get_loc() <= high]
            if any(a.overlaps(b) for a, b in itertools.combinations(boxes(ticks), 2)):
                yield f"ticks overprint: {[one.get_text() for one in ticks]}"
        for text in ax.title, ax.xaxis.label, ax.yaxis.label, *figure.texts:
            for box in boxes([text]):
                if not all(figure.bbox.padded(2).contains(*corner) for corner in box.corners()):
                    yield f"off the page: {text.get_text()}"


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_figure_has_its_numbers_and_fits_a_column_in_the_users_style(
    chapter, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    found = []
    for name, plot, given, named in plots_of(chapter):
        assert to_csv(plot(*given, **named).numbers.reset_index(), 1).count("\n") > 2
        has_panels = "figure" in inspect.signature(plot).parameters
        shape = (
            (7, WIDE[name]) if name in WIDE else (3.4, TALL.get(name, 4.6 if has_panels else 2.8))
        )
        with mpl.rc_context(JOURNAL):
            FigureCanvasAgg(figure := Figure(shape, dpi=150, layout="constrained"))
            where = {"figure": figure} if has_panels else {"ax": figure.subplots()}
            assert plot(*given, **named, **where) is figure
            figure.canvas.draw()
            texts = [one for one in figure.findobj(Text) if len(one.get_text()) > 1]
            assert {one.get_fontfamily()[0] for one in texts} == {"serif"}, name
            assert min(one.get_fontsize() for one in texts) >= 4.8, name
            found += [f"{name}: {fault}" for fault in faults(figure)]
            if folder := os.environ.get("MJLAB_SCREENSHOTS"):
                figure.savefig(f"{folder}/column-{name}.png")
    assert not found, "\n".join(found)
