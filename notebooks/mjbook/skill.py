"""Chapter 11: rules of thumb on trial, and how slowly skill shows."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import ndtr

from mjbook.exercises import Answer, attempted, exercise, expect, expect_number
from mjlab import Position, estimate, play, ruleset, study
from mjlab.show import (
    COLOURS,
    GREY,
    MARKERS,
    Explorer,
    axes_for,
    headline,
    label_axes,
    label_in_percent,
    label_in_words,
    menu,
    slider,
    styled,
)
from mjlab.studies.thumb import nearest

DRAGONS = "5z", "6z", "7z"


def _chances_ahead(row: pd.Series, hands: float, edge: float = 1) -> list[float]:
    """By the normal distribution: for the lead's lower bound, its mean and its upper bound."""
    return [ndtr(edge * row[end] * hands**0.5 / row.deviation) for end in ("low", "mean", "high")]


@styled
def plot_luck(
    leads: pd.DataFrame, counted: pd.DataFrame, title: str, *, ax: Axes | None = None
) -> Any:
    """The chance of being ahead, as curves from the `leads` and as marks that were `counted`.

    `leads` has a hand's `mean`, `low`, `high` and `deviation`, by rule set. `counted` has the
    `mean` share of sessions led, by rule set and length.
    """
    ax, hands = axes_for(ax, title, counted), np.geomspace(1, 10_000, 200)
    for (rules, row), colour, marker in zip(leads.iterrows(), COLOURS, MARKERS):
        low, mean, high = np.transpose([_chances_ahead(row, n) for n in hands])
        ax.fill_between(hands, low, high, color=colour, alpha=0.13, linewidth=0)
        ax.plot(hands, mean, color=colour)
        ax.plot(counted.loc[rules]["mean"], marker, color=colour, label=ruleset(rules).name)
    ax.axhline(0.95, color=GREY, linestyle=":")
    ax.set_xscale("log")
    label_axes(ax, "Hands played (marks: counted; curves: normal, 95%)", "Chance of leading")
    headline(ax, title)
    label_in_words(ax.xaxis)
    label_in_percent(ax.yaxis)
    ax.legend(loc="lower right", frameon=True)
    return ax.figure


def explore_luck(leads: pd.DataFrame) -> Explorer:
    """`leads` is as for `plot_luck`."""

    def answer(rules: str, hands: int, edge: float) -> str:
        row = leads.loc[rules]
        lead, deviation = edge * row["mean"] * hands, row.deviation * hands**0.5
        low, mean, high = _chances_ahead(row, hands, edge)
        return (
            f"After {hands:,} hands the better player expects to lead by {lead:,.0f} points, "
            f"give or take {deviation:,.0f}, and is ahead {mean:.1%} of the time "
            f"(95%: {low:.1%} to {high:.1%})."
        )

    edges = [("a quarter", 0.25), ("half", 0.5), ("as measured", 1.0), ("double", 2.0)]
    return Explorer(
        answer,
        rules=menu("Rules", [(ruleset(name).name, name) for name in leads.index], leads.index[0]),
        hands=slider("Hands", (10, 30, 100, 300, 1000, 3000, 10_000), 100),
        edge=slider("Edge", edges, 1.0),
    )


# The exercises' checks


@exercise('a suggestion such as "riichi 3z" should become "3z"; leave the others alone.')
def check_quiet(rule: Answer) -> str:
    seen: list[Position] = []
    play("riichi", seen.append, 8, workers=1)
    for position in seen:
        move, usual = rule(position), str(position.suggestion)
        attempted(move)
        right = usual.removeprefix("riichi ")
        expect((move or usual) == right, f"With {position.hand} it plays {move}, not {right}.")
    return "Now put it on trial."


@exercise("an interval narrows as the square root of the hands.")
def check_patience(hands: Answer) -> str:
    rows = study("heuristics").query("rule == 'fold_when_far' and rules == 'riichi' and has_rule")
    gain, played = estimate(rows, "gain"), rows.hands.sum()
    ratio = (gain.high - gain.mean) / 10
    right = played * ratio**2
    mistakes = {
        played * ratio: "Halving a margin takes four times the hands.",
        4 * right: "The margin is half the interval's width.",
    }
    expect_number(hands, right, 0.02, mistakes)
    return f"About {round(right, -3):,.0f} hands."


@exercise("start from honors_last, and change what counts as a tile to keep.")
def check_dragons(rule: Answer) -> str:
    seen: list[Position] = []
    play("zung_jung", seen.append, 24, workers=1)
    for position in seen:
        attempted(move := rule(position))
        usual, among = position.suggestion, nearest(position)
        others = [one.move for one in among if not (one.lone_honor and one.move in DRAGONS)]
        if others and usual not in others:
            expect(move not in (None, usual), f"With {position.hand} it lets the {usual} go.")
            expect(move not in DRAGONS or move in others, f"It throws another dragon, the {move}.")
            expect(move in others, f"With {position.hand}, {move} leaves the hand farther off.")
        elif usual not in DRAGONS:
            expect(move in (None, usual), f"With {position.hand} it plays {move}, not {usual}.")
    return 'Now try trial(keep_dragons, "zung_jung"), where a pung of dragons scores.'
