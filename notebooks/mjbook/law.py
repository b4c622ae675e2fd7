"""Notebook 03: the law log₂F = log₁₀N, and real rule sets against it."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mjbook.exercises import Answer, exercise, expect_number
from mjlab.balance.audit import Audit, audit
from mjlab.balance.census import count
from mjlab.balance.difficulty import difficulty
from mjlab.balance.growth import cap_of, fit_line, growth
from mjlab.balance.scales import SCALES, points
from mjlab.rules.rulesets import ruleset
from mjlab.runs.layout import Floats
from mjlab.show.explorer import Explorer, menu, slider
from mjlab.show.style import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    MARKERS,
    ORANGE,
    RED,
    Picture,
    label_in_words,
    styled,
    title_of,
)

PATTERNS = [
    *("seven_pairs", "all_simples", "three_similar_sequences", "pure_straight"),
    *("mixed_one_suit", "all_triplets", "pure_one_suit", "thirteen_orphans"),
    *("big_three_dragons", "all_honors", "big_four_winds", "four_identical_sequences"),
]
MEASURES = {
    "combinations": "by combinations",
    "calls": "with calls",
    "offers": "by offers",
    "tenhou": "on Tenhou",
}
CEILING = 2**7  # where the essay's scores end


def measure_menu() -> Any:
    return menu("Difficulty", [(text, by) for by, text in MEASURES.items()], "combinations")


def _hard(by: str) -> pd.Series:
    return difficulty(PATTERNS, by, shapes="riichi").rename(title_of)


@styled
def plot_law() -> Picture:
    picture = Picture("Points double from 2 to 128 as difficulty grows from 10 to 10 million.")
    axes = picture.subplots()
    curve, marks = np.logspace(0, 7), 10.0 ** np.arange(1, 8)
    axes.plot(curve, points(curve), color=BLUE)
    axes.plot(marks, points(marks), "o", color=BLUE)
    for mark in zip(marks, points(marks)):
        axes.annotate(f"{mark[1]:.0f}", mark, (-4, 7), textcoords="offset points", ha="right")
    axes.set(xscale="log", xlabel="Difficulty N: one win in so many", ylabel="Points F")
    axes.set(ylim=(0, 142), title="Ten times as hard, twice the points")
    label_in_words(axes.xaxis)
    return picture


@styled
def plot_measures() -> Picture:
    picture = Picture("The difficulty of twelve patterns by each of four measures.", 10, 5.4)
    axes = picture.subplots()
    for row, ((by, label), colour, marker) in enumerate(zip(MEASURES.items(), COLOURS, MARKERS)):
        hard = _hard(by)
        axes.plot(hard, np.arange(len(hard)) + (row - 1.5) / 6, marker, color=colour, label=label)
    axes.set_yticks(range(len(hard)), hard.index)
    axes.set(xscale="log", xlabel="One win in", xticks=10.0 ** np.arange(0, 10, 3))
    label_in_words(axes.xaxis)
    axes.invert_yaxis()
    picture.legend(loc="outside lower center", ncols=len(MEASURES))
    return picture


@styled
def plot_prices(by: str = "combinations", scale: str | None = None, **law: float) -> Picture:
    hard = _hard(by).dropna()
    exact, worth = points(hard, **law), points(hard, scale or None, **law)
    labels = [f"{x:,.0f}" if x >= 100 else f"{x:.3g}" for x in worth]
    if scale:
        labels = [f"{label} (from {x:,.1f})" for label, x in zip(labels, exact)]
    said = "; ".join(f"{name} {label}" for name, label in zip(hard.index, labels))
    picture = Picture(f"Points {MEASURES[by]}: {said}.", 9, 4.4)
    axes = picture.subplots()
    axes.scatter(worth, hard.index, c=[RED if x > CEILING + 1e-9 else BLUE for x in exact])
    for place, label in zip(zip(worth, hard.index), labels):
        axes.annotate(label, place, (8, 0), textcoords="offset points", va="center", size=12)
    axes.set(xscale="log", xlabel=f"Points (red where the law passes {CEILING})")
    axes.margins(x=0.25)
    label_in_words(axes.xaxis)
    axes.invert_yaxis()
    return picture


def explore_law() -> Explorer:
    return Explorer(
        plot_prices,
        base=slider("Points grow ×", [1.25, 1.5, 1.64, 1.75, 2, 2.5, 3], 2),
        per=slider("for difficulty ×", [4, 5, 8, 10, 15, 20, 50, 100], 10),
        anchor=slider("1 point at N =", [0.01, 0.1, 0.3, 1, 3, 10, 30, 100, 1000], 1),
        scale=menu("Scale", [("none", ""), *((s.name, key) for key, s in SCALES.items())], ""),
        by=measure_menu(),
    )


# Taiwanese wins with 17 tiles, which the census does not count.
RULES = ("zung_jung", "k_shen", "mcr", "riichi", "hong_kong", "qingzhang", "classical")


SHOWN = ("zung_jung", "k_shen", "mcr", "hong_kong")


def _name_outliers(axes: Axes, table: pd.DataFrame) -> None:
    """The most overpaid and the most underpaid, each in the empty corner on its side."""
    for name, corner, side in (
        (table.ratio.idxmax(), (0.02, 0.92), "left"),
        (table.ratio.idxmin(), (0.98, 0.04), "right"),
    ):
        row, title = table.loc[name], title_of(name)
        axes.annotate(
            f"{title}: {row.ratio:.2g} × the law",
            (row.difficulty, row.points),
            corner,
            textcoords="axes fraction",
            ha=side,
            size=11,
            arrowprops={"arrowstyle": "-", "color": GREY},
        )


def draw_fit(axes: Axes, found: Audit, ends: Floats) -> None:
    """A rule set's points against difficulty, with the fit and the law as lines."""
    table, line = found.patterns.dropna(subset="difficulty"), fit_line(found)
    capped = table.points >= cap_of(found)
    free, held = table[~capped], table[capped]
    axes.plot(free.difficulty, free.points, "o", color=BLUE, ms=5, label="A pattern")
    axes.plot(held.difficulty, held.points, "^", mfc="w", color=BLUE, label="At the cap or above")
    axes.plot(ends, line.at_one * ends**line.slope.mean, color=RED, label="The fit")
    law = found.unit * points(ends)
    axes.plot(ends, law, "--", color=INK, lw=1.2, label="The law: ×2 for each tenfold")
    title = "{}: ×{:.2f} ({:.2f} to {:.2f})".format(found.rules.name, *growth(found))
    axes.set(xscale="log", yscale="log", title=title)
    label_in_words(axes.xaxis)
    label_in_words(axes.yaxis)


def _panel(axes: Axes, rules: str, by: str) -> None:
    found, ends = audit(rules, difficulty=by), np.array([1, 1e6 if by == "tenhou" else 1e10])
    draw_fit(axes, found, ends)
    _name_outliers(axes, found.patterns.dropna(subset="difficulty"))
    low, high = found.unit * points(ends)
    axes.set(xlim=(0.7, ends[1]), ylim=(low / 8, high * 12))
    axes.set(xticks=10.0 ** np.arange(0, 7 if by == "tenhou" else 10, 3), ylabel="Points")
    axes.set(xlabel=f"One win in, {MEASURES[by]}")


@styled
def plot_rules(rules: str | None = None, by: str = "combinations") -> Picture:
    """One rule set, or four. A title gives the fitted growth for each tenfold (95%)."""
    alt = f"Listed points against difficulty {MEASURES[by]}, with the law and the fit as lines."
    picture = Picture(alt, 10, 4.8 if rules else 8)
    panels = [picture.subplots()] if rules else list(picture.subplots(2, 2).flat)
    for axes, name in zip(panels, [rules] if rules else SHOWN):
        _panel(axes, name, by)
    picture.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    return picture


def explore_rules() -> Explorer:
    names = [(ruleset(name).name, name) for name in (*RULES, "taiwanese")]
    return Explorer(plot_rules, rules=menu("Rule set", names, "mcr"), by=measure_menu())


@styled
def plot_k_shen() -> Picture:
    """The patterns that the two share, with Zung Jung's values scaled to K-shen's."""
    values = {name: ruleset(name).values for name in ("k_shen", "zung_jung")}
    both = pd.DataFrame(values).dropna().sort_values(["k_shen", "zung_jung"], kind="stable")
    factor = np.exp(np.log(both.zung_jung / both.k_shen).mean())
    names = [ruleset("zung_jung").entries[name].title for name in both.index]
    picture = Picture("K-shen's values beside Zung Jung's, which rise together.", 10, 7.6)
    axes = picture.subplots()
    axes.plot(both.k_shen, names, "s", color=ORANGE, ms=10, label="K-shen v2.63 (partial)")
    axes.plot(both.zung_jung / factor, names, "o", color=BLUE, label=f"Zung Jung ÷ {factor:.1f}")
    axes.set_xscale("log", base=2)
    label_in_words(axes.xaxis)
    axes.set(xlabel="Points", ylim=(len(names), -1))
    axes.tick_params(axis="y", labelsize=11)
    axes.legend(loc="upper right")
    return picture


FIGURES = {
    "03-the-law": plot_law,
    "03-three-measures": plot_measures,
    "03-rule-sets-against-the-law": lambda: plot_rules(by="calls"),
    "03-k-shen-and-zung-jung": plot_k_shen,
}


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
    hardest = difficulty(PATTERNS, shapes="riichi").max()
    right = CEILING ** (1 / math.log10(hardest))
    mistakes = {
        CEILING / math.log10(hardest): "The steps multiply, so take a root.",
        CEILING ** (1 / math.log(hardest)): "A step is a tenfold, so use log10.",
    }
    expect_number(base, right, 0.005, mistakes)
    return f"Points may grow {right:.2f} times for each tenfold."


@exercise("count takes several patterns at once; N is count() divided by that.")
def check_straight(tier: Answer) -> str:
    hard = count() / count("pure_straight", "pure_one_suit")
    mistakes = {
        points(hard): "Now move that to the nearest tier.",
        24 + 16: "That is what MCR pays for the two, and not what the law gives.",
    }
    expect_number(tier, points(hard, "mcr"), mistakes=mistakes)
    return f"It is one win in {hard:,.0f}, and the law gives {points(hard):.1f} before rounding."
