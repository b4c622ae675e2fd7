"""Chapter 9: a family of hands that face a riichi, what pushing them gains, and a quiz."""

import functools
import itertools
import random
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import pandas as pd

from mjbook.exercises import Answer, exercise, expect, expect_number
from mjbook.river import true_waits
from mjlab import Position, advise, play, position, position_at, shanten
from mjlab.game.replay import steps
from mjlab.hands.tiles import SEATS, describe
from mjlab.show import GREY, INK, ORANGE, SKY, Explorer, Picture, menu, plot_position, styled

MAX_QUESTION = 999_999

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
def plot_leads(model: pd.Series, played: pd.DataFrame, title: str) -> Picture:
    """Pushing's lead over folding on the eighth turn. Both are indexed by shape and han."""
    picture = Picture(f"{title}: pushing's lead over folding, by shape and han.", 10, 5)
    picture.suptitle(title)
    axes = picture.subplots(1, len(HANDS), sharey=True)
    for ax, shape in zip(axes, HANDS):
        least, found = PUBLISHED[shape, 8, "no dealer", 1], played.loc[shape]
        ax.axvspan(least - 0.5, 5.5, color=SKY, alpha=0.2, lw=0, label="published advice pushes")
        ax.axhline(0, color=GREY, linewidth=1.5)
        ax.plot(model.loc[shape], "s--", color=ORANGE, label="the model")
        arms = found.high - found["mean"]
        ax.errorbar(found.index, found["mean"], arms, fmt="o-", color=INK, label="played, 95%")
        ax.set(title=shape.capitalize(), xlabel="Han, with riichi", xticks=found.index)
        ax.set(xlim=(0.5, 5.5))
    axes[0].set(ylabel="Push minus fold, in points")
    axes[-1].legend(frameon=True, loc="upper right")
    return picture


@functools.lru_cache(maxsize=8)
def question(number: int) -> tuple[Position, dict[str, list[str]]]:
    """A seat's first draw against a riichi, near enough to be tempted; and the true waits."""
    for batch in itertools.count():
        for game in play("riichi", "balanced", 4, seed=1000 * number + batch, record=True).games:
            every = steps(game)
            declared = next(
                (n for n, step in enumerate(every) if step.move == "riichi"), len(every)
            )
            for n in [n for n in range(declared, len(every)) if every[n].move == "draw"][:3]:
                seen = position_at(game, n)
                free = seen.seat not in seen.riichi and "win" not in seen.options
                if free and seen.left >= 8 and shanten(seen.hand) <= 1:
                    return seen, {who: true_waits(position_at(game, n, who)) for who in seen.riichi}
    raise AssertionError


def _marked(number: int, discard: str | None) -> list[Any]:
    seen, waits = question(number)
    if discard not in seen.discards:
        return [plot_position(seen), "Which tile do you let go?"]
    advice = advise(seen)
    values = advice.frame.ev
    lost = values.max() - values[discard]
    verdict = "The model agrees." if lost < 0.5 else f"The model's choice is {lost:,.0f} better."
    truth = " ".join(f"{seat} was waiting on {', '.join(tiles)}." for seat, tiles in waits.items())
    yours = [] if discard == values.index[0] else [f"Yours: {advice.explain(discard)}"]
    return [plot_position(seen), f"{verdict} {truth}", *yours, advice]


def quiz(first: int | None = None) -> Explorer:
    """Questions from hands played on the spot. A number always gives the same question."""
    first = random.randrange(10_000) if first is None else first
    number = widgets.BoundedIntText(first, 0, MAX_QUESTION, description="Question")
    number.layout = {"width": "160px", "margin": "2px 16px 2px 2px"}
    number.style.description_width = "initial"
    discard = menu("Your discard", [], None)

    def ask(_: Any = None) -> None:
        names = question(number.value)[0].discards
        discard.index = None
        discard.options = [("choose…", ""), *((f"{describe(n)} ({n})", n) for n in names)]
        discard.index = 0

    def go_on() -> None:
        number.value = (number.value + 1) % (MAX_QUESTION + 1)

    ask()
    number.observe(ask, "value")
    explorer = Explorer(_marked, number=number, discard=discard)
    (button,) = explorer.add_buttons({"Next question": go_on})
    button.add_class("mj-once")
    return explorer


# The exercises' checks


@exercise("write the net value of pushing, and set it equal to that of folding.")
def check_break_even(win: Answer) -> str:
    right = (0.16 * 5200 - 500) / 3900
    mistakes = {
        0.16 * 5200 / 3900: "That takes folding to be free.",
        (0.16 * 5200 + 500) / 3900: "Folding loses 500, so its value is −500.",
    }
    expect_number(win, right, 0.01, mistakes)
    return f"Winning {right:.1%} of the time is enough, because folding is not free."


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
