"""Chapter 13: watching a policy gradient learn, and the exercises' checks."""

import math
from collections.abc import Callable
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from mjbook.exercises import Answer, attempted, exercise, expect, expect_number
from mjlab.show import (
    Explorer,
    axes_for,
    headline,
    label_axes,
    label_in_percent,
    slider,
    styled,
)


@styled
def plot_learning(history: pd.DataFrame, *, ax: Axes | None = None) -> Any:
    """`history` has a row for each game, and the chance of each move in a column of its worth."""
    last = history.iloc[-1]
    title = (
        f"After {len(history):,} games, {last.max():.0%} of its moves are the one "
        f"worth {last.idxmax():g}"
    )
    ax = axes_for(ax, title, history.rename_axis("game"), width=9, height=4)
    for worth, line in zip(history, (":", "--", "-")):
        ax.plot(history[worth], line, label=f"worth {worth:g}")
    ax.set_ylim(-0.02, 1.02)
    label_axes(ax, "Games played", "Chance of each move")
    label_in_percent(ax.yaxis)
    ax.legend(loc="center right", frameon=True)
    headline(ax, title)
    return ax.figure


def explore_learning(learn: Callable[..., pd.DataFrame]) -> Explorer:
    """`learn` is the chapter's own function, which returns a history."""
    return Explorer(
        lambda **settings: plot_learning(learn(**settings)),
        step=slider("Step", (0.002, 0.005, 0.02, 0.1, 0.5), 0.02),
        bonus=slider("Bonus on every result", (0, 1, 10, 100), 0),
        seed=slider("Seed", range(10), 0),
    )


# The exercises' checks


@exercise("the mean of the results so far is a fair guess at the next.")
def check_critic(critic: Answer) -> str:
    for level in 100, -7:
        results = [level + (-1) ** game for game in range(200)]
        attempted(expected := critic(results))
        expect(expected != results[-1], "If it expects the latest result, nothing is a surprise.")
        near = abs(expected - level) < 0.5
        expect(near, f"After results of about {level}, it expects {expected:.4g}.")
    return "Now try show.plot_learning(learn(bonus=100, critic=running_mean))."


@exercise("the variance of a difference is the two variances, minus twice the covariance.")
def check_pairing(times: Answer) -> str:
    mistakes = {2: "That is the ratio of the margins.", 1 / 4: "Divide the other way."}
    expect_number(times, 4, 0.01, mistakes)
    return "That is why a search tries every move on the same samples."


@exercise("n samples all miss it with chance 0.95 ** n, which must be 0.05 or less.")
def check_samples(samples: Answer) -> str:
    right = math.ceil(math.log(0.05) / math.log(0.95))
    mistakes = {20: "In 20 samples it comes once on average, and often not at all."}
    expect_number(samples, right, mistakes=mistakes | {right - 1: "Round up."})
    return f"{right} samples to see it once, and many more to measure it."
