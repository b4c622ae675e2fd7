"""Notebook 11: how `search` and `learned` fare, and where they differ from `balanced`."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.special import ndtri

from mjbook.exercises import Answer, attempted, exercise, expect, expect_choice, expect_number
from mjlab.game.position import Position
from mjlab.players.registry import player
from mjlab.rules.rulesets import ruleset
from mjlab.runs import files
from mjlab.runs.intervals import Z
from mjlab.show.explorer import Explorer, menu, slider
from mjlab.show.seats import plot_position
from mjlab.show.style import BLUE, GREEN, GREY, ORANGE, Picture, label_in_percent, styled
from mjlab.studies.learning import DISPUTES, LEARNING, dispute, opinions
from mjlab.studies.stored import FOLDER
from mjlab.table.play import play

RULEBASE = FOLDER / "rulebase.json"  # from `make rulebase`


def verdicts(frame: pd.DataFrame, digits: int = 0, tests: int = 1) -> pd.DataFrame:
    """Gains with their 95% margins, widened by Bonferroni's rule to hold for so many tests."""
    margin = ndtri(1 - 0.025 / tests) * frame.error
    shown = frame[["hands", "gain"]].assign(**{"±": margin})
    clear = abs(frame.gain) > margin
    words = np.where(clear, np.where(frame.gain > 0, "gains", "loses"), "no detectable difference")
    shown = shown.round(digits).astype(float if digits else int)
    return shown.astype({"hands": int}).assign(verdict=words)


def against_rulebase() -> pd.DataFrame:
    """Each of our players among three RulebaseBots, with a 95% interval for its mean place."""
    rows = pd.DataFrame.from_dict(files.read_json(RULEBASE, "rating", 1)["players"], "index")
    margin = Z * rows.place_error
    shown = rows[["matches", "mean_place"]].assign(
        low=rows.mean_place - margin, high=rows.mean_place + margin
    )
    return shown.join(rows[["first_rate", "last_rate"]]).round(2)


def _level(ax: Axes, name: str, colour: str) -> None:
    row = LEARNING.load().strength.loc[name, "fast"]
    ax.axhspan(row.gain - Z * row.error, row.gain + Z * row.error, color=colour, alpha=0.15, lw=0)
    ax.axhline(row.gain, color=colour, linestyle="--" if name == "balanced" else ":", label=name)


@styled
def plot_training(frame: pd.DataFrame) -> Picture:
    """`frame` has rows of `play(...).frame`, by the hands of self-play so far."""
    picture = Picture("The gain against three fast players, as self-play goes on.")
    left, right = picture.subplots(1, 2)
    left.errorbar(frame.index, frame.mean_gain, Z * frame.gain_error, marker="o", capsize=3)
    left.axhline(0, color=GREY)
    left.set(title="Among three fast players", ylabel="Points gained a hand (95% interval)")
    for name, error, colour, marker in (
        ("win", "win", BLUE, "o"),
        ("deal-in", "deal_in", ORANGE, "s"),
    ):
        rate, spread = frame[f"{error}_rate"], Z * frame[f"{error}_error"]
        right.errorbar(
            frame.index, rate, spread, c=colour, marker=marker, capsize=3, label=f"{name}s"
        )
    label_in_percent(right.yaxis)
    right.set(title="Where the gain comes from", ylabel="Share of hands")
    right.legend(loc="center left")
    for ax in left, right:
        ax.set_xlabel("Hands of self-play")
        ax.set_xticks(frame.index, [f"{hands:,}" for hands in frame.index])
    return picture


@styled
def plot_thinking() -> Picture:
    frame = LEARNING.load().thinking
    picture = Picture("What a search gains against three fast players, by simulations a move.")
    ax = picture.subplots()
    ax.errorbar(frame.index, frame.gain, Z * frame.error, marker="o", capsize=3, label="search")
    for name, colour in ("learned", GREEN), ("balanced", ORANGE):
        _level(ax, name, colour)
    ax.axhline(0, color=GREY)
    ax.set_xscale("log")
    ax.set_xticks(frame.index, map(str, frame.index))
    ax.minorticks_off()
    ax.set(xlabel="Thinking time, in simulations a move", ylabel="Points a hand (95% interval)")
    ax.set_title("A search that trusts only its simulations, among three fast players")
    ax.legend(loc="lower right")
    return picture


def _intervals(ax: Axes, gains: pd.Series, errors: pd.Series) -> None:
    ax.axvline(0, color=GREY)
    ax.errorbar(gains, gains.index, xerr=Z * errors, fmt="o", capsize=3)
    ax.invert_yaxis()


@styled
def plot_disputes() -> Picture:
    frame = LEARNING.load().disputes
    picture = Picture("What balanced gains by giving way to learned on each sort of dispute.")
    ax = picture.subplots()
    _intervals(ax, frame.gain, frame.error)
    ax.set(xlabel="Points a hand among three balanced players (95% interval)")
    ax.set_title("What balanced gains by giving way to learned, by what learned does")
    return picture


@styled
def plot_transfer() -> Picture:
    frame = LEARNING.load().transfer.rename(lambda name: ruleset(name).name, level=0)
    picture = Picture("The riichi network under other rules, among fast and retrained players.")
    axes = picture.subplots(1, 2, sharex=True, sharey=True)
    for ax, others in zip(axes, ("fast", "retrained")):
        part = frame.xs(f"riichi's among {others}", level=1)
        _intervals(ax, part.gain / part.mean_win, part.error / part.mean_win)
        label_in_percent(ax.xaxis)
        ax.set(title=f"Among three {others} players")
    axes[0].invert_yaxis()
    picture.supxlabel("The riichi network's gain a hand, as a share of a mean win (95% interval)")
    return picture


EXAMPLES = 5


@functools.cache
def disputes(hands: int = 200) -> dict[str, list[Position]]:
    """The choices that one `balanced` player met in riichi, by what `learned` would do instead."""
    found: dict[str, list[Position]] = {sort: [] for sort in ("the same", *DISPUTES)}

    def watch(position: Position) -> None:
        if len(position.options) > 1:
            found[(dispute(position) or ["the same"])[0]].append(position)

    play("riichi", [player(watch, base="balanced"), *["balanced"] * 3], hands, seed=3, workers=1)
    return found


def weighed(position: Position, worlds: int = 256) -> pd.DataFrame:
    """The policy's best four moves and `balanced`'s own, as each player sees them."""
    frame = opinions(position, worlds)
    frame = frame[frame.search.notna() | (frame.index == position.suggestion)]
    forms = {"balanced": "{:,.0f}", "danger": "{:,.0f}", "learned": "{:.0%}", "search": "{:,.0f}"}
    cells = {name: frame[name].map(form.format, "ignore") for name, form in forms.items()}
    return pd.DataFrame(cells).fillna("not tried")


def explore_disputes() -> Explorer:
    found = {sort: some for sort, some in disputes().items() if some and sort in DISPUTES}

    def answer(sort: str, example: int, worlds: int) -> list[Any]:
        position = found[sort][(example - 1) * len(found[sort]) // EXAMPLES]
        frame = weighed(position, worlds)
        words = f"balanced plays {position.suggestion}, and learned plays {frame.index[0]}."
        return [words, frame, plot_position(position)]

    return Explorer(
        answer,
        sort=menu("What learned does", found, next(iter(found))),
        example=slider("Example", range(1, EXAMPLES + 1), 1),
        worlds=slider("Worlds searched", (16, 64, 256, 1024), 256),
    )


FIGURES: dict[str, Callable[[], Picture]] = {
    "11-thinking": plot_thinking,
    "11-disputes": plot_disputes,
    "11-transfer": plot_transfer,
}


# The exercises' checks


@exercise("add 100 in the first cell, and run it with a few seeds.")
def check_baseline(effect: Answer) -> str:
    mistakes = {
        "same": "The mean step is the same, but look at the size of a single step.",
        "faster": "The steps are larger, but the 100 is the same for good moves and bad.",
    }
    expect_choice(effect, "noisier", mistakes)
    return "That is what the critic is for: it takes away what was to be expected anyway."


@exercise("the variance of a difference is the two variances, minus twice the covariance.")
def check_pairing(times: Answer) -> str:
    mistakes = {2: "That is the ratio of the margins.", 1 / 4: "Divide the other way."}
    expect_number(times, 4, 0.01, mistakes)
    return "That is why every comparison here uses the same walls or worlds."


@exercise("n worlds all miss it with chance 0.95 ** n, which must be 0.05 or less.")
def check_worlds(worlds: Answer) -> str:
    right = math.ceil(math.log(0.05) / math.log(0.95))
    mistakes = {20: "In 20 worlds it comes once on average, and often not at all."}
    expect_number(worlds, right, mistakes=mistakes | {right - 1: "Round up."})
    return f"{right} worlds to see it once, and many more to measure it. Hence the network's vote."


# Saved copies of the released notebook call these two.


@exercise("raise e to each score, and divide by the sum.")
def check_softmax(softmax: Answer) -> str:
    chances = softmax([0, math.log(3)])
    attempted(chances)
    expect(len(chances) == 2, "Return one chance for each score.")
    expect_number(chances[1], 0.75)
    expect_number(softmax([5, 5, 5, 5])[0], 0.25)
    return "Only the differences between scores matter."


@exercise("the error falls as the square root of the hands, and must come to a third of 20.")
def check_hands(hands: Answer) -> str:
    row = LEARNING.load().strength.loc["learned", "balanced"]
    right = row.hands * (3 * row.error / 20) ** 2
    expect_number(hands, right, 0.02)
    return f"About {right:,.0f} hands: small gains take long to prove."
