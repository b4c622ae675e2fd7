"""Chapter 10: the miniature's strategy, how fast it is found, and the exercises' checks."""

import math
from collections.abc import Mapping

import pandas as pd
from matplotlib.patches import Rectangle

from mjbook.duel import Duel
from mjbook.exercises import Answer, exercise, expect_number
from mjlab.decisions.cfr import Solution, solve
from mjlab.decisions.miniature import Miniature
from mjlab.show import ORANGE, RED, Picture, draw_tiles, styled

__all__ = ["Duel"]

MIXED = 0.9  # a discard is mixed if no choice is this likely


@styled
def plot_strategy(strategy: Mapping[tuple[int, ...], pd.Series], title: str) -> Picture:
    """Each hand with its discards raised, from their chances by tile. Mixed hands are marked."""
    columns = 7 if len(strategy) <= 28 else 9
    rows = math.ceil(len(strategy) / columns)
    picture = Picture(title, 11, 0.6 + rows * 8.2 / columns)
    ax = picture.subplots()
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
                ax.text(xs[-1], level + 1.4, f"{chances[tile]:.0%}", ha="center", size=9)
    draw_tiles(ax, tiles, xs, ys).set_zorder(2)
    ax.set(xlim=(-1, 4.2 * columns - 1), ylim=(2 - 3.1 * rows, 2.2), title=title)
    ax.set_axis_off()
    return picture


@styled
def plot_solving(solution: Solution) -> Picture:
    game, found = solution.game, solution.progress.clip(lower=1e-9)
    title = f"After {found.index[-1]} rounds of self-play, a best reply wins almost nothing"
    picture = Picture(title)
    ax = picture.subplots()
    ax.semilogy(found.index, found, marker="o")
    for label, strategy, colour in (
        ("against greedy play", game.greedy(), RED),
        ("against the solution without its mixing", solution.rounded(), ORANGE),
    ):
        if (level := game.exploitability(strategy)) > 0:
            ax.axhline(level, color=colour, linestyle="--")
            ax.text(found.index[-1], level * 1.15, f"{label}: {level:.4f}", ha="right")
    ax.yaxis.set_major_formatter(lambda points, _: f"{points:f}".rstrip("0").rstrip("."))
    ax.set(xlabel="Rounds", ylabel="Points a hand that a best reply wins", title=title)
    return picture


# The exercises' checks


@exercise("define worth again with 9 for a pung, and then call self_play.")
def check_large_pung(gain: Answer) -> str:
    right, before = (solve(Miniature(ranks=4, turns=2, pung=pung)).value for pung in (9, 3))
    mistakes = {before: "That is the gain when a pung pays 3.", -right: "That is the other seat's."}
    expect_number(gain, right, 0.25, mistakes)  # the chapter's solver is still settling
    return f"Exactly solved, it is {right:.3f}: moving first has become a handicap."


@exercise("the solution's frame has a column deals_in, given that the turn is reached.")
def check_deal_ins(chance: Answer) -> str:
    frame = solve(Miniature(furiten=False)).frame
    right = (frame.reached * frame.deals_in).sum()
    mistakes = {
        frame.deals_in.sum(): "Later turns are reached less often.",
        frame.deals_in.mean(): "That is a share of discards, and not of hands.",
    }
    expect_number(chance, right, 0.01, mistakes)
    return f"Without furiten, {right:.1%} of hands end on a discard."


@exercise("game.gain(one, other) plays one strategy against another, from both seats.")
def check_greedy(gain: Answer) -> str:
    solved = solve()
    game = solved.game
    right, most = game.gain(solved.strategy, game.greedy()), game.exploitability(game.greedy())
    mistakes = {most: "That is the best reply's gain.", -right: "That is the greedy player's."}
    expect_number(gain, right, 0.01, mistakes)
    return f"The solution wins {right:.3f}; a best reply wins {most:.3f}, but can be exploited."
