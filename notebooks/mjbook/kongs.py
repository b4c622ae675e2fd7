"""Chapter 1: one deal drawn as tiles, and figures of the kong and pung experiment."""

from collections.abc import Iterator, Sequence
from math import comb
from typing import Any, NamedTuple

import matplotlib as mpl
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from mjbook.exercises import Answer, exercise, expect_number
from mjlab import exact_chances, simulate_chances, walls
from mjlab.hands.tiles import KINDS, SEATS
from mjlab.show import (
    ASPECT,
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    RED,
    Explorer,
    axes_for,
    draw_tiles,
    figure_for,
    headline,
    in_words,
    label_axes,
    label_in_percent,
    label_in_words,
    menu,
    slider,
    styled,
    text,
)

_COLOURS = {
    "concealed_kong": PURPLE,
    "melded_kong": RED,
    "promoted_kong": ORANGE,
    "concealed_pung": GREEN,
    "melded_pung": BLUE,
}
_HALF = KINDS // 2  # turns in each of two blocks, so that the tiles are large enough to read
_ACROSS, _DOWN = 1.2, 1.62


class Opportunity(NamedTuple):
    event: str
    seat: int
    tile: str
    places: tuple[int, ...]  # in the wall: my copies, and the one I claim


def chances_in(wall: Sequence[str], turns: int) -> Iterator[Opportunity]:
    """Every chance of the four hands, if play ends after `turns`."""
    seen = wall[: 4 * turns]
    for tile in dict.fromkeys(seen):
        places = [place for place, name in enumerate(seen) if name == tile]
        for seat in range(4):
            mine = [place for place in places if place % 4 == seat]
            if len(mine) < 2:
                continue
            claim = [p for p in places if p not in mine and p // 4 > mine[1] // 4][:1]
            if len(mine) == 4:
                event = "concealed_kong"
            elif len(mine) == 3 and claim:
                event = "melded_kong" if claim[0] // 4 > mine[2] // 4 else "promoted_kong"
            elif len(mine) == 3:
                event = "concealed_pung"
            elif claim:
                event = "melded_pung"
            else:
                continue
            yield Opportunity(event, seat, tile, (*mine, *claim))


def _centre(place: int) -> tuple[float, float]:
    turn, seat = divmod(place, 4)
    block, column = divmod(turn, _HALF)
    return column * _ACROSS, -(seat + 4.6 * block) * _DOWN


@styled
def plot_deal(seed: int = 0, turn: int = 34, seat: str = "East", *, ax: Axes | None = None) -> Any:
    """The seed's first deal after `turn` turns, with one seat's chances so far."""
    (wall,) = walls(1, seed=seed)
    chances = [chance for chance in chances_in(wall, turn) if SEATS[chance.seat] == seat]
    title = f"After turn {turn}, {seat} has {len(chances)} chance{'s' * (len(chances) != 1)}"
    listed = "".join(f"; {c.event.replace('_', ' ')} of {c.tile}" for c in chances)
    if ax is None:
        alt, numbers = f"A deal drawn as tiles. {title}{listed}.", pd.DataFrame(chances)
        ax = figure_for(None, alt, numbers, height=5.6, layout="none").add_axes((0, 0, 1, 1))
    ax.axis("off")
    lit = {place for chance in chances for place in chance.places}
    lit |= set(range(SEATS.index(seat), 4 * turn, 4))
    names = [name if place < 4 * turn else "back" for place, name in enumerate(wall)]
    xs, ys = zip(*map(_centre, range(len(wall))))
    draw_tiles(ax, names, xs, ys, faded=[place not in lit for place in range(len(wall))])
    for place in (*range(4), *range(4 * _HALF, 4 * _HALF + 4)):
        name = SEATS[place % 4]
        weight = "bold" if name == seat else "normal"
        ax.text(-0.8, _centre(place)[1], name, ha="right", va="center", weight=weight)
    for number in range(KINDS):
        x, y = _centre(4 * number)
        now = {"color": INK, "weight": "bold"} if number == turn - 1 else {"color": GREY}
        ax.text(x, y + 0.9, str(number + 1), now, ha="center", size="x-small")
    thick = 1.4 * mpl.rcParams["lines.linewidth"]
    for row, chance in enumerate(chances):
        colour, top = _COLOURS[chance.event], 0.2 - min(1.4, 14 / len(chances)) * row
        for place in chance.places:
            x, y = _centre(place)
            corner = x - 0.54, y - ASPECT / 2 - 0.04
            ax.add_patch(Rectangle(corner, 1.08, ASPECT + 0.08, fill=False, ec=colour, lw=thick))
        draw_tiles(ax, [chance.tile], 21, top, width=0.8)
        ax.add_patch(Rectangle((21.55, top - 0.55), 0.22, 1.1, color=colour))
        ax.text(22, top, chance.event.replace("_", "\n"), va="center", size="small", linespacing=1)
    ax.text(-2.6, 2, title, size="large", weight="bold")
    ax.set(xlim=(-3, 25), ylim=(-13.2, 2.9))
    return ax.figure


def explore_deal(seed: int = 0) -> Explorer:
    return Explorer(
        plot_deal,
        turn=slider("Turn", range(KINDS + 1), 20),
        seat=menu("Seat", SEATS, "East"),
        seed=text("Seed", str(seed)),
    )


def explore_chances() -> Explorer:
    return Explorer(
        lambda deals, turns, seed: simulate_chances(deals, turns=turns, seed=seed).plot(),
        deals=slider("Deals", [(in_words(10**n), 10**n) for n in range(1, 8)], 100),
        turns=slider("Turns", range(1, KINDS + 1), KINDS),
        seed=text("Seed", "0"),
    )


@styled
def plot_published(
    published: pd.DataFrame, run: pd.DataFrame, *, figure: Figure | None = None
) -> Figure:
    """Each cell's frequency ÷ the exact one, for the cells that a thousand hands or more show.

    `published` holds "one hand in ...", and `run` is the study of the same size.
    """
    exact = exact_chances().frame
    cells = run[run.hands >= 1000].set_index(["event", "chances"])[["share", "low", "high"]]
    cells = cells.assign(published=1 / published.unstack(), exact=exact.unstack())
    title = "Five published columns match the exact chances; the two Any columns do not"
    figure = figure_for(figure, title, cells, height=6)
    headline(figure, title)
    upright = figure.bbox.height > figure.bbox.width
    axes = figure.subplots(*((4, 2) if upright else (2, 4))).ravel()
    for ax, event in zip([*axes[:6], axes[7]], exact):
        ratios = cells.loc[event].div(cells.exact[event], axis=0)
        ends = ratios.share - ratios.low, ratios.high - ratios.share
        ax.axhline(1, color=BLUE, lw=1.2, label="exact")
        ax.plot(ratios.published, "s", mfc="none", mec=RED, label="published")
        label = "our run,\n95% interval"
        ax.errorbar(ratios.index, ratios.share, ends, fmt=".", color=INK, label=label)
        ax.set(title=event.replace("_", " "), ylim=(0.93, 1.07), yticks=[0.95, 1, 1.05])
        if event.startswith("any"):
            ax.set(yscale="log", ylim=(0.003, 300), yticks=[0.01, 1, 100], facecolor="#FBF1E8")
            label_in_words(ax.yaxis)
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes[6].axis("off")
    axes[6].legend(*axes[0].get_legend_handles_labels(), loc="center").set_in_layout(False)
    figure.supxlabel("Chances in one hand", size="medium")
    figure.supylabel("Frequency ÷ the exact value", size="medium")
    return figure


@styled
def plot_turns(some: pd.DataFrame, *, ax: Axes | None = None) -> Any:
    """The share of hands with at least one chance, given a row for each number of tiles."""
    alt = (
        f"Most kong chances come late: {some.any_kong[24]:.0%} of hands have had one after 24 "
        f"tiles, and {some.any_kong[KINDS]:.0%} after all {KINDS}."
    )
    ax = axes_for(ax, alt, some[["any_pung", "any_kong"]].rename_axis("tiles"))
    headline(ax, "Most kong chances come late")
    for event, colour, line in ("any_pung", BLUE, "-"), ("any_kong", RED, "--"):
        ax.plot(some[event], line, color=colour, label=event.replace("_", " "))
        for turn in 18, 24, KINDS:
            share = some[event][turn]
            ax.plot(turn, share, "o", color=colour)
            ax.annotate(
                f"{share:.1%}", (turn, share), (-4, 8), textcoords="offset points", ha="right"
            )
    label_axes(ax, "Tiles that each player has had", "Hands with at least one chance")
    ax.set(ylim=(0, 1.13), yticks=[0, 0.25, 0.5, 0.75, 1])
    label_in_percent(ax.yaxis)
    ax.legend(loc="upper left")
    return ax.figure


# The exercises' checks


@exercise("three of the four places are among my 34, and the fourth is among the other 102.")
def check_triples(mean: Answer) -> str:
    one_kind = comb(34, 3) * 102 / comb(136, 4)
    mistakes = {
        one_kind: "That is for one kind, and there are 34.",
        KINDS * comb(34, 3) / comb(136, 3): "That lets the fourth copy be mine too.",
        KINDS * one_kind / 102: "The fourth copy has 102 places to choose from.",
    }
    expect_number(mean, KINDS * one_kind, mistakes=mistakes)
    return "It is the sum of the means for melded kongs, promoted kongs and concealed pungs."


@exercise("row 0 of exact_chances(turns=...).frame is the probability of no chance.")
def check_turn(turn: Answer) -> str:
    right = next(t for t in range(1, KINDS + 1) if exact_chances(turns=t).frame.any_pung[0] < 0.5)
    expect_number(turn, right, mistakes={right - 1: "By then just under half have had one."})
    return f"Most hands have had a pung chance by turn {right}."


@exercise("the generator's state when a shuffle begins decides the whole wall.")
def check_generator(different: Answer) -> str:
    mistakes = {
        3000: "That is all the deals. A set keeps only the different ones.",
        1024 // 135: "The numbers come round by then, but the next shuffle starts elsewhere.",
    }
    expect_number(different, 1024, 0, mistakes)
    return "Further deals would narrow the interval around whatever those walls happened to give."


@exercise("run.interval() gives two frames; look at concealed_kong, row 1, in each.")
def check_interval(seed: Answer, low: Answer, high: Answer) -> str:
    run, exact = simulate_chances(10_000, seed=seed), exact_chances().frame.concealed_kong[1]
    for given, end in zip((low, high), run.interval()):
        mistakes = {
            run.frame.concealed_kong[1]: "That is the estimate, and not an end of its interval.",
            end.concealed_kong[0]: "That is row 0, for no concealed kong.",
        }
        expect_number(given, end.concealed_kong[1], 0.002, mistakes)
    verb = "covers" if low <= exact <= high else "misses"
    return f"Tell the room: {low:.4f} to {high:.4f} {verb} the exact {exact:.4f}."
