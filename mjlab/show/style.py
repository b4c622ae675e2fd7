"""The house style: type for a projector, and colours that colour-blind readers can tell apart."""

import base64
import functools
import html
import io
import threading
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import matplotlib as mpl
import pandas as pd
from cycler import cycler
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullLocator
from PIL import Image

from mjlab.show.fonts import make_legible

P = ParamSpec("P")
R = TypeVar("R")

# Okabe and Ito's palette. Colour is never the only cue: series also differ in marker or label.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, INK, GREY = "#CC79A7", "#56B4E9", "#222222", "#8A8A8A"
COLOURS = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, INK)
MARKERS = "os^DvPX"
SIGNATURE = "mjlab"

_SETTINGS: Any = {
    "font.size": 13,
    "axes.titlesize": 14,
    "axes.titlelocation": "left",
    "figure.titlesize": 14,
    "figure.titleweight": "bold",
    "figure.dpi": 100,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": True,
    "grid.color": "#E8E8E8",
    "legend.frameon": False,
    "legend.fontsize": 12,
    "lines.linewidth": 2.2,
    "lines.markersize": 7,
    "text.parse_math": False,  # a user's name for something may hold a $
    "svg.hashsalt": SIGNATURE,
    "pdf.fonttype": 42,  # TrueType, since publishers refuse the default Type 3
}
_drawing = threading.RLock()  # matplotlib's settings are shared by all threads


def styled(draw: Callable[P, R]) -> Callable[P, R]:
    """Draw in the house style, unless given the user's own `ax=` or `figure=`."""

    @functools.wraps(draw)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        if kwargs.get("ax") or kwargs.get("figure"):
            return draw(*args, **kwargs)
        defaults = {k: v for k, v in mpl.rcParamsDefault.items() if k != "backend"}
        with _drawing, mpl.rc_context(defaults | _SETTINGS):
            return draw(*args, **kwargs)

    return wrapper


class Picture(Figure):
    """A figure that shows itself as a cell's last line, and says in words what it shows."""

    numbers: pd.DataFrame | None = None  # what it draws, for `mjlab figures --format csv`

    def __init__(self, alt: str, width: float = 10, height: float = 4.6, **options: Any) -> None:
        super().__init__(figsize=(width, height), **{"layout": "constrained", **options})
        FigureCanvasAgg(self)
        self.alt = alt

    @styled
    def savefig(self, *args: Any, **kwargs: Any) -> None:
        make_legible(self)
        super().savefig(*args, **kwargs)

    @styled
    def png(self) -> bytes:
        """In 256 colours, a third of the size, which keeps notebooks small."""
        make_legible(self)
        self.canvas.draw()
        pixels = Image.frombuffer("RGBA", self.canvas.get_width_height(), self.canvas.buffer_rgba())  # type: ignore[attr-defined]
        file = io.BytesIO()
        pixels.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(file, "png")
        return file.getvalue()

    def html(self) -> str:
        return self._repr_mimebundle_()[0]["text/html"]

    def __repr__(self) -> str:
        return self.alt

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        png = base64.b64encode(self.png()).decode()
        # JupyterLab gives an image its alternative text only if it comes as HTML.
        image = f'<img src="data:image/png;base64,{png}" alt="{html.escape(self.alt)}"'
        data = {"image/png": png, "text/plain": self.alt}
        data["text/html"] = f'{image} style="max-width:100%">'
        return data, {"image/png": {"alt": self.alt}}


def in_words(number: float) -> str:
    """1e6 as "1 million"; past the trillions, as a power of ten."""
    if number >= 1e15:
        digits, power = f"{number:.0e}".split("e")
        raised = str(int(power)).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
        return f"{'' if digits == '1' else digits + '×'}10{raised}"
    for size, word in ((1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if number >= size:
            return f"{number / size:g} {word}"
    return f"{number:,.10g}"


def label_in_words(axis: Axis) -> None:
    """Label a logarithmic axis with ordinary numbers."""
    axis.set_major_formatter(FuncFormatter(lambda number, _: in_words(number)))
    axis.set_minor_locator(NullLocator())


def label_in_percent(axis: Axis) -> None:
    axis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:.6g}%"))


def title_of(pattern: str) -> str:
    """A pattern's name in code, as a title. Each rule set has its own titles, which differ."""
    return pattern.replace("_", " ").title().replace("One Suit", "One-Suit")
