"""The plots that many results share. Each draws a picture of its own, or on the user's `ax`."""

import textwrap
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from mjlab.show.canvas import axes_for, headline, label_axes
from mjlab.show.style import GREY, MARKERS, label_in_percent, label_in_words, styled

Frames: TypeAlias = pd.DataFrame | Mapping[str, pd.DataFrame]  # one series, or several by label


@styled
def plot_intervals(
    estimates: Frames,
    title: str,
    label: str,
    *,
    mark: float | None = 0,
    scale: str = "linear",
    ax: Axes | None = None,
) -> Any:
    """A row for each estimate: its `mean`, from `low` to `high`. A line stands at `mark`.

    The `scale` is "linear", "percent" or "log".
    """
    series = _series(estimates)
    rows = list(dict.fromkeys(row for frame in series.values() for row in frame.index))
    height = 1.8 + len(rows) * (0.2 + 0.15 * len(series))
    ax = axes_for(ax, title, _numbers(estimates), width=9, height=height)
    for number, (name, frame) in enumerate(series.items()):
        shift = 0.7 * (number - (len(series) - 1) / 2) / len(series)
        ys = [rows.index(row) + shift for row in frame.index]
        arms = frame["mean"] - frame.low, frame.high - frame["mean"]
        ax.errorbar(frame["mean"], ys, xerr=arms, fmt=MARKERS[number], label=name)
    if mark is not None:
        ax.axvline(mark, color=GREY, linewidth=1)
    ax.set_yticks(range(len(rows)), [textwrap.fill(str(row), 20) for row in rows])
    ax.set_ylim(len(rows) - 0.5, -0.5)
    _set_scale(ax, "x", scale)
    return _finished(ax, title, (label, ""))


@styled
def plot_forecasts(
    found: Frames,
    title: str,
    labels: tuple[str, str],
    *,
    scale: str = "linear",
    ax: Axes | None = None,
) -> Any:
    """Each `forecast` against the `mean` that came of it, from `low` to `high`."""
    ax = axes_for(ax, title, _numbers(found), width=9, height=5.5)
    for marker, (name, frame) in zip(MARKERS, _series(found).items()):
        arms = frame["mean"] - frame.low, frame.high - frame["mean"]
        ax.errorbar(frame.forecast, frame["mean"], arms, fmt=marker, label=name)
    _set_scale(ax, "xy", scale)
    ends = min(ax.get_xlim()[0], ax.get_ylim()[0]), max(ax.get_xlim()[1], ax.get_ylim()[1])
    ax.plot(ends, ends, color=GREY, linewidth=1, zorder=1, label="a perfect forecast")
    ax.set(xlim=ends, ylim=ends)
    return _finished(ax, title, labels)


@styled
def plot_named_points(
    xs: pd.Series,
    ys: pd.Series,
    title: str,
    labels: tuple[str, str],
    *,
    line: tuple[str, Callable[[Any], Any]] | None = None,
    names: Mapping[Any, str] | None = None,
    ax: Axes | None = None,
) -> Any:
    """Two series against each other on logarithmic axes, such as points against difficulty.

    `line` is a label and a function of x. The points in `names` are named, where there is room.
    """
    points = pd.DataFrame({"x": xs, "y": ys}).dropna()
    ax = axes_for(ax, title, points.set_axis(list(labels), axis=1), width=9, height=5.5)
    ax.plot(points.x, points.y, "o")
    if line:
        along = np.geomspace(points.x.min(), points.x.max())
        ax.plot(along, line[1](along), color=GREY, linewidth=1, zorder=1, label=line[0])
    _set_scale(ax, "xy", "log")
    ax.margins(0.1)
    _finished(ax, title, labels)
    name_points(ax, points, names or {})
    return ax.figure


def _series(frames: Frames) -> Mapping[str, pd.DataFrame]:
    return {"": frames} if isinstance(frames, pd.DataFrame) else frames


def _set_scale(ax: Axes, which: str, scale: str) -> None:
    if scale not in ("linear", "percent", "log"):
        raise ValueError(f'scale must be "linear", "percent" or "log", not {scale!r}')
    for letter in which:
        axis = getattr(ax, f"{letter}axis")
        if scale == "log":
            ax.set(**{f"{letter}scale": "log"})
            label_in_words(axis)
        elif scale == "percent":
            label_in_percent(axis)
            axis.get_major_locator().set_params(steps=[1, 2, 5, 10])


def name_points(ax: Axes, points: pd.DataFrame, names: Mapping[Any, str]) -> None:
    """Each name takes the first side of its point, a row of x and y, on which it covers nothing."""
    ax.figure.canvas.figure.draw_without_rendering()  # settles the layout, so that places are known
    places = ax.transData.transform(points.to_numpy())
    taken = [Bbox.from_bounds(x - 3, y - 3, 6, 6) for x, y in places]
    taken += [legend.get_window_extent() for legend in [ax.get_legend()] if legend]
    sides = [(6, 0, "left", "center"), (-6, 0, "right", "center")]
    sides += [(0, 6, "center", "bottom"), (0, -6, "center", "top")]
    for key in (key for key in names if key in points.index):
        for right, up, ha, va in sides:
            options = {"textcoords": "offset points", "ha": ha, "va": va, "size": "small"}
            text = ax.annotate(names[key], tuple(points.loc[key]), (right, up), **options)  # type: ignore[arg-type]
            text.set_in_layout(False)
            box = text.get_window_extent()
            if not box.count_overlaps(taken) and ax.bbox.x0 < box.x0 < box.x1 < ax.bbox.x1:
                taken.append(box.padded(2))
                break
            text.remove()


def _finished(ax: Axes, title: str, labels: tuple[str, str]) -> Any:
    headline(ax, title)
    label_axes(ax, *labels)
    if ax.get_legend_handles_labels()[0]:
        ax.legend(frameon=True)
    return ax.figure


def _numbers(frames: Frames) -> pd.DataFrame:
    return frames if isinstance(frames, pd.DataFrame) else pd.concat(frames, names=["series"])
