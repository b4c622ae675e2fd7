"""Notebook 14: a player's decisions beside the advice, and the danger model against their games."""

from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from scipy.stats import binom

from mjbook.exercises import Answer, attempted, exercise, expect, expect_choice, expect_number
from mjlab.balance.scales import points
from mjlab.game import events as e
from mjlab.runs.display import amount, counted
from mjlab.show.explorer import Explorer, menu
from mjlab.show.seats import plot_position
from mjlab.show.style import BLUE, GREY, Picture, styled
from mjlab.studies.calibration import DangerCheck
from mjlab.studies.review import Review, example, hands_of, review


@styled
def plot_costs(review: Review) -> Picture:
    frame, picture = review.frame, Picture(review.summary(), 10, 4)
    ax = picture.subplots()
    within = frame.groupby("hand").cumcount() + 0.5
    xs = frame.hand + within / frame.groupby("hand").hand.transform("size") - 0.5
    for hand in frame.hand.unique()[::2]:
        ax.axvspan(hand - 0.5, hand + 0.5, color="#F1F1F1", zorder=0)
    ax.vlines(xs, 0, frame.cost, color=BLUE, lw=1.2)
    ax.plot(xs, frame.cost, "o", color=BLUE, ms=3)
    ax.locator_params(axis="x", integer=True, nbins=15)
    ax.grid(False, axis="x")
    ax.margins(x=0)
    ax.set(xlabel="Hand", ylabel="Points given up, by estimate", title="Each decision, in order")
    return picture


@styled
def plot_calibration(check: DangerCheck) -> Picture:
    frame = check.calibration.query("predicted > 0 and observed > 0")  # the scales are logarithmic
    picture = Picture("The chance to deal in, as predicted and as observed.", 7, 4.8)
    ax, middle = picture.subplots(), frame.observed
    errors = np.maximum([middle - frame.low, frame.high - middle], 0)
    ends = frame.predicted.min() / 2, frame.predicted.max() * 2
    ax.plot(ends, ends, "--", color=GREY, lw=1.2, label="As predicted")
    ax.errorbar(frame.predicted, middle, errors, fmt="o", label="Observed, with 95% interval")
    ax.set(xscale="log", yscale="log", title="Would the tile have dealt in?")
    ax.set(xlabel="Predicted chance", ylabel="Share that would have")
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_formatter(lambda share, _: f"{100 * share:.6g}%")
    ax.legend()
    return picture


def explore_review(review: Review) -> Explorer:
    """It opens on the costliest decision. Back and Next run on from one hand into another."""
    frame = review.moves()

    def label(row: pd.Series) -> str:
        move = f"Turn {row.turn}: {row.played}"
        return f"{move}, cost {row.cost:,}" if row.cost else move

    def choices(hand: int) -> list[tuple[str, int]]:
        return [(label(row), at) for at, row in frame[frame.hand == hand].iterrows()]

    def answer(decision: int) -> list[Any]:
        one = review.decision(decision)
        words = f"{review.player} played {one.played}"
        if cost := frame.cost[decision]:
            # The table shows a discard's better way only, with riichi or without.
            words += f", worth {amount(one.advice.frame.ev.max() - one.cost)}"
            words += f". The advice is {one.advised}, better by {counted(cost, 'point')}."
        else:
            words += ", as advised." if one.played == one.advised else ", as good as the advice."
        return [words, plot_position(one.advice.position), one.advice]

    worst = int(frame.cost.idxmax())
    firsts = frame.drop_duplicates("hand")
    labels = [(f"{row.hand} ({row.round})", row.hand) for row in firsts.itertuples()]
    hand = menu("Hand", labels, frame.hand[worst])
    chosen = menu("Decision", choices(hand.value), worst)
    explorer = Explorer(answer, decision=chosen)

    def go(row: int) -> None:
        if row in frame.index and row != chosen.value:
            chosen.unobserve(explorer.refresh, "value")  # new options pass through other values
            chosen.options = choices(frame.hand[row])
            chosen.value = row
            hand.value = frame.hand[row]
            chosen.observe(explorer.refresh, "value")
            explorer.refresh()

    def open_hand(_: Any) -> None:
        if frame.hand[chosen.value] != hand.value:
            go(choices(hand.value)[0][1])

    hand.observe(open_hand, "value")
    buttons = [widgets.Button(description=x, layout={"width": "70px"}) for x in ("Back", "Next")]
    for button, by in zip(buttons, (-1, 1)):
        button.on_click(lambda _, by=by: go(chosen.value + by))
    # The buttons come before the menu whose width changes, so that they stay under the pointer.
    explorer.children[0].children = (*buttons, hand, chosen)
    return explorer


FIGURES = {"14-every-decision": lambda: plot_costs(review(example()))}


# The exercises' checks


@exercise("group the frame by hand, and take the largest cost in each.")
def check_once_a_hand(review: Review, total: Answer) -> str:
    costs = review.frame.cost
    right = costs.groupby(review.frame.hand).max().sum()
    mistakes = {costs.sum(): "That counts every decision.", costs.max(): "That is one hand's."}
    expect_number(total, right, 0.005, mistakes)
    return f"That is {right / costs.sum():.0%} of the sum of all the costs."


@exercise("a cost is worked out from what the seat could see.")
def check_unlucky(cause: Answer) -> str:
    mistakes = {
        "bug": "The cost is not meant to know how the hand ended.",
        "cheap": "The size of the win was hidden too, so it plays no part.",
    }
    expect_choice(cause, "unlucky", mistakes)
    return "A good decision can end badly, and a bad one well."


@exercise("binom.sf(k, n, p) is the chance of more than k.")
def check_surprise(chance: Answer) -> str:
    mistakes = {
        binom.pmf(15, 500, 0.02): "That is for exactly 15.",
        binom.sf(15, 500, 0.02): "That is for 16 or more.",
        binom.cdf(14, 500, 0.02): "That is for fewer than 15.",
    }
    expect_number(chance, binom.sf(14, 500, 0.02), 0.01, mistakes)
    return "So 500 tiles cannot tell a forecast of 2% from a truth of 3%."


# Saved copies of the released notebook call the rest.


@exercise("group the frame by hand, and add up the costs.")
def check_worst_hand(review: Review, hand: Answer) -> str:
    costs = review.frame.groupby("hand").cost.sum()
    expect(hand == costs.idxmax(), f"Another hand cost more than hand {hand}.")
    return f"Its decisions add up to {costs.max():,.0f} points."


@exercise("look for 'wins on' in the words of each hand's last step.")
def check_deal_ins(games: Answer, count: Answer) -> str:
    hands = hands_of(games)
    expect_number(count, sum(any(game.events(e.WON)[:, 3] >= 0) for game in hands), 0)
    return f"That is {count / len(hands):.0%} of the hands."


@exercise("N is wins / shown, and F is 2 to the power log10(N).")
def check_price(price: Answer) -> str:
    for shown, wins in (1, 10), (3, 3000), (40, 70):
        attempted(answer := price(shown, wins))
        expect_number(answer, points(wins / shown))
    return "Ten times as rare is worth twice as much."
