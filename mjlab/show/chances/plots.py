"""Figures of the kong and pung experiment."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from mjlab.chances.experiment import exact_chances, simulate_chances
from mjlab.chances.published import full_run, published_table
from mjlab.chances.result import EVENTS, Chances, SimulatedChances, one_in_text
from mjlab.hands.tiles import KINDS
from mjlab.runs.intervals import Z
from mjlab.show.explorer import Explorer, slider, text
from mjlab.show.style import (
    BLUE,
    INK,
    ORANGE,
    RED,
    SKY,
    Picture,
    in_words,
    label_in_percent,
    label_in_words,
    styled,
)


@styled
def plot_chances(result: Chances) -> Picture:
    """Any kong and any pung: the exact shares as bars, and a simulation's as points."""
    title = f"Chances in a hand of {result.turns} turn{'s' * (result.turns != 1)}"
    if isinstance(result, SimulatedChances):
        title += f": {result.deals:,} deal{'s' * (result.deals != 1)}, seed {result.seed}"
    picture = Picture(f"{title}. Bars of the share of hands by number of chances.", layout="none")
    picture.suptitle(title)
    # Fixed margins: fitting them would double the time that the explorer takes.
    margins = {"left": 0.09, "right": 0.99, "bottom": 0.13, "top": 0.88, "wspace": 0.16}
    axes = picture.subplots(1, 2, width_ratios=(2, 3), gridspec_kw=margins)
    exact = exact_chances(turns=result.turns).frame
    for ax, event, rows in zip(axes, ("any_kong", "any_pung"), (6, 12)):
        ax.bar(range(rows), exact[event][:rows], color=SKY, label="exact")
        if isinstance(result, SimulatedChances):
            share, low, high = (f[event][:rows] for f in (result.frame, *result.interval()))
            ends, label = (share - low, high - share), "simulated,\n95% interval"
            ax.errorbar(range(rows), share, ends, fmt="o", ms=5, color=INK, capsize=4, label=label)
        ax.set(xlabel=f"chances of {event.replace('_', ' ')}", xticks=range(rows))
        ax.grid(axis="x", visible=False)
        ax.locator_params("y", nbins=5)
        label_in_percent(ax.yaxis)
    axes[0].set_ylabel("share of hands")
    axes[1].legend(loc="upper right")
    return picture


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
    """Every cell of the table three ways, down to the rarest."""
    exact, run, published = exact_chances().one_in, full_run(), published_table()
    low, high = run.interval()
    picture = Picture(
        "Published, simulated and exact rarity of every cell. They agree, except for the "
        "published Any columns; only the exact values go past one hand in 14 billion.",
        10,
        6.4,
    )
    picture.suptitle("Published, simulated and exact")
    axes = picture.subplots(2, 4, sharey=True).ravel()
    for ax, event in zip([*axes[:6], axes[7]], EVENTS):
        seen = run.counts[event] > 0
        one_in = run.one_in[event][seen]
        ends = one_in - 1 / high[event][seen], 1 / low[event][seen] - one_in
        ax.axhspan(run.hands, 1e27, color="#F0F0F0", label="rarer than\none hand in\n14 billion")
        ax.plot(exact[event], color=BLUE, label="exact")
        ax.plot(published[event], "s", ms=8, mfc="none", mec=RED, mew=1.4, label="published")
        label = "simulated,\n95% interval"
        ax.errorbar(one_in.index, one_in, ends, fmt="o", ms=4, color=INK, label=label)
        ax.set(title=event.replace("_", " "), yscale="log", ylim=(0.05, 1e26))
        ax.set_yticks([1, 1e6, 1e12, 1e18, 1e24])
        ax.xaxis.set_major_locator(MaxNLocator(4, integer=True))
        label_in_words(ax.yaxis)
    axes[6].axis("off")
    axes[6].legend(*axes[0].get_legend_handles_labels(), loc="center").set_in_layout(False)
    picture.supxlabel("chances in one hand", size=13)
    picture.supylabel("one hand in ...", size=13)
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
        for turn in 18, 26, KINDS:
            share = some[event][turn]
            ax.plot(turn, share, "o", color=colour)
            ax.annotate(
                f"{share:.1%}", (turn, share), (-4, 8), textcoords="offset points", ha="right"
            )
    ax.set(xlabel="turns before the hand ends", ylabel="hands with at least one chance")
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
