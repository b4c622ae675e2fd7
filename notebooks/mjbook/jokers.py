"""Chapter 12: hands against a card, and what jokers do to its lines."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import FancyBboxPatch
from matplotlib.ticker import LogLocator
from scipy.stats import hypergeom

from mjbook.exercises import Answer, exercise, expect, expect_number
from mjlab import card
from mjlab.american.cards import Card
from mjlab.american.lines import NAMES, in_words, rack
from mjlab.show import (
    ASPECT,
    GREEN,
    GREY,
    RED,
    Explorer,
    Picture,
    draw_tiles,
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
                ax.text(x, y - 0.75, in_words(name), size=9, ha="center", va="top")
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
        for label, rise, size in (sign, 0.15, 22), (word, -0.4, 9):
            ax.text(
                x, y + rise, label, size=size, color=colour, alpha=alpha, ha="center", va="center"
            )


@styled
def plot_hand(card: Card, hand: str, lines: int = 4) -> Picture:
    """A hand, and its nearest lines with the missing tiles faded and the jokers in place."""
    nearest = list(card.fits(hand).items())[:lines]
    said = ", ".join(f"{name} lacks {sum(fit.lacking)}" for name, fit in nearest)
    picture = Picture(f"The hand {hand} and its nearest lines: {said}.", 10, 1.3 + len(nearest))
    ax = picture.subplots()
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
                ax.text(x, y - 0.75, in_words(tile), size=9, ha="center", va="top", style="italic")
        title = name if len(name) <= 20 else f"{name[:19]}…"
        ax.text(-0.8, y, f"{title}\n{sum(fit.lacking)} missing", ha="right", va="center")
    ax.set(xlim=(-4, 13.7), ylim=(-1.9 * len(nearest) - 1.2, 1.2), aspect="equal")
    ax.set_title("The nearest lines, with missing tiles faded and each joker's part below it")
    ax.axis("off")
    return picture


def explore_hand(card: Card, hand: str) -> Explorer:
    return Explorer(
        lambda hand, lines: plot_hand(card, hand, lines),
        hand=text("Hand", hand, 640),
        lines=slider("Lines shown", range(1, 9), 3),
    )


@styled
def plot_counts(card: Card) -> Picture:
    counts = card.counts().drop("Any line").sort_values(8, kind="stable")
    alt = "Jokers multiply the hands that fit a line with kongs, and do nothing for all pairs."
    picture = Picture(alt, 10, 1.6 + 0.28 * len(counts))
    ax = picture.subplots()
    for jokers, marker, size in zip((8, 2, 0), "os^", (11, 7, 6)):
        some = counts[jokers].where(counts[jokers] > 0)
        ax.plot(some, counts.index, marker, ms=size, label=f"{jokers} jokers")
    ax.set(xscale="log", xlabel="14-tile hands that fit (no mark: none)")
    ax.set_title("Jokers lift some lines enormously, and a line of pairs not at all")
    ax.xaxis.set_major_locator(LogLocator(100))
    label_in_words(ax.xaxis)
    picture.legend(loc="outside lower center", ncols=3, reverse=True)
    return picture


# The exercises' checks


@exercise("count the deals of 13 tiles that come wholly from the 144 other tiles.")
def check_dealt(chance: Answer) -> str:
    right = hypergeom.sf(0, 152, 8, 13)
    mistakes = {
        13 * 8 / 152: "That is the mean number of jokers.",
        1 - right: "That is the chance of none.",
        1 - (144 / 152) ** 13: "Each tile dealt leaves one fewer in the wall.",
    }
    expect_number(chance, right, mistakes=mistakes)
    return "About half of all hands start with a joker."


@exercise("multiply the ways to choose each group's tiles from the four copies.")
def check_weathervane(hands: Answer) -> str:
    expect_number(hands, card().counts().loc["Weathervane", 0], 0, {23: "Multiply the ways."})
    return "The kong can be chosen in one way only, which is why jokers matter so much to it."


@exercise("a joker may stand only in a group of three or more.")
def check_line(mine: Answer) -> str:
    expect(isinstance(mine, Card), "Give the card that card(path) returns.")
    counts = mine.counts().iloc[0]
    expect(counts[0] == counts[8], f"Jokers raise its count from {counts[0]:,} to {counts[8]:,}.")
    return f"It has {counts[0]:,} hands, whatever the jokers."
