"""Chapter 12: hands against a card, and what jokers do to its lines."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch

from mjbook.exercises import Answer, attempted, exercise, expect, expect_number
from mjlab import card
from mjlab.american.cards import Card
from mjlab.american.lines import NAMES, in_words, rack
from mjlab.show import (
    ASPECT,
    GREEN,
    GREY,
    RED,
    Explorer,
    axes_for,
    draw_tiles,
    headline,
    label_axes,
    label_in_words,
    slider,
    styled,
    text,
)

_DRAGONS = "5z", "6z", "7z"
_LABELS = {"F": ("✿", "flower", GREEN), "J": ("★", "joker", RED)}


def _row(ax: Axes, names: Sequence[str], y: float, faded: Sequence[bool]) -> None:
    """Flowers and jokers are blank tiles with a label."""
    for x, (name, pale) in enumerate(zip(names, faded)):
        if name not in _LABELS:
            draw_tiles(ax, [name], x, y, faded=pale)
            if name in _DRAGONS:  # their corner letters are Chinese, and F would read as a flower
                ax.text(x, y - 0.75, in_words(name), size="x-small", ha="center", va="top")
            continue
        sign, word, colour = _LABELS[name]
        alpha = 0.28 if pale else 1
        corner = x - 0.38, y - ASPECT / 2 + 0.12
        ax.add_patch(
            FancyBboxPatch(
                corner,
                0.76,
                ASPECT - 0.24,
                boxstyle="round,pad=0.1",
                fc="#FDFAF0",
                ec=GREY,
                alpha=alpha,
            )
        )
        look: dict[str, Any] = {"color": colour, "alpha": alpha, "ha": "center", "va": "center"}
        ax.text(x, y + 0.15, sign, look, size="xx-large", family="DejaVu Sans")  # it has the signs
        ax.text(x, y - 0.4, word, look, size="x-small")


@styled
def plot_hand(card: Card, hand: str, lines: int = 4, *, ax: Axes | None = None) -> Any:
    """A hand, and its nearest lines with the missing tiles faded and the jokers in place."""
    nearest = list(card.fits(hand).items())[:lines]
    said = ", ".join(f"{name} lacks {sum(fit.lacking)}" for name, fit in nearest)
    alt = f"The hand {hand} and its nearest lines: {said}."
    numbers = pd.DataFrame(
        [(n, sum(fit.lacking)) for n, fit in nearest], columns=["line", "missing"]
    )
    ax = axes_for(ax, alt, numbers, height=1.3 + len(nearest))
    held = np.repeat(NAMES, rack(hand)).tolist()
    _row(ax, held, 0.4, [False] * len(held))
    ax.text(-0.8, 0.4, "Your hand", ha="right", va="center", weight="bold")
    for place, (name, fit) in enumerate(nearest, 1):
        y = -1.9 * place
        tiles: list[tuple[str, str]] = []
        for tile, need, spent, lacking in zip(NAMES, *fit):
            tiles += [(tile, "held")] * (need - spent - lacking)
            tiles += [(tile, "joker")] * spent + [(tile, "lacking")] * lacking
        faces = ["J" if how == "joker" else tile for tile, how in tiles]
        _row(ax, faces, y, [how == "lacking" for _, how in tiles])
        for x, (tile, how) in enumerate(tiles):
            if how == "joker":
                ax.text(
                    x,
                    y - 0.75,
                    in_words(tile),
                    size="x-small",
                    ha="center",
                    va="top",
                    style="italic",
                )
        title = name if len(name) <= 20 else f"{name[:19]}…"
        ax.text(-0.8, y, f"{title}\n{sum(fit.lacking)} missing", ha="right", va="center")
    ax.set(xlim=(-4, 13.7), ylim=(-1.9 * len(nearest) - 1.2, 1.2), aspect="equal")
    headline(ax, "The nearest lines, with missing tiles faded and each joker's part below it")
    ax.axis("off")
    return ax.figure


def explore_hand(card: Card, hand: str) -> Explorer:
    return Explorer(
        lambda hand, lines: plot_hand(card, hand, lines),
        hand=text("Hand", hand, 640),
        lines=slider("Lines shown", range(1, 9), 3),
    )


@styled
def plot_counts(card: Card, *, ax: Axes | None = None) -> Any:
    counts = card.counts().drop("Any line").sort_values(8, kind="stable")
    title = "Jokers lift some lines enormously, and a line of pairs not at all"
    ax = axes_for(ax, title, counts, height=1.6 + 0.28 * len(counts))
    for jokers, marker, size in zip((8, 2, 0), "os^", (1.5, 1, 0.8)):
        some, size = counts[jokers].where(counts[jokers] > 0), size * rcParams["lines.markersize"]
        ax.plot(some, counts.index, marker, ms=size, label=f"{jokers} jokers")
    ax.set(xscale="log", xticks=[1, 1000, 1e6, 1e9], ylim=(-3, len(counts)))
    label_axes(ax, "14-tile hands that fit (no mark: none)")
    label_in_words(ax.xaxis)
    ax.legend(loc="lower center", ncols=3, reverse=True, frameon=True, columnspacing=0.5)
    headline(ax, title)
    return ax.figure


# The exercises' checks


@exercise("a group of one or two has only one choice: all of its tiles are real.")
def check_ways(ways: Answer) -> str:
    for jokers in 0, 2, 8:
        attempted(answer := ways([4, 1, 1, 2, 3, 3], jokers))
        expect_number(answer, card().counts().loc["Weathervane", jokers], 0)
    return "That is the library's count for Weathervane, with any number of jokers."


@exercise("the jokers that are held, minus the gaps in big groups, but never below 0.")
def check_idle(idle: Answer) -> str:
    cases = {"2m 2m 3m J J J": 1, "2m 2m 2m 2m 3m J J": 2, "2m 3m 3m J": 0}
    for tiles, right in cases.items():
        attempted(answer := idle(tiles, {"2m": 4, "3m": 2}))
        expect(answer == right, f"For {tiles}, toward 2222m 33m, it gave {answer}.")
    return "An idle joker is a sign that another line may suit the hand better."


@exercise("a joker may stand only in a group of three or more.")
def check_line(mine: Answer) -> str:
    expect(isinstance(mine, Card), "Give the card that card(path) returns.")
    counts = mine.counts().iloc[0]
    expect(counts[0] == counts[8], f"Jokers raise its count from {counts[0]:,} to {counts[8]:,}.")
    return f"It has {counts[0]:,} hands, whatever the jokers."
