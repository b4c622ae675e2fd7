"""Chapter 14: a player's decisions beside the advice."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import pandas as pd

from mjbook.exercises import Answer, exercise, expect_number
from mjlab import read_games, review
from mjlab.show import Explorer, menu, plot_position


class Unreadable(ValueError):
    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of a traceback, since the fault is not in the code."""
        return [str(self)]


def open_review(path: str, player: str | None) -> Any:
    """The review of up to twenty hands of a record."""
    try:
        games = read_games(path)
        print(games, games.players.head(10).to_string(), sep="\n")
        return review(games, player, most=20)
    except ValueError as error:
        raise Unreadable(error) from None


def explore_review(review: Any) -> Explorer:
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
            words += f". The advice is {one.advised}, better by {cost:,}."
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


# The exercises' checks


@exercise("group the frame by hand, and take the largest cost in each.")
def check_once_a_hand(review: Any, total: Answer) -> str:
    costs = review.frame.cost
    right = costs.groupby(review.frame.hand).max().sum()
    mistakes = {costs.sum(): "That counts every decision.", costs.max(): "That is one hand's."}
    expect_number(total, right, 0.005, mistakes)
    return f"That is {right / costs.sum():.0%} of the sum of all the costs."


@exercise("advice.value_of(move) has a deal_in, as it has an ev.")
def check_extra_risk(review: Any, extra_risk: Callable[[Any], Answer]) -> str:
    for row in review.frame.cost.nlargest(3).index:
        one = review.decision(row)
        played, advised = (one.advice.value_of(move).deal_in for move in (one.played, one.advised))
        mistakes = {advised - played: "Subtract the other way.", played: "Take off the advised."}
        expect_number(extra_risk(one), played - advised, mistakes=mistakes)
    return (
        "A costly move with extra risk was too aggressive. One with less may have been too timid."
    )


@exercise("add up the costs by hand; the margin is 1.96 standard deviations ÷ √hands.")
def check_margin(review: Any, margin: Answer) -> str:
    costs = review.frame.groupby("hand").cost.sum()
    mistakes = {
        costs.sem(): "That is one standard error.",
        1.96 * costs.std(): "That is the spread of single hands, and not of their mean.",
        1.96 * review.frame.cost.sem(): "That is for one decision, and not for a hand.",
    }
    expect_number(margin, 1.96 * costs.sem(), 0.05, mistakes)
    return f"These decisions cost {costs.mean():,.0f} ± {1.96 * costs.sem():,.0f} points a hand."
