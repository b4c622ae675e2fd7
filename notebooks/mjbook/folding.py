"""Chapter 9: a family of hands that face a riichi, and what pushing them gains."""

import itertools
from collections.abc import Callable
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from mjbook.exercises import Answer, exercise, expect, expect_number
from mjlab import Position, advise, position
from mjlab.hands.tiles import SEATS
from mjlab.show import (
    GREY,
    INK,
    ORANGE,
    SKY,
    figure_for,
    headline,
    label_axes,
    panels,
    styled,
)

# No hand has a yaku but riichi. Each lets a 4m go to push, and has a safe 9s to fold with.
HANDS = {
    "two-sided wait": "4999m 345789p 3499s",
    "closed wait": "4999m 345789p 2499s",
    "one from ready": "4999m 345788p 3499s",
}
INDICATORS = {1: "3z", 2: "2p", 3: "8s", 4: "8m", 5: "8m"}  # by han; the fifth is a red five
# Our seat, the first to declare, the second if there are two, and one who never does.
SEATINGS = {
    "as dealer": ("East", "West", "North", "South"),
    "no dealer": ("South", "West", "North", "East"),
    "against the dealer": ("South", "East", "West", "North"),
}
# Every seat needs a river, since its length tells how far on that hand is.
_OURS = "4z 1m 1m 7z 1s 6z 1p 5z 2z 1z 4z"
_DECLARERS = "9s 1z 8p 2z 1p 5z 2m 6z 8m 7z 8s 3m", "9s 3z 8p 4z 1s 1z 2z 1p 5z 6z 7z"
_BYSTANDERS = "1z 3z 1s 6z 2z 8m 5z 8s 2m 3m 6z", "3z 4z 2z 1z 1m 7z 8s 8m 2m 1s 2p 7s"
TURNS = range(3, 12)

# The least han to push, for each seating: chienshyong/houou-statistics, "Cheat Sheet.pdf".
# It names no turn for ready hands, so we take the eighth.
_LEAST_HAN = {
    ("two-sided wait", 8, 1): (1, 1, 2),
    ("closed wait", 8, 1): (1, 2, 3),
    ("two-sided wait", 8, 2): (1, 2, 3),
    ("closed wait", 8, 2): (2, 4, 5),
    ("one from ready", 5, 1): (None, 3, None),
    ("one from ready", 8, 1): (None, 4, None),
}
PUBLISHED = {
    (shape, turn, seating, riichi): han
    for (shape, turn, riichi), listed in _LEAST_HAN.items()
    for seating, han in zip(SEATINGS, listed)
    if han
}


def facing(
    han: int, shape: str, turn: int = 8, seating: str = "no dealer", riichi: int = 1
) -> Position:
    """Our first draw after one or two others declare. The hand is worth `han` with its riichi."""
    given = han, shape, turn, seating, riichi
    choices: list[Any] = [INDICATORS, HANDS, TURNS, SEATINGS, (1, 2)]
    for value, known in zip(given, choices):
        if value not in known:
            raise ValueError(f"{value!r} is not one of {list(known)}")
    seat, *others = SEATINGS[seating]
    declarers = others[:riichi]
    rivers = dict(zip([seat, *others], [_OURS, *_DECLARERS[:riichi], *_BYSTANDERS[riichi - 1 :]]))
    order = [*SEATS] * turn
    declared = len(order) - 4 + SEATS.index(declarers[-1])
    order += SEATS
    so_far = order[: order.index(seat, declared)]
    return position(
        HANDS[shape].replace("345", "340") if han == 5 else HANDS[shape],
        seat=seat,
        indicators=INDICATORS[han],
        rivers={who: " ".join(rivers[who].split()[: so_far.count(who)]) for who in SEATS},
        riichi=dict.fromkeys(declarers, turn),
        drawn="4m",
    )


@styled
def plot_leads(
    model: pd.Series, played: pd.DataFrame, title: str, *, figure: Figure | None = None
) -> Figure:
    """Pushing's lead over folding on the eighth turn. Both are indexed by shape and han."""
    numbers = played.assign(model=model).rename_axis(["shape", "han"])
    figure = figure_for(figure, title, numbers, height=5.2)
    headline(figure, title)
    for ax, shape in zip(panels(figure, len(HANDS), sharex=True, sharey=True), HANDS):
        least, found = PUBLISHED[shape, 8, "no dealer", 1], played.loc[shape]
        ax.axvspan(least - 0.5, 5.5, color=SKY, alpha=0.25, lw=0, label="published advice pushes")
        ax.axhline(0, color=GREY, linewidth=1.5)
        ax.plot(model.loc[shape], "s--", color=ORANGE, label="the model")
        arms = found.high - found["mean"]
        ax.errorbar(found.index, found["mean"], arms, fmt="o-", color=INK, label="played, 95%")
        ax.set(title=shape.capitalize(), xticks=found.index, xlim=(0.5, 5.5))
        label_axes(ax, "Han, with riichi", "Push − fold, points")
        ax.label_outer()
    ax.legend(frameon=True, loc="upper left", fontsize="small")
    return figure


# The exercises' checks


@exercise("try push(outs=n) for each n from 0 to 8, and compare it with fold.")
def check_least_outs(push: Callable[..., float], fold: float, outs: Answer) -> str:
    right = next(n for n in itertools.count() if push(outs=n) > fold)
    expect_number(outs, right, mistakes={right - 1: "With so few, folding is still better."})
    return f"With {right} outs the push is worth {push(outs=right):,.0f}, against {fold:,.0f}."


@exercise("try push(prize=n) for several n, or use that it is a straight line in n.")
def check_least_prize(push: Callable[..., float], fold: float, prize: Answer) -> str:
    nothing = push(prize=0)
    right = (fold - nothing) / (push(prize=1) - nothing)
    expect_number(prize, right, 0.02)
    return f"With this wait, a win of {right:,.0f} is enough to push for."


@exercise("compare lead(han, shape) with lead(han, shape, riichi=2).")
def check_second_riichi(han: Answer, shape: Answer) -> str:
    one, two = (advise(facing(han, shape, riichi=riichi)) for riichi in (1, 2))
    before, after = (advice.frame.ev["4m"] - advice.fold for advice in (one, two))
    expect(before > 0, "That hand folds against one riichi already.")
    expect(after < 0, "That hand still pushes against two.")
    return f"The second riichi takes pushing's lead from {before:,.0f} to {after:,.0f}."
