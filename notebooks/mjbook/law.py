"""Chapter 4: the law log₂F = log₁₀N, and real rule sets against it."""

import math
from collections.abc import Sequence
from functools import partial
from statistics import geometric_mean
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mjbook.exercises import Answer, exercise, expect_number
from mjlab import audit, points, ruleset
from mjlab.balance.growth import growth
from mjlab.show import (
    BLUE,
    GREY,
    RED,
    Explorer,
    Picture,
    axes_for,
    figure_for,
    headline,
    label_axes,
    label_in_words,
    menu,
    name_points,
    slider,
    styled,
)

CEILING = 2**7  # where the essay's scores end
RULES = "zung_jung", "k_shen", "mcr", "taiwanese", "riichi", "hong_kong", "classical"
SCALES = {"none": "", "Doubling": "multiplicative", "MCR": "mcr", "Zung Jung ÷ 5": "zung_jung"}


@styled
def plot_law(*, ax: Axes | None = None) -> Any:
    curve, marks = np.logspace(0, 7), 10.0 ** np.arange(1, 8)
    alt = "Points double from 2 to 128 as difficulty grows from 10 to 10 million."
    ax = axes_for(ax, alt, pd.DataFrame({"difficulty": marks, "points": points(marks)}))
    ax.plot(curve, points(curve), color=BLUE)
    ax.plot(marks, points(marks), "o", color=BLUE)
    for mark in zip(marks, points(marks)):
        ax.annotate(f"{mark[1]:.0f}", mark, (-4, 7), textcoords="offset points", ha="right")
    ax.set(xscale="log", ylim=(0, 145), xticks=[1, 100, 10_000, 1e6])
    label_axes(ax, "Difficulty N: one win in so many", "Points F")
    label_in_words(ax.xaxis)
    headline(ax, "Ten times as rare, twice the points")
    return ax.figure


@styled
def plot_prices(difficulties: pd.Series, scale: str = "", **law: float) -> Picture:
    """Each pattern's points by a law with this `base`, `per` and `anchor`, on a scale if named."""
    exact, worth = points(difficulties, **law), points(difficulties, scale or None, **law)
    names = [name.replace("_", " ").title() for name in difficulties.index]
    labels = [f"{x:,.0f}" if x >= 100 else f"{x:.3g}" for x in worth]
    if scale:
        labels = [f"{label} (from {x:,.1f})" for label, x in zip(labels, exact)]
    said = "; ".join(f"{name} {label}" for name, label in zip(names, labels))
    picture = Picture(f"Points by the law: {said}.", 9, 4)
    axes = picture.subplots()
    axes.scatter(worth, names, c=[RED if x > CEILING + 1e-9 else BLUE for x in exact])
    for place, label in zip(zip(worth, names), labels):
        axes.annotate(label, place, (8, 0), textcoords="offset points", va="center")
    axes.set(xscale="log", xlabel=f"Points (red where the law passes {CEILING})")
    axes.margins(x=0.25)
    label_in_words(axes.xaxis)
    axes.invert_yaxis()
    return picture


def explore_law(difficulties: pd.Series) -> Explorer:
    return Explorer(
        partial(plot_prices, difficulties),
        base=slider("Points grow ×", [1.25, 1.5, 1.75, 1.9, 2, 2.5, 3], 2),
        per=slider("for difficulty ×", [4, 5, 8, 10, 15, 20, 50, 100], 10),
        anchor=slider("1 point at N =", [0.01, 0.1, 0.3, 1, 3, 10, 30, 100, 1000], 1),
        scale=menu("Scale", SCALES.items(), ""),
    )


@styled
def plot_rules(names: Sequence[str], *, figure: Figure | None = None) -> Figure:
    """A panel for each rule set, on the same axes. The patterns furthest from the law are named."""
    audits = [audit(name) for name in names]
    tables = {one.rules.name: one.prices.dropna(subset="difficulty") for one in audits}
    titles = [f"{one.rules.name} pays {growth(one).growth:.1f} times as much" for one in audits]
    alt = f"For a pattern ten times as rare, {'; '.join(titles)}. The law says twice."
    numbers = pd.concat(tables, names=["rules"])[["title", "difficulty", "points"]]
    figure = figure_for(figure, alt, numbers, height=1.4 + 2.9 * len(names))
    headline(figure, "For a pattern ten times as rare, the law pays twice as much")
    axes = figure.subplots(len(names), sharex=True, sharey=True, squeeze=False).ravel()
    for ax, table, title in zip(axes, tables.values(), titles):
        ends = np.array([1, table.difficulty.max()])
        unit = geometric_mean(table.points / points(table.difficulty))
        ax.loglog(table.difficulty, table.points, "o")
        ax.plot(ends, unit * points(ends), color=GREY, linewidth=1, zorder=1, label="the law")
        ax.set(title=title, xticks=[1, 100, 10_000, 1e6], ymargin=0.1)
        label_axes(ax, "Difficulty by offers: one win in so many", "Points")
        label_in_words(ax.xaxis)
        label_in_words(ax.yaxis)
        ax.label_outer()
    axes[-1].legend(loc="lower right", frameon=True)
    for ax, table in zip(axes, tables.values()):
        below_top = table[table.points < table.points.max()]
        order = (below_top.points / points(below_top.difficulty)).argsort(kind="stable")
        outliers = below_top.title.iloc[order.iloc[[-1, 0, -2, 1]]].to_dict()
        name_points(ax, table[["difficulty", "points"]], outliers)
    return figure


def explore_rules() -> Explorer:
    options = [(ruleset(name).name, name) for name in RULES]
    return Explorer(lambda rules: plot_rules([rules]), rules=menu("Rule set", options, "k_shen"))


# The exercises' checks


@exercise("undo the law: log₁₀N = log₂F.")
def check_worth(one_in: Answer) -> str:
    right = 10 ** math.log2(24)
    mistakes = {
        2 ** math.log10(24): "That runs the law forward, from difficulty to points.",
        10 ** math.log(24): "Take the logarithm of the points to base 2.",
    }
    expect_number(one_in, right, 0.01, mistakes)
    return f"A 24-point pattern should come in one win of {right:,.0f}."


@exercise("you need base ** log10(N) = 128, where N is the pattern's difficulty.")
def check_base(base: Answer) -> str:
    tenfolds = 9.5
    right = CEILING ** (1 / tenfolds)
    mistakes = {
        CEILING / tenfolds: "The steps multiply, so take a root.",
        CEILING ** (1 / math.log(10**tenfolds)): "A step is a tenfold, so use log10.",
    }
    expect_number(base, right, 0.005, mistakes)
    return f"Points may grow {right:.2f} times for each tenfold."


@exercise("if N is multiplied by 3, then F is multiplied by law(3).")
def check_error(factor: Answer) -> str:
    mistakes = {
        3: "That is the error in the difficulty: now apply the law.",
        10 ** math.log2(3): "That runs the law backward, from points to difficulty.",
    }
    expect_number(factor, points(3), 0.01, mistakes)
    return f"The price is out by {points(3) - 1:.0%}, which is about one tier of MCR's scale."
