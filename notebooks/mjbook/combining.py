"""Chapter 5: pairs of patterns, and whether to add or multiply them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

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
    label_in_percent,
    label_in_words,
    menu,
    styled,
)


@styled
def plot_add_or_multiply(pairs: pd.DataFrame) -> Picture:
    """Each pair's `multiplied` and `added` score against its `fair` one, sized by `frequency`."""
    ratios = pairs[["multiplied", "added"]].div(pairs.fair, axis=0)
    picture = Picture(
        f"Multiplying pays a pair of patterns up to {ratios.multiplied.max():.0f} times its fair "
        f"value, and adding at most {ratios.added.max():.2f} times."
    )
    sizes = 15 + 500 * np.sqrt(pairs.frequency / pairs.frequency.sum())
    for ax, (how, ratio) in zip(picture.subplots(1, 2, sharex=True, sharey=True), ratios.items()):
        look: dict[str, Any] = {"cmap": "RdBu_r", "vmin": -3, "vmax": 3, "edgecolors": GREY}
        ax.scatter(pairs.fair, ratio, sizes, np.log2(ratio), **look)
        worst, rise = (ratio.idxmax(), 9) if how == "multiplied" else (ratio.idxmin(), -18)
        words = " + ".join(name.replace("_", " ") for name in worst)
        place = pairs.fair[worst], ratio[worst]
        ax.annotate(words, place, (6, rise), textcoords="offset points", ha="right", size=10)
        ax.axhline(1, color=INK, linewidth=1)
        title = f"{how.title()}: {(ratio > 1).sum()} of {len(ratio)} pairs overpaid"
        ax.set(xscale="log", title=title, xlabel="The pair's fair value, in points")
        ax.set_yscale("log", base=2)
        ax.margins(y=0.1)
        label_in_words(ax.xaxis)
        label_in_words(ax.yaxis)
    picture.axes[0].set_ylabel("Score ÷ fair value")
    picture.suptitle("Multiplying overpays rare pairs, and adding underpays them (large: common)")
    return picture


@styled
def plot_rule() -> Picture:
    picture = Picture("The largest fair overlap falls to one tenth as two values become equal.")
    ax = picture.subplots()
    ratios = np.linspace(0.001, 1, 200)
    shares = [largest_overlap(1, ratio) for ratio in ratios]
    ax.plot(ratios, shares, color=INK)
    ax.fill_between(ratios, shares, 1, color=RED, alpha=0.15)
    ax.text(0.62, 0.66, "Adding overpays", color=RED, weight="bold")
    ax.text(0.08, 0.16, "Adding is safe", color=BLUE, weight="bold")
    for higher, lower in (40, 5), (40, 10), (40, 20), (40, 40):
        at = lower / higher, largest_overlap(higher, lower)
        ax.plot(*at, "o", color=INK, clip_on=False)
        words = f"{higher} + {lower}: {at[1]:.0%}"
        offset, side = ((0, 14), "right") if higher == lower else ((7, 5), "left")
        ax.annotate(words, at, offset, textcoords="offset points", ha=side)
    ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="Lower value ÷ higher value")
    ax.set_ylabel("Share of the higher pattern's\ncombinations that show both")
    label_in_percent(ax.yaxis)
    picture.suptitle("The cheaper the second pattern, the more it may overlap")
    return picture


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
        shares = [f"{100 * both[a][b] / both[x][x]:.3g}% of {titles[x]}" for x in (a, b)]
        scores = compare(counted.wins, both[a][a], both[b][b], both[a][b])
        words = f"{both[a][b]:,} combinations show both: {' and '.join(shares)}."
        return [words, plot_pair(scores, titles[a], titles[b])]

    return Explorer(
        answer,
        a=menu("Pattern", options, "mixed_one_suit"),
        b=menu("with", options, "all_triplets"),
    )


@styled
def plot_lucky_hand(taken: pd.DataFrame) -> Picture:
    """The estimated share of matches taken, by the value of the lucky win."""
    alt = f"One win of 88 points takes {taken['mean'][88]:.0%} of 16-hand MCR matches."
    picture = Picture(alt, 8, 4)
    ax, arms = picture.subplots(), (taken["mean"] - taken.low, taken.high - taken["mean"])
    ax.errorbar(taken.index, taken["mean"], arms, fmt="o-", capsize=4)
    ax.axhline(1 / 4, color=GREY, linestyle="--")
    ax.text(taken.index[-1], 0.27, "With no such win", ha="right")
    ax.set(xscale="log", xlabel="The win's value, in MCR's points", ylim=(0, 1.03))
    ax.set(ylabel="Matches that its winner takes", title=alt.rstrip("."))
    ax.set_xticks(taken.index, taken.index)
    ax.minorticks_off()
    label_in_percent(ax.yaxis)
    return picture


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
