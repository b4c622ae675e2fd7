"""Notebook 10: verdicts on rules of thumb, and how slowly skill shows."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from mjbook.exercises import Answer, attempted, exercise, expect, expect_number
from mjlab.game.position import Position
from mjlab.rules.rulesets import ruleset
from mjlab.runs.display import amount
from mjlab.show import style
from mjlab.show.explorer import Explorer, menu, slider
from mjlab.show.style import Picture, styled
from mjlab.studies.heuristics import HANDS, HEURISTICS
from mjlab.studies.luck import STRETCHES
from mjlab.studies.thumb import nearest
from mjlab.studies.trials import points
from mjlab.table.play import play

DRAGONS = "5z", "6z", "7z"
_LOOKS = {
    "gains": (style.BLUE, "^"),
    "costs": (style.RED, "v"),
    "no detectable difference": (style.GREY, "o"),
}


def verdicts(*rules: str) -> pd.DataFrame:
    """The stored trials of these rules of thumb, ready to read."""
    stored = HEURISTICS.load()
    frame = stored.frame.loc[list(rules)]
    columns = {
        "gain a hand": frame.gain.map(points),
        "95% interval": frame.low.map(points) + " to " + frame.high.map(points),
        "moves changed in 100": [f"{stored.changes.loc[row]:.0f}" for row in frame.index],
        "wins in 100": (100 * frame.wins).map("{:+.1f}".format),
        "deal-ins in 100": (100 * frame.deal_ins).map("{:+.1f}".format),
        "verdict": frame.verdict,
    }
    return pd.DataFrame(columns)


@styled
def plot_trials() -> Picture:
    frame = HEURISTICS.load().frame
    picture = Picture("Each rule of thumb's gain a hand, with its interval, by rule set", 11, 4.8)
    picture.suptitle("What a rule of thumb gains a hand, with 95% intervals")
    marks = {}
    for axes, rules in zip(picture.subplots(1, len(HANDS), sharey=True), HANDS):
        rows: Any = frame.xs(rules, level="rules")
        for place, row in enumerate(rows.itertuples()):
            colour, marker = _LOOKS[row.verdict]
            marks[row.verdict] = axes.errorbar(
                row.gain, -place, xerr=row.high - row.gain, color=colour, marker=marker
            )
        axes.axvline(0, color=style.INK, linewidth=1)
        axes.set_yticks(-np.arange(len(rows)), rows.index.str.replace("_", " "))
        axes.set(title=ruleset(rules).name, xlabel="Points")
    picture.legend(marks.values(), marks.keys(), loc="outside lower center", ncols=3)
    return picture


@styled
def plot_luck() -> Picture:
    luck, hands = HEURISTICS.load().luck, np.geomspace(1, 10_000, 200)
    picture = Picture("The chance that the better player is ahead rises slowly with the hands")
    axes = picture.subplots()
    for (rules, row), colour, marker in zip(luck.iterrows(), style.COLOURS, style.MARKERS):
        low, mean, high = ndtr(np.outer(row[["low", "lead", "high"]], hands**0.5) / row.spread)
        axes.fill_between(hands, low, high, color=colour, alpha=0.13, linewidth=0)
        axes.plot(hands, mean, color=colour)
        counted = [row[f"led_{n}"] for n in STRETCHES]
        axes.plot(STRETCHES, counted, marker, color=colour, label=ruleset(str(rules)).name)
    axes.axhline(0.95, color=style.GREY, linestyle=":")
    axes.set(xscale="log", xlabel="Hands played", ylabel="Balanced is ahead of a fast rival")
    axes.set_title("Skill shows slowly (marks: counted; curves: normal distribution, 95%)")
    style.label_in_words(axes.xaxis)
    style.label_in_percent(axes.yaxis)
    axes.legend(loc="upper left", bbox_to_anchor=(0, 0.85))
    return picture


def explore_luck() -> Explorer:
    luck = HEURISTICS.load().luck

    def answer(rules: str, hands: int, edge: float) -> str:
        row = luck.loc[rules]
        lead, spread = edge * row.lead * hands, row.spread * hands**0.5
        low, mean, high = ndtr(edge * row[["low", "lead", "high"]] * hands / spread)
        return (
            f"After {hands:,} hands the better player expects to lead by {amount(lead)} points, "
            f"give or take {amount(spread)}, and is ahead {mean:.1%} of the time "
            f"(95%: {low:.1%} to {high:.1%})."
        )

    edges = [("a quarter", 0.25), ("half", 0.5), ("as measured", 1.0), ("double", 2.0)]
    return Explorer(
        answer,
        rules=menu("Rules", [(ruleset(name).name, name) for name in HANDS], "riichi"),
        hands=slider("Hands", (10, 30, 100, 300, 1000, 3000, 10_000), 100),
        edge=slider("Edge", edges, 1.0),
    )


FIGURES: dict[str, Callable[[], Picture]] = {"10-trials": plot_trials, "10-luck": plot_luck}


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
    one = HEURISTICS.load().trials["fold_when_far", "riichi"]
    right = one.hands * ((one.high - one.gain) / 10) ** 2
    mistakes = {
        one.hands * (one.high - one.gain) / 10: "Halving a margin takes four times the hands.",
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


# Saved copies of the released notebook call this one.


@exercise("the lead must be 2.33 standard deviations above nothing, not 1.645.")
def check_certainty(hands: Answer) -> str:
    luck = HEURISTICS.load().luck.loc["riichi"]
    expect_number(hands, (ndtri(0.99) * luck.spread / luck.lead) ** 2, 0.02)
    return "Twice as many as for 95 times in 100."
