"""Notebook 03: the law log₂F = log₁₀N, and real rule sets against it."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mjlab.balance.audit import audit
from mjlab.balance.census import count
from mjlab.balance.difficulty import difficulty
from mjlab.balance.scales import SCALES, points
from mjlab.rules.rulesets import ruleset
from mjlab.show.exercises import Answer, exercise, expect_number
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
    return difficulty(PATTERNS, by, shapes="riichi").rename(lambda n: n.replace("_", " ").title())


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
    axes.legend(loc="upper right", frameon=True)
    return picture


@styled
def plot_prices(by: str = "combinations", scale: str | None = None, **law: float) -> Picture:
    hard = _hard(by).dropna()
    exact, worth = points(hard, **law), points(hard, scale, **law)
    labels = [f"{x:,.0f}" if x >= 100 else f"{x:.3g}" for x in worth]
    if scale:
        labels = [f"{label} (from {x:,.1f})" for label, x in zip(labels, exact)]
    said = "; ".join(f"{name} {label}" for name, label in zip(hard.index, labels))
    picture = Picture(f"Points {MEASURES[by]}: {said}.", 9, 4.4)
    axes = picture.subplots()
    bars = axes.barh(hard.index, worth, color=[RED if x > CEILING + 1e-9 else BLUE for x in exact])
    axes.bar_label(bars, labels, padding=4, fontsize=12)
    axes.set(xlim=(0, 1.4 * worth.max()), xlabel=f"Points (red where the law passes {CEILING})")
    axes.grid(axis="y", visible=False)
    axes.invert_yaxis()
    return picture


def explore_law() -> Explorer:
    return Explorer(
        plot_prices,
        base=slider("Points grow ×", [1.25, 1.5, 1.64, 1.75, 2, 2.5, 3], 2),
        per=slider("for difficulty ×", [4, 5, 8, 10, 15, 20, 50, 100], 10),
        anchor=slider("1 point at N =", [0.01, 0.1, 0.3, 1, 3, 10, 30, 100, 1000], 1),
        scale=menu("Scale", [("none", None), *((s.name, key) for key, s in SCALES.items())], None),
        by=measure_menu(),
    )


# Taiwanese wins with 17 tiles, which the census does not count.
RULES = ("zung_jung", "k_shen", "mcr", "riichi", "hong_kong", "qingzhang", "classical")


def _name(axes: Axes, outliers: pd.DataFrame, over: bool) -> None:
    """Letter the outliers, and name them in the empty corner on their side of the line."""
    marker, letters, label = ("^", "ab", "Most overpaid") if over else ("v", "cd", "Most underpaid")
    axes.plot(outliers.difficulty, outliers.points, marker, color=RED, ms=9, label=label)
    lines = []
    for letter, row, shift in zip(letters, outliers.itertuples(), (5, -12)):
        place, offset = (row.difficulty, row.points), (shift, 4 if over else -13)
        axes.annotate(letter, place, offset, textcoords="offset points", fontsize=12)
        lines.append(f"{letter}: {row.title} ×{row.ratio:.2g}")
    x, y, ha, va = (0.02, 0.98, "left", "top") if over else (0.99, 0.02, "right", "bottom")
    axes.text(x, y, "\n".join(lines), transform=axes.transAxes, ha=ha, va=va, fontsize=11)


def _panel(axes: Axes, rules: str, by: str) -> None:
    found = audit(rules, difficulty=by)
    table = found.patterns.dropna(subset="difficulty").sort_values("ratio", kind="stable")
    ends = np.array([1, 1e6 if by == "tenhou" else 1e10])
    law = found.unit * points(ends)
    axes.fill_between(ends, law / 2, law * 2, color=GREY, alpha=0.15, lw=0)
    axes.plot(ends, law, color=INK, lw=1.2, label="The law, and a factor of 2 either way")
    axes.plot(table.difficulty, table.points, "o", color=BLUE, ms=5, label="A pattern")
    _name(axes, table[::-1][:2], over=True)
    _name(axes, table[:2], over=False)
    axes.set(xscale="log", yscale="log", xlim=ends, ylim=(law[0] / 8, law[1] * 12))
    axes.set(xticks=10.0 ** np.arange(0, 7 if by == "tenhou" else 10, 3), ylabel="Points")
    axes.set(xlabel="One win in", title=f"{found.rules.name}: unit {found.unit:.3g}")
    label_in_words(axes.xaxis)
    label_in_words(axes.yaxis)


@styled
def plot_rules(rules: str | None = None, by: str = "combinations") -> Picture:
    """One rule set, or all of them."""
    alt = f"Listed points against difficulty {MEASURES[by]}, with the law as a line."
    if rules:
        picture = Picture(alt, 9, 4.4)
        _panel(picture.subplots(), rules, by)
        return picture
    picture = Picture(alt, 11, 13)
    *panels, spare = picture.subplots(4, 2).flat
    for axes, name in zip(panels, RULES, strict=True):
        _panel(axes, name, by)
    spare.axis("off")
    spare.legend(*panels[0].get_legend_handles_labels(), loc="center")
    picture.suptitle(f"Rule sets against the law, with difficulty {MEASURES[by]}")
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
    "03-rule-sets-against-the-law": plot_rules,
    "03-k-shen-and-zung-jung": plot_k_shen,
}


# The exercises' checks


@exercise("undo the law: log₁₀N = log₂F.")
def check_worth(one_in: Answer) -> str:
    right = 10 ** math.log2(24)
    expect_number(one_in, right, 0.01)
    return f"A 24-point pattern should come in one win of {right:,.0f}."


@exercise("you need base ** log10(N) = 128, where N is the pattern's difficulty.")
def check_base(base: Answer) -> str:
    hardest = difficulty(PATTERNS, shapes="riichi").max()
    right = CEILING ** (1 / math.log10(hardest))
    expect_number(base, right, 0.005)
    return f"Points may grow {right:.2f} times for each tenfold."


@exercise("count takes several patterns at once; N is count() divided by that.")
def check_straight(tier: Answer) -> str:
    hard = count() / count("pure_straight", "pure_one_suit")
    expect_number(tier, points(hard, "mcr"))
    return f"It is one win in {hard:,.0f}, and the law gives {points(hard):.1f} before rounding."
