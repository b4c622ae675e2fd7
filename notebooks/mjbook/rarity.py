"""Chapter 2: what a wall offers, and how that compares with play."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from mjbook.exercises import Answer, attempted, exercise, expect, expect_number
from mjlab import count, offers, ruleset, walls
from mjlab.chances.offers.given import offer_in, which_offer
from mjlab.show import (
    ASPECT,
    BLUE,
    GREY,
    RED,
    Explorer,
    axes_for,
    draw_tiles,
    figure_for,
    headline,
    label_axes,
    label_in_words,
    menu,
    name_points,
    panels,
    slider,
    styled,
    tick,
    title_of,
)

DEALT, TURNS, SEATS = 13, 9, ("Right", "Opposite", "Left", "You")
_ROW = ASPECT + 0.2

PATTERNS = [
    *("all_simples", "mixed_one_suit", "seven_pairs", "all_triplets", "outside_hand"),
    *("pure_one_suit", "small_three_dragons", "thirteen_orphans", "all_honors", "big_four_winds"),
]
# The default of nine turns was chosen with Tenhou's frequencies of these.
TRAINING_SET = [
    *("all_simples", "seven_pairs", "three_similar_sequences", "mixed_one_suit"),
    *("all_triplets", "pure_straight", "pure_one_suit", "small_three_dragons"),
    *("three_similar_triplets", "only_terminals_and_honors", "thirteen_orphans"),
    *("big_three_dragons", "small_four_winds", "all_honors", "all_green", "all_terminals"),
    "big_four_winds",
]


def _centre(place: int) -> tuple[float, float]:
    if place < DEALT:
        return 1.1 * place, 0.5
    turn, seat = divmod(place - DEALT, len(SEATS))
    return 1.1 * turn, -_ROW * (seat + 1.3)


def _frame(axes: Axes, place: int, word: str, colour: str) -> None:
    x, y = _centre(place)
    corner, box = (x - 0.53, y - ASPECT / 2 - 0.03), {"fc": colour, "lw": 0, "pad": 1.5}
    axes.add_patch(Rectangle(corner, 1.06, ASPECT + 0.06, fill=False, ec=colour, lw=2))
    axes.text(
        x, y - ASPECT / 2, word, ha="center", va="center", color="w", size="x-small", bbox=box
    )


@styled
def plot_wall(wall: Sequence[str], pattern: str, *, ax: Axes | None = None) -> Any:
    """A wall, with one hand that it offers lit up."""
    offer, title = offer_in(wall, pattern, turns=TURNS), title_of(pattern)
    said = f"{title} is on offer: {offer.hand}" if offer else f"{title} is not on offer"
    shown = range(DEALT + len(SEATS) * TURNS)
    faded = [offer is not None and place not in offer.places for place in shown]
    numbers = pd.DataFrame({"place": shown, "tile": wall[: len(shown)], "unused": faded})
    axes = axes_for(ax, said, numbers, width=9, height=5.6)
    draw_tiles(axes, wall[: len(shown)], *zip(*map(_centre, shown)), faded=faded)
    for place, label in [(0, "Dealt"), *enumerate(SEATS, DEALT)]:
        axes.text(-0.8, _centre(place)[1], label, ha="right", va="center")
    for turn in range(TURNS):
        axes.text(1.1 * turn, -0.6 * _ROW, f"{turn + 1}", ha="center", va="center", color=GREY)
    axes.text(-0.8, -0.6 * _ROW, "Turn", ha="right", va="center", color=GREY)
    if offer:
        for place in offer.claims:
            _frame(axes, place, "claim", BLUE)
        _frame(axes, offer.winning, "win", RED)
    headline(axes, said)
    axes.margins(0.02)
    axes.axis("off")
    return axes.figure


def explore_offers() -> Explorer:
    names = {*PATTERNS, *TRAINING_SET, "four_identical_sequences", "four_kongs", "edge_wait"}
    shapes = [(ruleset(name).name, name) for name in ("zung_jung", "mcr", "riichi", "taiwanese")]
    return Explorer(
        lambda picked, **setting: offers(picked, **setting),
        picked=menu("Pattern", sorted((title_of(name), name) for name in names), "all_triplets"),
        shapes=menu("Shapes of", shapes, "riichi"),
        turns=slider("Turns", range(1, 19), TURNS),
        claims=tick("Claims", True),
    )


@styled
def plot_against_tenhou(table: pd.DataFrame, *, figure: Figure | None = None) -> Figure:
    """Each pattern's difficulty by `combinations` and by `offers`, against that `played`."""
    title = "The wall's offers follow real play, while counting makes patterns far too rare"
    figure = figure_for(figure, title, table.rename_axis("pattern"), width=11, height=6.2)
    headline(figure, title)
    axes = dict(zip(["combinations", "offers"], panels(figure, 2, sharex=True, sharey=True)))
    for by, ax in axes.items():
        ax.loglog(table.played, table[by], "o")
        ax.plot([1, 1e6], [1, 1e6], color=GREY, linewidth=1, zorder=1, label="perfect agreement")
        ax.set(title=f"Predicted by {by}", xlim=(1, 3e7), ylim=(1, 1e9), xticks=[10, 1000, 100_000])
        label_axes(ax, "On Tenhou: one win in", "Predicted: one win in")
        label_in_words(ax.xaxis)
        label_in_words(ax.yaxis)
        ax.label_outer()
    ax.legend(loc="upper left", frameon=True)
    for by, ax in axes.items():
        name_points(ax, table[["played", by]].dropna(), {name: title_of(name) for name in PATTERNS})
    return figure


# The exercises' checks


@exercise("choose the suit, the four ranks of the pungs, the rank of the pair, and their copies.")
def check_count(combinations: Answer) -> str:
    right = count("all_triplets", "pure_one_suit")
    mistakes = {
        right / 3: "There are three suits.",
        right / (4**4 * 6): "That counts hands. Each pung and the pair also choose their copies.",
        right * 9 / 5: "The pair cannot share a rank with a pung.",
    }
    expect_number(combinations, right, 0, mistakes)
    return f"That is one in {count('all_triplets') / right:,.0f} of All Triplets' combinations."


@exercise("only the winning tile can be another seat's, and it must make a seventh different pair.")
def check_seven_pairs(rule: Callable[[list[str]], Any]) -> str:
    rows = walls(2000)
    right = which_offer(rows, "seven_pairs", shapes="seven_different_pairs")
    for number, (wall, truth) in enumerate(zip(rows, right)):
        attempted(answer := rule(wall))
        wrong = "does offer it, and you say no" if truth else "does not offer it, and you say yes"
        expect(bool(answer) == truth, f"Wall {number} of walls(2000) {wrong}.")
    return f"All {len(rows):,} walls agree. {right.mean():.1%} offer it, and none needs a claim."


@exercise("each wall now counts once for every witness in it. How many has a wall, on average?")
def check_overcount(times: Answer) -> str:
    def holding(fours: int) -> int:
        return math.comb(3, fours) * 4 ** (3 - fours) * math.comb(124, 22 - 9 - fours)

    right = sum(holding(n) * 4**n for n in range(4)) / sum(map(holding, range(4)))
    mistakes = {
        1: "A hand with a fourth dragon would count four times.",
        4: "Only the few hands with a fourth dragon count four times.",
        1 / right: "Divide the other way.",
    }
    expect_number(times, right, 0.02, mistakes)
    return f"It is {right:.2f} times too high: a fourth copy makes four witnesses out of one."
