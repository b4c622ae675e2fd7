"""The shared plots, read back from their axes."""

import itertools
import re

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from mjlab.show import Picture, draw_hand, plot_forecasts, plot_intervals, plot_named_points, tiles

ONE = pd.DataFrame({"forecast": [1, 4], "mean": [2, 5], "low": [1, 3], "high": [4, 6]}, ["a", "b"])
OTHER = pd.DataFrame(
    {"forecast": [7, 2], "mean": [8, 3], "low": [7, 2], "high": [9, 5]}, ["c", "a"]
)
PLOTS = [
    lambda **how: plot_intervals(ONE, "Title", "x", **how),
    lambda **how: plot_forecasts(ONE, "Title", ("x", "y"), **how),
    lambda **how: plot_named_points(
        ONE.low, ONE.high, "Title", ("x", "y"), names={"a": "A"}, **how
    ),
    lambda **how: draw_hand("123m456p11z [789s] [555z]", **how),
]


def bars(ax):
    """For each series: its points, and the two ends of each interval."""
    return [(one[0].get_xydata(), np.array(one[2][0].get_segments())) for one in ax.containers]


def texts(artists):
    return [one.get_text() for one in artists]


@pytest.mark.parametrize("plot", PLOTS)
def test_alone_it_is_a_picture_with_words(plot):
    before = dict(mpl.rcParams)
    picture = plot()
    assert isinstance(picture, Picture) and re.search("Title|123m456p11z", picture.alt)
    assert picture.png().startswith(b"\x89PNG") and dict(mpl.rcParams) == before


@pytest.mark.parametrize("plot", PLOTS)
def test_it_draws_on_the_users_axes_and_no_others(plot):
    figure = Figure()
    left, right = figure.subplots(1, 2)
    assert plot(ax=right) is figure
    assert right.has_data() and not left.has_data() and len(figure.axes) == 2


def test_each_interval_is_on_its_own_row():
    (ax,) = plot_intervals({"one": ONE, "other": OTHER}, "Title", "x", mark=1.5).axes
    rows = texts(ax.get_yticklabels())
    assert rows == ["a", "b", "c"] and ax.yaxis_inverted()
    for frame, (points, ends) in zip((ONE, OTHER), bars(ax), strict=True):
        assert [rows[round(y)] for y in points[:, 1]] == list(frame.index)
        assert np.array_equal(points[:, 0], frame["mean"])
        assert np.array_equal(ends[..., 0], frame[["low", "high"]])
    assert len({y for points, _ in bars(ax) for y in points[:, 1]}) == 4  # none hides another
    assert texts(ax.get_legend().texts) == ["one", "other"]
    assert list(ax.lines[-1].get_xdata()) == [1.5, 1.5]


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_forecasts_stand_against_the_diagonal(scale):
    (ax,) = plot_forecasts(OTHER, "Title", ("said", "found"), scale=scale).axes
    ((points, ends),) = bars(ax)
    assert np.array_equal(points, OTHER[["forecast", "mean"]])
    assert np.array_equal(ends[..., 1], OTHER[["low", "high"]])
    low, high = ax.get_xlim()
    assert ax.get_ylim() == (low, high) and low < 2 and high > 9
    assert ax.lines[-1].get_xydata().tolist() == [[low, low], [high, high]]
    assert (ax.get_xlabel(), ax.get_xscale(), ax.get_yscale()) == ("said", scale, scale)


def test_shares_are_labelled_in_percent_and_other_scales_are_refused():
    (ax,) = plot_intervals(ONE / 100, "Title", "x", scale="percent").axes
    assert "2%" in texts(ax.get_xticklabels())
    with pytest.raises(ValueError, match="scale must be"):
        plot_intervals(ONE, "Title", "x", scale="logit")


def test_points_are_paired_by_name_and_no_name_covers_another():
    xs = pd.Series([1, 1000, *np.linspace(30, 31, 8), 5], [*"abcdefghij", "lone"])
    ys, names = np.sqrt(xs[:-1])[::-1], {key: f"Pattern {key}" for key in xs.index}
    picture = plot_named_points(xs, ys, "Title", ("x", "y"), line=("law", np.sqrt), names=names)
    picture.png()
    (ax,) = picture.axes
    assert [len(line.get_xdata()) for line in ax.lines] == [10, 50]
    assert all(np.allclose(line.get_ydata() ** 2, line.get_xdata()) for line in ax.lines)
    assert 3 <= len(ax.texts) < 10
    assert all(one.xy[0] == xs[one.get_text()[-1]] for one in ax.texts)
    boxes = [one.get_window_extent() for one in ax.texts]
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))


def test_a_hand_is_drawn_in_order_with_its_melds_set_apart(monkeypatch):
    drawn = []
    monkeypatch.setattr(
        tiles, "draw_tiles", lambda _, names, xs, *a, **k: drawn.extend(zip(names, xs))
    )
    draw_hand("11z406p [789s] (2222m) [555z]")
    names, xs = zip(*drawn)
    assert "".join(names) == "4p0p6p1z1zback2m2mback7s8s9s5z5z5z"
    assert np.flatnonzero(np.diff(xs) > 1).tolist() == [4, 8, 11] and np.diff(xs).min() == 1
    with pytest.raises(ValueError, match="1m"):
        draw_hand("11111m")
