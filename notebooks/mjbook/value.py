"""Notebook 07: what each discard is worth, and the model beside play."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from mjbook.exercises import Answer, attempted, exercise, expect, expect_number
from mjlab.decisions.advice.advising import advise
from mjlab.decisions.advice.verdict import Advice
from mjlab.hands.tiles import in_order
from mjlab.rules.rulesets import ruleset
from mjlab.runs.display import amount, counted
from mjlab.runs.intervals import Z
from mjlab.show.explorer import Explorer, menu, slider, text
from mjlab.show.picker import TilePicker
from mjlab.show.style import (
    BLUE,
    GREY,
    INK,
    MARKERS,
    ORANGE,
    SKY,
    Picture,
    label_in_percent,
    styled,
)
from mjlab.show.tiles import draw_tiles
from mjlab.studies.solo import PUBLISHED_HANDS, PUBLISHED_WINS, SOLO, Solo

TITLES = {"ready": "Chance to be ready", "win": "Chance to win", "gain": "Expected gain"}


def _written(column: str, value: float) -> str:
    return amount(value) if column == "gain" else f"{value:.1%}"


@styled
def plot_discards(advice: Advice) -> Picture:
    frame, held = advice.frame, advice.position.hand
    kongs = [name for name in frame.index if name.startswith("kong")]
    names = [*in_order(frame.index.drop(kongs)), *kongs]
    picture = Picture(f"The value of each discard from {held}. {advice.explain()}", 10, 4.8)
    picture.suptitle(f"{held}, {counted(advice.draws, 'draw')} left")
    *axes, row = picture.subplots(3, height_ratios=[3, 3, 1.5])
    places, width = np.arange(len(names)), 0.05 * len(names)
    colours = [BLUE if name == frame.index[0] else SKY for name in names]
    for ax, column in zip(axes, ("win", "gain")):
        values = frame.loc[names, column]
        bars = ax.bar(places, values, 0.7, color=colours)
        labels = ax.bar_label(bars, [_written(column, value) for value in values], size=11)
        labels[names.index(frame.index[0])].set_weight("bold")
        ax.set(title=TITLES[column], xticks=[], yticks=[], ylim=(0, 1.2 * values.max() or 1))
        ax.spines["left"].set_visible(False)
    draw_tiles(row, [name[-2:] for name in names], places, 0, width=width)
    for name in kongs:
        row.text(names.index(name), -0.75 * width, "kong", ha="center", va="top", size=11)
    row.set(ylim=(-0.75 * width, 0.75 * width))
    row.set_axis_off()
    for ax in (*axes, row):
        ax.set_xlim(-0.5, len(names) - 0.5)
    return picture


@styled
def plot_draws(hand: str, discards: Sequence[str], most: int = 17) -> Picture:
    """Each panel plays on for its own column."""
    picture = Picture(f"Discarding {' or '.join(discards)} from {hand}, by draws left", 10, 4)
    draws = range(1, most + 1)
    for ax, column in zip(picture.subplots(1, 2), ("win", "gain")):
        found = pd.DataFrame(advise(hand, draws=n, objective=column).frame[column] for n in draws)
        for name, marker in zip(discards, MARKERS):
            ax.plot(draws, found[name], marker=marker, markersize=5, label=f"Discard {name}")
        ax.set(title=f"{TITLES[column]}, playing for it", xlabel="Draws left", xticks=draws[::2])
    label_in_percent(picture.axes[0].yaxis)
    picture.axes[0].legend()
    return picture


def beside(solo: Solo, turn: int = 1) -> pd.DataFrame:
    """Predicted and played by shanten, written out with 95% margins. Small groups are left out."""
    found = solo.calibration(turn)
    found = found[found["hands"] >= 50]
    found = found.drop("all") if found["hands"].nunique() == 1 else found
    cells = {("hands", ""): found["hands"].tolist()}
    for column in TITLES:
        said, played, error = found[column].to_numpy().T
        cells[column, "predicted"] = [_written(column, value) for value in said]
        cells[column, "played"] = [
            _written(column, value) + (f" ± {_written(column, margin)}" if margin else "")
            for value, margin in zip(played, Z * error)
        ]
    return pd.DataFrame(cells, found.index)


@styled
def plot_calibration(solo: Solo, turns: Sequence[int] = (1, 9)) -> Picture:
    picture = Picture("Predicted and played chances and gain, by turn and shanten", 10, 6)
    picture.suptitle("The advice's predictions beside what came of them")
    rows = picture.subplots(len(turns), 3, sharex=True, squeeze=False)
    for axes, turn in zip(rows, turns):
        found = solo.calibration(turn).drop("all")
        found = found[found["hands"] >= 50]
        places = found.index.astype(int)
        axes[0].set_ylabel(f"From turn {turn}")
        for ax, column in zip(axes, TITLES):
            said, played, error = found[column].to_numpy().T
            ax.bar(places, said, 0.7, color=SKY, label="Predicted")
            ax.errorbar(places, played, Z * error, fmt="o", color=INK, label="Played, 95%")
            ax.set(title=TITLES[column] * (turn == turns[0]), xticks=range(6))
            if column != "gain":
                label_in_percent(ax.yaxis)
    rows[-1, 1].set_xlabel("Shanten at that turn (0 is ready)")
    rows[-1, 2].legend()
    return picture


@styled
def plot_solo(solo: Solo) -> Picture:
    picture = Picture(f"Hands won by each turn, beside the published figures. {solo}", 9, 4.6)
    picture.suptitle("Played alone, with no calls")
    ax, wins = picture.subplots(), solo.wins
    ax.fill_between(wins.index, wins.low, wins.high, color=GREY, alpha=0.25, linewidth=0)
    ax.plot(wins.rate, label=f"Playing to win: {solo.hands:,} hands, with its 95% band")
    shares = [won / PUBLISHED_HANDS for won in PUBLISHED_WINS.values()]
    label = f"Published, playing for score: {PUBLISHED_HANDS:,} hands"
    ax.plot(list(PUBLISHED_WINS), shares, "s", color=ORANGE, label=label)
    ax.set(xlabel="Turn", ylabel="Hands won so far", xticks=[1, *range(3, 19, 3)])
    ax.set_yticks(np.arange(0, wins.high.max() + 0.01, 0.05))
    label_in_percent(ax.yaxis)
    ax.legend()
    return picture


EXAMPLE = "12345689m 67p 2399s"
RULES = ("riichi", "zung_jung", "mcr", "hong_kong", "qingzhang", "classical", "taiwanese")
TURNS = 18


def explore_value(hand: str = EXAMPLE) -> Explorer:
    picker = TilePicker("Hand", hand)

    def answer(hand: str, turn: int, rules: str, objective: str, indicators: str) -> Any:
        size = 3 * int(ruleset(rules).record["sets"]) + 2
        if missing := size - picker.size:
            mend = f"Add {missing}" if missing > 0 else f"Remove {-missing}"
            return f"{mend}: under these rules you discard from {size} tiles."
        advice = advise(hand, rules, draws=TURNS - turn, indicators=indicators, objective=objective)
        return [plot_discards(advice), advice]

    return Explorer(
        answer,
        hand=picker,
        turn=slider("Turn", range(1, TURNS), 6),
        rules=menu("Rules", [(ruleset(name).name, name) for name in RULES], "riichi"),
        objective=menu("Aim", [("Expected gain", "gain"), ("Chance to win", "win")], "gain"),
        indicators=text("Dora indicators", "", 200),
    )


FIGURES = {
    "07-every-discard": lambda: plot_discards(advise(EXAMPLE, draws=12)),
    "07-predicted-and-played": lambda: plot_calibration(SOLO.load()),
    "07-played-alone": lambda: plot_solo(SOLO.load()),
}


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
