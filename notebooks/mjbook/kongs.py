"""Notebook 01: figures of the kong and pung experiment, and one deal drawn as tiles."""

from collections.abc import Callable, Sequence
from math import comb
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from mjbook.deal import chances_in
from mjbook.exercises import Answer, attempted, exercise, expect, expect_number
from mjbook.published import FOUR_OR_MORE, full_run, published_table  # noqa: F401 (for the notebook)
from mjlab.chances.experiment import exact_chances, simulate_chances, walls
from mjlab.chances.result import EVENTS, SimulatedChances, one_in_text
from mjlab.hands.tiles import KINDS, NAMES, SEATS
from mjlab.runs.display import counted
from mjlab.runs.inputs import whole_number
from mjlab.runs.intervals import Z
from mjlab.show.explorer import Explorer, menu, slider, text
from mjlab.show.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PURPLE,
    RED,
    Picture,
    in_words,
    label_in_percent,
    label_in_words,
    styled,
)
from mjlab.show.tiles import ASPECT, draw_tiles


def explore_chances() -> Explorer:
    return Explorer(
        lambda deals, turns, seed: plot_chances(simulate_chances(deals, turns=turns, seed=seed)),
        deals=slider("Deals", [(in_words(10**n), 10**n) for n in range(1, 8)], 100),
        turns=slider("Turns", range(1, KINDS + 1), KINDS),
        seed=text("Seed", "0"),
    )


@styled
def plot_convergence(runs: Sequence[SimulatedChances]) -> Picture:
    """How the estimate for one concealed kong closes in on the exact value."""
    exact = exact_chances().frame.concealed_kong[1]
    deals = [run.deals for run in runs]
    share, low, high = np.array(
        [[f.concealed_kong[1] for f in (run.frame, *run.interval())] for run in runs]
    ).T
    picture = Picture("The estimate nears the exact value, and its margin shrinks, as deals grow.")
    picture.suptitle("One concealed kong: a hundred times the deals for one more digit")
    left, right = picture.subplots(1, 2)
    left.axhline(exact, color=ORANGE, label="exact")
    ends = share - low, high - share
    left.errorbar(deals, share, ends, fmt="o", capsize=4, label="simulated, 95% interval")
    left.set_ylabel("share of hands")
    right.plot(deals, (high - low) / 2, label="95% margin")
    right.plot(deals, abs(share - exact), "s", color=RED, label="actual error")
    right.set(yscale="log", ylabel="distance from the exact share")
    label_in_words(right.yaxis)
    for ax in left, right:
        ax.set(xscale="log", xlabel="deals", xticks=[1e3, 1e6, 1e9])
        label_in_words(ax.xaxis)
        label_in_percent(ax.yaxis)
        ax.legend()
    return picture


def side_by_side(event: str) -> pd.DataFrame:
    """One hand in ..., for one column: published, simulated and exact."""
    run = full_run()
    low, high = run.interval()
    columns = {
        "published": published_table()[event],
        "simulated": run.one_in[event],
        "95% interval from": 1 / high[event],
        "to": 1 / low[event],
        "exact": exact_chances().one_in[event],
    }
    table = pd.DataFrame(columns)
    return table[np.isfinite(table.exact)].map(one_in_text).rename_axis(columns="one hand in")


@styled
def plot_published() -> Picture:
    """Each cell's frequency ÷ the exact one, for the cells that a thousand hands or more show."""
    exact, run, published = exact_chances().frame, full_run(), 1 / published_table()
    low, high = run.interval()
    picture = Picture(
        "Published and simulated frequencies ÷ the exact ones. The five simulated columns agree; "
        "the two published Any columns do not.",
        10,
        6,
    )
    picture.suptitle("Frequency ÷ the exact value (the two Any panels have their own scale)")
    axes = picture.subplots(2, 4).ravel()
    for ax, event in zip([*axes[:6], axes[7]], EVENTS):
        rows = exact.index[run.counts[event] >= 1000]
        truth, ours = exact[event][rows], run.frame[event][rows]
        ends = (ours - low[event][rows]) / truth, (high[event][rows] - ours) / truth
        ratios = published[event].reindex(rows) / truth
        ax.axhline(1, color=BLUE, lw=1.2, label="exact")
        ax.plot(ratios, "s", ms=8, mfc="none", mec=RED, mew=1.4, label="published")
        label = "our run,\n95% interval"
        ax.errorbar(rows, ours / truth, ends, fmt="o", ms=4, color=INK, label=label)
        ax.set(title=event.replace("_", " "), ylim=(0.93, 1.07), yticks=[0.95, 1, 1.05])
        if event.startswith("any"):
            ax.set(yscale="log", ylim=(0.003, 300), yticks=[0.01, 1, 100], facecolor="#FBF1E8")
            label_in_words(ax.yaxis)
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes[6].axis("off")
    axes[6].legend(*axes[0].get_legend_handles_labels(), loc="center").set_in_layout(False)
    picture.supxlabel("chances in one hand", size=13)
    return picture


@styled
def plot_turns() -> Picture:
    """The exact share of hands with at least one chance, as the hand goes on."""
    turns = range(1, KINDS + 1)
    some = 1 - pd.DataFrame([exact_chances(turns=turn).frame.loc[0] for turn in turns], turns)
    picture = Picture("The share of hands with a kong or pung chance rises with each turn.")
    picture.suptitle("Most kong chances come late")
    ax = picture.subplots()
    for event, colour, line in ("any_pung", BLUE, "-"), ("any_kong", RED, "--"):
        ax.plot(some[event], line, color=colour, label=event.replace("_", " "))
        for turn in 18, 24, KINDS:
            share = some[event][turn]
            ax.plot(turn, share, "o", color=colour)
            ax.annotate(
                f"{share:.1%}", (turn, share), (-4, 8), textcoords="offset points", ha="right"
            )
    ax.set(xlabel="tiles that each player has had", ylabel="hands with at least one chance")
    ax.set_ylim(0, 1.1)
    label_in_percent(ax.yaxis)
    ax.legend(loc="upper left")
    return picture


@styled
def plot_repeating(hits: dict[str, Sequence[int]], exact: float) -> Picture:
    """Running shares, from each generator's number of hands a deal that show some event."""
    picture = Picture("A short-period generator settles on a wrong value; a good one does not.")
    picture.suptitle("A generator that repeats settles on the wrong answer")
    ax = picture.subplots()
    for (name, hands), colour, line in zip(hits.items(), (RED, BLUE), ("-", "--")):
        shares = pd.Series(np.array(hands) / 4, range(1, len(hands) + 1)).expanding(100)
        share, margin = shares.mean(), Z * shares.sem()
        ax.plot(share, line, color=colour, label=name, lw=1.8)
        ax.fill_between(share.index, share - margin, share + margin, color=colour, alpha=0.15, lw=0)
    ax.axhline(exact, color=INK, lw=1.2, label="exact")
    ax.set(xlabel="deals so far", ylabel="share of hands, with 95% interval")
    ax.set_ylim(exact - 0.035, exact + 0.035)
    label_in_words(ax.xaxis)
    label_in_percent(ax.yaxis)
    ax.legend(ncols=3, loc="upper right")
    return picture


_COLOURS = {
    "concealed_kong": PURPLE,
    "melded_kong": RED,
    "promoted_kong": ORANGE,
    "concealed_pung": GREEN,
    "melded_pung": BLUE,
}
_HALF = KINDS // 2  # turns in each of two blocks, so that the tiles are large enough to read
_ACROSS, _DOWN = 1.2, 1.62


def _centre(place: int) -> tuple[float, float]:
    turn, seat = divmod(place, 4)
    block, column = divmod(turn, _HALF)
    return column * _ACROSS, -(seat + 4.6 * block) * _DOWN


@styled
def plot_deal(seed: int = 0, turn: int = 34, seat: str = "East") -> Picture:
    """The seed's first deal after `turn` turns, with one seat's chances so far."""
    (wall,) = walls(1, seed=seed)
    turn = whole_number(turn, "turn", 0, KINDS)
    if seat not in SEATS:
        raise ValueError(f"seat must be one of {', '.join(SEATS)}, not {seat!r}")
    chances = [chance for chance in chances_in(wall, turn) if SEATS[chance.seat] == seat]
    title = f"After turn {turn}, {seat} has {counted(len(chances), 'chance')}"
    listed = "".join(f"; {c.event.replace('_', ' ')} of {c.tile}" for c in chances)
    picture = Picture(f"A deal drawn as tiles. {title}{listed}.", 10, 5.6, layout="none")
    ax = picture.add_axes((0, 0, 1, 1))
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
        ax.text(x, y + 0.9, str(number + 1), now, ha="center", size=10)
    for row, chance in enumerate(chances):
        colour, top = _COLOURS[chance.event], 0.2 - min(1.4, 14 / len(chances)) * row
        for place in chance.places:
            x, y = _centre(place)
            corner = x - 0.54, y - ASPECT / 2 - 0.04
            ax.add_patch(Rectangle(corner, 1.08, ASPECT + 0.08, fill=False, ec=colour, lw=3))
        draw_tiles(ax, [chance.tile], 21, top, width=0.8)
        ax.add_patch(Rectangle((21.55, top - 0.55), 0.22, 1.1, color=colour))
        ax.text(22, top, chance.event.replace("_", "\n"), va="center", size=11, linespacing=1)
    ax.text(-2.6, 2, title, size=15, weight="bold")
    ax.set(xlim=(-3, 25), ylim=(-13.2, 2.9))
    return picture


def explore_deal(seed: int = 0) -> Explorer:
    return Explorer(
        plot_deal,
        turn=slider("Turn", range(KINDS + 1), 20),
        seat=menu("Seat", SEATS, "East"),
        seed=text("Seed", str(seed)),
    )


FIGURES = {
    "01-one-deal": lambda: plot_deal(seed=4933),
    "01-chances": lambda: plot_chances(simulate_chances(1000)),
    "01-convergence": lambda: plot_convergence(
        [*(simulate_chances(10**n, seed=n) for n in range(2, 8)), full_run()]
    ),
    "01-published-simulated-exact": plot_published,
    "01-chances-by-turn": plot_turns,
}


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


@exercise("seat s holds wall[s::4]; count the kinds that it has exactly twice.")
def check_pairs(pairs: Callable[[Sequence[str], int], Any]) -> str:
    for wall in walls(5):
        for seat in range(4):
            answer, right = pairs(wall, seat), [*map(wall[seat::4].count, NAMES)].count(2)
            attempted(answer)
            expect(answer == right, f"A hand with {right} pairs got {answer!r}.")
    return "Try it on more walls: what share of pairs become a melded pung?"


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


# Saved copies of the released notebook call these two.


@exercise("the four copies of a kind take 4 of 136 places, 34 places are mine, and means add.")
def check_mean(mean: Answer) -> str:
    right = KINDS * comb(34, 4) / comb(136, 4)
    expect_number(mean, right)
    return f"A hand has {right:.6f} concealed kongs on average."


@exercise("low, high = run.interval() gives two frames; look at concealed_kong, row 1, in each.")
def check_cover(seed: Answer, covers: Answer) -> str:
    low, high = (end.concealed_kong[1] for end in simulate_chances(10_000, seed=seed).interval())
    exact = exact_chances().frame.concealed_kong[1]
    right = low <= exact <= high
    expect(covers == right, f"Your interval is {low:.5f} to {high:.5f}; exact is {exact:.5f}.")
    return f"Tell the room that your interval {'covers' if right else 'misses'} the exact value."
