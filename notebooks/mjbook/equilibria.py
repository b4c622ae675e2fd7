"""Chapter 10: the miniature's strategy, how fast it is found, and the exercises' checks."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from mjbook.duel import Duel
from mjbook.exercises import Answer, attempted, exercise, expect, expect_number
from mjlab.decisions.cfr import Solution, solve
from mjlab.decisions.miniature import Miniature
from mjlab.show import (
    ORANGE,
    RED,
    axes_for,
    draw_tiles,
    headline,
    label_axes,
    styled,
)

__all__ = ["Duel"]

MIXED = 0.9  # a discard is mixed if no choice is this likely


@styled
def plot_strategy(
    strategy: Mapping[tuple[int, ...], pd.Series], title: str, *, ax: Axes | None = None
) -> Any:
    """Each hand with its discards raised, from their chances by tile. Mixed hands are marked."""
    columns = 7 if len(strategy) <= 28 else 9
    rows = math.ceil(len(strategy) / columns)
    named = {"".join(map(str, hand)): chances for hand, chances in strategy.items()}
    numbers = pd.concat(named, names=["hand", "discard"]).to_frame("chance")
    ax = axes_for(ax, title, numbers, width=11, height=0.6 + rows * 8.2 / columns)
    tiles, xs, ys = [], [], []
    for number, (hand, chances) in enumerate(strategy.items()):
        left, level = 4.2 * (number % columns), -3.1 * (number // columns)
        mixed = chances.max() < MIXED
        if mixed:
            ax.add_patch(Rectangle((left - 0.8, level - 0.85), 3.7, 2.9, fc=ORANGE, alpha=0.3))
        for place, tile in enumerate(hand):
            spare = place == 1 and hand.count(tile) > 1  # of a pair, raise only the outer tile
            raised = chances[tile] > (1 - MIXED) / 2 and not spare
            tiles.append(f"{tile}p")
            xs.append(left + 1.05 * place)
            ys.append(level + 0.55 * raised)
            if raised and mixed:
                ax.text(xs[-1], level + 1.4, f"{chances[tile]:.0%}", ha="center", size="x-small")
    draw_tiles(ax, tiles, xs, ys).set_zorder(2)
    ax.set(xlim=(-1, 4.2 * columns - 1), ylim=(2 - 3.1 * rows, 2.2))
    headline(ax, title)
    ax.set_axis_off()
    return ax.figure


@styled
def plot_solving(solution: Solution, *, ax: Axes | None = None) -> Any:
    game, found = solution.game, solution.progress.clip(lower=1e-9)
    title = f"After {found.index[-1]} rounds of self-play, a best reply wins almost nothing"
    ax = axes_for(ax, title, found.to_frame("exploitability"))
    ax.semilogy(found.index, found, marker="o")
    for label, strategy, colour in (
        ("against greedy play", game.greedy(), RED),
        ("without the mixing", solution.rounded(), ORANGE),
    ):
        if (level := game.exploitability(strategy)) > 0:
            ax.axhline(level, color=colour, linestyle="--")
            ax.text(found.index[-1], level * 1.15, f"{label}: {level:.4f}", ha="right")
    ax.yaxis.set_major_formatter(lambda points, _: f"{points:f}".rstrip("0").rstrip("."))
    label_axes(ax, "Rounds", "What a best reply wins a hand")
    headline(ax, title)
    return ax.figure


# The exercises' checks


@exercise("define worth again with 9 for a pung, and then call self_play.")
def check_large_pung(gain: Answer) -> str:
    right, before = (solve(Miniature(ranks=4, turns=2, pung=pung)).value for pung in (9, 3))
    mistakes = {before: "That is the gain when a pung pays 3.", -right: "That is the other seat's."}
    expect_number(gain, right, 0.25, mistakes)  # the chapter's solver is still settling
    return f"Exactly solved, it is {right:.3f}: moving first has become a handicap."


@exercise("the best reply picks the one move that wins most against the mix: see pays @ mix.")
def check_best_reply(best_reply: Answer) -> str:
    for mix, right in ((1, 1, 1), 1 / 3), ((1, 2, 1), 0), ((0, 0, 1), 2):
        attempted(answer := best_reply(np.array(mix) / sum(mix)))
        expect(math.isclose(answer, right, abs_tol=1e-9), f"Against {mix} it gave {answer:.3g}.")
    return "An even mix loses a third of a point to rock, and the equilibrium loses nothing."


@exercise("put 3 and -3 in pays where it has 2 and -2, and run the loop again.")
def check_triple_rock(paper: Answer) -> str:
    mistakes = {1 / 2: "That is with a double prize.", 1 / 5: "That is rock's share."}
    expect_number(paper, 3 / 5, 0.03, mistakes)
    return "The better rock pays, the more paper is played."
