"""Chapter 5: pairs of patterns, and whether to add or multiply them."""

from collections.abc import Callable
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mjbook.exercises import Answer, attempted, exercise, expect, expect_number
from mjlab import census, ruleset
from mjlab.balance.scales import largest_overlap
from mjlab.show import (
    BLUE,
    GREY,
    INK,
    RED,
    Explorer,
    Picture,
    axes_for,
    figure_for,
    headline,
    label_axes,
    label_in_percent,
    label_in_words,
    menu,
    panels,
    styled,
)


@styled
def plot_add_or_multiply(pairs: pd.DataFrame, *, figure: Figure | None = None) -> Figure:
    """Each pair's `multiplied` and `added` score against its `fair` one, sized by `frequency`."""
    ratios = pairs[["multiplied", "added"]].div(pairs.fair, axis=0)
    alt = (
        f"Multiplying pays a pair of patterns up to {ratios.multiplied.max():.0f} times its fair "
        f"value, and adding at most {ratios.added.max():.2f} times."
    )
    figure = figure_for(figure, alt, pairs.rename_axis(["a", "b"]))
    headline(figure, "Multiplying overpays rare pairs, and adding underpays them")
    sizes = 0.3 + 10 * np.sqrt(pairs.frequency / pairs.frequency.sum())
    sizes *= mpl.rcParams["lines.markersize"] ** 2
    for ax, (how, ratio) in zip(panels(figure, 2, sharex=True, sharey=True), ratios.items()):
        look: dict[str, Any] = {"cmap": "RdBu_r", "vmin": -3, "vmax": 3, "edgecolors": GREY}
        ax.scatter(pairs.fair, ratio, sizes, np.log2(ratio), linewidths=0.5, **look)
        ax.axhline(1, color=INK, linewidth=1)
        title = f"{how.title()}: {(ratio > 1).sum()} of {len(ratio)} pairs overpaid"
        ax.set(xscale="log", title=title, ymargin=0.1)
        ax.set_yscale("log", base=2)
        label_axes(ax, "The pair's fair value (large mark: common)", "Score ÷ fair value")
        label_in_words(ax.xaxis)
        label_in_words(ax.yaxis)
        ax.label_outer()
    return figure


@styled
def plot_rule(*, ax: Axes | None = None) -> Any:
    ratios = np.linspace(0.001, 1, 200)
    shares = [largest_overlap(1, ratio) for ratio in ratios]
    alt = "The largest fair overlap falls to one tenth as two values become equal."
    ax = axes_for(ax, alt, pd.DataFrame({"lower_over_higher": ratios, "largest_overlap": shares}))
    ax.plot(ratios, shares, color=INK)
    ax.fill_between(ratios, shares, 1, color=RED, alpha=0.15)
    ax.text(0.55, 0.8, "Adding overpays", color=RED, weight="bold")
    ax.text(0.05, 0.08, "Adding is safe", color=BLUE, weight="bold")
    for higher, lower in (40, 5), (40, 10), (40, 20), (40, 40):
        at = lower / higher, largest_overlap(higher, lower)
        ax.plot(*at, "o", color=INK, clip_on=False)
        words = f"{higher} + {lower}: {at[1]:.0%}"
        offset, side = ((0, 14), "right") if higher == lower else ((7, 5), "left")
        ax.annotate(words, at, offset, textcoords="offset points", ha=side)
    ax.set(xlim=(0, 1), ylim=(0, 1))
    label_axes(ax, "Lower value ÷ higher value", "Higher pattern's hands with both")
    label_in_percent(ax.yaxis)
    headline(ax, "The cheaper the second pattern, the more it may overlap")
    return ax.figure


@styled
def plot_pair(scores: dict[str, float], a: str, b: str) -> Picture:
    """The scores that the chapter's `compare` gives, for patterns with these titles."""
    names = {"A": a, "B": b, "added": "Added", "multiplied": "Multiplied", "fair": "Fair value"}
    said = "; ".join(f"{names[key]} {score:,.1f}" for key, score in scores.items())
    picture = Picture(f"Points by the law: {said}.", 9, 2.6)
    colours = {
        way: RED if scores[way] > scores["fair"] else BLUE for way in ("added", "multiplied")
    }
    colours |= {"A": GREY, "B": GREY, "fair": INK}
    ax = picture.subplots()
    bars = ax.barh(
        [names[key] for key in scores], list(scores.values()), color=[colours[k] for k in scores]
    )
    ax.bar_label(bars, fmt="{:,.1f}", padding=4)
    ax.set(xlabel="Points by the law (red: more than the fair value)", xmargin=0.12)
    ax.invert_yaxis()
    ax.grid(False)
    return picture


def explore_pair(compare: Callable[..., dict[str, float]]) -> Explorer:
    """Any two of Zung Jung's structural patterns, priced by `compare(wins, a, b, both)`."""
    counted, titles = census(shapes="zung_jung"), ruleset("zung_jung").frame.title
    both = counted.overlaps
    options = sorted((titles[name], name) for name in both if name != "standard_hand")

    def answer(a: str, b: str) -> Any:
        if a == b:
            raise ValueError("That is one pattern twice: pick two different ones.")
        if not both[a][b]:
            return f"No hand shows both {titles[a]} and {titles[b]}."
        shares = [f"one in {both[x][x] / both[a][b]:,.0f} of {titles[x]}" for x in (a, b)]
        scores = compare(counted.wins, both[a][a], both[b][b], both[a][b])
        words = f"{both[a][b]:,} combinations show both: {' and '.join(shares)}."
        return [words, plot_pair(scores, titles[a], titles[b])]

    return Explorer(
        answer,
        a=menu("Pattern", options, "mixed_one_suit"),
        b=menu("with", options, "all_triplets"),
    )


@styled
def plot_lucky_hand(taken: pd.DataFrame, *, ax: Axes | None = None) -> Any:
    """The estimated share of matches taken, by the value of the lucky win."""
    alt = f"One win of 88 points takes {taken['mean'][88]:.0%} of 16-hand MCR matches."
    ax = axes_for(ax, alt, taken, width=8, height=4)
    arms = taken["mean"] - taken.low, taken.high - taken["mean"]
    ax.errorbar(taken.index, taken["mean"], arms, fmt="o-", capsize=4)
    ax.axhline(1 / 4, color=GREY, linestyle="--")
    ax.text(taken.index[-1], 0.27, "With no such win", ha="right")
    ax.set(xscale="log", ylim=(0, 1.03))
    label_axes(ax, "The win's value, in MCR's points", "Matches that its winner takes")
    headline(ax, alt.rstrip("."))
    ax.set_xticks(taken.index, taken.index)
    ax.minorticks_off()
    label_in_percent(ax.yaxis)
    return ax.figure


# The exercises' checks


@exercise("the fair value of an independent pair is the product of its values.")
def check_independent(value: Answer) -> str:
    mistakes = {
        4: "That is the pair's score: give one pattern's value.",
        1: "1 + 1 is more than 1 × 1, but the same is true of some higher values.",
        10: "That is the pattern's difficulty: give its value.",
    }
    expect_number(value, 2, mistakes=mistakes)
    return "So adding overpays very common patterns, even when they are independent."


@exercise("the pair's fair value is the higher value times points(1 / share).")
def check_fair(fair: Callable[[float, float, float], Any]) -> str:
    for higher, lower in (40, 40), (40, 5), (80, 30):
        for margin in 0.9, 1.1:
            share = round(largest_overlap(higher, lower) * margin, 3)
            attempted(answer := fair(higher, lower, share))
            expect(answer == (margin < 1), f"fair({higher}, {lower}, {share}) gave {answer!r}.")
    return "That is the one-tenth rule, for any two values."


@exercise("most wins have 3 to 5 fan, so ask where the rise would do the least harm.")
def check_scale(worth: Answer, decided_on: Callable[[Any], pd.Series]) -> str:
    attempted(*(worths := [worth(fan) for fan in range(3, 14)]))
    expect(all(np.diff(worths) > 0), "Some fan adds nothing, or takes something away.")
    expect(worths[-1] >= 8 * worths[0], f"13 fan pay only {worths[-1] / worths[0]:.1f} times 3.")
    share = decided_on(worth)["mean"]
    expect(share < 0.4, f"One hand decides {share:.0%} of the matches.")
    return f"One hand decides {share:.0%} of the matches."
