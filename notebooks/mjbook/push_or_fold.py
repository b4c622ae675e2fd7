"""Where pushing a dangerous tile stops paying, on one family of hands."""

import functools

import numpy as np
import pandas as pd

from mjlab.decisions.advice.advising import advise
from mjlab.game.position import Position, position
from mjlab.runs.inputs import unknown, whole_number
from mjlab.show.style import INK, Picture, styled

# No hand has a pattern but riichi. Each lets a 4m go to press on, and has safe tiles to fold with.
HANDS = {
    "two-sided": "4999m 345789p 3499s",
    "closed": "4999m 345789p 2499s",
    "one from ready": "4999m 345788p 3499s",
}
PUSHED = "4m"
_INDICATORS = ("3z", "2p", "8s", "8m", "8m")  # for 1 to 5 han; the fifth is a red five
_RIVERS = (
    "9s 1z 8p 2z 1p 5z 2m 6z 8m 7z 8s 6p 3m 7s 3z",
    "9s 3z 8p 4z 1s 1z 2z 1p 5z 6z 7z 2m 8s 3m 6p",
)
_MINE = "4z 1m 1m 7z 1s 6z 1p 5z 2z 1z 3z 4z 7z 6z 5z"
# My seat, and those in riichi.
SEATINGS = {
    "as dealer": ("East", "West", "North"),
    "no dealer": ("South", "West", "North"),
    "against the dealer": ("South", "East", "West"),
}
TURNS, HAN = (5, 8, 11, 14), range(1, 6)
# The least han to push, for each seating: chienshyong/houou-statistics, "Cheat Sheet.pdf".
PUBLISHED = {
    ("two-sided", 1, 8): (1, 1, 2),
    ("closed", 1, 8): (1, 2, 3),
    ("two-sided", 2, 8): (1, 2, 3),
    ("closed", 2, 8): (2, 4, 5),
    ("one from ready", 1, 5): (None, 3, None),
    ("one from ready", 1, 8): (None, 4, None),
}


def facing(
    shape: str, han: int, turn: int = 8, seating: str = "no dealer", riichi: int = 1
) -> Position:
    """A hand worth `han` with its own riichi, just after one or two others have declared."""
    for what, given, known in ("shape", shape, HANDS), ("seating", seating, SEATINGS):
        if given not in known:
            raise ValueError(unknown(what, given, list(known)))
    hand, (seat, *others) = HANDS[shape], SEATINGS[seating]
    han, turn = whole_number(han, "han", 1, 5), whole_number(turn, "turn", 3, 15)
    others = others[: whole_number(riichi, "riichi", 1, 2)]
    rivers = {who: " ".join(river.split()[:turn]) + "!" for who, river in zip(others, _RIVERS)}
    # Without a river of my own, my riichi would be a double one.
    rivers[seat] = " ".join(_MINE.split()[: turn - (others[-1] == "East")])
    return position(
        hand.replace("345", "340") if han == 5 else hand,
        seat=seat,
        indicators=_INDICATORS[han - 1],
        rivers=rivers,
        drawn=PUSHED,
    )


@functools.lru_cache(maxsize=1024)
def margin(
    shape: str, han: int, turn: int = 8, seating: str = "no dealer", riichi: int = 1
) -> float:
    """The net value of pushing, less that of folding at once."""
    advice = advise(facing(shape, han, turn, seating, riichi))
    return float(advice.frame.ev[PUSHED] - advice.fold)


def thresholds() -> pd.DataFrame:
    """The least han at which the model pushes, beside the published advice."""
    rows = {}
    for (shape, riichi, turn), listed in PUBLISHED.items():
        for seating, published in zip(SEATINGS, listed):
            if published:
                pays = (han for han in HAN if margin(shape, han, turn, seating, riichi) > 0)
                rows[shape, riichi, turn, seating] = published, next(pays, f"over {HAN[-1]}")
    index = pd.MultiIndex.from_tuples(rows, names=["hand", "riichi against", "turn", "seat"])
    return pd.DataFrame(rows.values(), index, ["published", "model"])


@styled
def plot_boundary(seating: str = "no dealer", riichi: int = 1) -> Picture:
    picture = Picture("What pushing gains over folding, by the hand's value and the turn.", 10, 4.4)
    picture.suptitle(f"Push (blue, +) or fold (red, −): {riichi} riichi, {seating}")
    axes = picture.subplots(1, len(HANDS), sharey=True)
    for ax, shape in zip(axes, HANDS):
        gains = np.array([[margin(shape, h, t, seating, riichi) for t in TURNS] for h in HAN])
        shade = np.sign(gains) * (0.12 + 0.4 * np.minimum(abs(gains) / 3000, 1))
        ax.pcolormesh(shade, cmap="RdBu", vmin=-1, vmax=1, edgecolors="white")
        for (row, column), gain in np.ndenumerate(gains):
            text = f"{round(gain, -1):+,.0f}".replace("-", "−")
            ax.text(column + 0.5, row + 0.5, text, ha="center", va="center", size=11.5, color=INK)
        ax.set_xticks(np.arange(len(TURNS)) + 0.5, map(str, TURNS))
        ax.set_yticks(np.arange(len(HAN)) + 0.5, map(str, HAN))
        title = shape if shape == "one from ready" else f"{shape} wait"
        ax.set(title=title.capitalize(), xlabel="Turn")
        ax.grid(False)
    axes[0].set(ylabel="Han, with riichi")
    return picture
