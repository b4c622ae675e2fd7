"""Chapter 7: what each discard is worth to a hand that is played alone."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from mjbook.exercises import Answer, attempted, exercise, expect, expect_number
from mjlab import Hand, advise, ruleset
from mjlab.hands.tiles import kind
from mjlab.rules.rulesets import SHIPPED
from mjlab.show import (
    BLUE,
    MARKERS,
    SKY,
    Explorer,
    TilePicker,
    draw_tiles,
    figure_for,
    headline,
    label_in_percent,
    menu,
    panels,
    slider,
    styled,
    text,
)

TITLES = {"win": "Chance to win", "gain": "Expected gain"}
TURNS = 18


def _written(column: str, value: float) -> str:
    if column == "win":
        return f"{value:.1%}"
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}"


@styled
def plot_discards(advice: Any, *, figure: Figure | None = None) -> Figure:
    """A bar for each row of the advice, in the order of the hand. Each chart's tallest is dark."""
    frame, held = advice.frame, advice.position.hand
    names = sorted(frame.index, key=lambda name: (name.startswith("kong"), kind(name[-2:])))
    result = f"{frame.win.idxmax()} wins most often, and {frame.gain.idxmax()} gains the most"
    alt = f"Of the discards from {held}, {result}."
    figure = figure_for(figure, alt, frame.loc[names, list(TITLES)], height=4.8)
    headline(figure, f"With {advice.draws} to draw, discarding {result}")
    *axes, row = figure.subplots(3, height_ratios=[3, 3, 1.5])
    places, width = np.arange(len(names)), 0.05 * len(names)
    for ax, column in zip(axes, TITLES):
        values = frame.loc[names, column]
        colours = np.where(np.isclose(values, values.max()), BLUE, SKY)
        bars = ax.bar(places, values, 0.7, color=colours)
        ax.bar_label(bars, [_written(column, value) for value in values], size="x-small")
        ax.set(title=TITLES[column], xticks=[], yticks=[], ylim=(0, 1.25 * values.max() or 1))
        ax.spines["left"].set_visible(False)
    draw_tiles(row, [name[-2:] for name in names], places, 0, width=width)
    for place, name in enumerate(names):
        if name.startswith("kong"):
            row.text(place, -0.75 * width, "kong", ha="center", va="top", size="small")
    row.set(ylim=(-0.75 * width, 0.75 * width))
    row.set_axis_off()
    for ax in (*axes, row):
        ax.set_xlim(-0.5, len(names) - 0.5)
    return figure


@styled
def plot_draws(
    chances: pd.DataFrame, gains: pd.DataFrame, title: str, *, figure: Figure | None = None
) -> Figure:
    """Each frame has a row for each number of draws, and a column for each discard."""
    numbers = pd.concat({"win": chances, "gain": gains}, names=["measure", "draws"])
    figure = figure_for(figure, title, numbers, height=4.2)
    headline(figure, title)
    axes = panels(figure, 2)
    for ax, frame, label in zip(axes, (chances, gains), TITLES.values()):
        for name, marker in zip(frame, MARKERS):
            ax.plot(frame[name], marker=marker, label=f"Discard {name}")
        ax.set(title=label, xlabel="Draws left", xticks=frame.index[::2])
    label_in_percent(axes[0].yaxis)
    axes[0].legend(frameon=True)
    return figure


def explore_value(start: str | Hand) -> Explorer:
    """Any hand's discards, by turn, rule set and aim."""
    picker, dora = TilePicker("Hand", str(start)), text("Dora indicators", "", 200)

    def answer(hand: str, turn: int, rules: str, objective: str, indicators: str) -> Any:
        size = 3 * ruleset(rules).settings["sets"] + 2
        if missing := size - len(picker.loose) - 3 * len(picker.melds):
            fix = f"Add {missing}" if missing > 0 else f"Remove {-missing}"
            return f"{fix}: under these rules you discard from {size} tiles."
        dora.disabled = not ruleset(rules).settings["wall.dora"]
        indicators = "" if dora.disabled else indicators
        advice = advise(hand, rules, draws=TURNS - turn, indicators=indicators, objective=objective)
        return [plot_discards(advice), advice]

    return Explorer(
        answer,
        hand=picker,
        turn=slider("Turn", range(1, TURNS), 6),
        rules=menu("Rules", [(ruleset(name).name, name) for name in SHIPPED], "riichi"),
        objective=menu("Aim", [("Expected gain", "gain"), ("Chance to win", "win")], "gain"),
        indicators=dora,
    )


# The exercises' checks


@exercise("find the chance that every draw misses; each miss leaves one tile fewer unseen.")
def check_ready_chance(chance: Callable[[int, int, int], Any]) -> str:
    for held, outs in ("123456789m 23p 55s 1z", 8), ("123456789m 13p 55s 1z", 4):
        for draws in 1, 2, 12:
            attempted(answer := chance(outs, 122, draws))
            right = advise(held, draws=draws, objective="win", exchanges=0).frame.win["1z"]
            mistakes = {
                1 - (1 - outs / 122) ** draws: "Each miss leaves one tile fewer unseen.",
                draws * outs / 122: "That is the mean number of outs drawn.",
                1 - right: "That is the chance that every draw misses.",
            }
            expect_number(answer, right, mistakes=mistakes)
    return "That is what advise gives a ready hand with exchanges=0."


@exercise("compare advise(hand, draws=n).best for n from 1 to 17.")
def check_flip(hand: Answer, few: Answer, many: Answer) -> str:
    frames = [advise(hand, draws=draws).frame for draws in (few, many)]
    first, second = (frame.index[0] for frame in frames)
    expect(first != second, f"{first} is best both times.")
    for frame in frames:
        expect(frame.gain[first] != frame.gain[second], f"{first} and {second} tie.")
    return f"With {few} left it discards {first}, and with {many}, {second}."


@exercise("look for a ready hand with a narrow wait beside a long run, which many tiles widen.")
def check_exchange(hand: Answer) -> str:
    without, with_one = (
        advise(hand, draws=12, objective="win", exchanges=n).frame.win.max() for n in (0, 1)
    )
    change = f"One exchange takes it from {without:.1%} to {with_one:.1%}."
    expect(with_one - without >= 0.15, change)
    return change


@exercise("MCR wants 8 points for a win; try a hand that is ready with a cheap wait.")
def check_split(hand: Answer) -> str:
    riichi, mcr = (advise(hand, name, draws=12, objective="win") for name in ("riichi", "mcr"))
    gap = mcr.frame.win.max() - mcr.frame.win[riichi.frame.index[0]]
    expect(gap > 0.01, f"{riichi.frame.index[0]} is best, or nearly, under both.")
    return f"Riichi discards {riichi.frame.index[0]}, and MCR {mcr.frame.index[0]}."
