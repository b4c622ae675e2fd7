"""Where a plot is drawn: on a picture of its own, or on the user's axes or figure."""

from typing import Any

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mjlab.show.style import Picture


def figure_for(
    figure: Figure | None, alt: str, numbers: pd.DataFrame | None = None, **size: Any
) -> Figure:
    """The user's figure, or else a new picture of these `numbers`."""
    if figure is not None:
        return figure
    picture = Picture(alt, **size)
    picture.numbers = numbers
    return picture


def axes_for(ax: Axes | None, alt: str, numbers: pd.DataFrame | None = None, **size: Any) -> Axes:
    return figure_for(None, alt, numbers, **size).subplots() if ax is None else ax


def panels(figure: Figure, count: int, **options: Any) -> list[Axes]:
    """Side by side; or one above another if the figure is upright, as in a journal's column."""
    shape = (count, 1) if figure.bbox.height > figure.bbox.width else (1, count)
    return list(figure.subplots(*shape, squeeze=False, **options).flat)


def headline(on: Axes | Figure, title: str) -> None:
    """The title that states a figure's result. It wraps, so that any width will do."""
    if isinstance(on, Axes):
        on.set_title(title, wrap=True, weight=mpl.rcParams["figure.titleweight"])
    elif mpl.rcParams["axes.titlelocation"] == "left":
        on.suptitle(title, x=0.01, ha="left", wrap=True)
    else:
        on.suptitle(title, wrap=True)


def label_axes(ax: Axes, x: str = "", y: str = "") -> None:
    ax.set_xlabel(x, wrap=True)
    ax.set_ylabel(y, wrap=True)
